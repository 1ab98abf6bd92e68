//! Has the emulator carry out a real instruction, with its operands staged around it.

use wavediff_emulator::Lanes;
use wavediff_emulator::hosted::{Halt, Pause};
use wavediff_isa::{File, Flags, LaneMask, Reg};

use super::groups;
use super::registers::Registers;
use crate::op::{Storage, Value};
use crate::staging::Staged;

impl Registers<'_, '_, '_> {
    pub(super) fn execute(&mut self, staged: &Staged) -> Result<Option<Pause>, Halt> {
        if staged.is_per_lane {
            return self.execute_per_lane(staged);
        } else if staged.op.flags().contains(Flags::WRITES_SCC) {
            self.shared.scc = None;
        }
        self.execute_for(staged, self.core.exec())
    }

    /// Runs it once for each group of active lanes that agree on its scalar operands.
    fn execute_per_lane(&mut self, staged: &Staged) -> Result<Option<Pause>, Halt> {
        let (exec, flags, is_scalar) = (self.core.exec(), staged.op.flags(), staged.op.format().is_scalar());
        let scc = self.shared.scc.filter(|_| flags.contains(Flags::READS_SCC));
        let mut keys: Vec<Lanes> =
            scc.map(|scc| std::array::from_fn(|lane| scc.contains(lane).into())).into_iter().collect();
        let is_result = |reg: Reg| !flags.contains(Flags::READS_DST) && staged.stores.iter().any(|it| it.1 == reg);
        for load in staged.loads.iter().filter(|it| it.to.file == File::Sgpr && !is_result(it.to)) {
            if self.virtuals.storage(load.from).has_rows() {
                keys.extend((0..load.to.count).map(|dword| self.row(load.from, dword)));
            }
        }
        let groups: Vec<_> = groups(exec, |a, b| keys.iter().all(|row| row[a] == row[b])).collect();
        let has_shared_result = staged.stores.len() < staged.op.defs().len() || flags.contains(Flags::WRITES_EXEC);
        if groups.len() > 1 && is_scalar && has_shared_result {
            return Err(Halt::unsupported("a physical scalar register for values that differ between lanes"));
        }
        let (mut pause, mut set, before) = (None, LaneMask::NONE, *self.core.scc());
        for (lane, group) in groups {
            *self.core.scc() = scc.map_or(before, |scc| scc.contains(lane));
            if !is_scalar {
                self.core.set_exec(group);
            }
            pause = pause.or(self.execute_for(staged, group)?);
            set = if *self.core.scc() { set | group } else { set };
        }
        if !is_scalar {
            self.core.set_exec(exec);
        }
        *self.core.scc() = before;
        if flags.contains(Flags::WRITES_SCC) {
            (*self.core.scc(), self.shared.scc) = (!set.is_empty(), (!set.is_empty() && set != exec).then_some(set));
        }
        Ok(pause)
    }

    fn execute_for(&mut self, staged: &Staged, lanes: LaneMask) -> Result<Option<Pause>, Halt> {
        if staged.loads.is_empty() {
            return self.core.execute(&staged.instruction);
        }
        let (mut rows, mut words) = (std::mem::take(&mut self.shared.borrowed), smallvec::SmallVec::<[u32; 16]>::new());
        for load in &staged.loads {
            match load.to.file {
                File::Sgpr => words.extend_from_slice(&self.core.sgprs()[load.to.numbers()]),
                _ => rows.extend((0..load.to.count).map(|dword| *self.core.row(load.to.dword(dword)))),
            }
            match load.to.file {
                File::Sgpr if load.is_mask => {
                    let mask = self.mask(load.from);
                    self.set_scalar(load.to.into(), mask.0);
                }
                File::Sgpr => self.copy_lane(load.to.into(), load.from, lanes.lowest().unwrap_or(0)),
                _ => self.copy(load.to.into(), load.from, self.lanes),
            }
        }
        let pause = self.core.execute(&staged.instruction)?;
        for &(place, reg) in &staged.stores {
            // The instruction has itself left the inactive lanes of a vector register alone, or has meant not to.
            let is_whole = reg.file != File::Sgpr && self.virtuals.storage(place) == Storage::Vector;
            self.copy(place, Value::from(reg), if is_whole { self.lanes } else { lanes });
        }
        for load in staged.loads.iter().rev() {
            for reg in (0..load.to.count).rev().map(|dword| load.to.dword(dword)) {
                match reg.file {
                    File::Sgpr => self.core.sgprs()[usize::from(reg.first)] = words.pop().expect("it was saved"),
                    _ => *self.core.row(reg) = rows.pop().expect("it was saved"),
                }
            }
        }
        self.shared.borrowed = rows;
        Ok(pause)
    }
}
