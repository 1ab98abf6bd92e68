//! Holds calls and accesses to what attributes and metadata promise of them.
//!
//! An access is made by its own function, and by each caller through its call. So it is shown to every frame of the
//! wave, with its pointer traced back to that frame's parameters. Where that cannot be done, the promise is *in doubt*.

use rustc_hash::FxHashMap;
use smallvec::SmallVec;
use wavediff_ir::{
    AccessFacts, AddressSpace, AliasScope, BufferAction, Contract, Flags, Indirect, Intrinsic, MemoryEffects, Op,
    Promise, TypeTag, ValueAttributes,
};

use super::Run;
use super::buffer::Footprint;
use super::control::Frame;
use super::lds::{Transfer, is_async};
use super::transpose::transposing_load;
use crate::UndefinedKind;
use crate::memory::{History, LaneAccess};
use crate::plan::{Base, Plan, Step};
use crate::stop::{Result, Stop};
use crate::value::{Cell, Segment, lanes_of};

/// An access counts one more step for so many callers that it is shown to, so that the step limit bounds its time.
const CALLERS_PER_STEP: u64 = 16;
/// A scope's declaration counts one more step for so many chunks of history that outlast it.
const CHUNKS_PER_STEP: u64 = 64;

/// The promises of one frame, and the accesses so far that they bear on.
#[derive(Default)]
pub(super) struct Watch<'m> {
    /// Whether this frame or a caller has a promise that needs its instructions looked at.
    pub(super) is_active: bool,
    /// That of the function and that of the call together.
    contract: Contract,
    /// What the call states about each argument.
    arguments: &'m [ValueAttributes],
    /// Whether any parameter is `noalias`, and the pages of memory do not see to it alone.
    has_no_alias: bool,
    /// The number of objects in memory before the frame began. Later private ones are its own or its callees'.
    older_objects: usize,
    by_base: History<Base>,
    by_domain: FxHashMap<u32, History<Scoped<'m>>>,
    /// These two are used in the entry's frame only. The label of the second is whether the access writes.
    by_type: History<Same<'m, TypeTag>>,
    clobbers: History<bool>,
}

/// A reference that is equal only to itself.
struct Same<'m, T>(&'m T);

impl<T> Clone for Same<'_, T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T> Copy for Same<'_, T> {}

impl<T> PartialEq for Same<'_, T> {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self.0, other.0)
    }
}

/// The scopes of an access, of which some may have been declared again since.
#[derive(Clone, Copy, PartialEq)]
struct Scoped<'m> {
    facts: Same<'m, AccessFacts>,
    /// One bit for each of [`Self::scopes`].
    redeclared: u128,
}

impl Scoped<'_> {
    /// Those of `!alias.scope` and then of `!noalias` in one domain, each with its bit. The last bit serves all the rest.
    fn scopes(self, domain: u32) -> impl Iterator<Item = (AliasScope, u128)> {
        let all = self.facts.0.scopes.iter().chain(&*self.facts.0.no_alias).filter(move |it| it.domain == domain);
        all.zip(0..).map(|(&scope, position)| (scope, 1 << position.min(u128::BITS - 1)))
    }

    fn bits_of(self, scope: AliasScope) -> u128 {
        self.scopes(scope.domain).filter(|it| it.0 == scope).fold(0, |bits, it| bits | it.1)
    }

    /// `None` once no scope of the domain is left.
    fn redeclare(self, scope: AliasScope) -> Option<Self> {
        let redeclared = self.redeclared | self.bits_of(scope);
        self.scopes(scope.domain).any(|(_, bit)| redeclared & bit == 0).then_some(Self { redeclared, ..self })
    }
}

/// What the active lanes of an instruction read, or what they write.
struct Access {
    /// Empty if the addresses are not worked out, as for a buffer instruction.
    lanes: SmallVec<[LaneAccess; 64]>,
    writes: bool,
    /// Whether it reads memory that never changes, which is no effect.
    is_constant: bool,
}

fn broken(promise: Promise, lane: usize) -> Result {
    Err(Stop::Undefined(UndefinedKind::Broken(promise), lane))
}

