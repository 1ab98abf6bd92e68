//! Types and their layout in memory under the `amdgcn` data layout.

use internment::Intern;
use smallvec::{SmallVec, smallvec};

/// A floating-point format.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[repr(u32)]
pub enum FloatKind {
    /// IEEE binary16.
    Half,
    /// The upper half of an IEEE binary32.
    BFloat,
    /// IEEE binary32.
    Single,
    /// IEEE binary64.
    Double,
}

impl FloatKind {
    /// The width in bits.
    #[inline]
    pub const fn bits(self) -> u32 {
        match self {
            Self::Half | Self::BFloat => 16,
            Self::Single => 32,
            Self::Double => 64,
        }
    }

    /// The width of the fraction, without the leading bit that is not stored.
    #[inline]
    pub const fn fraction_bits(self) -> u32 {
        match self {
            Self::BFloat => 7,
            Self::Half => 10,
            Self::Single => 23,
            Self::Double => 52,
        }
    }

    /// The width of the exponent.
    #[inline]
    pub const fn exponent_bits(self) -> u32 {
        self.bits() - 1 - self.fraction_bits()
    }
}

/// The address spaces that compute code uses, with LLVM's numbers.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[repr(u32)]
#[non_exhaustive]
pub enum AddressSpace {
    /// Any of global, local and private memory.
    Flat = 0,
    /// Device memory.
    Global = 1,
    /// LDS, shared by a work-group.
    Local = 3,
    /// Device memory that does not change during a launch.
    Constant = 4,
    /// Scratch, owned by one work-item.
    Private = 5,
    /// Constant memory behind a 32-bit pointer.
    Constant32 = 6,
    /// A buffer descriptor in the upper 128 bits, and an offset into its buffer in the lower 32.
    BufferFat = 7,
    /// A 128-bit buffer descriptor, which only the buffer intrinsics can access memory through.
    BufferResource = 8,
    /// A buffer descriptor in the upper 128 bits, the index of a record below it, and an offset in the lowest 32.
    BufferStrided = 9,
}

impl AddressSpace {
    /// The width of a pointer in bits.
    #[inline]
    pub const fn pointer_bits(self) -> u32 {
        match self {
            Self::Flat | Self::Global | Self::Constant => 64,
            Self::Local | Self::Private | Self::Constant32 => 32,
            Self::BufferResource => 128,
            Self::BufferFat => 160,
            Self::BufferStrided => 192,
        }
    }

    /// Whether a pointer holds a buffer descriptor.
    #[inline]
    pub const fn is_buffer(self) -> bool {
        matches!(self, Self::BufferFat | Self::BufferResource | Self::BufferStrided)
    }
}

/// A type that a vector can hold.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Scalar {
    /// An integer of this many bits.
    Int(u32),
    /// A floating-point number.
    Float(FloatKind),
    /// An opaque pointer.
    Ptr(AddressSpace),
}

impl Scalar {
    /// The format, if it is a float.
    #[inline]
    pub fn float_kind(self) -> Option<FloatKind> {
        if let Self::Float(kind) = self { Some(kind) } else { None }
    }

    /// The width in bits.
    #[inline]
    pub const fn bits(self) -> u32 {
        match self {
            Self::Int(bits) => bits,
            Self::Float(kind) => kind.bits(),
            Self::Ptr(space) => space.pointer_bits(),
        }
    }
}

/// The members of an array or struct. Structs are structural: their names are not kept.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Shape {
    /// An element type and a length.
    Array(Type, u64),
    /// A struct.
    Struct {
        /// The fields in order.
        fields: Vec<Type>,
        /// Whether fields follow each other without padding.
        packed: bool,
    },
}

#[derive(Debug, PartialEq, Eq, Hash)]
struct Layout {
    shape: Shape,
    size: u64,
    align: u64,
    field_offsets: Vec<u64>,
}

/// An array or struct type. It is interned, so that [`Type`] is `Copy` and needs no context.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Aggregate(Intern<Layout>);

