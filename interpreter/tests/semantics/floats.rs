use wavediff_interpreter::{Fidelity, fidelity};
use wavediff_ir::{BinaryOp, Flags, FloatKind, Intrinsic, Op};

use super::*;

const ONE: u128 = 0x3f80_0000;
const NEGATIVE: u128 = 0x8000_0000;
const QUIET: u128 = 0x7fc0_0000;
const SIGNALLING: u128 = 0x7f80_0001;

/// The result of a body whose `float`s `%a`, `%b` and `%c` have these bits.
fn float_with(operands: &[u128], body: &str, attributes: &str) -> Expected {
    let names = ["a", "b", "c"].iter().zip(operands);
    let given: String = names.map(|(name, bits)| format!("%{name} = bitcast i32 u0x{bits:x} to float; ")).collect();
    call_with(&function("float", &(given + body), attributes), 1, Options::default()).returned.remove(0)
}

fn float(operands: &[u128], body: &str) -> Expected {
    float_with(operands, body, "")
}

#[track_caller]
fn assert_allows(result: &Expected, allowed: &[u128], refused: &[u128]) {
    assert!(allowed.iter().all(|&bits| result.accepts(bits)), "{result:x?}");
    assert!(!refused.iter().any(|&bits| result.accepts(bits)), "{result:x?}");
}

#[test]
fn results_are_rounded_once() {
    assert_values(&[
        ("half", "%r = fadd half 0xH6800, 0xH3C00", Some(0x6800)),
        ("half", "%r = fadd half 0xH6801, 0xH3C00", Some(0x6802)),
        ("half", "%r = fmul half 0xH7BFF, 0xH4000", Some(0x7c00)),
        ("bfloat", "%r = fdiv bfloat 0xR3F80, 0xR4040", Some(0x3eab)),
        // Just above a tie, by less than a `float` or a `double` can hold.
        ("half", "%r = fptrunc double 0x3FF0020000000001 to half", Some(0x3c01)),
        ("bfloat", "%r = call bfloat @llvm.fma.bf16(bfloat 0xR3F88, bfloat 0xR3F88, bfloat 0xR0D80)", Some(0x3f91)),
        ("bfloat", "%r = uitofp i64 u0x8080000000000001 to bfloat", Some(0x5f01)),
        ("float", "%r = sitofp i128 u0x1000001000000000000000000000001 to float", Some(0x7b80_0001)),
        ("float", "%r = frem float 0x4190000000000000, -3.0", Some(ONE)),
        ("float", "%r = call float @llvm.round.f32(float -2.5)", Some(0xc040_0000)),
        ("float", "%r = call float @llvm.rint.f32(float -0.5)", Some(NEGATIVE)),
        ("float", "%r = call float @llvm.ldexp.f32.i32(float 1.5, i32 -149)", Some(2)),
        ("float", "%r = call float @llvm.amdgcn.fract.f32(float 0xBC00000000000000)", Some(ONE - 1)),
        ("float", "%r = call float @llvm.amdgcn.fmed3.f32(float 4.0, float -2.0, float 1.0)", Some(ONE)),
        ("{ float, i32 }", "%r = call { float, i32 } @llvm.frexp.f32.i32(float 6.0)", Some(3 << 32 | 0x3f40_0000)),
        ("<2 x half>", "%r = call <2 x half> @llvm.amdgcn.cvt.pkrtz(float 2051.0, float -131072.0)", Some(0xfbff_6801)),
    ]);
}

#[test]
fn conversions_to_integers_must_fit() {
    assert_values(&[
        ("i8", "%r = fptosi float -128.5 to i8", Some(128)),
        ("i8", "%r = fptosi float 128.0 to i8", None),
        ("i8", "%r = fptoui float -0.5 to i8", Some(0)),
        ("i8", "%r = fptoui float -1.0 to i8", None),
        ("i8", "%r = fptoui float 0x7FF8000000000000 to i8", None),
        ("i128", "%r = fptoui double 0x4630000000000000 to i128", Some(1 << 100)),
        ("i8", "%r = call i8 @llvm.fptosi.sat.i8.f32(float 1024.0)", Some(127)),
        ("i128", "%r = call i128 @llvm.fptosi.sat.i128.f32(float 0xFFF0000000000000)", Some(1 << 127)),
    ]);
}

