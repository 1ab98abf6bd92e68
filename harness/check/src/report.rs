//! What a check says about one function.

use std::fmt;

use serde::Serialize;
use wavediff_emulator::Fault;
use wavediff_interpreter::Counts;
use wavediff_ir::{FloatKind, Scalar};

use crate::check::Doubts;
use crate::compilers::{Failure, FailureKind};
use crate::symptom::{self, Symptom};
use crate::{Extent, Schedule};

/// The answer for one function.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, serde::Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Verdict {
    /// Nothing disagreed, and each result was judged: nine tenths of its defined bytes, in some run of the whole launch.
    Match,
    /// The machine code gave another result, faulted or broke a hardware rule, on input where the IR is defined.
    Mismatch,
    /// The compiler under test crashed or hung.
    Crash,
    /// The compiler under test rejected the input with a diagnostic.
    Refused,
    /// The IR has undefined behaviour or a race on every input tried.
    Undefined,
    /// The function needs a construct or instruction that wavediff lacks.
    Unsupported,
    /// Nothing is known to be wrong, but a limit was reached or some result could not be judged.
    Inconclusive,
}

impl Verdict {
    /// Whether the compiler under test is at fault.
    pub fn is_finding(self) -> bool {
        matches!(self, Self::Mismatch | Self::Crash)
    }
}

impl fmt::Display for Verdict {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&format!("{self:?}").to_lowercase())
    }
}

/// A verdict and its evidence.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Report {
    /// The function's name.
    pub function: String,
    /// The answer.
    pub verdict: Verdict,
    /// Why; `None` for a match.
    pub reason: Option<String>,
    /// The bytes that could have been wrong, over all runs.
    pub compared_bytes: u64,
    /// The bytes of results that the IR leaves open or that cannot be judged, over all runs.
    pub left_out_bytes: u64,
    /// The runs that were judged. After a mismatch, the last of them is the one that failed.
    pub runs: u32,
    /// The launch of the run that failed, or else of the one that judged the most. `None` if nothing ran.
    pub launch: Option<Launch>,
    /// The lanes of a wave. `None` if there is no code to run.
    pub wave_size: Option<u32>,
    /// Each result, in the run that judged it best.
    pub results: Vec<ResultShare>,
    /// The blocks of the function and of all that it calls; 0 if it has no code to run.
    pub blocks: u32,
    /// Those that were entered in a run of both sides.
    pub blocks_run: u32,
    /// For each of the others, the line of its first instruction, if the IR was read from text.
    pub unreached_lines: Vec<u32>,
    /// The instructions in the function's code.
    pub instructions: Option<u32>,
    /// The instructions that the emulator ran, averaged over the runs.
    pub executed: Option<u64>,
    /// The VGPRs that the function uses.
    pub vgprs: Option<u32>,
    /// The lowest wrong byte, after a wrong result.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub difference: Option<Difference>,
    /// What else a reader should know, such as that only one lane could be run.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub notes: Vec<String>,
    /// What the interpreter counted, over all runs.
    #[serde(skip)]
    pub counts: Counts,
    #[serde(skip)]
    pub(crate) symptom: Option<Symptom>,
    #[serde(skip)]
    #[doc(hidden)]
    pub failure_kind: Option<FailureKind>,
    /// Whether it is `inconclusive` only because too little was judged.
    #[serde(skip)]
    pub(crate) is_partial: bool,
    /// After a mismatch, the promises that its input may have broken.
    #[serde(skip)]
    pub(crate) doubts: Doubts,
    /// After a mismatch, the two accesses whose order decides it, if there are such.
    #[serde(skip)]
    #[doc(hidden)]
    pub race: Option<Box<Fault>>,
}

impl Report {
    /// A report of no runs.
    #[doc(hidden)]
    pub fn new(function: &str) -> Self {
        Self {
            function: function.to_owned(),
            verdict: Verdict::Match,
            reason: None,
            compared_bytes: 0,
            left_out_bytes: 0,
            runs: 0,
            launch: None,
            wave_size: None,
            results: Vec::new(),
            blocks: 0,
            blocks_run: 0,
            unreached_lines: Vec::new(),
            is_partial: false,
            instructions: None,
            executed: None,
            vgprs: None,
            difference: None,
            notes: Vec::new(),
            counts: Counts::default(),
            symptom: None,
            failure_kind: None,
            doubts: Doubts::default(),
            race: None,
        }
    }

    /// Whether some bytes were compared and every run agreed, even if that is too little for a `match`. A build that
    /// agrees is cleared of a mismatch which another has on the same inputs.
    pub fn agrees(&self) -> bool {
        self.verdict == Verdict::Match || self.verdict == Verdict::Inconclusive && self.is_partial
    }

