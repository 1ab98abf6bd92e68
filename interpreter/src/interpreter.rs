//! The entry points: launch a kernel, call a function.

use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};
use wavediff_ir::{Atomicity, Function, FunctionId, Module, Op};

use crate::plan::{Exposure, Plan, Products, Variables};
use crate::run::{Dispatch, Run};
use crate::stop::Result;
use crate::value::{Column, mask};
use crate::{Call, Launch, Memory, Observer, Outcome};

/// Runs the functions of a module that has passed the verifier. Keep one for many runs of an entry: it prepares each
/// function once.
pub struct Interpreter<'m> {
    pub(crate) module: &'m Module,
    pub(crate) variables: Variables,
    products: Products,
    exposure: Exposure,
    /// Whether a guess that an access meets no other has been wrong for this entry.
    pub(crate) has_guessed_wrong: bool,
    /// Whether the entry reaches a load with `!amdgpu.noclobber`, so that stores must be remembered.
    pub(crate) promises_no_clobber: bool,
    /// Whether the entry reaches a release, an acquire and an atomic whose result is used, so that atomics can order.
    pub(crate) synchronizes: bool,
    /// The function and source line of everything that can run.
    pub(crate) sites: Vec<(FunctionId, u32)>,
    /// Each plan with the columns of frames that have ended.
    plans: FxHashMap<FunctionId, (Rc<Plan<'m>>, Vec<Vec<Column>>)>,
}

impl<'m> Interpreter<'m> {
    /// An interpreter that has run nothing.
    pub fn new(module: &'m Module) -> Self {
        let (variables, products, exposure, sites, plans) = Default::default();
        Self {
            module,
            variables,
            products,
            exposure,
            has_guessed_wrong: false,
            promises_no_clobber: false,
            synchronizes: false,
            sites,
            plans,
        }
    }

    /// Runs every work-group of a kernel.
    pub fn launch(
        &mut self,
        kernel: FunctionId,
        launch: &Launch<'_>,
        memory: &mut Memory,
        observer: Option<&mut dyn Observer>,
    ) -> Outcome {
        let Launch { grid, block, arguments, dynamic_lds, options, guide, groups } = *launch;
        let dispatch =
            Dispatch { entry: kernel, grid, block, arguments, dynamic_lds, options, guide, groups, call: None };
        self.run(dispatch, memory, observer)
    }

    /// Runs a plain function or a shader on one wave.
    pub fn call(
        &mut self,
        function: FunctionId,
        call: &Call<'_>,
        memory: &mut Memory,
        observer: Option<&mut dyn Observer>,
    ) -> Outcome {
        let Call { arguments, exec, grid, block, group, options, guide } = *call;
        let call = Some((group, if options.wave_size == 32 { exec & mask(32) } else { exec }));
        self.run(
            Dispatch { entry: function, grid, block, arguments, dynamic_lds: 0, options, guide, groups: None, call },
            memory,
            observer,
        )
    }

    /// The run starts again if an access proves not quiet, or, with no schedule, if an atomic proves contended after its
    /// result was used.
    fn run(&mut self, dispatch: Dispatch<'_>, memory: &mut Memory, mut observer: Option<&mut dyn Observer>) -> Outcome {
        self.variables.add_entry(self.module, dispatch.entry);
        // What a callee may fuse depends on who calls it.
        if self.products.entry != Some(dispatch.entry) {
            self.products = Products::new(self.module, dispatch.entry);
            self.has_guessed_wrong = false;
            let reached = self.module.reachable([dispatch.entry]).functions;
            self.exposure = Exposure::new(self.module, dispatch.entry, &reached);
            let mut facts = reached.iter().flat_map(|&id| self.module.functions[id].access_facts.values());
            self.promises_no_clobber = facts.any(|facts| facts.no_clobber);
            self.synchronizes = synchronizes(reached.iter().map(|&id| &self.module.functions[id]));
            self.plans.clear();
            self.sites.clear();
        }
        memory.forget_contention();
        loop {
            let known = memory.contended_words();
            let observer = observer.as_mut().map(|observer| &mut **observer as &mut dyn Observer);
            match Run::new(self, dispatch, memory, observer).finish() {
                None => {
                    self.has_guessed_wrong = true;
                    memory.forget_contention();
                }
                Some((outcome, trusted_atomics)) if !trusted_atomics || memory.contended_words() == known => {
                    return outcome;
                }
                Some(_) => {}
            }
        }
    }

    /// A function's plan, and columns for one frame of it.
    pub(crate) fn prepare(&mut self, id: FunctionId) -> Result<(Rc<Plan<'m>>, Vec<Column>)> {
        let (plan, spare) = match self.plans.entry(id) {
            std::collections::hash_map::Entry::Occupied(entry) => entry.into_mut(),
            std::collections::hash_map::Entry::Vacant(entry) => {
                let plan =
                    Plan::new(self.module, id, &self.variables, &self.products, &self.exposure, &mut self.sites)?;
                entry.insert((Rc::new(plan), Vec::new()))
            }
        };
        Ok((plan.clone(), spare.pop().unwrap_or_else(|| plan.new_columns())))
    }

    pub(crate) fn recycle(&mut self, id: FunctionId, columns: Vec<Column>) {
        self.plans.entry(id).and_modify(|(_, spare)| spare.push(columns));
    }
}

fn synchronizes<'m>(functions: impl Iterator<Item = &'m Function>) -> bool {
    let (mut releases, mut acquires, mut listens) = (false, false, false);
    for function in functions {
        let mut reads = FxHashSet::default();
        for (_, value) in function.insts() {
            let op = &function[value].op;
            reads.extend(op.is_atomic().then_some(value));
            let atomic = op.access().and_then(|access| access.atomic);
            let Some(Atomicity { ordering, .. }) = (if let Op::Fence(fence) = *op { Some(fence) } else { atomic })
            else {
                continue;
            };
            releases |= ordering.releases();
            acquires |= ordering.acquires() || matches!(op, Op::CmpXchg { failure, .. } if failure.acquires());
        }
        listens |= !reads.is_empty() && function.operands().any(|value| reads.contains(&value));
    }
    releases && acquires && listens
}
