//! Memory that starts as garbage and has a 32-bit address: a group's LDS, or a lane's scratch.
//!
//! Bytes exist only up to about the highest address used so far.

use std::ops::Range;

use super::copy_few;
use crate::garbage::{Place, Reads};
use crate::{Garbage, Rule};

/// A stack is mostly touched a dword at a time, so growing by no more would be slow.
const GROWTH: usize = 64;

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

    #[inline(always)]
    fn reach(&mut self, address: u32, length: usize) -> Range<usize> {
        let range = address as usize..address as usize + length;
        if range.end > self.bytes.len() {
            self.grow(range.end);
        }
        range
    }

    fn grow(&mut self, end: usize) {
        let (garbage, place, start) = (self.garbage, self.place, self.bytes.len());
        self.bytes.resize(end.next_multiple_of(GROWTH), 0);
        for (dword, bytes) in (start / 4..).zip(self.bytes[start..].as_chunks_mut().0) {
            *bytes = garbage.at(place.plus(dword)).to_le_bytes();
        }
        self.written.resize(if garbage.is_probing() { self.bytes.len() } else { 0 }, false);
    }

    /// A load by the code. It may run past the end inside a naturally aligned block, as widened loads do.
    #[inline(always)]
    pub(crate) fn load(&mut self, address: u32, bytes: &mut [u8]) -> Result<(), Rule> {
        let last_block = (address as usize + bytes.len()).saturating_sub(1) & !(bytes.len().next_power_of_two() - 1);
        if address >= self.size || last_block >= self.size as usize {
            return Err(Rule::OutOfBounds);
        }
        let range = self.reach(address, bytes.len());
        copy_few(bytes, &self.bytes[range]);
        Ok(())
    }

    #[inline(always)]
    pub(crate) fn store(&mut self, address: u32, bytes: &[u8]) -> Result<(), Rule> {
        if address as usize + bytes.len() > self.size as usize {
            return Err(Rule::OutOfBounds);
        }
        let range = self.reach(address, bytes.len());
        copy_few(&mut self.bytes[range.clone()], bytes);
        if let Some(written) = self.written.get_mut(range) {
            written.fill(true);
        }
        Ok(())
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
        let touched = self.bytes.get(address as usize..).unwrap_or_default();
        let (near, far) = bytes.split_at_mut(touched.len().min(bytes.len()));
        near.copy_from_slice(&touched[..near.len()]);
        for (byte, address) in far.iter_mut().zip(address as usize + near.len()..) {
            *byte = self.garbage_byte(self.garbage, address);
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
