use super::*;

const BARRIER: &str = "call void @llvm.amdgcn.s.barrier()";

fn races(body: &str, grid: u32, block: u32) -> bool {
    let end = launch(body, grid, block).end;
    assert!(end == End::Finished || kind(&end) == Some(UndefinedKind::Race), "{end}");
    end != End::Finished
}

/// Each work-item puts its id in LDS, and after `between` takes that of the one whose id differs by `flipped`.
fn exchange(between: &str, flipped: u32) -> String {
    format!(
        "%mine = getelementptr i32, ptr addrspace(3) @lds, i32 %id; store i32 %id, ptr addrspace(3) %mine; {between}
        %other = xor i32 %id, {flipped}; %theirs = getelementptr i32, ptr addrspace(3) @lds, i32 %other
        %x = load i32, ptr addrspace(3) %theirs; store i32 %x, ptr addrspace(1) %own"
    )
}

#[test]
fn a_race_names_both_accesses() {
    let end = launch(&exchange("%unused = add i32 0, 0", 64), 128, 128).end;
    assert_eq!(
        end.to_string(),
        "data race at @f line 7, group 0,0,0, wave 1, lane 0, with the access at @f line 11, lane 0"
    );
    let end =
        launch("%x = load i32, ptr addrspace(1) %a; %y = add i32 %x, 1; store i32 %y, ptr addrspace(1) %a", 2, 2).end;
    assert_eq!(end.to_string(), "data race at @f line 8, lane 0, with the access at @f line 6, lane 1");
}

#[test]
fn barriers_order_waves_and_fences_order_lanes() {
    let run = launch(&exchange(BARRIER, 64), 128, 128);
    assert_eq!((run.word(3), run.word(67), run.end), (Some(67), Some(3), End::Finished));
    let fence = r#"fence syncscope("wavefront") acq_rel"#;
    assert!(races(&exchange("%unused = add i32 0, 0", 1), 64, 64));
    assert!(!races(&exchange(fence, 1), 128, 128));
    assert!(races(&exchange(fence, 64), 128, 128));
    let across_groups = "%group = call i32 @llvm.amdgcn.workgroup.id.x(); store i32 %group, ptr addrspace(1) %own";
    assert!(races(&format!("{BARRIER}; {across_groups}; {BARRIER}"), 128, 64));
}

#[test]
fn only_stores_that_can_change_a_result_race() {
    assert!(races("store i32 %id, ptr addrspace(1) %a", 2, 2));
    assert!(!races("store i32 7, ptr addrspace(1) %a; %x = load i32, ptr addrspace(1) %a", 256, 128));
    assert!(!races("store volatile i32 7, ptr addrspace(1) %a; store volatile i32 8, ptr addrspace(1) %a", 64, 64));
    assert!(!races(
        "%p = getelementptr i8, ptr addrspace(1) %a, i32 %id; %x = trunc i32 %id to i8
        store i8 %x, ptr addrspace(1) %p",
        64,
        64
    ));
    assert!(races(
        "%x = load i32, ptr addrspace(1) %own; %p = getelementptr i8, ptr addrspace(1) %own, i32 7
        store i8 1, ptr addrspace(1) %p",
        2,
        2
    ));
}

#[test]
fn parameters_that_are_only_read_or_only_written_race_where_they_meet() {
    // `%b` reaches word `%id + shift` of `%a`, as it would if the two arguments overlapped.
    let through_b = |shift: u32| {
        let back = BUFFERS[1] - BUFFERS[0];
        format!(
            "%start = getelementptr i8, ptr addrspace(1) %b, i64 -{back}; %at = add i32 %id, {shift}; %new = add i32 %id, 100
            %p = getelementptr i32, ptr addrspace(1) %start, i32 %at"
        )
    };
    let (load, store) = ("%x = load i32, ptr addrspace(1) %p", "store i32 %new, ptr addrspace(1) %own");
    let second_store = "store i32 99, ptr addrspace(1) %p";
    for accesses in [[load, store], [store, load], [store, second_store]].map(|pair| pair.join("; ")) {
        let races_at = |shift| races(&format!("{}; {accesses}", through_b(shift)), 64, 64);
        assert_eq!([0, 1, 63, 64].map(races_at), [false, true, true, false], "{accesses}");
    }
    let run =
        launch(&format!("{}; {load}; %y = mul i32 %x, 3; store i32 %y, ptr addrspace(1) %own", through_b(0)), 64, 64);
    assert_eq!((run.word(5), run.end), (Some(15), End::Finished));
}

#[test]
fn a_lane_that_misses_a_barrier_may_only_leave() {
    let skipping = format!(
        "%c = icmp eq i32 %id, 1; br i1 %c, label %after, label %wait; wait:; {BARRIER}; br label %after; after:"
    );
    assert_eq!(launch(&skipping, 128, 128).end, End::Finished);
    let run = launch(&format!("{skipping}; store i32 0, ptr addrspace(1) %own"), 128, 128);
    assert_eq!(kind(&run.end), Some(UndefinedKind::DivergentBarrier));
}

