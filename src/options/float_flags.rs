//! The flags of llc that loosen what floating-point code means, as flags and attributes of the IR.

use std::borrow::Cow;

use wavediff_ir::{DenormalKind, DenormalMode, Flags, Function, Module, Op};

use super::Options;

/// What the flags allow.
#[derive(Default, PartialEq)]
struct Licence {
    flags: Flags,
    denormals: Option<DenormalMode>,
    single_denormals: Option<DenormalMode>,
}

fn denormal_mode(text: &str) -> Option<DenormalMode> {
    let kind = match text {
        "ieee" => DenormalKind::Ieee,
        "preserve-sign" => DenormalKind::PreserveSign,
        "positive-zero" => DenormalKind::PositiveZero,
        "dynamic" => DenormalKind::Dynamic,
        _ => return None,
    };
    Some(DenormalMode { output: kind, input: kind })
}

impl Licence {
    fn of(options: &Options) -> Self {
        let switches = [
            ("enable-no-nans-fp-math", Flags::NO_NANS),
            ("enable-no-infs-fp-math", Flags::NO_INFS),
            ("enable-no-signed-zeros-fp-math", Flags::NO_SIGNED_ZEROS),
            ("enable-approx-func-fp-math", Flags::APPROXIMATE),
            ("enable-unsafe-fp-math", Flags::FAST - Flags::NO_NANS - Flags::NO_INFS),
        ];
        let switched = switches.into_iter().filter(|(name, _)| options.llc_switch(name)).map(|(_, flags)| flags);
        let contract = (options.llc_flag("fp-contract") == Some("fast")).then_some(Flags::CONTRACT);
        Self {
            flags: switched.chain(contract).collect(),
            denormals: options.llc_flag("denormal-fp-math").and_then(denormal_mode),
            single_denormals: options.llc_flag("denormal-fp-math-f32").and_then(denormal_mode),
        }
    }

    fn grant(&self, function: &mut Function) {
        // llc leaves a function's own denormal mode alone.
        let mode = &mut function.attributes.float_mode;
        if mode.single_denormals == DenormalMode::default() {
            mode.single_denormals = self.single_denormals.or(self.denormals).unwrap_or_default();
        }
        if mode.other_denormals == DenormalMode::default() {
            mode.other_denormals = self.denormals.unwrap_or_default();
        }
        let computes_with_floats = |&value: &_| {
            let inst: &wavediff_ir::Inst = &function[value];
            let has_floats = inst.ty.is_float() || inst.args.iter().any(|&arg| function[arg].ty.is_float());
            has_floats && matches!(inst.op, Op::Binary(_) | Op::FNeg | Op::FCmp(_) | Op::Select | Op::Intrinsic(_))
        };
        let values: Vec<wavediff_ir::Value> =
            function.insts().map(|(_, value)| value).filter(computes_with_floats).collect();
        for value in values {
            function[value].flags |= self.flags;
        }
    }
}

impl Options {
    /// The module as llc is told to understand it.
    pub(crate) fn as_llc_reads<'a>(&self, module: &'a Module) -> Cow<'a, Module> {
        let (licence, mut module) = (Licence::of(self), Cow::Borrowed(module));
        if licence != Licence::default() {
            module.to_mut().functions.values_mut().for_each(|function| licence.grant(function));
        }
        module
    }
}
