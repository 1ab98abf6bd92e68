//! Where arguments and results go, as in LLVM 22.
//!
//! A value is cut into dword slots: one for each element up to 32 bits, except that the 16-bit elements of a vector
//! pair up on chips with 16-bit arithmetic. Older chips pass 16-bit floats as single precision.
//!
//! `amdgpu_gfx` has `inreg` arguments in `s4` to `s29`, others in `v0` to `v31`, an `i1` on the stack, and results in up
//! to 136 VGPRs. It preserves `s4` to `s33`, and those from `s64`.

use std::ops::Range;

use wavediff_ir::{CallingConvention, FloatKind, Function, Indirect, StandIn, Type};
use wavediff_isa::{Features, Reg, Target};

use super::layout::word_count;
use super::unsupported;
use crate::error::Result;
use crate::mir::{CallAbi, KernelArgument};

const CALLABLE_SGPRS: Range<u16> = 16..30;
const CALLABLE_VGPRS: Range<u16> = 0..31;
const CALLABLE_RESULTS: usize = 32;
const GFX_SGPRS: Range<u16> = 4..30;
const GFX_VGPRS: Range<u16> = 0..32;
const GFX_RESULTS: usize = 136;
const SHADER_SGPRS: Range<u16> = 0..44;
const SHADER_VGPRS: Range<u16> = 0..136;

#[derive(Clone, Copy, Debug)]
pub(super) enum ArgumentSlot {
    Reg(Reg),
    /// A byte offset among the stack arguments.
    Stack(u32),
}

pub(super) enum Passing {
    Slots(Vec<ArgumentSlot>),
    /// A copy of the memory behind a pointer, among the stack arguments.
    Copied {
        offset: u32,
        size: u32,
    },
}

pub(super) struct Signature {
    pub(super) params: Vec<Passing>,
    /// Where a pointer to memory for the result goes, if the result is too large for registers.
    pub(super) result_pointer: Option<Reg>,
    pub(super) results: Vec<Reg>,
    pub(super) stack_size: u32,
}

pub(super) fn pairs_up(ty: Type, target: Target) -> bool {
    matches!(ty, Type::Vector(..)) && ty.element_bits() == 16 && target.has_feature(Features::INSTS_16_BIT)
}

pub(super) fn slot_count(leaf: Type, target: Target) -> usize {
    if pairs_up(leaf, target) { word_count(leaf).div_ceil(2) } else { word_count(leaf) }
}

/// For each slot of a value, the scalar or vector that it belongs to.
fn slots(ty: Type, target: Target) -> impl Iterator<Item = Type> {
    ty.leaves().into_iter().flat_map(move |(leaf, _)| std::iter::repeat_n(leaf, slot_count(leaf, target)))
}

/// Those of a function's parameters, or of a call's arguments, that the callee gets: not an indirect call's pointer.
pub(super) fn passed<'a, T>(callee: &Function, all: &'a [T]) -> &'a [T] {
    &all[usize::from(callee.stand_in == Some(StandIn::Indirect))..]
}

pub(super) fn call_abi(function: &Function) -> CallAbi {
    if function.convention == CallingConvention::Gfx { CallAbi::Gfx } else { CallAbi::C }
}

