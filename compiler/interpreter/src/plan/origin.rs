//! Which parameter each pointer is based on, as far as the function's own text tells.

use cranelift_entity::SecondaryMap;
use wavediff_ir::{Block, CastOp, Function, Intrinsic, Op, Value};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Base {
    /// No parameter: a constant or an alloca.
    #[default]
    None,
    Param(u32),
    Unknown,
}

/// `order` has definitions before their uses, but for PHIs.
pub(super) fn bases(function: &Function, order: &[Block]) -> SecondaryMap<Value, Base> {
    let mut bases = SecondaryMap::<Value, Base>::new();
    function.params.iter().zip(0..).for_each(|(param, index)| bases[param.value] = Base::Param(index));
    let insts = || order.iter().flat_map(|&block| function[block].phis.iter().chain(&function[block].insts).copied());
    let pointers = || insts().filter(|&value| function[value].ty.address_space().is_some());
    pointers().for_each(|value| bases[value] = Base::Unknown);
    for value in pointers() {
        let inst = &function[value];
        // A PHI that only steps its own value on adds no base.
        let is_step = |arg: &&Value| matches!(function[**arg].op, Op::Gep(_)) && function[**arg].args[0] == value;
        let sources = match inst.op {
            Op::Alloca { .. } => &[][..],
            Op::Gep(_) | Op::Cast(CastOp::AddrSpaceCast) | Op::Intrinsic(Intrinsic::PtrMask) => &inst.args[..1],
            Op::Select => &inst.args[1..],
            Op::Phi(_) => &inst.args[..],
            _ => continue,
        };
        let all = sources.iter().filter(|arg| !is_step(arg)).map(|&arg| bases[arg]);
        bases[value] = all.reduce(|a, b| if a == b { a } else { Base::Unknown }).unwrap_or(Base::None);
    }
    bases
}
