//! Which cases a campaign is about, and which of them fall to a shard.

use std::collections::BTreeMap;
use std::fmt;
use std::hash::Hasher;
use std::str::FromStr;

use anyhow::{Context, Error, Result, bail, ensure};
use serde::{Deserialize, Serialize};

use wavediff_cases::Recipe;
use wavediff_check::compilers::catch_panic;
use wavediff_check::options::shell_word;
use wavediff_check::{Llc, Verdict};
use wavediff_triage::Subject;

/// The cases whose text stands for the generator in an [`Identity`].
const WITNESSES: u64 = 8;

/// All that decides a campaign's cases and findings. Its shards and its workers must have the same.
#[derive(Clone, Debug)]
pub struct Plan {
    /// How a number becomes a case.
    pub recipe: Recipe,
    /// The compiler under test.
    pub subject: Subject,
    /// The compiler that it is compared with. Only what that gets right can be a finding.
    pub baseline: Option<Subject>,
    /// The series of cases.
    pub seed: u64,
    /// How many failing cases of each signature are saved and triaged: those with the lowest numbers.
    pub examples: usize,
    /// Coverage is taken from the cases whose number is a multiple of this; from none if it is 0.
    pub coverage_every: u64,
    /// Command-line words for the rest of what shaped the recipe. They tell one campaign from another.
    pub words: Vec<String>,
    /// Cases on which a worker is to break down. They have no effect without the `planted-faults` feature.
    pub sabotage: Vec<(u64, Sabotage)>,
}

/// A way for a worker to break down, which proves that a campaign outlives it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum Sabotage {
    /// Never finish
    Hang,
    /// Panic
    Panic,
    /// Overflow the stack
    Overflow,
    /// Abort
    Abort,
    /// Ask for more memory than a worker may have
    Hoard,
}

impl Plan {
    /// The cases that share a run of the compiler, and so a shard.
    pub(crate) fn block(&self) -> u64 {
        self.recipe.batch_len()
    }

    pub(crate) fn identity(&self) -> Identity {
        let against = self.baseline.as_ref().map(|baseline| format!(" against {}", name_of(baseline)));
        let compiler = name_of(&self.subject) + against.as_deref().unwrap_or_default();
        let words = self.recipe.fixed.to_words().into_iter().chain(self.words.iter().cloned());
        let mut hasher = rustc_hash::FxHasher::default();
        for number in 0..WITNESSES {
            let text = || Ok(self.recipe.numbered(self.seed, number).to_string());
            hasher.write(catch_panic(Verdict::Crash, "the generator", text).unwrap_or_default().as_bytes());
        }
        Identity {
            wavediff: env!("CARGO_PKG_VERSION").to_owned(),
            compiler,
            seed: self.seed,
            options: words.map(|word| shell_word(&word)).collect::<Vec<_>>().join(" "),
            examples: self.examples,
            coverage_every: self.coverage_every,
            block: self.block(),
            generator: format!("{:016x}", hasher.finish()),
        }
    }
}

/// A name that is the same on every machine.
fn name_of(subject: &Subject) -> String {
    let tool = |it: &Llc| format!("{} (LLVM {})", it.path().file_name().unwrap_or_default().display(), it.release());
    let back_end = || subject.llc().map_or_else(|| "built-in".to_owned(), tool);
    match subject {
        Subject::Builtin | Subject::Llc(_) => back_end(),
        Subject::Optimized(tools) => format!("{} and {}", tool(tools.opt.tool()), back_end()),
        other => other.to_string(),
    }
}

/// A [`Plan`] as it is stored and compared.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Identity {
    pub(crate) wavediff: String,
    pub(crate) compiler: String,
    pub(crate) seed: u64,
    pub(crate) options: String,
    pub(crate) examples: usize,
    pub(crate) coverage_every: u64,
    pub(crate) block: u64,
    /// A hash of the first cases, which shows a generator that has changed within one version.
    pub(crate) generator: String,
}

impl Identity {
    /// How this differs from another, as in "seed 1, not 2".
    pub(crate) fn difference(&self, other: &Self) -> Option<String> {
        let mut pairs = self.fields().into_iter().zip(other.fields());
        let ((name, own), (_, other)) = pairs.find(|(own, other)| own != other)?;
        Some(format!("{name} `{own}`, not `{other}`"))
    }

