//! What llc prints about its passes: the number of each that can be skipped, and the code after each.

use std::sync::Arc;

use wavediff_isa::{Opcode, Target};
use wavediff_mir::Function;

use super::heading::Heading;
use super::printed::MACHINE_CODE;
use crate::{Job, Llc, Options};

/// What llc's last words start with.
const DEATH: [&str; 2] = ["PLEASE submit a bug report", "Stack dump:"];

/// What starts the messages that llc puts between its dumps, such as `'+x' is not a recognized feature`.
const REMARKS: [&str; 4] = ["'", "warning: ", "remark: ", "note: "];

/// One run of a pass.
pub struct Dump {
    pub id: String,
    /// Its number for `-opt-bisect-limit`, if it can be skipped.
    pub number: Option<u32>,
    pub is_machine_code: bool,
    /// The whole module, or the machine code of one function.
    pub code: String,
}

impl Dump {
    /// The machine instructions that a chip has no encoding for: each opcode, with the text.
    pub fn illegal_instructions(&self, target: Target) -> Vec<(Opcode, String)> {
        Function::read(&self.code).map_or(Vec::new(), |it| Arc::new(it).illegal_instructions(target))
    }
}

pub struct Transcript {
    /// The passes that ended.
    pub stages: Vec<Dump>,
    /// The pass that started and never ended, with the code that it was given.
    pub unfinished: Option<Dump>,
    has_new_pass_manager: bool,
}

/// The options with more flags for llc, which replace earlier ones of the same name.
pub fn with_flags(options: &Options, flags: &[&str]) -> Options {
    let name = |flag: &str| flag.trim_start_matches('-').split('=').next().map(str::to_owned);
    let mut options = options.clone();
    options.llc_args.retain(|own| flags.iter().all(|flag| name(flag) != name(own)));
    options.llc_args.extend(flags.iter().map(|&flag| flag.to_owned()));
    options
}

/// What llc writes to standard error under some more flags.
pub fn messages(job: &Job<'_>, llc: &Llc, flags: &[&str]) -> Option<String> {
    llc.messages(&Job { options: &with_flags(job.options, flags), ..*job })
}

/// The flag with which llc says which passes can be skipped, unless the options have one that skips some.
pub(super) fn numbering(options: &Options) -> Option<&'static str> {
    options.llc_flag("opt-bisect-limit").is_none().then_some("-opt-bisect-limit=-1")
}

impl Transcript {
    /// Only where llc `may_die` is the start of each pass asked for too, which doubles the text.
    pub fn record(job: &Job<'_>, llc: &Llc, may_die: bool) -> Option<Self> {
        let flags = ["-print-module-scope", "-opt-bisect-limit=-1", "-print-after-all", "-print-before-all"];
        let flags = &flags[..flags.len() - usize::from(!may_die)];
        let mut transcript = Self::parse(&messages(job, llc, flags)?);
        // Asked for the whole module, the new pass manager prints its IR in place of machine code.
        if transcript.has_new_pass_manager && !transcript.stages.iter().any(|stage| stage.is_machine_code) {
            transcript.take_machine_code(Self::parse(&messages(job, llc, &flags[1..])?));
        }
        Some(transcript)
    }

    pub fn parse(text: &str) -> Self {
        let (mut stages, mut unfinished) = (Vec::<Dump>::new(), None::<Dump>);
        let (mut bisected, mut has_new_pass_manager, mut is_pass) = (None, false, true);
        let lines = text.lines().take_while(|line| !DEATH.iter().any(|words| line.starts_with(words)));
        for line in lines.filter(|line| !REMARKS.iter().any(|start| line.starts_with(start))) {
            if let Some(rest) = line.strip_prefix("BISECT: running pass (") {
                bisected = rest.split_once(") ").and_then(|(digits, name)| Some((digits.parse().ok()?, name)));
            } else if let Some(heading) = Heading::read(line) {
                has_new_pass_manager |= heading.is_new;
                (unfinished, is_pass) = (None, !heading.is_bookkeeping());
                let (number, id) = (bisected.map(|it| it.0), heading.id(bisected.map(|it| it.1)));
                let stage = Dump { id, number, is_machine_code: line.starts_with('#'), code: String::new() };
                // The new pass manager numbers a pass before both of its dumps, and the old one between them.
                bisected = bisected.filter(|_| heading.is_new && heading.is_before);
                match (is_pass, heading.is_before) {
                    (true, true) => unfinished = Some(stage),
                    (true, false) => stages.push(stage),
                    (false, _) => {}
                }
            } else if let Some(stage) = unfinished.as_mut().or(stages.last_mut()).filter(|_| is_pass) {
                stage.is_machine_code |= stage.code.is_empty() && line.starts_with(MACHINE_CODE);
                stage.code.extend([line, "\n"]);
            }
        }
        let unfinished = unfinished.map(|stage| Dump { number: bisected.map(|it| it.0), ..stage });
        Self { stages, unfinished, has_new_pass_manager }
    }

