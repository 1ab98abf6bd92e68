//! `check FILE.mir`.

use super::{misprint, only_row};
use crate::command::{Desk, ROOT, is_installed};

/// A function of one block, with some fields of its document.
fn function(name: &str, fields: &str, body: &str) -> String {
    let body: String = body.lines().map(|line| format!("    {}\n", line.trim())).collect();
    format!("---\nname: {name}\n{fields}\nbody: |\n  bb.0:\n{body}...\n")
}

/// The verdicts on a function under llc, and under one whose output a filter spoils.
fn verdicts(flags: &str, fields: &str, body: &str, spoiler: &str) -> [String; 2] {
    let desk = Desk::new();
    desk.write("a.mir", format!("# RUN: llc {flags} %s\n{}", function("f", fields, body)));
    misprint(&desk, "llc-22", &format!("/IR Dump After/,${spoiler}"));
    ["llc-22", "./misprinter"]
        .map(|llc| only_row(&desk, &format!("check a.mir --llc {llc}"))["verdict"].as_str().unwrap().into())
}

fn all_verdicts(desk: &Desk, words: &str) -> Vec<String> {
    let rows = desk.run(&format!("wavediff check {words} --json")).json();
    rows.iter().map(|row| row["verdict"].as_str().unwrap().to_owned()).collect()
}

const FOLD: &str = "-mtriple=amdgcn -mcpu=gfx900 -run-pass=si-fold-operands";
const SELECT: &str = "-mtriple=amdgcn -mcpu=gfx1030 -run-pass=instruction-select";
const LEGAL: &str = "legalized: true\nregBankSelected: true";

#[test]
fn a_function_is_held_to_what_its_passes_were_given() {
    if is_installed("llc-22") {
        let (desk, file) = (Desk::new(), format!("{ROOT}/examples/fold.mir"));
        let verdicts = |words: &str| all_verdicts(&desk, &format!("{words} --llc llc-22"));
        assert_eq!(verdicts(&file), ["mismatch", "match"]);
        assert_eq!(verdicts(&format!("{file} --llc-arg=-start-before=phi-node-elimination")), ["match"; 2]);
        // A pass may give an undefined register any value.
        let text = std::fs::read_to_string(&file).unwrap();
        desk.write("undefined.mir", text.replace("COPY $vgpr0\n", "IMPLICIT_DEF\n"));
        assert_eq!(verdicts("undefined.mir")[0], "inconclusive");
        desk.write("bare.mir", text.replace("# RUN", "#"));
        desk.run("wavediff check bare.mir --llc llc-22").expect(2, "give --llc-arg=-run-pass=NAME");
        desk.run("wavediff check bare.mir").expect(2, "takes --llc");
        desk.write("broken.mir", text.replace("S_MOV_B32", "S_MOVE"));
        desk.run("wavediff check broken.mir --llc llc-22").expect(2, "S_MOVE");
    }
}

#[test]
fn what_is_loaded_and_stored_is_not_shaped_like_an_address() {
    let body = |operation: &str| {
        format!(
            "%0:sgpr_64 = S_LOAD_DWORDX2_IMM $sgpr4_sgpr5, 0, 0
             %1:vgpr_32 = GLOBAL_LOAD_DWORD_SADDR %0, $vgpr0, 0, 0, implicit $exec
             %2:vgpr_32 = V_MOV_B32_e32 3, implicit $exec
             %3:vgpr_32 = {operation}, implicit $exec
             %4:vgpr_32 = V_LSHRREV_B32_e32 %2, %3, implicit $exec
             GLOBAL_STORE_DWORD_SADDR $vgpr0, %4, %0, 0, 0, implicit $exec
             S_ENDPGM 0"
        )
    };
    // As addresses, words would be positive, and their products as floats would be zero.
    let faults = [
        ("COPY %1", "s/V_LSHRREV_B32/V_ASHRREV_I32/"),
        ("V_MUL_F32_e32 %1, %1, implicit $mode", "s/V_MUL_F32/V_SUB_F32/"),
    ];
    for (operation, spoiler) in faults.into_iter().filter(|_| is_installed("llc-22")) {
        assert_eq!(verdicts(FOLD, "", &body(operation), spoiler), ["match", "mismatch"], "{operation}");
    }
}

#[test]
fn probes_give_inputs_and_results_across_allocation() {
    if is_installed("llc-22") {
        let body = "S_NOP 0, implicit-def undef %0.sub0:vreg_64
                    S_NOP 0, implicit-def %0.sub1
                    INLINEASM &\"; a value\", 1, implicit-def %1:vgpr_32
                    S_NOP 0, implicit %0
                    S_NOP 0, implicit %1";
        let flags = "-mtriple=amdgcn -mcpu=gfx900 -run-pass=greedy,virtregrewriter";
        assert_eq!(verdicts(flags, "tracksRegLiveness: true", body, "s/$vgpr2/$vgpr1/"), ["match", "mismatch"]);
    }
}

#[test]
fn a_function_without_an_end_is_judged_by_what_it_leaves() {
    if is_installed("llc-22") {
        let sum = "%0:vgpr(s32) = COPY $vgpr0\n%1:vgpr(s32) = COPY $vgpr1\n%2:vgpr(s32) = G_SMAX %0, %1\n";
        let spoiler = "s/V_MAX_I32/V_MAX_U32/";
        let fields = format!(
            "{LEGAL}\nregisters:\n  - {{ id: 9, class: _ }}\nliveins:\n  - {{ reg: '$sgpr4', virtual-reg: '%9' }}"
        );
        assert_eq!(verdicts(SELECT, &fields, &format!("{sum}$vgpr0 = COPY %2"), spoiler), ["match", "mismatch"]);
        let unused = "%0:sreg_32 = S_MOV_B32 5\n%1:vgpr_32 = V_MAX_I32_e64 %0, $vgpr0, implicit $exec";
        assert_eq!(verdicts(FOLD, "", unused, spoiler), ["match", "inconclusive"]);
    }
}