impl Signature {
    /// The signature of anything but a kernel.
    pub(super) fn of(function: &Function, target: Target) -> Result<Self> {
        let is_shader = function.convention.is_shader();
        let is_gfx = function.convention == CallingConvention::Gfx;
        let (sgprs, mut vgprs, result_vgprs) = match (is_shader, is_gfx) {
            (true, _) => (SHADER_SGPRS, SHADER_VGPRS, 0),
            // No register takes its `inreg` result.
            (_, true) => (GFX_SGPRS, GFX_VGPRS, if function.result_attributes.in_reg { 0 } else { GFX_RESULTS }),
            _ => (CALLABLE_SGPRS, CALLABLE_VGPRS, CALLABLE_RESULTS),
        };
        // Where no scratch resource takes up the first SGPRs, arguments do.
        let is_resource_free = !is_shader && !is_gfx && target.has_feature(Features::ARCHITECTED_SCRATCH);
        let mut sgprs = (0..if is_resource_free { 4 } else { 0 }).chain(sgprs);
        let mut signature = Self { params: Vec::new(), result_pointer: None, results: Vec::new(), stack_size: 0 };
        match slots(function.result, target).count() {
            _ if is_shader => signature.results = shader_results(function.result, target)?,
            count if count <= result_vgprs => {
                signature.results = (0..count as u16).map(|first| Reg::vgpr(first, 1)).collect()
            }
            _ => signature.result_pointer = vgprs.next().map(|first| Reg::vgpr(first, 1)),
        }
        for param in passed(function, &function.params) {
            let passing = if let Some(Indirect::ByValue(ty)) = param.attributes.indirect {
                let Ok(size) = u16::try_from(ty.alloc_size()) else {
                    return unsupported("a byval argument of 64 KiB or more");
                };
                let align = param.attributes.align.unwrap_or(ty.align()).clamp(4, 1 << 16) as u32;
                Passing::Copied { offset: signature.reserve(size.into(), align), size: size.into() }
            } else {
                let place = |leaf: Type| {
                    let reg = match (param.attributes.in_reg, is_gfx) {
                        (_, true) if leaf == Type::I1 => None,
                        (true, true) => sgprs.next().map(|first| Reg::sgpr(first, 1)),
                        (true, false) if let Some(first) = sgprs.next() => Some(Reg::sgpr(first, 1)),
                        _ => vgprs.next().map(|first| Reg::vgpr(first, 1)),
                    };
                    reg.map_or_else(|| ArgumentSlot::Stack(signature.reserve(4, 4)), ArgumentSlot::Reg)
                };
                Passing::Slots(slots(function[param.value].ty, target).map(place).collect())
            };
            signature.params.push(passing);
        }
        if is_shader && signature.stack_size > 0 {
            return unsupported("a shader whose arguments do not fit in registers");
        }
        Ok(signature)
    }

    fn reserve(&mut self, size: u32, align: u32) -> u32 {
        let offset = self.stack_size.next_multiple_of(align);
        self.stack_size = offset + size.next_multiple_of(4);
        offset
    }
}

/// A shader returns floats in VGPRs and everything else in SGPRs.
fn shader_results(ty: Type, target: Target) -> Result<Vec<Reg>> {
    let (mut sgprs, mut vgprs) = (SHADER_SGPRS, SHADER_VGPRS);
    let place = |leaf: Type| match leaf.float_kind() {
        Some(FloatKind::Double) | None => sgprs.next().map(|first| Reg::sgpr(first, 1)),
        Some(FloatKind::BFloat) if pairs_up(leaf, target) => sgprs.next().map(|first| Reg::sgpr(first, 1)),
        Some(_) => vgprs.next().map(|first| Reg::vgpr(first, 1)),
    };
    slots(ty, target)
        .map(place)
        .collect::<Option<_>>()
        .map_or_else(|| unsupported("a shader whose result does not fit in registers"), Ok)
}

/// The layout of a kernel's argument segment.
pub(super) fn kernel_arguments(function: &Function) -> Result<Vec<KernelArgument>> {
    let mut end = 0u64;
    let mut arguments = Vec::new();
    for param in &function.params {
        let (ty, align) = match param.attributes.indirect {
            Some(Indirect::ByReference(ty)) => (ty, param.attributes.align.unwrap_or(ty.align())),
            _ => (function[param.value].ty, function[param.value].ty.align()),
        };
        let offset = end.next_multiple_of(align);
        end = offset.saturating_add(ty.alloc_size());
        if end > 1 << 19 {
            return unsupported("a kernel with more than 512 KiB of arguments");
        }
        arguments.push(KernelArgument { ty, offset: offset as u32, size: ty.alloc_size() as u32, align: align as u32 });
    }
    Ok(arguments)
}
