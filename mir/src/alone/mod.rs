//! A function that stands alone, with no program around it to say what its inputs and results are.
//!
//! Its inputs are the physical registers, memory, and what its [probes](Instruction::is_probe) define. Its results are
//! memory, and the registers that its probes and its end use.

mod addresses;
mod leftovers;
mod survey;

use std::sync::Arc;

use wavediff_emulator::CodeObject;
use wavediff_emulator::hosted::GUEST_DATA;
use wavediff_isa::{Inst, Opcode, Target, encode};

pub use self::addresses::{AddressInputs, AddressesInMemory};
pub use self::leftovers::Leftovers;
pub use self::survey::Survey;
use crate::op::Op;
use crate::syntax::{Instruction, Register};
use crate::{Function, Program, Role, Setting};

/// Where registers are shown, and how far on from there a probe finds what it defines.
const SHOWN: u64 = GUEST_DATA + (1 << 36);
pub(crate) const DEFINED_AFTER: u64 = 1 << 36;
/// The most probes that a wave may pass.
pub(crate) const MAX_PROBES: u64 = 1000;

/// One dword of a register that is stored to memory as a result.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Shown {
    /// How many probes the wave has come to, or 0 at the function's end.
    pub probe: u64,
    /// Which of the instruction's registers.
    pub register: u8,
    /// Which dword of it.
    pub dword: u8,
    /// Which lane.
    pub lane: u8,
}

impl Shown {
    /// What is shown at an address, if anything.
    pub fn at(address: u64) -> Option<Self> {
        let offset = address.checked_sub(SHOWN).filter(|&it| it < DEFINED_AFTER)?;
        let [lane, dword, register, ..] = offset.to_le_bytes();
        Some(Self { probe: offset >> 24, register, dword, lane: lane / 4 })
    }

    pub(crate) fn address(self) -> u64 {
        SHOWN + (self.probe << 24) + u64::from(u32::from_le_bytes([4 * self.lane, self.dword, self.register, 0]))
    }
}

impl Instruction {
    /// Whether it does nothing but define and use registers, as LLVM's tests have `S_NOP` and empty assembly do. Its side
    /// effects keep a pass from moving it past another.
    pub(crate) fn is_probe(&self) -> bool {
        let is_empty = match &*self.opcode {
            "S_NOP" => true,
            "INLINEASM" => self.text.contains("[sideeffect]") && crate::lower::statements(self).next().is_none(),
            _ => false,
        };
        is_empty && self.registers().next().is_some()
    }

    pub(crate) fn is_end(&self) -> bool {
        matches!(&*self.opcode, "SI_RETURN" | "S_SETPC_B64_return" | "SI_RETURN_TO_EPILOG" | "S_ENDPGM")
    }
}

impl Register {
    /// Names that two registers share if they overlap: one for each dword of a tuple, and otherwise one in all.
    fn units(&self) -> Vec<&str> {
        let words = self.name.trim_start_matches('$').split('_');
        match self.is_virtual() {
            true => vec![&self.name],
            false => words.filter(|word| !matches!(*word, "lo" | "hi" | "lo16" | "hi16")).collect(),
        }
    }
}

impl Program {
    /// The name of the function to call in an object from [`Program::load_alone`].
    pub const ENTRY: &str = "entry";

    /// An object that runs a function, and has no other code or data.
    pub fn load_alone(function: Arc<Function>, target: Target, setting: Setting) -> Result<CodeObject, String> {
        Self::load(vec![function], &empty_object(target), setting)
    }
}

fn empty_object(target: Target) -> CodeObject {
    let mut code = Vec::new();
    encode(target, &Inst::new(Opcode::SEndpgm, &[], &[]), &mut code).expect("every chip can end a program");
    CodeObject::from_code(Program::ENTRY, &code, target)
}

impl Function {
    /// The real instructions that a chip has no encoding for, whatever registers they get: each opcode, with the text.
    pub fn illegal_instructions(self: Arc<Self>, target: Target) -> Vec<(Opcode, String)> {
        let root = self.name.clone();
        let setting =
            Setting { root, is_entry_point: true, has_frames: false, flat_scratch: false, role: Role::Stage, steps: 0 };
        let Ok(program) = Program::new(vec![self.clone()], &empty_object(target), setting) else { return Vec::new() };
        let illegal = program.bodies[0].lines.iter().filter_map(|line| {
            let Op::Illegal(opcode, _) = line.op else { return None };
            Some((opcode, self.blocks[line.origin.0].instructions.get(line.origin.1)?.text.clone()))
        });
        illegal.collect()
    }
}
