//! Whether a transformed program's results are among those that the source allows.

use wavediff_interpreter::{Expected, PAGE_BYTES, Place, Written};
use wavediff_ir::{Function, Module};

use crate::compare::{Location, Spot};
use crate::execute::Reference;
use crate::invent::Input;
use crate::search::Case;

/// The number of bytes compared, or a description of the first that is wrong.
pub(crate) fn compare(module: &Module, entry: &Function, case: &Case, after: &Reference) -> Result<u64, String> {
    let (input, before) = (&case.input, &case.reference);
    let judge = |spot: Spot, address: u64, before: &Expected, after: &Expected| {
        let comparison = before.compare_refinement(after);
        let Some(at) = comparison.difference else { return Ok(comparison.compared_bytes) };
        let Location { name, offset, lane, .. } = Location::new(module, entry, input, spot, address + at as u64);
        let lane = lane.map_or(String::new(), |lane| format!(" in lane {lane}"));
        let new = if after.undefined[at] == 0 { format!("{:#04x}", after.bytes[at]) } else { "poison or undef".into() };
        Err(format!("byte {offset} of {name}{lane} was {:#04x} and becomes {new}", before.bytes[at]))
    };
    let mut compared = 0;
    for run in &before.written {
        compared +=
            judge(Spot::Memory(run.place), run.address, &run.contents, &same_bytes(run, &after.written, input))?;
    }
    // This finds stores that the source does not make.
    for run in &after.written {
        judge(Spot::Memory(run.place), run.address, &same_bytes(run, &before.written, input), &run.contents)?;
    }
    for (lane, (before, after)) in (0..).zip(before.outcome.returned.iter().zip(&after.outcome.returned)) {
        compared += judge(Spot::Returned(lane), 0, before, after)?;
    }
    Ok(compared)
}

/// What another program, which stored `written`, leaves in the bytes of `run`.
fn same_bytes(run: &Written, written: &[Written], input: &Input) -> Expected {
    let length = run.contents.bytes.len();
    let end = |it: &Written| it.address + it.contents.bytes.len() as u64;
    let first = written.partition_point(|other| (other.place, end(other)) <= (run.place, run.address));
    if let Some(twin) =
        written.get(first).filter(|it| (it.place, it.address, end(it)) == (run.place, run.address, end(run)))
    {
        return twin.contents.clone();
    }
    let is_variable = matches!(run.place, Place::Variable(_));
    let (known, undefined) = if is_variable { (0, u8::MAX) } else { (u8::MAX, 0) };
    let mut view = Expected {
        bytes: vec![0; length].into(),
        known: vec![known; length].into(),
        undefined: vec![undefined; length].into(),
        ..Expected::default()
    };
    // A run never crosses a page.
    let (mut page, start) = ([0; PAGE_BYTES], run.address as usize % PAGE_BYTES);
    input.contents.fill(run.place, run.address - start as u64, &mut page);
    view.bytes.copy_from_slice(&page[start..][..length]);
    for other in written[first..].iter().take_while(|other| other.place == run.place && other.address < end(run)) {
        for address in run.address.max(other.address)..end(run).min(end(other)) {
            let (to, from) = ((address - run.address) as usize, (address - other.address) as usize);
            let source = &other.contents;
            (view.bytes[to], view.known[to], view.undefined[to]) =
                (source.bytes[from], source.known[from], source.undefined[from]);
        }
    }
    view
}
