//! From a machine function to the [operations](crate::op) that run it.

mod assembly;
mod control;
mod frame;
pub(crate) mod generic;
mod memory;
mod names;
mod probes;
mod pseudo;
mod real;
mod registers;
mod symbols;
mod vector;

use rustc_hash::FxHashMap;
use wavediff_isa::{File, Modifiers, Opcode, Reg, Target, WaveSize};

pub(crate) use self::assembly::statements;
use self::control::Edges;
use self::frame::Stack;
pub(crate) use self::registers::{is_scalar, is_vector};
use crate::op::{Body, Draft, Line, Op, Place, Storage, Unknown, Value, Virtuals};
use crate::program::Linker;
use crate::syntax::{Function, Instruction, Operand};
use crate::{Role, staging, varying, whole_wave};

type Lowered<T = ()> = Result<T, Unknown>;

/// What is said of operands that fit no form of their opcode.
const FORM: &str = "this form of the instruction";

struct Lowering<'a, 'l> {
    function: &'a Function,
    linker: &'a mut Linker<'l>,
    target: Target,
    virtuals: Virtuals,
    named: FxHashMap<&'a str, Place>,
    /// The position of each block, by its number.
    positions: FxHashMap<u32, usize>,
    edges: Edges<'a>,
    stack: Stack<'a>,
    lines: Vec<Line>,
    origin: (usize, usize),
    /// The lines that read a value which every lane must have computed.
    whole_wave_uses: Vec<usize>,
    /// How many bytes of code follow the last `S_GETPC_B64` so far, if that is known.
    since_pc: Option<u64>,
    generic: generic::Context<'a>,
}

pub(crate) fn lower(function: &Function, linker: &mut Linker<'_>) -> Lowered<Body> {
    if let Some(it) = function.instructions().find(|it| matches!(&*it.opcode, "WQM" | "SOFT_WQM" | "STRICT_WQM")) {
        return Err(format!("{} asks for whole quads, which only si-wqm can give a meaning", it.opcode));
    }
    let mut lowering = Lowering {
        function,
        target: linker.object.target(),
        stack: Stack::of(function)?,
        linker,
        virtuals: Virtuals::default(),
        named: FxHashMap::default(),
        positions: function.blocks.iter().enumerate().map(|(position, block)| (block.number, position)).collect(),
        edges: Edges::default(),
        lines: Vec::new(),
        origin: (0, 0),
        whole_wave_uses: Vec::new(),
        since_pc: None,
        generic: generic::Context::of(function),
    };
    lowering.prepare_phis()?;
    let mut starts = Vec::new();
    for position in 0..function.blocks.len() {
        starts.push(lowering.lines.len());
        lowering.block(position);
    }
    // A shader's results leave at its end, which may be an empty block.
    let is_entry_point = lowering.linker.setting.is_entry_point && lowering.linker.setting.root == function.name;
    lowering.push(if is_entry_point { Op::End } else { Op::Unknown("what follows the last block".into()) });
    let vector_registers = lowering.vector_registers();
    let Lowering { mut lines, mut virtuals, whole_wave_uses, stack, target, .. } = lowering;
    whole_wave::mark(&mut lines, &starts, &whole_wave_uses, target)?;
    varying::mark(&mut lines, &mut virtuals);
    for line in &mut lines {
        if let Op::Draft(draft) = &line.op {
            line.op = staging::stage(draft, &virtuals, target);
        }
    }
    Ok(Body { lines, starts, size: virtuals.lay_out(), virtuals, frame: stack.frame, vector_registers })
}

