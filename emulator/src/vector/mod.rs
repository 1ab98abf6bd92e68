//! The vector ALU.
//!
//! Nearly every opcode works lane by lane, in the same stages: fetch and modify the sources, run the opcode's
//! [`Operation`] over all lanes, apply the float mode and the output modifiers, and write the active lanes. A stage
//! that an instruction does not need costs one test.

mod compare;
pub(crate) mod cross_lane;
mod float;
mod integer;
mod lanewise;
pub(crate) mod matrix;
mod source;

use smallvec::SmallVec;
use wavediff_isa::{Chip, Dpp, Encoding, Flags, Inst, Omod, Opcode, Reg, Select, Type, Unused};

use self::lanewise::{Context, Flush, Inputs, Operation, Outputs, Rounds, SOURCES, Shape, each};
use self::source::{Place, Source, update_floats};
use crate::float::Format;
use crate::float::exact::Exact;
use crate::machine::{Run, unsupported};
use crate::wave::{Scalar, Wave, row_of};
use crate::{Approximation, LANES, Lanes, Rounding};

/// Room for the values of one instruction, kept from one to the next.
pub(crate) struct Staging {
    sources: [[Lanes; 2]; SOURCES],
    outputs: Outputs,
}

impl Default for Staging {
    fn default() -> Self {
        Self { sources: [[[0; LANES]; 2]; SOURCES], outputs: Outputs { rows: [[0; LANES]; 2], flags: [0; LANES] } }
    }
}

type Sources = SmallVec<[Source; 3]>;

/// A decoded instruction that works lane by lane.
pub(crate) struct Vector {
    operation: Operation,
    sources: Sources,
    /// For a packed instruction, the sources of the high result.
    high_sources: Option<Box<Sources>>,
    dpp: Option<Dpp>,
    omod: Omod,
    clamp: bool,
    /// The first register of the result, and how many it fills.
    result: Option<(usize, usize)>,
    /// The part of that register that is written, if not all.
    part: Option<(Select, Unused)>,
    /// The scalar pair that gets a bit from each lane.
    mask: Option<usize>,
    writes_exec: bool,
    approximate: bool,
}

/// The opcode that computes each half of a packed opcode's result.
fn unpacked(op: Opcode) -> Option<Opcode> {
    use Opcode::*;
    Some(match op {
        VPkMadI16 => VMadI16,
        VPkMadU16 => VMadU16,
        VPkMulLoU16 => VMulLoU16,
        VPkAddI16 => VAddI16,
        VPkAddU16 => VAddU16,
        VPkSubI16 => VSubI16,
        VPkSubU16 => VSubU16,
        VPkLshlrevB16 => VLshlrevB16,
        VPkLshrrevB16 => VLshrrevB16,
        VPkAshrrevI16 => VAshrrevI16,
        VPkMaxI16 => VMaxI16,
        VPkMaxU16 => VMaxU16,
        VPkMinI16 => VMinI16,
        VPkMinU16 => VMinU16,
        VPkFmaF16 => VFmaF16,
        VPkAddF16 => VAddF16,
        VPkMulF16 => VMulF16,
        VPkMinF16 => VMinF16,
        VPkMaxF16 => VMaxF16,
        VPkFmaF32 => VFmaF32,
        VPkAddF32 => VAddF32,
        VPkMulF32 => VMulF32,
        VPkMinimum3F16 | VPkMaximum3F16 => op,
        _ => return None,
    })
}

fn operation(op: Opcode, immediate: u16, chip: Chip) -> Option<Operation> {
    if op == Opcode::VPkMovB32 {
        return Some(each(|low: u32, high: u32| u64::from(low) | u64::from(high) << 32));
    }
    let op = unpacked(op).unwrap_or(op);
    compare::operation(op.kind()).or_else(|| integer::operation(op, immediate)).or_else(|| float::operation(op, chip))
}

/// Whether the opcode works lane by lane, and the emulator has it.
pub(crate) fn is_lanewise(op: Opcode) -> bool {
    op.format().is_vector_alu() && operation(op, 0, Chip::default()).is_some()
}

/// The sources that `operation` takes: those that `inst` names, then the one that it implies.
fn sources(inst: &Inst, operation: &Operation, high: bool) -> Sources {
    let implied = || match inst.op.flags() {
        flags if flags.contains(Flags::READS_VCC) => Place::of(Reg::VCC.into(), Type::Mask),
        flags if flags.contains(Flags::READS_DST) => Place::of(inst.defs[0], inst.op.defs()[0]),
        _ => Place::LanesBelow,
    };
    let source = |(index, &shape): (usize, &Shape)| match index < inst.srcs.len() {
        true => Source::of(inst, index, shape, high),
        false => Source::plain(implied(), shape),
    };
    operation.sources.iter().flatten().enumerate().map(source).collect()
}

