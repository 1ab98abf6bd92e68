//! The state of one wave: its registers, its scratch and its outstanding operations.
//!
//! Vector registers get their garbage when an instruction first names them, so a small kernel pays for few.

use std::hash::Hash;
use std::ops::Range;

use wavediff_isa::{Features, File, LaneMask, Operand, Reg, State, Target, Type};

use crate::address::{LDS_APERTURE, PRIVATE_APERTURE};
use crate::garbage::Place;
use crate::memory::Local;
use crate::ordering::WaveOrder;
pub(crate) use crate::rows::FILE_ROWS;
use crate::rows::{Rows, WAVE32, blend};
use crate::rules::{Outstanding, Polls, Producers};
use crate::scalar::barrier::Barrier;
use crate::scalar::{CallStack, HardwareRegisters, Vccz};
use crate::stop::{Run, fault};
use crate::{FloatMode, Garbage, LANES, Lanes, Rule};

/// The scalar registers, special ones included.
pub(crate) const SCALARS: usize = 128;

const VCC: Scalar = Scalar::Pair(Reg::VCC.first as usize);
pub(crate) const M0: Scalar = Scalar::Dword(Reg::M0.first as usize);
/// The SGPR in which functions keep their stack pointer.
pub(crate) const STACK_POINTER: usize = 32;
const EXEC: usize = Reg::EXEC.first as usize;

/// Where a vector register is in [`Wave::rows`].
#[inline]
pub(crate) fn row_of(reg: Reg) -> Option<usize> {
    match reg.file {
        File::Sgpr => None,
        File::Vgpr => Some(reg.first.into()),
        File::Agpr => Some(FILE_ROWS + usize::from(reg.first)),
    }
}

/// The row of an operand that validation has shown to be a vector register.
pub(crate) fn row_at(operand: Operand) -> usize {
    operand.reg().and_then(row_of).expect("a valid instruction has a vector register here")
}

/// A value that is the same in all lanes.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Scalar {
    Dword(usize),
    Pair(usize),
    Constant(u64),
    State(State),
}

impl Scalar {
    /// An operand that is not a vector register. One that is left out reads as 0.
    pub(crate) fn of(operand: Operand, ty: Type) -> Self {
        match operand {
            Operand::Reg(reg) if reg.count == 1 => Self::Dword(reg.first.into()),
            Operand::Reg(reg) => Self::Pair(reg.first.into()),
            Operand::State(state) => Self::State(state),
            _ => Self::Constant(operand.constant_bits(ty).unwrap_or(0)),
        }
    }
}

/// A number of registers in each file, counted from register 0.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Counts {
    pub(crate) sgprs: u16,
    pub(crate) vgprs: u16,
    pub(crate) agprs: u16,
}

impl Counts {
    #[inline]
    pub(crate) fn exceeds(self, other: Self) -> bool {
        (self.sgprs > other.sgprs) | (self.vgprs > other.vgprs) | (self.agprs > other.agprs)
    }

    pub(crate) fn max(self, other: Self) -> Self {
        Self {
            sgprs: self.sgprs.max(other.sgprs),
            vgprs: self.vgprs.max(other.vgprs),
            agprs: self.agprs.max(other.agprs),
        }
    }
}

/// An instruction of a program.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Position {
    pub(crate) routine: usize,
    pub(crate) step: usize,
}

/// Why a wave is not running.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) enum Status {
    #[default]
    Ready,
    /// It goes round a loop until another wave changes memory.
    Waiting,
    AtBarrier,
    Done,
}

pub(crate) struct Wave {
    pub(crate) number: u32,
    pub(crate) target: Target,
    /// Every lane that it has.
    pub(crate) lanes: LaneMask,
    pub(crate) status: Status,
    pub(crate) position: Position,
    /// The instructions that it has run, and how many of them before its last turn.
    pub(crate) executed: u64,
    pub(crate) turn_start: u64,
    /// By hardware number, so VCC, M0 and EXEC are here too.
    pub(crate) sgprs: [u32; SCALARS],
    pub(crate) scc: bool,
    pub(crate) vccz: Vccz,
    pub(crate) calls: CallStack,
    pub(crate) hardware: HardwareRegisters,
    pub(crate) barrier: Barrier,
    pub(crate) rows: Rows,
    /// The registers that the wave may use.
    pub(crate) declared: Counts,
    /// Those of them that hold a value, if only garbage.
    pub(crate) filled: Counts,
    pub(crate) mode: FloatMode,
    /// Whether `s_set_gpr_idx_on` is in force.
    pub(crate) indexing: bool,
    pub(crate) outstanding: Outstanding,
    pub(crate) producers: Producers,
    pub(crate) polls: Polls,
    pub(crate) order: WaveOrder,
    /// Each lane's private memory.
    pub(crate) scratch: Vec<Local>,
    pub(crate) garbage: Garbage,
    pub(crate) thread: Option<Box<dyn crate::hosted::Thread>>,
}

