//! Inline assembly: barriers to the optimizer, waits, and single ALU instructions.
//!
//! A compiler cannot see the hazards of an instruction in inline assembly, so such a statement brings its own `s_nop`s.

use wavediff_ir::{FloatKind, InlineAssembly, Intrinsic, Op, Scalar, Type, Value};

use super::numbers::moderate;
use crate::body::Body;
use crate::shape::Convergence;
use crate::{Capabilities, Features};

use Capabilities as C;

const ANY_CHIP: C = C::empty();

/// What a chip needs, a letter of [`kind`] for the result and for each source, and the mnemonics. A last `+` is a source
/// in the result's register.
const INSTRUCTIONS: &[(C, &str, &str)] = &[
    (ANY_CHIP, "ii", "v_mov_b32 v_not_b32 v_bfrev_b32"),
    (ANY_CHIP, "iii", "v_and_b32 v_or_b32 v_xor_b32 v_lshlrev_b32 v_lshrrev_b32 v_ashrrev_i32"),
    (ANY_CHIP, "iii", "v_min_i32 v_max_i32 v_min_u32 v_max_u32 v_mbcnt_lo_u32_b32 v_mbcnt_hi_u32_b32"),
    (ANY_CHIP, "iii", "v_mul_lo_u32 v_mul_hi_u32 v_mul_hi_i32 v_mul_u32_u24 v_mul_i32_i24"),
    (ANY_CHIP, "iiii", "v_alignbit_b32 v_sad_u8 v_bfi_b32 v_mad_u32_u24 v_mad_i32_i24"),
    (ANY_CHIP, "iinn", "v_bfe_u32 v_bfe_i32"),
    (ANY_CHIP, "iiib", "v_alignbyte_b32"),
    (ANY_CHIP, "si", "v_readfirstlane_b32"),
    (ANY_CHIP, "ss", "s_mov_b32 s_brev_b32"),
    (ANY_CHIP, "sss", "s_and_b32 s_or_b32 s_xor_b32 s_add_u32 s_add_i32 s_sub_u32 s_sub_i32 s_mul_i32"),
    (ANY_CHIP, "sss", "s_lshl_b32 s_lshr_b32 s_ashr_i32 s_min_i32 s_max_i32 s_min_u32 s_max_u32"),
    (ANY_CHIP, "fi", "v_cvt_f32_i32 v_cvt_f32_u32"),
    (ANY_CHIP, "if", "v_cvt_i32_f32 v_cvt_u32_f32"),
    (ANY_CHIP, "df", "v_cvt_f64_f32"),
    (ANY_CHIP, "fd", "v_cvt_f32_f64"),
    (ANY_CHIP, "ff", "v_fract_f32 v_floor_f32 v_ceil_f32 v_trunc_f32 v_rndne_f32"),
    (ANY_CHIP, "ff", "v_exp_f32 v_log_f32 v_rcp_f32 v_rsq_f32 v_sqrt_f32 v_sin_f32 v_cos_f32"),
    (ANY_CHIP, "fff", "v_add_f32 v_sub_f32 v_mul_f32 v_min_f32 v_max_f32"),
    (ANY_CHIP, "ffff", "v_fma_f32 v_med3_f32"),
    (ANY_CHIP, "ddd", "v_add_f64 v_mul_f64 v_min_f64 v_max_f64"),
    (ANY_CHIP, "dddd", "v_fma_f64"),
    (C::GFX8, "iiii", "v_perm_b32"),
    (C::GFX8, "fh", "v_cvt_f32_f16"),
    (C::GFX8, "hf", "v_cvt_f16_f32"),
    (C::GFX8, "hhh", "v_add_f16 v_sub_f16 v_mul_f16 v_min_f16 v_max_f16"),
    (C::GFX9, "iii", "v_add_u32 v_sub_u32 v_subrev_u32"),
    (C::GFX9, "iiii", "v_add3_u32 v_or3_b32 v_and_or_b32 v_xad_u32 v_lshl_or_b32 v_lshl_add_u32"),
    (C::GFX9, "sss", "s_mul_hi_u32 s_mul_hi_i32"),
    (C::GFX9, "III", "v_pk_add_u16 v_pk_sub_i16 v_pk_mul_lo_u16"),
    (C::GFX9, "Hff", "v_cvt_pkrtz_f16_f32"),
    (C::GFX9, "HHH", "v_pk_add_f16 v_pk_mul_f16 v_pk_min_f16 v_pk_max_f16"),
    (C::GFX9, "HHHH", "v_pk_fma_f16"),
    (C::DOT_PRODUCTS, "iiii", "v_dot4_i32_i8 v_dot4_u32_u8"),
    (C::DOT_PRODUCTS, "fHHf", "v_dot2_f32_f16"),
    (C::DOT_PRODUCTS, "fff+", "v_fmac_f32"),
    (C::CDNA1, "iii+", "v_dot4c_i32_i8"),
    (C::CDNA1, "fHH+", "v_dot2c_f32_f16"),
    (C::CDNA1, "ai", "v_accvgpr_write_b32"),
    (C::CDNA1, "ia", "v_accvgpr_read_b32"),
    (C::CDNA2, "FFF", "v_pk_add_f32 v_pk_mul_f32"),
    (C::CDNA2, "FFFF", "v_pk_fma_f32"),
    (C::CDNA3, "ll", "v_mov_b64"),
    (C::CDNA4, "Hff", "v_cvt_pk_f16_f32"),
    (C::GFX10, "iii", "v_add_nc_u32 v_sub_nc_u32 v_subrev_nc_u32"),
    (C::GFX10, "iiii", "v_xor3_b32"),
    (C::GFX12, "sss", "s_add_co_u32 s_add_co_i32 s_sub_co_u32 s_sub_co_i32"),
    (C::GFX12, "fff", "v_min_num_f32 v_max_num_f32"),
];

