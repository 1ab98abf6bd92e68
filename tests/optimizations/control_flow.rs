//! Nested branches and loops over variables in private memory, at times with too few registers to hold them.

use wavediff::OptLevel;

use crate::expressions::operation;
use crate::program::Program;

struct Variables {
    bits: u32,
    slots: Vec<String>,
}

pub(crate) fn write(program: &mut Program<'_>) {
    let (bits, is_cramped) = (program.pick(&[32, 32, 64, 16]), program.one_in(3));
    program.options.max_vgprs = is_cramped.then_some(24);
    program.options.level = Some(program.pick(&[OptLevel::O2, OptLevel::O2, OptLevel::O1, OptLevel::O3, OptLevel::O0]));
    let count = if is_cramped { 24 } else { 2 + program.below(4) };
    let slots = (0..count).map(|_| program.value(format!("alloca i{bits}, addrspace(5)"))).collect();
    let variables = Variables { bits, slots };
    for slot in &variables.slots {
        let uniform = program.one_in(4);
        let first = program.load(&format!("i{bits}"), uniform);
        variables.set(program, slot, &first);
    }
    variables.statements(program, 2);
    let mut digest = "0".to_owned();
    for slot in &variables.slots {
        let (last, scaled) = (variables.get(program, slot), program.value(format!("mul i{bits} {digest}, 31")));
        digest = program.value(format!("xor i{bits} {scaled}, {last}"));
    }
    program.store(&format!("i{bits}"), &digest);
}

impl Variables {
    fn get(&self, program: &mut Program<'_>, slot: &str) -> String {
        program.value(format!("load i{}, ptr addrspace(5) {slot}", self.bits))
    }

    fn set(&self, program: &mut Program<'_>, slot: &str, value: &str) {
        program.line(format!("store i{} {value}, ptr addrspace(5) {slot}", self.bits));
    }

    fn statements(&self, program: &mut Program<'_>, depth: u32) {
        for _ in 0..=program.below(2 + depth) {
            let slots = [(); 2].map(|()| program.pick(&self.slots));
            let [first, second] = slots.each_ref().map(|slot| self.get(program, slot));
            match program.below(if depth > 0 { 7 } else { 3 }) {
                0 => {
                    self.set(program, &slots[0], &second);
                    self.set(program, &slots[1], &first);
                }
                1 | 2 => {
                    let result = operation(program, self.bits, &first, &[second]);
                    self.set(program, &slots[0], &result);
                }
                3 | 4 => self.branch(program, depth - 1),
                _ => {
                    let seen = program.repeat(|program, _, latch| self.loop_body(program, latch, depth - 1));
                    let result = program.value(format!("select i1 {seen}, i{0} {first}, i{0} {second}", self.bits));
                    self.set(program, &slots[0], &result);
                }
            }
        }
    }

    fn branch(&self, program: &mut Program<'_>, depth: u32) {
        let (uniform, [then, otherwise, join]) = (program.one_in(4), [(); 3].map(|()| program.name()));
        let condition = program.condition(uniform);
        program.go_on(format!("br i1 {condition}, label {then}, label {otherwise}"), &then);
        self.statements(program, depth);
        // Falling into the other arm, or skipping it on a further condition, leaves the branches unstructured.
        let further = program.condition(false);
        let ends = [format!("br label {join}"), format!("br i1 {further}, label {join}, label {otherwise}")];
        let end = program.pick(&ends);
        program.go_on(end, &otherwise);
        self.statements(program, depth);
        program.go_on(format!("br label {join}"), &join);
    }

    /// Returns a condition that changes from trip to trip.
    fn loop_body(&self, program: &mut Program<'_>, latch: &str, depth: u32) -> String {
        let slot = program.pick(&self.slots);
        let old = self.get(program, &slot);
        let new = program.value(format!("mul i{} {old}, 12345", self.bits));
        self.set(program, &slot, &new);
        let seen = program.value(format!("icmp slt i{} {new}, 0", self.bits));
        if program.one_in(3) {
            let rest = program.name();
            program.go_on(format!("br i1 {seen}, label {latch}, label {rest}"), &rest);
        }
        self.statements(program, depth);
        seen
    }
}
