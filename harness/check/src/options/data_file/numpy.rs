//! NumPy's `.npy` files.

use npyz::{DType, Endianness, NpyHeader, Order, TypeChar};
use wavediff_ir::FloatKind;

use crate::options::number::ItemType;

/// A longer header describes records, or far more dimensions than NumPy has.
const MAX_HEADER_BYTES: usize = 4096;

/// The data of the array in a file, in little-endian order, and the type of its items.
pub(super) fn array(mut bytes: Vec<u8>) -> Result<(Vec<u8>, Option<ItemType>), String> {
    let start = &bytes[..bytes.len().min(MAX_HEADER_BYTES)];
    let mut rest = start;
    let header = NpyHeader::from_reader(&mut rest).map_err(|error| format!("bad .npy header: {error}"))?;
    let header_bytes = start.len() - rest.len();
    let unfit =
        || format!("an array of dtype {} is not plain numbers; convert it with `astype`", header.dtype().descr());
    let DType::Plain(ty) = header.dtype() else { return Err(unfit()) };
    let float = |bytes| match bytes {
        2 => Ok(ItemType::Float(FloatKind::Half)),
        4 => Ok(ItemType::Float(FloatKind::Single)),
        8 => Ok(ItemType::Float(FloatKind::Double)),
        _ => Err(unfit()),
    };
    let size = ty.size_field();
    let items = match ty.type_char() {
        TypeChar::Bool | TypeChar::Uint => Some(ItemType::Unsigned(8 * size as u32)),
        TypeChar::Int => Some(ItemType::Signed(8 * size as u32)),
        TypeChar::Float => Some(float(size)?),
        TypeChar::Complex => Some(float(size / 2)?),
        // NumPy saves `bfloat16` and the 8-bit floats as this.
        TypeChar::RawData if ty.endianness() != Endianness::Big => None,
        _ => return Err(unfit()),
    };
    // Whether the kernel wants the rows or the columns in a run, only the user knows.
    if header.order() == Order::Fortran && header.shape().iter().filter(|&&length| length > 1).count() > 1 {
        return Err("the array is in Fortran order; save its `ravel(\"C\")` or its `ravel(\"F\")`".into());
    }
    bytes.drain(..header_bytes);
    match header.shape().iter().fold(size, |bytes, &length| bytes.saturating_mul(length)) {
        0 => return Err("the array is empty".into()),
        stated if stated != bytes.len() as u64 => {
            return Err(format!("its header states {stated} bytes of data, and it has {}", bytes.len()));
        }
        _ => {}
    }
    if let Some(items) = items.filter(|_| ty.endianness() == Endianness::Big) {
        bytes.chunks_mut(items.scalar().bits() as usize / 8).for_each(<[u8]>::reverse);
    }
    Ok((bytes, items))
}
