//! Any llc from 14 on, as a compiler under test.

mod modes;
mod opt;

use std::borrow::Cow;
use std::io;
use std::os::unix::process::ExitStatusExt;
use std::path::{Path, PathBuf};
use std::process::{Command, ExitStatus};
use std::sync::{Arc, OnceLock};
use std::time::Duration;

use object::read::elf::ElfFile64;
use object::{LittleEndian, Object, ObjectSymbol};
use rustc_hash::{FxHashMap, FxHashSet};
use wavediff_ir::{AddressSpace, Dialect, Function, FunctionId, GlobalId, Linkage, Module, Retarget, Symbol};
use wavediff_isa::Chip;

use super::{Abi, Binary, Compiler, Failure, FailureKind, Job};
use crate::process::{self, Finished, Limits, MAX_OUTPUT_BYTES, Termination};
use crate::{Options, Symptom, Verdict, symptom};
use modes::Modes;
pub use opt::{Opt, Optimized};

/// How much is kept of the start of a transcript of llc's passes, and of its end.
const TRANSCRIPT_BYTES: usize = 32 << 20;
/// The first release that reads triples such as `amdgpu9.42-amd-amdhsa`.
const FIRST_WITH_CHIP_IN_TRIPLE: u32 = 23;

/// How opt fails if a pass leaves IR that does not verify.
const BROKEN_MODULE: &str = "opt leaves a broken module";

/// Which of LLVM's programs an [`Llc`] runs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Tool {
    Llc,
    Opt,
}

impl Tool {
    fn name(self) -> &'static str {
        match self {
            Self::Llc => "llc",
            Self::Opt => "opt",
        }
    }
}

/// An llc program.
#[derive(Clone, Debug)]
pub struct Llc {
    tool: Tool,
    path: PathBuf,
    version: u32,
    release: String,
    time_limit: Duration,
    wants_module_flags: Arc<OnceLock<bool>>,
}

impl Llc {
    /// Finds an llc by path or name, and asks it for its version. A run of it is stopped after `time_limit`.
    pub fn find(path: impl Into<PathBuf>, time_limit: Duration) -> io::Result<Self> {
        let (release, wants_module_flags) = Default::default();
        let mut llc = Self { tool: Tool::Llc, path: path.into(), version: 0, release, time_limit, wants_module_flags };
        let output = llc.run(Command::new(&llc.path).arg("--version"), "")?.output;
        let text = String::from_utf8_lossy(&output);
        llc.release.extend(text.split_once("LLVM version ").and_then(|(_, rest)| rest.split_whitespace().next()));
        let version = llc.release.split('.').next().and_then(|major| major.parse().ok());
        llc.version = version.ok_or_else(|| io::Error::other("its --version names no LLVM version"))?;
        Ok(llc)
    }

    /// The major version of its LLVM.
    pub fn version(&self) -> u32 {
        self.version
    }

    /// The whole version of its LLVM, such as `22.1.0git`.
    pub fn release(&self) -> &str {
        &self.release
    }

    /// The path or name that it was found by.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// The chips that both it and wavediff know.
    #[doc(hidden)]
    pub fn chips(&self) -> Vec<Chip> {
        let output = self.run(Command::new(&self.path).args(["-mtriple=amdgcn", "-mcpu=help"]), "");
        let help = output.map(|output| output.messages).unwrap_or_default();
        Chip::ALL.iter().copied().filter(|chip| help.split_whitespace().any(|word| word == chip.name)).collect()
    }

    /// The same program, stopped after at most `limit`.
    #[doc(hidden)]
    pub fn with_time_limit(&self, limit: Duration) -> Self {
        Self { time_limit: limit.min(self.time_limit), ..self.clone() }
    }

    /// How long a run may take.
    #[doc(hidden)]
    pub fn time_limit(&self) -> Duration {
        self.time_limit
    }

    /// The arguments with which it builds a job from the job's own text.
    #[doc(hidden)]
    pub fn arguments(&self, job: &Job<'_>) -> Vec<String> {
        let (command, modes) = self.command(job, &self.text(job));
        command.get_args().map(|word| word.display().to_string()).chain(modes.overrides()).collect()
    }

