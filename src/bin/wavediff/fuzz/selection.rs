//! The options that decide what a campaign's cases are.

use std::hash::Hasher;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Result, bail, ensure};
use clap::Arg;
use wavediff::fuzzing::{Features, Recipe};
use wavediff::triage::Subject;
use wavediff::{Llc, Opt, Options};
use wavediff_campaign::Plan;

use crate::files::{self, Program};
use crate::{BaselineChoice, CompilerChoice, usage};

/// The options of a check that suit only one given program.
const PARTICULAR: [&str; 8] = ["function", "grid", "block", "arg", "bytes", "lds", "print-after", "object"];

#[derive(clap::Args)]
pub(super) struct Selection {
    #[command(flatten)]
    programs: Programs,
    #[command(flatten)]
    options: Options,
    #[command(flatten)]
    compiler: CompilerChoice,
    #[command(flatten)]
    baseline: BaselineChoice,
}

#[derive(clap::Args)]
#[command(next_help_heading = "Programs")]
struct Programs {
    /// Roughly the most statements in a program
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..=10_000))]
    statements: Option<u32>,
    /// Use these features in every program, as in loops,vectors
    #[arg(long, value_name = "FEATURES", value_parser = feature, value_delimiter = ',')]
    with: Vec<Features>,
    /// Aim no program at these features
    #[arg(long, value_name = "FEATURES", value_parser = feature, value_delimiter = ',')]
    without: Vec<Features>,
    /// Run the built-in compiler's IR passes in random orders, and interpret the IR after each
    #[arg(long, conflicts_with_all = ["llc", "opt"])]
    shuffle_passes: bool,
    /// Also mutate the functions of this file, or of every .ll below this folder; repeatable
    #[arg(long, value_name = "PATH")]
    mutate: Vec<PathBuf>,
    /// The share of cases that are mutants [default: 50]
    #[arg(long, value_name = "PERCENT", requires = "mutate", value_parser = clap::value_parser!(u32).range(1..=100))]
    mutants: Option<u32>,
}

/// Makes the help of the options that a campaign shares with `check` true of a campaign.
pub(super) fn adapt_help(arg: Arg) -> Arg {
    match arg.get_id().as_str() {
        _ if arg.get_long().is_some_and(|name| PARTICULAR.contains(&name)) => arg.hide(true),
        "seed" => arg.help("The series of cases [default: 0]").help_heading("Programs"),
        "mcpu" => arg.help("The chip [default: varies from case to case]"),
        "wave_size" => arg.help("The lanes of a wave on RDNA: 32 or 64 [default: varies from case to case]"),
        "level" => arg.help("The optimization level [default: varies from case to case]"),
        "runs" => arg.help("The inputs to try on each case [default: 2]"),
        "timeout" => arg.help("Count a case, or a run of llc, as a hang after this long"),
        _ => arg,
    }
}

fn spelling(name: &str) -> String {
    name.to_lowercase().replace('_', "-")
}

fn feature(text: &str) -> Result<Features> {
    let all = Features::all();
    match all.iter_names().find(|(name, _)| spelling(name) == spelling(text)) {
        Some((_, feature)) => Ok(feature),
        None => bail!("the features are {}", names(all).join(", ")),
    }
}

fn names(features: Features) -> Vec<String> {
    features.iter_names().map(|(name, _)| spelling(name)).collect()
}

impl Selection {
    pub(super) fn timeout(&self) -> Duration {
        self.compiler.time_limit()
    }

