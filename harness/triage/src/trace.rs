//! A record of what the machine did: each instruction with its registers.

use std::fmt;

use serde::Serialize;
use wavediff_emulator::{Event, LANES, Lanes, Observer};
use wavediff_ir::{FunctionId, Module};
use wavediff_isa::{File, Flags, Inst, Kind, Opcode, Reg, Target};

use wavediff_check::{Build, Failure, Options, Output};

/// One lane of a launch.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize)]
pub struct Lane {
    /// The work-group's id.
    pub group: [u32; 3],
    /// The wave's number in its group.
    pub wave: u32,
    /// The lane's number in its wave.
    pub lane: usize,
}

impl Lane {
    /// Lane 0 of the wave that runs an instruction.
    pub(crate) fn first_of(event: &Event<'_>) -> Self {
        Self { group: event.group, wave: event.wave, lane: 0 }
    }

    /// Lane 0 of the same wave, which stands for the wave.
    pub(crate) fn first(self) -> Self {
        Self { lane: 0, ..self }
    }

    /// Its name, without what it has in common with another lane; `None` if it is that lane.
    pub(crate) fn apart_from(self, other: Self) -> Option<String> {
        (self != other).then(|| match (self.group == other.group, self.wave == other.wave) {
            (true, true) => format!("lane {}", self.lane),
            (true, false) => format!("lane {} of wave {}", self.lane, self.wave),
            (false, _) => self.to_string(),
        })
    }
}

impl fmt::Display for Lane {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [x, y, z] = self.group;
        write!(f, "lane {} of wave {} in group {x},{y},{z}", self.lane, self.wave)
    }
}

/// An executed instruction, as one lane saw it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct TraceLine {
    /// The function that holds it.
    pub function: String,
    /// Its distance in bytes from the function's start.
    pub offset: u64,
    /// Its assembly text.
    pub instruction: String,
    /// The exec mask that it ran under.
    #[serde(serialize_with = "as_hex")]
    pub exec: u64,
    /// The lane whose values are given.
    pub lane: usize,
    /// Each register that it read, as `v1=0x2a`, or as `v1@5=0x2a` if it read lane 5 of it.
    pub reads: Vec<String>,
    /// Each register that it wrote, with the new value.
    pub writes: Vec<String>,
}

/// Many readers of JSON lose the low bits of a large number.
pub(crate) fn as_hex<S: serde::Serializer>(mask: &u64, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_str(&format_args!("{mask:#018x}"))
}

impl TraceLine {
    /// Whether the lane was active.
    pub fn is_active(&self) -> bool {
        self.exec >> self.lane & 1 != 0
    }

    /// What it read and wrote, on one line.
    pub(crate) fn values(&self) -> String {
        let arrow = if self.writes.is_empty() { "" } else { " -> " };
        format!("{}{arrow}{}", self.reads.join(" "), self.writes.join(" ")).trim().to_owned()
    }
}

impl fmt::Display for TraceLine {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let state = if self.is_active() { ' ' } else { '-' };
        let line = format!("{:#06x} {:016x}{state} {:48} {}", self.offset, self.exec, self.instruction, self.values());
        f.write_str(line.trim_end())
    }
}

/// Registers, with the lanes of each of their words.
pub(crate) struct Register {
    pub(crate) reg: Reg,
    pub(crate) words: Vec<Lanes>,
    /// For a source that crosses lanes, the lanes that each lane reads.
    lanes_read: Option<Box<[u64; LANES]>>,
}

impl Register {
    fn read(event: &Event<'_>, reg: Reg) -> Self {
        Self { reg, words: (0..reg.count).map(|index| event.read(reg.dword(index))).collect(), lanes_read: None }
    }

    fn source(event: &Event<'_>, reg: Reg) -> Self {
        Self { lanes_read: event.lanes_read(reg).map(Box::new), ..Self::read(event, reg) }
    }

    /// The lanes of it that can reach the result in `lane`.
    pub(crate) fn lanes_read_by(&self, lane: usize) -> u64 {
        self.lanes_read.as_ref().map_or(1 << lane, |masks| masks[lane])
    }

