//! Real llc miscompiles, buried and dug out again.

use std::process::Command;
use std::time::Instant;

use serde_json::Value;
use wavediff::triage::{Ruling, Specimen, Subject, Triage};
use wavediff::{Llc, Options};

use crate::padding::bury;
use crate::{Desk, has, miscompile};

/// For each case, the instruction that its evidence holds to be wrong, and the pass that its fix changed. Both are
/// model-labelled, from the evidence and the pull request. All of instruction selection counts as one pass.
const ANSWERS: [(&str, &str, &str); 18] = [
    ("bitop3-shared-subexpression", "v_bitop3_b32", "amdgpu-isel"),
    ("carry-out-of-folded-add", "v_addc_co_u32", "amdgpu-isel"),
    ("dot4-chain-through-xor", "v_dot4_u32_u8", "amdgpu-isel"),
    ("dot4-wrong-source-dword", "v_perm_b32", "amdgpu-isel"),
    ("fptrunc-fmul-mix-loses-negative-zero", "v_fma_mixlo_f16", "amdgpu-isel"),
    ("frem-through-rounded-quotient", "v_trunc_f32", "amdgpu-isel"),
    ("gisel-ballot-keeps-inactive-lanes", "v_cmp_gt_u32", "instruction-select"),
    ("gisel-bfe-width-32", "v_bfe_u32", "instruction-select"),
    ("gisel-temporal-divergence-in-sgpr", "v_mov_b32", "instruction-select"),
    ("machine-sink-out-of-divergent-loop", "v_add_u32", "machine-sink"),
    ("packed-i16-inline-constant", "v_pk_sub_u16", "si-fold-operands"),
    ("sdiv-narrow-result-resigned", "v_bfe_i32", "amdgpu-codegenprepare"),
    ("sdiv64-int32-min-by-minus-one", "v_ashrrev_i32", "amdgpu-codegenprepare"),
    ("sdwa-ashr-i16-zext", "v_xor_b32_sdwa", "si-peephole-sdwa"),
    ("select-fcmp-one-passes-nan", "v_cndmask_b32", "amdgpu-isel"),
    ("set-inactive-taken-as-uniform", "v_mov_b32", "the uniformity analysis"),
    ("udiv-float-path-negative-dividend", "v_and_b32", "amdgpu-isel"),
    ("wave-reduce-add-of-constant", "v_add_u32", "constant folding"),
];

/// What a triage of a buried case gives.
struct Dug {
    report: Value,
    /// The instructions of the case before it was buried.
    before: u64,
    /// Whether every good release gets the reduced case right.
    still_passes: bool,
    wall_seconds: f64,
    cpu_seconds: f64,
}

impl Dug {
    /// Where an instruction stands among those that the report puts first, from 1.
    fn rank(&self, mnemonic: &str) -> Option<usize> {
        let leading = self.report["leading"].as_array().unwrap();
        assert!(leading.len() <= 10);
        let mnemonic = mnemonic.trim_end_matches("_e32").trim_end_matches("_e64");
        leading.iter().position(|it| it["instruction"].as_str().unwrap().starts_with(mnemonic)).map(|index| index + 1)
    }

    fn size(&self, key: &str) -> u64 {
        self.report["instructions"][key].as_u64().unwrap()
    }
}

fn comment<'a>(program: &'a str, key: &str) -> &'a str {
    program.lines().find_map(|line| line.strip_prefix(&format!("; {key}:"))).unwrap()
}

/// The processor time of a shell's children, from the last line that its `times` prints.
fn seconds_in(output: &str) -> f64 {
    let times =
        output.lines().last().unwrap().split(' ').map(|time| time.trim_end_matches('s').split_once('m').unwrap());
    times.map(|(minutes, seconds)| 60.0 * minutes.parse::<f64>().unwrap() + seconds.parse::<f64>().unwrap()).sum()
}

