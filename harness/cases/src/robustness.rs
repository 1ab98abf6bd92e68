//! The properties of the `parse` and `isa` targets. Each panics if it does not hold.

use wavediff_emulator::{Call, CodeObject, Emulator, Memory, Region};
use wavediff_isa::{Chip, decode, encode};

/// The instructions that arbitrary code may run. Each can touch a new page in every lane.
const STEPS: u64 = 500;

/// Any bytes are refused with a message, or give a valid module that prints as text which reads back the same.
/// Returns whether they were read.
///
/// # Panics
/// If the reader or the printer has a bug.
pub fn read_any_text(bytes: &[u8]) -> bool {
    let (text, module) = match wavediff_ir::as_text(bytes).and_then(|text| Ok((text, wavediff_ir::read(text)?))) {
        Ok(both) => both,
        Err(error) => {
            let message = error.render("input.ll", &String::from_utf8_lossy(bytes), false);
            assert!(message.contains("input.ll"), "the error names no file");
            return false;
        }
    };
    assert_eq!(wavediff_ir::verify(&module), Ok(()));
    if let Some(last) = module.functions.keys().next_back() {
        wavediff_ir::excerpt(text, &module, &[last], wavediff_ir::Retarget { triple: true, cpu: true });
    }
    // What could not be read is printed as a comment, which is gone the second time.
    let printed: String = module.to_string().split_inclusive('\n').filter(|line| !line.starts_with(';')).collect();
    if !printed.trim().is_empty() {
        let again = wavediff_ir::read(&printed).unwrap_or_else(|error| panic!("{printed}\ncannot be read: {error}"));
        assert_eq!(again.to_string(), printed);
    }
    true
}

/// Any words can be decoded, printed and run, and a valid instruction encodes to bytes that decode to itself. The
/// first byte chooses the chip, and the rest also goes to the loader as an ELF file. Returns the number of valid instructions.
///
/// # Panics
/// If the instruction table or the emulator has a bug.
pub fn run_any_code(bytes: &[u8]) -> usize {
    let (chip, code) = split_chip(bytes);
    if let Ok(object) = CodeObject::load(code) {
        drop(object.kernel("k"));
    }
    let (mut rest, mut valid_code, mut count) = (code, Vec::new(), 0);
    while rest.len() >= 4 {
        let Ok((inst, length)) = decode(chip, rest) else {
            rest = &rest[4..];
            continue;
        };
        let (text, mut encoded) = (inst.display(chip).to_string(), Vec::new());
        if encode(chip, &inst, &mut encoded).is_ok() {
            assert_eq!(decode(chip, &encoded), Ok((inst, encoded.len())), "{chip}: {text}");
            valid_code.extend(encoded);
            count += 1;
        }
        rest = &rest[length..];
    }
    // A run ends at the first word that is no instruction, so the valid ones get a run of their own.
    run(chip, code);
    run(chip, &valid_code);
    count
}

/// The chip that the first byte of an `isa` input chooses, and the rest.
pub fn split_chip(bytes: &[u8]) -> (Chip, &[u8]) {
    let (&selector, code) = bytes.split_first().unwrap_or((&0, &[]));
    (Chip::ALL[usize::from(selector) % Chip::ALL.len()], code)
}

fn run(chip: Chip, code: &[u8]) {
    let object = CodeObject::from_code("code", code, chip);
    let Ok(function) = object.function("code") else { return };
    let mut memory = Memory::new(&object, |address, page| page.fill((address >> 8) as u8));
    memory.map(Region { start: 0, bytes: u64::MAX, writable: true });
    let mut call = Call::default();
    call.options.steps = STEPS;
    Emulator::new().call(&function, &call, &mut memory);
}
