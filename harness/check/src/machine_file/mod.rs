//! Checks a `.mir` file: what some passes of llc make of each function is held to what they were given.

mod document;
mod inputs;
mod passes;
mod results;
mod trial;

use wavediff_isa::{Chip, Target};
use wavediff_mir::Function;

use self::document::MachineFile;
use self::passes::{Made, Passes};
use self::trial::Pair;
use crate::compilers::catch_panic;
use crate::each_pass::llc::require_release;
use crate::{Failure, Llc, Options, Report, Verdict};

const FIRST_PASS_FLAGS: [&str; 3] = ["run-pass", "start-before", "start-after"];
/// The passes that are there for waits, wait states and caches, which machine IR runs without.
const TIMING_PASSES: [&str; 7] = [
    "amdgpu-insert-delay-alu",
    "amdgpu-wait-sgpr-hazards",
    "post-RA-hazard-rec",
    "si-insert-hard-clauses",
    "si-insert-waitcnts",
    "si-memory-legalizer",
    "si-post-ra-bundler",
];

/// Whether the flags of llc say with which pass it is to start.
pub fn names_a_pass(options: &Options) -> bool {
    FIRST_PASS_FLAGS.iter().any(|name| options.llc_flag(name).is_some())
}

/// The chip that a file is compiled for. Where a `RUN:` line has a triple and no chip, that is the one that llc takes.
pub fn cpu(options: &Options) -> &str {
    let of_triple =
        options.llc_flag("mtriple").map(|triple| if triple.contains("amdhsa") { "gfx700" } else { "gfx600" });
    let named = options.llc_flag("mcpu").or(options.mcpu.as_deref()).or(options.chip_in_triple());
    named.or(of_triple).unwrap_or(Chip::default().name)
}

/// Gives each function that the options name a report, or each of the file if they name none.
///
/// The options must [name a pass](names_a_pass). It is an error if llc cannot read the file.
pub fn check(text: &str, llc: &Llc, options: &Options) -> Result<Vec<Report>, String> {
    require_release(llc)?;
    let is_wanted = |name: &&str| {
        options.functions.is_empty() || options.functions.iter().any(|it| it.trim_start_matches('@') == *name)
    };
    let target = match target(options) {
        Ok(target) => target,
        // Another `RUN:` line may be for a chip that is known.
        Err(failure) => {
            let names = MachineFile(text).functions().map(|it| it.0).filter(is_wanted);
            return Ok(names.map(|name| report(name, |_| Err(failure.clone()))).collect());
        }
    };
    let passes = Passes::new(llc, MachineFile(text), options, target);
    let given = passes.given().map_err(|it| it.reason)?;
    let (names, listings): (Vec<_>, Vec<_>) =
        given.listings.iter().map(|(name, listing)| (&**name, listing)).filter(|it| is_wanted(&it.0)).unzip();
    let judge = |((name, listing), made): ((&&str, &String), Result<Made, Failure>)| {
        report(name, |report| judge(MachineFile(&given.text), listing, &made?, (target, options), report))
    };
    Ok(names.iter().zip(listings).zip(passes.made(&names)).map(judge).collect())
}

fn unsupported(why: impl std::fmt::Display) -> Failure {
    Failure::new(Verdict::Unsupported, why)
}

fn target(options: &Options) -> Result<Target, Failure> {
    let named = cpu(options).parse::<Target>().map_err(unsupported)?;
    let asked = options.llc_flags("mattr").fold(named, |it, list| it.with_features(&list.to_lowercase()));
    asked.with_wave_size(options.wave_size.unwrap_or(asked.wave_size)).map_err(unsupported)
}

fn report(function: &str, judge: impl FnOnce(&mut Report) -> Result<(), Failure>) -> Report {
    let mut report = Report::new(function);
    catch_panic(Verdict::Unsupported, "wavediff itself", || judge(&mut report)).unwrap_or_else(|it| report.fail(it));
    report
}

fn judge(
    file: MachineFile<'_>,
    listing: &str,
    made: &Made,
    (target, options): (Target, &Options),
    report: &mut Report,
) -> Result<(), Failure> {
    let before = Function::read(listing).map_err(unsupported)?;
    let after = Function::read(made.listing.as_deref().unwrap_or(listing)).map_err(unsupported)?;
    // llc goes by a function's attributes before its own flags.
    let own_cpu = file.attribute(before.name(), "target-cpu");
    if let Some(own) = own_cpu.filter(|own| Chip::from_name(own).ok() != Some(target.chip)) {
        return Err(unsupported(format!("its target-cpu is {own}; give --mcpu={own}")));
    }
    let features = file.attribute(before.name(), "target-features").unwrap_or_default();
    let target = target.with_features(features);
    report.wave_size = Some(target.wave_size.lanes());
    if after.has_failed_selection() {
        return Err(Failure::new(Verdict::Refused, "GlobalISel gives up on it"));
    } else if made.listing.is_none() {
        report.note("the passes leave it as it is");
    }
    let flat_scratch = options.llc_flags("mattr").chain([features]).any(|it| it.contains("+enable-flat-scratch"));
    Pair { target, mode: file.mode(before.name()), flat_scratch, options, functions: [before, after].map(Into::into) }
        .judge(report)?;
    judge_timing(made, options, report)
}

/// Equal results say nothing of a pass that is only there for timing.
fn judge_timing(made: &Made, options: &Options, report: &mut Report) -> Result<(), Failure> {
    let Some(pass) = made.passes.iter().find(|it| TIMING_PASSES.contains(&&***it)) else { return Ok(()) };
    let gap = format!("waits, wait states and caches are not judged in machine IR, and {pass} is there for them");
    let named: Vec<&str> = options.llc_flags("run-pass").flat_map(|list| list.split(',')).collect();
    if !named.is_empty() && named.iter().all(|it| TIMING_PASSES.contains(it)) {
        return Err(Failure::new(Verdict::Inconclusive, format!("the results agree, but {gap}")));
    }
    report.note(&gap);
    Ok(())
}
