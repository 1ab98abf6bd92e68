//! The whole pipeline.

use wavediff_ir::{FunctionId, Module};

use crate::emit::{Program, emit};
use crate::error::Result;
use crate::options::{Options, Statistics};
use crate::passes::{self, Step};
use crate::regalloc::allocate;
use crate::select::select;
use crate::structurize::regions;
use crate::translate::{Linkage, Source, translate};

/// The name under which [`Options::print_after`] asks for the machine IR that selection gives.
pub const SELECT: &str = "select";

/// What a compilation gives.
pub struct Compilation {
    /// The machine code.
    pub program: Program,
    /// The optimizations that fired.
    pub statistics: Statistics,
    /// The code after each pass in [`Options::print_after`].
    pub printed: String,
}

/// Compiles `roots` and all that they need. The module must pass [`wavediff_ir::verify`].
pub fn compile(module: &Module, roots: &[FunctionId], options: &Options) -> Result<Compilation> {
    let mut printed = String::new();
    let mut print = |step: &Step<'_>| {
        for &id in step.functions.iter().filter(|_| options.prints_after(step.pass)) {
            printed +=
                &format!("; after {}\n{}\n", step.pass, step.module.display_function(&step.module.functions[id]));
        }
    };
    let passes::Prepared { module, functions, mut analyses, mut statistics, .. } =
        passes::run(module, roots, options, &mut print)?;
    let linkage = Linkage::new(&module, &functions, options.chip)?;
    let mut allocated = Vec::with_capacity(functions.len());
    for &id in functions.iter().filter(|&&id| module.functions[id].has_body()) {
        let (function, analyses) = (&module.functions[id], &mut analyses[id]);
        let uniformity = analyses.uniformity(function);
        let source = Source {
            module: &module,
            id,
            options,
            linkage: &linkage,
            cfg: &analyses.cfg(function),
            dominators: &analyses.dominators(function),
            loops: &analyses.loops(function),
            clobbers: &analyses.clobbers(function),
            regions: &regions(function, &uniformity)?,
            uniformity: &uniformity,
        };
        let machine = select(translate(source, &mut statistics)?, options, &mut statistics);
        if options.prints_after(SELECT) {
            printed += &format!("; @{} after {SELECT}\n{machine}\n", function.name);
        }
        allocated.push(allocate(machine, options)?);
    }
    Ok(Compilation { program: emit(&module, allocated, options)?, statistics, printed })
}
