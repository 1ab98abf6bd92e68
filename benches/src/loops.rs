//! Two loops over 64 lanes, each as LLVM IR and as native SIMD code that computes the same.

use anyhow::{Context, Result, ensure};
use multiversion::multiversion;
use wavediff::ir::{FunctionId, Module};
use wavediff::{Builtin, Compiler, Job, Options, Source};
use wavediff_emulator::{CodeObject, Emulator, LANES, Lanes};
use wavediff_interpreter::Interpreter;

/// What a loop computes in each round. Both have nine operations on each lane's `x` and `y`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Body {
    /// A multiplication, additions, shifts and bitwise operations.
    Integer,
    /// Fused multiply-adds.
    Float,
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
  %x.next = call float @llvm.fma.f32(float %b, float 3.625, float 0.03125)
  %c = call float @llvm.fma.f32(float %x, float 0.375, float -0.625)
  %d = call float @llvm.fma.f32(float %c, float %x, float 0.875)
  %e = call float @llvm.fma.f32(float %d, float %x, float -1.25)
  %f = call float @llvm.fma.f32(float %e, float %x, float 1.5)
  %g = call float @llvm.fma.f32(float %f, float %x, float %b)
  %y.next = call float @llvm.fma.f32(float %y, float 0.5, float %g)";

impl Body {
    /// The function `@spin`, which starts `x` and `y` at its argument and returns the last `y`.
    pub fn text(self, rounds: u32) -> String {
        let (ty, body) = if self == Self::Integer { ("i32", INTEGER) } else { ("float", FLOAT) };
        format!(
            "declare float @llvm.fma.f32(float, float, float)
define {ty} @spin({ty} %first) {{
entry:
  br label %loop
loop:
  %round = phi i32 [ 0, %entry ], [ %round.next, %loop ]
  %x = phi {ty} [ %first, %entry ], [ %x.next, %loop ]
  %y = phi {ty} [ %first, %entry ], [ %y.next, %loop ]{body}
  %round.next = add i32 %round, 1
  %again = icmp ult i32 %round.next, {rounds}
  br i1 %again, label %loop, label %exit
exit:
  ret {ty} %y.next
}}
"
        )
    }

    /// Each lane's argument.
    pub fn inputs(self) -> Lanes {
        std::array::from_fn(|lane| match self {
            Self::Integer => lane as u32 + 1,
            Self::Float => ((lane + 1) as f32 / 80.0).to_bits(),
        })
    }

    /// Runs the loop in the host's widest vector registers.
    pub fn native(self, rounds: u32) -> Lanes {
        let (inputs, rounds) = std::hint::black_box((self.inputs(), rounds));
        match self {
            Self::Integer => native_integer(inputs, rounds),
            Self::Float => native_float(inputs.map(f32::from_bits), rounds).map(f32::to_bits),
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
            let f = x.mul_add(0.375, -0.625).mul_add(*x, 0.875).mul_add(*x, -1.25).mul_add(*x, 1.5);
            *y = y.mul_add(0.5, f.mul_add(*x, b));
            *x = b.mul_add(3.625, 0.031_25);
        }
    }
    ys
}

/// A loop that is ready for the interpreter and the emulator.
pub struct Loop {
    body: Body,
    module: Module,
    function: FunctionId,
    code: CodeObject,
}

impl Loop {
    /// Reads the loop, and has the built-in compiler build it.
    pub fn new(body: Body, rounds: u32) -> Result<Self> {
        let module = wavediff::ir::read(&body.text(rounds))?;
        let function = module.function_named("spin").context("the loop has no function")?;
        let binary = Builtin.compile(&Job::new(Source::generated(&module), &[function], &Options::default())?)?;
        Ok(Self { body, module, function, code: CodeObject::load(&binary.object)? })
    }

    /// What the machine code returns.
    pub fn emulate(&self, emulator: &mut Emulator) -> Result<Lanes> {
        use wavediff_emulator::{Call, End, Memory, Options};
        let options = Options { steps: u64::MAX, ..Options::default() };
        let call = Call { vgprs: &[(0, self.body.inputs())], options, ..Call::default() };
        let outcome = emulator.call(&self.code.function("spin")?, &call, &mut Memory::new(&self.code, |_, _| {}));
        ensure!(outcome.end == End::Finished, "{}", outcome.end);
        Ok(emulator.vgpr(0))
    }

    /// What the IR returns.
    pub fn interpret(&self) -> Result<Lanes> {
        use wavediff_interpreter::{Call, End, Memory, Options};
        let arguments = &[self.body.inputs().into_iter().flat_map(u32::to_le_bytes).collect()];
        let call = Call { arguments, options: Options { steps: u64::MAX, ..Options::default() }, ..Call::default() };
        let outcome = Interpreter::new(&self.module).call(self.function, &call, &mut Memory::new(|_, _, _| {}), None);
        ensure!(outcome.end == End::Finished, "{}", outcome.end);
        Ok(std::array::from_fn(|lane| u32::from_le_bytes(outcome.returned[lane].bytes.as_chunks().0[0])))
    }
}
