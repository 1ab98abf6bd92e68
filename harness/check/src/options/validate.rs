//! Holds options to their limits, and to the functions that they are meant for.

use wavediff_ir::{Function, FunctionId, Module};
use wavediff_isa::Chip;

use super::{Argument, Options, OptionsError, Value};
use crate::invent;

/// The most work-items in a group.
const MAX_GROUP_SIZE: u64 = 1024;
/// The most work-items in a launch.
const MAX_GRID_SIZE: u64 = 1 << 28;

impl Options {
    /// [`Self::validate`], and then that each list and each buffer's value reaches the functions as it was given.
    pub fn validate_in(&self, module: &Module, functions: &[FunctionId]) -> Result<(), OptionsError> {
        self.validate(&functions.iter().map(|&id| &module.functions[id]).collect::<Vec<_>>())?;
        let readable = functions.iter().filter(|&&id| module.functions[id].unsupported.is_none());
        let mut given = readable.filter(|_| !self.arguments.is_empty());
        given.try_for_each(|&id| invent::check_given(module, id, self)).map_err(OptionsError)
    }

    /// The argument that counts for a parameter, which is the last.
    pub(crate) fn given(&self, function: &Function, position: usize) -> Option<&Argument> {
        self.arguments.iter().rfind(|argument| argument.key.position(function) == Some(position))
    }

    /// Checks the launch against its limits, and that each key names a parameter of at least one of `functions`.
    pub fn validate(&self, functions: &[&Function]) -> Result<(), OptionsError> {
        self.validate_float_flags()?;
        for (flag, extent, limit) in [("--block", self.block, MAX_GROUP_SIZE), ("--grid", self.grid, MAX_GRID_SIZE)] {
            if let Some(extent) = extent.filter(|extent| extent.items() > limit) {
                return Err(OptionsError(format!("{flag} {extent} is above the limit of {limit} work-items")));
            }
        }
        let most_lds = Chip::ALL.iter().map(|chip| chip.lds_bytes).max().unwrap_or_default();
        if let Some(lds) = self.lds.filter(|&lds| lds > most_lds) {
            return Err(OptionsError(format!("--lds {lds} is above the {most_lds} bytes of the largest chip")));
        }
        for (argument, function) in
            self.arguments.iter().flat_map(|argument| functions.iter().map(move |function| (argument, function)))
        {
            let is_number = !matches!(argument.value, Value::Bytes { .. } | Value::Random { .. });
            let ty = argument.key.position(function).map(|position| function[function.params[position].value].ty);
            let ty = ty.filter(|ty| ty.address_space().is_none() && is_number);
            if let Some((ty, Err(why))) = ty.and_then(|ty| Some((ty, argument.value.bits_in(ty.element()?)))) {
                return Err(OptionsError(format!(
                    "--arg {argument} does not fit the {ty} of @{}: {why}",
                    function.name
                )));
            }
        }
        // The parameters of a function that could not be read are not known.
        if functions.is_empty() || functions.iter().any(|function| function.unsupported.is_some()) {
            return Ok(());
        }
        let keys = self.arguments.iter().map(|argument| &argument.key);
        let mut keys = keys.chain(self.lengths.iter().map(|length| &length.key));
        let Some(key) = keys.find(|key| functions.iter().all(|function| key.position(function).is_none())) else {
            return Ok(());
        };
        let names = functions.iter().flat_map(|function| {
            function.params.iter().filter_map(|param| function.names.get(&param.value).map(AsRef::as_ref))
        });
        let OptionsError(unknown) = OptionsError::unknown("parameter", &key.0, names);
        Err(OptionsError(match functions {
            [only] if !unknown.ends_with('?') => format!("{unknown}; @{} takes {}", only.name, parameter_list(only)),
            _ => unknown,
        }))
    }
}

/// A function's parameters, each with its position, its type and any name.
fn parameter_list(function: &Function) -> String {
    let described = function.params.iter().enumerate().map(|(position, param)| {
        let name = function.names.get(&param.value).map_or(String::new(), |name| format!(" %{name}"));
        format!("{position}: {}{name}", function[param.value].ty)
    });
    described.reduce(|all, next| all + ", " + &next).unwrap_or_else(|| "none".into())
}
