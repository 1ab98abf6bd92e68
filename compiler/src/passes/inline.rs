//! Replaces calls by the callee's body. Callees come first, so each body is copied with its own calls inlined.
//!
//! The exception is a function that will itself move into its only caller. It keeps its calls until then, since a
//! chain of such functions would otherwise be copied once for each link.
//!
//! A call stays if the callee is recursive or `noinline`, has a `byval` parameter or a frame of varying size, or runs in
//! another floating-point mode. A weak callee is inlined only on `alwaysinline`.

use cranelift_entity::SecondaryMap;
use rustc_hash::FxHashMap;
use wavediff_ir::{
    Block, Builder, Cfg, Constant, Function, FunctionId, Indirect, Inlining, Linkage, Op, Terminator, Type, Value,
};

use super::unreachable;
use crate::analysis::{HIGH_ADDRESS_BITS, Preserved};
use crate::options::OptLevel;
use crate::transform::phi_groups::all_phis;
use crate::transform::rewrite::{Replacements, follow_splits, map_phi_sources};
use crate::transform::{Context, Pass};

/// The most instructions in a callee that is copied wherever it is called, below `O3` and at it.
const SMALL: [usize; 2] = [60, 250];
/// The most instructions in a callee that is copied to its only call.
const SINGLE_USE: usize = 2_000;
/// A caller of this many values takes no more, since nested calls can grow it exponentially.
const MAX_CALLER: usize = 200_000;

pub(super) const ALWAYS: Pass = Pass {
    name: "always-inline",
    run: |function, context| Ok(inline_calls(function, context, is_demanded)),
    preserves: Preserved::empty(),
};

pub(super) const PASS: Pass = Pass {
    name: "inline",
    run: |function, context| Ok(inline_calls(function, context, pays)),
    preserves: Preserved::empty(),
};

fn is_demanded(_: &Context<'_>, callee: &Function, _: FunctionId) -> bool {
    callee.attributes.inlining == Inlining::Always
}

fn pays(context: &Context<'_>, callee: &Function, id: FunctionId) -> bool {
    let small = SMALL[usize::from(context.options.level == OptLevel::O3)];
    let limit = if context.calls.references[id] == 1 { SINGLE_USE } else { small };
    callee.attributes.inlining != Inlining::Never
        && callee.linkage != Linkage::Weak
        && callee.layout.len() <= limit
        && callee.insts().nth(limit).is_none()
}

fn can_inline(caller: &Function, callee: &Function) -> bool {
    let has_fixed_frame = || {
        let is_fixed =
            |block, alloca: Value| block == callee.entry() && callee.as_u64(callee[alloca].args[0]).is_some();
        callee.insts().all(|(block, value)| !matches!(callee[value].op, Op::Alloca { .. }) || is_fixed(block, value))
    };
    callee.has_body()
        && callee.attributes.float_mode == caller.attributes.float_mode
        && callee.attributes.string(HIGH_ADDRESS_BITS) == caller.attributes.string(HIGH_ADDRESS_BITS)
        && !callee.params.iter().any(|param| matches!(param.attributes.indirect, Some(Indirect::ByValue(_))))
        && has_fixed_frame()
}

fn inline_calls(
    function: &mut Function,
    context: &Context<'_>,
    wanted: fn(&Context<'_>, &Function, FunctionId) -> bool,
) -> bool {
    let Context { module, calls, .. } = *context;
    let takes = |caller: &Function, callee: &Function, id| {
        !calls.recursive.contains(id) && wanted(context, callee, id) && can_inline(caller, callee)
    };
    let will_move = |caller| takes(&module.functions[caller], function, context.id);
    if calls.leaves.contains(context.id) || calls.only_caller[context.id].is_some_and(will_move) {
        return false;
    }
    let mut inliner = Inliner::default();
    // The block that now ends with each block's terminator.
    let mut tails = SecondaryMap::<Block, Option<Block>>::new();
    let mut pending: Vec<Block> = function.layout.iter().rev().copied().collect();
    while let Some(block) = pending.pop() {
        let terminator = std::mem::take(&mut function[block].terminator);
        let mut tail = block;
        for value in std::mem::take(&mut function[block].insts) {
            if let Op::Call(id) = function[value].op
                && function.value_count() < MAX_CALLER
                && takes(function, &module.functions[id], id)
            {
                let first_copy = function.layout.len();
                tail = inliner.splice(function, tail, value, &module.functions[id]);
                tails[block] = Some(tail);
                if calls.only_caller[id].is_some() {
                    pending.extend(function.layout[first_copy..].iter().filter(|&&copy| copy != tail));
                }
            } else {
                function[tail].insts.push(value);
            }
        }
        (function[tail].terminator, function[tail].terminator_line) = (terminator, function[block].terminator_line);
    }
    if tails.is_empty() {
        return false;
    }
    follow_splits(function, all_phis(function).collect(), &tails);
    let entry = function.entry();
    function[entry].insts.splice(0..0, inliner.allocas);
    inliner.results.apply(function);
    unreachable::prune(function, &Cfg::new(function));
    true
}

#[derive(Default)]
struct Inliner {
    /// These move to the caller's entry.
    allocas: Vec<Value>,
    results: Replacements,
}

impl Inliner {
    /// Ends `before` with a copy of `callee`, and returns the block that it returns to.
    fn splice(&mut self, caller: &mut Function, before: Block, call: Value, callee: &Function) -> Block {
        let blocks: FxHashMap<Block, Block> = callee.layout.iter().map(|&block| (block, caller.add_block())).collect();
        let after = caller.add_block();
        caller[before].terminator = Terminator::Jump(blocks[&callee.entry()]);
        let params = callee.params.iter().map(|param| param.value);
        let mut values: FxHashMap<Value, Value> = params.zip(caller[call].args.clone()).collect();
        values.extend(callee.insts().map(|(_, value)| (value, caller.add_inst(callee[value].clone()))));
        let translate = |caller: &mut Function, value: Value| match callee.as_constant(value) {
            Some(constant) => caller.constant(callee[value].ty, constant.clone()),
            None => values[&value],
        };
        for (block, value) in callee.insts() {
            let copy = values[&value];
            caller[copy].args = callee[value].args.iter().map(|&operand| translate(caller, operand)).collect();
            caller.lines[copy] = callee.lines[value];
            caller.facts.extend(callee.facts.get(&value).map(|facts| (copy, facts.clone())));
            match callee[value].op {
                Op::Alloca { .. } => self.allocas.push(copy),
                _ => Builder::new(caller, blocks[&block]).place(copy),
            }
        }
        let mut returned = Vec::new();
        for block in &callee.layout {
            let (copy, mut terminator) = (blocks[block], callee[*block].terminator.clone());
            map_phi_sources(caller, copy, |from| Some(blocks[&from]));
            terminator.map_successors(|target| blocks[&target]);
            if let Some(operand) = terminator.operand_mut() {
                *operand = translate(caller, *operand);
            }
            if let Terminator::Return(result) = terminator {
                returned.extend(result.map(|result| (copy, result)));
                terminator = Terminator::Jump(after);
            }
            (caller[copy].terminator, caller[copy].terminator_line) = (terminator, callee[*block].terminator_line);
        }
        if callee.result != Type::Void {
            let result = match returned[..] {
                [] => caller.constant(callee.result, Constant::Poison),
                _ => Builder::new(caller, after).phi(callee.result, &returned),
            };
            self.results.insert(call, result);
        }
        after
    }
}
