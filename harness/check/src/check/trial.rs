//! The runs of the machine on one input: each way in which races fall, and each result of approximate instructions.

use wavediff_emulator::Approximation::{High, Low, NearestReadAsHigh, NearestReadAsLow};
use wavediff_emulator::{Emulator, End, Fault, Garbage, Outcome, blame_garbage};

use crate::compare::{Excused, Judgement};
use crate::execute::{Entry, Machine, Variation};
use crate::search::DefinedInput;
use crate::{Failure, Options, Verdict};

/// What a wrong result depends on, other than the input.
pub(super) enum Cause {
    Fault(Box<Fault>),
    Other(&'static str),
}

impl std::fmt::Display for Cause {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Self::Fault(fault) => fault.fmt(f),
            Self::Other(text) => f.write_str(text),
        }
    }
}

pub(super) struct Trial<'a> {
    emulator: &'a mut Emulator,
    entry: &'a Entry<'a>,
    case: &'a DefinedInput,
    options: &'a Options,
    /// Whether waves may race, and whether the judgement is that of the races reversed.
    has_raced: bool,
    reverses_races: bool,
    /// Which garbage the machine starts with. 0 is that of the input.
    garbage: u64,
}

impl<'a> Trial<'a> {
    pub(super) fn new(
        emulator: &'a mut Emulator,
        entry: &'a Entry<'a>,
        case: &'a DefinedInput,
        options: &'a Options,
    ) -> Self {
        Self { emulator, entry, case, options, has_raced: false, reverses_races: false, garbage: 0 }
    }

    /// A trial whose races fall the other way, after one on the same input that has found them.
    pub(super) fn reversing(self, reverses_races: bool) -> Self {
        Self { reverses_races, ..self }
    }

    pub(super) fn with_garbage(self, garbage: u64) -> Self {
        Self { garbage, ..self }
    }

    fn seed(&self) -> u64 {
        self.case.input.contents.values.seed
    }

    fn run(&mut self, variation: Variation) -> (Outcome, Judgement) {
        let mut machine = Machine::run(self.emulator, self.entry, &self.case.input, variation, self.options);
        let judgement = Judgement::new(&mut machine, self.entry, self.case);
        (machine.outcome, judgement)
    }

    /// A run that can be judged, since it met neither a limit nor a gap of the emulator.
    fn run_to_end(&mut self, variation: Variation) -> Result<(Outcome, Judgement), Failure> {
        let (outcome, judgement) = self.run(variation);
        match outcome.end {
            End::Finished | End::Fault(_) | End::Trap(_) => Ok((outcome, judgement)),
            End::Unsupported(_) => Err(Failure::new(Verdict::Unsupported, outcome.end)),
            _ => Err(Failure::new(Verdict::Inconclusive, outcome.end)),
        }
    }

    fn usual(&self) -> Variation {
        let garbage = Garbage::seeded(self.seed() ^ self.garbage.wrapping_mul(0x9e37_79b9_7f4a_7c15));
        Variation { garbage, reverses_races: self.reverses_races, ..Variation::seeded(self.seed()) }
    }

    /// The instructions run, and the judgement. Where waves race, the code must be right either way round.
    pub(super) fn judge(&mut self) -> Result<(u64, Judgement), Failure> {
        let first = self.judge_in_order();
        if !self.has_raced || first.as_ref().is_ok_and(|(_, judgement)| !judgement.agrees()) {
            return first;
        }
        self.reverses_races = true;
        let (executed, reversed) = self.judge_in_order()?;
        if reversed.agrees() { first } else { Ok((executed, reversed)) }
    }

    /// The same with races falling one way, once the other results of approximate instructions are considered. At first
    /// every access is made at once.
    pub(super) fn judge_in_order(&mut self) -> Result<(u64, Judgement), Failure> {
        let usual = self.usual();
        let first = self.run_to_end(usual);
        self.has_raced |= self.emulator.has_raced();
        let (outcome, mut judgement) = first?;
        if !outcome.approximate {
            return Ok((outcome.executed, judgement));
        }
        if self.entry.build.tolerates_approximation {
            for approximation in [Low, High] {
                if judgement.agrees() {
                    let other = self.run_to_end(Variation { approximation, ..usual })?.1;
                    judgement = if other.agrees() { judgement } else { other };
                }
            }
        } else {
            // Correct rounding is always allowed, so code for an exact result must be right under it. Another reading
            // of the documents may be the true one, and excuses any result.
            let readings = [NearestReadAsLow, NearestReadAsHigh].map(|it| (it, Excused::Anything));
            for (approximation, excused) in readings.into_iter().chain([Low, High].map(|it| (it, Excused::Inexact))) {
                if !judgement.agrees() {
                    judgement.keep_common(&self.run_to_end(Variation { approximation, ..usual })?.1, excused);
                }
            }
        }
        Ok((outcome.executed, judgement))
    }

    pub(super) fn cause(&mut self) -> Option<Cause> {
        // This finds which way races fall when it is wrong.
        self.judge().ok()?;
        let usual = self.usual();
        let (outcome, judgement) = self.run(usual);
        if judgement.agrees() {
            return Some(Cause::Other("only under some of the results that approximate instructions may give"));
        }
        let seeds = [self.seed(), !self.seed()];
        let probed = Variation { reverses_races: self.has_raced, ..usual };
        if let Some(fault) = blame_garbage(seeds, |garbage| self.run(Variation { garbage, ..probed })) {
            // A rule that is broken whatever the garbage speaks for itself.
            let reverses_races = usual.reverses_races != fault.rule.is_about_order();
            let other = self.run(Variation { garbage: Garbage::seeded(seeds[1]), reverses_races, ..usual }).0;
            return (outcome.end == End::Finished || other.end != outcome.end).then(|| Cause::Fault(Box::new(fault)));
        }
        let clean = self.run(Variation { padding: None, ..usual }).1;
        clean
            .agrees()
            .then_some(Cause::Other("the code relies on bits of an argument that the calling convention leaves open"))
    }
}
