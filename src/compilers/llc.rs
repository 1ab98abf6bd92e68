//! Any llc from 14 on, as a compiler under test.

use std::borrow::Cow;
use std::io::{self, Read, Seek, Write};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::Duration;

use object::read::elf::ElfFile64;
use object::{LittleEndian, Object, ObjectSymbol};
use process_control::{ChildExt, Control, Output};
use rustc_hash::{FxHashMap, FxHashSet};
use wavediff_ir::{AddressSpace, Dialect, FunctionId, Linkage, Module, Retarget};
use wavediff_isa::Chip;

use super::{Abi, Binary, Compiler, Failure, Job, Mishap};
use crate::Verdict;

/// An llc program.
#[derive(Clone, Debug)]
pub struct Llc {
    path: PathBuf,
    version: u32,
    release: String,
    time_limit: Duration,
}

impl Llc {
    /// Finds an llc by path or name, and asks it for its version. A run of it is stopped after `time_limit`.
    pub fn find(path: impl Into<PathBuf>, time_limit: Duration) -> io::Result<Self> {
        let mut llc = Self { path: path.into(), version: 0, release: String::new(), time_limit };
        let output = llc.run(Command::new(&llc.path).arg("--version"), "")?;
        let text = output.map(|output| String::from_utf8_lossy(&output.stdout).into_owned()).unwrap_or_default();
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
    pub(crate) fn chips(&self) -> Vec<Chip> {
        let output = self.run(Command::new(&self.path).args(["-mtriple=amdgcn", "-mcpu=help"]), "");
        let help = output.ok().flatten().map(|output| output.stderr).unwrap_or_default();
        let help = String::from_utf8_lossy(&help);
        Chip::ALL.into_iter().filter(|chip| help.split_whitespace().any(|word| word == chip.name)).collect()
    }

    /// The same program, stopped after at most `limit`.
    pub(crate) fn with_time_limit(&self, limit: Duration) -> Self {
        Self { time_limit: limit.min(self.time_limit), ..self.clone() }
    }

    /// How long a run may take.
    pub(crate) fn time_limit(&self) -> Duration {
        self.time_limit
    }

    /// The arguments with which it builds a job from standard input.
    pub(crate) fn arguments(&self, job: &Job<'_>) -> Vec<String> {
        self.command(job, &self.text(job)).get_args().map(|word| word.display().to_string()).collect()
    }

    /// What it writes to standard error for a job, until it ends or is stopped.
    pub(crate) fn messages(&self, job: &Job<'_>) -> Option<String> {
        let (text, mut file, mut bytes) = (self.text(job), tempfile::tempfile().ok()?, Vec::new());
        self.run_into(&mut self.command(job, &text), &text, file.try_clone().ok()?.into()).ok()?;
        file.rewind().and_then(|()| file.read_to_end(&mut bytes)).ok()?;
        Some(String::from_utf8_lossy(&bytes).into_owned())
    }

    /// Runs to the end, or gives `None` at the time limit.
    fn run(&self, command: &mut Command, input: &str) -> io::Result<Option<Output>> {
        self.run_into(command, input, Stdio::piped())
    }

    fn run_into(&self, command: &mut Command, input: &str, errors: Stdio) -> io::Result<Option<Output>> {
        // A file, unlike a pipe, cannot block us if llc stops reading.
        let mut file = tempfile::tempfile()?;
        file.write_all(input.as_bytes())?;
        file.rewind()?;
        // Naming the frames of a stack trace takes many times as long as compiling.
        command.env("LLVM_DISABLE_SYMBOLIZATION", "1").env("LLVM_DISABLE_CRASH_REPORT", "1");
        let child = command.stdin(file).stdout(Stdio::piped()).stderr(errors).spawn()?;
        child.controlled_with_output().time_limit(self.time_limit).terminate_for_timeout().wait()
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

    fn command(&self, job: &Job<'_>, text: &str) -> Command {
        let is_shader = job.source.module.functions[job.roots[0]].convention.is_shader();
        let mut command = Command::new(&self.path);
        let mut target = job.cpu.split(':');
        let defaults = [
            ("mtriple", if is_shader { "amdgcn--" } else { "amdgcn-amd-amdhsa" }.to_owned()),
            ("mcpu", target.next().unwrap_or_default().to_owned()),
            ("O", (job.options.level.unwrap_or_default() as u8).to_string()),
        ];
        // An old llc takes each of these only once.
        for (name, value) in defaults.into_iter().filter(|(name, _)| job.options.llc_flag(name).is_none()) {
            command.arg(format!("-{name}{}{value}", if name == "O" { "" } else { "=" }));
        }
        for feature in target.filter_map(|feature| feature.split_at_checked(feature.len().checked_sub(1)?)) {
            command.arg(format!("-mattr={}{}", feature.1, feature.0));
        }
        command.args(["-filetype=obj", "-o", "-"]);
        let has_opaque_pointers = || text.split([' ', '(', ',', ')', '<', '>']).any(|word| word == "ptr");
        if self.version < 15 && job.options.llc_flag("opaque-pointers").is_none() && has_opaque_pointers() {
            command.arg("-opaque-pointers");
        }
        command.args(&job.options.llc_args);
        command
    }
}

impl Compiler for Llc {
    fn compile(&self, job: &Job<'_>) -> Result<Binary, Failure> {
        let module = job.source.module;
        let suspects: Vec<FunctionId> = job.roots.iter().copied().filter(|&id| needs_a_kernel(module, id)).collect();
        if !suspects.is_empty() {
            let reason = "llc gives LDS variables their addresses only in a kernel, and this function is none";
            return Err(Failure { suspects, ..Failure::new(Verdict::Refused, reason) });
        }
        let text = self.text(job);
        let mut command = self.command(job, &text);
        // GlobalISel gives up on about one function in ten, and each would cost a batch its run.
        let goes_on = job.roots.len() > 1
            && job.options.llc_switch("global-isel")
            && job.options.llc_flag("global-isel-abort").is_none();
        if goes_on {
            command.args(["-global-isel-abort=2", "-pass-remarks-missed=gisel"]);
        }
        let output = self.run(&mut command, &text);
        let unstarted = |error| Failure::new(Verdict::Inconclusive, format!("cannot run llc: {error}"));
        let output = output.map_err(|error| unstarted(error).because(Mishap::Outage))?;
        let hung = || Failure::new(Verdict::Crash, format!("llc was stopped after {:?}", self.time_limit));
        let output = output.ok_or_else(|| hung().because(Mishap::Hang))?;
        // llc only warns of a chip that it does not know, and then does anything.
        if String::from_utf8_lossy(&output.stderr).contains("is not a recognized processor") {
            return Err(Failure::new(Verdict::Refused, format!("llc {} does not know {}", self.version, job.cpu)));
        }
        if !output.status.success() {
            return Err(diagnose(job, &output));
        }
        check_symbols(job, &output.stdout)?;
        let flat_scratch = job.options.llc_switch("amdgpu-enable-flat-scratch")
            || job.options.llc_args.iter().any(|flag| flag.contains("+enable-flat-scratch"));
        let abi = Abi {
            llvm: self.version,
            global_isel: job.options.llc_switch("global-isel"),
            flat_scratch,
            ..Abi::default()
        };
        let refusals = if goes_on { fallbacks(job, &output) } else { Vec::new() };
        Ok(Binary { abi, refusals, ..Binary::new(output.stdout) })
    }

    fn batch_size(&self) -> usize {
        128
    }
}

/// The text with spaces over each linkage that would let llc drop a root, or leave it without a symbol.
fn exported<'a>(text: &'a str, module: &Module, roots: &[FunctionId]) -> Cow<'a, str> {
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

/// Whether a function is callable and reaches an LDS variable. llc puts a trap or a table look-up in such code.
fn needs_a_kernel(module: &Module, id: FunctionId) -> bool {
    module.functions[id].convention.is_callable()
        && module.reachable([id]).globals.iter().any(|&global| module.globals[global].space == AddressSpace::Local)
}

/// The roots that reach a function which GlobalISel left to SelectionDAG, each with the error that it gives alone.
fn fallbacks(job: &Job<'_>, output: &Output) -> Vec<(FunctionId, String)> {
    let (module, errors) = (job.source.module, String::from_utf8_lossy(&output.stderr));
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
    job.roots.iter().filter_map(refusal).collect()
}

/// Tells a diagnostic from a crash, and finds the functions that the message names.
fn diagnose(job: &Job<'_>, output: &Output) -> Failure {
    let errors = String::from_utf8_lossy(&output.stderr);
    let line_with = |mark: &str| errors.lines().find(|line| line.contains(mark));
    let diagnostic = line_with("LLVM ERROR").or(line_with("error:").filter(|_| output.status.code().is_some()));
    let refusal = diagnostic.or(errors.lines().next().filter(|_| output.status.code() == Some(1)));
    let mut failure = match refusal {
        Some(line) => Failure::new(Verdict::Refused, explain(line)),
        None => {
            let pass = errors.lines().rev().find_map(|line| Some(&line[line.find("Running pass")?..]));
            let clue = line_with("Assertion").or(line_with("UNREACHABLE")).or(pass).unwrap_or("no message");
            Failure::new(Verdict::Crash, format!("llc died ({}): {clue}", output.status))
        }
    };
    let words: FxHashSet<&str> = errors.split([' ', '\n', '\'', '@', ':', '"', ')']).collect();
    let module = job.source.module;
    let is_named = |id: &FunctionId| words.contains(&*module.functions[*id].name);
    let reaches_named = |&root: &FunctionId| module.reachable([root]).functions.iter().any(is_named);
    failure.suspects = job.roots.iter().copied().filter(reaches_named).collect();
    failure
}

/// A diagnostic without the addresses of llc's nodes, which differ from run to run, and with a hint if it is the reader's.
fn explain(diagnostic: &str) -> String {
    if let Some((_, place)) = diagnostic.split_once("<stdin>:")
        && let Some((position, cause)) = place.split_once(": error: ")
        && let Some((line, _)) = position.split_once(':')
    {
        return format!("llc cannot read line {line}, which may be written for another LLVM: {cause}");
    }
    let is_address = |word: &&str| word.starts_with("0x") && word.len() >= 10;
    let is_selection = diagnostic.contains("Cannot select");
    diagnostic.split_whitespace().filter(|word| !(is_selection && is_address(word))).collect::<Vec<_>>().join(" ")
}

/// Catches llc silently calling an intrinsic that it does not know, or a library that does not exist.
fn check_symbols(job: &Job<'_>, object: &[u8]) -> Result<(), Failure> {
    let module = job.source.module;
    let elf = ElfFile64::<LittleEndian>::parse(object);
    let elf = elf.map_err(|error| Failure::new(Verdict::Refused, format!("llc wrote no code object: {error}")))?;
    let mut undefined = elf.symbols().filter(|symbol| symbol.is_undefined()).filter_map(|symbol| symbol.name().ok());
    let declared = module.functions.values().map(|function| &*function.name);
    let declared: FxHashSet<&str> = declared.chain(module.globals.values().map(|global| &*global.name)).collect();
    let is_callee = |name: &&str| !name.is_empty() && !name.starts_with("SCRATCH_RSRC") && !declared.contains(name);
    if let Some(callee) = undefined.find(is_callee) {
        return Err(Failure::new(Verdict::Refused, format!("llc emitted a call to `{callee}`, which nothing defines")));
    }
    Ok(())
}
