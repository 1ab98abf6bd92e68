//! Turns a closure on one lane's values into a loop over all lanes.
//!
//! The closure's types say how operands are read and written, so each opcode is one line. The loop has a fixed
//! length, ignores EXEC and touches contiguous arrays, which lets the compiler vectorize it. Closures therefore see
//! the garbage of inactive lanes, and must not panic on any value.

use std::marker::PhantomData;

use half::f16;

use crate::float::exact::Formula;
use crate::float::{Float, Format};
use crate::{Approximation, LANES, Lanes};

/// The most sources that an operation has.
pub(super) const SOURCES: usize = 4;

/// How an operation reads or writes a value.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Shape {
    Integer {
        bits: u32,
        signed: bool,
    },
    Float(Format),
    /// One bit of a lane mask.
    Bit,
}

impl Shape {
    pub(super) fn bits(self) -> u32 {
        match self {
            Self::Integer { bits, .. } => bits,
            Self::Float(format) => format.bits(),
            Self::Bit => 1,
        }
    }

    pub(super) fn format(self) -> Option<Format> {
        if let Self::Float(format) = self { Some(format) } else { None }
    }
}

/// What is the same in all lanes. A closure may take it as its last parameter.
#[derive(Clone, Copy)]
pub(super) struct Context {
    pub(super) ieee: bool,
    pub(super) clamp: bool,
    pub(super) approximation: Approximation,
}

/// The low and high dwords of each source.
pub(super) struct Inputs<'a> {
    pub(super) rows: [[&'a Lanes; 2]; SOURCES],
    pub(super) context: Context,
}

impl Inputs<'_> {
    #[inline(always)]
    pub(super) fn bits(&self, slot: usize, lane: usize) -> u64 {
        u64::from(self.rows[slot][0][lane]) | u64::from(self.rows[slot][1][lane]) << 32
    }
}

/// The low and high dwords of the result, and the bit that each lane gives to a mask.
pub(super) struct Outputs {
    pub(super) rows: [Lanes; 2],
    pub(super) flags: [u8; LANES],
}

/// A type that a closure can take.
pub(super) trait Input {
    const SHAPE: Option<Shape>;
    fn get(inputs: &Inputs<'_>, slot: usize, lane: usize) -> Self;
}

/// A type that a closure can return.
pub(super) trait Output {
    const SHAPE: Option<Shape>;
    fn put(self, outputs: &mut Outputs, lane: usize, context: Context);
}

macro_rules! element {
    ($type:ty, $shape:expr, $from_bits:expr, $to_bits:expr) => {
        impl Input for $type {
            const SHAPE: Option<Shape> = Some($shape);

            #[inline(always)]
            fn get(inputs: &Inputs<'_>, slot: usize, lane: usize) -> Self {
                $from_bits(inputs.bits(slot, lane))
            }
        }

        impl Output for $type {
            const SHAPE: Option<Shape> = Some($shape);

            #[inline(always)]
            fn put(self, outputs: &mut Outputs, lane: usize, _: Context) {
                let bits: u64 = $to_bits(self);
                outputs.rows[0][lane] = bits as u32;
                if size_of::<Self>() == 8 {
                    outputs.rows[1][lane] = (bits >> 32) as u32;
                }
            }
        }
    };
}

macro_rules! integers {
    ($($type:ty as $unsigned:ty),*) => {$(
        element!(
            $type,
            Shape::Integer { bits: <$type>::BITS, signed: <$type>::MIN != 0 },
            |bits| bits as $type,
            |value| u64::from(value as $unsigned)
        );

        impl Output for Saturating<$type> {
            const SHAPE: Option<Shape> = <$type as Output>::SHAPE;

            #[inline(always)]
            fn put(self, outputs: &mut Outputs, lane: usize, context: Context) {
                let (least, greatest) = (<$type>::MIN as i64, i64::try_from(<$type>::MAX).unwrap_or(i64::MAX));
                let value = if context.clamp { self.0.clamp(least, greatest) } else { self.0 };
                (value as $type).put(outputs, lane, context);
            }
        }
    )*};
}

integers!(u16 as u16, i16 as u16, u32 as u32, i32 as u32, u64 as u64, i64 as u64);
element!(f16, Shape::Float(Format::Half), f16::of, Float::bits);
element!(f32, Shape::Float(Format::Single), f32::of, Float::bits);
element!(f64, Shape::Float(Format::Double), f64::of, Float::bits);

/// An exact integer result, which saturates to `T` under the clamp modifier and wraps without it.
pub(super) struct Saturating<T>(i64, PhantomData<T>);

#[inline(always)]
pub(super) fn saturating<T>(exact: i64) -> Saturating<T> {
    Saturating(exact, PhantomData)
}

impl Input for bool {
    const SHAPE: Option<Shape> = Some(Shape::Bit);