    /// The plan of a campaign that saves one example of each signature and takes no coverage.
    pub(super) fn plan(&self) -> Result<Plan> {
        self.refuse_misfits()?;
        let (subject, baseline) = (self.compiler.open()?, self.baseline.open(&self.compiler)?);
        // Both compilers must read every program.
        let version = |it: &&Subject| it.llc().into_iter().chain(it.opt().map(Opt::tool)).map(Llc::version).min();
        let mut recipe = match [&subject].into_iter().chain(&baseline).min_by_key(version) {
            Some(Subject::Llc(llc)) => Recipe::llc(llc),
            Some(Subject::Optimized(tools)) => Recipe::optimized(tools),
            _ if self.programs.shuffle_passes => Recipe::passes(),
            _ => Recipe::lower(),
        };
        recipe.fixed = self.options.clone();
        recipe.fixed.mcpu = recipe.fixed.mcpu.take().or(self.options.chip_in_triple().map(str::to_owned));
        let seed = recipe.fixed.seed.take().unwrap_or_default();
        let words = self.programs.shape(&mut recipe, &self.compiler)?;
        Ok(Plan { recipe, subject, baseline, seed, examples: 1, coverage_every: 0, words, sabotage: Vec::new() })
    }

    fn refuse_misfits(&self) -> Result<()> {
        let words = self.options.to_words();
        let is_given = |name: &&&str| words.iter().any(|word| word.starts_with(&format!("--{name}=")));
        if let Some(name) = PARTICULAR.iter().find(is_given).or(self.compiler.object.as_ref().map(|_| &"object")) {
            bail!("--{name} suits one given program, and a campaign makes its own");
        }
        ensure!(!self.options.each_pass || self.compiler.llc.is_none(), "only `check` takes --each-pass with --llc");
        match usage::builtin_words(&self.options).first() {
            Some(word) if self.compiler.llc.is_some() => bail!("{word} is for the built-in compiler, not for --llc"),
            _ => ensure!(self.compiler.llc.is_some() || self.options.llc_args.is_empty(), "--llc-arg needs --llc"),
        }
        usage::require_use_of_opt_args(&self.options, &self.compiler)
    }
}

impl Programs {
    /// Applies the options to a recipe, and returns words that stand for them.
    fn shape(&self, recipe: &mut Recipe, compiler: &CompilerChoice) -> Result<Vec<String>> {
        let [with, without]: [Features; 2] = [&self.with, &self.without].map(|list| list.iter().copied().collect());
        ensure!(!with.intersects(without), "both --with and --without name {}", names(with & without).join(", "));
        recipe.programs.required |= with;
        recipe.programs.allowed -= without;
        recipe.programs.statements = self.statements.unwrap_or(recipe.programs.statements);
        recipe.mutant_percent = self.mutants.unwrap_or(recipe.mutant_percent);

        let list =
            |flag, features: Features| (!features.is_empty()).then(|| format!("{flag}={}", names(features).join(",")));
        let words = [
            self.statements.map(|count| format!("--statements={count}")),
            list("--with", with),
            list("--without", without),
            self.shuffle_passes.then(|| "--shuffle-passes".to_owned()),
            (!self.mutate.is_empty()).then(|| self.add_originals(recipe, compiler)).transpose()?,
            self.mutants.map(|percent| format!("--mutants={percent}")),
        ];
        Ok(words.into_iter().flatten().collect())
    }

    /// The word that it returns stands for the files' contents, since their paths may differ between machines.
    fn add_originals(&self, recipe: &mut Recipe, compiler: &CompilerChoice) -> Result<String> {
        let (mut hasher, mut functions) = (rustc_hash::FxHasher::default(), 0);
        for path in files::expand(&self.mutate)? {
            ensure!(path != Path::new("-"), "--mutate takes no standard input, since each job reads the files");
            let program = Program::parse(&path, files::read_bytes(&path)?, compiler.llc.as_deref(), compiler.timeout)?;
            let name = path.file_name().unwrap_or_default().to_string_lossy();
            functions += recipe.add_original(&name, &program.module, &program.options(&Options::default()));
            hasher.write(program.text.as_bytes());
        }
        ensure!(functions > 0, "the files of --mutate have no function that can be mutated");
        Ok(format!("--mutate={functions}-functions-{:016x}", hasher.finish()))
    }
}