impl Aggregate {
    /// The members.
    pub fn shape(self) -> &'static Shape {
        &self.0.as_ref().shape
    }

    /// The number of fields or elements.
    pub fn member_count(self) -> u64 {
        match self.shape() {
            Shape::Array(_, length) => *length,
            Shape::Struct { fields, .. } => fields.len() as u64,
        }
    }

    /// The type and byte offset of a member. A struct index must be in range.
    pub fn member(self, index: u64) -> (Type, u64) {
        match self.shape() {
            Shape::Array(element, _) => (*element, element.alloc_size().wrapping_mul(index)),
            Shape::Struct { fields, .. } => (fields[index as usize], self.0.field_offsets[index as usize]),
        }
    }

    /// The type and byte offset of every member.
    pub fn members(self) -> impl Iterator<Item = (Type, u64)> {
        (0..self.member_count()).map(move |index| self.member(index))
    }
}

/// The type of a value.
// A tag of its own puts the element of a scalar and of a vector in one place.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[repr(u32)]
pub enum Type {
    /// No value.
    Void,
    /// One integer, float or pointer.
    Scalar(Scalar),
    /// An element type and a length. In memory and under `bitcast`, elements are packed bit to bit, lowest first.
    Vector(Scalar, u32),
    /// An array or struct.
    Aggregate(Aggregate),
}

impl Type {
    /// `i1`
    pub const I1: Self = Self::int(1);
    /// `i8`
    pub const I8: Self = Self::int(8);
    /// `i16`
    pub const I16: Self = Self::int(16);
    /// `i32`
    pub const I32: Self = Self::int(32);
    /// `i64`
    pub const I64: Self = Self::int(64);
    /// `half`
    pub const F16: Self = Self::float(FloatKind::Half);
    /// `bfloat`
    pub const BF16: Self = Self::float(FloatKind::BFloat);
    /// `float`
    pub const F32: Self = Self::float(FloatKind::Single);
    /// `double`
    pub const F64: Self = Self::float(FloatKind::Double);

    /// An integer type.
    pub const fn int(bits: u32) -> Self {
        Self::Scalar(Scalar::Int(bits))
    }

    /// A floating-point type.
    pub const fn float(kind: FloatKind) -> Self {
        Self::Scalar(Scalar::Float(kind))
    }

    /// A pointer type.
    pub const fn ptr(space: AddressSpace) -> Self {
        Self::Scalar(Scalar::Ptr(space))
    }

    /// An array type. Its size saturates, so that a reader can refuse it afterwards.
    pub fn array(element: Type, length: u64) -> Self {
        let (size, align) = (element.alloc_size().saturating_mul(length), element.align());
        let layout = Layout { shape: Shape::Array(element, length), size, align, field_offsets: Vec::new() };
        Self::Aggregate(Aggregate(Intern::new(layout)))
    }

    /// A struct type. Its size saturates, so that a reader can refuse it afterwards.
    pub fn structure(fields: Vec<Type>, packed: bool) -> Self {
        let round_up = |size: u64, align| size.checked_next_multiple_of(align).unwrap_or(u64::MAX);
        let (mut size, mut align, mut field_offsets) = (0, 1, Vec::with_capacity(fields.len()));
        for field in &fields {
            let field_align = if packed { 1 } else { field.align() };
            let offset = round_up(size, field_align);
            field_offsets.push(offset);
            size = offset.saturating_add(field.alloc_size());
            align = align.max(field_align);
        }
        let size = round_up(size, align);
        Self::Aggregate(Aggregate(Intern::new(Layout {
            shape: Shape::Struct { fields, packed },
            size,
            align,
            field_offsets,
        })))
    }

    /// The scalar itself, or a vector's element.
    #[inline]
    pub const fn element(self) -> Option<Scalar> {
        match self {
            Self::Scalar(scalar) | Self::Vector(scalar, _) => Some(scalar),
            Self::Void | Self::Aggregate(_) => None,
        }
    }

    /// A vector's length, and 1 for any other type.
    #[inline]
    pub const fn element_count(self) -> u32 {
        match self {
            Self::Vector(_, length) => length,
            _ => 1,
        }
    }

    /// A vector of the same length if this is a vector, else the scalar alone.
    #[inline]
    pub const fn with_element(self, element: Scalar) -> Self {
        match self {
            Self::Vector(_, length) => Self::Vector(element, length),
            _ => Self::Scalar(element),
        }
    }

    /// The width of a scalar or of a vector's element, and 0 for any other type.
    #[inline]
    pub fn element_bits(self) -> u32 {
        self.element().map_or(0, Scalar::bits)
    }

    /// The width of a whole scalar or vector, and 0 for any other type.
    #[inline]
    pub fn bits(self) -> u64 {
        u64::from(self.element_bits()) * u64::from(self.element_count())
    }

