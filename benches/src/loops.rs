//! Three loops over 64 lanes, each as IR, as llc's code for it and as native SIMD code. All compute the same.

use std::path::Path;
use std::process::Command;

use anyhow::{Context, Result, ensure};
use multiversion::multiversion;
use wavediff::ir::{FunctionId, Module};
use wavediff_emulator::{CodeObject, Emulator, LANES, Lanes};
use wavediff_interpreter::Interpreter;

/// What a loop computes in each round, from each lane's `x` and `y`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Body {
    /// A multiplication, additions, shifts and bitwise operations.
    Integer,
    /// Fused multiply-adds.
    Float,
    /// A 64-bit multiply-add, whose halves are mixed.
    Wide,
}

const INTEGER: &str = "
  %a = mul i32 %x, 1664525
  %b = add i32 %a, %round
  %c = lshr i32 %b, 13
  %d = xor i32 %b, %c
  %e = sub i32 %y, %d
  %f = shl i32 %e, 5
  %y.next = xor i32 %e, %f
  %g = and i32 %y.next, 65535
  %x.next = sub i32 %d, %g";

const FLOAT: &str = "
  %a = call float @llvm.fma.f32(float %x, float -1.0, float 1.0)
  %b = call float @llvm.fma.f32(float %x, float %a, float 0.0078125)
  %x.next = call float @llvm.fma.f32(float %b, float 3.625, float 0.0)
  %c = call float @llvm.fma.f32(float %x, float 0.5, float -0.625)
  %d = call float @llvm.fma.f32(float %c, float %x, float 0.875)
  %e = call float @llvm.fma.f32(float %d, float %x, float -1.25)
  %f = call float @llvm.fma.f32(float %e, float %x, float 1.5)
  %g = call float @llvm.fma.f32(float %f, float %x, float %b)
  %y.next = call float @llvm.fma.f32(float %y, float 0.5, float %g)";

const WIDE: &str = "
  %a = zext i32 %x to i64
  %b = zext i32 %y to i64
  %c = mul i64 %a, 4294957665
  %d = add i64 %c, %b
  %e = lshr i64 %d, 32
  %y.next = trunc i64 %e to i32
  %f = trunc i64 %d to i32
  %g = lshr i32 %f, 15
  %h = xor i32 %f, %g
  %x.next = add i32 %h, %round";

/// A lane's first float is its number, counted from 1, times this.
const FLOAT_STEP: f32 = 0.007_812_5;

impl Body {
    /// All of them, each with its name.
    pub const ALL: [(Self, &str); 3] =
        [(Self::Integer, "integer"), (Self::Float, "float fma"), (Self::Wide, "64-bit multiply-add")];

    fn element(self) -> &'static str {
        if self == Self::Float { "float" } else { "i32" }
    }

    /// The blocks from the end of `entry` to the start of `exit`. They start `x` and `y` at `%first`.
    fn blocks(self, rounds: &str) -> String {
        let body = match self {
            Self::Integer => INTEGER,
            Self::Float => FLOAT,
            Self::Wide => WIDE,
        };
        let ty = self.element();
        format!(
            "br label %loop
loop:
  %round = phi i32 [ 0, %entry ], [ %round.next, %loop ]
  %x = phi {ty} [ %first, %entry ], [ %x.next, %loop ]
  %y = phi {ty} [ %first, %entry ], [ %y.next, %loop ]{body}
  %round.next = add i32 %round, 1
  %again = icmp ult i32 %round.next, {rounds}
  br i1 %again, label %loop, label %exit
exit:"
        )
    }

    /// The function `@spin`, which starts `x` and `y` at its argument and returns the last `y`.
    pub fn text(self, rounds: u32) -> String {
        let (ty, blocks) = (self.element(), self.blocks(&rounds.to_string()));
        format!(
            "declare float @llvm.fma.f32(float, float, float)
define {ty} @spin({ty} %first) {{
entry:
  {blocks}
  ret {ty} %y.next
}}
"
        )
    }

    /// The kernel `@spin`, which stores the last `y`. llc puts the wait for `%rounds` inside the loop.
    fn kernel_text(self) -> String {
        let (ty, blocks) = (self.element(), self.blocks("%rounds"));
        let first = match self {
            Self::Float => format!("%real = uitofp i32 %number to float\n  %first = fmul float %real, {FLOAT_STEP}"),
            Self::Integer | Self::Wide => "%first = bitcast i32 %number to i32".into(),
        };
        format!(
            "declare float @llvm.fma.f32(float, float, float)
declare i32 @llvm.amdgcn.workitem.id.x()
define amdgpu_kernel void @spin(ptr addrspace(1) %out, i32 %rounds) {{
entry:
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %number = add i32 %lane, 1
  {first}
  {blocks}
  %own = getelementptr {ty}, ptr addrspace(1) %out, i32 %lane
  store {ty} %y.next, ptr addrspace(1) %own
  ret void
}}
"
        )
    }

    /// Each lane's first `x` and `y`.
    pub fn inputs(self) -> Lanes {
        std::array::from_fn(|lane| match self {
            Self::Integer | Self::Wide => lane as u32 + 1,
            Self::Float => ((lane + 1) as f32 * FLOAT_STEP).to_bits(),
        })
    }

    /// Runs the loop in the host's widest vector registers.
    pub fn native(self, rounds: u32) -> Lanes {
        let (inputs, rounds) = std::hint::black_box((self.inputs(), rounds));
        match self {
            Self::Integer => native_integer(inputs, rounds),
            Self::Float => native_float(inputs.map(f32::from_bits), rounds).map(f32::to_bits),
            Self::Wide => native_wide(inputs, rounds),
        }
    }
}

