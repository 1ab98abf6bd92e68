//! Programs that carry a vector, often with poison elements, through chains and cycles of PHIs.

use crate::program::Program;

pub(crate) fn large(program: &mut Program<'_>) {
    let (element, length) =
        program.pick(&[("i32", 5), ("i8", 7), ("i16", 5), ("i64", 3), ("i8", 16), ("i16", 8), ("i32", 8)]);
    program.options.force_break_large_phis = program.one_in(2);
    program.options.large_phi_bits = program.one_in(4).then(|| program.pick(&[0, 64, 128]));
    Vectors { element, length }.write(program);
}

pub(crate) fn narrow(program: &mut Program<'_>) {
    let (element, length) =
        program.pick(&[("i8", 4), ("i8", 7), ("i8", 2), ("i8", 3), ("i8", 16), ("i16", 3), ("i16", 4)]);
    if program.one_in(2) {
        program.options.disable.push("break-large-phis".into());
    }
    Vectors { element, length }.write(program);
}

#[derive(Clone, Copy)]
struct Vectors {
    element: &'static str,
    length: u32,
}

impl Vectors {
    fn ty(self) -> String {
        format!("<{} x {}>", self.length, self.element)
    }

    fn write(self, program: &mut Program<'_>) {
        let mut vector = self.fresh(program);
        for _ in 0..=program.below(3) {
            vector = self.region(program, &vector, 2);
        }
        program.store(&self.ty(), &vector);
    }

    /// A list of as many constants below `limit` as there are elements, some of them poison.
    fn constants(self, program: &mut Program<'_>, ty: &str, limit: u32) -> String {
        let mut element =
            |_| if program.one_in(8) { format!("{ty} poison") } else { format!("{ty} {}", program.below(limit)) };
        format!("<{}>", (0..self.length).map(&mut element).collect::<Vec<_>>().join(", "))
    }

    fn fresh(self, program: &mut Program<'_>) -> String {
        match program.below(6) {
            0 => "zeroinitializer".into(),
            1 => self.constants(program, self.element, 128),
            2 => (0..self.length).fold("poison".into(), |vector, _| self.insert(program, &vector)),
            kind => program.load(&self.ty(), kind == 3),
        }
    }

    fn insert(self, program: &mut Program<'_>, vector: &str) -> String {
        let (element, index) = (program.load(self.element, false), program.below(self.length));
        program.value(format!("insertelement {} {vector}, {} {element}, i32 {index}", self.ty(), self.element))
    }

    fn change(self, program: &mut Program<'_>, vector: &str, depth: u32) -> String {
        let ty = self.ty();
        match program.below(8) {
            0 | 1 if depth > 0 => self.region(program, vector, depth - 1),
            2 => self.insert(program, vector),
            3 => {
                let (other, mask) = (self.fresh(program), self.constants(program, "i32", 2 * self.length));
                program.value(format!("shufflevector {ty} {vector}, {ty} {other}, <{} x i32> {mask}", self.length))
            }
            4 => {
                program.store(&ty, vector);
                vector.into()
            }
            _ => {
                let (op, other) =
                    (program.pick(&["add", "sub", "and", "or", "xor", "mul", "mul"]), self.fresh(program));
                program.value(format!("{op} {ty} {vector}, {other}"))
            }
        }
    }

    /// Control flow that gives the vector at least one PHI.
    fn region(self, program: &mut Program<'_>, vector: &str, depth: u32) -> String {
        let ty = self.ty();
        if program.one_in(2) {
            return program.repeat(|program, before, latch| {
                let placeholder = program.name();
                let carried = program.value(format!("phi {ty} [ {vector}, {before} ], [ <{placeholder}>, {latch} ]"));
                let next = self.change(program, &carried, depth);
                program.resolve(&placeholder, &next);
                program.pick(&[carried, next])
            });
        }
        let (uniform, [arm, join]) = (program.one_in(3), [(); 2].map(|()| program.name()));
        let other = if program.one_in(3) { self.fresh(program) } else { vector.into() };
        let (terminator, edges) = if program.one_in(3) {
            let word = program.load("i32", uniform);
            let case = program.value(format!("and i32 {word}, 3"));
            (format!("switch i32 {case}, label {arm} [ i32 0, label {join} i32 3, label {join} ]"), 2)
        } else {
            (format!("br i1 {}, label {arm}, label {join}", program.condition(uniform)), 1)
        };
        let fork = program.go_on(terminator, &arm);
        let changed = self.change(program, vector, depth);
        let last = program.go_on(format!("br label {join}"), &join);
        program.value(format!("phi {ty} [ {changed}, {last} ]{}", format!(", [ {other}, {fork} ]").repeat(edges)))
    }
}
