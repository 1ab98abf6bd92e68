//! Runs a program that is not bytes, such as a compiler's machine IR, in place of an object's code.
//!
//! The object still says how waves start and where its data is. The [`Guest`] decides what comes next, and has each real
//! instruction carried out here. Every access is made at once, so waits, wait states and races are not judged.

use std::sync::Arc;

use wavediff_isa::{Branch, Features, File, Inst, Invalid, LaneMask, Reg, State, Target, validate};

use crate::address::{self, SCRATCH_LIMIT, WAVE_OFFSET, WAVE_SCRATCH};
use crate::garbage::Place;
use crate::machine::Machine;
use crate::program::{Action, Step};
use crate::scalar::{Flow, Vccz, is_taken};
use crate::stop::Stop;
use crate::wave::{Counts, FILE_ROWS, SCALARS, Scalar, Status, Wave, row_of};
use crate::{CodeObject, End, Fault, FloatMode, LDS_APERTURE, Lanes, PRIVATE_APERTURE, Rule, Site};

/// Where a launch's arguments are.
pub const KERNEL_ARGUMENTS: u64 = address::KERNEL_ARGUMENTS;
/// Where its dispatch packet is.
pub const DISPATCH_PACKET: u64 = address::DISPATCH_PACKET;
/// Where its queue is.
pub const QUEUE: u64 = address::QUEUE;
/// Addresses that the emulator leaves to the guest: see [`Core::provide`].
pub const GUEST_DATA: u64 = 0x7c00_2000_0000;

/// A program that runs in place of an object's code.
pub trait Guest: Send + Sync {
    /// Its state for a wave that has run nothing.
    fn start(self: Arc<Self>, core: &mut Core<'_, '_>) -> Box<dyn Thread>;
}

/// A guest's own state for one wave.
pub trait Thread: Send + Sync {
    /// Runs until the wave ends or gives way.
    fn run(&mut self, core: &mut Core<'_, '_>) -> Result<Pause, Halt>;

    /// The function that it is in, and the instruction that it has come to.
    fn site(&self) -> (String, String);
}

/// Why a wave gives way.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Pause {
    /// It has run a barrier instruction.
    Barrier,
    /// It waits for another wave to change memory.
    Poll,
    /// It has ended, or has returned to the host.
    Done,
}

/// Why a run cannot go on.
#[derive(Debug)]
pub struct Halt(Box<Stop>);

impl Halt {
    /// The program needs something that its runner lacks.
    pub fn unsupported(what: impl Into<String>) -> Self {
        Self(Stop::Unsupported(what.into()).into())
    }

    /// The program breaks a rule.
    pub fn fault(rule: Rule, detail: impl Into<String>) -> Self {
        Self(Stop::Fault { rule, detail: detail.into(), lane: None }.into())
    }

    /// The program traps.
    pub fn trap() -> Self {
        Self(Stop::Trap.into())
    }
}

/// A real instruction, ready to be carried out.
pub struct Instruction(Box<Step>);

impl Instruction {
    /// Fails if the instruction is not valid. One that the emulator lacks stops the wave that comes to it.
    pub fn new(inst: Inst, target: Target) -> Result<Self, Invalid> {
        validate(target, &inst)?;
        let action = Action::of(&inst, target).unwrap_or_else(|| Action::Stop(Stop::Unsupported("this opcode".into())));
        Ok(Self(Step::new(0, inst, action, target).into()))
    }
}

/// A memory, as a guest's own loads and stores name it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Space {
    /// Global memory.
    Global,
    /// The group's LDS.
    Lds,
    /// The lane's scratch.
    Private,
    /// Any of them, by aperture.
    Flat,
}

impl Space {
    fn resolve(self, address: u64) -> Self {
        match (self, address & !u64::from(u32::MAX)) {
            (Self::Flat, LDS_APERTURE) => Self::Lds,
            (Self::Flat, PRIVATE_APERTURE) => Self::Private,
            _ => self,
        }
    }
}

/// The running wave, and the machine around it.
pub struct Core<'a, 'm> {
    machine: &'a mut Machine<'m>,
    wave: &'a mut Wave,
}

