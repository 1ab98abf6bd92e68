//! The values that options take, read from and written as command-line text.

use std::fmt;
use std::path::Path;
use std::str::FromStr;
use std::sync::Arc;

use wavediff_ir::{FloatKind, Function, Scalar};

use super::number::{self, ItemType, Whole};
use super::{OptionsError, Random, data_file};
use crate::{bits, printable};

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

    /// How a message names it, without the rest of a long list.
    pub(crate) fn brief(&self) -> String {
        let text = self.to_string();
        match text.match_indices(',').nth(3).filter(|_| self.value.path().is_none()) {
            Some((end, _)) => format!("{},...", &text[..end]),
            None => text,
        }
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
    /// A number as it was written, where that matters: hexadecimal, which gives a float its bits, or a decimal that the
    /// other two would change.
    #[non_exhaustive]
    Numeral(String),
    /// Bytes, of which there is at least one. [`Value::bytes`] makes this.
    #[non_exhaustive]
    Bytes {
        /// The bytes.
        bytes: Arc<[u8]>,
        /// The list or `@FILE` that they were read from, if any.
        text: Option<String>,
        #[doc(hidden)]
        items: Option<ItemType>,
    },
    /// A range or distribution, from which each run draws every item anew. Parsing text such as `0..1000` makes this.
    #[non_exhaustive]
    Random {
        #[doc(hidden)]
        random: Arc<Random>,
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
        Self::Bytes { bytes, text: None, items: None }
    }

    /// A list of 32-bit words, of which there must be at least one.
    pub fn words(words: impl IntoIterator<Item = u32>) -> Self {
        Self::bytes(words.into_iter().flat_map(u32::to_le_bytes).collect::<Vec<u8>>())
    }

    /// The `@FILE` that it was read from.
    pub fn path(&self) -> Option<&Path> {
        match self {
            Self::Bytes { text: Some(text), .. } => text.strip_prefix('@').map(Path::new),
            _ => None,
        }
    }

    /// Whether it differs from run to run.
    pub fn is_random(&self) -> bool {
        matches!(self, Self::Random { .. })
    }

    /// For a range or distribution that states its type, a list of so many bytes that suits the same parameters.
    pub(crate) fn as_list(&self, length: usize) -> Option<Self> {
        let Self::Random { random } = self else { return None };
        Some(Self::Bytes { bytes: vec![1; length.max(1)].into(), text: None, items: Some(random.items?) })
    }

    /// Fails with the cause unless a type can hold this number, or each of this range or distribution.
    pub(crate) fn fits(&self, ty: Scalar) -> Result<(), String> {
        match self {
            Self::Random { random } => random.law(ty).map(drop),
            _ => self.bits_in(ty).map(drop),
        }
    }

    /// The type of its items, unless they are mere bits: a raw file, zeros, or a list such as case lines hold.
    pub(crate) fn item_type(&self) -> Option<ItemType> {
        let Self::Bytes { bytes, items, .. } = self else { return None };
        let is_bits = matches!(items, Some(ItemType::Unsigned(8 | 32))) && self.path().is_none();
        items.filter(|_| !is_bits && bytes.iter().any(|&byte| byte != 0))
    }

    /// The format of its items, if it states that they are floats.
    pub(crate) fn stated_float(&self) -> Option<FloatKind> {
        match self {
            Self::Bytes { items, .. } => (*items)?.scalar().float_kind(),
            Self::Random { random } => random.items?.scalar().float_kind(),
            Self::Integer(_) | Self::Float(_) | Self::Numeral(_) => None,
        }
    }

    /// A number's bits in a type, or why the type cannot hold it.
    pub(crate) fn bits_in(&self, ty: Scalar) -> Result<u128, String> {
        match (self, ty) {
            (Self::Bytes { .. } | Self::Random { .. }, _) => Err("it is not one number".into()),
            (Self::Float(value), Scalar::Float(FloatKind::Double)) => Ok(value.to_bits().into()),
            _ => number::bits_of(&self.to_string(), ty),
        }
    }

    /// The bytes that repeat through a buffer of such elements.
    pub(crate) fn pattern(&self, ty: Scalar) -> Arc<[u8]> {
        if let Self::Bytes { bytes, .. } = self {
            return bytes.clone();
        }
        let mut bytes = vec![0; wavediff_ir::Type::Scalar(ty).alloc_size() as usize];
        bits::deposit_wide(&mut bytes, 0, ty.bits(), self.bits_in(ty).unwrap_or_default());
        bytes.into()
    }
}

/// The plainest value that gives every type the same bits as the text does.
fn lone_number(text: &str) -> Option<Value> {
    let plain = text.parse().map(Value::Integer).or_else(|_| text.parse().map(Value::Float)).ok();
    let floats = [FloatKind::Half, FloatKind::BFloat, FloatKind::Single, FloatKind::Double].map(Scalar::Float);
    let is_faithful = |plain: &Value| {
        let mut types = floats.into_iter().chain([Scalar::Int(128)]);
        types.all(|ty| plain.bits_in(ty).ok() == number::bits_of(text, ty).ok())
    };
    let is_number = plain.is_some() || Whole::read(text).is_some();
    is_number.then(|| plain.filter(is_faithful).unwrap_or_else(|| Value::Numeral(text.to_owned())))
}

fn parse(text: &str) -> Result<Value, String> {
    let list = |bytes: Vec<u8>, items| Value::Bytes { bytes: bytes.into(), text: Some(text.to_owned()), items };
    if let Some(path) = text.strip_prefix('@') {
        return data_file::read(path).map(|(bytes, items)| list(bytes, items));
    }
    let item_type = |name: &str| {
        let ty = ItemType::ALL.into_iter().find(|ty| ty.name() == name);
        ty.ok_or_else(|| format!("`{name}` is none of {}", ItemType::ALL.map(ItemType::name).join(", ")))
    };
    let (items, body) = match text.split_once(':') {
        Some((name, body)) => (Some(item_type(name)?), body),
        None => (None, text),
    };
    match items {
        _ if Random::is_meant(body) => Ok(Value::Random { random: Random::parse(text, items, body)?.into() }),
        Some(ty) => Ok(list(number::list(ty, body)?, items)),
        None => lone_number(text).ok_or_else(|| {
            "expected a number, a list such as u32:1,2,3, a range such as 0..1000, normal(0,1) or @FILE".into()
        }),
    }
}

impl FromStr for Value {
    type Err = OptionsError;

    fn from_str(text: &str) -> Result<Self, OptionsError> {
        parse(text).map_err(|message| OptionsError(printable::line(&message)))
    }
}

impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Integer(value) => write!(f, "{value}"),
            Self::Float(value) => write!(f, "{value:?}"),
            Self::Random { random } => f.write_str(&random.text),
            Self::Numeral(text) | Self::Bytes { text: Some(text), .. } => f.write_str(text),
            Self::Bytes { bytes, text: None, .. } => {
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
