//! Runs one input on either side: the IR in the interpreter, or the machine code in the emulator.

mod convention;
mod entry;
mod frame;
mod machine;
mod overrun;
mod reference;
mod slices;

pub(crate) use convention::depends_on_abi;
pub use entry::Entry;
pub use machine::{Machine, Variation};
pub(crate) use reference::Order;
pub use reference::Reference;

use wavediff_emulator::{LDS_APERTURE, RESERVED};

use crate::invent::{Contents, Space};

// One input serves both sides: its flat pointers must mean the same, and its pages are filled by one function.
const _: () = {
    assert!(LDS_APERTURE == wavediff_interpreter::LDS_APERTURE);
    assert!(wavediff_emulator::PRIVATE_APERTURE == wavediff_interpreter::PRIVATE_APERTURE);
    assert!(wavediff_emulator::PAGE_BYTES == wavediff_interpreter::PAGE_BYTES);
};

/// The global addresses that may be used, as starts and lengths: all of 48 bits, save the emulator's own and those
/// around a buffer of given length. Pointers made from integers thus work too.
fn valid_addresses(contents: &Contents) -> Vec<(u64, u64)> {
    let bounded =
        contents.buffers.iter().filter(|buffer| buffer.space == Space::Global && buffer.valid != buffer.pages);
    let mut bounded: Vec<_> = bounded.collect();
    bounded.sort_unstable_by_key(|buffer| buffer.pages.start);
    let (mut ranges, mut start) = (Vec::new(), 0);
    for buffer in bounded {
        ranges.extend([start..buffer.pages.start, buffer.valid.clone()]);
        start = buffer.pages.end;
    }
    ranges.extend([start..RESERVED.start, RESERVED.end..LDS_APERTURE]);
    ranges.into_iter().filter(|range| !range.is_empty()).map(|range| (range.start, range.end - range.start)).collect()
}
