//! The values that options take, read from and written as command-line text.

use std::fmt;
use std::str::FromStr;
use std::sync::Arc;

use rustc_apfloat::ieee::{BFloat, Double, Half, Single};
use rustc_apfloat::{Float, FloatConvert};
use wavediff_ir::{FloatKind, Function, Scalar};

use super::OptionsError;
use crate::bits;

/// The largest `@FILE`.
const MAX_FILE_BYTES: u64 = 1 << 30;

/// A size in up to three dimensions, none of them zero.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Extent(pub [u32; 3]);

impl Extent {
    /// The product of the dimensions.
    pub fn items(self) -> u64 {
        self.0.iter().fold(1, |items: u64, &size| items.saturating_mul(size.into()))
    }
}

impl FromStr for Extent {
    type Err = OptionsError;

    fn from_str(text: &str) -> Result<Self, OptionsError> {
        let sizes: Option<Vec<u32>> = text.split(',').map(|size| size.parse().ok().filter(|&size| size > 0)).collect();
        let sizes = sizes.filter(|sizes| sizes.len() <= 3);
        let sizes = sizes.ok_or_else(|| OptionsError("expected one to three positive numbers, as in 16,16".into()))?;
        Ok(Self(std::array::from_fn(|axis| sizes.get(axis).copied().unwrap_or(1))))
    }
}

impl fmt::Display for Extent {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.0 {
            [x, 1, 1] => write!(f, "{x}"),
            [x, y, 1] => write!(f, "{x},{y}"),
            [x, y, z] => write!(f, "{x},{y},{z}"),
        }
    }
}

/// A parameter's position from 0, or its name with or without `%`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Key(pub String);

impl Key {
    /// The position of the parameter that this stands for.
    pub fn position(&self, function: &Function) -> Option<usize> {
        if let Ok(position) = self.0.parse() {
            return (position < function.params.len()).then_some(position);
        }
        let name = self.0.strip_prefix('%').unwrap_or(&self.0);
        function.params.iter().position(|param| function.names.get(&param.value).is_some_and(|own| **own == *name))
    }
}

fn split_key(text: &str) -> Result<(Key, &str), OptionsError> {
    let (key, value) = text.split_once('=').ok_or_else(|| OptionsError("expected `=` after the parameter".into()))?;
    Ok((Key(key.to_owned()), value))
}

/// `KEY=N`: the length of a parameter's buffer.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct BufferLength {
    /// The parameter.
    pub key: Key,
    /// The length.
    pub bytes: u64,
}

impl FromStr for BufferLength {
    type Err = OptionsError;

    fn from_str(text: &str) -> Result<Self, OptionsError> {
        let (key, bytes) = split_key(text)?;
        Ok(Self { key, bytes: bytes.parse().map_err(|_| OptionsError(format!("`{bytes}` is not a length")))? })
    }
}

impl fmt::Display for BufferLength {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}={}", self.key.0, self.bytes)
    }
}

/// `KEY=VALUE`: a parameter's value, or the contents of its buffer.
#[derive(Clone, Debug, PartialEq)]
pub struct Argument {
    /// The parameter.
    pub key: Key,
    /// The value.
    pub value: Value,
}

impl Argument {
    /// A value for the parameter at this position.
    pub fn at(position: usize, value: Value) -> Self {
        Self { key: Key(position.to_string()), value }
    }
}

impl FromStr for Argument {
    type Err = OptionsError;

    fn from_str(text: &str) -> Result<Self, OptionsError> {
        let (key, value) = split_key(text)?;
        Ok(Self { key, value: value.parse()? })
    }
}

impl fmt::Display for Argument {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}={}", self.key.0, self.value)
    }
}

/// What a parameter is given. It repeats through a buffer, through a vector's elements and then through the lanes.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Value {
    /// A whole number, converted to the type at hand.
    Integer(i128),
    /// Any other number, converted to the type at hand.
    Float(f64),
    /// Bytes, of which there is at least one. [`Value::bytes`] makes this.
    #[non_exhaustive]
    Bytes {
        /// The bytes.
        bytes: Arc<[u8]>,
        /// The list or `@FILE` that they were read from, if any.
        text: Option<String>,
    },
}

impl Value {
    /// Bytes, of which there must be at least one.
    ///
    /// # Panics
    /// If there is none.
    pub fn bytes(bytes: impl Into<Arc<[u8]>>) -> Self {
        let bytes = bytes.into();
        assert!(!bytes.is_empty(), "a value needs at least one byte");
        Self::Bytes { bytes, text: None }
    }

    /// A list of 32-bit words, of which there must be at least one.
    pub fn words(words: impl IntoIterator<Item = u32>) -> Self {
        Self::bytes(words.into_iter().flat_map(u32::to_le_bytes).collect::<Vec<u8>>())
    }

    /// A number's bits in a type.
    pub(crate) fn number(&self, ty: Scalar) -> Option<u128> {
        match (self, ty) {
            (Self::Bytes { .. }, _) => None,
            (&Self::Integer(value), Scalar::Float(kind)) => Some(float_bits(value as f64, kind)),
            (&Self::Float(value), Scalar::Float(kind)) => Some(float_bits(value, kind)),
            (&Self::Integer(value), _) => Some(value as u128),
            (&Self::Float(value), _) => Some(value as i128 as u128),
        }
    }

    /// Whether a parameter of this type can hold the value, as a signed or an unsigned number.
    pub(super) fn fits(&self, ty: Scalar) -> bool {
        match (self, ty) {
            (Self::Float(_), Scalar::Int(_)) => false,
            (&Self::Integer(value), Scalar::Int(bits @ ..127)) => (-1 << (bits - 1)..1 << bits).contains(&value),
            _ => true,
        }
    }

