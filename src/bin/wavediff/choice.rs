//! The options that choose compilers. A file's case line cannot hold them.

use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use wavediff::triage::Subject;
use wavediff::{Llc, Opt, Prebuilt};

use crate::{DEFAULT_TIMEOUT, files, triton};

/// The compiler under test.
#[derive(clap::Args, Clone)]
#[command(next_help_heading = "Compilation")]
pub(crate) struct CompilerChoice {
    /// Use this llc, by path or name, in place of the built-in compiler
    #[arg(long, value_name = "PATH", conflicts_with = "object")]
    pub(crate) llc: Option<PathBuf>,
    /// Run this opt first, and hold its output to the IR too
    #[arg(long, value_name = "OPT", conflicts_with_all = ["object", "each_pass"])]
    pub(crate) opt: Option<PathBuf>,
    /// Use this code object, offload bundle, or HIP program, library or object, which was built from the IR
    #[arg(long, value_name = "FILE", conflicts_with = "each_pass")]
    pub(crate) object: Option<PathBuf>,
    /// Stop a run of llc or opt after this long
    #[arg(long, value_name = "SECONDS", default_value_t = DEFAULT_TIMEOUT, value_parser = clap::value_parser!(u64).range(1..))]
    pub(crate) timeout: u64,
}

impl CompilerChoice {
    pub(crate) fn open(&self) -> Result<Subject> {
        if let Some(path) = &self.object {
            let prebuilt = Prebuilt::new(files::read_bytes(path)?);
            prebuilt.validate().with_context(|| path.display().to_string())?;
            return Ok(Subject::Object(prebuilt.into(), path.clone()));
        }
        let find_opt = |path: &PathBuf| {
            Opt::find(path, self.time_limit()).with_context(|| format!("cannot use {} as opt", path.display()))
        };
        let opt = self.opt.as_ref().map(find_opt).transpose()?;
        Ok(Subject::of_tools(opt, self.llc.as_ref().map(|path| self.open_llc(path)).transpose()?))
    }

    /// The choice for a kernel of Triton's cache, which brings its own object unless the user has chosen.
    pub(crate) fn for_entry(&self, entry: &triton::Entry) -> Self {
        Self { object: if self.is_builtin() { Some(entry.object()) } else { self.object.clone() }, ..self.clone() }
    }

    pub(crate) fn open_llc(&self, path: &Path) -> Result<Llc> {
        Llc::find(path, self.time_limit()).with_context(|| format!("cannot use {} as llc", path.display()))
    }

    pub(crate) fn time_limit(&self) -> Duration {
        Duration::from_secs(self.timeout)
    }

    /// Whether a flag of llc means anything to this compiler.
    pub(crate) fn takes(&self, flag: &str) -> bool {
        self.llc.is_some() || self.object.is_some() && wavediff_check::options::is_float_flag(flag)
    }

    /// Whether it is the built-in compiler alone.
    pub(crate) fn is_builtin(&self) -> bool {
        self.has_builtin_back_end() && self.opt.is_none()
    }

    pub(crate) fn has_builtin_back_end(&self) -> bool {
        self.llc.is_none() && self.object.is_none()
    }

    /// The words that give it.
    pub(crate) fn words(&self) -> Vec<String> {
        let paths = [("opt", &self.opt), ("llc", &self.llc), ("object", &self.object)];
        let paths = paths.into_iter().filter_map(|(name, path)| Some(format!("--{name}={}", path.as_ref()?.display())));
        let is_timed = (self.llc.is_some() || self.opt.is_some()) && self.timeout != DEFAULT_TIMEOUT;
        paths.chain(is_timed.then(|| format!("--timeout={}", self.timeout))).collect()
    }
}

/// The compiler before a patch.
#[derive(clap::Args)]
#[command(next_help_heading = "Compilation")]
pub(crate) struct BaselineChoice {
    /// Count only what this llc gets right, and run no code that is the same under both
    #[arg(long, value_name = "LLC", conflicts_with = "object")]
    baseline: Option<PathBuf>,
    /// The same for opt
    #[arg(long, value_name = "OPT", requires = "opt")]
    baseline_opt: Option<PathBuf>,
}

impl BaselineChoice {
    /// The compiler under test with the tools that are given here in place of its own, if any is.
    pub(crate) fn open(&self, tested: &CompilerChoice) -> Result<Option<Subject>> {
        ensure!(self.baseline.is_none() || tested.llc.is_some(), "--baseline needs --llc");
        let llc = self.baseline.clone().or_else(|| tested.llc.clone());
        let opt = self.baseline_opt.clone().or_else(|| tested.opt.clone());
        let is_given = self.baseline.is_some() || self.baseline_opt.is_some();
        is_given.then(|| CompilerChoice { llc, opt, ..tested.clone() }.open()).transpose()
    }
}
