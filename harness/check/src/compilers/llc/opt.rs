//! LLVM's middle end, in front of an llc or of the built-in compiler.

use std::io;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::{Arc, OnceLock};
use std::time::Duration;

use rustc_hash::FxHashSet;
use wavediff_ir::{Dialect, FunctionId, Module};

use super::modes::Modes;
use super::{Llc, TRANSCRIPT_BYTES, Tool, run_within, triple_of};
use crate::process::Limits;
use crate::{Binary, Builtin, Compiler, Failure, Job, Source, Verdict};

/// The first release that takes a module's data layout from its triple.
const FIRST_WITH_INFERRED_LAYOUT: u32 = 17;
/// The data layout of the releases before that.
const OLD_LAYOUT: &str = "e-p:64:64-p1:64:64-p2:32:32-p3:32:32-p4:64:64-p5:32:32-p6:32:32-i64:64-v16:16-v24:32-v32:32-\
                          v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024-v2048:2048-n32:64-S32-A5-G1-ni:7";

/// An opt program, from LLVM 14 on.
#[derive(Clone, Debug)]
pub struct Opt {
    /// It is found, fed and run as an llc is.
    tool: Llc,
    legacy_passes: Arc<OnceLock<FxHashSet<String>>>,
}

impl Opt {
    /// Finds an opt by path or name, and asks it for its version. A run of it is stopped after `time_limit`.
    pub fn find(path: impl Into<PathBuf>, time_limit: Duration) -> io::Result<Self> {
        Ok(Self { tool: Llc { tool: Tool::Opt, ..Llc::find(path, time_limit)? }, legacy_passes: Arc::default() })
    }

    /// The path or name that it was found by.
    pub fn path(&self) -> &Path {
        self.tool.path()
    }

    /// Its version, its chips and its time limit.
    #[doc(hidden)]
    pub fn tool(&self) -> &Llc {
        &self.tool
    }

    /// The same program, stopped after at most `limit`.
    #[doc(hidden)]
    pub fn with_time_limit(&self, limit: Duration) -> Self {
        Self { tool: self.tool.with_time_limit(limit), ..self.clone() }
    }

    /// The arguments with which it optimizes a job.
    #[doc(hidden)]
    pub fn arguments(&self, job: &Job<'_>) -> Vec<String> {
        let (options, version) = (job.options, self.tool.version);
        let mut words = vec![
            "-S".to_owned(),
            format!("-mtriple={}", triple_of(&job.source.module.functions[job.roots[0]], options)),
            format!("-mcpu={}", job.cpu.split(':').next().unwrap_or_default()),
        ];
        // These become attributes of the functions, which both tools must see alike.
        let is_shared = |flag: &String| {
            ["mattr=", "denormal-fp-math"].iter().any(|start| flag.trim_start_matches('-').starts_with(start))
        };
        words.extend(Modes::take(job.cpu, &options.llc_args).1.into_iter().filter(is_shared));
        words.extend(options.wave_size_flag(job.target).map(str::to_owned));
        words.extend((version < FIRST_WITH_INFERRED_LAYOUT).then(|| format!("-data-layout={OLD_LAYOUT}")));
        words.extend((version < 15).then(|| "-opaque-pointers".to_owned()));
        if !options.opt_args.iter().any(|flag| self.chooses_passes(flag)) {
            words.push(format!("-passes=default<O{}>", options.level.unwrap_or_default() as u8));
        }
        words.extend_from_slice(&options.opt_args);
        words
    }

    fn chooses_passes(&self, flag: &str) -> bool {
        let Some(flag) = flag.strip_prefix('-').map(|rest| rest.trim_start_matches('-')) else { return false };
        match flag.split_once('=') {
            Some((name, _)) => matches!(name, "p" | "passes"),
            None => {
                matches!(flag, "p" | "passes" | "O0" | "O1" | "O2" | "O3" | "Os" | "Oz")
                    || self.legacy_passes().contains(flag)
            }
        }
    }

    /// The passes that are flags of their own. Its help indents them further than its options.
    fn legacy_passes(&self) -> &FxHashSet<String> {
        self.legacy_passes.get_or_init(|| {
            let help = self.ask("--help");
            let passes = help.lines().filter_map(|line| line.strip_prefix("      --")?.split_whitespace().next());
            passes.map(str::to_owned).collect()
        })
    }

