//! What some functions need of their module.

use rustc_hash::FxHashSet;

use crate::{Constant, Function, FunctionId, GlobalId, Module, Op, Symbol, Unsupported};

/// The answer of [`Module::reachable`].
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Reachable {
    /// The roots and the functions that they call or take the address of, in the module's order.
    pub functions: Vec<FunctionId>,
    /// The globals that any of them refers to, in the module's order.
    pub globals: Vec<GlobalId>,
    /// Why the unsupported function or global closest to the roots could not be read, if there is one.
    pub unsupported: Option<Unsupported>,
}

impl Module {
    /// The functions and globals that `roots` need, directly or not.
    pub fn reachable(&self, roots: impl IntoIterator<Item = FunctionId>) -> Reachable {
        let mut reachable = Reachable::default();
        let mut seen = FxHashSet::default();
        let mut pending: std::collections::VecDeque<_> = roots.into_iter().map(Symbol::Function).collect();
        while let Some(symbol) = pending.pop_front() {
            if !seen.insert(symbol) {
                continue;
            }
            let found = &mut |symbol| pending.push_back(symbol);
            let unsupported = match symbol {
                Symbol::Function(id) => {
                    reachable.functions.push(id);
                    function_symbols(&self.functions[id], found);
                    &self.functions[id].unsupported
                }
                Symbol::Global(id) => {
                    reachable.globals.push(id);
                    self.globals[id].initializer.iter().for_each(|constant| constant_symbols(constant, found));
                    &self.globals[id].unsupported
                }
            };
            reachable.unsupported = reachable.unsupported.or_else(|| unsupported.clone());
        }
        reachable.functions.sort_unstable();
        reachable.globals.sort_unstable();
        reachable
    }
}

fn function_symbols(function: &Function, found: &mut impl FnMut(Symbol)) {
    for (_, value) in function.insts() {
        if let Op::Call(callee) = function[value].op {
            found(Symbol::Function(callee));
        }
    }
    let of_insts = function.insts().flat_map(|(_, value)| function[value].args.iter().copied());
    let of_terminators = function.layout.iter().filter_map(|&block| function[block].terminator.operand());
    for constant in of_insts.chain(of_terminators).filter_map(|operand| function.as_constant(operand)) {
        constant_symbols(constant, found);
    }
}

fn constant_symbols(constant: &Constant, found: &mut impl FnMut(Symbol)) {
    match constant {
        Constant::Address(symbol, _) => found(*symbol),
        Constant::Members(members) => members.iter().for_each(|member| constant_symbols(member, found)),
        _ => {}
    }
}