    /// Adds a note, unless it has been made.
    pub(crate) fn note(&mut self, note: &str) {
        if !self.notes.iter().any(|made| made == note) {
            self.notes.push(note.to_owned());
        }
    }

    #[doc(hidden)]
    pub fn fail(&mut self, failure: Failure) {
        // A library user's compiler has only its words.
        let own_words = || failure.verdict.is_finding().then(|| Symptom::Crash(symptom::clue(&failure.reason)));
        self.symptom = failure.symptom.clone().or_else(own_words);
        (self.verdict, self.reason, self.failure_kind) = (failure.verdict, Some(failure.reason), failure.failure_kind);
    }
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} @{}", self.verdict, self.function)?;
        self.reason.as_ref().map_or(Ok(()), |reason| write!(f, ": {reason}"))
    }
}

/// The work-items of a run.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Launch {
    /// The work-items in all, in each dimension.
    pub grid: [u32; 3],
    /// The work-items in a group.
    pub block: [u32; 3],
    /// For a plain function or a shader, the lanes that made the call.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub lanes: Option<u32>,
    /// The order of groups and waves, unless it is forward.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub schedule: Option<Schedule>,
}

impl fmt::Display for Launch {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.lanes {
            Some(1) => f.write_str("1 lane"),
            Some(lanes) => write!(f, "{lanes} lanes"),
            None => write!(f, "grid {} block {}", Extent(self.grid), Extent(self.block)),
        }?;
        self.schedule.map_or(Ok(()), |schedule| write!(f, " in {schedule} order"))
    }
}

/// How much of a result one run judged. A result is the returned value, or what is stored through one pointer argument
/// or into one variable.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct ResultShare {
    /// Its name, as in [`Difference::argument`].
    pub argument: String,
    /// The bytes that the IR stored or returned.
    pub stored_bytes: u64,
    /// Those that were judged.
    pub compared_bytes: u64,
    /// Those that are poison or `undef`.
    pub undefined_bytes: u64,
}

impl fmt::Display for ResultShare {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.argument.parse::<usize>().is_ok() {
            f.write_str("parameter ")?;
        }
        match self.stored_bytes - self.undefined_bytes {
            0 => write!(f, "`{}` undefined", self.argument),
            defined => write!(f, "`{}` {}%", self.argument, 100 * self.compared_bytes / defined),
        }
    }
}

/// The lowest byte in which the machine's result is wrong.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Difference {
    /// A parameter's name or else its position, `return`, `@` and a variable's name, or else the kind of memory.
    pub argument: String,
    /// The distance in bytes from where the argument points; in unnamed memory, the address.
    pub offset: i64,
    /// The lane, for a returned value or private memory.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub lane: Option<u32>,
    /// What the IR gives.
    pub expected: u8,
    /// What the machine gave.
    pub actual: u8,
    /// The whole element that holds the byte: as the IR gives it, and as the machine did.
    #[serde(skip)]
    pub elements: (Element, Element),
    /// Whether the IR leaves the byte alone.
    #[serde(skip)]
    pub stray: bool,
}

impl fmt::Display for Difference {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "`{}`, byte {}", self.argument, self.offset)?;
        self.lane.map_or(Ok(()), |lane| write!(f, ", lane {lane}"))?;
        let (expected, actual) = self.elements;
        if self.stray {
            write!(f, ": the IR leaves {expected} alone, and the machine stored {actual}")
        } else {
            write!(f, ": expected {expected}, got {actual}")
        }
    }
}

/// A scalar of up to 64 bits. It prints as its bits, followed by its value.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Element {
    /// Its type.
    pub ty: Scalar,
    /// Its bits.
    pub bits: u64,
}

impl Element {
    /// The value in decimal; an address in hexadecimal.
    pub fn value(self) -> String {
        let bits = self.bits;
        match self.ty {
            Scalar::Int(1) => bits.to_string(),
            Scalar::Int(width) => (crate::bits::sign_extend(bits.into(), width) as i128).to_string(),
            Scalar::Float(FloatKind::Half) => format!("{:?}", half::f16::from_bits(bits as u16)),
            Scalar::Float(FloatKind::BFloat) => format!("{:?}", half::bf16::from_bits(bits as u16)),
            Scalar::Float(FloatKind::Single) => format!("{:?}", f32::from_bits(bits as u32)),
            Scalar::Float(FloatKind::Double) => format!("{:?}", f64::from_bits(bits)),
            Scalar::Ptr(_) => format!("{bits:#x}"),
        }
    }
}

impl fmt::Display for Element {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:#0digits$x}", self.bits, digits = 2 + self.ty.bits().div_ceil(4) as usize)?;
        if matches!(self.ty, Scalar::Ptr(_)) { Ok(()) } else { write!(f, " ({})", self.value()) }
    }
}
