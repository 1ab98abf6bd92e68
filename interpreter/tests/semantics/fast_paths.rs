//! The fast paths give what the definitions give, on the edges of each width and on operands that are open.

use wavediff_interpreter::Options;

use crate::{call_with, function};

/// `%a` and `%b` of an integer type. The 64 lanes hold every pair of eight values.
fn operands(width: u32, values: [u64; 8], opened: &str) -> String {
    let list = values.map(|value| format!("i64 {}", value as i64)).join(", ");
    let cast = if width == 64 { "bitcast" } else { "trunc" };
    format!(
        "%i = and i32 %id, 7; %j = lshr i32 %id, 3
         %x = extractelement <8 x i64> <{list}>, i32 %i; %y = extractelement <8 x i64> <{list}>, i32 %j
         %o = {opened}; %a = {cast} i64 %o to i{width}; %b = {cast} i64 %y to i{width}"
    )
}

#[track_caller]
fn assert_same(ty: &str, body: &str) {
    let mut plain = Options::default();
    plain.fast_paths = false;
    let [fast, plain] =
        [Options::default(), plain].map(|options| call_with(&function(ty, body, ""), u64::MAX, options));
    assert_eq!((fast.end, fast.returned), (plain.end, plain.returned), "{body}");
}

#[test]
fn integer_operations() {
    let binary =
        ["add", "sub", "mul", "shl"].into_iter().flat_map(|op| ["", "nuw", "nsw"].map(|flag| format!("{op} {flag}")));
    let others = ["lshr", "lshr exact", "ashr", "ashr exact", "and", "or", "or disjoint", "xor"].map(String::from);
    let binary: Vec<String> = binary.chain(others).collect();
    let openings = ["add i64 %x, 0", "add nuw i64 %x, 1", "and i64 undef, 5", "or i64 %x, undef"];
    for (width, opened) in [1, 7, 16, 32, 33, 64].into_iter().flat_map(|width| openings.map(|opened| (width, opened))) {
        let (ty, sign) = (&format!("i{width}"), 1u64 << (width - 1));
        let start = operands(width, [0, 1, 3, u64::from(width) - 1, sign - 1, sign, sign | 5, u64::MAX], opened);
        let same = |result: &str, line: String| assert_same(result, &format!("{start}; {line}"));
        for op in &binary {
            same(ty, format!("%r = {op} {ty} %a, %b"));
            same(ty, format!("%r = {op} {ty} %a, 1"));
        }
        for op in ["udiv", "udiv exact", "sdiv", "sdiv exact", "urem", "srem"] {
            same(ty, format!("%e = and {ty} %b, -2; %d = or {ty} %e, 4; %r = {op} {ty} %a, %d"));
        }
        for predicate in ["eq", "ne", "ugt", "uge", "ult", "ule", "sgt", "sge", "slt", "sle"] {
            for flag in ["", "samesign"] {
                same("i1", format!("%r = icmp {flag} {predicate} {ty} %a, %b"));
            }
        }
        for name in
            ["smin", "umin", "smax", "umax", "sadd.sat", "uadd.sat", "ssub.sat", "usub.sat", "sshl.sat", "ushl.sat"]
        {
            same(ty, format!("%r = call {ty} @llvm.{name}({ty} %a, {ty} %b)"));
        }
        for name in ["sadd", "uadd", "ssub", "usub", "smul", "umul"] {
            let pair = format!("{{{ty}, i1}}");
            same(&pair, format!("%r = call {pair} @llvm.{name}.with.overflow({ty} %a, {ty} %b)"));
        }
        for (name, flag) in ["abs", "ctlz", "cttz"].into_iter().flat_map(|name| [(name, true), (name, false)]) {
            same(ty, format!("%r = call {ty} @llvm.{name}({ty} %a, i1 {flag})"));
        }
        for name in ["ctpop", "bitreverse"].into_iter().chain((width % 16 == 0).then_some("bswap")) {
            same(ty, format!("%r = call {ty} @llvm.{name}({ty} %a)"));
        }
        for name in ["fshl", "fshr"] {
            same(ty, format!("%r = call {ty} @llvm.{name}({ty} %a, {ty} 85, {ty} %b)"));
        }
        for name in ["scmp", "ucmp"] {
            same("i8", format!("%r = call i8 @llvm.{name}({ty} %a, {ty} %b)"));
        }
        let (casts, to) = if width > 8 {
            (["trunc", "trunc nuw", "trunc nsw"], "i8")
        } else {
            (["zext", "zext nneg", "sext"], "i40")
        };
        casts.into_iter().for_each(|cast| same(to, format!("%r = {cast} {ty} %a to {to}")));
    }
}

#[test]
fn float_operations() {
    let singles = [0.0, -0.0, 1.0, -0.1, f32::MAX, f32::MIN_POSITIVE / 2.0, f32::INFINITY, f32::NAN];
    let doubles = [0.0, -0.0, 1.0, -0.1, f64::MAX, f64::MIN_POSITIVE / 2.0, f64::INFINITY, f64::NAN];
    for (ty, width, values) in
        [("float", 32, singles.map(|it| it.to_bits().into())), ("double", 64, doubles.map(f64::to_bits))]
    {
        let start = operands(width, values, "add i64 %x, 0");
        let start = format!("{start}; %p = bitcast i{width} %a to {ty}; %q = bitcast i{width} %b to {ty}");
        for op in ["fadd", "fsub", "fmul", "fdiv"] {
            assert_same(ty, &format!("{start}; %r = {op} {ty} %p, %q"));
        }
        assert_same(ty, &format!("{start}; %r = call {ty} @llvm.fma({ty} %p, {ty} %q, {ty} %p)"));
        for predicate in wavediff_ir::FloatPredicate::ALL {
            assert_same("i1", &format!("{start}; %r = fcmp {} {ty} %p, %q", predicate.keyword()));
        }
    }
}

