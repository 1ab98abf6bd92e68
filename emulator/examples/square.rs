//! Uses the emulator alone: assembles a function that squares its argument, and calls it on one wave.

use wavediff_emulator::{Call, CodeObject, Emulator, End, Memory};
use wavediff_isa::{Chip, Inst, Opcode, Reg, encode};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let (chip, v0) = (Chip::from_name("gfx90a")?, Reg::vgpr(0, 1).into());
    let mut bytes = Vec::new();
    encode(chip, &Inst::new(Opcode::VMulLoU32, &[v0], &[v0, v0]), &mut bytes)?;
    encode(chip, &Inst::new(Opcode::SSetpcB64, &[], &[Reg::sgpr(30, 2).into()]), &mut bytes)?;

    // `CodeObject::load` takes the bytes of a compiler's ELF file instead.
    let code = CodeObject::from_code("square", &bytes, chip);
    let mut memory = Memory::new(&code, |_address, _page| {});
    let mut emulator = Emulator::new();
    let (mut call, vgprs) = (Call::default(), [(0, std::array::from_fn(|lane| lane as u32))]);
    call.vgprs = &vgprs;
    let outcome = emulator.call(&code.function("square")?, &call, &mut memory);

    assert_eq!(outcome.end, End::Finished);
    assert_eq!(emulator.vgpr(0)[..5], [0, 1, 4, 9, 16]);
    println!("{:?}", emulator.vgpr(0));
    Ok(())
}
