//! The bytes of a global's initializer. Padding, `undef` and poison are zeros.

use wavediff_ir::{AddressSpace, Bits, Constant, Global, Module, Symbol, Type};

use crate::Error;
use crate::error::Result;

/// The largest initializer that is not all zeros.
const MOST_BYTES: u64 = 256 << 20;

pub(super) struct Data {
    pub(super) bytes: Vec<u8>,
    /// Where a 64-bit pointer goes, with its symbol and the offset from that.
    pub(super) pointers: Vec<(u64, Symbol, i64)>,
}

impl Data {
    /// The contents of a global, or `None` if they are plainly all zeros.
    pub(super) fn of(module: &Module, global: &Global, initializer: &Constant) -> Result<Option<Data>> {
        if matches!(initializer, Constant::Zero | Constant::Undef | Constant::Poison) {
            return Ok(None);
        }
        let size = global.ty.alloc_size();
        if size > MOST_BYTES {
            return Err(Error::Unsupported(format!("an initializer of more than {} MiB", MOST_BYTES >> 20)));
        }
        let mut data = Data { bytes: vec![0; size as usize], pointers: Vec::new() };
        data.write(module, initializer, global.ty, 0)?;
        Ok(Some(data))
    }

    /// Positions count bits, since the elements of a vector are packed.
    fn write(&mut self, module: &Module, constant: &Constant, ty: Type, position: u64) -> Result<()> {
        match (constant, ty) {
            (Constant::Zero | Constant::Undef | Constant::Poison, _) => {}
            (_, Type::Vector(element, count)) => {
                for index in 0..count {
                    let position = position + u64::from(index) * u64::from(element.bits());
                    self.write(module, constant.element(index as usize), Type::Scalar(element), position)?;
                }
            }
            (Constant::Members(members), Type::Aggregate(aggregate)) => {
                for (member, (ty, offset)) in members.iter().zip(aggregate.members()) {
                    self.write(module, member, ty, position + 8 * offset)?;
                }
            }
            (Constant::Bits(bits), _) => self.write_bits(bits, position),
            (&Constant::Address(symbol, offset), _) if ty.bits() == 64 && has_address(module, symbol) => {
                self.pointers.push((position / 8, symbol, offset));
            }
            _ => return Err(Error::Unsupported("an LDS or 32-bit address in an initializer".into())),
        }
        Ok(())
    }

    fn write_bits(&mut self, bits: &Bits, position: u64) {
        for (index, &word) in bits.words().iter().enumerate() {
            let shifted = (u128::from(word) << (position % 8)).to_le_bytes();
            let place = self.bytes.iter_mut().skip((position / 8) as usize + 8 * index);
            place.zip(shifted).for_each(|(byte, part)| *byte |= part);
        }
    }
}

/// Whether the symbol has one address that a loader can fill in.
fn has_address(module: &Module, symbol: Symbol) -> bool {
    !matches!(symbol, Symbol::Global(id) if matches!(module.globals[id].space, AddressSpace::Local | AddressSpace::Private))
}
