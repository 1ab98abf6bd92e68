//! Turns the input on which a cargo-fuzz target failed into a `.ll` file.

use std::fmt::Write;

use wavediff_isa::decode;

use wavediff_cases::{Recipe, split_chip};
use wavediff_check::Options;

/// A cargo-fuzz target.
#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum FuzzTarget {
    /// Generated programs through the whole compiler
    Lower,
    /// Generated programs through the IR passes in any order
    Passes,
    /// Any text through the reader
    Parse,
    /// Any words through the decoder and the emulator
    Isa,
}

/// The `.ll` case of a target's input.
///
/// For `lower` and `passes` it is the generated program with its options, and for `parse` the text that the reader
/// saw. For `isa` it is a function whose body is the words, as inline assembly with their disassembly.
pub fn artifact_to_ir(target: FuzzTarget, bytes: &[u8]) -> String {
    match target {
        FuzzTarget::Lower => Recipe::lower().case(bytes).to_string(),
        FuzzTarget::Passes => Recipe::passes().case(bytes).to_string(),
        FuzzTarget::Parse => String::from_utf8_lossy(bytes).into_owned(),
        FuzzTarget::Isa => inline_assembly(bytes),
    }
}

fn inline_assembly(bytes: &[u8]) -> String {
    let (chip, mut rest) = split_chip(bytes);
    let mut text = Options::default().with(|it| it.mcpu = Some(chip.name.to_owned())).case_line();
    text += "define void @code() {\n";
    while rest.len() >= 4 {
        // A bug in the decoder or the printer may be the very reason for the artifact.
        let decoded = std::panic::catch_unwind(|| match decode(chip, rest) {
            Ok((inst, length)) => (inst.display(chip).to_string(), length),
            Err(error) => (error.to_string(), 4),
        });
        let (remark, length) = decoded.unwrap_or_else(|_| ("decoding this panics".to_owned(), 4));
        let words = rest[..length].as_chunks().0.iter().map(|word| format!("{:#010x}", u32::from_le_bytes(*word)));
        let words = words.collect::<Vec<_>>().join(", ");
        writeln!(text, "  call void asm sideeffect \".long {words}\", \"\"() ; {remark}").expect("a string takes all");
        rest = &rest[length..];
    }
    text + "  ret void\n}\n"
}