fn dig(name: &str) -> Option<Dug> {
    let program = miscompile(name);
    let releases = |key| comment(&program, key).split_whitespace().map(|it| format!("llc-{it}")).collect::<Vec<_>>();
    let (bad, good) = (releases("bad llc").pop().unwrap(), releases("good llc"));
    if !good.iter().chain([&bad]).all(|llc| has(llc)) {
        return None;
    }
    let (desk, start) = (Desk::new(&bury(&program, 1)), Instant::now());
    let mut shell = Command::new("sh");
    shell.current_dir(desk.path("")).args(["-c", r#""$0" triage case.ll --out out --llc "$1"; times"#]);
    let output = shell.args([env!("CARGO_BIN_EXE_wavediff"), &bad]).output().unwrap();
    let (wall_seconds, cpu_seconds) =
        (start.elapsed().as_secs_f64(), seconds_in(&String::from_utf8_lossy(&output.stdout)));
    let report: Value = serde_json::from_str(&desk.read("out/report.json")).unwrap();
    assert_eq!(desk.status(&format!("check out/reduced.ll --llc {bad}")), 1);
    assert!(desk.read("out/reduced.ll").lines().last().unwrap().starts_with(&format!("; reduced with {bad}")));
    let still_passes = good.iter().all(|good| desk.status(&format!("check out/reduced.ll --llc {good}")) == 0);
    let before = Specimen::read(program.clone(), "k", &Options::default()).unwrap().instructions() as u64;
    let dug = Dug { report, before, still_passes, wall_seconds, cpu_seconds };
    assert!(dug.size("original") >= before + 300);
    Some(dug)
}

/// Digs out a case, and expects its answers and the first wrong value of the buried program with its maker.
fn expect(name: &str, can_be_skipped: bool, [value, expected, actual, maker]: [&str; 4]) {
    let Some(dug) = dig(name) else { return };
    let (report, &(_, instruction, pass)) = (&dug.report, ANSWERS.iter().find(|it| it.0 == name).unwrap());
    assert!(dug.size("reduced") <= dug.before && dug.still_passes, "{report:#}");
    assert_eq!((&report["blame"], &report["pass"]), (&"compiler".into(), &pass.into()), "{report:#}");
    assert_eq!(report["suspect"]["can_be_skipped"], can_be_skipped);
    assert_ne!(report["suspect"]["before"], report["suspect"]["after"]);
    assert!(dug.rank(instruction).is_some_and(|rank| rank <= 3), "{:#}", report["leading"]);
    let first = &report["original_location"]["value"];
    assert!(first["text"].as_str().unwrap().starts_with(value), "{first}");
    assert_eq!([&first["expected"], &first["actual"]], [expected, actual]);
    let first = report["original_location"]["slice"][0]["instruction"].as_str().unwrap();
    assert!(first.starts_with(maker), "{first}");
}

#[test]
fn an_ir_pass_is_found_by_the_interpreter() {
    // In the buried program, the false sign extension is folded into the multiplication that follows.
    expect("sdiv-narrow-result-resigned", true, ["%r = sdiv", "0x8000", "0xffff8000", "v_mul_i32_i24_sdwa"]);
}

#[test]
fn a_machine_pass_is_found_by_its_stage() {
    expect("machine-sink-out-of-divergent-loop", true, ["%sum = add", "0x3", "0x51", "v_add_u32"]);
}

#[test]
fn selection_is_said_to_be_unskippable() {
    expect("fptrunc-fmul-mix-loses-negative-zero", false, ["%h = fptrunc", "0x8000", "0x0", "v_fma_mixlo_f16"]);
}

#[test]
fn a_budget_ends_the_reduction_but_not_the_search_for_the_pass() {
    if has("llc-22") {
        let subject = Subject::Llc(Llc::find("llc-22", std::time::Duration::from_secs(60)).unwrap());
        let specimen = Specimen::read(miscompile("wave-reduce-add-of-constant"), "k", &Options::default()).unwrap();
        let mut triage = Triage::new(&subject);
        triage.budget = Some(0);
        let diagnosis = triage.classify(Ruling::new(specimen, &subject));
        assert_eq!(diagnosis.reduced.instructions(), 8);
        assert_eq!(diagnosis.cause().unwrap().to_string(), "wrong result in early-cse: add, amdgcn.wave.reduce.add");
    }
}

#[test]
fn the_interpreter_follows_llc_through_its_control_flow_intrinsics() {
    if has("llc-15") {
        let report = Desk::new(&miscompile("machine-sink-out-of-divergent-loop")).triage("--llc llc-15", 1);
        assert!(report["suspect"]["before"].as_str().unwrap().contains("SI_IF_BREAK"));
        assert_eq!(report["suspect"]["evidence"][0], "The interpreter finds the IR right after llc's last IR pass.");
    }
}

/// Gives the figures for triage in `docs/results.md`. `CASES=a,b` takes only the cases whose names start so.
#[test]
#[ignore = "takes minutes"]
fn every_case_is_dug_out() {
    let is_wanted =
        |name: &str| std::env::var("CASES").ok().is_none_or(|it| it.split(',').any(|it| name.starts_with(it)));
    let (mut failed, mut cases, mut shown, mut named) = (Vec::new(), 0, 0, 0);
    for (name, instruction, pass) in ANSWERS.into_iter().filter(|it| is_wanted(it.0)) {
        let Some(dug) = dig(name) else { return };
        let program = miscompile(name);
        let words = comment(&program, "evidence").split(": ").next().unwrap().split([' ', ',', ';']);
        let all: Vec<&str> = words.filter(|word| word.starts_with("v_") || word.starts_with("s_")).collect();
        let held = all.iter().filter(|word| dug.rank(word).is_some()).count();
        let rank = dug.rank(instruction).map_or("none".into(), |rank| rank.to_string());
        let (found, [buried, reduced]) =
            (dug.report["pass"].as_str().unwrap_or("none"), ["original", "reduced"].map(|it| dug.size(it)));
        print!("| {name} | {} | {buried} | {reduced} | {:.0} | {:.1} ", dug.before, dug.wall_seconds, dug.cpu_seconds);
        println!("| `{instruction}` | {rank} | {held} of {} | `{found}` |", all.len());
        failed.extend((reduced > dug.before || !dug.still_passes).then_some(name));
        cases += 1;
        shown += usize::from(dug.rank(instruction).is_some());
        named += usize::from(found == pass || (found, pass) == ("regbankselect", "instruction-select"));
    }
    println!("Of {cases} cases, {shown} show their instruction and {named} name the pass that was fixed.");
    assert!(failed.is_empty() && 10 * shown >= 9 * cases && 10 * named >= 8 * cases, "{failed:?}");
}