// Recursive callers, such as a thread pool's, may have room for a wave in every frame.
const _: () = assert!(size_of::<Wave>() <= 8 << 10);

impl Default for Wave {
    fn default() -> Self {
        Self {
            number: 0,
            target: Target::default(),
            lanes: Target::default().wave_size.all_lanes(),
            status: Status::Done,
            position: Position::default(),
            executed: 0,
            turn_start: 0,
            sgprs: [0; SCALARS],
            scc: false,
            vccz: Vccz::default(),
            calls: CallStack::default(),
            hardware: HardwareRegisters::default(),
            barrier: Barrier::default(),
            rows: Rows::default(),
            declared: Counts::default(),
            filled: Counts::default(),
            mode: FloatMode::default(),
            indexing: false,
            outstanding: Outstanding::default(),
            producers: Producers::default(),
            polls: Polls::default(),
            order: WaveOrder::default(),
            scratch: (0..LANES).map(|_| Local::default()).collect(),
            garbage: Garbage::seeded(0),
            thread: None,
        }
    }
}

impl Wave {
    /// Makes this a wave that has written nothing.
    pub(crate) fn reset(
        &mut self,
        number: u32,
        target: Target,
        declared: Counts,
        scratch_bytes: u32,
        garbage: Garbage,
    ) {
        if target.wave_size != self.target.wave_size {
            self.rows.clear_broadcasts();
        }
        (self.target, self.lanes) = (target, target.wave_size.all_lanes());
        (self.number, self.status, self.executed, self.indexing) = (number, Status::Ready, 0, false);
        (self.declared, self.filled) = (declared, Counts { sgprs: declared.sgprs, vgprs: 0, agprs: 0 });
        self.garbage = garbage;
        self.sgprs = std::array::from_fn(|index| garbage.at(Place::sgpr(index)));
        self.scc = garbage.at(Place::sgpr(SCALARS)) & 1 != 0;
        self.vccz = Vccz::default();
        self.calls.clear();
        (self.hardware, self.barrier) = Default::default();
        self.outstanding.clear();
        self.producers.clear();
        (self.polls, self.order) = Default::default();
        for (lane, scratch) in self.scratch.iter_mut().enumerate() {
            scratch.reset(scratch_bytes, Place::scratch(lane), garbage);
        }
    }

    /// All that decides what it does next, apart from LDS and global memory.
    pub(crate) fn state(&self) -> impl Hash {
        let rows = [&self.rows[..self.filled.vgprs.into()], &self.rows[FILE_ROWS..][..self.filled.agprs.into()]];
        let scratch: Vec<_> = self.scratch.iter().map(Local::touched).collect();
        let scalars = (self.position, self.scc, self.indexing, self.mode, self.polls.clock_reads);
        (scalars, &self.sgprs, rows.map(|rows| rows.as_flattened()), scratch)
    }

    /// Makes the first so many registers usable, if they are declared.
    #[cold]
    pub(crate) fn provide(&mut self, needed: Counts) -> Run {
        let (have, declared) = (self.filled, self.declared);
        let files = [
            ('s', needed.sgprs, declared.sgprs),
            ('v', needed.vgprs, declared.vgprs),
            ('a', needed.agprs, declared.agprs),
        ];
        if let Some((letter, needed, declared)) = files.into_iter().find(|(_, needed, declared)| needed > declared) {
            return fault(
                Rule::UndeclaredRegister,
                format!("{letter}{} is used and {declared} are declared", needed - 1),
            );
        }
        self.fill(have.vgprs.into()..needed.vgprs.into());
        self.fill(FILE_ROWS + usize::from(have.agprs)..FILE_ROWS + usize::from(needed.agprs));
        self.filled = have.max(needed);
        Ok(())
    }

