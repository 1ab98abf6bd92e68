//! Which values may turn out to be products, or other operands that `contract` merges, once a compiler has inlined calls and seen through copies,
//! identities, vectors and memory.

pub(super) mod flow;

use cranelift_entity::SecondaryMap;
use rustc_hash::FxHashMap;
use wavediff_ir::{
    AddressSpace, BinaryOp, Block, CastOp, Cfg, Constant, Flags, Function, FunctionId, Inst, Intrinsic, Loops, Module,
    Op, Terminator, Value,
};

use self::flow::{callees, loaded_buffer, stored_buffer};
use super::folding::fold;
use crate::compute::Formats;
use crate::value::{Cell, Format};

/// What a value may turn out to be.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) struct Origins {
    /// A `contract` product that was rounded in these formats.
    pub(super) product: Formats,
    /// A `contract` square root, or a `contract` quotient.
    pub(super) root: bool,
    pub(super) quotient: bool,
    /// A sum with a constant, and such a sum with `ninf`.
    pub(super) offset: bool,
    pub(super) finite_offset: bool,
    pub(super) truncation: bool,
}

impl Origins {
    fn of(function: &Function, inst: &Inst) -> Self {
        use {BinaryOp::*, Intrinsic::*};
        let Some(kind) = inst.ty.float_kind() else { return Self::default() };
        let contracts = inst.flags.contains(Flags::CONTRACT);
        let is_product = becomes_product(function, narrowed(function, inst).unwrap_or(inst));
        let offset = matches!(inst.op, Op::Binary(FAdd | FSub))
            && inst.args.iter().any(|&term| function.as_constant(term).is_some());
        Self {
            product: if is_product { Formats::of(kind) } else { Formats::default() },
            root: contracts && matches!(inst.op, Op::Intrinsic(Sqrt | NativeSqrt)),
            quotient: contracts && matches!(inst.op, Op::Binary(FDiv) | Op::Intrinsic(Rcp)),
            offset,
            finite_offset: offset && inst.flags.contains(Flags::NO_INFS),
            truncation: inst.op == Op::Cast(CastOp::FpTrunc),
        }
    }

    fn union(self, other: Self) -> Self {
        Self {
            product: self.product.union(other.product),
            root: self.root || other.root,
            quotient: self.quotient || other.quotient,
            offset: self.offset || other.offset,
            finite_offset: self.finite_offset || other.finite_offset,
            truncation: self.truncation || other.truncation,
        }
    }
}

#[derive(Default)]
struct Summary {
    values: SecondaryMap<Value, Origins>,
    returned: Origins,
    /// What private memory may hold when it is called, and when it returns.
    private_before: Origins,
    private_after: Origins,
}

/// The answers for all that one entry reaches.
#[derive(Default)]
pub(crate) struct Products {
    pub(crate) entry: Option<FunctionId>,
    functions: FxHashMap<FunctionId, Summary>,
    has_grown: bool,
}

impl Products {
    pub(crate) fn new(module: &Module, entry: FunctionId) -> Self {
        let mut ids = module.reachable([entry]).functions;
        ids.retain(|&id| module.functions[id].has_body() && module.functions[id].unsupported.is_none());
        let contracts =
            |function: &Function| function.insts().any(|(_, it)| function[it].flags.contains(Flags::CONTRACT));
        let mut products = Self { entry: Some(entry), ..Self::default() };
        if ids.iter().any(|&id| contracts(&module.functions[id])) {
            let loops: Vec<Loops> = ids.iter().map(|&id| Loops::new(&Cfg::new(&module.functions[id]))).collect();
            products.has_grown = true;
            while std::mem::take(&mut products.has_grown) {
                ids.iter().zip(&loops).for_each(|(&id, loops)| products.visit(module, &ids, id, loops.order()));
            }
        }
        products
    }

    pub(super) fn of(&self, function: FunctionId, value: Value) -> Origins {
        self.functions.get(&function).map_or(Origins::default(), |summary| summary.values[value])
    }