#[test]
fn only_the_bits_of_a_value_are_results() {
    if is_installed("llc-22") {
        let half = "%0:vgpr(s32) = COPY $vgpr0\n%1:vgpr(s16) = G_TRUNC %0\n%2:vgpr(s16) = G_MUL %1, %1\n";
        let spoiler = "s/V_MUL_LO_U16/V_MAX_U16/";
        assert_eq!(verdicts(SELECT, LEGAL, &format!("{half}S_ENDPGM 0, implicit %2"), spoiler), ["match", "mismatch"]);
        let widened = format!("{half}%3:vgpr(s32) = G_ANYEXT %2\n$vgpr0 = COPY %3");
        assert_eq!(verdicts(SELECT, LEGAL, &widened, spoiler), ["match", "inconclusive"]);
        // One form keeps the high half of its addend, and the other that of its result.
        let sum = "%0:vgpr_32 = COPY $vgpr2
                   %1:vgpr_32 = V_FMAC_F16_e32 $vgpr0, $vgpr1, %0, implicit $mode, implicit $exec
                   S_ENDPGM 0, implicit %1, implicit %0";
        let flags = "-mtriple=amdgcn -mcpu=gfx1030 -run-pass=twoaddressinstruction";
        assert_eq!(verdicts(flags, "", sum, "s/V_FMA_F16_gfx9/V_MED3_F16/"), ["match", "mismatch"]);
    }
}

#[test]
fn an_undefined_register_counts_as_an_input_while_the_passes_keep_it() {
    if is_installed("llc-22") {
        let body = "%0:vgpr_32 = IMPLICIT_DEF\n%1:sreg_32 = S_MOV_B32 5
                    %2:vgpr_32 = V_MUL_LO_U32_e64 %1, %0, implicit $exec\nS_ENDPGM 0, implicit %2";
        assert_eq!(verdicts(FOLD, "", body, "s/_e64 5/_e64 6/"), ["match", "inconclusive"]);
    }
}

#[test]
fn a_race_between_lanes_is_no_fault_of_a_pass() {
    if is_installed("llc-22") {
        // Each lane's second store goes where some other lane's first does. The filter has them change places.
        let body = "%0:sreg_32 = S_MOV_B32 48
                    %1:vgpr_32 = V_AND_B32_e64 %0, $vgpr0, implicit $exec
                    GLOBAL_STORE_DWORD_SADDR %1, $vgpr1, $sgpr0_sgpr1, 0, 0, implicit $exec
                    GLOBAL_STORE_DWORD_SADDR %1, $vgpr2, $sgpr0_sgpr1, 32, 0, implicit $exec";
        assert_eq!(verdicts(FOLD, "", body, "{/$vgpr1, /{h;d};/$vgpr2, /G}"), ["match", "inconclusive"]);
    }
}

#[test]
fn what_is_not_judged_gets_no_match() {
    if is_installed("llc-22") {
        let body = "$vgpr0 = GLOBAL_LOAD_DWORD $vgpr0_vgpr1, 0, 0, implicit $exec\nS_ENDPGM 0, implicit $vgpr0";
        let waits = "-mtriple=amdgcn -mcpu=gfx900 -run-pass=si-insert-waitcnts";
        assert_eq!(verdicts(waits, "", body, "s/x/x/")[0], "inconclusive");
        // An llc that prints nothing has not left the function as it is.
        assert_eq!(verdicts(FOLD, "", body, "d"), ["match", "inconclusive"]);
    }
}

#[test]
fn each_run_line_and_function_has_its_own_verdict() {
    if is_installed("llc-22") {
        let desk = Desk::new();
        let targets = ["-mtriple=amdgpu9.00", "-mtriple=amdgcn -mcpu=gfx1250", "-mtriple=amdgcn"];
        let lines = targets.map(|target| format!("# RUN: llc {target} -run-pass=legalizer %s\n")).concat();
        let good = function("good", "", "%0:_(s32) = COPY $vgpr0\n%1:_(s32) = G_CTLZ %0\n$vgpr0 = COPY %1");
        let bad = function("bad", "", "%0:_(s32) = COPY $vgpr0\n%1:_(s32) = G_FTANH %0\n$vgpr0 = COPY %1");
        desk.write("a.mir", format!("{lines}{bad}{good}"));
        let expected = ["refused", "match", "unsupported", "unsupported", "refused", "match"];
        assert_eq!(all_verdicts(&desk, "a.mir --llc llc-22"), expected);
        // llc takes the chip of a function's attribute.
        let module = "--- |\n  define void @good() \"target-cpu\"=\"gfx1030\" {\n    ret void\n  }\n...\n";
        desk.write("b.mir", format!("{module}{good}"));
        let words = "b.mir --llc llc-22 --llc-arg=-run-pass=legalizer";
        assert_eq!(all_verdicts(&desk, words), ["unsupported"]);
        assert_eq!(all_verdicts(&desk, &format!("{words} --mcpu gfx1030")), ["match"]);
    }
}
