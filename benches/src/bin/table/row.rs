//! One row of the table, in Markdown.

use std::fmt;

/// What a figure must reach.
#[derive(Clone, Copy)]
pub(crate) enum Bound {
    AtLeast(f64),
    AtMost(f64),
}

pub(crate) struct Row {
    pub(crate) what: String,
    /// The two measurements that the figure comes from.
    pub(crate) measured: String,
    pub(crate) beside: String,
    pub(crate) figure: f64,
    pub(crate) unit: &'static str,
    pub(crate) bound: Bound,
}

impl Row {
    pub(crate) const HEADER: &str = "| what | measured | beside | figure | bound | holds |\n|---|---|---|---|---|---|";

    pub(crate) fn holds(&self) -> bool {
        match self.bound {
            Bound::AtLeast(least) => self.figure >= least,
            Bound::AtMost(most) => self.figure <= most,
        }
    }
}

impl fmt::Display for Row {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { what, measured, beside, figure, unit, .. } = self;
        let bound = match self.bound {
            Bound::AtLeast(least) => format!("at least {least}"),
            Bound::AtMost(most) => format!("at most {most}"),
        };
        let (figure, holds) = (rounded(*figure), if self.holds() { "yes" } else { "**no**" });
        write!(f, "| {what} | {measured} | {beside} | {figure}{unit} | {bound}{unit} | {holds} |")
    }
}

/// A number with three significant digits, or all of its whole part.
pub(crate) fn rounded(number: f64) -> String {
    let decimals = (2.0 - number.log10().floor()).clamp(0.0, 4.0) as usize;
    format!("{number:.decimals$}")
}
