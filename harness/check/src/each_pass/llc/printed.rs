//! Finds functions and passes in what llc prints.

use super::heading::Heading;

pub(super) const MACHINE_CODE: &str = "# Machine code for function ";

/// Every machine function in some messages, in order, with its name.
pub(crate) fn listings(messages: &str) -> Vec<(String, String)> {
    let starts = messages.match_indices(MACHINE_CODE).map(|(at, _)| &messages[at..]);
    let listing = |rest: &str| {
        let name = rest[MACHINE_CODE.len()..].lines().next()?.rsplit_once(':')?.0;
        let last = rest.find("\n# End machine code")? + 1;
        Some((name.to_owned(), rest[..last].to_owned() + rest[last..].lines().next()?))
    };
    starts.filter_map(listing).collect()
}

/// The passes that `-print-changed` says have run on a function.
pub(crate) fn passes_on(messages: &str, function: &str) -> Vec<String> {
    let headings = messages.lines().filter_map(Heading::read);
    headings.filter(|it| it.function == Some(function)).map(|it| it.id(None)).collect()
}