fn written_part(inst: &Inst, chip: Chip) -> Option<(Select, Unused)> {
    let mods = &inst.mods;
    if inst.encoding == Encoding::Sdwa {
        return (mods.sdwa.dst != Select::Dword).then_some((mods.sdwa.dst, mods.sdwa.unused));
    }
    let high = mods.op_sel & 8 != 0 || matches!(inst.op, Opcode::VMadMixhiF16 | Opcode::VFmaMixhiF16);
    chip.keeps_other_half(inst.op).then_some((if high { Select::Word1 } else { Select::Word0 }, Unused::Preserve))
}

impl Vector {
    /// Decodes a valid instruction, if the emulator has its opcode.
    pub(crate) fn of(inst: &Inst, chip: Chip) -> Option<Self> {
        let operation = operation(inst.op, inst.mods.simm16, chip)?;
        let defs = || inst.defs.iter().filter_map(|def| def.reg());
        Some(Self {
            sources: sources(inst, &operation, false),
            high_sources: unpacked(inst.op).map(|_| Box::new(sources(inst, &operation, true))),
            operation,
            dpp: (inst.encoding == Encoding::Dpp).then_some(inst.mods.dpp),
            omod: inst.mods.omod,
            clamp: inst.mods.clamp,
            result: defs().find_map(|reg| Some((row_of(reg)?, reg.count.into()))),
            part: written_part(inst, chip),
            mask: defs().find(|&reg| row_of(reg).is_none()).map(|reg| reg.first.into()),
            writes_exec: inst.op.flags().contains(Flags::WRITES_EXEC),
            approximate: inst.op.flags().contains(Flags::TRANSCENDENTAL)
                || inst.op == Opcode::VMaxLegacyF32
                || matches!(
                    inst.op,
                    Opcode::VDot2F32F16 | Opcode::VDot2cF32F16 | Opcode::VDot2F32Bf16 | Opcode::VDot2cF32Bf16
                ),
        })
    }

    pub(crate) fn is_approximate(&self) -> bool {
        self.approximate
    }

    pub(crate) fn run(&self, wave: &mut Wave, staging: &mut Staging, approximation: Approximation) -> Run {
        let context = Context { ieee: wave.mode.ieee, clamp: self.clamp, approximation };
        let active = match &self.high_sources {
            None => self.compute(&self.sources, wave, staging, context)?,
            Some(high_sources) => self.compute_packed(high_sources, wave, staging, context)?,
        };
        let outputs = &mut staging.outputs;
        if let Some((first, count)) = self.result {
            if let Some((select, unused)) = self.part {
                place_in_part(&mut outputs.rows[0], &wave.rows[first], select, unused);
            }
            for (index, row) in outputs.rows.iter().enumerate().take(count) {
                wave.write_row(first + index, row, active);
            }
        }
        if let Some(first) = self.mask {
            let mask = gather(&outputs.flags) & active;
            wave.write(Scalar::Pair(first), mask);
            if self.writes_exec {
                wave.set_exec(mask);
            }
        }
        Ok(())
    }

    fn compute_packed(&self, high_sources: &Sources, wave: &Wave, staging: &mut Staging, context: Context) -> Run<u64> {
        self.compute(high_sources, wave, staging, context)?;
        let high = staging.outputs.rows[0];
        let active = self.compute(&self.sources, wave, staging, context)?;
        let rows = &mut staging.outputs.rows;
        match self.operation.result.map(Shape::bits) {
            Some(16) => rows[0] = std::array::from_fn(|lane| rows[0][lane] | high[lane] << 16),
            _ => rows[1] = high,
        }
        Ok(active)
    }

    /// Leaves the results in `staging.outputs`, and gives the lanes that are to receive them.
    #[inline]
    fn compute(&self, sources: &[Source], wave: &Wave, staging: &mut Staging, context: Context) -> Run<u64> {
        let mut active = wave.exec();
        let mut inputs = Inputs { rows: [[&wave.rows[0]; 2]; SOURCES], context };
        for (slot, (source, staged)) in sources.iter().zip(&mut staging.sources).enumerate() {
            let flush = source.shape.format().filter(|&format| self.flushes_source(format, wave));
            let dpp = self.dpp.as_ref().filter(|_| slot == 0);
            if let (Some(row), None, None) = (source.unmodified_row(), flush, dpp) {
                inputs.rows[slot] = [&wave.rows[row], &wave.rows[row + 1]];
                continue;
            }
            source.fetch(wave, staged);
            if let Some(dpp) = dpp {
                active = cross_lane::apply_dpp(dpp, active, staged);
            }
            source.modify(staged);
            if let Some(format) = flush {
                update_floats(staged, format, |bits, _| format.flush(bits));
            }
            inputs.rows[slot] = [&staged[0], &staged[1]];
        }
        (self.operation.kernel)(&inputs, &mut staging.outputs);
        if let Some(Shape::Float(format)) = self.operation.result {
            self.finish_float(format, &inputs, wave, &mut staging.outputs.rows)?;
        }
        Ok(active)
    }