    /// The address space of a pointer or a vector of pointers.
    #[inline]
    pub fn address_space(self) -> Option<AddressSpace> {
        match self.element()? {
            Scalar::Ptr(space) => Some(space),
            _ => None,
        }
    }

    /// The format of a float or a vector of floats.
    #[inline]
    pub fn float_kind(self) -> Option<FloatKind> {
        match self.element()? {
            Scalar::Float(kind) => Some(kind),
            _ => None,
        }
    }

    /// Whether this is an integer or a vector of integers.
    #[inline]
    pub fn is_int(self) -> bool {
        matches!(self.element(), Some(Scalar::Int(_)))
    }

    /// Whether this is a float or a vector of floats.
    #[inline]
    pub fn is_float(self) -> bool {
        self.float_kind().is_some()
    }

    /// Whether this is a pointer or a vector of pointers.
    #[inline]
    pub fn is_pointer(self) -> bool {
        self.address_space().is_some()
    }

    /// Whether both are scalars, or both are vectors of one length.
    #[inline]
    pub(crate) fn has_shape_of(self, other: Self) -> bool {
        other.element().is_some_and(|element| self.element().is_some() && self.with_element(element) == other)
    }

    /// The number of elements or members.
    pub(crate) fn member_count(self) -> u64 {
        match self {
            Self::Aggregate(aggregate) => aggregate.member_count(),
            _ => self.element_count().into(),
        }
    }

    /// The type and offset that a `getelementptr` index leads to. Only a struct needs it to be known and in range.
    pub(crate) fn indexed(self, index: Option<u64>) -> Option<(Self, u64)> {
        match self {
            Self::Vector(element, _) => {
                let element = Self::Scalar(element);
                Some((element, element.alloc_size().wrapping_mul(index.unwrap_or(0))))
            }
            Self::Aggregate(aggregate) => match aggregate.shape() {
                Shape::Array(..) => index.or(Some(0)),
                Shape::Struct { .. } => index.filter(|&index| index < aggregate.member_count()),
            }
            .map(|index| aggregate.member(index)),
            Self::Void | Self::Scalar(_) => None,
        }
    }

    /// The type that the path of an `extractvalue` leads to, if it is in range.
    pub(crate) fn member_at(self, path: &[u32]) -> Option<Self> {
        path.iter().try_fold(self, |ty, &index| match ty {
            Self::Aggregate(of) if u64::from(index) < of.member_count() => Some(of.member(index.into()).0),
            _ => None,
        })
    }

    /// The number of bytes that a load or store covers.
    #[inline]
    pub fn store_size(self) -> u64 {
        match self {
            Self::Aggregate(aggregate) => aggregate.0.size,
            _ => self.bits().div_ceil(8),
        }
    }

    /// The distance in bytes between two elements of an array.
    #[inline]
    pub fn alloc_size(self) -> u64 {
        match self {
            Self::Aggregate(aggregate) => aggregate.0.size,
            // The alignment is a power of two, which saves a division.
            _ => (self.store_size() + (self.align() - 1)) & !(self.align() - 1),
        }
    }

    /// The ABI alignment in bytes.
    #[inline]
    pub fn align(self) -> u64 {
        match self {
            Self::Aggregate(aggregate) => aggregate.0.align,
            Self::Scalar(Scalar::Int(_)) => self.store_size().next_power_of_two().min(8),
            _ => self.store_size().next_power_of_two(),
        }
    }

    /// Every scalar or vector inside this type, depth first, with its byte offset.
    #[inline]
    pub fn leaves(self) -> SmallVec<[(Type, u64); 1]> {
        if self.element().is_some() { smallvec![(self, 0)] } else { self.member_leaves().into() }
    }

    fn member_leaves(self) -> Vec<(Type, u64)> {
        let mut leaves = Vec::new();
        let mut pending = vec![(self, 0)];
        while let Some((ty, offset)) = pending.pop() {
            match ty {
                Self::Aggregate(aggregate) if aggregate.0.size > 0 => {
                    let members = (0..aggregate.member_count()).rev().map(|index| aggregate.member(index));
                    pending.extend(members.map(|(member, at)| (member, offset + at)));
                }
                Self::Void | Self::Aggregate(_) => {}
                _ => leaves.push((ty, offset)),
            }
        }
        leaves
    }
}