impl<'a> Lowering<'a, '_> {
    /// Adds what `work` makes of an instruction, or else a line that stops the wave which comes to it.
    fn attempt(&mut self, origin: (usize, usize), work: impl FnOnce(&mut Self) -> Lowered) {
        let length = self.lines.len();
        self.origin = origin;
        if let Err(what) = work(self) {
            self.lines.truncate(length);
            self.whole_wave_uses.retain(|&line| line < length);
            self.push(Op::Unknown(what));
        }
    }

    fn instruction(&mut self, it: &'a Instruction) -> Lowered {
        if it.opcode.starts_with("G_") {
            return self.generic(it);
        }
        self.follow_pc(it);
        if self.linker.setting.role != Role::Stage && (it.is_probe() || it.is_end()) {
            self.probe(it)?;
            if it.is_probe() {
                return Ok(());
            }
        }
        if self.control(it)? || self.spill(it)? || self.pseudo(it)? { Ok(()) } else { self.real(it) }
    }

    fn push(&mut self, op: Op) {
        self.lines.push(Line { op, is_whole_wave: false, origin: self.origin });
    }

    fn push_whole_wave(&mut self, op: Op) {
        self.lines.push(Line { op, is_whole_wave: true, origin: self.origin });
    }

    fn copy(&mut self, to: Place, from: impl Into<Value>) {
        let from = from.into();
        if from != to.into() {
            self.push(Op::Copy { to, from });
        }
    }

    /// Adds a real instruction without modifiers.
    fn emit(&mut self, op: Opcode, defs: &[Place], srcs: &[Value]) {
        let (encoding, mods) = (op.widest_encoding(self.target.chip), Modifiers::default());
        self.push(Op::Draft(
            Draft { op, encoding, mods, defs: defs.into(), srcs: srcs.into(), is_per_lane: false }.into(),
        ));
    }

    /// The one of a 32-bit and a 64-bit opcode that suits a lane mask.
    fn for_masks(&self, narrow: Opcode, wide: Opcode) -> Opcode {
        if self.target.wave_size == WaveSize::Wave32 { narrow } else { wide }
    }

    fn new_mask(&mut self) -> Place {
        self.virtuals.add(Storage::Scalar, self.target.wave_size.mask_sgprs())
    }

    /// A condition as a lane mask in scalar registers.
    fn mask(&mut self, operand: &'a Operand) -> Lowered<Value> {
        let (to, from) = (self.new_mask(), self.value(operand)?);
        self.push(Op::Mask { to, from });
        Ok(to.into())
    }

    fn exec(&self) -> Place {
        self.target.exec().into()
    }

    fn value(&mut self, operand: &'a Operand) -> Lowered<Value> {
        match operand {
            Operand::Register(register) => self.register(register).map(Value::Place),
            Operand::Immediate(bits) => Ok(Value::Constant(*bits)),
            Operand::Stack { index, is_fixed } => self.frame_address(*index, *is_fixed).map(Value::Place),
            Operand::Global { name, offset, flags } => self.relocated(name, *offset, flags),
            // The distance of a long branch, whose target is known without it.
            Operand::Other(text) if text.contains("<mcsymbol .Loffset_") => Ok(Value::Constant(0)),
            Operand::Block(_) | Operand::SubRegister(_) | Operand::Other(_) => Err("an operand of this kind".into()),
        }
    }

    fn values(&mut self, operands: &[&'a Operand]) -> Lowered<Vec<Value>> {
        operands.iter().map(|operand| self.value(operand)).collect()
    }

    fn place(&mut self, operand: &'a Operand) -> Lowered<Place> {
        self.register(operand.register().ok_or(FORM)?)
    }

    /// The places of an instruction's results, of which it must have so many.
    fn results<const N: usize>(&mut self, it: &'a Instruction) -> Lowered<[Place; N]> {
        let places = it.defs().iter().map(|def| self.place(def)).collect::<Lowered<Vec<_>>>()?;
        places.try_into().map_err(|_| FORM.into())
    }

    /// The physical registers among some operands, as far as they are understood.
    fn physical(&self, operands: &[Operand]) -> Vec<Reg> {
        let registers = operands.iter().filter_map(Operand::register).filter(|it| !it.is_virtual());
        registers.filter_map(|it| registers::physical(&it.name, self.target)?.reg()).collect()
    }

    fn vector_registers(&self) -> Vec<Reg> {
        let named = self.function.instructions().flat_map(|it| self.physical(&it.operands));
        let vectors = named.filter(|reg| reg.file != File::Sgpr);
        let mut all: Vec<Reg> = vectors.flat_map(|reg| (0..reg.count).map(move |index| reg.dword(index))).collect();
        all.sort_unstable();
        all.dedup();
        all
    }
}

fn immediate(operand: &Operand) -> Lowered<i64> {
    operand.immediate().ok_or_else(|| FORM.into())
}

fn immediates(operands: &[&Operand]) -> Lowered<Vec<i64>> {
    operands.iter().map(|operand| immediate(operand)).collect()
}

/// The explicit operands after the opcode, of which there must be so many.
fn uses<const N: usize>(it: &Instruction) -> Lowered<[&Operand; N]> {
    it.uses().try_into().map_err(|_| FORM.into())
}
