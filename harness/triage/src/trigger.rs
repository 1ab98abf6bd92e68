//! What a program must have to meet a bug.

use regex::bytes::{Regex, RegexBuilder};
use wavediff_ir::{FunctionId, Value};

use crate::Traits;

/// Regular expressions, each of which must match the start of one of a program's [`Traits`].
#[derive(Clone, Debug)]
pub struct Trigger(Vec<Regex>);

/// A pattern that is no regular expression.
#[derive(Debug, thiserror::Error)]
#[error("`{pattern}` is no regular expression: {cause}")]
pub struct PatternError {
    pattern: String,
    cause: String,
}

impl Trigger {
    /// Compiles some patterns.
    pub fn new(patterns: &[String]) -> Result<Self, PatternError> {
        let compile = |pattern: &String| {
            let build = |text: &str| RegexBuilder::new(text).unicode(false).build();
            // Checked alone first, since the group would hide a stray parenthesis.
            build(pattern).and_then(|_| build(&format!("^(?:{pattern})"))).map_err(|error| {
                let cause = error.to_string().lines().last().unwrap_or_default().replace("error: ", "");
                PatternError { pattern: pattern.clone(), cause }
            })
        };
        patterns.iter().map(compile).collect::<Result<_, _>>().map(Self)
    }

    /// Whether a program has it.
    pub fn is_in(&self, traits: &Traits) -> bool {
        let is_met = |pattern: &Regex| traits.lines.iter().any(|line| pattern.is_match(line.text.as_bytes()));
        self.0.iter().all(is_met)
    }

    /// The fewest instructions without which a program no longer has it. There are none if no pattern is about one.
    pub(crate) fn weakest_link(&self, traits: &Traits) -> Vec<(FunctionId, Value)> {
        let sites = |pattern: &Regex| -> Vec<_> {
            let matching = traits.lines.iter().filter(|line| pattern.is_match(line.text.as_bytes()));
            matching.filter_map(|line| line.site).collect()
        };
        self.0.iter().map(sites).filter(|sites| !sites.is_empty()).min_by_key(Vec::len).unwrap_or_default()
    }
}
