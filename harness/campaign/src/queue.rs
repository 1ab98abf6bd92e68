//! Which failing case triage turns to next.

use crate::failures::Standing;
use crate::findings::Finding;
use crate::folder::State;
use wavediff_triage::Symptom;

/// Work that waits for triage. The least goes first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Waiting {
    /// Whether it must keep to triage's share of the time. What decides if the campaign passes need not.
    pub(crate) can_wait: bool,
    /// The first cases of all signatures go before the full reports, and those before the second cases.
    rank: usize,
    pub(crate) case: u64,
    /// Whether the case is reduced, and its report is to be completed.
    pub(crate) is_reduced: bool,
}

/// Each step in the reduction of a hang waits for a time limit, so hangs rank last.
const RANK_OF_HANGS: usize = usize::MAX / 2;

/// All that waits: the saved examples, or with known findings every failing case, and the reports of new findings.
pub(crate) fn waiting(state: &State, findings: &[Finding]) -> Vec<Waiting> {
    let (mut all, hang) = (Vec::new(), Symptom::Hang.id());
    for (signature, repeats) in &state.results.failures {
        let first_rank = if *signature == hang { RANK_OF_HANGS } else { 0 };
        let entry =
            |can_wait, rank: usize, case| Waiting { can_wait, rank: first_rank + 2 * rank, case, is_reduced: false };
        if state.known.is_empty() {
            let untriaged = repeats.examples.iter().enumerate().filter(|(_, example)| example.triaged.is_none());
            all.extend(untriaged.map(|(rank, example)| entry(true, rank, example.case)));
        } else {
            // Once a signature has its examples of new findings, its other cases can only add to their counts.
            let new = repeats.with_standing(&Standing::New).count();
            let unexamined = (new..).zip(repeats.with_standing(&Standing::Unexamined));
            all.extend(unexamined.map(|(rank, case)| entry(new >= state.campaign.examples, rank, case)));
        }
    }
    let brief = state.results.examples().filter(|it| it.triaged.as_ref().is_some_and(|triaged| triaged.is_brief));
    let firsts = brief.filter(|example| findings.iter().any(|it| it.case == example.case && it.known.is_none()));
    all.extend(firsts.map(|it| Waiting { can_wait: true, rank: 1, case: it.case, is_reduced: true }));
    all
}