impl<'m> Watch<'m> {
    /// The watch of a frame that `call` begins, or of the entry's.
    pub(super) fn new(plan: &Plan<'m>, call: Option<(&Frame<'m>, &Step<'m>)>, older_objects: usize) -> Self {
        let mut watch = Self { contract: plan.function.contract, older_objects, ..Self::default() };
        let own = plan.function.params.iter().map(|param| &param.attributes);
        match call {
            // What the entry does to memory is promised to callers, and it has none.
            None => watch.contract.ruled_out = MemoryEffects::empty(),
            Some((caller, step)) => {
                let stated = step.access_facts.map(|facts| facts.contract).unwrap_or_default();
                watch.contract.ruled_out |= stated.ruled_out;
                watch.contract.no_return |= stated.no_return;
                watch.arguments = caller.plan.function.argument_facts.get(&step.value).map_or(&[], Vec::as_slice);
                watch.is_active = caller.watch.is_active;
            }
        }
        let mut all = own.chain(watch.arguments).filter(|_| call.is_some() || plan.has_calls);
        watch.has_no_alias = all.clone().any(|it| it.no_alias);
        watch.is_active |= all.any(|it| it.no_alias || it.read_only || it.write_only)
            || !watch.contract.ruled_out.is_empty()
            || !plan.function.access_facts.is_empty();
        watch
    }

    /// Types are compared between barriers, which no compiler moves an access across.
    pub(super) fn pass_barrier(&mut self) {
        self.by_type = History::default();
    }
}

impl<'m> Frame<'m> {
    /// Whether a parameter, or the argument given for it, has an attribute.
    fn states(&self, param: u32, has: impl Fn(&ValueAttributes) -> bool) -> bool {
        has(&self.plan.function.params[param as usize].attributes)
            || self.watch.arguments.get(param as usize).is_some_and(has)
    }

    fn states_of_any(&self, has: impl Fn(&ValueAttributes) -> bool + Copy) -> bool {
        (0..self.plan.params.len() as u32).any(|param| self.states(param, has))
    }
}

