//! Uses the emulator alone: loads a code object, and launches a kernel of the form `(out, in)` on four work-items.

use wavediff_emulator::{CodeObject, Emulator, End, Launch, Memory, Region};

const OUT: u64 = 0x1_0000;
const IN: u64 = 0x2_0000;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let mut words = std::env::args().skip(1);
    let (path, name) = words.next().zip(words.next()).ok_or("usage: launch CODE_OBJECT KERNEL")?;
    let code = CodeObject::load(&std::fs::read(path)?)?;

    // An access outside these regions is a fault. The closure could fill their pages on first touch.
    let mut memory = Memory::new(&code, |_address, _page| {});
    memory.map(Region { start: OUT, bytes: 16, writable: true });
    memory.map(Region { start: IN, bytes: 16, writable: false });
    memory.write(IN, [1, 2, 3, 27].map(u32::to_le_bytes).as_flattened());

    let pointers = [OUT, IN].map(u64::to_le_bytes);
    let launch = Launch::new([4, 1, 1], [4, 1, 1], pointers.as_flattened());
    let outcome = Emulator::new().launch(&code.kernel(&name)?, &launch, &mut memory);
    if outcome.end != End::Finished {
        return Err(outcome.end.to_string().into());
    }

    let mut results = [[0; 4]; 4];
    memory.read(OUT, results.as_flattened_mut());
    println!("{:?}", results.map(u32::from_le_bytes));
    Ok(())
}