    /// Takes the machine code from another transcript of the same passes.
    fn take_machine_code(&mut self, other: Self) {
        let pairs = self.stages.iter_mut().zip(other.stages).chain(self.unfinished.iter_mut().zip(other.unfinished));
        for (own, other) in pairs.filter(|(own, other)| other.is_machine_code && own.id == other.id) {
            *own = other;
        }
    }

    /// The stages that changed the code.
    fn changing(&self) -> impl Iterator<Item = &Dump> {
        let changes = |&(index, stage): &(usize, &Dump)| self.before(index) != Some(&stage.code);
        self.stages.iter().enumerate().filter(changes).map(|(_, stage)| stage)
    }

    /// Whether a stage changes more than what no run depends on, such as the marks of liveness.
    pub fn has_effect(&self, index: usize) -> bool {
        let (before, after) = (self.before(index).unwrap_or_default(), &self.stages[index].code);
        before != after && Function::read(after).ok().is_none_or(|after| Function::read(before) != Ok(after))
    }

    /// The limits at which bisection can give other code: 0, and the number of each pass that changed something.
    pub fn limits(&self) -> Vec<u32> {
        // The last limit runs everything, so it is known to fail.
        let last = self.stages.iter().chain(&self.unfinished).rfind(|stage| stage.number.is_some());
        let mut limits: Vec<u32> = self.changing().chain(last).filter_map(|stage| stage.number).collect();
        limits.insert(0, 0);
        limits.dedup();
        limits
    }

    /// The code that a stage was given: that of the same function, where it is machine code.
    pub fn before(&self, index: usize) -> Option<&str> {
        let title = |stage: &Dump| stage.code.split(':').next().map(str::to_owned);
        let (stage, mut earlier) = (&self.stages[index], self.stages[..index].iter().rev());
        let same = earlier.clone().find(|it| stage.is_machine_code && it.is_machine_code && title(it) == title(stage));
        same.or_else(|| earlier.find(|it| !it.is_machine_code)).map(|it| &*it.code)
    }
}

/// Code without the lines that say nothing about what it does.
pub fn essence(code: &str) -> String {
    const NOISE: [&str; 7] = ["; ", "source_filename", "target ", "attributes ", "declare ", "!", "# End"];
    let lines = code.lines().filter(|line| !line.is_empty() && !NOISE.iter().any(|noise| line.starts_with(noise)));
    lines.flat_map(|line| [line, "\n"]).collect()
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use super::*;

    #[test]
    fn a_warning_is_no_part_of_the_code_before_it() {
        let text = "*** IR Dump After A (a) ***\ndeclare void @f()\n'+x' is not a recognized feature for this target\n";
        assert_eq!(Transcript::parse(text).stages[0].code, "declare void @f()\n");
    }

    #[test]
    fn the_new_pass_manager_gives_ids_numbers_and_machine_code() {
        let Ok(llc) = Llc::find("llc-22", Duration::from_secs(600)) else {
            assert!(std::env::var_os("CI").is_none(), "llc-22 is needed");
            return eprintln!("skipped: llc-22 is not installed");
        };
        let options = Options::from_words(["--llc-arg=-enable-new-pm"]).unwrap();
        let module = wavediff_ir::read("define i32 @k(i32 %x) {\n ret i32 %x\n}").unwrap();
        let roots = [module.function_named("k").unwrap()];
        let job = Job::new(crate::Source::generated(&module), &roots, &options).unwrap();
        for may_die in [false, true] {
            let transcript = Transcript::record(&job, &llc, may_die).unwrap();
            let facts = |id: &str| {
                let stage = transcript.stages.iter().find(|stage| stage.id == id).unwrap();
                (stage.number.is_some(), stage.is_machine_code, stage.code.contains("define i32 @k"))
            };
            assert_eq!(facts("early-cse"), (true, false, true));
            assert_eq!(["si-peephole-sdwa", "machine-sink"].map(facts), [(true, true, false); 2]);
            assert_eq!(
                ["amdgpu-isel", "si-insert-waitcnts", "post-RA-hazard-rec"].map(facts),
                [(false, true, false); 3]
            );
        }
    }
}