    /// What it writes to standard error for a job, until it ends or is stopped.
    #[doc(hidden)]
    pub fn messages(&self, job: &Job<'_>) -> Option<String> {
        Some(self.transcribe(job)?.messages)
    }

    /// The same, with what it builds.
    pub(crate) fn transcribe(&self, job: &Job<'_>) -> Option<Finished> {
        let (mut command, text) = self.prepare(job);
        let limits = Limits { time: self.time_limit, message_bytes: TRANSCRIPT_BYTES };
        run_within(&mut command, &text, limits).ok()
    }

    /// Runs it with these arguments alone.
    pub(crate) fn run_with(&self, arguments: &[String], input: &str) -> io::Result<Finished> {
        let limits = Limits { time: self.time_limit, message_bytes: TRANSCRIPT_BYTES };
        run_within(Command::new(&self.path).args(arguments), input, limits)
    }

    fn run(&self, command: &mut Command, input: &str) -> io::Result<Finished> {
        run_within(command, input, Limits::new(self.time_limit))
    }

    /// Runs it on a job's text, and gives any end but success its verdict.
    fn run_for(&self, job: &Job<'_>, command: &mut Command, input: &str) -> Result<Finished, Failure> {
        let name = self.tool.name();
        let output = self.run(command, input);
        let unstarted = |error| Failure::new(Verdict::Inconclusive, format!("cannot run {name}: {error}"));
        let output = output.map_err(|error| unstarted(error).because(FailureKind::Outage))?;
        let status = match output.end {
            Termination::Exited(status) => status,
            Termination::TimedOut => {
                let reason = format!("{name} was stopped after {:?}", self.time_limit);
                return Err(Failure::showing(Symptom::Hang, reason));
            }
            Termination::Flooded => return Err(flood(name, &output.output)),
        };
        // llc only warns of a chip that it does not know, and then does anything.
        if output.messages.contains("is not a recognized processor") {
            return Err(Failure::new(Verdict::Refused, format!("{name} {} does not know {}", self.version, job.cpu)));
        }
        if !status.success() {
            return Err(diagnose(self.tool, job, status, &output.messages));
        }
        Ok(output)
    }

    /// Whether it rejects `xnack` and `sramecc` as features. Snapshots and forks of one version differ, so it is asked.
    fn wants_module_flags(&self) -> bool {
        *self.wants_module_flags.get_or_init(|| {
            let flags = ["-mtriple=amdgcn-amd-amdhsa", "-mcpu=gfx900", "-mattr=+xnack", "-filetype=obj", "-o", "-"];
            match self.run(Command::new(&self.path).args(flags), "define void @f() {\n  ret void\n}\n") {
                Ok(Finished { end: Termination::Exited(status), messages, .. }) => {
                    !status.success() || messages.contains("not a recognized feature")
                }
                _ => false,
            }
        })
    }

    /// The command that builds a job, and its input.
    fn prepare(&self, job: &Job<'_>) -> (Command, String) {
        let mut text = self.text(job);
        let (command, modes) = self.command(job, &text);
        if !modes.is_empty() {
            modes.write_into(&mut text);
        }
        (command, text)
    }

    /// The text that defines the job's roots and all that they reach.
    fn text(&self, job: &Job<'_>) -> String {
        let (module, roots) = (job.source.module, job.roots);
        let needed = module.reachable(roots.iter().copied());
        // A function's target-cpu silently wins over -mcpu.
        let mut cpus = needed.functions.iter().filter_map(|&id| module.functions[id].attributes.target_cpu.as_deref());
        let retarget = Retarget { triple: true, cpu: cpus.any(|cpu| cpu != job.cpu) };
        if let Some(text) = job.source.text {
            return wavediff_ir::excerpt(&exported(text, module, roots), module, roots, retarget);
        }
        let mut cut = module.extract(&needed);
        cut.triple = None;
        for (function, id) in cut.functions.values_mut().zip(&needed.functions) {
            if function.linkage == Linkage::Internal && roots.contains(id) {
                function.linkage = Linkage::External;
            }
            if retarget.cpu {
                function.attributes.target_cpu = None;
                function.attributes.strings.retain(|(key, _)| key != "target-features");
            }
        }
        cut.display(Dialect::llvm(self.version)).to_string()
    }

