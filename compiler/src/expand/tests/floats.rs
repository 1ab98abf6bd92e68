use super::{calling, check, function};

const FORMATS: [&str; 4] = ["half", "bfloat", "float", "double"];

fn binary(op: &str, ty: &str) -> String {
    function(ty, &[ty, ty], &format!("%r = {op} {ty} %a, %b"))
}

fn cast(op: &str, from: &str, to: &str) -> String {
    function(to, &[from], &format!("%r = {op} {from} %a to {to}"))
}

#[test]
fn narrow_arithmetic() {
    for ty in ["half", "bfloat"] {
        for op in ["fadd", "fsub", "fmul", "fdiv"] {
            check("gfx700", &binary(op, ty));
        }
        for name in ["fma", "fmuladd"] {
            check("gfx700", &calling(name, ty, &[ty, ty, ty]));
        }
        for name in ["minnum", "maxnum", "minimumnum"] {
            check("gfx700", &calling(name, ty, &[ty, ty]));
        }
        for name in ["floor", "rint", "canonicalize"] {
            check("gfx700", &calling(name, ty, &[ty]));
        }
        check("gfx700", &function("i1", &[ty, ty], &format!("%r = fcmp ule {ty} %a, %b")));
    }
    check("gfx900", &binary("fdiv", "<2 x half>"));
}

#[test]
fn exact_operations() {
    for ty in FORMATS {
        for chip in ["gfx600", "gfx900"] {
            check(chip, &calling("round", ty, &[ty]));
            check(chip, &calling("sqrt", ty, &[ty]));
            check(chip, &calling("minimum", ty, &[ty, ty]));
            check(chip, &calling("maximum", ty, &[ty, ty]));
            check(chip, &calling("frexp", &format!("{{ {ty}, i32 }}"), &[ty]));
        }
        check("gfx900", &calling("ldexp", ty, &[ty, "i8"]));
        check("gfx900", &calling("ldexp", ty, &[ty, "i64"]));
    }
    for name in ["floor", "ceil", "trunc", "rint", "roundeven"] {
        check("gfx600", &calling(name, "double", &["double"]));
    }
    check("gfx900", &calling("frexp", "{ <2 x float>, <2 x i16> }", &["<2 x float>"]));
    check("gfx900", &calling("vector.reduce.fadd", "float", &["float", "<3 x float>"]));
    check("gfx900", &calling("vector.reduce.fmax", "float", &["<3 x float>"]));
}

#[test]
fn a_vanishing_addend_breaks_a_tie() {
    // 1.5 times an odd mantissa often lies half way between two values.
    for addend in ["0xR0001", "0xR8001"] {
        let body = format!(
            "%bits = zext i7 %a to i16
             %near = or i16 %bits, 16256
             %x = bitcast i16 %near to bfloat
             %r = call bfloat @llvm.fma(bfloat %x, bfloat 0xR3FC0, bfloat {addend})"
        );
        check("gfx900", &function("bfloat", &["i7"], &body));
    }
}

#[test]
fn remainders() {
    for ty in FORMATS {
        check("gfx900", &binary("frem", ty));
    }
}

#[test]
fn exponentials_and_logarithms() {
    for name in ["exp", "exp2", "log", "log2", "log10"] {
        for (chip, ty) in [("gfx900", "float"), ("gfx900", "half"), ("gfx700", "half"), ("gfx900", "bfloat")] {
            check(chip, &calling(name, ty, &[ty]));
        }
    }
}

#[test]
fn conversions_between_floats() {
    for (narrow, wide) in [("half", "double"), ("bfloat", "float"), ("bfloat", "double")] {
        check("gfx900", &cast("fpext", narrow, wide));
        check("gfx900", &cast("fptrunc", wide, narrow));
    }
}

#[test]
fn conversions_with_integers() {
    for ty in FORMATS {
        let narrow: &[&str] = if ty.ends_with("half") || ty == "bfloat" { &["i1", "i12", "i25", "i32"] } else { &[] };
        for integer in narrow.iter().chain(&["i33", "i64", "i65", "i128"]) {
            for (to_float, to_integer) in [("sitofp", "fptosi"), ("uitofp", "fptoui")] {
                check("gfx600", &cast(to_float, integer, ty));
                check("gfx600", &cast(to_integer, ty, integer));
            }
        }
        for integer in ["i1", "i8", "i32", "i64", "i128"] {
            check("gfx900", &calling("fptosi.sat", integer, &[ty]));
            check("gfx900", &calling("fptoui.sat", integer, &[ty]));
        }
    }
}
