//! Memory that starts as garbage and has a 32-bit address: a group's LDS, or a lane's scratch.
//!
//! Bytes exist only up to the highest address used so far.

use std::ops::Range;

use crate::garbage::{Place, Reads};
use crate::{Garbage, Rule};

pub(crate) struct Local {
    size: u32,
    bytes: Vec<u8>,
    /// In a probing run, which of `bytes` no longer hold their first garbage.
    written: Vec<bool>,
    place: Place,
    garbage: Garbage,
}

impl Default for Local {
    fn default() -> Self {
        Self { size: 0, bytes: Vec::new(), written: Vec::new(), place: Place::default(), garbage: Garbage::seeded(0) }
    }
}

impl Local {
    pub(crate) fn reset(&mut self, size: u32, place: Place, garbage: Garbage) {
        (self.size, self.place, self.garbage) = (size, place, garbage);
        self.bytes.clear();
        self.written.clear();
    }

    pub(crate) fn size(&self) -> u32 {
        self.size
    }

    /// The bytes up to the highest address used so far.
    pub(crate) fn touched(&self) -> &[u8] {
        &self.bytes
    }

    fn garbage_byte(&self, garbage: Garbage, address: usize) -> u8 {
        garbage.at(self.place.plus(address / 4)).to_le_bytes()[address % 4]
    }

    #[inline]
    fn reach(&mut self, address: u32, length: usize) -> Range<usize> {
        let range = address as usize..address as usize + length;
        if range.end > self.bytes.len() {
            let (garbage, place) = (self.garbage, self.place);
            let dwords = self.bytes.len() / 4..range.end.div_ceil(4);
            self.bytes.extend(dwords.flat_map(|dword| garbage.at(place.plus(dword)).to_le_bytes()));
            self.written.resize(if garbage.is_probing() { self.bytes.len() } else { 0 }, false);
        }
        range
    }

    /// A load by the code. It may run past the end inside a naturally aligned block, as widened loads do.
    #[inline]
    pub(crate) fn load(&mut self, address: u32, bytes: &mut [u8]) -> Result<(), Rule> {
        let padded_size = (self.size as usize).next_multiple_of(bytes.len().next_power_of_two());
        if address >= self.size || address as usize + bytes.len() > padded_size {
            return Err(Rule::OutOfBounds);
        }
        let range = self.reach(address, bytes.len());
        bytes.copy_from_slice(&self.bytes[range]);
        Ok(())
    }

    /// Says whether the store changed anything.
    #[inline]
    pub(crate) fn store(&mut self, address: u32, bytes: &[u8]) -> Result<bool, Rule> {
        if address as usize + bytes.len() > self.size as usize {
            return Err(Rule::OutOfBounds);
        }
        let range = self.reach(address, bytes.len());
        let changed = self.bytes[range.clone()] != *bytes;
        self.bytes[range.clone()].copy_from_slice(bytes);
        if let Some(written) = self.written.get_mut(range) {
            written.fill(true);
        }
        Ok(changed)
    }

    /// Sets the contents at the start, as far as they fit.
    pub(crate) fn preset(&mut self, address: u32, bytes: &[u8]) {
        let fitting = &bytes[..bytes.len().min(self.size.saturating_sub(address) as usize)];
        if !fitting.is_empty() {
            self.store(address, fitting).expect("the bytes were cut to fit");
        }
    }

    /// Reads any address without a change.
    pub(crate) fn peek(&self, address: u32, bytes: &mut [u8]) {
        for (byte, address) in bytes.iter_mut().zip(address as usize..) {
            *byte = self.bytes.get(address).copied().unwrap_or_else(|| self.garbage_byte(self.garbage, address));
        }
    }

    /// In a probing run, notes a load that is about to read garbage.
    #[cold]
    pub(crate) fn probe(&mut self, address: u32, length: usize, reads: &mut Reads, name: &str) {
        if address >= self.size {
            return;
        }
        let range = self.reach(address, length);
        let Some(first) = range.clone().find(|&address| !self.written[address]) else { return };
        if reads.note(self.garbage, || format!("{name} byte {first:#x} is read before it is written")) {
            for address in range {
                if !std::mem::replace(&mut self.written[address], true) {
                    self.bytes[address] = self.garbage_byte(self.garbage.replacement(), address);
                }
            }
        }
    }
}