    fn fields(&self) -> [(&'static str, String); 8] {
        [
            ("wavediff version", self.wavediff.clone()),
            ("compiler", self.compiler.clone()),
            ("seed", self.seed.to_string()),
            ("options", self.options.clone()),
            ("--examples", self.examples.to_string()),
            ("--coverage-every", self.coverage_every.to_string()),
            ("block size", self.block.to_string()),
            ("generated programs that hash to", self.generator.clone()),
        ]
    }

    /// The one that most of `all` have; of equals, the first.
    pub(crate) fn commonest<'a>(all: impl Iterator<Item = &'a Self>) -> Option<&'a Self> {
        let mut votes = BTreeMap::new();
        for (index, identity) in all.enumerate() {
            votes.entry(identity.fields()).or_insert((0, std::cmp::Reverse(index), identity)).0 += 1;
        }
        votes.into_values().max_by_key(|&(count, first, _)| (count, first)).map(|(.., identity)| identity)
    }
}

/// One of several equal parts of a campaign, written `I/N`. `0/N` and `N/N` are the same part, so that schedulers may
/// count from either 0 or 1.
///
/// Blocks of cases are dealt out in turn. A case's *position* is its rank among the cases of its shard.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct Shard {
    index: u32,
    count: u32,
}

impl Shard {
    /// The most shards of one campaign.
    const MAX_COUNT: u32 = 10_000;

    /// All shards of the same campaign.
    pub(crate) fn siblings(self) -> impl Iterator<Item = Self> {
        (0..self.count).map(move |index| Self { index, ..self })
    }

    pub(crate) fn count(self) -> u32 {
        self.count
    }

    /// The number of the case at a position.
    pub(crate) fn number(self, position: u64, block: u64) -> u64 {
        (position / block * u64::from(self.count) + u64::from(self.index)) * block + position % block
    }

    /// How many of its cases have a number below `limit`. For one of its own cases, that is the position.
    pub(crate) fn cases_below(self, limit: u64, block: u64) -> u64 {
        let round = block * u64::from(self.count);
        limit / round * block + (limit % round).saturating_sub(block * u64::from(self.index)).min(block)
    }
}

impl Default for Shard {
    /// The whole campaign.
    fn default() -> Self {
        Self { index: 0, count: 1 }
    }
}

impl FromStr for Shard {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let numbers = text.split_once('/').and_then(|(index, count)| index.parse().ok().zip(count.parse().ok()));
        let (index, count): (u32, u32) = numbers.context("expected I/N, as in 0/4")?;
        ensure!((1..=Self::MAX_COUNT).contains(&count), "there can be 1 to {} shards", Self::MAX_COUNT);
        if index > count {
            bail!("there is no shard {index} among {count}");
        }
        Ok(Self { index: index % count, count })
    }
}

impl fmt::Display for Shard {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}/{}", self.index, self.count)
    }
}

impl TryFrom<String> for Shard {
    type Error = Error;

    fn try_from(text: String) -> Result<Self> {
        text.parse()
    }
}

impl From<Shard> for String {
    fn from(shard: Shard) -> Self {
        shard.to_string()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn shards_hold_each_case_once() {
        for (count, block, limit) in [(1, 1, 10), (4, 1, 103), (3, 64, 1000), (5, 64, 100)] {
            let numbers = |shard: Shard| (0..shard.cases_below(limit, block)).map(move |at| shard.number(at, block));
            let mut all: Vec<u64> = Shard { index: 0, count }.siblings().flat_map(numbers).collect();
            all.sort_unstable();
            assert_eq!(all, (0..limit).collect::<Vec<_>>());
        }
    }

    #[test]
    fn shards_count_from_zero_or_one() {
        assert_eq!("4/4".parse::<Shard>().unwrap(), "0/4".parse().unwrap());
        for bad in ["5/4", "0/0", "1", "-1/4", "a/b", "1/99999"] {
            assert!(bad.parse::<Shard>().is_err(), "{bad}");
        }
    }
}
