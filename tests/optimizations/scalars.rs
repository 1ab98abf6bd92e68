//! Straight-line programs for the optimizations of scalars and loads.

use wavediff::Extent;

use crate::program::Program;

/// Absolute values, mostly uniform, of halves that have other bits above them and are often -32768.
pub(crate) fn abs16(program: &mut Program<'_>) {
    for _ in 0..=program.below(3) {
        let uniform = !program.one_in(3);
        let word = program.load("i32", uniform);
        let mut half = program.resize(&word, 32, 16);
        if program.one_in(4) {
            half = program.value(format!("and i16 {half}, -32767"));
        }
        let least_is_poison = program.one_in(2);
        let mut result = program.call("i16", "abs.i16", &format!("i16 {half}, i1 {least_is_poison}"));
        if program.one_in(3) {
            result = program.value(format!("sub i16 0, {result}"));
        }
        if program.one_in(3) {
            let (op, other) = (program.pick(&["add", "xor", "mul"]), program.load("i16", false));
            result = program.value(format!("{op} i16 {result}, {other}"));
        }
        let bits = program.pick(&[16, 32]);
        let result = program.resize(&result, 16, bits);
        program.store(&format!("i{bits}"), &result);
    }
}

/// Selects on trees of uniform and divergent conditions, in each spelling.
pub(crate) fn select_conditions(program: &mut Program<'_>) {
    for _ in 0..=program.below(2) {
        let (ty, all_uniform) = (program.pick(&["i32", "i16", "i64", "float", "<2 x i32>"]), program.one_in(5));
        let condition = junction(program, all_uniform, 2);
        let (first, second) = (program.load(ty, all_uniform), program.load(ty, all_uniform));
        let result = program.value(format!("select i1 {condition}, {ty} {first}, {ty} {second}"));
        program.store(ty, &result);
    }
}

fn junction(program: &mut Program<'_>, all_uniform: bool, depth: u32) -> String {
    let [first, second] = [(); 2].map(|()| {
        let uniform = all_uniform || program.one_in(3);
        if depth > 0 && program.one_in(4) {
            junction(program, all_uniform, depth - 1)
        } else {
            program.condition(uniform)
        }
    });
    let definition = match program.below(5) {
        0 => format!("and i1 {first}, {second}"),
        1 => format!("or i1 {first}, {second}"),
        2 => format!("select i1 {first}, i1 {second}, i1 false"),
        3 => format!("select i1 {first}, i1 true, i1 {second}"),
        _ => {
            // The second condition is poison wherever the first is false.
            let amount = program.load("i32", all_uniform);
            let in_range = program.value(format!("icmp ult i32 {amount}, 32"));
            let shifted = program.value(format!("shl i32 %a, {amount}"));
            let is_negative = program.value(format!("icmp slt i32 {shifted}, 0"));
            format!("select i1 {in_range}, i1 {is_negative}, i1 false")
        }
    };
    program.value(definition)
}

/// Loads and arguments of which only a part is used.
pub(crate) fn narrow_loads(program: &mut Program<'_>) {
    for _ in 0..2 + program.below(3) {
        let (bits, uniform) = (program.pick(&[32, 64, 64, 16, 128]), program.one_in(3));
        let (address, align) = (program.input(uniform), program.pick(&[16, 8, 4, 2, 1]));
        let volatile = if program.one_in(10) { "volatile " } else { "" };
        let loaded = program.value(format!("load {volatile}i{bits}, ptr addrspace(1) {address}, align {align}"));
        let whole = if bits == 32 && program.one_in(6) { "%a" } else { &loaded };
        for _ in 0..=u32::from(program.one_in(4)) {
            let amount = 8 * program.below(bits / 8) + program.pick(&[0, 0, 0, 3]);
            let op = program.pick(&["lshr", "lshr", "ashr", "shl"]);
            let mut part = program.value(format!("{op} i{bits} {whole}, {amount}"));
            if program.one_in(3) {
                let mask = program.pick(&[0xff, 0x7f00, 0x1ff, 1]);
                part = program.value(format!("and i{bits} {part}, {mask}"));
            }
            let kept = program.pick(&[8, 16, 32, 1]).min(bits);
            let part = program.resize(&part, bits, kept);
            let wide = program.resize(&part, kept, 32);
            program.store("i32", &wide);
        }
    }
}

/// One work-item that loads and stores a few words at places that may or may not coincide.
pub(crate) fn aliasing_memory(program: &mut Program<'_>) {
    program.options.block = Some(Extent([1, 1, 1]));
    let indices =
        [program.value("and i32 %a, 1".into()), program.value("and i32 %b, 1".into()), "0".into(), "1".into()];
    let mut sum = "%a".to_owned();
    for _ in 0..4 + program.below(8) {
        let index = program.pick(&indices);
        let address = program.value(format!("getelementptr i32, ptr addrspace(1) %in, i32 {index}"));
        let bits = program.pick(&[32, 32, 32, 16, 64]);
        if program.one_in(3) {
            let stored = program.resize(&sum, 32, bits);
            program.line(format!("store i{bits} {stored}, ptr addrspace(1) {address}, align 4"));
        } else {
            let loaded = program.value(format!("load i{bits}, ptr addrspace(1) {address}, align 4"));
            let word = program.resize(&loaded, bits, 32);
            sum = program.value(format!("add i32 {sum}, {word}"));
        }
    }
    program.store("i32", &sum);
}