    /// The command for a job, and the modes that it leaves to module flags.
    fn command(&self, job: &Job<'_>, text: &str) -> (Command, Modes) {
        let mut command = Command::new(&self.path);
        let defaults = [
            ("mtriple", default_triple(&job.source.module.functions[job.roots[0]]).to_owned()),
            ("mcpu", job.cpu.split(':').next().unwrap_or_default().to_owned()),
            ("O", (job.options.level.unwrap_or_default() as u8).to_string()),
        ];
        // An old llc takes each of these only once.
        for (name, value) in defaults.into_iter().filter(|(name, _)| job.options.llc_flag(name).is_none()) {
            command.arg(format!("-{name}{}{value}", if name == "O" { "" } else { "=" }));
        }
        let (mut modes, flags) = Modes::take(job.cpu, &job.options.llc_args);
        if !modes.is_empty() && !self.wants_module_flags() {
            command.args(std::mem::take(&mut modes).features());
        }
        command.args(["-filetype=obj", "-o", "-"]);
        let has_opaque_pointers = || text.split([' ', '(', ',', ')', '<', '>']).any(|word| word == "ptr");
        if self.version < 15 && job.options.llc_flag("opaque-pointers").is_none() && has_opaque_pointers() {
            command.arg("-opaque-pointers");
        }
        // `-mcpu` has the chip that such a triple names.
        let triple = job.options.llc_flag("mtriple").filter(|_| self.version < FIRST_WITH_CHIP_IN_TRIPLE);
        let respell = |flag: &String| match triple.and_then(|triple| Some((triple, flag.strip_suffix(triple)?))) {
            Some((triple, start)) => format!("{start}{}", portable_triple(triple)),
            None => flag.clone(),
        };
        command.args(flags.iter().map(respell)).args(job.options.wave_size_flag(job.target));
        (command, modes)
    }
}

fn default_triple(function: &Function) -> &'static str {
    if function.convention.is_graphics() { "amdgcn--" } else { "amdgcn-amd-amdhsa" }
}

/// A triple as every release reads it.
fn portable_triple(triple: &str) -> String {
    let (architecture, rest) = triple.split_at(triple.find('-').unwrap_or(triple.len()));
    format!("{}{rest}", if architecture.starts_with("amdgpu") { "amdgcn" } else { architecture })
}

/// The triple that llc builds a function for.
pub fn triple_of(function: &Function, options: &Options) -> String {
    portable_triple(options.llc_flag("mtriple").unwrap_or(default_triple(function)))
}

fn run_within(command: &mut Command, input: &str, limits: Limits) -> io::Result<Finished> {
    // Naming the frames of a stack trace takes many times as long as compiling.
    command.env("LLVM_DISABLE_SYMBOLIZATION", "1").env("LLVM_DISABLE_CRASH_REPORT", "1");
    process::run(command, input.as_bytes(), limits)
}

impl Compiler for Llc {
    fn compile(&self, job: &Job<'_>) -> Result<Binary, Failure> {
        let module = job.source.module;
        let reached = module.reachable(job.roots.iter().copied());
        let is_lds = |&id: &GlobalId| module.globals[id].space == AddressSpace::Local;
        // llc puts a trap or a table look-up in a callable function that reaches an LDS variable.
        let mut suspects = roots_reaching(job, reached.globals.into_iter().filter(is_lds).map(Symbol::Global));
        suspects.retain(|&id| module.functions[id].convention.is_callable());
        if !suspects.is_empty() {
            let reason = "llc gives LDS variables their addresses only in a kernel, and this function is none";
            return Err(Failure { suspects, ..Failure::new(Verdict::Refused, reason) });
        }
        let (mut command, text) = self.prepare(job);
        // GlobalISel gives up on about one function in ten, and each would cost a batch its run.
        let goes_on = job.roots.len() > 1
            && job.options.llc_switch("global-isel")
            && job.options.llc_flag("global-isel-abort").is_none();
        if goes_on {
            command.args(["-global-isel-abort=2", "-pass-remarks-missed=gisel"]);
        }
        let output = self.run_for(job, &mut command, &text)?;
        check_symbols(job, &output.output)?;
        if goes_on && output.is_cut {
            // The batch is split, and a function alone needs no remarks.
            return Err(Failure::new(Verdict::Inconclusive, "llc's remarks are too long to read"));
        }
        let flat_scratch = job.options.llc_switch("amdgpu-enable-flat-scratch")
            || job.options.llc_args.iter().any(|flag| flag.contains("+enable-flat-scratch"));
        let abi = Abi {
            llvm: self.version,
            global_isel: job.options.llc_switch("global-isel"),
            flat_scratch,
            ..Abi::default()
        };
        let refusals = if goes_on { fallbacks(job, &output.messages) } else { Vec::new() };
        Ok(Binary { abi, refusals, ..Binary::new(output.output) })
    }