#[test]
fn one_work_item_sees_each_atomic_exactly() {
    let target = "%p = getelementptr i32, ptr addrspace(1) %a, i32 5";
    for (operation, by, after) in [
        ("sub", 7, -2),
        ("nand", 4, -5),
        ("min", -1, -1),
        ("umin", -1, 5),
        ("uinc_wrap", 5, 0),
        ("uinc_wrap", 6, 6),
        ("udec_wrap", 3, 3),
        ("udec_wrap", 5, 4),
        ("usub_cond", 6, 5),
        ("usub_sat", 6, 0),
        ("xchg", 9, 9),
    ] {
        let run = launch(
            &format!(
                "{target}; %x = atomicrmw {operation} ptr addrspace(1) %p, i32 {by} monotonic
                store i32 %x, ptr addrspace(1) %a"
            ),
            1,
            1,
        );
        assert_eq!((run.word(0), run.word(5)), (Some(5), Some(after as u32)), "{operation}");
    }
    for (exchange, after) in [
        ("ptr addrspace(1) %p, i32 5", Some(9)),
        ("ptr addrspace(1) %p, i32 4", Some(5)),
        ("weak ptr addrspace(1) %p, i32 5", None),
    ] {
        assert_eq!(
            launch(&format!("{target}; %x = cmpxchg {exchange}, i32 9 monotonic monotonic"), 1, 1).word(5),
            after
        );
    }
}

#[test]
fn contended_atomics_leave_a_fixed_word_only_if_they_commute() {
    let on_first = |rest: &str| launch(&rest.replace("%A", "ptr addrspace(1) %a"), 256, 128).word(0);
    assert_eq!(on_first("%x = atomicrmw add %A, i32 %id monotonic"), Some(127 * 128));
    assert_eq!(on_first("%x = atomicrmw uinc_wrap %A, i32 99 monotonic"), Some(56));
    assert_eq!(on_first("%x = atomicrmw fadd %A, float 0.5 monotonic"), Some(128f32.to_bits()));
    assert_eq!(on_first("%x = atomicrmw fadd %A, float 0x3FB99999A0000000 monotonic"), None);
    assert_eq!(on_first("%x = cmpxchg %A, i32 0, i32 3 monotonic monotonic"), Some(3));
    assert_eq!(on_first("%x = atomicrmw xchg %A, i32 %id monotonic"), None);
    assert_eq!(on_first("%x = atomicrmw add %A, i32 1 monotonic; %y = atomicrmw xor %A, i32 1 monotonic"), None);
}

#[test]
fn what_a_contended_atomic_returns_is_left_out_even_for_the_first() {
    let ticket =
        "%group = call i32 @llvm.amdgcn.workgroup.id.x(); %x = atomicrmw add ptr addrspace(1) %b, i32 1 monotonic
        %p = getelementptr i32, ptr addrspace(1) %a, i32 %group; store i32 %x, ptr addrspace(1) %p";
    assert_eq!(launch(ticket, 1, 1).word(0), Some(0));
    let run = launch(ticket, 2, 1);
    assert_eq!((run.word(0), run.end), (None, End::Finished));
    let own = "%p = getelementptr i32, ptr addrspace(1) %b, i32 %id
        %x = atomicrmw add ptr addrspace(1) %p, i32 1 monotonic; store i32 %x, ptr addrspace(1) %own";
    assert_eq!(launch(own, 64, 64).word(9), Some(9));
}

#[test]
fn atomics_race_outside_their_scope_and_with_plain_accesses() {
    let add = r#"%x = atomicrmw add ptr addrspace(1) %a, i32 1 syncscope("workgroup") monotonic"#;
    assert!(!races(add, 128, 128));
    assert!(races(add, 128, 64));
    assert!(races(&format!("{add}; %y = load i32, ptr addrspace(1) %a"), 2, 2));
    assert!(!races(&format!("{add}; {BARRIER}; %y = load i32, ptr addrspace(1) %a"), 128, 128));
}

#[test]
fn groups_that_run_apart_are_joined_unless_they_meet() {
    let run = |from: &str, groups: std::ops::Range<u64>| {
        let module = module(&format!(
            "define amdgpu_kernel void @f(ptr addrspace(1) %p) {{
              %group = call i32 @llvm.amdgcn.workgroup.id.x()
              %from = {from}
              %source = getelementptr i32, ptr addrspace(1) %p, i32 %from
              %word = load i32, ptr addrspace(1) %source
              %target = getelementptr i32, ptr addrspace(1) %p, i32 %group
              store i32 %word, ptr addrspace(1) %target
              ret void
            }}"
        ));
        let (arguments, mut memory) = ([BUFFERS[0].to_le_bytes().to_vec()], memory());
        let mut launch = Launch::new([4, 1, 1], [1; 3], &arguments);
        launch.groups = Some(&groups);
        let outcome = Interpreter::new(&module).launch(module.function_named("f").unwrap(), &launch, &mut memory, None);
        assert_eq!(outcome.end, End::Finished);
        memory
    };
    let mut joined = run("add i32 %group, 8", 2..4);
    assert!(joined.absorb(run("add i32 %group, 8", 0..2)));
    assert_eq!(joined.written(), run("add i32 %group, 8", 0..4).written());
    assert!(!run("add i32 %group, 2", 2..4).absorb(run("add i32 %group, 2", 0..2)));
}
