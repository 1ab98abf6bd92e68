//! Writes the text of one kernel from a stream of choices.

use arbitrary::Unstructured;
use wavediff::{Extent, Options};

/// Enough to reach both halves of a lane mask. Few lanes and small buffers keep the cases quick.
const LANES: u32 = 40;
/// The bytes of output that each work-item owns.
const LANE_BYTES: u32 = 256;
/// The bytes of the largest value.
const SLOT_BYTES: u32 = 32;

/// A kernel with the uniform `i32`s `%a` and `%b`, and the buffers `%in` and `%out`.
pub(crate) struct Program<'a> {
    choices: Unstructured<'a>,
    body: String,
    declarations: std::collections::BTreeSet<String>,
    names: u32,
    stores: u32,
    /// The label of the block being written.
    pub(crate) block: String,
    pub(crate) options: Options,
}

impl<'a> Program<'a> {
    pub(crate) fn new(choices: &'a [u8]) -> Self {
        let (choices, block) = (Unstructured::new(choices), "%entry".into());
        let mut program = Self {
            choices,
            block,
            body: String::new(),
            declarations: Default::default(),
            names: 0,
            stores: 0,
            options: Options::default(),
        };
        program.options.block = Some(Extent([LANES, 1, 1]));
        let id = program.call("i32", "amdgcn.workitem.id.x", "");
        program.line(format!("%own_in = getelementptr [{SLOT_BYTES} x i8], ptr addrspace(1) %in, i32 {id}"));
        program.line(format!("%own_out = getelementptr [{LANE_BYTES} x i8], ptr addrspace(1) %out, i32 {id}"));
        program
    }

    pub(crate) fn finish(self) -> (String, Options) {
        let params = "ptr addrspace(1) noalias %in, ptr addrspace(1) noalias %out, i32 %a, i32 %b";
        let declarations: String = self.declarations.into_iter().collect();
        (
            format!(
                "define amdgpu_kernel void @test({params}) {{\nentry:\n{}  ret void\n}}\n{declarations}",
                self.body
            ),
            self.options,
        )
    }

    pub(crate) fn below(&mut self, limit: u32) -> u32 {
        self.choices.int_in_range(0..=limit - 1).expect("running out of choices gives zero")
    }

    pub(crate) fn one_in(&mut self, cases: u32) -> bool {
        self.below(cases) == cases - 1
    }

    pub(crate) fn pick<T: Clone>(&mut self, items: &[T]) -> T {
        items[self.below(items.len() as u32) as usize].clone()
    }

    /// A fresh name for a value or a block.
    pub(crate) fn name(&mut self) -> String {
        self.names += 1;
        format!("%n{}", self.names)
    }

    pub(crate) fn line(&mut self, text: String) {
        self.body += &format!("  {text}\n");
    }

    pub(crate) fn value(&mut self, definition: String) -> String {
        let name = self.name();
        self.line(format!("{name} = {definition}"));
        name
    }

    /// Ends the block with `terminator` and starts the one called `next`. Returns the label of the one that ended.
    pub(crate) fn go_on(&mut self, terminator: String, next: &str) -> String {
        self.body += &format!("  {terminator}\n{}:\n", &next[1..]);
        std::mem::replace(&mut self.block, next.into())
    }

    /// Gives its final name to a value or block that was used before it was written.
    pub(crate) fn resolve(&mut self, placeholder: &str, name: &str) {
        self.body = self.body.replace(&format!("<{placeholder}>"), name);
    }

    /// Calls an intrinsic with `arguments`, which are pairs of a scalar type and a value.
    pub(crate) fn call(&mut self, ty: &str, intrinsic: &str, arguments: &str) -> String {
        let types: Vec<_> = arguments.split(", ").filter_map(|argument| argument.split(' ').next()).collect();
        self.declarations.insert(format!("declare {ty} @llvm.{intrinsic}({})\n", types.join(", ")));
        self.value(format!("call {ty} @llvm.{intrinsic}({arguments})"))
    }

    /// The address of some input, which all work-items share if `uniform`.
    pub(crate) fn input(&mut self, uniform: bool) -> String {
        let (base, offset) = (if uniform { "%in" } else { "%own_in" }, SLOT_BYTES * self.below(32));
        self.value(format!("getelementptr i8, ptr addrspace(1) {base}, i32 {offset}"))
    }

    pub(crate) fn load(&mut self, ty: &str, uniform: bool) -> String {
        let address = self.input(uniform);
        self.value(format!("load {ty}, ptr addrspace(1) {address}, align 16"))
    }

    /// Stores a result in the work-item's next slot.
    pub(crate) fn store(&mut self, ty: &str, value: &str) {
        let address = self.value(format!(
            "getelementptr i8, ptr addrspace(1) %own_out, i32 {}",
            self.stores * SLOT_BYTES % LANE_BYTES
        ));
        self.stores += 1;
        self.line(format!("store {ty} {value}, ptr addrspace(1) {address}, align 16"));
    }

    /// An `i1` that goes either way about as often.
    pub(crate) fn condition(&mut self, uniform: bool) -> String {
        let (left, right) = (self.load("i32", uniform), self.pick(&["%a", "%b"]));
        let predicate = self.pick(&["slt", "ugt", "sge", "ule"]);
        self.value(format!("icmp {predicate} i32 {left}, {right}"))
    }

    /// Converts an integer of `from` bits to one of `to` bits.
    pub(crate) fn resize(&mut self, value: &str, from: u32, to: u32) -> String {
        let op = if to < from { "trunc" } else { self.pick(&["zext", "sext"]) };
        if to == from { value.into() } else { self.value(format!("{op} i{from} {value} to i{to}")) }
    }

    /// Writes a loop of one to four trips. `body` gets the labels of the block before it and of the latch, for PHIs.
    pub(crate) fn repeat<T>(&mut self, body: impl FnOnce(&mut Self, &str, &str) -> T) -> T {
        let uniform = self.one_in(3);
        let seed = self.load("i32", uniform);
        let last = self.value(format!("and i32 {seed}, 3"));
        let [header, latch, exit, step] = [(); 4].map(|()| self.name());
        let before = self.go_on(format!("br label {header}"), &header);
        let counter = self.value(format!("phi i32 [ 0, {before} ], [ {step}, {latch} ]"));
        let result = body(self, &before, &latch);
        self.go_on(format!("br label {latch}"), &latch);
        self.line(format!("{step} = add i32 {counter}, 1"));
        let again = self.value(format!("icmp ult i32 {counter}, {last}"));
        self.go_on(format!("br i1 {again}, label {header}, label {exit}"), &exit);
        if self.one_in(2) {
            self.store("i32", &step);
        }
        result
    }
}
