//! Random GPU programs that are valid, terminate, and are defined on every input.
//!
//! A program has no undefined behaviour and no race, and neither poison nor `undef` reaches a result. The one choice
//! that it leaves to a compiler is in floats that are stored or returned as they are: the payload of a NaN and, under
//! [`Features::LOOSE_FLOATS`], what the IR allows for the last operation. Nothing is computed from such a choice.
//!
//! ```
//! use arbitrary::Unstructured;
//! use wavediff_generator::{Options, generate};
//!
//! let mut dice = Unstructured::new(b"any bytes, or none").arbitrary()?;
//! let mut module = wavediff_ir::Module::default();
//! let program = generate(&mut module, &mut dice, &Options::default());
//! assert!(module.functions[program.entry].has_body());
//! wavediff_ir::verify(&module)?;
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod body;
mod calls;
mod constants;
mod control;
mod dice;
mod entry;
mod features;
mod launch;
mod operands;
mod places;
mod results;
mod shape;
mod statements;
mod types;
mod variables;

use wavediff_ir::{CallingConvention, Dialect, FunctionId, Module};

pub use dice::Dice;
pub use features::Features;
pub use launch::Launch;

/// Which programs to make.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Options {
    /// What a program may use. Each program takes a random subset. Leave out what the chip or the compiler lacks.
    pub allowed: Features,
    /// What is in every subset, as far as it is allowed and suits the kind of entry.
    pub required: Features,
    /// The release of LLVM that must have every operation.
    pub dialect: Dialect,
    /// Roughly the most statements in the entry. A statement is about five instructions.
    pub statements: u32,
}

impl Default for Options {
    fn default() -> Self {
        Self { allowed: Features::all(), required: Features::empty(), dialect: Dialect::default(), statements: 40 }
    }
}

/// A generated program and how to run it. Any values will do for its arguments and the contents of its buffers.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Program {
    /// The kernel, plain function or shader to run.
    pub entry: FunctionId,
    /// The features that it was free to use.
    pub features: Features,
    /// Its work-items.
    pub launch: Launch,
    /// The position of each parameter that points to a buffer, and the buffer's length in bytes. Buffers must not
    /// overlap, must be aligned to 16 bytes, and are the same for all lanes.
    pub buffers: Vec<(usize, u64)>,
    /// The bytes of LDS to add at launch.
    pub dynamic_lds: Option<u32>,
    /// A seed for its inputs.
    pub input_seed: u64,
}

/// What all functions of one program have in common.
struct Plan {
    convention: CallingConvention,
    features: Features,
    dialect: Dialect,
    launch: Launch,
    palette: types::Palette,
    statements: statements::Menu,
}

/// Adds a program to a module. Programs in one module share nothing, so a compiler can take many in one run.
pub fn generate(module: &mut Module, dice: &mut Dice, options: &Options) -> Program {
    dice.turn();
    let (convention, features) = features::choose(dice, options);
    let plan = Plan {
        convention,
        features,
        dialect: options.dialect,
        launch: Launch::choose(dice, convention, features),
        palette: types::Palette::choose(dice, features),
        statements: statements::Menu::choose(dice, features),
    };
    let statements = dice.between(options.statements.div_ceil(4), options.statements);
    let callees = calls::add_callees(module, dice, &plan, statements / 4);
    entry::add_entry(module, dice, &plan, &callees, statements)
}