/// Whether a later chip has dropped an instruction, or wants it spelled with the halves of registers.
fn is_dropped(capabilities: C, letters: &str, mnemonic: &str) -> bool {
    capabilities.contains(C::GFX10) && matches!(mnemonic, "v_add_u32" | "v_sub_u32" | "v_subrev_u32")
        || capabilities.contains(C::GFX11) && (letters.contains(['h', 'b']) || mnemonic == "v_dot4_i32_i8")
}

/// The type and the constraint that a letter stands for. A capital is a pair.
fn kind(letter: char) -> (Type, &'static str) {
    match letter {
        's' => (Type::I32, "s"),
        'a' => (Type::I32, "a"),
        'l' => (Type::I64, "v"),
        'h' => (Type::F16, "v"),
        'f' => (Type::F32, "v"),
        'd' => (Type::F64, "v"),
        'I' => (Type::Vector(Scalar::Int(16), 2), "v"),
        'H' => (Type::Vector(Scalar::Float(FloatKind::Half), 2), "v"),
        'F' => (Type::Vector(Scalar::Float(FloatKind::Single), 2), "v"),
        // `n` is the number of a bit, and `b` that of a byte.
        _ => (Type::I32, "v"),
    }
}

fn call(body: &mut Body<'_>, assembly: Option<InlineAssembly>, ty: Type, args: &[Value]) -> Value {
    let function = assembly.and_then(|assembly| assembly.function(&body.function, ty, args));
    let mut function = function.filter(|it| it.has_body()).expect("the text has known instructions that fit it");
    function.name += &format!(".{}", body.module.functions.len());
    let id = body.module.functions.push(function);
    body.ins().inst(Op::Call(id), ty, args)
}

/// A word for a scalar register, which has a meaning only where it is certain which lanes run together.
fn uniform_word(body: &mut Body<'_>) -> Option<Value> {
    if body.convergence < Convergence::Wave {
        return None;
    }
    let key = body.surroundings.as_ref().map(|it| it.key).filter(|_| body.rng.percent(40));
    Some(key.unwrap_or_else(|| {
        let value = body.operand(Type::I32);
        body.apply(Intrinsic::ReadFirstLane, &[value])
    }))
}

/// A compiler does not know which instruction a statement holds, so the statement must bring its own wait states.
fn padded(body: &Body<'_>, instruction: &str, result: char) -> String {
    if body.can(C::GFX10) {
        let drain = if body.can(C::GFX12) { "s_wait_alu 0" } else { "s_waitcnt_depctr 0" };
        // gfx1010 must not write a scalar register that a scalar load has yet to read.
        let loads = if result == 's' && !body.can(C::GFX10_3) { "s_waitcnt lgkmcnt(0)\n" } else { "" };
        return format!("{loads}{drain}\n{instruction}\n{drain}");
    }
    let has_products = body.plan.features.intersects(Features::MATRICES | Features::MATRIX_SHAPES);
    let before = match body.can(C::CDNA1) {
        true if has_products => "s_nop 7\ns_nop 7\ns_nop 7\n",
        true => "s_nop 2\n",
        false => "",
    };
    let after = if body.can(C::CDNA1) || result == 's' { "\ns_nop 4" } else { "" };
    if instruction.starts_with("s_") { instruction.into() } else { format!("{before}{instruction}{after}") }
}

