//! Where the mode register may change, so that equal float operations may give different results.
//!
//! In a function that may run `s.setreg`, itself or in a callee, float operations are not shared, hoisted, combined or
//! simplified. Expansions such as division still assume rounding to nearest.

use cranelift_entity::EntitySet;
use wavediff_ir::{Function, FunctionId, Intrinsic, Module, Op, StandIn, Symbol, Value};

/// Those of `functions` that run `s.setreg`, or lead to another that does.
pub(crate) fn changing_functions(module: &Module, functions: &[FunctionId]) -> EntitySet<FunctionId> {
    let sets_register = |&id: &FunctionId| {
        let function = &module.functions[id];
        function.insts().any(|(_, value)| matches!(function[value].op, Op::Intrinsic(Intrinsic::SetReg)))
    };
    let setters: Vec<FunctionId> = functions.iter().copied().filter(sets_register).collect();
    let mut changing = EntitySet::new();
    if setters.is_empty() {
        return changing;
    }
    // A call through a pointer may lead to any of them.
    let is_indirect = |&id: &FunctionId| module.functions[id].stand_in == Some(StandIn::Indirect);
    let indirect = functions.iter().copied().filter(is_indirect);
    changing.extend(module.reaching(setters.into_iter().chain(indirect).map(Symbol::Function)));
    changing
}

/// Whether an instruction's result may depend on the mode.
pub(crate) fn is_read_by(function: &Function, value: Value) -> bool {
    let inst = &function[value];
    matches!(inst.op, Op::Binary(_) | Op::Cast(_) | Op::FCmp(_) | Op::Intrinsic(_))
        && inst.args.iter().chain([&value]).any(|&value| function[value].ty.is_float())
}
