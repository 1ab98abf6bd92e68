//! Runs the passes over a copy of what the roots need, and keeps each function's analyses up to date.

use cranelift_entity::SecondaryMap;
use wavediff_ir::{CallingConvention, Constant, Function, FunctionId, Global, GlobalId, Module, Type};

use super::call_graph::CallGraph;
use crate::analysis::{Analyses, Preserved};
use crate::error::{Error, Result};
use crate::options::{Options, Statistics};

/// A transformation of one function.
pub(crate) struct Pass {
    pub(crate) name: &'static str,
    /// Returns whether it changed the function. A pass that goes on after a change must itself drop the analyses that
    /// the change has made stale.
    pub(crate) run: fn(&mut Function, &mut Context<'_>) -> Result<bool>,
    /// The analyses that stay right although the function has changed.
    pub(crate) preserves: Preserved,
}

/// What a pass works with, besides its function.
pub(crate) struct Context<'a> {
    pub(crate) options: &'a Options,
    /// The globals and the other functions. The function at hand has been taken out.
    pub(crate) module: &'a Module,
    pub(crate) calls: &'a CallGraph,
    pub(crate) analyses: &'a mut Analyses,
}

/// The state of the IR after one pass.
pub struct Step<'a> {
    /// The pass that has just run.
    pub pass: &'static str,
    /// Whether it changed anything.
    pub changed: bool,
    /// The program, with the ids of the input.
    pub module: &'a Module,
    /// The functions that are being compiled.
    pub functions: &'a [FunctionId],
}

/// A program that is ready for instruction selection.
pub(crate) struct Prepared {
    /// It has the ids of the input. What the roots do not need is hollow.
    pub(crate) module: Module,
    /// The roots and the definitions that they still need, callees first.
    pub(crate) functions: Vec<FunctionId>,
    /// The globals that they need, in source order.
    pub(crate) globals: Vec<GlobalId>,
    /// Each function's analyses, computed on demand.
    pub(crate) analyses: SecondaryMap<FunctionId, Analyses>,
    pub(crate) statistics: Statistics,
}

/// Runs every IR pass on `roots` and on what they need, and shows `observer` the result of each.
pub(crate) fn run(
    source: &Module,
    roots: &[FunctionId],
    options: &Options,
    observer: &mut dyn FnMut(&Step<'_>),
) -> Result<Prepared> {
    let mut calls = CallGraph::new(source, roots);
    let mut module = copy_needed(source, &calls)?;
    let mut analyses = SecondaryMap::with_default(Analyses::new(options));
    let mut statistics = Statistics::default();
    for pass in super::pipeline(options) {
        let mut changed = false;
        for &id in &calls.functions {
            if module.functions[id].has_body() {
                let mut function = std::mem::replace(&mut module.functions[id], hollow_function());
                let mut context = Context { options, module: &module, calls: &calls, analyses: &mut analyses[id] };
                if (pass.run)(&mut function, &mut context)? {
                    changed = true;
                    statistics.record(pass.name);
                    analyses[id].keep_only(pass.preserves);
                }
                module.functions[id] = function;
            }
        }
        if changed && calls.functions.len() > 1 {
            calls = CallGraph::new(&module, roots);
        }
        observer(&Step { pass: pass.name, changed, module: &module, functions: &calls.functions });
    }
    let CallGraph { functions, globals, .. } = calls;
    Ok(Prepared { module, functions, globals, analyses, statistics })
}

fn hollow_function() -> Function {
    Function::new(String::new(), CallingConvention::C, Type::Void)
}

fn copy_needed(source: &Module, calls: &CallGraph) -> Result<Module> {
    let unreadable = |name: &str, construct: &str| Error::Unsupported(format!("{construct} in @{name}"));
    let mut module = Module { triple: source.triple.clone(), ..Module::default() };
    module.functions = source.functions.values().map(|_| hollow_function()).collect();
    for &id in &calls.functions {
        let function = &source.functions[id];
        if let Some(unsupported) = &function.unsupported {
            return Err(unreadable(&function.name, &unsupported.construct));
        }
        module.functions[id] = function.clone();
    }
    let hollow_global = |global: &Global| Global {
        name: global.name.clone(),
        initializer: global.initializer.as_ref().map(|_| Constant::Undef),
        unsupported: global.unsupported.clone(),
        source: 0..0,
        ..*global
    };
    module.globals = source.globals.values().map(hollow_global).collect();
    for &id in &calls.globals {
        let global = &source.globals[id];
        if let Some(unsupported) = &global.unsupported {
            return Err(unreadable(&global.name, &unsupported.construct));
        }
        module.globals[id].initializer.clone_from(&global.initializer);
    }
    Ok(module)
}