impl Core<'_, '_> {
    /// Carries out an instruction that does not jump.
    pub fn execute(&mut self, Instruction(step): &Instruction) -> Result<Option<Pause>, Halt> {
        if step.registers.exceeds(self.wave.filled) {
            self.wave.provide(step.registers).map_err(Halt)?;
        }
        self.wave.vccz = Vccz::default();
        let flow = self.machine.execute(self.wave, step).map_err(Halt)?;
        self.wave.outstanding.clear();
        match flow {
            Flow::Next => Ok(None),
            Flow::Barrier => Ok(Some(Pause::Barrier)),
            Flow::Wait => Ok(Some(Pause::Poll)),
            Flow::Finish => Ok(Some(Pause::Done)),
            Flow::Branch(_) | Flow::Jump(_) => Err(Halt::unsupported("a jump to an address")),
        }
    }

    /// Counts one of the guest's steps, and fails after `limit` of them or the run's own limit.
    pub fn count_step(&mut self, limit: u64) -> Result<(), Halt> {
        self.wave.executed += 1;
        // The guest has state that is not seen here, so the wave must never seem to repeat itself.
        self.wave.polls.clock_reads += 1;
        match self.wave.executed > limit.min(self.machine.options.steps) {
            true => Err(Halt(Stop::StepLimit.into())),
            false => Ok(()),
        }
    }

    /// The scalar registers by hardware number, special ones included.
    pub fn sgprs(&mut self) -> &mut [u32; SCALARS] {
        &mut self.wave.sgprs
    }

    /// The first register of `reg`.
    ///
    /// # Panics
    /// If that is not a vector register of the chip.
    pub fn row(&mut self, reg: Reg) -> &mut Lanes {
        let needed = match reg.file {
            File::Agpr => Counts { agprs: reg.first + 1, ..Counts::default() },
            _ => Counts { vgprs: reg.first + 1, ..Counts::default() },
        };
        if needed.exceeds(self.wave.filled) {
            self.wave.provide(needed).expect("a guest may use every register");
        }
        &mut self.wave.rows[row_of(reg).expect("a vector register")]
    }

    /// SCC.
    pub fn scc(&mut self) -> &mut bool {
        &mut self.wave.scc
    }

    /// The active lanes.
    pub fn exec(&self) -> LaneMask {
        self.wave.exec()
    }

    /// Changes the active lanes.
    pub fn set_exec(&mut self, lanes: LaneMask) {
        self.wave.set_exec(lanes);
    }

    /// Read-only state of the hardware.
    pub fn state(&self, state: State) -> u64 {
        self.wave.read(Scalar::State(state))
    }

    /// Whether a branch would be taken.
    pub fn is_taken(&self, when: Branch) -> bool {
        is_taken(when, self.wave)
    }

    /// How floats are computed.
    pub fn mode(&self) -> FloatMode {
        self.wave.mode
    }

    /// The id of the wave's group.
    pub fn group(&self) -> [u32; 3] {
        self.machine.group
    }

    /// What a register of the guest's own holds before it is written.
    pub fn garbage(&self, register: usize) -> Lanes {
        self.wave.garbage.row(2 * FILE_ROWS + register)
    }

    /// The buffer resource that reaches the wave's scratch, as a prologue leaves it.
    pub fn scratch_resource(&self) -> [u32; 4] {
        let [low, high, records, flags] = address::scratch_resource(self.machine.target);
        [low + WAVE_OFFSET, high, records, flags]
    }

    /// Lets flat and scratch instructions reach the wave's scratch, as a prologue would.
    pub fn set_up_flat_scratch(&mut self) {
        let inputs = self.wave.sgprs;
        crate::start::give_scratch(self.wave, self.machine.target);
        self.wave.sgprs[..4].copy_from_slice(&inputs[..4]);
        if self.machine.target.has_feature(Features::ARCHITECTED_SCRATCH) {
            self.wave.hardware.flat_scratch = WAVE_SCRATCH;
        }
    }