    fn as_llc(&self) -> Option<&Llc> {
        Some(self)
    }

    fn name(&self) -> String {
        self.path.display().to_string()
    }

    fn dialect(&self) -> Dialect {
        Dialect::llvm(self.version)
    }

    fn batch_size(&self) -> usize {
        128
    }
}

/// The text with spaces over each linkage that would let llc drop a root, or leave it without a symbol.
pub fn exported<'a>(text: &'a str, module: &Module, roots: &[FunctionId]) -> Cow<'a, str> {
    let mut result = Cow::Borrowed(text);
    for &root in roots {
        let source = module.functions[root].source.clone();
        let linkage = text[source.clone()].split_whitespace().nth(1);
        if let Some(word @ ("internal" | "private" | "available_externally")) = linkage
            && let Some(offset) = text[source.clone()].find(word)
        {
            let start = source.start + offset;
            result.to_mut().replace_range(start..start + word.len(), &" ".repeat(word.len()));
        }
    }
    result
}

/// The roots that are or reach one of some symbols.
fn roots_reaching(job: &Job<'_>, symbols: impl Iterator<Item = Symbol>) -> Vec<FunctionId> {
    let users = job.source.module.reaching(symbols);
    job.roots.iter().copied().filter(|root| users.binary_search(root).is_ok()).collect()
}

/// An object may really be that large, since constants are written out. Anything else that long is llc's fault.
fn flood(name: &str, output: &[u8]) -> Failure {
    let verdict = if output.starts_with(&object::elf::ELFMAG) { Verdict::Unsupported } else { Verdict::Crash };
    Failure::new(verdict, format!("{name} was stopped after it wrote {} MiB", MAX_OUTPUT_BYTES >> 20))
}

/// The roots that reach a function which GlobalISel left to SelectionDAG, each with the error that it gives alone.
fn fallbacks(job: &Job<'_>, errors: &str) -> Vec<(FunctionId, String)> {
    let module = job.source.module;
    let (mut reasons, mut remark) = (FxHashMap::default(), None);
    for line in errors.lines() {
        remark = line.strip_prefix("remark: <unknown>:0:0: ").or(remark);
        if let Some((_, name)) = line.split_once("Instruction selection used fallback path for ") {
            reasons.insert(name, remark.take().unwrap_or("GlobalISel cannot select it"));
        }
    }
    let refusal = |&root: &FunctionId| {
        let reached = module.reachable([root]).functions;
        let reason = reached.iter().find_map(|&id| reasons.get(&*module.functions[id].name))?;
        Some((root, format!("LLVM ERROR: {reason}")))
    };
    let fallen = module.functions.iter().filter(|(_, function)| reasons.contains_key(&*function.name));
    roots_reaching(job, fallen.map(|(id, _)| Symbol::Function(id))).iter().filter_map(refusal).collect()
}

