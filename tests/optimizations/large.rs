//! Programs that are large in one way, so that the compiler takes the short cuts that keep its time linear.

use wavediff::{Builtin, Checker, Options, Source, Verdict};
use wavediff_compiler::compile;

#[track_caller]
fn assert_matches(text: &str) {
    let module = wavediff::ir::read(text).unwrap_or_else(|error| panic!("{error}\n{text}"));
    let options = Options::from_words(["--block=8", "--runs=1", "--verify"]).unwrap();
    let function = module.function_named("test").expect("every program defines @test");
    let report = Checker::new().check(Source::generated(&module), function, &Builtin, &options);
    assert_eq!(report.verdict, Verdict::Match, "{report}");
}

/// Loops that go round once, but for the outermost, which does so `trips` times. The result is a uniform value from
/// the innermost.
fn nest(depth: usize, trips: &str) -> String {
    let mut text = format!("define i32 @test(i32 %x, i32 inreg %u) {{\nentry:\n  %trips = and i32 {trips}, 3\n");
    text += "  %once = and i32 %u, 1\n  br label %head0\n";
    for level in 0..depth {
        let before = level.checked_sub(1).map_or("entry".into(), |outer| format!("head{outer}"));
        text += &format!("head{level}:\n  %i{level} = phi i32 [ 0, %{before} ], [ %next{level}, %latch{level} ]\n");
        text += &format!("  br label %head{}\n", level + 1);
    }
    let last = depth - 1;
    text += &format!("head{depth}:\n  %result = add i32 %i0, %i{last}\n  br label %latch{last}\n");
    for level in (0..depth).rev() {
        let (limit, after) =
            level.checked_sub(1).map_or(("%trips", "exit".into()), |outer| ("%once", format!("latch{outer}")));
        text += &format!("latch{level}:\n  %next{level} = add i32 %i{level}, 1\n");
        text += &format!("  %more{level} = icmp ult i32 %next{level}, {limit}\n");
        text += &format!("  br i1 %more{level}, label %head{level}, label %{after}\n");
    }
    text + "exit:\n  %odd = mul i32 %result, 3\n  ret i32 %odd\n}\n"
}

#[test]
fn deep_nests_keep_every_counter() {
    assert_matches(&nest(200, "%u"));
    assert_matches(&nest(200, "%x"));
}

#[test]
fn many_values_pass_many_branches() {
    let count = 300;
    let mut text = "define i32 @test(i32 %x) {\njoin0:\n  %sum0 = add i32 %x, 1\n".to_owned();
    text.extend((0..count).map(|at| format!("  %v{at} = mul i32 %x, {}\n", 2 * at + 3)));
    for at in 0..count {
        let next = at + 1;
        text += &format!(
            "  %c{at} = icmp slt i32 %v{}, 0\n  br i1 %c{at}, label %arm{at}, label %join{next}\n",
            count - next
        );
        text += &format!("arm{at}:\n  %part{at} = udiv i32 %v{at}, 3\n  %more{at} = xor i32 %sum{at}, %part{at}\n");
        text += &format!("  br label %join{next}\njoin{next}:\n");
        text += &format!("  %sum{next} = phi i32 [ %sum{at}, %join{at} ], [ %more{at}, %arm{at} ]\n");
    }
    assert_matches(&format!("{text}  ret i32 %sum{count}\n}}\n"));
}

#[test]
fn a_long_chain_of_calls_is_inlined_whole() {
    let link = |at: usize| {
        let call = format!("%rest = call i32 @f{}(i32 %odd)", at + 1);
        format!(
            "define internal i32 @f{at}(i32 %x) {{\n  %odd = mul i32 %x, 3\n  {call}\n  %r = xor i32 %rest, %x\n  ret i32 %r\n}}\n"
        )
    };
    let chain: String = (0..1000).map(link).collect();
    let ends = "define internal i32 @f1000(i32 %x) {\n  ret i32 %x\n}\n\
                define i32 @test(i32 %x) {\n  %r = call i32 @f0(i32 %x)\n  ret i32 %r\n}\n";
    let text = chain + ends;
    assert_matches(&text);
    let module = wavediff::ir::read(&text).unwrap();
    let compilation = compile(&module, &[module.function_named("test").unwrap()], &Default::default()).unwrap();
    assert!(!compilation.program.assembly().contains("s_getpc"));
}
