//! Gives results to a function that has none. Many of LLVM's tests end by computing a value that nothing uses.

use rustc_hash::FxHashSet;

use crate::syntax::{Function, Instruction, Operand, Register};

/// A function before and after some passes, with a probe at its end for the unused values that both compute.
pub struct Leftovers {
    /// Before and after.
    pub functions: [Function; 2],
    /// Whether the passes must keep those values. That holds for a copy from a virtual register to a physical one, until
    /// registers are allocated.
    pub are_binding: bool,
}

impl Leftovers {
    /// `None` if the two have no such value in common.
    pub fn find(before: &Function, after: &Function) -> Option<Self> {
        let later = after.blocks.last()?.instructions.iter().flat_map(Instruction::registers);
        let later: Vec<&Register> = later.filter(|it| it.is_def).collect();
        let twin = |own: &Register| match own.is_virtual() {
            true => later
                .iter()
                .find(|it| it.name == own.name)
                .map(|it| Register { part: own.part.clone(), ..(*it).clone() }),
            false => {
                own.units().iter().all(|unit| later.iter().any(|it| it.units().contains(unit))).then(|| own.clone())
            }
        };
        let unused = before.unused_values().into_iter();
        let mut kept: Vec<_> = unused.filter_map(|(it, own)| Some((it, [own.clone(), twin(own)?]))).collect();
        let is_output = |it: &Instruction| {
            it.opcode == "COPY" && it.registers().map(Register::is_virtual).take(2).eq([false, true])
        };
        let has_outputs = kept.iter().any(|(it, _)| is_output(it));
        kept.retain(|(it, _)| is_output(it) == has_outputs);
        let probed = |side: usize| [before, after][side].probing(kept.iter().map(|(_, pair)| pair[side].clone()));
        (!kept.is_empty()).then(|| Self { functions: [0, 1].map(probed), are_binding: has_outputs && after.is_ssa })
    }
}

impl Function {
    /// The results in its last block that nothing later reads or writes, each with its instruction.
    fn unused_values(&self) -> Vec<(&Instruction, &Register)> {
        let (mut later, mut unused) = (FxHashSet::default(), Vec::new());
        for it in self.blocks.last().into_iter().flat_map(|block| block.instructions.iter().rev()) {
            let results =
                it.defs().iter().filter_map(Operand::register).filter(|_| !it.opcode.ends_with("IMPLICIT_DEF"));
            let is_unused = |own: &&Register| own.units().iter().all(|unit| !later.contains(unit));
            unused.extend(results.filter(is_unused).map(|own| (it, own)));
            later.extend(it.registers().flat_map(Register::units));
        }
        unused.reverse();
        unused
    }

    /// The same function, with a probe of some registers before its end.
    fn probing(&self, registers: impl Iterator<Item = Register>) -> Self {
        let used = |it| Operand::Register(Register { is_def: false, is_implicit: true, is_undef: false, ..it });
        let probe = Instruction {
            opcode: "S_NOP".into(),
            operands: registers.map(used).collect(),
            results: 0,
            memory: String::new(),
            text: "the function's end".into(),
        };
        let mut function = self.clone();
        if let Some(block) = function.blocks.last_mut() {
            let end = block.instructions.iter().position(Instruction::is_end).unwrap_or(block.instructions.len());
            block.instructions.insert(end, probe);
        }
        function
    }
}
