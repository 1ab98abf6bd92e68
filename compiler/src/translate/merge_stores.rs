//! The stores of the `merge-accesses` optimization: one that continues an earlier one takes over its bytes.

use smallvec::SmallVec;
use wavediff_ir::{AddressSpace, Type};

use super::Translator;
use super::address::{Address, is_segment};
use super::memory::Transfer;
use crate::error::Result;
use crate::words::{Effect, Op, Piece, Word, Words};

/// The bytes of the widest store.
const WIDEST: u64 = 16;
/// How many stores wait for a neighbour.
const REMEMBERED: usize = 8;

/// A plain store whose bytes nothing has read or written since.
#[derive(Clone)]
pub(super) struct RecentStore {
    address: Address,
    align: u64,
    bytes: u64,
    pieces: SmallVec<[Piece; 4]>,
    instructions: Words,
}

impl RecentStore {
    fn end(&self) -> i64 {
        self.address.offset.wrapping_add_unsigned(self.bytes)
    }

    /// Whether it is sure to have no byte in common with another access.
    fn is_apart_from(&self, other: &Address, bytes: u64) -> bool {
        let this = &self.address;
        if (this.space, this.area, &this.base) != (other.space, other.area, &other.base) {
            let spaces = [this.space, other.space];
            return this.space != other.space
                && spaces.into_iter().any(is_segment)
                && !spaces.contains(&AddressSpace::Flat);
        }
        // Some pointers have 32 bits.
        let distance = other.offset.wrapping_sub(this.offset) as u32;
        u64::from(distance) >= self.bytes && u64::from(distance.wrapping_neg()) >= bytes
    }
}

impl Translator<'_> {
    /// Keeps the stores that an access may touch where they are.
    pub(super) fn settle_stores(&mut self, address: &Address, bytes: u64) {
        self.recent_stores.retain(|store| store.is_apart_from(address, bytes));
    }

    /// A plain store of a scalar or vector that is narrower than the widest.
    pub(super) fn store_with_neighbours(
        &mut self,
        ty: Type,
        words: &[Word],
        address: Address,
        align: u64,
    ) -> Result<()> {
        let bytes = ty.store_size();
        self.settle_stores(&address, bytes);
        let widths = (0..bytes).step_by(4).map(|done| 8 * (bytes - done).min(4) as u32);
        let pieces = self.stored_bits(ty, words).into_iter().zip(widths).collect();
        let mut store = RecentStore { address, align, bytes, pieces, instructions: Words::new() };
        while let Some((index, merged)) = self.find_neighbour(&store) {
            for &instruction in &self.recent_stores.remove(index).instructions {
                if let Op::Machine(machine) = &mut self.graph.node_mut(instruction).op {
                    machine.effect = Effect::Pure;
                }
            }
            self.statistics.record("merge-accesses");
            store = merged;
        }
        let dwords = self.graph.pack_all(store.pieces.iter().copied());
        store.instructions = self.write_bytes(&dwords, store.bytes, &store.address, Transfer::plain(store.align))?;
        if self.recent_stores.len() == REMEMBERED {
            self.recent_stores.remove(0);
        }
        self.recent_stores.push(store);
        Ok(())
    }

    pub(super) fn may_merge_store(&self, ty: Type) -> bool {
        ty.element().is_some() && ty.store_size() < WIDEST && self.options.enabled("merge-accesses")
    }

    /// A recent store that one instruction can do together with this one, and the two together.
    fn find_neighbour(&self, store: &RecentStore) -> Option<(usize, RecentStore)> {
        self.recent_stores.iter().enumerate().find_map(|(index, other)| {
            let (low, high) = if other.end() == store.address.offset { (other, store) } else { (store, other) };
            let (space, bytes) = (low.address.space, low.bytes + high.bytes);
            if space != high.address.space || low.end() != high.address.offset || bytes > WIDEST {
                return None;
            }
            let pieces: SmallVec<[Piece; 4]> = low.pieces.iter().chain(&high.pieces).copied().collect();
            // Packing takes as many instructions as storing the pieces one by one.
            let is_free = low.bytes.is_multiple_of(4) && high.bytes.is_multiple_of(4)
                || bytes <= 4 && self.graph.is_packed(&pieces);
            let (_, widest) = self.widest_store(space, bytes, Transfer::plain(low.align)).ok()?;
            (is_free && u64::from(widest) == bytes).then(|| (index, RecentStore { bytes, pieces, ..low.clone() }))
        })
    }
}
