//! Which variables still mean after opt what they meant in the source.

use rustc_hash::FxHashSet;
use wavediff_ir::{Constant, Function, Global, GlobalId, Linkage, Module, Op, Symbol, Value};

use super::Build;

impl Build {
    /// Whether the code must leave in a variable of the source what the source does.
    pub(crate) fn keeps(&self, variable: &Global) -> bool {
        self.optimized.as_deref().is_none_or(|optimized| !is_repurposed(variable, optimized))
    }
}

/// Whether opt has used its freedom over an internal variable: to give the name to one of another type, such as a flag
/// for its two values, or to drop all stores to one that nothing reads.
fn is_repurposed(variable: &Global, optimized: &Module) -> bool {
    let Some((id, twin)) = optimized.globals.iter().find(|(_, it)| it.name == variable.name) else { return false };
    let is_in_data = || optimized.globals.values().filter_map(|it| it.initializer.as_ref()).any(|it| mentions(it, id));
    let is_unused = || !is_in_data() && optimized.functions.values().all(|function| only_compares(function, id));
    twin.ty != variable.ty || twin.linkage == Linkage::Internal && is_unused()
}

fn mentions(constant: &Constant, variable: GlobalId) -> bool {
    match constant {
        Constant::Address(symbol, _) => *symbol == Symbol::Global(variable),
        Constant::Members(members) => members.iter().any(|member| mentions(member, variable)),
        Constant::Bits(_) | Constant::Zero | Constant::Undef | Constant::Poison => false,
    }
}

/// Whether a function does nothing with addresses in a variable but compare them.
fn only_compares(function: &Function, variable: GlobalId) -> bool {
    let mut derived = FxHashSet::default();
    let is_address = |value: &Value, derived: &FxHashSet<Value>| {
        derived.contains(value) || function.as_constant(*value).is_some_and(|it| mentions(it, variable))
    };
    loop {
        let count = derived.len();
        for (_, value) in function.insts() {
            match &function[value] {
                inst if matches!(inst.op, Op::ICmp(_)) || !inst.args.iter().any(|it| is_address(it, &derived)) => {}
                inst if inst.ty.is_pointer()
                    && matches!(inst.op, Op::Gep(_) | Op::Cast(_) | Op::Select | Op::Phi(_)) =>
                {
                    derived.insert(value);
                }
                _ => return false,
            }
        }
        if derived.len() == count {
            return !function.terminator_operands().any(|it| is_address(&it, &derived));
        }
    }
}