#[test]
fn a_nan_result_has_any_sign_and_payload() {
    let sum = "%r = fadd float %a, 1.0";
    assert_allows(&float(&[QUIET], sum), &[QUIET, QUIET | NEGATIVE | 5], &[SIGNALLING, 0x7f80_0000, ONE]);
    assert_allows(&float(&[SIGNALLING], sum), &[QUIET, SIGNALLING], &[0x7f80_0000]);
    assert_allows(&float(&[SIGNALLING], "%r = call float @llvm.canonicalize.f32(float %a)"), &[QUIET], &[SIGNALLING]);
    assert_eq!(float(&[SIGNALLING], "%r = fneg float %a").fixed(), Some(SIGNALLING | NEGATIVE));
    let tested = "%n = fdiv float 0.0, 0.0; %t = fcmp one float %n, 2.0; %r = select i1 %t, float %n, float 1.0";
    assert_eq!(float(&[], tested).fixed(), Some(ONE));
    let signed = float(&[], "%n = fdiv float 0.0, 0.0; %r = call float @llvm.copysign.f32(float 1.0, float %n)");
    assert_allows(&signed, &[ONE, ONE | NEGATIVE], &[QUIET]);
    // Under `nsz` the zero has either sign, and the NaN still has any payload.
    let either = float(&[], "%n = fdiv float 0.0, 0.0; %r = call nsz float @llvm.copysign.f32(float %n, float -0.0)");
    assert_allows(&either, &[QUIET | 5, QUIET | NEGATIVE | 5], &[ONE]);
}

#[test]
fn the_minimums_differ_on_zeros_and_nans() {
    let min = |name: &str, a, b| float(&[a, b], &format!("%r = call float @llvm.{name}.f32(float %a, float %b)"));
    assert_allows(&min("minnum", 0, NEGATIVE), &[0, NEGATIVE], &[1]);
    assert_eq!(min("minimum", 0, NEGATIVE).fixed(), Some(NEGATIVE));
    assert_eq!(min("maximumnum", 0, NEGATIVE).fixed(), Some(0));
    assert_eq!(min("minnum", QUIET, ONE).fixed(), Some(ONE));
    assert_allows(&min("minnum", SIGNALLING, ONE), &[ONE, QUIET], &[0]);
    assert_eq!(min("minimumnum", SIGNALLING, ONE).fixed(), Some(ONE));
    assert_allows(&min("minimum", QUIET, ONE), &[QUIET], &[ONE]);
}

#[test]
fn fusion_is_allowed_only_where_the_ir_says() {
    // (1 + 2^-12)^2 - 1 is 2^-11 + 2^-24, of which the rounded product loses the second term.
    let (operands, unfused, fused) = ([ONE + 0x800, ONE], 0x3a00_0000, 0x3a00_0400);
    let both = |body| assert_allows(&float(&operands, body), &[unfused, fused], &[unfused + 1, fused + 1]);
    both("%r = call float @llvm.fmuladd.f32(float %a, float %a, float -1.0)");
    both("%p = fmul contract float %a, %a; %r = fsub contract float %p, %b");
    both("%p = fmul contract float %a, %a; %n = fneg float %p; %r = fsub contract float -1.0, %n");
    assert_eq!(float(&operands, "%p = fmul float %a, %a; %r = fsub contract float %p, %b").fixed(), Some(unfused));
    assert_eq!(float(&operands, "%r = call float @llvm.fma.f32(float %a, float %a, float -1.0)").fixed(), Some(fused));
    let hidden =
        "%p = fmul contract float %a, %a; %q = select i1 true, float %p, float 0.0; %r = fsub contract float %q, %b";
    let reduced = "%p = fmul contract float %a, %a; %v = insertelement <2 x float> zeroinitializer, float %p, i32 0; \
                   %r = call contract float @llvm.vector.reduce.fadd.v2f32(float -1.0, <2 x float> %v)";
    assert_allows(&float(&operands, reduced), &[unfused, fused], &[unfused + 0x4000]);
    assert_allows(&float(&operands, hidden), &[unfused, fused], &[unfused + 0x4000]);
}

