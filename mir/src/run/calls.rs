//! Calls and returns. Until `prologepilog` has run, this does the work of prologues and epilogues.

use wavediff_emulator::hosted::{Core, GUEST_DATA, Halt};
use wavediff_emulator::{Lanes, Rule};
use wavediff_isa::{Features, Reg};

use super::Thread;
use super::registers::{Registers, Values};
use crate::Program;
use crate::op::{Place, Value};

const STACK_POINTER: usize = 32;
const RETURN_ADDRESS: usize = 30;
/// The most rows that the virtual registers of a wave's calls may take together: 64 MiB.
const MAX_ROWS: usize = 1 << 18;

/// One call of a function.
pub(super) struct Activation {
    pub(super) function: usize,
    /// The line that runs next.
    pub(super) next: usize,
    pub(super) values: Values,
    return_address: u64,
    /// The rows that it and its callers take.
    rows: usize,
    /// The caller's registers, if the function does not yet save any itself.
    saved: Option<(Vec<u32>, Vec<Lanes>)>,
}

/// What a call gives its callee to return to, when so many are under way.
pub(super) fn return_address(depth: usize) -> u64 {
    GUEST_DATA + 0x4000_0000 + 4 * depth as u64
}

fn link(core: &mut Core<'_, '_>) -> u64 {
    u64::from(core.sgprs()[RETURN_ADDRESS]) | u64::from(core.sgprs()[RETURN_ADDRESS + 1]) << 32
}

impl Activation {
    pub(super) fn of_root(program: &Program, core: &mut Core<'_, '_>) -> Self {
        let setting = &program.setting;
        if !setting.is_entry_point || setting.has_frames {
            let return_address = link(core);
            return Self::new(program, core, program.root, return_address, 0);
        }
        core.set_up_flat_scratch();
        let input = std::mem::take(&mut core.sgprs()[STACK_POINTER]);
        let root = Self { saved: None, ..Self::new(program, core, program.root, 0, 0) };
        // A shader with many inputs has one there, and then no calls.
        if program.functions[program.root].live_ins.iter().any(|it| it.split(['$', '_']).any(|it| it == "sgpr32")) {
            core.sgprs()[STACK_POINTER] = input;
        }
        root
    }

    fn new(program: &Program, core: &mut Core<'_, '_>, function: usize, return_address: u64, rows: usize) -> Self {
        let (body, target) = (&program.bodies[function], program.target);
        let (values, rows) = (Values::new(body, core), rows + 1 + body.size[1] + body.vector_registers.len());
        let mut activation = Self { function, next: 0, values, return_address, rows, saved: None };
        let mut preset = |place: Place, words: &[u32]| activation.values.preset(&body.virtuals, place, words);
        body.frame.resource.into_iter().for_each(|place| preset(place, &core.scratch_resource()));
        if program.setting.has_frames {
            return activation;
        }
        // The stack pointer counts the bytes of the whole wave, unless `scratch_*` instructions use it.
        let is_flat = program.setting.flat_scratch || target.has_feature(Features::ARCHITECTED_SCRATCH);
        let (scale, frame) = (if is_flat { 1 } else { target.wave_size.lanes() }, &body.frame);
        let aligned = |bytes: u32| bytes.checked_next_multiple_of(frame.align).unwrap_or(0);
        let incoming = core.sgprs()[STACK_POINTER] / scale;
        let locals = aligned(incoming.wrapping_add(frame.fixed_bytes));
        frame.fixed.iter().for_each(|&(place, offset)| preset(place, &[incoming.wrapping_add_signed(offset)]));
        frame.locals.iter().for_each(|&(place, offset)| preset(place, &[locals.wrapping_add(offset)]));
        let rows = body.vector_registers.iter().map(|&reg| *core.row(reg)).collect();
        activation.saved = Some((core.sgprs()[..target.sgprs.into()].to_vec(), rows));
        core.sgprs()[STACK_POINTER] = aligned(locals.wrapping_add(frame.local_bytes)).wrapping_mul(scale);
        activation
    }

    /// Gives the caller back all of its registers but the active lanes of those that are `live`.
    ///
    /// That is more than the convention promises. A caller may know which registers its callee changes in the end, and
    /// those are not all settled before the prologue is.
    fn restore(&self, program: &Program, core: &mut Core<'_, '_>, live: &[Reg]) {
        let Some((sgprs, rows)) = &self.saved else { return };
        let is_live = |reg: Reg| live.iter().any(|it| it.overlaps(reg));
        for (number, &word) in (0..).zip(sgprs) {
            if usize::from(number) == STACK_POINTER || !is_live(Reg::sgpr(number, 1)) {
                core.sgprs()[usize::from(number)] = word;
            }
        }
        let inactive = program.target.wave_size.all_lanes().without(core.exec());
        for (&reg, saved) in program.bodies[self.function].vector_registers.iter().zip(rows) {
            let row = core.row(reg);
            if is_live(reg) { inactive.lanes().for_each(|lane| row[lane] = saved[lane]) } else { *row = *saved }
        }
    }
}

impl Registers<'_, '_, '_> {
    /// The function at an address, on which all active lanes must agree.
    pub(super) fn callee(&mut self, address: Value, program: &Program) -> Result<usize, Halt> {
        let first = self.scalar(address);
        if self.core.exec().lanes().any(|lane| self.pair(address, lane) != first) {
            return Err(Halt::unsupported("a call whose callee differs between lanes"));
        }
        let callee = program.addresses.iter().position(|&it| it == Some(first));
        callee.ok_or_else(|| Halt::unsupported("machine IR for the callee"))
    }
}

impl Thread {
    pub(super) fn call(
        &mut self,
        core: &mut Core<'_, '_>,
        callee: usize,
        link: Option<Place>,
        address: u64,
    ) -> Result<(), Halt> {
        let rows = self.stack.last().map_or(0, |caller| caller.rows);
        if rows > MAX_ROWS {
            return Err(Halt::unsupported("room for so many calls"));
        }
        if let Some(reg) =
            link.and_then(Place::reg).filter(|reg| reg.count == 2 && reg.file == wavediff_isa::File::Sgpr)
        {
            core.sgprs()[reg.numbers()].copy_from_slice(&[address as u32, (address >> 32) as u32]);
        }
        self.stack.push(Activation::new(&self.program, core, callee, address, rows));
        Ok(())
    }

    pub(super) fn tail_call(&mut self, core: &mut Core<'_, '_>, callee: usize, live: &[Reg]) -> Result<(), Halt> {
        let caller = self.stack.pop().expect("a function is running");
        caller.restore(&self.program, core, live);
        self.call(core, callee, None, caller.return_address)
    }

    pub(super) fn leave(&mut self, core: &mut Core<'_, '_>, address: u64, live: &[Reg]) -> Result<(), Halt> {
        let callee = self.stack.last().expect("a function is running");
        if self.program.setting.has_frames && address != callee.return_address {
            return Err(Halt::fault(Rule::CallingConvention, "the function does not return to its caller"));
        }
        callee.restore(&self.program, core, live);
        self.stack.pop();
        Ok(())
    }
}