pub(super) fn instruction(body: &mut Body<'_>) -> Option<()> {
    let capabilities = body.plan.capabilities;
    let rows = INSTRUCTIONS.iter().filter(|row| capabilities.contains(row.0));
    let all = rows.flat_map(|row| row.2.split(' ').map(|mnemonic| (row.1, mnemonic)));
    let (letters, mnemonic) =
        body.rng.any(all.filter(|&(letters, mnemonic)| !is_dropped(capabilities, letters, mnemonic)))?;
    let result = letters.chars().next().filter(|&result| result != 's' || body.convergence >= Convergence::Wave)?;
    let (ty, bank) = kind(result);
    let early = if !letters.ends_with('+') && body.rng.percent(20) { "&" } else { "" };
    let (mut text, mut constraints, mut args) = (format!("{mnemonic} $0"), format!("={early}{bank}"), Vec::new());
    for letter in letters.chars().skip(1) {
        let (ty, mut constraint) = if letter == '+' { (ty, "0") } else { kind(letter) };
        // Every instruction of two or three words takes an inline constant as its first source.
        let is_constant = args.is_empty() && letters.len() > 2 && ty == Type::I32 && body.rng.percent(15);
        args.push(match letter {
            _ if is_constant => {
                constraint = "i";
                body.constant_from(ty, |rng| i128::from(rng.below(81)) - 16)
            }
            's' => uniform_word(body)?,
            'n' => body.index(ty, 32),
            'b' => body.index(ty, 4),
            _ if ty.is_float() => moderate(body, ty),
            _ => body.operand(ty),
        });
        constraints += &format!(",{constraint}");
        if letter != '+' {
            text += &format!(", ${}", args.len());
        }
    }
    if mnemonic.starts_with("s_") {
        constraints += ",~{scc}";
    }
    let assembly = InlineAssembly::new(&padded(body, &text, result), &constraints, body.rng.percent(30));
    let value = call(body, assembly, ty, &args);
    if ty.is_float() {
        return body.output(value).map(drop);
    }
    body.define(value);
    Some(())
}

/// A statement without instructions that hides one or two values from the optimizer.
pub(super) fn opaque_copy(body: &mut Body<'_>) -> Option<()> {
    let (text, has_side_effects) = (body.rng.pick(&["", "", "; keep $0"]), body.rng.percent(50));
    let [two, four] = [2, 4].map(|count| Type::Vector(Scalar::Int(32), count));
    let ty = body.rng.pick(&[Type::I32, Type::I32, Type::F32, Type::I64, two, four]);
    let (constraints, ty, args) = match body.rng.below(5) {
        0 => ("=s,0", Type::I32, vec![uniform_word(body)?]),
        1 => {
            ("=v,=v,0,1", Type::structure(vec![ty, Type::I32], false), vec![body.operand(ty), body.operand(Type::I32)])
        }
        _ => (body.rng.pick(&["=v,0", "=v,0", "=v,0,~{memory}"]), ty, vec![body.operand(ty)]),
    };
    let value = call(body, InlineAssembly::new(text, constraints, has_side_effects), ty, &args);
    body.define(value);
    Some(())
}

/// A statement without operands that changes no result.
pub(super) fn wait(body: &mut Body<'_>) -> Option<()> {
    let waits = match [C::GFX10, C::GFX12].map(|generation| body.can(generation)) {
        [_, true] => ["s_wait_loadcnt 0", "s_wait_dscnt 0", "s_wait_storecnt_dscnt 0x101", "s_wait_kmcnt 0"],
        [true, _] => ["s_waitcnt vmcnt(0)", "s_waitcnt lgkmcnt(0)", "s_waitcnt_vscnt null, 1", "s_waitcnt 0"],
        _ => ["s_waitcnt vmcnt(0)", "s_waitcnt lgkmcnt(0)", "s_waitcnt vmcnt(1) lgkmcnt(1)", "s_waitcnt 0"],
    };
    let text = body.rng.pick(&[&waits[..], &["", "s_nop 0", "s_setprio 1"]].concat());
    let clobbers = body.rng.pick(&["", "~{memory}", "~{memory}", "~{vcc}", "~{v1},~{v2}"]);
    call(body, InlineAssembly::new(text, clobbers, true), Type::Void, &[]);
    Some(())
}

/// A barrier that orders all memory within the group.
pub(super) fn barrier(body: &mut Body<'_>) {
    let parts: &[&str] = match [C::GFX10, C::GFX12].map(|generation| body.can(generation)) {
        [_, true] => &[
            "s_wait_loadcnt 0",
            "s_wait_storecnt_dscnt 0",
            "s_barrier_signal -1",
            "s_barrier_wait -1",
            "global_inv scope:SCOPE_SE\ns_wait_loadcnt 0",
        ],
        [true, _] => &["s_waitcnt vmcnt(0) lgkmcnt(0)", "s_waitcnt_vscnt null, 0", "s_barrier", "buffer_gl0_inv"],
        _ => &["s_waitcnt vmcnt(0)", "s_waitcnt lgkmcnt(0)", "s_barrier"],
    };
    let whole = if body.can(C::GFX10) { &parts.join("\n") } else { "s_waitcnt vmcnt(0) lgkmcnt(0)\ns_barrier" };
    for text in body.rng.pick(&[&[whole][..], parts]) {
        call(body, InlineAssembly::new(text, "~{memory}", true), Type::Void, &[]);
    }
}