#[test]
fn a_product_passes_only_the_computed_constants_that_may_leave_it_alone() {
    let (unfused, fused) = (0x3a00_0000, 0x3a00_0400);
    let result = |constant: &str, operation: &str, term: &str| {
        let way = format!("%c = {constant}; %q = {operation} float %p, %c; %r = fsub contract float %q, {term}");
        float(&[ONE + 0x800], &format!("%p = fmul contract float %a, %a; {way}"))
    };
    for (constant, operation) in [
        ("call float @llvm.fabs.f32(float -1.0)", "fmul"),
        ("call float @llvm.exp2.f32(float 0.0)", "fmul"),
        ("sitofp i32 1 to float", "fdiv"),
        ("extractvalue { float, i32 } { float 1.0, i32 0 }, 0", "fmul"),
        ("call float @llvm.amdgcn.readlane.f32(float 1.0, i32 0)", "fmul"),
        ("extractelement <2 x float> <float 3.0, float 0.0>, i32 1", "fadd"),
    ] {
        assert_allows(&result(constant, operation, "1.0"), &[unfused, fused], &[unfused + 0x10000]);
    }
    assert_eq!(result("call float @llvm.fabs.f32(float -3.0)", "fmul", "3.0").fixed(), Some(0x3ac0_0000));
    assert_eq!(result("sitofp i32 3 to float", "fadd", "4.0").fixed(), Some(unfused));
}

#[test]
fn a_product_is_followed_as_far_as_a_compiler_can_follow_it() {
    let (unfused, fused) = (0x3a00_0000, 0x3a00_0400);
    let square = "%a = bitcast i32 u0x3f800800 to float; %p = fmul FLAG float %a, %a";
    let callees = "
        define float @square(float %a) {\n %p = fmul FLAG float %a, %a\n ret float %p\n}
        define float @less_one(float %p) {\n %r = fsub contract float %p, 1.0\n ret float %r\n}
        define void @put(ptr %to, float %p) {\n store float %p, ptr %to\n ret void\n}";
    let sum = "%r = fsub contract float %q, 1.0";
    for way in [
        format!("%q = call float @square(float %a); {sum}"),
        "%r = call float @less_one(float %p)".to_owned(),
        "%n = fsub float -0.0, %p; %r = fsub contract float -1.0, %n".to_owned(),
        "%n = fmul contract float %p, -1.0; %r = fsub contract float -1.0, %n".to_owned(),
        format!("%q = fadd float %p, -0.0; {sum}"),
        format!("%q = call float @llvm.maxnum.f32(float %p, float %p); {sum}"),
        format!("%q = call float @llvm.ldexp.f32.i32(float %p, i32 0); {sum}"),
        format!("%q = call float @llvm.canonicalize.f32(float %p); {sum}"),
        format!("store float %p, ptr addrspace(3) null; %q = load float, ptr addrspace(3) null; {sum}"),
        format!(
            "%s = alloca float, addrspace(5); %t = addrspacecast ptr addrspace(5) %s to ptr; \
             call void @put(ptr %t, float %p); %q = load float, ptr %t; {sum}"
        ),
    ] {
        let text = function("float", &format!("{square}; {way}"), "") + callees;
        let result = |flag| call_with(&text.replace("FLAG", flag), 1, Options::default()).returned.remove(0);
        assert_allows(&result("contract"), &[unfused, fused], &[unfused + 0x4000]);
        assert_eq!(result("").fixed(), Some(unfused), "{way}");
    }
    // Three times the rounded third is 1 + 2^-25.
    let quotient = |flags| float(&[], &format!("%q = fdiv {flags} float 3.0, 3.0; {sum}"));
    assert_allows(&quotient("arcp contract"), &[0, 0x3300_0000], &[0x3600_0000]);
    assert_eq!([quotient("arcp").fixed(), quotient("contract").fixed()], [Some(0); 2]);
    // A doubling that is fused does not overflow.
    let doubled =
        |flags| float(&[0x7f00_0000], &format!("%d = fadd {flags} float %a, %a; %r = fsub contract float %d, %a"));
    assert_allows(&doubled("contract"), &[0x7f00_0000, 0x7f80_0000], &[0x7e80_0000]);
    assert_eq!(doubled("").fixed(), Some(0x7f80_0000));
}

