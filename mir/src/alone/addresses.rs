//! Which inputs of a function its addresses are made of. All others may hold anything.

use rustc_hash::FxHashSet;
use wavediff_isa::{File, Reg};

use crate::lower::is_vector;
use crate::syntax::{Function, Instruction, Operand, Register};

const ACCESSES: [&str; 11] = [
    "DS_",
    "FLAT_",
    "GLOBAL_",
    "SCRATCH_",
    "BUFFER_",
    "TBUFFER_",
    "S_LOAD_",
    "S_BUFFER_",
    "S_STORE_",
    "S_ATOMIC_",
    "G_MEM",
];

/// The part of memory that a function may take addresses from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum AddressesInMemory {
    /// It makes no address of what it loads.
    Nowhere,
    /// Just behind the addresses that registers hold at the start, as a kernel's arguments are.
    BehindRegisters,
    /// It follows longer chains.
    Anywhere,
}

/// The inputs that reach an address.
#[derive(Clone, Debug)]
pub struct AddressInputs {
    units: FxHashSet<String>,
    /// Those in memory.
    pub memory: AddressesInMemory,
}

impl AddressInputs {
    /// Whether the first dword of a register is among them.
    pub fn contains(&self, reg: Reg) -> bool {
        self.units.contains(&format!("{}gpr{}", if reg.file == File::Sgpr { 's' } else { 'v' }, reg.first))
    }
}

impl Instruction {
    pub(super) fn is_access(&self) -> bool {
        !self.memory.is_empty() || ACCESSES.iter().any(|prefix| self.opcode.starts_with(prefix))
    }

    /// The registers that an access reads, but for its data.
    fn address_registers(&self) -> impl Iterator<Item = &Register> {
        let starts = |prefixes: &[&str]| prefixes.iter().any(|prefix| self.opcode.starts_with(prefix));
        let has_data_first = starts(&["BUFFER_STORE", "BUFFER_ATOMIC", "SCRATCH_STORE", "G_STORE"]);
        let has_data_later = starts(&["DS_", "FLAT_", "GLOBAL_STORE", "GLOBAL_ATOMIC"]);
        let is_data = move |index: usize, register: &Register| match index {
            0 => has_data_first,
            _ => has_data_later && is_vector(register),
        };
        let registers = self.uses().into_iter().filter_map(Operand::register).enumerate();
        registers.filter(move |&(index, register)| !is_data(index, register)).map(|(_, register)| register)
    }
}

impl Function {
    /// Follows its addresses back to its inputs, whatever the order of the instructions.
    pub fn address_inputs(&self) -> AddressInputs {
        let (units, writers) = self.behind_addresses(self.instructions().filter(|it| it.is_access()));
        let loads: Vec<_> = writers.into_iter().filter(|it| it.is_access() || it.is_probe()).collect();
        let is_direct = || {
            let is_load = |it: &&Instruction| it.opcode.starts_with("S_LOAD_") || it.opcode == "G_LOAD";
            loads.iter().all(is_load)
                && self.behind_addresses(loads.iter().copied()).1.iter().all(|it| it.opcode == "COPY")
        };
        let memory = match loads[..] {
            [] => AddressesInMemory::Nowhere,
            _ if is_direct() => AddressesInMemory::BehindRegisters,
            _ => AddressesInMemory::Anywhere,
        };
        AddressInputs { units: units.into_iter().map(str::to_owned).collect(), memory }
    }

    /// The registers that the addresses of some accesses depend on, and the instructions that write them.
    fn behind_addresses<'a>(
        &'a self,
        accesses: impl Iterator<Item = &'a Instruction>,
    ) -> (FxHashSet<&'a str>, Vec<&'a Instruction>) {
        let mut units: FxHashSet<&str> =
            accesses.flat_map(Instruction::address_registers).flat_map(Register::units).collect();
        let (mut others, mut writers): (Vec<_>, _) = (self.instructions().collect(), Vec::new());
        others.reverse();
        let mut count = usize::MAX;
        while std::mem::replace(&mut count, writers.len()) != writers.len() {
            others.retain(|&it| {
                let defs = it.registers().filter(|it| it.is_def);
                let is_writer = defs.flat_map(Register::units).any(|unit| units.contains(unit));
                if is_writer {
                    let uses = it.registers().filter(|it| !it.is_def && !it.name.starts_with("$exec"));
                    units.extend(uses.flat_map(Register::units));
                    writers.push(it);
                }
                !is_writer
            });
        }
        (units, writers)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::syntax::tests::function;

    #[test]
    fn data_is_told_from_addresses() {
        let inputs = function(
            "%0:vgpr_32 = V_LSHLREV_B32_e64 2, $vgpr0, implicit $exec
             %1:sreg_64 = S_LOAD_DWORDX2_IMM $sgpr4_sgpr5, 0, 0
             GLOBAL_STORE_DWORD_SADDR %0:vgpr_32, $vgpr1, %1:sreg_64, 0, 0, implicit $exec",
        )
        .address_inputs();
        let registers = [Reg::vgpr(0, 1), Reg::vgpr(1, 1), Reg::sgpr(5, 1), Reg::sgpr(0, 1)];
        assert_eq!(registers.map(|reg| inputs.contains(reg)), [true, false, true, false]);
        assert_eq!(inputs.memory, AddressesInMemory::BehindRegisters);
        let load = |to: &str, from: &str| format!("{to} = S_LOAD_DWORDX2_IMM {from}, 0, 0\n");
        let first = load("%0:sreg_64", "$sgpr0_sgpr1");
        assert_eq!(function(&first).address_inputs().memory, AddressesInMemory::Nowhere);
        let chain = first + &load("%1:sreg_64", "%0:sreg_64") + &load("%2:sreg_64", "%1:sreg_64");
        assert_eq!(function(&chain).address_inputs().memory, AddressesInMemory::Anywhere);
    }
}
