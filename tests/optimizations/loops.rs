//! Loops that index memory by their counters, and that compute what does not vary.

use crate::program::Program;

/// Starts on both sides of the places where signed and unsigned numbers wrap.
const STARTS: [i32; 6] = [0, 5, -2, i32::MAX - 1, i32::MIN + 1, 1000];
const STEPS: [i32; 4] = [1, 1, 3, -1];

/// Loads at indices that are linear in a counter. Arithmetic promises not to wrap only where it does not.
pub(crate) fn indexed(program: &mut Program<'_>) {
    let (uniform, divisor) = (program.one_in(2), program.pick(&["%a", "%b"]));
    let seed = program.load("i32", uniform);
    let small = program.value(format!("and i32 {seed}, 7"));
    program.repeat(|program, before, latch| {
        let (start, step, next) = (program.pick(&STARTS), program.pick(&STEPS), program.name());
        let counter = program.value(format!("phi i32 [ {start}, {before} ], [ {next}, {latch} ]"));
        let values: Vec<i32> = (0..4).map(|trip| start.wrapping_add(trip * step)).collect();
        let flags = promises(program, "add", &values, &[step]).0;
        program.line(format!("{next} = add {flags} i32 {counter}, {step}"));
        let mut sum = "0".to_owned();
        for _ in 0..2 + program.below(3) {
            let index = index(program, &counter, values.clone(), &small);
            let (element, base) = (program.pick(&["i32", "[3 x i32]"]), program.pick(&["%in", "%own_in"]));
            let address = program.value(format!("getelementptr {element}, ptr addrspace(1) {base}, {index}"));
            let loaded = program.value(format!("load i32, ptr addrspace(1) {address}"));
            sum = program.value(format!("add i32 {sum}, {loaded}"));
        }
        let odd = program.value(format!("or i32 {divisor}, 1"));
        let mixed = program.value(format!("urem i32 {sum}, {odd}"));
        let total = program.value(format!("xor i32 {mixed}, {sum}"));
        program.store("i32", &total);
    });
}

/// An index with its type. `values` are those that `counter` can take, and `small` is below 8.
fn index(program: &mut Program<'_>, counter: &str, mut values: Vec<i32>, small: &str) -> String {
    let mut index = counter.to_owned();
    for _ in 0..program.below(3) {
        let op = program.pick(&["add", "sub", "mul", "shl", "xor"]);
        let (operand, operands) = match op {
            "xor" => ("-1", vec![-1]),
            _ if program.one_in(2) => ("3", vec![3]),
            _ => (small, (0..8).collect()),
        };
        let (flags, results) = promises(program, op, &values, &operands);
        (index, values) = (program.value(format!("{op} {flags} i32 {index}, {operand}")), results);
    }
    let unsigned = if values.iter().all(|&value| value >= 0) { "zext nneg" } else { "zext" };
    match program.pick(&[None, Some("sext"), Some(unsigned)]) {
        Some(extension) => format!("i64 {}", program.value(format!("{extension} i32 {index} to i64"))),
        None => format!("i32 {index}"),
    }
}

/// Most of the flags that hold for all these operands, and all the results.
fn promises(program: &mut Program<'_>, op: &str, left: &[i32], right: &[i32]) -> (String, Vec<i32>) {
    let exact = |a: i128, b: i128| match op {
        "add" => a + b,
        "sub" => a - b,
        "mul" => a * b,
        "shl" => a << b,
        _ => a ^ b,
    };
    let pairs = || left.iter().flat_map(|&a| right.iter().map(move |&b| (a, b)));
    let signed = pairs().all(|(a, b)| i32::try_from(exact(a.into(), b.into())).is_ok());
    let unsigned =
        pairs().all(|(a, b)| u32::try_from(exact(a.cast_unsigned().into(), b.cast_unsigned().into())).is_ok());
    let flags =
        [("nuw", unsigned), ("nsw", signed)].into_iter().filter(|flag| flag.1 && op != "xor" && !program.one_in(6));
    let flags: Vec<_> = flags.map(|flag| flag.0).collect();
    (flags.join(" "), pairs().map(|(a, b)| exact(a.into(), b.into()) as i32).collect())
}