    #[inline(always)]
    fn get(inputs: &Inputs<'_>, slot: usize, lane: usize) -> Self {
        inputs.rows[slot][0][lane] != 0
    }
}

impl Input for Context {
    const SHAPE: Option<Shape> = None;

    #[inline(always)]
    fn get(inputs: &Inputs<'_>, _: usize, _: usize) -> Self {
        inputs.context
    }
}

impl Output for bool {
    const SHAPE: Option<Shape> = None;

    #[inline(always)]
    fn put(self, outputs: &mut Outputs, lane: usize, _: Context) {
        outputs.flags[lane] = self.into();
    }
}

impl<T: Output> Output for (T, bool) {
    const SHAPE: Option<Shape> = T::SHAPE;

    #[inline(always)]
    fn put(self, outputs: &mut Outputs, lane: usize, context: Context) {
        self.0.put(outputs, lane, context);
        self.1.put(outputs, lane, context);
    }
}

/// A closure over the parameter types `Parameters`.
pub(super) trait Lanewise<Parameters>: Send + Sync + 'static {
    const SOURCES: &'static [Option<Shape>];
    const RESULT: Option<Shape>;
    fn run(&self, inputs: &Inputs<'_>, outputs: &mut Outputs);
}

macro_rules! lanewise {
    ($($parameter:ident $slot:literal),*) => {
        impl<Function, R: Output, $($parameter: Input),*> Lanewise<($($parameter,)*)> for Function
        where
            Function: Fn($($parameter),*) -> R + Send + Sync + 'static,
        {
            const SOURCES: &'static [Option<Shape>] = &[$($parameter::SHAPE),*];
            const RESULT: Option<Shape> = R::SHAPE;

            #[inline(always)]
            fn run(&self, inputs: &Inputs<'_>, outputs: &mut Outputs) {
                for lane in 0..LANES {
                    self($($parameter::get(inputs, $slot, lane)),*).put(outputs, lane, inputs.context);
                }
            }
        }
    };
}

lanewise!(A 0);
lanewise!(A 0, B 1);
lanewise!(A 0, B 1, C 2);
lanewise!(A 0, B 1, C 2, D 3);

/// What an operation does with denormal operands and results.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Flush {
    ByMode,
    ResultByMode,
    Always,
    Never,
}

/// How a result depends on the rounding direction.
#[derive(Clone, Copy, Debug)]
pub(super) enum Rounds {
    Regardless,
    As(Formula),
    /// The emulator has it only for rounding to nearest.
    NearestOnly,
}

type Kernel = Box<dyn Fn(&Inputs<'_>, &mut Outputs) + Send + Sync>;

/// What an opcode computes, apart from where its operands are and from their modifiers.
pub(super) struct Operation {
    pub(super) kernel: Kernel,
    pub(super) sources: &'static [Option<Shape>],
    pub(super) result: Option<Shape>,
    pub(super) flush: Flush,
    pub(super) rounds: Rounds,
    /// The closure decides the bits of a NaN result itself.
    pub(super) picks_nans: bool,
}

/// The operation that applies `function` in each lane.
pub(super) fn each<Parameters, F: Lanewise<Parameters>>(function: F) -> Operation {
    Operation {
        kernel: Box::new(move |inputs, outputs| function.run(inputs, outputs)),
        sources: F::SOURCES,
        result: F::RESULT,
        flush: Flush::ByMode,
        rounds: Rounds::Regardless,
        picks_nans: false,
    }
}

impl Operation {
    pub(super) fn flushing(self, flush: Flush) -> Self {
        Self { flush, ..self }
    }

    pub(super) fn rounding_as(self, formula: Formula) -> Self {
        Self { rounds: Rounds::As(formula), ..self }
    }

    pub(super) fn nearest_only(self) -> Self {
        Self { rounds: Rounds::NearestOnly, ..self }
    }

    pub(super) fn picking_nans(self) -> Self {
        Self { picks_nans: true, ..self }
    }
}
