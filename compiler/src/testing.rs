//! Holds IR passes to the interpreter, on modules whose function `@f` returns what it computes.

use wavediff_interpreter::{Allowance, Call, End, Expected, Interpreter, Memory, Region};
use wavediff_ir::{Function, FunctionId, Module};

use crate::error::Result;
use crate::options::Options;
use crate::passes;

pub(crate) fn read(text: &str) -> Module {
    wavediff_ir::read(text).unwrap_or_else(|error| panic!("{}\n{text}", error.render("test.ll", text, false)))
}

pub(crate) fn subject_id(module: &Module) -> FunctionId {
    module.function_named("f").expect("the module defines @f")
}

pub(crate) fn subject(module: &Module) -> &Function {
    &module.functions[subject_id(module)]
}

/// The module after the optional passes named and then the required ones, with the verifier on.
pub(crate) fn prepare(module: &Module, optional: &[&str], options: Options) -> Result<Module> {
    let pass_order = Some(optional.iter().map(|&name| name.to_owned()).collect());
    let options = Options { pass_order, verify: true, ..options };
    Ok(passes::run(module, &[subject_id(module)], &options, &mut |_| {})?.module)
}

/// What `@f` returns in each lane. All of global memory is valid, and holds a fixed pattern.
pub(crate) fn returned(module: &Module, call: &Call<'_>) -> std::result::Result<Vec<Expected>, End> {
    let mut memory = Memory::new(|_, start, page| {
        (start..).zip(page).for_each(|(address, byte)| *byte = (address.wrapping_mul(0x9e37_79b9) >> 19) as u8);
    });
    memory.map(Region { start: 0, bytes: u64::MAX, writable: true });
    let outcome = Interpreter::new(module).call(subject_id(module), call, &mut memory, None);
    if outcome.end == End::Finished { Ok(outcome.returned) } else { Err(outcome.end) }
}

/// Whether `after` is an answer that `before` allows. A bit that has merely become unknown is wrong, except where
/// `before` may be a number or a NaN: the interpreter cannot follow that choice through bit operations.
pub(crate) fn refines(before: &Expected, after: &Expected) -> bool {
    let is_either = |it: &Allowance| matches!(it, Allowance::OneOf { values, nan: Some(_), .. } if !values.is_empty());
    if before.allowances.iter().any(|(_, allowance)| is_either(allowance)) {
        return before.compare_refinement(after).difference.is_none();
    }
    let stays_known = before.known.iter().zip(&after.known).all(|(before, after)| before & !after == 0);
    before.compare_refinement(after).difference.is_none()
        && before.compare(&after.bytes).difference.is_none()
        && (stays_known || !before.allowances.is_empty())
}
