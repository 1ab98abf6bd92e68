//! Where arguments and results go, as in LLVM 22.
//!
//! A value is cut into dword slots: one for each element up to 32 bits, except that the 16-bit elements of a vector
//! pair up on chips with 16-bit arithmetic. Older chips pass 16-bit floats as single precision.

use std::ops::Range;

use wavediff_ir::{DenormalMode, Extension, FloatKind, Function, Indirect, Type};
use wavediff_isa::{Chip, Condition, Features, Opcode, Reg};

use super::layout::{element_size, leaves, word_count};
use super::{Translator, unsupported};
use crate::error::Result;
use crate::mir::KernelArgument;
use crate::words::{IntOp, Word, Words};

const CALLABLE_SGPRS: Range<u16> = 16..30;
const CALLABLE_VGPRS: Range<u16> = 0..31;
const CALLABLE_RESULTS: usize = 32;
const SHADER_SGPRS: Range<u16> = 0..44;
const SHADER_VGPRS: Range<u16> = 0..136;

#[derive(Clone, Copy, Debug)]
pub(super) enum Location {
    Reg(Reg),
    /// A byte offset among the stack arguments.
    Stack(u32),
}

pub(super) enum Passing {
    Slots(Vec<Location>),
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

fn pairs_up(ty: Type, chip: Chip) -> bool {
    matches!(ty, Type::Vector(..)) && ty.element_bits() == 16 && chip.has_feature(Features::INSTS_16_BIT)
}

fn slot_count(leaf: Type, chip: Chip) -> usize {
    if pairs_up(leaf, chip) { word_count(leaf).div_ceil(2) } else { word_count(leaf) }
}

/// For each slot of a value, the scalar or vector that it belongs to.
fn slots(ty: Type, chip: Chip) -> impl Iterator<Item = Type> {
    ty.leaves().into_iter().flat_map(move |(leaf, _)| std::iter::repeat_n(leaf, slot_count(leaf, chip)))
}

impl Signature {
    /// The signature of anything but a kernel.
    pub(super) fn of(function: &Function, chip: Chip) -> Result<Self> {
        let is_shader = function.convention.is_shader();
        let (sgprs, mut vgprs) =
            if is_shader { (SHADER_SGPRS, SHADER_VGPRS) } else { (CALLABLE_SGPRS, CALLABLE_VGPRS) };
        // Where no scratch resource takes up the first SGPRs, arguments do.
        let is_resource_free = !is_shader && chip.has_feature(Features::ARCHITECTED_SCRATCH);
        let mut sgprs = (0..if is_resource_free { 4 } else { 0 }).chain(sgprs);
        let mut signature = Self { params: Vec::new(), result_pointer: None, results: Vec::new(), stack_size: 0 };
        match slots(function.result, chip).count() {
            _ if is_shader => signature.results = shader_results(function.result, chip)?,
            count @ 0..=CALLABLE_RESULTS => {
                signature.results = (0..count as u16).map(|first| Reg::vgpr(first, 1)).collect()
            }
            _ => signature.result_pointer = vgprs.next().map(|first| Reg::vgpr(first, 1)),
        }
        for param in &function.params {
            let passing = if let Some(Indirect::ByValue(ty)) = param.attributes.indirect {
                let Ok(size) = u16::try_from(ty.alloc_size()) else {
                    return unsupported("a byval argument of 64 KiB or more");
                };
                let align = param.attributes.align.unwrap_or(ty.align()).clamp(4, 1 << 16) as u32;
                Passing::Copied { offset: signature.reserve(size.into(), align), size: size.into() }
            } else {
                let place = |_| {
                    let scalar =
                        param.attributes.in_reg.then(|| sgprs.next()).flatten().map(|first| Reg::sgpr(first, 1));
                    let reg = scalar.or_else(|| vgprs.next().map(|first| Reg::vgpr(first, 1)));
                    reg.map_or_else(|| Location::Stack(signature.reserve(4, 4)), Location::Reg)
                };
                Passing::Slots(slots(function[param.value].ty, chip).map(place).collect())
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
fn shader_results(ty: Type, chip: Chip) -> Result<Vec<Reg>> {
    let (mut sgprs, mut vgprs) = (SHADER_SGPRS, SHADER_VGPRS);
    let place = |leaf: Type| match leaf.float_kind() {
        Some(FloatKind::Double) | None => sgprs.next().map(|first| Reg::sgpr(first, 1)),
        Some(FloatKind::BFloat) if pairs_up(leaf, chip) => sgprs.next().map(|first| Reg::sgpr(first, 1)),
        Some(_) => vgprs.next().map(|first| Reg::vgpr(first, 1)),
    };
    slots(ty, chip)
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

impl Translator<'_> {
    /// The kind of a 16-bit float that this chip passes as single precision.
    fn widened(&self, ty: Type) -> Option<FloatKind> {
        ty.float_kind().filter(|kind| kind.bits() == 16 && !self.has(Features::INSTS_16_BIT))
    }

    /// Whether conversion instructions would lose a denormal half, which passing it must not.
    fn flushes_halves(&self) -> bool {
        self.function.attributes.float_mode.other_denormals != DenormalMode::default()
    }

    fn half_as_single(&mut self, half: Word) -> Word {
        let converted = self.graph.alu(Opcode::VCvtF32F16, &[half]);
        if !self.flushes_halves() {
            return converted;
        }
        let graph = &mut self.graph;
        let (units, power) = (graph.int_imm(IntOp::And, half, 0x7fff), graph.constant(-24i32 as u32));
        let (count, at_top) = (graph.alu(Opcode::VCvtF32U32, &[units]), graph.int_imm(IntOp::Shl, half, 16));
        let (magnitude, sign) =
            (graph.alu(Opcode::VLdexpF32, &[count, power]), graph.int_imm(IntOp::And, at_top, 1 << 31));
        self.if_denormal(units, 0x400, [magnitude, sign], converted)
    }

    fn single_as_half(&mut self, single: Word) -> Word {
        let converted = self.graph.alu(Opcode::VCvtF16F32, &[single]);
        if !self.flushes_halves() {
            return converted;
        }
        let graph = &mut self.graph;
        let (magnitude, power) = (graph.int_imm(IntOp::And, single, !(1 << 31)), graph.constant(24));
        let (count, top) = (graph.alu(Opcode::VLdexpF32, &[magnitude, power]), graph.int_imm(IntOp::LShr, single, 16));
        let (units, sign) = (graph.alu(Opcode::VCvtU32F32, &[count]), graph.int_imm(IntOp::And, top, 0x8000));
        self.if_denormal(magnitude, 0x3880_0000, [units, sign], converted)
    }

    /// The two `parts` joined if `magnitude` is below the bits of the least normal half, else `normal`.
    fn if_denormal(&mut self, magnitude: Word, least_normal: u32, parts: [Word; 2], normal: Word) -> Word {
        let (limit, denormal) = (self.graph.constant(least_normal), self.graph.int(IntOp::Or, parts[0], parts[1]));
        let is_denormal = self.graph.compare_wide(Condition::Lt, false, &[magnitude], &[limit]);
        self.graph.select(is_denormal, denormal, normal)
    }

    pub(super) fn fill_slots(&mut self, ty: Type, words: &[Word], extension: Extension) -> Words {
        let mut slots = Words::new();
        for (leaf, _, words) in leaves(ty, words) {
            if pairs_up(leaf, self.chip) {
                slots.extend(self.pack(leaf, words));
                continue;
            }
            let bits = leaf.element_bits();
            for element in words.chunks(element_size(leaf)) {
                match (self.widened(leaf), extension) {
                    (Some(FloatKind::Half), _) => slots.push(self.half_as_single(element[0])),
                    (Some(_), _) => slots.push(self.graph.int_imm(IntOp::Shl, element[0], 16)),
                    (None, Extension::None) if bits > 1 && bits < 32 => slots.push(self.graph.low(element[0], bits)),
                    (None, Extension::None) => slots.extend(self.number(bits, element)),
                    (None, _) => slots.extend(self.extend(bits, element, extension == Extension::Sign, element.len())),
                }
            }
        }
        slots
    }

    pub(super) fn read_slots(&mut self, ty: Type, mut slots: &[Word]) -> Words {
        let mut words = Words::new();
        for (leaf, _) in ty.leaves() {
            let own = slots.split_off(..slot_count(leaf, self.chip)).expect("each leaf has its slots");
            if pairs_up(leaf, self.chip) {
                words.extend(self.unpack(leaf, own, 0));
                continue;
            }
            for element in own.chunks(element_size(leaf)) {
                match self.widened(leaf) {
                    Some(FloatKind::Half) => words.push(self.single_as_half(element[0])),
                    Some(_) => words.push(self.graph.int_imm(IntOp::LShr, element[0], 16)),
                    None => words.extend(self.element(leaf.element_bits(), element)),
                }
            }
        }
        words
    }
}