#[test]
fn fast_math_flags_widen_or_void_a_result() {
    assert!(float(&[QUIET], "%r = call nnan float @llvm.minnum.f32(float %a, float 1.0)").is_undefined());
    assert!(float(&[0], "%r = fdiv ninf float 1.0, %a").is_undefined());
    assert!(float(&[QUIET], "%r = select nnan i1 true, float %a, float 1.0").is_undefined());
    assert!(float(&[0], "%r = call nofpclass(pzero) float @llvm.fabs.f32(float %a)").is_undefined());
    assert_allows(&float(&[ONE], "%r = fsub nsz float %a, %a"), &[0, NEGATIVE], &[1]);
    // 5 / 3, and 5 times the rounded third.
    assert_allows(&float(&[], "%r = fdiv arcp float 5.0, 3.0"), &[0x3fd5_5555, 0x3fd5_5556], &[0x3fd5_5554]);
    let root = 0x3f13_cd3a;
    let reciprocal_root = "%s = call contract float @llvm.sqrt.f32(float 3.0); %r = fdiv contract float 1.0, %s";
    assert_allows(&float(&[], reciprocal_root), &[root - 1, root + 1], &[root - 5, root + 5]);
    let moved = reciprocal_root
        .replace("%r = fdiv contract float 1.0, %s", "%m = freeze float %s; %r = fdiv contract float 1.0, %m");
    assert_allows(&float(&[], &moved), &[root - 1, root + 1], &[root - 5, root + 5]);
    let root_of_reciprocal = "%q = fdiv contract float 1.0, 3.0; %r = call contract float @llvm.sqrt.f32(float %q)";
    assert_allows(&float(&[], root_of_reciprocal), &[root - 1, root + 1], &[root - 5, root + 5]);
    // The sum rounds to 1, and one multiply-add would keep its 2^-24.
    let distributed = "%s = fadd ninf float 0x3E70000000000000, 1.0; %r = fmul contract float %s, 3.0";
    assert_allows(&float(&[], distributed), &[0x4040_0000, 0x4040_0001], &[0x4040_0008]);
    assert_allows(&eval("half", "%r = fptrunc afn double 0x3FF0020000000001 to half"), &[0x3c00, 0x3c01], &[0x3c02]);
    assert_eq!(float(&[], "%r = fadd reassoc float 0.5, 0.5").fixed(), Some(ONE));
}

#[test]
fn denormals_may_be_flushed_where_the_mode_allows() {
    let flush = r#""denormal-fp-math-f32"="preserve-sign,preserve-sign""#;
    let (tiny, half) = (NEGATIVE | 0x80_0002, "%r = fmul float %a, 0.5");
    assert_eq!(float(&[tiny], half).fixed(), Some(NEGATIVE | 0x40_0001));
    assert_allows(&float_with(&[tiny], half, flush), &[NEGATIVE | 0x40_0001, NEGATIVE], &[0]);
    assert_allows(&float_with(&[0x40_0000], "%r = fmul float %a, 4.0", flush), &[0x100_0000, 0], &[NEGATIVE]);
    assert_eq!(float_with(&[1], "%r = call float @llvm.canonicalize.f32(float %a)", flush).fixed(), Some(0));
    assert_eq!(float_with(&[1], "%r = fneg float %a", flush).fixed(), Some(NEGATIVE | 1));
}

#[test]
fn a_denormal_that_reads_as_zero_may_win_a_tie() {
    let flush = r#""denormal-fp-math-f32"="preserve-sign,preserve-sign""#;
    let (denormal, greater) = (NEGATIVE | 5, "%r = call float @llvm.maxnum.f32(float %a, float %b)");
    assert_allows(&float_with(&[0, denormal], greater, flush), &[0, NEGATIVE, denormal], &[5]);
    assert_eq!(float(&[0, denormal], greater).fixed(), Some(0));
    assert!(!float_with(&[0x80_0000, denormal], greater, flush).accepts(denormal));
}

#[test]
fn approximations_are_held_to_their_bound() {
    let (reciprocal, third) = ("%x = call float @llvm.amdgcn.rcp.f32(float 3.0)", 0x3eaa_aaab);
    let alone = format!("{reciprocal}; %r = fmul float %x, 1.0");
    assert_allows(&float(&[], &alone), &[third - 1, third, third + 1], &[third - 2, third + 2]);
    assert_eq!(
        eval("i32", &format!("{reciprocal}; %y = fmul float %x, 100.0; %r = fptoui float %y to i32")).fixed(),
        Some(33)
    );
    let mut options = Options::default();
    options.exact_approximations = true;
    assert_eq!(call_with(&function("float", &alone, ""), 1, options).returned[0].fixed(), Some(third));

    let single = |op, flags| fidelity(&op, Some(FloatKind::Single), flags);
    assert_eq!(single(Op::Intrinsic(Intrinsic::Rcp), Flags::empty()), Fidelity::Approximate(1));
    assert_eq!(single(Op::Binary(BinaryOp::FDiv), Flags::empty()), Fidelity::Exact);
    assert_eq!(single(Op::Binary(BinaryOp::FDiv), Flags::APPROXIMATE), Fidelity::Approximate(3));
}
