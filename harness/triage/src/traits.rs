//! What a program, its build and its failure are like, as lines of text that a [`Trigger`](crate::Trigger) matches.
//!
//! Stored triggers depend on the wording, which `docs/known-findings.md` lists.

use rustc_hash::FxHashSet;
use wavediff_emulator::{Emulator, Event};
use wavediff_ir::{
    Block, Cfg, DenormalKind, Function, FunctionId, Inst, Loops, Module, Op, Scalar, Terminator, Type, Value,
};
use wavediff_isa::Opcode;

use crate::Specimen;
use wavediff_check::execute::{Entry, Machine, Variation};
use wavediff_check::{Compiler, Element, Options, Report, Symptom};

/// How many floats apart two results may be for rounding to explain it.
const LAST_PLACES: u64 = 4;
/// The manner of a wrong result that no corner of float arithmetic explains.
pub(crate) const FAR_OFF: &str = "far off";

/// The traits of one program.
#[derive(Clone, Debug, Default)]
pub struct Traits {
    pub(crate) lines: Vec<Line>,
}

#[derive(Clone, Debug)]
pub(crate) struct Line {
    pub(crate) text: String,
    /// The instruction that it describes, if any.
    pub(crate) site: Option<(FunctionId, Value)>,
}

impl Traits {
    /// Those that are known without compiling: of the build, and of the function and all that it calls.
    pub fn of(module: &Module, entry: FunctionId, options: &Options) -> Self {
        let (mut traits, function) = (Self::default(), &module.functions[entry]);
        if let Ok(target) = options.target_of(function) {
            traits.add(format!("chip {} wave{}", target.chip.name, target.wave_size.lanes()));
        }
        traits.add(format!("level -O{}", options.level.unwrap_or_default() as u8));
        traits.add(format!("selector {}", if uses_global_isel(options) { "GlobalISel" } else { "SelectionDAG" }));
        for id in module.reachable([entry]).functions {
            let function = &module.functions[id];
            let role = match function.convention {
                _ if id != entry => "callee",
                convention if convention.is_graphics() => "shader",
                convention if convention.is_callable() => "function",
                _ => "kernel",
            };
            if function.has_body() {
                signature(role, function).chain(structure(function).map(str::to_owned)).for_each(|it| traits.add(it));
            }
            let line = |(_, value)| Line { text: instruction(function, &function[value]), site: Some((id, value)) };
            traits.lines.extend(function.insts().map(line));
        }
        traits
    }

    pub(crate) fn add(&mut self, text: String) {
        self.lines.push(Line { text, site: None });
    }

    /// Adds the opcodes that the failing run executes.
    pub(crate) fn add_opcodes(&mut self, specimen: &Specimen, compiler: &dyn Compiler) -> Option<()> {
        let ((build, case), module) = (specimen.failing_run(compiler)?, specimen.meaning());
        let (entry, mut watch) = (Entry::find(&module, specimen.function, &build).ok()?, OpcodeWatch::default());
        let variation = Variation::seeded(case.input.contents.values.seed);
        Machine::observe(&mut Emulator::new(), &entry, &case.input, variation, &specimen.options, Some(&mut watch));
        watch.0.into_iter().for_each(|op| self.add(format!("runs {}", op.mnemonic(build.chip()))));
        Some(())
    }
}

/// Collects the opcodes that a run executes.
#[derive(Default)]
pub struct OpcodeWatch(pub FxHashSet<Opcode>);

impl wavediff_emulator::Observer for OpcodeWatch {
    fn before(&mut self, event: &Event<'_>) {
        self.0.insert(event.inst.op);
        self.0.extend(event.inst.dual_parts().into_iter().flatten().map(|part| part.op));
    }
}

pub(crate) fn uses_global_isel(options: &Options) -> bool {
    options.llc_switch("global-isel")
}

fn signature(role: &str, function: &Function) -> impl Iterator<Item = String> {
    let params = function.params.iter().map(move |param| {
        format!("{role} takes {}{}", if param.attributes.in_reg { "inreg " } else { "" }, function[param.value].ty)
    });
    params.chain([format!("{role} returns {}", function.result)])
}

/// The function's control flow and float mode.
pub(crate) fn structure(function: &Function) -> impl Iterator<Item = &'static str> + use<> {
    let branches =
        |&block: &Block| matches!(function[block].terminator, Terminator::Branch { .. } | Terminator::Switch { .. });
    let (loops, mode) = (Loops::new(&Cfg::new(function)), function.attributes.float_mode);
    let facts = [
        ("branch", function.layout.iter().any(branches)),
        ("loop", loops.iter().len() > 0),
        ("irreducible loop", loops.iter().any(|it| loops.entries(it).len() > 1)),
        ("flushes denormals", mode.single_denormals.output != DenormalKind::Ieee),
    ];
    facts.into_iter().filter_map(|(name, holds)| holds.then_some(name))
}