    fn fill(&mut self, rows: Range<usize>) {
        rows.for_each(|row| self.rows[row] = self.garbage.row(row));
    }

    /// Gives a VGPR its value at the start, in the lanes of `mask`.
    pub(crate) fn preset(&mut self, vgpr: u8, values: &Lanes, mask: LaneMask) {
        let count = u16::from(vgpr) + 1;
        self.fill(self.filled.vgprs.into()..count.into());
        self.filled.vgprs = self.filled.vgprs.max(count);
        self.write_row(vgpr.into(), values, mask);
    }

    /// A vector register, which no instruction need have named yet.
    pub(crate) fn peek(&self, row: usize) -> Lanes {
        let filled = if row < FILE_ROWS { self.filled.vgprs } else { self.filled.agprs };
        if row % FILE_ROWS < filled.into() { self.rows[row] } else { self.garbage.row(row) }
    }

    #[inline]
    pub(crate) fn exec(&self) -> LaneMask {
        LaneMask(self.read(Scalar::Pair(EXEC))) & self.lanes
    }

    #[inline(always)]
    pub(crate) fn vcc(&self) -> LaneMask {
        LaneMask(self.read(VCC)) & self.lanes
    }

    /// How many lanes it has.
    #[inline]
    pub(crate) fn size(&self) -> usize {
        self.target.wave_size.lanes() as usize
    }

    /// Here and in the vector ALU, `N` is the wave's size.
    #[inline(always)]
    pub(crate) fn is_all_active<const N: usize>(&self) -> bool {
        self.sgprs[EXEC] & self.sgprs[EXEC + N / LANES] == u32::MAX
    }

    #[inline]
    pub(crate) fn set_exec(&mut self, mask: LaneMask) {
        self.write(if self.size() == LANES { Scalar::Pair(EXEC) } else { Scalar::Dword(EXEC) }, mask.0);
    }

    #[inline(always)]
    pub(crate) fn read(&self, scalar: Scalar) -> u64 {
        match scalar {
            Scalar::Dword(index) => self.sgprs[index].into(),
            Scalar::Pair(first) => u64::from(self.sgprs[first]) | u64::from(self.sgprs[first + 1]) << 32,
            Scalar::Constant(bits) => bits,
            Scalar::State(state) => {
                std::hint::cold_path();
                self.special(state)
            }
        }
    }

    #[cold]
    fn special(&self, state: State) -> u64 {
        match state {
            State::SharedBase => LDS_APERTURE,
            State::SharedLimit => LDS_APERTURE + u64::from(u32::MAX),
            State::PrivateBase => PRIVATE_APERTURE,
            State::PrivateLimit => PRIVATE_APERTURE + u64::from(u32::MAX),
            State::Vccz => self.vccz.read(self.vcc()).into(),
            State::Execz => self.exec().is_empty().into(),
            State::Scc => self.scc.into(),
        }
    }

    /// Writes scalar registers. Anything else discards the value.
    #[inline(always)]
    pub(crate) fn write(&mut self, scalar: Scalar, value: u64) {
        match scalar {
            Scalar::Dword(index) => {
                self.note_write(index, 1);
                self.sgprs[index] = value as u32;
            }
            Scalar::Pair(first) => {
                self.note_write(first, 2);
                (self.sgprs[first], self.sgprs[first + 1]) = (value as u32, (value >> 32) as u32);
            }
            Scalar::Constant(_) | Scalar::State(_) => {}
        }
    }

    /// Keeps track of VCCZ, before `count` scalar registers from `first` are written.
    #[inline(always)]
    pub(crate) fn note_write(&mut self, first: usize, count: usize) {
        if first & !1 == Reg::VCC.first.into() {
            match count == 1 && !self.target.has_feature(Features::HALF_WRITES_UPDATE_VCCZ) {
                true => self.vccz.note_half_write(self.vcc()),
                false => self.vccz.note_whole_write(),
            }
        }
    }

    #[inline]
    pub(crate) fn write_row(&mut self, row: usize, values: &Lanes, mask: LaneMask) {
        match self.size() {
            LANES => blend::<LANES>(&mut self.rows[row], values, mask),
            _ => blend::<WAVE32>(&mut self.rows[row], values, mask),
        }
    }
}
