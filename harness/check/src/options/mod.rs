//! The options of a check. One definition serves the library, the command line and a file's case line.

mod case_line;
mod data_file;
mod float_flags;
mod number;
mod random;
mod run_line;
mod schedule;
mod setting;
mod validate;
mod value;

use std::sync::LazyLock;

use clap::builder::{PossibleValuesParser, TypedValueParser};
use clap::{Args, Command, FromArgMatches};
use wavediff_compiler::{OptLevel, PlantedFault};
use wavediff_ir::{Function, Promise};
use wavediff_isa::{Chip, ChipError, Target, WaveSize};

pub use float_flags::is_float_flag;
pub(crate) use float_flags::with_fusion;
pub(crate) use number::ItemType;
pub(crate) use random::{Law, Random, decode, encode};
pub use run_line::{machine_run_lines, run_lines};
pub use schedule::Schedule;
pub use value::{Argument, BufferLength, Extent, Key, Value};

/// Why options cannot be used.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct OptionsError(String);

setting::options! {
    /// What to check, how to build it and on which inputs. Whatever is not set is chosen or invented.
    #[derive(Clone, Debug, Default, PartialEq, Args)]
    #[non_exhaustive]
    pub struct Options {
        /// Take this function; repeatable [default: each with a body and a visible result]
        #[arg(long = "function", value_name = "NAME")]
        pub functions: Vec<String>,

        /// The chip [default: the function's target-cpu, else gfx900]
        #[arg(long, value_name = "NAME", value_parser = chip_name, help_heading = "Compilation")]
        pub mcpu: Option<String>,
        /// The lanes of a wave on RDNA: 32 or 64 [default: that of the function's features or its descriptor, else 32]
        #[arg(long, value_name = "LANES", hide_possible_values = true, help_heading = "Compilation")]
        #[arg(value_parser = PossibleValuesParser::new(["32", "64"]).map(|lanes| wave_size(&lanes)))]
        pub wave_size: Option<WaveSize>,
        /// The optimization level [default: 2]
        #[arg(short = 'O', value_name = "LEVEL", hide_possible_values = true, help_heading = "Compilation")]
        #[arg(value_parser = PossibleValuesParser::new(["0", "1", "2", "3"]).try_map(|digit| level(&digit)))]
        pub level: Option<OptLevel>,
        /// Pass this to llc; repeatable
        #[arg(long = "llc-arg", value_name = "ARG", allow_hyphen_values = true, help_heading = "Compilation")]
        pub llc_args: Vec<String>,
        /// Pass this to opt; repeatable [default: the pipeline of the level]
        #[arg(long = "opt-arg", value_name = "ARG", allow_hyphen_values = true, help_heading = "Compilation")]
        pub opt_args: Vec<String>,
        /// Judge the program as if it lacked this attribute, metadata or flag, such as noundef or tbaa; repeatable
        #[arg(long, value_name = "PROMISE", value_delimiter = ',', value_parser = promise, help_heading = "Compilation")]
        pub waive: Vec<Promise>,

        /// Cap the vector registers
        #[arg(long, value_name = "N", help_heading = "Built-in compiler")]
        pub max_vgprs: Option<u16>,
        /// Cap the scalar registers
        #[arg(long, value_name = "N", help_heading = "Built-in compiler")]
        pub max_sgprs: Option<u16>,
        /// Leave out this optimization; repeatable
        #[arg(long, value_name = "NAME", help_heading = "Built-in compiler")]
        #[arg(value_parser = PossibleValuesParser::new(wavediff_compiler::Options::optimization_names()))]
        pub disable: Vec<String>,
        /// Run these IR passes in place of the level's own
        #[arg(long, value_name = "NAME,...", value_delimiter = ',', num_args = 0..=1, require_equals = true)]
        #[arg(value_parser = PossibleValuesParser::new(wavediff_compiler::Options::optional_pass_names()))]
        #[arg(hide_possible_values = true, help_heading = "Built-in compiler")]
        pub passes: Option<Vec<String>>,
        /// Print the code after this pass on standard error; repeatable
        #[arg(long, value_name = "NAME", help_heading = "Built-in compiler")]
        #[arg(value_parser = PossibleValuesParser::new(printable_passes()), hide_possible_values = true)]
        pub print_after: Vec<String>,
        /// Verify the IR, and each analysis that a pass claims to preserve, after every pass
        #[arg(long, help_heading = "Built-in compiler")]
        pub verify: bool,
        /// Run the program after every pass of the built-in compiler or of llc, and name the one that breaks it
        #[arg(long, help_heading = "Compilation")]
        pub each_pass: bool,
        /// Have break-large-phis split only PHIs of more than this many bits
        #[arg(long, value_name = "BITS", help_heading = "Built-in compiler")]
        pub large_phi_bits: Option<u32>,
        /// Have break-large-phis split a PHI even where that does not seem to pay
        #[arg(long, help_heading = "Built-in compiler")]
        pub force_break_large_phis: bool,
        /// Compile with this planted bug
        #[arg(long, value_name = "NAME", hide = !cfg!(feature = "planted-faults"), help_heading = "Built-in compiler")]
        #[doc(hidden)]
        pub fault: Option<PlantedFault>,

        /// The work-items in all [default: one group, then several]
        #[arg(long, value_name = "X[,Y[,Z]]", help_heading = "Inputs")]
        pub grid: Option<Extent>,
        /// The work-items in a group [default: one wave, then what the kernel suggests]
        #[arg(long, value_name = "X[,Y[,Z]]", help_heading = "Inputs")]
        pub block: Option<Extent>,
        /// Give the parameter of this name or position a number, a list such as u32:1,2,3, a range such as 0..1000,
        /// normal(MEAN,DEVIATION) or @FILE; repeatable
        #[arg(long = "arg", value_name = "KEY=VALUE", help_heading = "Inputs")]
        pub arguments: Vec<Argument>,
        /// Give a buffer a length, past which access is out of bounds; repeatable
        #[arg(long = "bytes", value_name = "KEY=N", help_heading = "Inputs")]
        pub lengths: Vec<BufferLength>,
        /// The bytes of LDS added at launch [default: all that is left, if any is needed]
        #[arg(long, value_name = "N", help_heading = "Inputs")]
        pub lds: Option<u32>,
        /// Run groups and waves in this order only [default: forward, and also the others where the order matters]
        #[arg(long, value_name = "ORDER", help_heading = "Inputs")]
        pub schedule: Option<Schedule>,
        /// The seed of invented inputs [default: 0]
        #[arg(long, value_name = "N", help_heading = "Inputs")]
        pub seed: Option<u64>,
        /// The inputs to try [default: up to 16 blind ones, then guided ones while they find something new]
        #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..), help_heading = "Inputs")]
        pub runs: Option<u32>,
        /// The most instructions that one wave may run [default: 1000000 of IR, 10000000 of machine code]
        #[arg(long, value_name = "N", help_heading = "Inputs")]
        pub steps: Option<u64>,
        /// Run only the plain definitions in the interpreter and the emulator, which is slower and gives the same results
        #[arg(long, help_heading = "Inputs")]
        pub no_fast_paths: bool,
    }
}