    /// The names that `-passes` takes.
    #[doc(hidden)]
    pub fn pass_names(&self) -> Vec<String> {
        let list = self.ask("--print-passes");
        list.lines().filter_map(|line| line.strip_prefix("  ")?.split('<').next()).map(str::to_owned).collect()
    }

    fn ask(&self, flag: &str) -> String {
        let output = self.tool.run(Command::new(self.path()).arg(flag), "").map(|it| it.output).unwrap_or_default();
        String::from_utf8_lossy(&output).into_owned()
    }

    fn command(&self, job: &Job<'_>) -> Command {
        let mut command = Command::new(self.path());
        command.args(self.arguments(job));
        command
    }

    /// The IR that it makes of a job.
    pub fn optimize(&self, job: &Job<'_>) -> Result<String, Failure> {
        let finished = self.tool.run_for(job, &mut self.command(job), &self.tool.text(job))?;
        String::from_utf8(finished.output)
            .map_err(|_| Failure::new(Verdict::Refused, "opt writes no IR with these flags"))
    }

    /// What it writes to standard error for a job, until it ends or is stopped.
    #[doc(hidden)]
    pub fn messages(&self, job: &Job<'_>) -> Option<String> {
        let limits = Limits { time: self.tool.time_limit, message_bytes: TRANSCRIPT_BYTES };
        Some(run_within(&mut self.command(job), &self.tool.text(job), limits).ok()?.messages)
    }
}

/// An opt and a back end, as one compiler under test. A check also holds opt's output to the source in the interpreter.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Optimized {
    /// The middle end.
    pub opt: Opt,
    /// The back end, if it is not the built-in compiler.
    pub llc: Option<Llc>,
}

impl Optimized {
    /// `opt`, and then `llc` or else the built-in compiler.
    pub fn new(opt: Opt, llc: Option<Llc>) -> Self {
        Self { opt, llc }
    }

    fn back_end(&self) -> &dyn Compiler {
        self.llc.as_ref().map_or(&Builtin, |llc| llc as &dyn Compiler)
    }
}

impl Compiler for Optimized {
    fn compile(&self, job: &Job<'_>) -> Result<Binary, Failure> {
        let (source, text) = (job.source.module, self.opt.optimize(job)?);
        let unreadable = |error| Failure::new(Verdict::Unsupported, format!("opt's output, {error}"));
        let module = wavediff_ir::read(&text).map_err(unreadable)?;
        let twin = |id: FunctionId, from: &Module, to: &Module| to.function_named(&from.functions[id].name);
        let roots: Option<Vec<_>> = job.roots.iter().map(|&id| twin(id, source, &module)).collect();
        let mut roots =
            roots.ok_or_else(|| Failure::new(Verdict::Refused, "opt has removed or renamed the function"))?;
        roots.sort_unstable();
        // An llc reads the text itself.
        if self.llc.is_none() {
            require_no_new_gap(source, &module, &roots)?;
        }
        let mut built = self.back_end().compile(&Job { source: Source::new(&module, &text), roots: &roots, ..*job });
        match &mut built {
            Ok(binary) => binary.refusals.retain_mut(|(id, _)| twin(*id, &module, source).map(|it| *id = it).is_some()),
            Err(failure) => failure.suspects.retain_mut(|id| twin(*id, &module, source).map(|it| *id = it).is_some()),
        }
        Ok(Binary { optimized: Some(Arc::new(module)), ..built? })
    }

    fn name(&self) -> String {
        format!("{} and {}", self.opt.path().display(), self.back_end().name())
    }

    fn dialect(&self) -> Dialect {
        self.opt.tool.dialect()
    }

    fn batch_size(&self) -> usize {
        self.opt.tool.batch_size()
    }
}

/// The built-in compiler puts a trap where it meets a gap. That is right only for the source's own gaps, which no
/// judged run reaches.
fn require_no_new_gap(source: &Module, optimized: &Module, roots: &[FunctionId]) -> Result<(), Failure> {
    let reached = optimized.reachable(roots.iter().copied());
    let is_new = |gap: &String| source.functions.values().all(|it| it.gap().as_ref() != Some(gap));
    let new_gap = || reached.functions.iter().filter_map(|&id| optimized.functions[id].gap()).find(is_new);
    match reached.unsupported.as_ref().map(ToString::to_string).or_else(new_gap) {
        Some(gap) => Err(Failure::new(Verdict::Unsupported, format!("opt's output, {gap}"))),
        None => Ok(()),
    }
}