#[multiversion(targets("x86_64+avx512f+avx512vl", "x86_64+avx2+fma"))]
fn native_integer(first: Lanes, rounds: u32) -> Lanes {
    let (mut xs, mut ys) = (first, first);
    for round in 0..rounds {
        for (x, y) in xs.iter_mut().zip(&mut ys) {
            let b = x.wrapping_mul(1_664_525).wrapping_add(round);
            let d = b ^ b >> 13;
            let e = y.wrapping_sub(d);
            *y = e ^ e << 5;
            *x = d.wrapping_sub(*y & 0xffff);
        }
    }
    ys
}

#[multiversion(targets("x86_64+avx512f+avx512vl", "x86_64+avx2+fma"))]
fn native_float(first: [f32; LANES], rounds: u32) -> [f32; LANES] {
    let (mut xs, mut ys) = (first, first);
    for _ in 0..rounds {
        for (x, y) in xs.iter_mut().zip(&mut ys) {
            let b = x.mul_add(x.mul_add(-1.0, 1.0), 0.007_812_5);
            let f = x.mul_add(0.5, -0.625).mul_add(*x, 0.875).mul_add(*x, -1.25).mul_add(*x, 1.5);
            *y = y.mul_add(0.5, f.mul_add(*x, b));
            *x = b.mul_add(3.625, 0.0);
        }
    }
    ys
}

#[multiversion(targets("x86_64+avx512f+avx512vl", "x86_64+avx2+fma"))]
fn native_wide(first: Lanes, rounds: u32) -> Lanes {
    let (mut xs, mut ys) = (first, first);
    for round in 0..rounds {
        for (x, y) in xs.iter_mut().zip(&mut ys) {
            let d = u64::from(*x) * 4_294_957_665 + u64::from(*y);
            (*x, *y) = ((d as u32 ^ d as u32 >> 15).wrapping_add(round), (d >> 32) as u32);
        }
    }
    ys
}

/// A loop as llc compiles it, ready for the emulator.
pub struct Compiled(CodeObject);

impl Compiled {
    /// Runs `llc -O2` for `chip`, in its default wave size.
    pub fn new(body: Body, llc: &Path, chip: &str) -> Result<Self> {
        let folder = tempfile::tempdir()?;
        let source = folder.path().join("spin.ll");
        std::fs::write(&source, body.kernel_text())?;
        let mut command = Command::new(llc);
        command.args(["-mtriple=amdgcn-amd-amdhsa", &format!("-mcpu={chip}"), "-O2", "-filetype=obj", "-o", "-"]);
        let output = command.arg(source).output().with_context(|| format!("cannot run {}", llc.display()))?;
        ensure!(output.status.success(), "llc failed: {}", String::from_utf8_lossy(&output.stderr));
        Ok(Self(CodeObject::load(&output.stdout)?))
    }

    /// What 64 work-items store after so many rounds. They are one wave or two.
    pub fn emulate(&self, rounds: u32, emulator: &mut Emulator) -> Result<Lanes> {
        use wavediff_emulator::{End, Launch, Memory, Region};
        const OUT: u64 = 0x1_0000;
        let (mut memory, mut stored) = (Memory::new(&self.0, |_, _| {}), [[0; 4]; LANES]);
        memory.map(Region { start: OUT, bytes: size_of::<Lanes>() as u64, writable: true });
        let (size, arguments) = ([LANES as u32, 1, 1], [OUT, rounds.into()].map(u64::to_le_bytes));
        let mut launch = Launch::new(size, size, arguments.as_flattened());
        launch.options.steps = u64::MAX;
        let outcome = emulator.launch(&self.0.kernel("spin")?, &launch, &mut memory);
        ensure!(outcome.end == End::Finished, "{}", outcome.end);
        memory.read(OUT, stored.as_flattened_mut());
        Ok(stored.map(u32::from_le_bytes))
    }
}

/// A loop that is ready for the interpreter.
pub struct Loop {
    body: Body,
    module: Module,
    function: FunctionId,
}

impl Loop {
    /// Reads a loop of so many rounds.
    pub fn new(body: Body, rounds: u32) -> Result<Self> {
        let module = wavediff::ir::read(&body.text(rounds))?;
        let function = module.function_named("spin").context("the loop has no function")?;
        Ok(Self { body, module, function })
    }

    /// What the IR returns.
    pub fn interpret(&self) -> Result<Lanes> {
        use wavediff_interpreter::{Call, End, Memory};
        let arguments = &[self.body.inputs().into_iter().flat_map(u32::to_le_bytes).collect()];
        let mut call = Call::default();
        (call.arguments, call.options.steps) = (arguments, u64::MAX);
        let outcome = Interpreter::new(&self.module).call(self.function, &call, &mut Memory::new(|_, _, _| {}), None);
        ensure!(outcome.end == End::Finished, "{}", outcome.end);
        Ok(std::array::from_fn(|lane| u32::from_le_bytes(outcome.returned[lane].bytes.as_chunks().0[0])))
    }
}
