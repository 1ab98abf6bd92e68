//! Whether the values that the options give reach the program as the numbers that they are.

use wavediff_ir::{FloatKind, Function, Scalar, Type};

use super::profile::{Profile, Usage};
use super::{buffer_space, passed_type};
use crate::options::ItemType;
use crate::{Options, Value};

/// Fails with the cause if a parameter or its buffer would hold other numbers than those given.
pub(super) fn check(function: &Function, profile: &Profile, options: &Options) -> Result<(), String> {
    for position in 0..function.params.len() {
        let Some(argument) = options.given(function, position) else { continue };
        let (ty, value) = (passed_type(function, position), &argument.value);
        let list = value.as_list(ty.store_size().min(1 << 20) as usize);
        let value = list.as_ref().unwrap_or(value);
        let (what, fit) = match buffer_space(function, profile, position) {
            Some(_) => ("buffer".to_owned(), fits_buffer(value, &profile.params[position], function.has_body())),
            None => (ty.to_string(), fits_parameter(value, ty, function.has_body())),
        };
        fit.map_err(|why| format!("--arg {} does not fit the {what} of @{}: {why}", argument.brief(), function.name))?;
    }
    Ok(())
}

/// Without a body, a parameter's type is only its size.
fn fits_parameter(value: &Value, ty: Type, has_body: bool) -> Result<(), String> {
    let mut scalars: Vec<Scalar> = ty.leaves().into_iter().filter_map(|(leaf, _)| leaf.element()).collect();
    scalars.dedup();
    let Value::Bytes { bytes, .. } = value else {
        if !has_body && ty.element().is_none() && value.bits_in(Scalar::Int(8)) != Ok(0) {
            return Err("a code object does not say what it holds, so give a list or an item type".into());
        }
        return scalars.iter().try_for_each(|&scalar| value.fits(scalar));
    };
    let Some(items) = value.item_type() else { return Ok(()) };
    let width = u64::from(items.scalar().bits());
    let is_fit = match scalars[..] {
        _ if !has_body => width <= ty.bits() && (bytes.len() as u64).is_multiple_of(ty.store_size()),
        [Scalar::Float(kind)] => is_float_or_its_bits(items, kind),
        [scalar] => scalar.bits() % 8 != 0 && ty.element_count() > 1 || 8 * Type::Scalar(scalar).store_size() == width,
        // A list for a struct of several types can only be its bytes.
        _ => true,
    };
    if is_fit { Ok(()) } else { Err(format!("its items are {}; {ADVICE}", items.name())) }
}

const ADVICE: &str = "give them in the program's type, or give bits as a raw file or a list of u8 or u32";

fn fits_buffer(value: &Value, usage: &Usage, has_body: bool) -> Result<(), String> {
    let read: Vec<Scalar> = usage.loaded.iter().map(|kind| kind.ty).chain(usage.accessed_later).collect();
    if has_body && read.is_empty() && !usage.escapes {
        return Ok(());
    }
    let names = || {
        let mut names: Vec<String> = read.iter().map(|&ty| Type::Scalar(ty).to_string()).collect();
        names.sort();
        names.dedup();
        names.join(" and ")
    };
    if !matches!(value, Value::Bytes { .. }) {
        let ty = usage.given_type();
        value.fits(ty).map_err(|why| match read.is_empty() {
            true => format!(
                "the type that is read from it is not known and is taken to be i32: {why}; state it, as in f32:0.5"
            ),
            false => why,
        })?;
        let is_float = |ty: &Scalar| matches!(ty, Scalar::Float(_));
        let is_mixed = read.iter().any(|other| *other != ty && (is_float(other) || is_float(&ty)));
        let advice = if value.is_random() { "an item type" } else { "a list" };
        return match is_mixed && value.bits_in(ty) != Ok(0) {
            true => Err(format!("it is read as {}, so give {advice}", names())),
            false => Ok(()),
        };
    }
    let is_bits = |items: &ItemType| matches!(items, ItemType::Unsigned(_)) && value.path().is_none();
    let Some(items) = value.item_type().filter(|items| !is_bits(items) && !read.is_empty()) else { return Ok(()) };
    let takes = |&ty: &Scalar| match ty {
        Scalar::Float(kind) => is_float_or_its_bits(items, kind),
        // Compilers load floats, and several items at once, as one integer.
        _ if items.scalar().bits() <= ty.bits().next_multiple_of(8) => true,
        // They also load a wide item in pieces, which its alignment shows. An array may have only NumPy's default type.
        _ => value.path().is_none() && u64::from(items.scalar().bits() / 8) <= usage.align,
    };
    match read.iter().any(takes) {
        true => Ok(()),
        false => Err(format!("its items are {}, and it is read as {}; {ADVICE}", items.name(), names())),
    }
}

/// NumPy has no `bfloat`, so its bits travel as either kind of integer.
fn is_float_or_its_bits(items: ItemType, kind: FloatKind) -> bool {
    [ItemType::Float(kind), ItemType::Unsigned(kind.bits())].contains(&items)
        || (items, kind) == (ItemType::Signed(16), FloatKind::BFloat)
}
