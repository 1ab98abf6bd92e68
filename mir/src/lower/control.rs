//! Blocks, PHIs, branches, calls, and the pseudo-instructions that steer EXEC.
//!
//! Each means what llc will make of it. A PHI is a copy at the end of each predecessor, for the lanes that are active
//! there. `SI_END_CF` and the first half of `SI_ELSE` take effect at the start of their block.

use rustc_hash::FxHashMap;
use wavediff_isa::Opcode::*;
use wavediff_isa::{Branch, Kind, Reg};

use super::{FORM, Lowered, Lowering, names, uses};
use crate::op::{Op, Place, Value};
use crate::syntax::{Instruction, Operand};

const RETURN_ADDRESS: Reg = Reg::sgpr(30, 2);
const SCRATCH_RESOURCE: Reg = Reg::sgpr(0, 4);

/// A value on its way to a PHI.
#[derive(Clone, Copy)]
struct Transfer<'a> {
    /// The temporary that carries it, which is kept as the PHI's result is.
    carrier: Place,
    result: &'a Operand,
    value: &'a Operand,
}

/// What the PHIs of a function need on its edges.
#[derive(Default)]
pub(super) struct Edges<'a> {
    /// By the position of a predecessor.
    leaving: FxHashMap<usize, Vec<Transfer<'a>>>,
    /// The temporary of each PHI, by its block and its position there.
    carriers: FxHashMap<(usize, usize), Place>,
    /// The instructions of the current block whose lanes have joined at its start, each with the EXEC from before that.
    joined: FxHashMap<usize, Place>,
    /// The values that the current block's terminators define for PHIs.
    late: Vec<Transfer<'a>>,
}

pub(super) fn is_phi(it: &Instruction) -> bool {
    matches!(&*it.opcode, "PHI" | "G_PHI")
}

fn is_terminator(it: &Instruction) -> bool {
    const NAMES: [&str; 8] =
        ["S_BRANCH", "SI_IF", "SI_ELSE", "SI_LOOP", "SI_WATERFALL_LOOP", "SI_BR_UNDEF", "G_BR", "G_BRCOND"];
    NAMES.contains(&&*it.opcode) || it.opcode.starts_with("S_CBRANCH_") || it.opcode.ends_with("_term")
}

/// The mask of the lanes that an instruction makes active again.
fn joining(it: &Instruction) -> Option<&Operand> {
    match (&*it.opcode, super::generic::intrinsic(it)) {
        ("SI_END_CF" | "SI_ELSE", _) => it.uses().first().copied(),
        (_, Some("end.cf" | "else")) => it.uses().get(1).copied(),
        _ => None,
    }
}