#[test]
fn float_operations_on_ranges() {
    let values = [0.0, 1.0, -0.1, 3e4, 7e-5, f32::MAX / 1.5, f32::MIN_POSITIVE * 1.5, -1.000_001];
    let start = operands(32, values.map(|it| it.to_bits().into()), "add i64 %x, 0");
    for (ty, cast) in [("half", "fptrunc"), ("bfloat", "fptrunc"), ("float", "bitcast"), ("double", "fpext")] {
        let convert = |to: &str, from: &str| {
            format!("%{to}0 = bitcast i32 %{from} to float; %{to} = {cast} float %{to}0 to {ty}")
        };
        let widened = format!("%p = fmul {ty} %e, 1.0, !fpmath !{{float 9.0}}");
        let start = format!("{start}; {}; {}; {widened}", convert("e", "a"), convert("q", "b"));
        for flags in ["", "nnan ninf nsz", "fast"] {
            let same = |result: &str, line: String| assert_same(result, &format!("{start}; %r = {line}"));
            for operands in
                [format!("%p, {ty} %q"), format!("%q, {ty} %p"), format!("%p, {ty} %p"), format!("%e, {ty} %q")]
            {
                for op in ["fadd", "fsub", "fmul", "fdiv"] {
                    same(ty, format!("{op} {flags} {ty} {}", operands.replace(ty, "")));
                }
                for name in ["minnum", "maxnum"] {
                    same(ty, format!("call {flags} {ty} @llvm.{name}({ty} {operands})"));
                }
                same(ty, format!("call {flags} {ty} @llvm.fma({ty} {operands}, {ty} %p)"));
            }
            let (cast, to) = if matches!(ty, "half" | "bfloat") { ("fpext", "float") } else { ("fptrunc", "half") };
            same(to, format!("{cast} {flags} {ty} %p to {to}"));
        }
    }
}

/// Lanes hold pairs of eight values in their factors. Each product is added to the one before, so sums become ranges.
#[test]
fn matrix_products() {
    let finite = [0.0, -0.0, 1.0, -0.1, 3.0, 2e-6, -700.25, 0.333];
    let whole = [0.0, -0.0, 1.0, -1.0, 3.0, 8.0, -2.0, 0.0];
    let wild = [0.0, 1.0, f32::NAN, -2.5, f32::INFINITY, 1e-40, 3e38, 7.0];
    let (mfma, wmma) = ("amdgcn.mfma.f32", "amdgcn.wmma.f32.16x16x16.f16");
    let shapes = [
        (format!("{mfma}.32x32x8f16"), 4, 16, false),
        (format!("{mfma}.16x16x16f16"), 4, 4, false),
        (format!("{mfma}.4x4x4f16"), 4, 4, false),
        (format!("{mfma}.32x32x4f16"), 4, 32, false),
        (format!("{wmma}.v4f32.v16f16"), 16, 4, true),
        (format!("{wmma}.v4f32.v4f16"), 4, 4, false),
    ];
    for (name, factors, sums, is_biased) in shapes {
        let (factor, sum) = (format!("<{factors} x half>"), format!("<{sums} x float>"));
        let modifiers = if name.contains("mfma") { ", i32 0, i32 0, i32 0" } else { "" };
        for (of_factors, of_addends) in [(finite, finite), (whole, whole), (finite, wild), (wild, finite)] {
            let pick = |to: &str, values: [f32; 8], index: &str| {
                let list = values.map(|it| format!("i32 {}", it.to_bits() as i32)).join(", ");
                format!("%{to}0 = extractelement <8 x i32> <{list}>, i32 %{index}; %{to} = bitcast i32 %{to}0 to float")
            };
            let mut lines = vec![
                "%i = and i32 %id, 7; %s = lshr i32 %id, 1; %j = and i32 %s, 7".to_owned(),
                pick("p", of_factors, "i"),
                pick("q", of_factors, "j"),
                pick("c", of_addends, "j"),
                "%x = fptrunc float %p to half; %y = fptrunc float %q to half".to_owned(),
                format!("%a0 = insertelement {factor} splat (half 1.0), half %x, i32 0"),
                format!("%a = insertelement {factor} %a0, half %y, i32 3"),
                format!("%b = insertelement {factor} zeroinitializer, half %y, i32 0"),
                format!("%c1 = insertelement {sum} zeroinitializer, float %c, i32 1"),
                format!("%c2 = insertelement {sum} %c1, float undef, i32 2"),
            ];
            for (to, right, addend) in [("d", "b", "c2"), ("e", "a", "d"), ("r", "b", "e")] {
                let arguments = format!("{factor} %a, {factor} %{right}, {sum} %{addend}{modifiers}");
                lines.push(format!("%{to} = call {sum} @llvm.{name}({arguments})"));
            }
            let [fast, plain] = [true, false].map(|fast_paths| {
                let mut options = Options::default();
                (options.fast_paths, options.biased_dot_products) = (fast_paths, is_biased);
                call_with(&function(&sum, &lines.join("; "), ""), u64::MAX, options)
            });
            assert_eq!(fast.end, wavediff_interpreter::End::Finished, "{name}");
            assert_eq!(fast.returned, plain.returned, "{name} of {of_factors:?} and {of_addends:?}");
        }
    }
}