    fn raise(&mut self, id: FunctionId, to: Origins, field: impl FnOnce(&mut Summary) -> &mut Origins) {
        let known = field(self.functions.entry(id).or_default());
        self.has_grown |= to.union(*known) != *known;
        *known = to.union(*known);
    }

    fn visit(&mut self, module: &Module, reached: &[FunctionId], id: FunctionId, order: &[Block]) {
        let function = &module.functions[id];
        let mut private = self.functions.entry(id).or_default().private_before;
        // Other memory is shared, so a store is forwarded only to a load that plainly has its address.
        let mut shared = FxHashMap::<&[Value], Origins>::default();
        for &block in order {
            for &value in function[block].phis.iter().chain(&function[block].insts) {
                let inst = &function[value];
                let carried = inst.args.iter().map(|&arg| self.of(id, arg)).fold(Origins::default(), Origins::union);
                let is_private = || may_be_private(function, inst.args[0], self.entry != Some(id));
                let product = match inst.op {
                    Op::Cast(CastOp::FpExt) => Origins { product: carried.product, ..Origins::default() },
                    Op::Load(_) if is_private() => private,
                    Op::Load(_) => shared.get(address_terms(function, &inst.args[0])).copied().unwrap_or_default(),
                    Op::Store(_) if carried != Origins::default() => {
                        let held = match is_private() {
                            true => &mut private,
                            false => shared.entry(address_terms(function, &inst.args[0])).or_default(),
                        };
                        *held = carried.union(*held);
                        Origins::default()
                    }
                    _ if let Some(buffer) = loaded_buffer(function, inst) => {
                        shared.get(buffer).copied().unwrap_or_default()
                    }
                    _ if let Some(buffer) = stored_buffer(function, inst) => {
                        let held = shared.entry(buffer).or_default();
                        *held = carried.union(*held);
                        Origins::default()
                    }
                    Op::Call(_) => callees(module, reached, inst).fold(Origins::default(), |all, (callee, args)| {
                        for (param, &arg) in module.functions[callee].params.iter().zip(args) {
                            self.raise(callee, self.of(id, arg), |summary| &mut summary.values[param.value]);
                        }
                        self.raise(callee, private, |summary| &mut summary.private_before);
                        private = private.union(self.functions[&callee].private_after);
                        all.union(self.functions[&callee].returned)
                    }),
                    _ => {
                        let own = Origins::of(function, inst);
                        if passes_on(function, inst) { own.union(carried) } else { own }
                    }
                };
                self.raise(id, product, |summary| &mut summary.values[value]);
            }
            if let Terminator::Return(Some(result)) = function[block].terminator {
                self.raise(id, self.of(id, result), |summary| &mut summary.returned);
            }
        }
        self.raise(id, private, |summary| &mut summary.private_after);
    }
}

/// Whether it is a `contract` product, or may be rewritten as one.
fn becomes_product(function: &Function, inst: &Inst) -> bool {
    inst.flags.contains(Flags::CONTRACT)
        && match inst.op {
            Op::Binary(BinaryOp::FMul) | Op::Intrinsic(Intrinsic::ReduceFMul | Intrinsic::FMulLegacy) => true,
            Op::Binary(BinaryOp::FAdd) => inst.args[0] == inst.args[1],
            // The reciprocal of a power of two is exact, so it needs no `arcp`.
            Op::Binary(BinaryOp::FDiv) => {
                inst.flags.contains(Flags::RECIPROCAL)
                    || has_element(function, inst.args[1], |divisor| libm::frexp(divisor).0.abs() == 0.5)
            }
            Op::Intrinsic(Intrinsic::Fma | Intrinsic::FMulAdd) => has_element(function, inst.args[2], |it| it == 0.0),
            _ => false,
        }
}

/// The operation on extended operands whose result an `fptrunc` rounds back. A compiler may do that in the narrow format.
pub(super) fn narrowed<'f>(function: &'f Function, inst: &Inst) -> Option<&'f Inst> {
    let wide = &function[*inst.args.first().filter(|_| inst.op == Op::Cast(CastOp::FpTrunc))?];
    let is_narrow = |&arg: &Value| matches!(function[arg].op, Op::Const(_) | Op::Cast(_));
    (matches!(wide.op, Op::Binary(_) | Op::Intrinsic(Intrinsic::Sqrt)) && wide.args.iter().all(is_narrow))
        .then_some(wide)
}