/// Quotes a word for a POSIX shell, unless it is an ordinary option or path.
pub fn shell_word(word: &str) -> String {
    let quoter = shlex::Quoter::new().allow_nul(true);
    let is_plain = |c: char| c.is_ascii_alphanumeric() || "-_./:,=+".contains(c);
    if word.chars().all(is_plain) { word.to_owned() } else { quoter.quote(word).unwrap_or_default().into_owned() }
}

/// The level of the digit that follows `-O`.
fn level(digit: &str) -> Result<OptLevel, OptionsError> {
    let level = digit.parse().ok().and_then(|index: usize| OptLevel::ALL.get(index).copied());
    level.ok_or_else(|| OptionsError(format!("there is no level {digit}")))
}

fn wave_size(lanes: &str) -> WaveSize {
    if lanes == "32" { WaveSize::Wave32 } else { WaveSize::Wave64 }
}

fn printable_passes() -> impl Iterator<Item = &'static str> {
    wavediff_compiler::Options::ir_pass_names().chain([wavediff_compiler::SELECT])
}

/// Accepts every real chip: one that the chip table lacks is `unsupported`, not a mistake in usage.
fn chip_name(name: &str) -> Result<String, String> {
    let error = match Chip::from_name(name) {
        Err(error @ ChipError::Unknown(_)) => error,
        Err(error @ ChipError::Setting { .. }) => return Err(error.to_string()),
        _ => return Ok(name.to_owned()),
    };
    let names = Chip::ALL.iter().flat_map(|chip| chip.aliases.iter().copied().chain([chip.name]));
    Err(format!("{error}{}", suggestion(name, names)))
}

fn promise(name: &str) -> Result<Promise, String> {
    let names = Promise::ALL.iter().map(|promise| promise.name());
    name.parse().map_err(|error| format!("{error}; the promises are {}", names.collect::<Vec<_>>().join(", ")))
}

/// The end of an error message that offers the most similar of `known`, if one is similar.
fn suggestion<'a>(name: &str, known: impl Iterator<Item = &'a str>) -> String {
    let scored = known.map(|candidate| (strsim::jaro_winkler(name, candidate), candidate));
    let best = scored.filter(|(score, _)| *score > 0.8).max_by(|a, b| a.0.total_cmp(&b.0));
    best.map_or(String::new(), |(_, candidate)| format!("; did you mean `{candidate}`?"))
}

impl OptionsError {
    /// Says that there is no `kind` of this name, and offers the most similar of `known`.
    #[doc(hidden)]
    pub fn unknown<'a>(kind: &str, name: &str, known: impl Iterator<Item = &'a str>) -> Self {
        Self(format!("there is no {kind} `{name}`{}", suggestion(name, known)))
    }
}

