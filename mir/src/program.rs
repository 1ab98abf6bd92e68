//! The functions of one stage, joined with the object that llc made of them in the end.

use std::sync::Arc;

use wavediff_emulator::CodeObject;
use wavediff_emulator::hosted::GUEST_DATA;
use wavediff_isa::Target;

use crate::Function;
use crate::op::{Body, Unknown};

/// What machine IR does not say about itself.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Setting {
    /// The function in which waves start.
    pub root: String,
    /// Whether that is a kernel or a shader, and so has no caller.
    pub is_entry_point: bool,
    /// Whether `prologepilog` has run. Until then the runner lays out frames, and saves registers for the caller.
    pub has_frames: bool,
    /// Whether `scratch_*` instructions were asked for, on a chip where they are a choice.
    pub flat_scratch: bool,
    /// What it is run for.
    pub role: Role,
    /// The most steps that a wave may take.
    pub steps: u64,
}

/// What a function is run for. One that stands alone stores the registers that are its results, as
/// [`Shown`](crate::Shown) describes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    /// It is a stage of a program's compilation.
    Stage,
    /// It stands alone, and says what is right. It shows only the bytes of a register that hold a value.
    Given,
    /// It stands alone, and is what some passes have made of a given one.
    Made,
}

/// Machine functions that are ready to run.
pub struct Program {
    pub(crate) functions: Vec<Arc<Function>>,
    pub(crate) bodies: Vec<Body>,
    /// Where the object has each function.
    pub(crate) addresses: Vec<Option<u64>>,
    pub(crate) root: usize,
    pub(crate) setting: Setting,
    pub(crate) target: Target,
    /// The global offset table.
    pub(crate) table: Vec<u64>,
}

impl Program {
    /// An object that runs the functions in place of its own code. It keeps its descriptors and data.
    ///
    /// A variable with `private` linkage is found only if llc was given `-save-temp-labels`. It is an error if the
    /// root is missing, or if a function as a whole cannot be run.
    pub fn load(functions: Vec<Arc<Function>>, object: &CodeObject, setting: Setting) -> Result<CodeObject, String> {
        Ok(object.hosting(Arc::new(Self::new(functions, object, setting)?)))
    }

    pub(crate) fn new(functions: Vec<Arc<Function>>, object: &CodeObject, setting: Setting) -> Result<Self, String> {
        let root = functions.iter().position(|it| it.name == setting.root);
        let root = root.ok_or_else(|| format!("there is no machine function `{}`", setting.root))?;
        let mut linker = Linker { object, setting: &setting, functions: &functions, table: Vec::new() };
        let bodies = functions.iter().map(|it| crate::lower::lower(it, &mut linker)).collect::<Result<_, _>>()?;
        let addresses = functions.iter().map(|it| linker.address(&it.name).ok()).collect();
        let (table, target) = (linker.table, object.target());
        Ok(Self { functions, bodies, addresses, root, setting, target, table })
    }
}

/// Gives symbols their addresses.
pub(crate) struct Linker<'a> {
    pub(crate) object: &'a CodeObject,
    pub(crate) setting: &'a Setting,
    pub(crate) functions: &'a [Arc<Function>],
    table: Vec<u64>,
}

impl Linker<'_> {
    pub(crate) fn address(&self, name: &str) -> Result<u64, Unknown> {
        let symbol = self.object.symbol(name).or_else(|| self.object.symbol(&format!(".L{name}")));
        symbol.map(|it| it.address).ok_or_else(|| format!("an address for `{name}`"))
    }

    /// The address of the entry of the global offset table that holds a symbol's.
    pub(crate) fn slot(&mut self, name: &str) -> Result<u64, Unknown> {
        let address = self.address(name)?;
        let index = self.table.iter().position(|&it| it == address).unwrap_or_else(|| {
            self.table.push(address);
            self.table.len() - 1
        });
        Ok(GUEST_DATA + 8 * index as u64)
    }
}