    /// It as `lane` reads it: its own value if that counts, and that of the one other lane that does.
    fn show_source(&self, target: Target, lane: usize) -> impl Iterator<Item = String> {
        let (read, own) = (self.lanes_read_by(lane), 1 << lane);
        let other = (read & !own).is_power_of_two().then(|| (read & !own).trailing_zeros() as usize);
        let foreign = other.map(|other| self.show(target, other).replacen('=', &format!("@{other}="), 1));
        foreign.into_iter().chain((other.is_none() || read & own != 0).then(|| self.show(target, lane)))
    }

    fn show(&self, target: Target, lane: usize) -> String {
        let words: Vec<String> = match self.words.len() {
            2 => vec![format!("{:#x}", self.wide(lane))],
            _ => self.words.iter().map(|word| format!("{:#x}", word[lane])).collect(),
        };
        format!("{}={}", self.reg.display(target), words.join(","))
    }

    /// The first two words.
    fn wide(&self, lane: usize) -> u64 {
        self.words.iter().take(2).rev().fold(0, |all, word| all << 32 | u64::from(word[lane]))
    }
}

/// One wave's execution of an instruction.
pub(crate) struct Step {
    /// How many steps of the run came before it.
    pub(crate) number: usize,
    /// The wave, as its lane 0.
    pub(crate) wave: Lane,
    pub(crate) function: String,
    pub(crate) address: u64,
    pub(crate) inst: Inst,
    pub(crate) target: Target,
    pub(crate) exec: u64,
    pub(crate) reads: Vec<Register>,
    /// Empty if the instruction faulted.
    pub(crate) writes: Vec<Register>,
    /// SCC before and after.
    scc: [bool; 2],
}

impl Step {
    fn start(number: usize, event: &Event<'_>, target: Target, is_indexing: bool) -> Self {
        let (inst, mut flags) = (event.inst, event.inst.op.flags_on(target.chip));
        if is_indexing && inst.op.format().is_vector_alu() {
            flags |= Flags::READS_M0;
        }
        let parts = inst.dual_parts();
        let operands = parts
            .as_ref()
            .map_or(std::slice::from_ref(inst), |parts| parts)
            .iter()
            .flat_map(|part| part.srcs.iter().chain(part.defs.iter().filter(|_| part.reads_dst(target.chip))));
        let unnamed = [(Flags::READS_VCC, target.vcc()), (Flags::READS_M0, Reg::M0)];
        let unnamed = unnamed.into_iter().filter(|(flag, _)| flags.contains(*flag)).map(|(_, reg)| reg);
        let mut regs: Vec<Reg> = operands.filter_map(|it| it.reg()).chain(unnamed).collect();
        regs.dedup();
        Self {
            number,
            wave: Lane::first_of(event),
            function: event.function.to_owned(),
            address: event.address,
            inst: inst.clone(),
            target,
            exec: event.exec(),
            reads: regs.into_iter().map(|reg| Register::source(event, reg)).collect(),
            writes: Vec::new(),
            scc: [event.scc(); 2],
        }
    }

    fn finish(&mut self, event: &Event<'_>) {
        let unnamed = [(Flags::WRITES_EXEC, self.target.exec()), (Flags::WRITES_M0, Reg::M0)];
        let unnamed = unnamed.into_iter().filter(|(flag, _)| self.has(*flag)).map(|(_, reg)| reg);
        let regs = self.inst.defs.iter().filter_map(|def| def.reg()).chain(unnamed);
        self.writes = regs.map(|reg| Register::read(event, reg)).collect();
        self.scc[1] = event.scc();
    }

    pub(crate) fn has(&self, flag: Flags) -> bool {
        self.inst.op.flags().contains(flag)
    }

    /// The first 64 bits of a source in a lane; 0 if it is left out.
    pub(crate) fn source(&self, index: usize, lane: usize) -> u64 {
        let constant = || self.inst.srcs.get(index)?.constant_bits(wavediff_isa::Type::B32);
        self.register(index).map(|register| register.wide(lane)).or_else(constant).unwrap_or(0)
    }

    pub(crate) fn register(&self, index: usize) -> Option<&Register> {
        let reg = self.inst.srcs.get(index)?.reg()?;
        self.reads.iter().find(|register| register.reg == reg)
    }

    /// What a single register held, if it is among those read.
    pub(crate) fn word(&self, reg: Reg) -> Option<&Lanes> {
        let mut words =
            self.reads.iter().flat_map(|it| (0..).zip(&it.words).map(|(index, word)| (it.reg.dword(index), word)));
        words.find(|(own, _)| *own == reg).map(|(_, word)| word)
    }