impl<'a> Lowering<'a, '_> {
    pub(super) fn prepare_phis(&mut self) -> Lowered {
        for (position, block) in self.function.blocks.iter().enumerate() {
            for (index, phi) in block.instructions.iter().enumerate().filter(|(_, it)| is_phi(it)) {
                let [result] = self.results(phi)?;
                let carrier = self.virtuals.add(self.virtuals.storage(result), result.dwords);
                let carrier = Place { half: result.half, ..carrier };
                self.edges.carriers.insert((position, index), carrier);
                for pair in phi.uses().chunks(2) {
                    let &[value, from] = pair else { return Err("a PHI lacks a block".into()) };
                    if value.register().is_none_or(|it| !it.is_undef) {
                        let from = self.position(from)?;
                        self.edges.leaving.entry(from).or_default().push(Transfer {
                            carrier,
                            result: &phi.operands[0],
                            value,
                        });
                    }
                }
            }
        }
        Ok(())
    }

    pub(super) fn block(&mut self, position: usize) {
        let instructions = &self.function.blocks[position].instructions;
        self.since_pc = None;
        self.enter(position, instructions);
        let first_terminator = instructions.iter().position(is_terminator).unwrap_or(instructions.len());
        let is_late = |Transfer { value, .. }: &Transfer<'_>| {
            value
                .register()
                .is_some_and(|value| instructions[first_terminator..].iter().any(|it| it.defines(&value.name)))
        };
        let (late, early) = self.edges.leaving.remove(&position).unwrap_or_default().into_iter().partition(is_late);
        let (mut early, end): (Vec<_>, _) = (early, (position, instructions.len().saturating_sub(1)));
        self.edges.late = late;
        for (index, it) in instructions.iter().enumerate().filter(|(_, it)| !is_phi(it)) {
            if index == first_terminator {
                let early = std::mem::take(&mut early);
                self.attempt((position, index), |this| this.leave(&early));
            }
            self.attempt((position, index), |this| this.instruction(it));
        }
        early.append(&mut self.edges.late);
        self.attempt(end, |this| this.leave(&early));
    }

    fn leave(&mut self, transfers: &[Transfer<'a>]) -> Lowered {
        for &Transfer { carrier, result, value } in transfers {
            if !self.copy_like(carrier, result, value)? {
                self.value(value).map(|value| self.copy(carrier, value))?;
            }
        }
        Ok(())
    }

    /// Gives the PHIs their values, and lets lanes join. A mask may be a PHI, and the other PHIs are for all who join.
    fn enter(&mut self, position: usize, instructions: &'a [Instruction]) {
        let joins = instructions.iter().enumerate().filter_map(|(index, it)| Some((index, joining(it)?)));
        let is_ready = |&(index, mask): &(usize, &Operand)| {
            let name = mask.register().map_or("", |it| &it.name);
            !instructions[..index].iter().any(|it| !is_phi(it) && it.defines(name))
        };
        let (ready, later): (Vec<_>, Vec<_>) = joins.partition(is_ready);
        let is_mask = |phi: &Instruction| ready.iter().filter_map(|it| it.1.register()).any(|it| phi.defines(&it.name));
        let phis = instructions.iter().enumerate().filter(|(_, it)| is_phi(it));
        let (masks, others): (Vec<_>, Vec<_>) = phis.partition(|(_, phi)| is_mask(phi));
        let take = |this: &mut Self, phis: Vec<(usize, &'a Instruction)>| {
            for (index, phi) in phis {
                this.attempt((position, index), |this| {
                    let copy =
                        Op::Copy { to: this.results::<1>(phi)?[0], from: this.edges.carriers[&this.origin].into() };
                    if later.is_empty() {
                        this.push(copy)
                    } else {
                        this.push_whole_wave(copy)
                    }
                    Ok(())
                });
            }
        };
        take(self, masks);
        self.edges.joined.clear();
        for (index, mask) in ready {
            self.attempt((position, index), |this| {
                this.join(mask).map(|before| _ = this.edges.joined.insert(index, before))
            });
        }
        take(self, others);
    }

    /// Makes the lanes of a mask active, unless that is done, and gives the EXEC from before.
    pub(super) fn join(&mut self, mask: &'a Operand) -> Lowered<Place> {
        if let Some(before) = self.edges.joined.remove(&self.origin.1) {
            return Ok(before);
        }
        let (before, mask) = (self.new_mask(), self.mask(mask)?);
        self.emit(self.for_masks(SOrSaveexecB32, SOrSaveexecB64), &[before], &[mask]);
        Ok(before)
    }

    pub(super) fn position(&self, block: &Operand) -> Lowered<usize> {
        let Operand::Block(number) = block else { return Err(FORM.into()) };
        self.positions.get(number).copied().ok_or_else(|| format!("a block bb.{number}"))
    }

    pub(super) fn branch(&mut self, when: Branch, block: &Operand) -> Lowered {
        self.leave(&self.edges.late.clone())?;
        self.push(Op::Branch(when, self.position(block)?));
        Ok(())
    }

    /// Puts the active lanes that meet a condition in `taking`, and the other active ones in `rest`.
    pub(super) fn split_lanes(&mut self, condition: Value, taking: Place, rest: Place) {
        let (exec, met) = (self.exec().into(), self.new_mask());
        self.emit(self.for_masks(SAndB32, SAndB64), &[met], &[exec, condition]);
        self.emit(self.for_masks(SXorB32, SXorB64), &[rest], &[exec, met.into()]);
        self.copy(taking, met);
    }

    /// Adds the active lanes that meet a condition to those that have left a loop.
    pub(super) fn add_leaving(&mut self, result: Place, condition: Value, left: Value) {
        let leaving = self.new_mask();
        self.emit(self.for_masks(SAndB32, SAndB64), &[leaving], &[self.exec().into(), condition]);
        self.emit(self.for_masks(SOrB32, SOrB64), &[result], &[leaving.into(), left]);
    }

    /// Lowers an instruction that changes the flow of control, and tells whether it is one.
    pub(super) fn control(&mut self, it: &'a Instruction) -> Lowered<bool> {
        let exec = self.exec();
        match &*it.opcode {
            "SI_IF" => {
                let ([rest], [condition, block]) = (self.results(it)?, uses(it)?);
                let condition = self.mask(condition)?;
                self.split_lanes(condition, exec, rest);
                self.branch(Branch::ExecZero, block)?;
            }
            "SI_ELSE" => {
                let ([done], [waiting, block]) = (self.results(it)?, uses(it)?);
                let before = self.join(waiting)?;
                self.split_lanes(before.into(), done, exec);
                self.branch(Branch::ExecZero, block)?;
            }
            "SI_IF_BREAK" => {
                let ([result], [condition, left]) = (self.results(it)?, uses(it)?);
                let (condition, left) = (self.mask(condition)?, self.mask(left)?);
                self.add_leaving(result, condition, left);
            }
            "SI_LOOP" => {
                let [left, block] = uses(it)?;
                let left = self.mask(left)?;
                self.emit(self.for_masks(SAndn2B32, SAndn2B64), &[exec], &[exec.into(), left]);
                self.branch(Branch::ExecNonZero, block)?;
            }
            "SI_END_CF" => _ = self.join(uses::<1>(it)?[0])?,
            "SI_WATERFALL_LOOP" => self.branch(Branch::ExecNonZero, uses::<1>(it)?[0])?,
            "SI_BR_UNDEF" => self.branch(Branch::SccNonZero, uses::<1>(it)?[0])?,
            "SI_CALL" | "SI_CALL_ISEL" | "G_SI_CALL" => {
                // Until prologues are made, a callee is handed the scratch resource whatever its registers hold.
                let arguments = self.physical(&it.operands);
                let is_in_resource = |reg: &Reg| *reg != SCRATCH_RESOURCE && reg.overlaps(SCRATCH_RESOURCE);
                let has_resource = !self.linker.setting.has_frames && arguments.contains(&SCRATCH_RESOURCE);
                if has_resource && arguments.iter().any(is_in_resource) {
                    return Err("a rule for an argument in the registers of the scratch resource".into());
                }
                let link = it.defs().first().map(|link| self.place(link)).transpose()?;
                let callee = self.value(it.uses().first().ok_or(FORM)?)?;
                self.push(Op::Call { callee, link });
            }
            "SI_TCRETURN" | "SI_TCRETURN_GFX" => {
                let [callee, _, Operand::Immediate(0), ..] = it.uses()[..] else { return Err(FORM.into()) };
                let (callee, live) = (self.value(callee)?, self.physical(&it.operands[1..]));
                self.push(Op::TailCall { callee, live });
            }
            "SI_RETURN" => self.push(Op::Return { address: RETURN_ADDRESS.into(), live: self.physical(&it.operands) }),
            "S_SETPC_B64_return" => {
                let address = self.place(uses::<1>(it)?[0])?;
                self.push(Op::Return { address, live: self.physical(&it.operands) });
            }
            // A long branch. Only the list of successors says where it goes.
            "S_SETPC_B64" => match self.function.blocks[self.origin.0].successors[..] {
                [only] => self.branch(Branch::Always, &Operand::Block(only))?,
                _ => return Err("a jump to an address".into()),
            },
            "SI_RETURN_TO_EPILOG" | "S_ENDPGM" | "ENDPGM_TRAP" => self.push(Op::End),
            "SIMULATED_TRAP" => self.push(Op::Trap),
            name if is_terminator(it) && !name.ends_with("_term") => {
                let Some(Kind::Branch(when)) = names::opcode(name, self.target.chip).map(|op| op.kind()) else {
                    return Err("this branch".into());
                };
                self.branch(when, uses::<1>(it)?[0])?;
            }
            _ => return Ok(false),
        }
        Ok(true)
    }
}
