//! Chains of integer operations on few values and telling constants, so that algebraic rules often apply.

use crate::program::Program;

const PREDICATES: [&str; 10] = ["eq", "ne", "ugt", "uge", "ult", "ule", "sgt", "sge", "slt", "sle"];

pub(crate) fn write(program: &mut Program<'_>) {
    for _ in 0..8 {
        let (bits, uniform) = (program.pick(&[8, 32, 64, 16, 8, 128]), program.one_in(4));
        let mut values = vec![program.load(&format!("i{bits}"), uniform), program.load(&format!("i{bits}"), uniform)];
        for _ in 0..2 + program.below(4) {
            let next = operation(program, bits, &values[values.len() - 1], &values);
            values.push(next);
        }
        program.store(&format!("i{bits}"), &values[values.len() - 1]);
    }
}

fn constant(program: &mut Program<'_>, bits: u32) -> String {
    let least = i128::MIN >> (128 - bits);
    program.pick(&[0, 1, -1, 2, 4, 5, 15, -16, 127, least, !least]).to_string()
}

/// An operation on `left` and perhaps one of `others`. It never has undefined behaviour.
pub(crate) fn operation(program: &mut Program<'_>, bits: u32, left: &str, others: &[String]) -> String {
    let ty = format!("i{bits}");
    let right = if program.one_in(2) { constant(program, bits) } else { program.pick(others) };
    let (left, right) = if program.one_in(5) { (right.as_str(), left) } else { (left, right.as_str()) };
    let definition = match program.below(12) {
        0 | 1 => {
            let (op, amount) = (program.pick(&["shl", "lshr", "ashr"]), program.pick(&[1, 4, bits / 2, bits - 1]));
            format!("{op} {ty} {left}, {amount}")
        }
        2 => {
            let other = program.pick(&[1, 4, 8, 32, 64]);
            let resized = program.resize(left, bits, other);
            return program.resize(&resized, other, bits);
        }
        3 | 4 => {
            let predicate = program.pick(&PREDICATES);
            let condition = program.value(format!("icmp {predicate} {ty} {left}, {right}"));
            let negated = program.value(format!("sub {ty} 0, {left}"));
            let choices = [left, left, right, right, &negated, &constant(program, bits)];
            format!("select i1 {condition}, {ty} {}, {ty} {}", program.pick(&choices), program.pick(&choices))
        }
        5 => {
            let name = program.pick(&["umin", "umax", "smin", "smax"]);
            return program.call(&ty, &format!("{name}.{ty}"), &format!("{ty} {left}, {ty} {right}"));
        }
        6 if bits <= 64 => {
            let (op, shift) = (program.pick(&["udiv", "urem", "sdiv", "srem"]), program.pick(&[1, bits / 2]));
            let positive = program.value(format!("lshr {ty} {right}, {shift}"));
            let odd = program.value(format!("or {ty} {positive}, 1"));
            format!("{op} {ty} {left}, {}", program.pick(&[&odd, &odd, "8", "7"]))
        }
        _ => format!("{} {ty} {left}, {right}", program.pick(&["add", "sub", "mul", "and", "or", "xor", "add"])),
    };
    program.value(definition)
}