    /// Roughly the bytes that it takes.
    pub(crate) fn size(&self) -> usize {
        let of_register = |it: &Register| {
            size_of::<Register>() + size_of_val(&*it.words) + it.lanes_read.as_deref().map_or(0, size_of_val)
        };
        size_of::<Self>() + self.function.len() + self.reads.iter().chain(&self.writes).map(of_register).sum::<usize>()
    }

    /// The lanes in which it writes a register.
    pub(crate) fn written_lanes(&self, reg: Reg) -> u64 {
        match self.inst.op {
            _ if reg.file == File::Sgpr => u64::MAX,
            Opcode::VWritelaneB32 => 1 << (self.source(1, 0) % u64::from(self.target.wave_size.lanes())),
            _ if matches!(self.inst.op.kind(), Kind::Wmma(_)) => self.target.wave_size.all_lanes().0,
            _ => self.exec,
        }
    }

    pub(crate) fn line(&self, build: &Build, lane: usize) -> TraceLine {
        let scc = |flag, scc: bool| self.has(flag).then(|| format!("scc={}", u8::from(scc)));
        let reads = self.reads.iter().flat_map(|register| register.show_source(build.target(), lane));
        let writes = self.writes.iter().map(|register| register.show(build.target(), lane));
        TraceLine {
            offset: self.address.wrapping_sub(build.code.symbol(&self.function).map_or(0, |symbol| symbol.address)),
            function: self.function.clone(),
            instruction: self.inst.display(build.target()).to_string(),
            exec: self.exec,
            lane,
            reads: reads.chain(scc(Flags::READS_SCC, self.scc[0])).collect(),
            writes: writes.chain(scc(Flags::WRITES_SCC, self.scc[1])).collect(),
        }
    }
}

/// Hands each step that is wanted to a function once it has ended, or has faulted.
struct Recorder<W, F> {
    target: Target,
    count: usize,
    open: Option<Step>,
    /// Whether `s_set_gpr_idx_on` is in force. No wave waits for another in that mode.
    is_indexing: bool,
    is_wanted: W,
    take: F,
}

impl<W: FnMut(usize, &Event<'_>) -> bool, F: FnMut(Step)> Observer for Recorder<W, F> {
    fn before(&mut self, event: &Event<'_>) {
        let is_wanted = (self.is_wanted)(self.count, event);
        let next = is_wanted.then(|| Step::start(self.count, event, self.target, self.is_indexing));
        self.count += 1;
        self.is_indexing = match event.inst.op {
            Opcode::SSetGprIdxOn => true,
            Opcode::SSetGprIdxOff | Opcode::SEndpgm => false,
            _ => self.is_indexing,
        };
        std::mem::replace(&mut self.open, next).map(&mut self.take);
    }

    fn after(&mut self, event: &Event<'_>) {
        self.open.iter_mut().for_each(|step| step.finish(event));
    }
}

pub(crate) fn record<T>(
    target: Target,
    is_wanted: impl FnMut(usize, &Event<'_>) -> bool,
    take: impl FnMut(Step),
    run: impl FnOnce(&mut dyn Observer) -> T,
) -> T {
    let mut recorder = Recorder { target, count: 0, open: None, is_indexing: false, is_wanted, take };
    let result = run(&mut recorder);
    recorder.open.map(recorder.take);
    result
}

/// Like [`run_build`](wavediff_check::run_build), and shows each instruction that a lane's wave runs.
///
/// # Panics
/// If the lane's number is 64 or more.
pub fn trace(
    module: &Module,
    function: FunctionId,
    build: &Build,
    options: &Options,
    lane: Lane,
    show: impl FnMut(TraceLine),
) -> Result<Vec<Output>, Failure> {
    trace_noting(module, function, build, options, lane, show, &mut Vec::new())
}

/// The same, with what else a reader should know added to `notes`.
pub fn trace_noting(
    module: &Module,
    function: FunctionId,
    build: &Build,
    options: &Options,
    lane: Lane,
    mut show: impl FnMut(TraceLine),
    notes: &mut Vec<String>,
) -> Result<Vec<Output>, Failure> {
    let run = |observer: &mut dyn Observer| {
        wavediff_check::run::run_observed(module, function, build, options, Some(observer), notes)
    };
    record(
        build.target(),
        |_, event| Lane::first_of(event) == lane.first(),
        |step| show(step.line(build, lane.lane)),
        run,
    )
}
