//! Inline assembly: waits, barriers, and ALU instructions without modifiers.

use rustc_hash::FxHashMap;
use wavediff_isa::{Flags, Modifiers, Opcode, Type};

use super::pseudo::is_without_effect;
use super::{FORM, Lowered, Lowering, registers};
use crate::op::{Draft, Op, Value};
use crate::syntax::{Instruction, Operand, leading_number};

/// What is said of an operand that is not understood.
const OPERAND: &str = "this operand of inline assembly";

/// The mnemonic of each instruction in an `INLINEASM`, and the rest of its line.
pub(crate) fn statements(it: &Instruction) -> impl Iterator<Item = (String, String)> {
    let text = if let Some(Operand::Global { name, .. }) = it.operands.first() { &**name } else { "" };
    text.split("\\0A").filter_map(|line| {
        let line = line.replace("\\09", " ");
        let code = line.split(';').next()?.split("//").next()?.trim();
        let (mnemonic, rest) = code.split_once(' ').unwrap_or((code, ""));
        (!code.is_empty()).then(|| (mnemonic.to_owned(), rest.to_owned()))
    })
}

impl<'a> Lowering<'a, '_> {
    pub(super) fn assembly(&mut self, it: &'a Instruction) -> Lowered {
        // Each operand follows its flags, such as `$2:[reguse tiedto:$0]`.
        let mut operands = FxHashMap::<usize, &'a Operand>::default();
        for (index, flags) in it.operands.iter().enumerate() {
            let Some((flags, operand)) = flags.assembly_flags().zip(it.operands.get(index + 1)) else { continue };
            if it.operands.get(index + 2).and_then(Operand::register).is_some_and(|it| !it.is_implicit) {
                return Err("an operand of inline assembly in several registers".into());
            }
            operands.insert(leading_number(&flags[1..]).ok_or(FORM)?, operand);
            if let Some((_, output)) = flags.split_once("tiedto:$") {
                let output = leading_number(output).and_then(|it| operands.get(&it)).ok_or(FORM)?;
                self.place(output).and_then(|to| self.copy_operand(to, operand))?;
            }
        }
        statements(it).try_for_each(|(mnemonic, rest)| self.statement(&mnemonic, &rest, &operands))
    }

    fn statement(&mut self, mnemonic: &str, rest: &str, operands: &FxHashMap<usize, &'a Operand>) -> Lowered {
        let (chip, name) = (self.target.chip, mnemonic.trim_end_matches("_e32").trim_end_matches("_e64"));
        if is_without_effect(&name.to_ascii_uppercase()) {
            return Ok(());
        }
        let own = || Opcode::ALL.iter().copied().filter(|&op| chip.has(op));
        let op = own().find(|op| op.mnemonic(chip) == name).or_else(|| own().find(|op| op.name() == name));
        let op = op.ok_or("this instruction of inline assembly")?;
        if op.format().is_vector_memory() && op.srcs().is_empty() {
            // It controls caches.
            return Ok(());
        }
        let words: Vec<&str> = rest.split(',').map(str::trim).filter(|word| !word.is_empty()).collect();
        let (defs, words) = words.split_at_checked(op.defs().len()).ok_or(FORM)?;
        let (srcs, immediate) = words.split_at_checked(op.srcs().len()).ok_or(FORM)?;
        let is_packed = op.selects_halves() && !op.flags().contains(Flags::MIX);
        let mods = if is_packed { Modifiers::packed(srcs.len()) } else { Modifiers::default() };
        let mut draft = Draft { encoding: op.widest_encoding(chip), mods, ..self.draft(op, &[])? };
        match immediate {
            [] => {}
            [word] if op.format().is_scalar() => draft.mods.simm16 = integer(word).ok_or(OPERAND)? as u16,
            _ => return Err(FORM.into()),
        }
        for (word, &ty) in defs.iter().zip(op.defs()) {
            draft.defs.push(self.written_operand(word, ty, operands)?.place().ok_or(OPERAND)?);
        }
        for (word, &ty) in srcs.iter().zip(op.srcs()) {
            draft.srcs.push(self.written_operand(word, ty, operands)?);
        }
        self.push(Op::Draft(draft.into()));
        Ok(())
    }

    /// An operand as the text has it: `$1`, a register or a number.
    fn written_operand(&mut self, word: &str, ty: Type, operands: &FxHashMap<usize, &'a Operand>) -> Lowered<Value> {
        if let Some(number) = word.strip_prefix('$') {
            let operand = number.trim_matches(['{', '}']).parse().ok().and_then(|it| operands.get(&it));
            return self.value(operand.ok_or(OPERAND)?);
        }
        let register = || registers::physical(&register_name(word)?, self.target).map(Value::Place);
        integer(word).or_else(|| float(word, ty)).map(Value::Constant).or_else(register).ok_or_else(|| OPERAND.into())
    }
}

fn integer(word: &str) -> Option<i64> {
    word.strip_prefix("0x").map_or_else(|| word.parse().ok(), |digits| i64::from_str_radix(digits, 16).ok())
}

fn float(word: &str, ty: Type) -> Option<i64> {
    match ty {
        Type::F32 | Type::B32 => word.parse::<f32>().ok().map(|it| it.to_bits().into()),
        Type::F64 => word.parse::<f64>().ok().map(|it| it.to_bits() as i64),
        _ => None,
    }
}

/// LLVM's name for a register such as `v3`, `s[4:5]` or `vcc`.
fn register_name(word: &str) -> Option<String> {
    let (file, numbers) = word.split_at_checked(1)?;
    let numbers = numbers.trim_matches(['[', ']']);
    let (first, last) = numbers.split_once(':').unwrap_or((numbers, numbers));
    let dwords = first.parse::<u8>().ok().zip(last.parse().ok()).filter(|_| "sva".contains(file));
    let names = dwords.map(|(first, last)| (first..=last).map(|it| format!("{file}gpr{it}")).collect::<Vec<_>>());
    Some(format!("${}", names.map_or(word.into(), |it| it.join("_"))))
}
