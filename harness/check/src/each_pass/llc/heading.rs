//! The line with which llc heads the code before or after a pass.
//!
//! The old pass manager writes `*** IR Dump After SI Peephole SDWA (si-peephole-sdwa) ***`, and the new one
//! `; *** IR Dump After SIPeepholeSDWAPass on k ***`. Both give one id, so a finding's cause outlasts the change.

/// The ids of passes that cannot be skipped, where they do not follow from the name of the class.
const IDS: [(&str, &str); 13] = [
    ("SelectionDAGISel", "amdgpu-isel"),
    ("AMDGPUISelDAGToDAG", "amdgpu-isel"),
    ("FinalizeISel", "finalize-isel"),
    ("IRTranslator", "irtranslator"),
    ("RegBankSelect", "regbankselect"),
    ("LocalStackSlotAllocation", "localstackalloc"),
    ("PHIElimination", "phi-node-elimination"),
    ("RAGreedy", "greedy"),
    ("VirtRegRewriter", "virtregrewriter"),
    ("PrologEpilogInserter", "prologepilog"),
    ("MachineBlockPlacement", "block-placement"),
    ("PostRAHazardRecognizer", "post-RA-hazard-rec"),
    ("StructurizeCFG", "structurizecfg"),
];

pub(super) struct Heading<'a> {
    pub(super) is_before: bool,
    /// Whether it is the new pass manager's.
    pub(super) is_new: bool,
    /// The pass's class if so, and otherwise its id.
    name: &'a str,
    /// What it ran on, if the line says.
    pub(super) function: Option<&'a str>,
}

impl<'a> Heading<'a> {
    pub(super) fn read(line: &'a str) -> Option<Self> {
        let rest = line.trim_start_matches(['#', ';', ' ']).strip_prefix("*** IR Dump ")?;
        let (time, title) = rest.split(" ***").next()?.split_once(' ')?;
        // `-print-changed` names the function under the old pass manager too.
        let title = title.trim_end_matches(" omitted because no change");
        let function = title.split_once(") on ").or(title.split_once(" on ")).map(|it| it.1);
        let title = title.find(") on ").map_or(title, |end| &title[..=end]);
        let class = title.split_once(" on ").and_then(|(pass, _)| pass.split('<').next());
        let class = class.filter(|class| !class.contains(' '));
        let title = if title.ends_with(')') { title } else { title.split(" on ").next()? };
        let name = class.unwrap_or(title.rsplit_once('(').map_or(title, |(_, id)| id.trim_end_matches(')')));
        Some(Self { is_before: time == "Before", is_new: class.is_some(), name, function })
    }

    /// Whether it only asks for an analysis or drops one.
    pub(super) fn is_bookkeeping(&self) -> bool {
        matches!(self.name, "RequireAnalysisPass" | "InvalidateAnalysisPass")
    }

    /// The pass's id. `bisected` is what bisection has just said of the pass, which may start with that.
    pub(super) fn id(&self, bisected: Option<&str>) -> String {
        if !self.is_new {
            return self.name.to_owned();
        }
        let class = self.name.strip_suffix("Pass").unwrap_or(self.name);
        let listed = IDS.iter().find(|(known, _)| *known == class).map(|(_, id)| *id);
        let said = bisected.and_then(|words| words.split(" on ").next());
        let said = said.filter(|id| !id.contains(|c: char| c == ' ' || c.is_uppercase()));
        listed.or(said).map_or_else(|| hyphenated(class), str::to_owned)
    }
}

/// A name in camel case as lower-case words. A run of capitals is a word.
fn hyphenated(name: &str) -> String {
    let (letters, mut words) = (name.chars().collect::<Vec<_>>(), String::new());
    for (index, letter) in letters.iter().enumerate() {
        let is_lower = |at: usize| letters.get(at).is_some_and(|it| it.is_lowercase());
        if index > 0 && letter.is_uppercase() && (is_lower(index - 1) || is_lower(index + 1)) {
            words.push('-');
        }
        words.extend(letter.to_lowercase());
    }
    words
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn both_pass_managers_give_the_same_ids() {
        for (title, bisected, id) in [
            ("SI Peephole SDWA (si-peephole-sdwa) ***:", None, "si-peephole-sdwa"),
            ("Some work on loops (loop-work) ***", None, "loop-work"),
            ("Some work on loops (loop-work) on k omitted because no change ***", None, "loop-work"),
            ("SIPeepholeSDWAPass on k ***", None, "si-peephole-sdwa"),
            ("SIInsertWaitcntsPass on f(int) ***", None, "si-insert-waitcnts"),
            ("MachineSinkingPass on k ***", Some("machine-sink on k"), "machine-sink"),
            ("SelectionDAGISelPass on k ***", None, "amdgpu-isel"),
        ] {
            assert_eq!(Heading::read(&format!("; *** IR Dump After {title}")).unwrap().id(bisected), id);
        }
    }
}
