//! The IR after each of llc's passes that changes it, and what the interpreter makes of that.

use wavediff_ir::{FunctionId, Module};

use super::Reading;
use super::lowered::read_lowered;
use super::transcript::{self, Dump, Transcript, with_flags};
use crate::each_pass::refinement::{Refinement, StageRunner};
use crate::search::DefinedInput;
use crate::{Job, Llc, Options, Stage};

/// The passes before `selector`. There are none if llc does not show them all.
pub(super) fn record(llc: &Llc, job: &Job<'_>, selector: &str) -> Vec<Dump> {
    let stop = format!("-stop-before={selector}");
    let mut flags = vec!["-print-module-scope", "-print-after-all", &stop];
    flags.extend(transcript::numbering(job.options));
    let output = llc.transcribe(&Job { options: &with_flags(job.options, &flags), ..*job });
    let mut dumps = output.filter(|it| !it.is_cut).map_or(Vec::new(), |it| Transcript::parse(&it.messages).stages);
    // The structurizer prints only its regions. Its work first shows after a pass that does no more than add marks.
    for index in 1..dumps.len() {
        if dumps[index].id == "amdgpu-annotate-uniform" && dumps[index - 1].id == "structurizecfg" {
            dumps[index - 1].code = dumps[index].code.clone();
        }
    }
    dumps.retain(|it| it.id != "DummyCGSCCPass" && !it.is_machine_code && it.code.contains("\ndefine "));
    dumps.dedup_by(|later, earlier| later.code == earlier.code);
    dumps
}

/// What llc's verifier says against a module that llc has printed, if anything.
pub(super) fn invalidity(llc: &Llc, code: &str) -> Option<String> {
    let flags = ["-mtriple=amdgcn", "-filetype=null", "-stop-before=atomic-expand"].map(String::from);
    let messages = llc.run_with(&flags, code).ok()?.messages;
    let is_rejected =
        ["input module cannot be verified", "input module is broken"].iter().any(|it| messages.contains(it));
    messages
        .lines()
        .next()
        .filter(|_| is_rejected)
        .map(|line| format!("llc's verifier says: {}", line.trim_end_matches('!')))
}

/// What is made of poison in the IR after a pass.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Poison {
    /// The flags are dropped, and a result that turns to poison all the same is left open.
    Excused,
    /// The flags are dropped, and such a result is wrong.
    Wrong,
    /// It is wrong too if a flag turns it to poison.
    WrongByFlags,
}

impl Poison {
    /// The rule after some passes. A few of them pack elements into words, and count on the target not to spread poison.
    pub fn after(passes: &[Dump]) -> Self {
        let packs = |it: &Dump| matches!(&*it.id, "load-store-vectorizer" | "amdgpu-late-codegenprepare");
        if passes.iter().any(packs) { Self::Excused } else { Self::Wrong }
    }
}

/// Holds the IR between llc's passes to a function of the source.
pub struct IrJudge<'a> {
    /// The source, as the options mean it.
    pub meaning: &'a Module,
    pub function: FunctionId,
    pub options: &'a Options,
    /// Those under which the source ran.
    pub settings: wavediff_interpreter::Options,
    pub cases: &'a [DefinedInput],
}

impl IrJudge<'_> {
    /// `code` is a module as llc prints it.
    pub fn read(&self, code: &str, poison: Poison) -> Reading {
        let module = match read_lowered(code, poison == Poison::WrongByFlags) {
            Ok(module) => module,
            Err(why) => return Reading::Unknown(why),
        };
        let module = self.options.meaning_of(&module);
        // llc's late passes rely on the target, and it does not say which.
        let stage = Stage { is_lowered: true, ..Stage::new("", &module) };
        let mut runner = StageRunner::new(self.meaning, self.function, stage, self.settings)
            .excusing_poison(poison == Poison::Excused);
        let (mut unknown, mut compared) = (None, 0);
        for case in self.cases {
            match runner.judge(case, None) {
                Refinement::Holds { compared_bytes } => compared += compared_bytes,
                Refinement::Unknown(cause) => unknown = unknown.or(Some(cause)),
                Refinement::Fails(reason) => return Reading::Wrong(reason),
            }
        }
        unknown.or((compared == 0).then(|| "no result can be compared".into())).map_or(Reading::Right, Reading::Unknown)
    }
}