impl Options {
    /// Reads options as the command line gives them, which undoes [`Self::to_words`]. An `@FILE` is read.
    ///
    /// ```
    /// let mut options = wavediff_check::Options::from_words(["--mcpu=gfx90a", "-O0"])?;
    /// options.runs = Some(3);
    /// assert_eq!(options.to_words(), ["--mcpu=gfx90a", "-O0", "--runs=3"]);
    /// # Ok::<(), wavediff_check::OptionsError>(())
    /// ```
    pub fn from_words(words: impl IntoIterator<Item = impl Into<String>>) -> Result<Self, OptionsError> {
        let command = Self::augment_args(Command::new("options")).no_binary_name(true).disable_help_flag(true);
        let matches = command.try_get_matches_from(words.into_iter().map(Into::<String>::into));
        matches.and_then(|matches| Self::from_arg_matches(&matches)).map_err(|error| {
            OptionsError(error.to_string().lines().next().unwrap_or_default().trim_start_matches("error: ").to_owned())
        })
    }

    /// These options after a change.
    #[must_use]
    pub fn with(mut self, change: impl FnOnce(&mut Self)) -> Self {
        change(&mut self);
        self
    }

    /// These options, with `fallback` supplying what they do not set.
    #[must_use]
    pub fn or(&self, fallback: &Self) -> Self {
        let mut merged = self.clone().merged(fallback.clone());
        // Functions are a choice, and no sum.
        if !self.functions.is_empty() {
            merged.functions.clone_from(&self.functions);
        }
        merged
    }

    /// The command-line words that give these options.
    pub fn to_words(&self) -> Vec<String> {
        static COMMAND: LazyLock<Command> = LazyLock::new(|| Options::augment_args(Command::new("options")));
        self.words(&COMMAND)
    }

    /// The name of the chip that a function is built for.
    pub fn cpu_of<'a>(&'a self, function: &'a Function) -> &'a str {
        let chosen = self.llc_flag("mcpu").or(self.mcpu.as_deref()).or_else(|| self.chip_in_triple());
        chosen.or(function.attributes.target_cpu.as_deref()).unwrap_or(Chip::default().name)
    }

    /// The value in the last mention of a flag of llc: what follows `=` or `-O`, else a next word that is no flag.
    pub(crate) fn llc_flag(&self, name: &str) -> Option<&str> {
        self.llc_flags(name).last()
    }

    /// The value in each mention of it.
    pub(crate) fn llc_flags(&self, name: &str) -> impl Iterator<Item = &str> {
        self.llc_args.iter().enumerate().filter_map(move |(index, word)| {
            let next = self.llc_args.get(index + 1).filter(|next| !next.starts_with('-'));
            match word.strip_prefix('-')?.trim_start_matches('-').strip_prefix(name)? {
                "" => Some(next.map_or("", String::as_str)),
                rest => rest.strip_prefix('=').or((name == "O").then_some(rest)),
            }
        })
    }

    /// Whether a flag of llc that is either on or off is on.
    #[doc(hidden)]
    pub fn llc_switch(&self, name: &str) -> bool {
        self.llc_flag(name).is_some_and(|value| !matches!(value, "0" | "false"))
    }

    /// The options of the interpreter.
    #[doc(hidden)]
    pub fn interpreter_options(&self) -> wavediff_interpreter::Options {
        let mut options = wavediff_interpreter::Options::default();
        (options.steps, options.fast_paths) = (self.steps.unwrap_or(options.steps), !self.no_fast_paths);
        options
    }

    /// The options of the emulator, apart from those that vary between the runs of one input.
    #[doc(hidden)]
    pub fn emulator_options(&self) -> wavediff_emulator::Options {
        let mut options = wavediff_emulator::Options::default();
        (options.steps, options.fast_paths) = (self.steps.unwrap_or(options.steps), !self.no_fast_paths);
        options
    }

    /// The options of the built-in compiler.
    #[doc(hidden)]
    pub fn compiler_options(&self, target: Target) -> wavediff_compiler::Options {
        let mut options = wavediff_compiler::Options::default();
        (options.chip, options.target) = (target.chip, Some(target));
        options.level = self.level.unwrap_or_default();
        options.disabled.clone_from(&self.disable);
        options.pass_order.clone_from(&self.passes);
        options.print_after.clone_from(&self.print_after);
        (options.max_vgprs, options.max_sgprs) = (self.max_vgprs, self.max_sgprs);
        options.verify = self.verify || self.each_pass;
        options.check_analyses = self.each_pass;
        options.check_allocation = true;
        let phis = &mut options.break_large_phis;
        phis.threshold_bits = self.large_phi_bits.unwrap_or(phis.threshold_bits);
        phis.force = self.force_break_large_phis;
        options.fault = self.fault;
        options
    }

    /// The value given for a parameter. The last one counts.
    #[doc(hidden)]
    pub fn argument(&self, function: &Function, position: usize) -> Option<&Value> {
        let given = self.arguments.iter().rfind(|argument| argument.key.position(function) == Some(position));
        given.map(|argument| &argument.value)
    }

    /// The length given for a parameter's buffer. The last one counts.
    pub(crate) fn length(&self, function: &Function, position: usize) -> Option<u64> {
        self.lengths.iter().rfind(|length| length.key.position(function) == Some(position)).map(|length| length.bytes)
    }
}