/// The type that an instruction is about: what it compares or stores, or else what it gives.
pub(crate) fn main_type(function: &Function, inst: &Inst) -> Type {
    match inst.op {
        Op::ICmp(_) | Op::FCmp(_) => function[inst.args[0]].ty,
        Op::Store(_) => function[inst.args[1]].ty,
        _ => inst.ty,
    }
}

pub(crate) fn is_dynamic_alloca(function: &Function, inst: &Inst) -> bool {
    matches!(inst.op, Op::Alloca { .. }) && inst.args.iter().any(|&count| function.as_constant(count).is_none())
}

/// As in `fcmp half x2 olt <- load half x2, constant half x2`.
fn instruction(function: &Function, inst: &Inst) -> String {
    let detail = match &inst.op {
        Op::ICmp(predicate) => format!(" {}", predicate.keyword()),
        Op::FCmp(predicate) => format!(" {}", predicate.keyword()),
        Op::AtomicRmw(op, _) => format!(" {}", op.keyword()),
        Op::Fence(atomic) => format!(" {}", atomic.ordering.keyword()),
        Op::Alloca { .. } if is_dynamic_alloca(function, inst) => " dynamic".into(),
        _ => String::new(),
    };
    let access = inst.op.access().map_or(String::new(), |access| match access.atomic {
        Some(atomic) => format!(" {}", atomic.ordering.keyword()),
        None => format!(" align {}", access.align),
    });
    let operand = |&value: &Value| {
        let bits = function.as_u64(value).map_or(String::new(), |bits| format!(" {bits:#x}"));
        format!("{}{bits}", typed(&function[value].op, function[value].ty))
    };
    let operands: Vec<String> = inst.args.iter().map(operand).collect();
    format!("{}{detail}{access} <- {}", typed(&inst.op, main_type(function, inst)), operands.join(", "))
}

/// The element comes first, so that one pattern serves scalars and vectors.
fn typed(op: &Op, ty: Type) -> String {
    match ty {
        Type::Vector(element, length) => format!("{} {element} x{length}", op.mnemonic()),
        _ => format!("{} {ty}", op.mnemonic()),
    }
}

/// The symptom of a finding, and for a wrong result how far off it is.
pub(crate) fn manner(report: &Report) -> Option<String> {
    let symptom = Symptom::of(report)?;
    let elements = report.difference.as_ref().filter(|it| !it.stray).map(|it| it.elements);
    Some(match symptom {
        Symptom::WrongResult => format!("{symptom}, {}", elements.and_then(float_error).unwrap_or(FAR_OFF)),
        _ => symptom.id(),
    })
}

/// The corner of float arithmetic in which two results differ, if they are that close.
fn float_error((expected, actual): (Element, Element)) -> Option<&'static str> {
    let Scalar::Float(kind) = expected.ty else { return None };
    let (sign, least_normal) = (1 << (kind.bits() - 1), 1 << kind.fraction_bits());
    let (want, got) = (expected.bits & !sign, actual.bits & !sign);
    match (want.min(got), want.max(got)) {
        (less, _) if less > sign - least_normal => Some("other NaN"),
        (_, more) if more > sign - least_normal => Some("NaN or number"),
        (_, 0) => Some("sign of zero"),
        (0, more) if more < least_normal => Some("denormal or zero"),
        _ => (expected.bits.abs_diff(actual.bits) <= LAST_PLACES).then_some("last place"),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use wavediff_ir::FloatKind;

    #[test]
    fn a_float_error_is_named_by_its_corner() {
        let half = |bits| Element { ty: Scalar::Float(FloatKind::Half), bits };
        for (expected, actual, name) in [
            (0x7c01, 0x7e01, Some("other NaN")),
            (0x7c00, 0x7e00, Some("NaN or number")),
            (0x8000, 0x0000, Some("sign of zero")),
            (0x03ff, 0x8000, Some("denormal or zero")),
            (0x3c00, 0x3bff, Some("last place")),
            (0x3c00, 0xbc00, None),
            (0x0400, 0x0000, None),
        ] {
            assert_eq!(float_error((half(expected), half(actual))), name, "{expected:#x} and {actual:#x}");
        }
    }

    #[test]
    fn an_instruction_names_its_type_and_its_operands() {
        let text = "define <2 x i1> @f(<2 x half> inreg %x, i8 %y) {\n%s = shl i8 %y, 3\n\
                    %c = fcmp olt <2 x half> %x, %x\nret <2 x i1> %c\n}";
        let module = wavediff_ir::read(text).unwrap();
        let traits = Traits::of(&module, module.function_named("f").unwrap(), &Options::default());
        let expected = [
            "chip gfx900 wave64",
            "level -O2",
            "selector SelectionDAG",
            "function takes inreg <2 x half>",
            "function takes i8",
            "function returns <2 x i1>",
            "shl i8 <- parameter i8, constant i8 0x3",
            "fcmp half x2 olt <- parameter half x2, parameter half x2",
        ];
        assert_eq!(Vec::from_iter(traits.lines.iter().map(|line| &line.text)), expected);
    }
}