/// Whether it may fold to an operand, or to part of one, with either sign.
pub(super) fn passes_on(function: &Function, inst: &Inst) -> bool {
    use {BinaryOp::*, Intrinsic::*};
    match inst.op {
        Op::Phi(_) | Op::Select | Op::Freeze | Op::FNeg | Op::Shuffle(_) => true,
        Op::ExtractElement | Op::InsertElement | Op::ExtractValue(_) | Op::InsertValue(_) => true,
        Op::Cast(CastOp::Bitcast | CastOp::Trunc | CastOp::ZExt) | Op::Binary(And | Or | Xor | Shl | LShr) => true,
        Op::Cast(CastOp::FpTrunc) => matches!(function[inst.args[0]].op, Op::Cast(CastOp::FpExt)),
        Op::Intrinsic(Canonicalize | FAbs | CopySign) => true,
        Op::Intrinsic(MinNum | MaxNum | Minimum | Maximum | MinimumNum | MaximumNum) => true,
        Op::Intrinsic(Ldexp) => function.as_constant(inst.args[1]).is_some(),
        // Of a uniform value, these are the value.
        Op::Intrinsic(ReadFirstLane | ReadLane) => true,
        Op::Binary(FAdd | FSub) => inst.args.iter().any(|&arg| has_element(function, arg, |term| term == 0.0)),
        Op::Binary(FMul) => inst.args.iter().any(|&arg| is_unit(function, arg)),
        Op::Binary(FDiv) => is_unit(function, inst.args[1]),
        _ => false,
    }
}

pub(super) fn is_unit(function: &Function, value: Value) -> bool {
    has_element(function, value, |factor| factor.abs() == 1.0)
}

/// Whether a value is a float constant with such an element, or may be once a compiler has folded it. What is wanted
/// is zero, one or any power of two, of either sign.
fn has_element(function: &Function, value: Value, is_wanted: impl Fn(f64) -> bool) -> bool {
    let Some(kind) = function[value].ty.float_kind() else { return false };
    let may_be_wanted = |cell: Cell| match (cell.fixed(), cell.finite_ends(kind)) {
        (Some(bits), _) => is_wanted(kind.decode(bits)),
        (None, Some((low, high))) => {
            let power = libm::scalbn(0.5, libm::frexp(high.max(-low)).1);
            [0.0, 1.0, -1.0, power, -power].into_iter().any(|it| (low..=high).contains(&it) && is_wanted(it))
        }
        (None, None) => true,
    };
    match function.as_constant(value) {
        Some(Constant::Members(members)) => members.as_ref(),
        Some(splat) => std::slice::from_ref(splat),
        None => return fold(function, value).is_some_and(|cells| cells.into_iter().any(may_be_wanted)),
    }
    .iter()
    .filter_map(Constant::splat_bits)
    .any(|bits| may_be_wanted(Cell::Fixed(bits.word(0))))
}

pub(super) fn may_be_private(function: &Function, mut pointer: Value, is_callee: bool) -> bool {
    while matches!(function[pointer].op, Op::Gep(_) | Op::Cast(CastOp::AddrSpaceCast))
        && function[pointer].ty.address_space() == Some(AddressSpace::Flat)
    {
        pointer = function[pointer].args[0];
    }
    match function[pointer].ty.address_space() {
        Some(AddressSpace::Flat) => is_callee && matches!(function[pointer].op, Op::Param(_)),
        space => space == Some(AddressSpace::Private),
    }
}

/// What an address is computed from, apart from constant offsets.
pub(super) fn address_terms<'f>(function: &'f Function, mut pointer: &'f Value) -> &'f [Value] {
    while let Inst { op: Op::Gep(_), args, .. } = &function[*pointer] {
        if args[1..].iter().any(|&index| function.as_constant(index).is_none()) {
            return args;
        }
        pointer = &args[0];
    }
    std::slice::from_ref(pointer)
}