    /// Puts constant data at [`GUEST_DATA`].
    pub fn provide(&mut self, bytes: &[u8]) {
        self.machine.memory.provide(GUEST_DATA, bytes);
    }

    /// A lane's load.
    pub fn load(&mut self, space: Space, lane: usize, address: u64, bytes: &mut [u8]) -> Result<(), Halt> {
        let result = match space.resolve(address) {
            Space::Lds => self.machine.shared.lds.load(address as u32, bytes),
            Space::Private => self.wave.scratch[lane].load(address as u32, bytes),
            _ => self.machine.memory.load(address, bytes),
        };
        self.end_access(result, address, bytes.len())
    }

    /// A lane's store.
    pub fn store(&mut self, space: Space, lane: usize, address: u64, bytes: &[u8]) -> Result<(), Halt> {
        let result = match space.resolve(address) {
            Space::Lds => self.machine.shared.lds.store(address as u32, bytes),
            Space::Private => self.wave.scratch[lane].store(address as u32, bytes),
            _ => self.machine.memory.store(address, bytes),
        };
        self.end_access(result, address, bytes.len())
    }

    fn end_access(&self, result: Result<(), Rule>, address: u64, length: usize) -> Result<(), Halt> {
        result.map_err(|rule| Halt::fault(rule, format!("{length} bytes at address {address:#x}")))?;
        self.machine.memory.shortage().map_or(Ok(()), |what| Err(Halt::unsupported(what)))
    }
}

impl CodeObject {
    /// The same object, whose waves run a guest in place of its code.
    #[doc(hidden)]
    #[must_use]
    pub fn hosting(&self, guest: Arc<dyn Guest>) -> Self {
        let mut code = self.clone();
        code.guest = Some(guest);
        code
    }
}

impl Machine<'_> {
    /// Gives a wave its turn. It ends only where the guest gives way.
    #[cold]
    pub(crate) fn run_guest(&mut self, wave: &mut Wave) -> Result<(), Box<End>> {
        (self.notes_sharing, self.has_raced, self.shared.has_several_waves) = (false, false, false);
        let before = wave.executed;
        let mut thread = match wave.thread.take() {
            Some(thread) if before > 0 => thread,
            _ => self.start_guest(wave),
        };
        let result = thread.run(&mut Core { machine: self, wave });
        self.executed += wave.executed - before;
        self.has_raced = false;
        wave.status = match result {
            Ok(Pause::Barrier) => Status::AtBarrier,
            Ok(Pause::Poll) => Status::Waiting,
            Ok(Pause::Done) => Status::Done,
            Err(Halt(stop)) => return Err(self.end_guest(wave, &*thread, *stop).into()),
        };
        wave.thread = (wave.status != Status::Done).then_some(thread);
        Ok(())
    }

    /// The descriptor's limits are those of the finished code, and so do not bind a guest.
    fn start_guest(&mut self, wave: &mut Wave) -> Box<dyn Thread> {
        let chip = self.target.chip;
        wave.declared = Counts { sgprs: chip.sgprs, vgprs: chip.vgprs, agprs: chip.agprs };
        wave.filled.sgprs = chip.sgprs;
        self.open_stack = true;
        let is_launch = self.exit.is_none();
        for (lane, scratch) in wave.scratch.iter_mut().enumerate().filter(|_| is_launch) {
            scratch.reset(2 * SCRATCH_LIMIT, Place::scratch(lane), wave.garbage);
        }
        let guest = self.memory.code().guest.clone().expect("only an object with a guest comes here");
        guest.start(&mut Core { machine: self, wave })
    }

    fn end_guest(&self, wave: &Wave, thread: &dyn Thread, stop: Stop) -> End {
        let (function, instruction) = thread.site();
        if let Stop::Unsupported(what) = stop {
            return End::Unsupported(format!("{what}: {instruction}"));
        }
        let site = Site { function, offset: 0, address: 0, instruction };
        match self.end(wave, stop) {
            End::Fault(fault) => End::Fault(Fault { site, ..fault }),
            End::Trap(_) => End::Trap(site),
            end => end,
        }
    }
}
