//! What a set of roots needs, and who calls whom.

use cranelift_entity::{EntitySet, SecondaryMap};
use wavediff_ir::{Constant, Function, FunctionId, GlobalId, Module, Op, Symbol};

/// The functions and globals that the roots refer to, directly or not.
#[derive(Default)]
pub(crate) struct CallGraph {
    /// Callees before their callers, except around a cycle. Declarations are included.
    pub(crate) functions: Vec<FunctionId>,
    pub(crate) globals: Vec<GlobalId>,
    /// How often each function is called or has its address taken. Being a root counts once.
    pub(crate) references: SecondaryMap<FunctionId, u32>,
    /// Every cycle of calls has a function in this set.
    pub(crate) recursive: EntitySet<FunctionId>,
}

impl CallGraph {
    pub(crate) fn new(module: &Module, roots: &[FunctionId]) -> Self {
        enum Visit {
            Enter(Symbol),
            Leave(FunctionId),
        }
        let mut graph = Self::default();
        let (mut open, mut seen_globals) = (EntitySet::new(), EntitySet::new());
        let mut stack: Vec<_> = roots.iter().rev().map(|&root| Visit::Enter(Symbol::Function(root))).collect();
        while let Some(visit) = stack.pop() {
            match visit {
                Visit::Enter(Symbol::Function(id)) => {
                    graph.references[id] += 1;
                    if graph.references[id] == 1 {
                        open.insert(id);
                        stack.push(Visit::Leave(id));
                        visit_symbols(&module.functions[id], &mut |symbol| stack.push(Visit::Enter(symbol)));
                    } else if open.contains(id) {
                        graph.recursive.insert(id);
                    }
                }
                Visit::Enter(Symbol::Global(id)) => {
                    if seen_globals.insert(id) {
                        graph.globals.push(id);
                        if let Some(initializer) = &module.globals[id].initializer {
                            visit_addresses(initializer, &mut |symbol| stack.push(Visit::Enter(symbol)));
                        }
                    }
                }
                Visit::Leave(id) => {
                    open.remove(id);
                    graph.functions.push(id);
                }
            }
        }
        graph
    }
}

fn visit_symbols(function: &Function, visit: &mut impl FnMut(Symbol)) {
    for (_, value) in function.insts() {
        if let Op::Call(callee) = function[value].op {
            visit(Symbol::Function(callee));
        }
    }
    let operands = function.insts().flat_map(|(_, value)| function[value].args.iter().copied());
    let returned = function.layout.iter().filter_map(|&block| function[block].terminator.operand());
    for constant in operands.chain(returned).filter_map(|value| function.as_constant(value)) {
        visit_addresses(constant, visit);
    }
}

fn visit_addresses(constant: &Constant, visit: &mut impl FnMut(Symbol)) {
    match constant {
        Constant::Address(symbol, _) => visit(*symbol),
        Constant::Members(members) => members.iter().for_each(|member| visit_addresses(member, visit)),
        _ => {}
    }
}
