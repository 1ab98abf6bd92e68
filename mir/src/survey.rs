//! What must be known of a function that stands alone, to choose its inputs and to trust a difference in its results.

use rustc_hash::FxHashSet;

use crate::lower::is_vector;
use crate::syntax::{Function, Instruction, Operand, Register};

/// The flags with which an instruction promises something of its operands, or allows other results.
const PROMISES: [&str; 15] = [
    "nuw", "nsw", "nusw", "inbounds", "exact", "disjoint", "nneg", "samesign", "nnan", "ninf", "nsz", "arcp",
    "contract", "afn", "reassoc",
];

/// What a function does, by its text.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Survey {
    /// Whether it computes with floats.
    pub has_floats: bool,
    /// Whether it loads or stores.
    pub has_accesses: bool,
    /// Whether it does so in LDS.
    pub has_lds: bool,
    /// Whether it has any object in its frame.
    pub has_frame: bool,
    /// Whether its instructions name those, as they do until `prologepilog`.
    pub has_frame_indices: bool,
    /// Why a pass may be right to change its results on some inputs, if it may.
    pub latitude: Option<&'static str>,
}

impl Function {
    /// Looks over its instructions.
    pub fn survey(&self) -> Survey {
        let any = |holds: &dyn Fn(&Instruction) -> bool| self.instructions().any(holds);
        let starts = |prefixes: &[&str]| any(&|it| prefixes.iter().any(|prefix| it.opcode.starts_with(prefix)));
        let registers = self.instructions().flat_map(Instruction::registers);
        let defined: FxHashSet<&str> = registers.filter(|it| it.is_def).map(|it| &*it.name).collect();
        let is_undefined =
            |it: &Register| !it.is_def && (it.is_undef || it.is_virtual() && !defined.contains(&*it.name));
        let narrows = |it: &Instruction| {
            let mut registers = it.registers().map(is_vector);
            matches!(&*it.opcode, "COPY" | "PHI" | "REG_SEQUENCE")
                && registers.next() == Some(false)
                && registers.any(|it| it)
        };
        let reasons = [
            (starts(&["IMPLICIT_DEF"]) || any(&|it| it.registers().any(is_undefined)), "it reads undefined registers"),
            (any(&|it| it.text.split(' ').any(|word| PROMISES.contains(&word))), "its flags allow other results"),
            (starts(&["G_"]), "generic instructions may give poison"),
            (starts(&["BUFFER_", "S_BUFFER_"]), "its buffer resources are invented"),
            (any(&narrows), "it copies a vector register to a scalar one"),
            (!self.frame.is_empty(), "the objects in its frame may move"),
        ];
        Survey {
            has_floats: any(&|it| ["F16", "F32", "F64", "G_F"].iter().any(|mark| it.opcode.contains(mark))),
            has_accesses: any(&|it| !it.memory.is_empty())
                || starts(&["DS_", "FLAT_", "GLOBAL_", "SCRATCH_", "BUFFER_", "S_LOAD_", "S_BUFFER_"]),
            has_lds: starts(&["DS_"]) || any(&|it| it.memory.contains("addrspace 3")),
            has_frame: !self.frame.is_empty(),
            has_frame_indices: any(&|it| it.operands.iter().any(|it| matches!(it, Operand::Stack { .. }))),
            latitude: reasons.into_iter().find_map(|(holds, reason)| holds.then_some(reason)),
        }
    }
}