impl<'m> Run<'_, 'm> {
    /// Looks at an instruction that is about to run.
    #[inline(never)]
    pub(super) fn watch(&mut self, callers: &mut [Frame<'m>], frame: &mut Frame<'m>, step: &Step<'m>) -> Result {
        use Intrinsic::*;
        for &scope in step.access_facts.iter().flat_map(|facts| facts.declared_scopes.iter()) {
            let Some(history) = frame.watch.by_domain.get_mut(&scope.domain) else { continue };
            self.wave.steps += history.relabel(frame.active, |label| label.redeclare(scope)) as u64 / CHUNKS_PER_STEP;
        }
        // Each is an operand, and whether the access through it writes.
        let uses: &[(usize, bool)] = match step.inst.op {
            Op::Load(_) | Op::Intrinsic(DsReadTr4 | DsReadTr6 | DsReadTr8 | DsReadTr16) => &[(0, false)],
            Op::Intrinsic(GlobalLoadTr8 | GlobalLoadTr16) => &[(0, false)],
            Op::Store(_) | Op::Intrinsic(MemSet) => &[(0, true)],
            Op::AtomicRmw(..) | Op::CmpXchg { .. } => &[(0, false), (0, true)],
            Op::Intrinsic(MemCpy | MemMove) => &[(1, false), (0, true)],
            // The store of an asynchronous load belongs to its wait, and not to the call with the metadata.
            Op::Intrinsic(intrinsic) if is_async(intrinsic) => &[(0, false)],
            Op::Intrinsic(intrinsic) if intrinsic.loads_to_lds() => &[(0, false), (1, true)],
            Op::Intrinsic(intrinsic) => match intrinsic.buffer_access().map(|access| access.action) {
                Some(BufferAction::Load) => &[(0, false)],
                Some(BufferAction::Store) => &[(1, true)],
                Some(BufferAction::Update(_)) => &[(1, false), (1, true)],
                Some(BufferAction::CompareSwap) => &[(2, false), (2, true)],
                _ => &[],
            },
            _ => &[],
        };
        for &(operand, writes) in uses {
            let Some(access) = self.describe_access(frame, step, operand, writes) else { continue };
            self.wave.steps += callers.len() as u64 / CALLERS_PER_STEP;
            let pointer = step.inst.args[operand];
            let mut base = if step.args[operand].ty.is_pointer() { frame.plan.bases[pointer] } else { Base::Unknown };
            self.hold(frame, step.access_facts, base, &access)?;
            let mut callee = frame.plan.function;
            for caller in callers.iter_mut().rev().take_while(|caller| caller.watch.is_active) {
                let plan = caller.plan.clone();
                let call = caller.running_call(&plan);
                if let Base::Param(index) = base {
                    let indirect = callee.params[index as usize].attributes.indirect;
                    let is_copy = matches!(indirect, Some(Indirect::ByValue(_)));
                    base = if is_copy {
                        Base::None
                    } else {
                        plan.bases[call.inst.args[call.args.len() - callee.params.len() + index as usize]]
                    };
                }
                self.hold(caller, call.access_facts, base, &access)?;
                self.doubts.extend(call.access_facts.and_then(|facts| facts.type_tag.as_ref()).map(|_| Promise::Tbaa));
                callee = plan.function;
            }
            let entry = callers.first_mut().unwrap_or(frame);
            self.hold_in_wave(&mut entry.watch, step.access_facts, &access)?;
        }
        Ok(())
    }

    /// `None` if nothing is accessed, or if the instruction itself is about to fail.
    fn describe_access(&self, frame: &Frame<'m>, step: &Step<'m>, operand: usize, writes: bool) -> Option<Access> {
        let (args, op, transposing) = (frame.operands(&step.args), &step.inst.op, transposing_load(&step.inst.op));
        let active = transposing.map_or(frame.active, |(lanes, _)| frame.active & lanes);
        let (pointer, stated) = (args[operand], args[operand].ty.address_space());
        let is_constant = matches!(stated, Some(AddressSpace::Constant | AddressSpace::Constant32))
            || step.inst.flags.contains(Flags::INVARIANT);
        let intrinsic = if let Op::Intrinsic(intrinsic) = *op { Some(intrinsic) } else { None };
        let buffer = intrinsic.and_then(Intrinsic::buffer_access);
        let size_of = |lane: usize| match op {
            Op::Intrinsic(Intrinsic::MemCpy | Intrinsic::MemMove | Intrinsic::MemSet) => {
                args[2].parts[0].get(lane).fixed()
            }
            _ if let Some((_, size)) = transposing => Some(size),
            _ if intrinsic.is_some_and(Intrinsic::loads_to_lds) => Some(args[2].immediate(active)),
            _ if buffer.is_some_and(|access| access.action.writes()) => Some(args[0].ty.store_size()),
            Op::Load(_) | Op::Intrinsic(_) => Some(step.result.ty.store_size()),
            _ => Some(args[1].ty.store_size()),
        };
        let (footprint, space) = match buffer {
            _ if intrinsic.is_some_and(Intrinsic::loads_to_lds) => {
                let Transfer { from, to, .. } = self.transfer_to_lds(op, &args, active).ok()?;
                if writes {
                    (Some(Footprint { addresses: to, inside: active }), stated?)
                } else {
                    (Some(from), AddressSpace::Global)
                }
            }
            Some(access) => {
                (Some(self.buffer_footprint(access, &args, size_of(0)?, active).ok()?), AddressSpace::Global)
            }
            None => (None, stated?),
        };
        let mut access = Access { lanes: SmallVec::new(), writes, is_constant };
        for lane in lanes_of(footprint.as_ref().map_or(active, |it| it.inside)) {
            let size = size_of(lane)?;
            if size != 0 {
                self.has_room_for(size).ok()?;
                let at = match &footprint {
                    Some(footprint) => self.locate(footprint.addresses.get(lane), space, size, 1, lane),
                    None if space == AddressSpace::BufferResource => return None,
                    None => self.target(pointer, 1 << lane, size as usize, 1),
                };
                access.lanes.extend(at.ok().map(|at| LaneAccess { at, size, lane, writes }));
            }
        }
        (!access.lanes.is_empty()).then_some(access)
    }

    /// Holds an access to the promises of one frame. `facts` are those of the instruction by which the frame makes it.
    fn hold(&mut self, frame: &mut Frame<'m>, facts: Option<&'m AccessFacts>, base: Base, access: &Access) -> Result {
        self.hold_to_effects(frame, base, access)?;
        self.hold_to_parameters(frame, base, access)?;
        let Some(facts) = facts else { return Ok(()) };
        for it in access.lanes.iter().filter(|_| !facts.excluded_spaces.is_empty()) {
            if facts.excluded_spaces.iter().any(|&space| Segment::of(space) == Some(self.memory.segment(it.at))) {
                return broken(Promise::NoAliasAddrSpace, it.lane);
            }
        }
        let mut domains: SmallVec<[u32; 8]> = facts.scopes.iter().chain(&*facts.no_alias).map(|it| it.domain).collect();
        domains.sort_unstable();
        domains.dedup();
        for domain in domains {
            let label = Scoped { facts: Same(facts), redeclared: 0 };
            let has_too_many = label.scopes(domain).nth(u128::BITS as usize).is_some();
            self.doubts.extend((access.lanes.is_empty() || has_too_many).then_some(Promise::AliasScope));
            let is_apart = |earlier: Scoped<'m>| {
                let is_shared = |scope| earlier.redeclared == 0 || earlier.redeclared & earlier.bits_of(scope) == 0;
                facts.is_apart_from(earlier.facts.0, domain, is_shared)
            };
            find_conflict(frame.watch.by_domain.entry(domain).or_default(), access, label, is_apart)
                .map_or(Ok(()), |lane| broken(Promise::AliasScope, lane))?;
        }
        Ok(())
    }

    /// `memory(...)`
    fn hold_to_effects(&mut self, frame: &Frame<'m>, base: Base, access: &Access) -> Result {
        let ruled_out = frame.watch.contract.ruled_out;
        let place = match base {
            Base::Param(_) => MemoryEffects::ARGUMENTS,
            Base::None => MemoryEffects::OTHER,
            Base::Unknown => MemoryEffects::all(),
        };
        let effect = place & if access.writes { MemoryEffects::WRITES } else { MemoryEffects::READS };
        if !ruled_out.intersects(effect) || access.is_constant {
            return Ok(());
        }
        let is_seen = |it: &&LaneAccess| self.memory.is_seen_outside(it.at, frame.watch.older_objects);
        let lane = match access.lanes.iter().find(is_seen) {
            Some(it) => it.lane,
            None if access.lanes.is_empty() => frame.active.trailing_zeros() as usize,
            None => return Ok(()),
        };
        // Where a function may write, it may read back what it wrote.
        if ruled_out.contains(if access.writes { effect } else { place }) {
            return broken(Promise::Memory, lane);
        }
        self.doubts.insert(Promise::Memory);
        Ok(())
    }

    /// `readonly`, `writeonly` and `noalias`
    fn hold_to_parameters(&mut self, frame: &mut Frame<'m>, base: Base, access: &Access) -> Result {
        let forbids = |it: &ValueAttributes| if access.writes { it.read_only } else { it.write_only };
        match base {
            Base::Param(index) if frame.states(index, forbids) => {
                let is_read_only = frame.states(index, |it| it.read_only);
                let kind = if is_read_only { UndefinedKind::AccessAttribute } else { UndefinedKind::WriteOnlyRead };
                return Err(Stop::Undefined(kind, frame.active.trailing_zeros() as usize));
            }
            Base::Unknown if !frame.is_entry && frame.states_of_any(forbids) => {
                _ = self.doubts.insert(Promise::ReadOnly)
            }
            _ => {}
        }
        if !frame.watch.has_no_alias {
            return Ok(());
        }
        let mut history = std::mem::take(&mut frame.watch.by_base);
        let is_no_alias = |base| matches!(base, Base::Param(index) if frame.states(index, |it| it.no_alias));
        let mut is_in_doubt = access.lanes.is_empty() && !frame.is_entry;
        let conflict = find_conflict(&mut history, access, base, |earlier| {
            let are_apart = earlier != base && (is_no_alias(earlier) || is_no_alias(base));
            let is_traced = earlier != Base::Unknown && base != Base::Unknown;
            is_in_doubt |= are_apart && !is_traced;
            are_apart && is_traced
        });
        frame.watch.by_base = history;
        self.doubts.extend(is_in_doubt.then_some(Promise::NoAlias));
        conflict.map_or(Ok(()), |lane| Err(Stop::Undefined(UndefinedKind::NoAlias, lane)))
    }

    /// `!tbaa` and `!amdgpu.noclobber`, which hold across functions.
    fn hold_in_wave(&mut self, entry: &mut Watch<'m>, facts: Option<&'m AccessFacts>, access: &Access) -> Result {
        if let Some(tag) = facts.and_then(|facts| facts.type_tag.as_deref()) {
            self.doubts.extend(access.lanes.is_empty().then_some(Promise::Tbaa));
            let is_foreign = |earlier: Same<'m, TypeTag>| earlier != Same(tag) && !tag.may_alias(earlier.0);
            find_conflict(&mut entry.by_type, access, Same(tag), is_foreign)
                .map_or(Ok(()), |lane| broken(Promise::Tbaa, lane))?;
        }
        let no_clobber = facts.is_some_and(|facts| facts.no_clobber);
        if self.interpreter.promises_no_clobber && (access.writes || no_clobber) {
            find_conflict(&mut entry.clobbers, access, access.writes, |wrote| wrote && no_clobber)
                .map_or(Ok(()), |lane| broken(Promise::NoClobber, lane))?;
        }
        Ok(())
    }

    /// `norecurse`, as a frame begins.
    pub(super) fn hold_to_no_recursion(&self, callers: &[Frame<'m>], caller: &Frame<'m>, callee: &Frame<'m>) -> Result {
        let is_promised = callee.plan.function.contract.no_recurse && callee.plan.has_calls;
        match is_promised && callers.iter().chain([caller]).any(|frame| frame.plan.id == callee.plan.id) {
            true => broken(Promise::NoRecurse, caller.active.trailing_zeros() as usize),
            false => Ok(()),
        }
    }

    /// `noreturn` and `returned`, as the active lanes return.
    pub(super) fn hold_at_return(&mut self, frame: &Frame<'m>) -> Result {
        if frame.watch.contract.no_return {
            return broken(Promise::NoReturn, frame.active.trailing_zeros() as usize);
        }
        let result = frame.operand(frame.plan.result);
        for (_, &slots) in (0..).zip(&frame.plan.params).filter(|&(index, _)| frame.states(index, |it| it.returned)) {
            if slots.ty != result.ty {
                self.doubts.insert(Promise::Returned);
                continue;
            }
            for (given, returned) in frame.operand(slots).parts.iter().zip(result.parts) {
                for lane in lanes_of(frame.active) {
                    match (given.get(lane), returned.get(lane)) {
                        (given, returned) if given == returned => {}
                        (Cell::Fixed(_) | Cell::Address(_), Cell::Fixed(_) | Cell::Address(_)) => {
                            return broken(Promise::Returned, lane);
                        }
                        _ => _ = self.doubts.insert(Promise::Returned),
                    }
                }
            }
        }
        Ok(())
    }
}

/// Adds an access to a history, and gives the first lane in which it depends on one that it must be apart from.
fn find_conflict<Label: Copy + PartialEq>(
    history: &mut History<Label>,
    access: &Access,
    label: Label,
    mut is_apart: impl FnMut(Label) -> bool,
) -> Option<usize> {
    let conflicts = |it: &&LaneAccess| {
        let mut found = false;
        history.add(**it, label, |earlier| found |= is_apart(earlier));
        found
    };
    access.lanes.iter().find(conflicts).map(|it| it.lane)
}