    fn flushes_source(&self, format: Format, wave: &Wave) -> bool {
        match self.operation.flush {
            Flush::ByMode => !format.denormals(&wave.mode).inputs,
            Flush::Always => true,
            Flush::ResultByMode | Flush::Never => false,
        }
    }

    /// Applies the rounding direction, the hardware's choice of NaN, the denormal mode and the output modifiers.
    fn finish_float(&self, format: Format, inputs: &Inputs<'_>, wave: &Wave, rows: &mut [Lanes; 2]) -> Run {
        let (mode, operation) = (&wave.mode, &self.operation);
        match (format.rounding(mode), operation.rounds) {
            (Rounding::NearestEven, _) | (_, Rounds::Regardless) => {}
            (_, Rounds::NearestOnly) => return unsupported("directed rounding"),
            (rounding, Rounds::As(formula)) => {
                update_floats(rows, format, |_, lane| {
                    formula.round(self.exact_sources(inputs, lane), format, rounding)
                });
            }
        }
        if !operation.picks_nans && may_hold_nan(rows, format) {
            update_floats(rows, format, |bits, lane| {
                if format.is_nan(bits) { self.nan(format, inputs, lane, mode.ieee) } else { bits }
            });
        }
        let keeps_denormals = format.denormals(mode).outputs;
        // The hardware ignores the output multiplier unless it may flush.
        if self.omod != Omod::None && !mode.ieee && !keeps_denormals {
            let power = if self.omod == Omod::Div2 { -1 } else { self.omod as i32 };
            let scale = |bits| Some(format.flush(format.scale(bits, power))).filter(|&bits| bits != format.sign());
            update_floats(rows, format, |bits, _| if format.is_nan(bits) { bits } else { scale(bits).unwrap_or(0) });
        }
        if operation.flush == Flush::Always || operation.flush != Flush::Never && !keeps_denormals {
            update_floats(rows, format, |bits, _| format.flush(bits));
        }
        if self.clamp {
            update_floats(rows, format, |bits, _| format.clamp(bits, mode.dx10_clamp));
        }
        Ok(())
    }

    fn exact_sources(&self, inputs: &Inputs<'_>, lane: usize) -> [Exact; 3] {
        std::array::from_fn(|slot| {
            let Some(source) = self.sources.get(slot) else { return Exact::integer(0) };
            let unused = 64 - source.shape.bits();
            let top = inputs.bits(slot, lane) << unused;
            match source.shape {
                Shape::Float(format) => Exact::float(format, top >> unused),
                Shape::Integer { signed: true, .. } => Exact::integer(top as i64 >> unused),
                _ => Exact::integer((top >> unused) as i64),
            }
        })
    }

    /// A NaN result is the first NaN source, or else the default NaN.
    fn nan(&self, format: Format, inputs: &Inputs<'_>, lane: usize, ieee: bool) -> u64 {
        let propagated = self.sources.iter().enumerate().find_map(|(slot, source)| {
            let (from, bits) = (source.shape.format()?, inputs.bits(slot, lane));
            from.is_nan(bits).then(|| format.nan_from(from, bits, ieee))
        });
        propagated.unwrap_or(format.default_nan())
    }
}

/// Whether any lane has the largest exponent.
fn may_hold_nan(rows: &[Lanes; 2], format: Format) -> bool {
    let top = usize::from(format == Format::Double);
    let exponent = (format.infinity() >> (32 * top)) as u32;
    rows[top].iter().fold(false, |any, value| any | (value & exponent == exponent))
}

/// Moves each result to its part of the register, and fills the rest.
fn place_in_part(results: &mut Lanes, old: &Lanes, select: Select, unused: Unused) {
    let (shift, width) = select.field();
    let (spare, part) = (32 - width, u32::MAX >> (32 - width) << shift);
    for (result, old) in results.iter_mut().zip(old) {
        *result = match unused {
            Unused::Pad => *result << shift & part,
            Unused::SignExtend => (((*result << spare) as i32 >> spare) << shift) as u32,
            Unused::Preserve => *result << shift & part | old & !part,
        };
    }
}

/// Packs flags that are 0 or 1 into a mask. The product moves each byte's bit into the top byte.
fn gather(flags: &[u8; LANES]) -> u64 {
    let byte = |eight: &[u8; 8]| u64::from_le_bytes(*eight).wrapping_mul(0x0102_0408_1020_4080) >> 56;
    flags.as_chunks().0.iter().rev().fold(0, |mask, eight| mask << 8 | byte(eight))
}