/// Tells a diagnostic from a crash, and finds the functions that the message names.
fn diagnose(tool: Tool, job: &Job<'_>, status: ExitStatus, errors: &str) -> Failure {
    let name = tool.name();
    let line_with = |mark: &str| errors.lines().find(|line| line.contains(mark));
    let diagnostic = line_with("LLVM ERROR").or(line_with("error:").filter(|_| status.code().is_some()));
    let refusal = diagnostic.or(errors.lines().next().filter(|_| status.code() == Some(1)));
    let mut failure = match refusal {
        // opt has verified its input, so one of its own passes has broken the module.
        Some(line) if tool == Tool::Opt && line.contains("Broken module found") => Failure::showing(
            Symptom::Crash(BROKEN_MODULE.into()),
            format!("{BROKEN_MODULE}: {}", clipped(errors.lines().next().unwrap_or(line))),
        ),
        Some(line) => Failure::new(Verdict::Refused, explain(name, clipped(line))),
        None => {
            let pass = errors.lines().rev().find_map(|line| Some(&line[line.find("Running pass")?..]));
            let clue = line_with("Assertion").or(line_with("UNREACHABLE")).or(pass).unwrap_or("no message");
            let (clue, general) = (clipped(clue), symptom::clue(clipped(clue)));
            let how = match status.signal() {
                Some(signal) => format!("by signal {signal}"),
                None => format!("with exit status {}", status.code().unwrap_or_default()),
            };
            let symptom = match tool {
                Tool::Llc if status.signal().is_some() => Symptom::Killed(general),
                Tool::Llc => Symptom::Exited(general),
                Tool::Opt => Symptom::Crash(format!("{name} died: {}", symptom::clue(clue))),
            };
            Failure::showing(symptom, format!("{name} died {how}: {clue}"))
        }
    };
    let words: FxHashSet<&str> = errors.split([' ', '\n', '\'', '@', ':', '"', ')']).collect();
    let named = job.source.module.functions.iter().filter(|(_, function)| words.contains(&*function.name));
    failure.suspects = roots_reaching(job, named.map(|(id, _)| Symbol::Function(id)));
    failure
}

/// As much of a line of llc's as belongs in a reason.
fn clipped(line: &str) -> &str {
    &line[..line.floor_char_boundary(2000)]
}

/// A diagnostic without the addresses of llc's nodes, which differ from run to run, and with a hint if it is the reader's.
fn explain(name: &str, diagnostic: &str) -> String {
    if let Some((_, place)) = diagnostic.split_once("<stdin>:")
        && let Some((position, cause)) = place.split_once(": error: ")
        && let Some((line, _)) = position.split_once(':')
    {
        return format!("{name} cannot read line {line}, which may be written for another LLVM: {cause}");
    }
    let is_address = |word: &&str| word.starts_with("0x") && word.len() >= 10;
    let is_selection = diagnostic.contains("Cannot select");
    diagnostic.split_whitespace().filter(|word| !(is_selection && is_address(word))).collect::<Vec<_>>().join(" ")
}

/// Catches llc silently calling an intrinsic that it does not know, or a library that does not exist.
fn check_symbols(job: &Job<'_>, object: &[u8]) -> Result<(), Failure> {
    let module = job.source.module;
    let elf = ElfFile64::<LittleEndian>::parse(object);
    let elf = elf.map_err(|error| {
        let other_outputs = ["filetype", "o", "stop-after", "stop-before", "run-pass", "enable-new-pm"];
        match other_outputs.iter().find(|name| job.options.llc_flag(name).is_some()) {
            Some(name) if !object.starts_with(&object::elf::ELFMAG) => {
                Failure::new(Verdict::Refused, format!("llc writes no code object with this -{name}"))
            }
            _ => Failure::new(Verdict::Crash, format!("llc wrote a truncated or corrupt code object: {error}")),
        }
    })?;
    let mut undefined = elf.symbols().filter(|symbol| symbol.is_undefined()).filter_map(|symbol| symbol.name().ok());
    let declared = module.functions.values().map(|function| &*function.name);
    let declared: FxHashSet<&str> = declared.chain(module.globals.values().map(|global| &*global.name)).collect();
    let is_callee = |name: &&str| !name.is_empty() && !name.starts_with("SCRATCH_RSRC") && !declared.contains(name);
    if let Some(callee) = undefined.find(is_callee) {
        return Err(Failure::new(Verdict::Refused, format!("llc emitted a call to `{callee}`, which nothing defines")));
    }
    Ok(())
}