    /// The bytes that repeat through a buffer of such elements.
    pub(crate) fn pattern(&self, ty: Scalar) -> Arc<[u8]> {
        if let Self::Bytes { bytes, .. } = self {
            return bytes.clone();
        }
        let mut bytes = vec![0; wavediff_ir::Type::Scalar(ty).alloc_size() as usize];
        bits::deposit_wide(&mut bytes, 0, ty.bits(), self.number(ty).unwrap_or_default());
        bytes.into()
    }
}

fn float_bits(value: f64, kind: FloatKind) -> u128 {
    fn rounded<F: Float>(value: f64) -> u128
    where
        Double: FloatConvert<F>,
    {
        Double::from_bits(value.to_bits().into()).convert(&mut false).value.to_bits()
    }
    match kind {
        FloatKind::Half => rounded::<Half>(value),
        FloatKind::BFloat => rounded::<BFloat>(value),
        FloatKind::Single => rounded::<Single>(value),
        FloatKind::Double => value.to_bits().into(),
    }
}

fn integer(text: &str) -> Option<i128> {
    let (negative, digits) = text.strip_prefix('-').map_or((false, text), |digits| (true, digits));
    let (digits, radix) = digits.strip_prefix("0x").map_or((digits, 10), |digits| (digits, 16));
    let magnitude = u128::from_str_radix(digits, radix).ok()? as i128;
    Some(if negative { magnitude.wrapping_neg() } else { magnitude })
}

fn list(ty: &str, items: &str) -> Result<Vec<u8>, OptionsError> {
    const TYPES: [&str; 10] = ["u8", "u16", "u32", "u64", "i8", "i16", "i32", "i64", "f32", "f64"];
    let width: Option<u32> = TYPES.contains(&ty).then(|| ty[1..].parse().ok()).flatten();
    let width = width.ok_or_else(|| OptionsError(format!("`{ty}` is none of {}", TYPES.join(", "))))?;
    let mut bytes = Vec::new();
    for item in items.split(',').map(str::trim) {
        let bits = match ty {
            "f32" => item.parse().ok().map(|value: f32| value.to_bits().into()),
            "f64" => item.parse().ok().map(|value: f64| value.to_bits().into()),
            _ => integer(item).filter(|value| (-1 << (width - 1)..1 << width).contains(value)),
        };
        let bits = bits.ok_or_else(|| OptionsError(format!("`{item}` is not a value of type {ty}")))?;
        bytes.extend(&bits.to_le_bytes()[..width as usize / 8]);
    }
    Ok(bytes)
}

fn file(path: &str) -> Result<Vec<u8>, OptionsError> {
    use std::io::Read;
    let mut bytes = Vec::new();
    let read = std::fs::File::open(path).and_then(|file| match file.metadata()?.len() {
        length if length > MAX_FILE_BYTES => Ok(length),
        _ => file.take(MAX_FILE_BYTES + 1).read_to_end(&mut bytes).map(|length| length as u64),
    });
    match read.map_err(|error| OptionsError(format!("cannot read {path}: {error}")))? {
        1..=MAX_FILE_BYTES => Ok(bytes),
        _ => Err(OptionsError(format!("{path} must hold from 1 to {MAX_FILE_BYTES} bytes"))),
    }
}

impl FromStr for Value {
    type Err = OptionsError;

    fn from_str(text: &str) -> Result<Self, OptionsError> {
        let bytes = match (text.strip_prefix('@'), text.split_once(':')) {
            (Some(path), _) => file(path)?,
            (None, Some((ty, items))) => list(ty, items)?,
            (None, None) => {
                // An integer has no negative zero.
                let whole = integer(text).filter(|_| text != "-0").map(Self::Integer);
                let number = whole.or_else(|| text.parse().ok().map(Self::Float));
                return number
                    .ok_or_else(|| OptionsError("expected a number, a list such as u32:1,2,3, or @FILE".into()));
            }
        };
        Ok(Self::Bytes { bytes: bytes.into(), text: Some(text.to_owned()) })
    }
}

impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Integer(value) => write!(f, "{value}"),
            Self::Float(value) => write!(f, "{value:?}"),
            Self::Bytes { text: Some(text), .. } => f.write_str(text),
            Self::Bytes { bytes, text: None } => {
                let size = if bytes.len() % 4 == 0 { 4 } else { 1 };
                let items: Vec<String> =
                    bytes.chunks(size).map(|item| format!("{:#x}", bits::from_bytes(item))).collect();
                write!(f, "u{}:{}", 8 * size, items.join(","))
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn pattern(text: &str, ty: Scalar) -> Vec<u8> {
        text.parse::<Value>().unwrap().pattern(ty).to_vec()
    }

    #[test]
    fn lists_keep_their_own_type() {
        assert_eq!(pattern("i16:-2,0x102", Scalar::Int(32)), [0xfe, 0xff, 2, 1]);
        assert_eq!(pattern("f32:-0.0", Scalar::Int(8)), [0, 0, 0, 0x80]);
    }

    #[test]
    fn numbers_take_the_type_at_hand() {
        assert_eq!(pattern("-2", Scalar::Int(16)), [0xfe, 0xff]);
        assert_eq!(pattern("-2", Scalar::Float(FloatKind::Half)), [0, 0xc0]);
        assert_eq!(pattern("1.5", Scalar::Float(FloatKind::Single)), 1.5f32.to_le_bytes());
    }

    #[test]
    fn bad_values_are_errors() {
        for text in ["", "u8:256", "i8:-129", "u32:", "u24:1", "é:1", "one", "f32:x", "@"] {
            assert!(text.parse::<Value>().is_err(), "{text}");
        }
        for text in ["", "0", "1,2,3,4", "4,-1"] {
            assert!(text.parse::<Extent>().is_err(), "{text}");
        }
    }
}
