//! The pass that leaves machine IR which is not valid. The pass that fails on such code is often a much later one.

use wavediff_check::Llc;
use wavediff_check::each_pass::llc::transcript::{Transcript, messages};

use super::Suspect;
use super::bisection::suspect;
use crate::Specimen;

const COMPLAINT: &str = "*** Bad machine code: ";
/// The first pass that asks for the encodings of instructions.
const MEASURER: &str = "branch-relaxation";

/// The pass whose work llc dies or hangs on, if that is not valid.
pub(super) fn behind_crash(
    specimen: &Specimen,
    llc: &Llc,
    transcript: &Transcript,
    evidence: &mut Vec<String>,
) -> Option<Suspect> {
    transcript.stages.last().filter(|it| it.is_machine_code)?;
    first_invalid(specimen, llc, evidence).or_else(|| {
        transcript.unfinished.as_ref().filter(|it| it.id == MEASURER)?;
        Some(suspect(transcript, first_illegal(specimen, transcript, evidence)?))
    })
}

/// The pass after which llc's own verifier first complains.
fn first_invalid(specimen: &Specimen, llc: &Llc, evidence: &mut Vec<String>) -> Option<Suspect> {
    let flags = ["-verify-machineinstrs", "-print-after-all", "-opt-bisect-limit=-1"];
    let text = messages(&specimen.job(&specimen.options).ok()?, llc, &flags)?;
    let (before, complaint) = text.split_once(COMPLAINT)?;
    // The verifier prints the function once more, under the name of the pass that it follows.
    let transcript = Transcript::parse(before.rsplit_once("\n# After ")?.0.trim_end());
    let is_suspect = |&index: &usize| transcript.stages[index].is_machine_code && transcript.has_effect(index);
    let index = (0..transcript.stages.len()).rfind(is_suspect)?;
    let complaint = complaint.lines().next()?.trim_end_matches([' ', '*', '.']);
    evidence.push(format!("-verify-machineinstrs accepts the code until this pass, and then says: {complaint}."));
    Some(suspect(&transcript, index))
}

/// The stage from which on the code has an instruction that the chip cannot encode.
pub(super) fn first_illegal(specimen: &Specimen, transcript: &Transcript, evidence: &mut Vec<String>) -> Option<usize> {
    let target = specimen.job(&specimen.options).ok()?.target;
    let title = |index: usize| transcript.stages[index].code.split(':').next();
    let last = transcript.stages.iter().rposition(|it| it.is_machine_code)?;
    let (opcode, _) = *transcript.stages[last].illegal_instructions(target).first()?;
    let own_stages = (0..=last).rev().filter(|&index| title(index) == title(last) && transcript.has_effect(index));
    let holds = |index: usize| {
        let mut illegal = transcript.stages[index].illegal_instructions(target).into_iter();
        Some((index, illegal.find(|it| it.0 == opcode)?.1))
    };
    let (index, instruction) = own_stages.map_while(holds).last()?;
    evidence
        .push(format!("From this pass on there is an instruction that the chip has no encoding for: {instruction}."));
    Some(index)
}
