//! Global memory: the user's regions and the code object's sections, held as small pages made on first touch.
//!
//! A page knows which of its bytes may be read, may be written and have been written, so bounds are exact to the
//! byte and the cost of a run follows what it touches, not the size of the regions.

use std::num::NonZeroUsize;

use rustc_hash::{FxBuildHasher, FxHashMap};

use super::copy_few;
use crate::address::{IMAGE, KERNEL_ARGUMENTS, Region};
use crate::ordering::{Sharers, Use};
use crate::{CodeObject, Rule};

/// The size and alignment of the pieces in which memory is filled.
pub const PAGE_BYTES: usize = 256;

/// The most that one run may touch. It is more than the interpreter allows, since machine code widens accesses.
const MAX_TOUCHED_BYTES: usize = 256 << 20;

const LOW_HALF: u64 = u32::MAX as u64;

/// Room for so many pages is made at the start.
const USUAL_PAGES: usize = 48;

/// One bit for each byte of a page.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
struct ByteSet([u64; PAGE_BYTES / 64]);

impl ByteSet {
    /// The bytes from `start` up to `end`.
    #[inline]
    fn span(start: usize, end: usize) -> Self {
        let below = |limit: usize, word: usize| !u64::MAX.unbounded_shl(limit.saturating_sub(word * 64) as u32);
        Self(std::array::from_fn(|word| below(end, word) & !below(start, word)))
    }

    /// The bytes of the page at `page` that lie in `region`.
    fn within(page: u64, region: Region) -> Self {
        let clip = |address: u64| address.saturating_sub(page).min(PAGE_BYTES as u64) as usize;
        let end = region.start.checked_add(region.bytes).filter(|_| region.bytes != u64::MAX).map_or(PAGE_BYTES, clip);
        if clip(region.start) < end { Self::span(clip(region.start), end) } else { Self::default() }
    }

    #[inline]
    fn add(&mut self, other: Self) {
        self.0 = std::array::from_fn(|word| self.0[word] | other.0[word]);
    }

    #[inline]
    fn has(&self, byte: usize) -> bool {
        self.0[byte / 64] >> (byte % 64) & 1 != 0
    }

    /// The first byte at or after `from` whose membership equals `member`.
    fn next(self, from: usize, member: bool) -> Option<usize> {
        (from / 64..self.0.len()).find_map(|word| {
            let bits = if member { self.0[word] } else { !self.0[word] };
            let bits = bits & u64::MAX << from.saturating_sub(word * 64);
            (bits != 0).then(|| word * 64 + bits.trailing_zeros() as usize)
        })
    }
}

#[derive(Clone)]
pub(crate) struct Page {
    address: u64,
    bytes: [u8; PAGE_BYTES],
    readable: ByteSet,
    writable: ByteSet,
    written: ByteSet,
    /// What had been written when the scalar cache was last invalidated, and has not been since.
    refetched: ByteSet,
    /// For each dword, in a launch of several waves.
    sharers: [Sharers; PAGE_BYTES / 4],
}

impl Page {
    #[inline(always)]
    fn note(&mut self, start: usize, length: usize, wave: u32, kind: Use) {
        self.sharers[start / 4..(start + length).div_ceil(4)].iter_mut().for_each(|dword| dword.note(wave, kind));
    }

    /// At least one byte. Of the last aligned `block`, only the first byte need be readable.
    #[inline(always)]
    fn load(&mut self, start: usize, block: usize, bytes: &mut [u8], wave: Option<u32>) -> Result<(), Rule> {
        let end = start + bytes.len();
        if !(self.readable.has(start) && self.readable.has(((end - 1) & !(block - 1)).max(start))) {
            return Err(Rule::OutOfBounds);
        }
        wave.inspect(|&wave| self.note(start, bytes.len(), wave, Use::Read));
        copy_few(bytes, &self.bytes[start..][..bytes.len()]);
        Ok(())
    }

    /// At least one byte, and all with their bits in one word of a [`ByteSet`].
    #[inline(always)]
    fn store(&mut self, start: usize, bytes: &[u8], wave: Option<u32>) -> Result<(), Rule> {
        let (word, bits) = (start / 64, u64::MAX >> (64 - bytes.len()) << (start % 64));
        if bits & !self.writable.0[word] != 0 {
            return Err(if bits & !self.readable.0[word] == 0 { Rule::ReadOnly } else { Rule::OutOfBounds });
        }
        self.written.0[word] |= bits;
        self.refetched.0[word] &= !bits;
        if let Some(wave) = wave {
            let is_unchanged = self.bytes[start..][..bytes.len()] == *bytes;
            self.note(start, bytes.len(), wave, if is_unchanged { Use::Rewrite } else { Use::Write });
        }
        copy_few(&mut self.bytes[start..][..bytes.len()], bytes);
        Ok(())
    }
}

type Fill = Box<dyn Fn(u64, &mut [u8]) + Send>;

/// The address space of one run.
pub struct Memory {
    code: CodeObject,
    regions: Vec<Region>,
    /// The first address of each 4 GiB that 32-bit constant pointers lead into.
    windows: Vec<u64>,
    fill: Fill,
    pages: Vec<Page>,
    index: FxHashMap<u64, usize>,
    /// The page used last. The next lane is likely to use it too, or the one that was made after it.
    recent: usize,
    /// The wave whose accesses are being noted.
    accessor: Option<u32>,
    most_pages: usize,
}

impl Memory {
    /// An address space that holds the sections of `code` and nothing else.
    ///
    /// When the code first touches a page of a region, `fill` receives the page's address and its [`PAGE_BYTES`]
    /// zeroed bytes.
    pub fn new(code: &CodeObject, fill: impl Fn(u64, &mut [u8]) + Send + 'static) -> Self {
        let pages = Vec::with_capacity(USUAL_PAGES);
        let index = FxHashMap::with_capacity_and_hasher(USUAL_PAGES, FxBuildHasher);
        Self {
            code: code.clone(),
            regions: Vec::new(),
            windows: Vec::new(),
            fill: Box::new(fill),
            pages,
            index,
            recent: 0,
            accessor: None,
            most_pages: MAX_TOUCHED_BYTES / PAGE_BYTES,
        }
    }

    /// Makes a region valid. Call this before anything touches its pages.
    pub fn map(&mut self, region: Region) {
        self.regions.push(region);
    }

    /// Lets 32-bit constant pointers reach the object's data and the kernel's arguments, as a runtime does by placing
    /// them in one range of 4 GiB. They can then also be read at their addresses with the high half replaced by
    /// `high_bits`. Call this before anything touches those pages.
    pub fn map_constant_window(&mut self, high_bits: u32) {
        self.windows.push(u64::from(high_bits) << 32);
    }

    /// Sets bytes before a run, whatever their protection. They do not count as written.
    pub fn write(&mut self, address: u64, bytes: &[u8]) {
        for (at, part) in split_at::<PAGE_BYTES>(address, bytes.len()) {
            self.page(at).bytes[at as usize % PAGE_BYTES..][..part.len()].copy_from_slice(&bytes[part]);
        }
    }

    /// Reads the present contents, filling pages as needed. Bytes outside every region have no meaning.
    pub fn read(&mut self, address: u64, bytes: &mut [u8]) {
        for (at, part) in split_at::<PAGE_BYTES>(address, bytes.len()) {
            copy_few(&mut bytes[part.clone()], &self.page(at).bytes[at as usize % PAGE_BYTES..][..part.len()]);
        }
    }

    /// The runs of bytes that the code stored, by rising address. A run never crosses a page boundary.
    pub fn written(&self) -> impl Iterator<Item = (u64, &[u8])> {
        let mut pages: Vec<&Page> = self.pages.iter().filter(|page| page.written != ByteSet::default()).collect();
        pages.sort_unstable_by_key(|page| page.address);
        pages.into_iter().flat_map(|page| {
            let mut end = 0;
            std::iter::from_fn(move || {
                let start = page.written.next(end, true)?;
                end = page.written.next(start, false).unwrap_or(PAGE_BYTES);
                Some((page.address + start as u64, &page.bytes[start..end]))
            })
        })
    }

    /// Lets a run touch only its share of the usual limit, where so many run at once.
    pub fn share_limit(&mut self, runs: NonZeroUsize) {
        self.most_pages = MAX_TOUCHED_BYTES / PAGE_BYTES / runs;
    }

    /// Takes in what [other groups](crate::Launch::groups) of the same launch did to a memory of their own. Both must
    /// have run with [`lds_races`](crate::Options::lds_races).
    ///
    /// Returns whether the two are independent: neither stored to a dword that the other used. If not, the launch must
    /// be run whole, and this memory means nothing.
    #[must_use]
    pub fn absorb(&mut self, other: &Self) -> bool {
        let is_independent = other.pages.iter().all(|page| {
            let own = self.page(page.address);
            own.written.add(page.written);
            if page.written != ByteSet::default() {
                (0..PAGE_BYTES).filter(|&at| page.written.has(at)).for_each(|at| own.bytes[at] = page.bytes[at]);
            }
            own.sharers.iter_mut().zip(page.sharers).all(|(own, other)| !own.meets(other))
        });
        is_independent && self.pages.len() <= MAX_TOUCHED_BYTES / PAGE_BYTES
    }

    #[inline(always)]
    fn page(&mut self, address: u64) -> &mut Page {
        let address = address & !(PAGE_BYTES as u64 - 1);
        let is_at = |index: usize| self.pages.get(index).is_some_and(|page| page.address == address);
        if !is_at(self.recent) {
            self.recent = if is_at(self.recent + 1) { self.recent + 1 } else { self.find_page(address) };
        }
        &mut self.pages[self.recent]
    }

    fn find_page(&mut self, address: u64) -> usize {
        self.index.get(&address).copied().unwrap_or_else(|| self.add_page(address))
    }

    #[cold]
    fn add_page(&mut self, address: u64) -> usize {
        let none = ByteSet::default();
        self.index.insert(address, self.pages.len());
        let page = self.pages.push_mut(Page {
            address,
            bytes: [0; PAGE_BYTES],
            readable: none,
            writable: none,
            written: none,
            refetched: none,
            sharers: [Sharers::default(); _],
        });
        let allow = |page: &mut Page, region: Region| {
            let bytes = ByteSet::within(address, region);
            page.readable.add(bytes);
            page.writable.add(if region.writable { bytes } else { none });
        };
        for segment in self.code.segments_in(address, PAGE_BYTES as u64) {
            allow(page, segment.region);
            segment.copy_to(address, &mut page.bytes);
        }
        if page.readable == none {
            self.regions.iter().for_each(|&region| allow(page, region));
            if page.readable != none {
                (self.fill)(address, &mut page.bytes);
            }
        }
        if self.windows.contains(&(address & !LOW_HALF)) {
            let original = IMAGE & !LOW_HALF | address & LOW_HALF;
            for segment in self.code.segments_in(original, PAGE_BYTES as u64) {
                let bytes = ByteSet::within(original, segment.region);
                page.readable.add(bytes);
                (0..PAGE_BYTES).filter(|&byte| bytes.has(byte)).for_each(|byte| page.bytes[byte] = 0);
                segment.copy_to(original, &mut page.bytes);
            }
        }
        self.pages.len() - 1
    }

    pub(crate) fn code(&self) -> &CodeObject {
        &self.code
    }

    /// Says what the emulator lacks, if the run has touched too much.
    #[inline]
    pub(crate) fn shortage(&self) -> Option<String> {
        let is_full = self.pages.len() > self.most_pages;
        is_full.then(|| format!("room for more than {} MiB of touched memory", (self.most_pages * PAGE_BYTES) >> 20))
    }

    /// Puts the kernel's arguments in place.
    pub(crate) fn provide_arguments(&mut self, bytes: &[u8]) {
        self.provide(KERNEL_ARGUMENTS, bytes);
        for window in self.windows.clone() {
            self.provide(window | KERNEL_ARGUMENTS & LOW_HALF, bytes);
        }
    }

    /// Puts read-only data of the runtime's in place.
    pub(crate) fn provide(&mut self, address: u64, bytes: &[u8]) {
        self.write(address, bytes);
        for (at, part) in split_at::<PAGE_BYTES>(address, bytes.len()) {
            let start = at as usize % PAGE_BYTES;
            self.page(at).readable.add(ByteSet::span(start, start + part.len()));
        }
    }

    /// A load by the code. It may run past an allocation's end inside a naturally aligned block, as widened loads do.
    #[inline(always)]
    pub(crate) fn load(&mut self, address: u64, bytes: &mut [u8]) -> Result<(), Rule> {
        let (block, wave) = (bytes.len().next_power_of_two(), self.accessor);
        if (1..=PAGE_BYTES - address as usize % PAGE_BYTES).contains(&bytes.len()) {
            return self.page(address).load(address as usize % PAGE_BYTES, block, bytes, wave);
        }
        self.load_in_parts(address, block, bytes)
    }

    #[cold]
    fn load_in_parts(&mut self, address: u64, block: usize, bytes: &mut [u8]) -> Result<(), Rule> {
        let wave = self.accessor;
        split_at::<PAGE_BYTES>(address, bytes.len())
            .try_for_each(|(at, part)| self.page(at).load(at as usize % PAGE_BYTES, block, &mut bytes[part], wave))
    }

    #[inline(always)]
    pub(crate) fn store(&mut self, address: u64, bytes: &[u8]) -> Result<(), Rule> {
        if (1..=64 - address as usize % 64).contains(&bytes.len()) {
            let wave = self.accessor;
            return self.page(address).store(address as usize % PAGE_BYTES, bytes, wave);
        }
        self.store_in_parts(address, bytes)
    }

    #[cold]
    fn store_in_parts(&mut self, address: u64, bytes: &[u8]) -> Result<(), Rule> {
        let wave = self.accessor;
        split_at::<64>(address, bytes.len())
            .try_for_each(|(at, part)| self.page(at).store(at as usize % PAGE_BYTES, &bytes[part], wave))
    }

    /// Says which wave the loads and stores from now on are noted for, and gives the one before.
    #[inline]
    pub(crate) fn set_accessor(&mut self, wave: Option<u32>) -> Option<u32> {
        std::mem::replace(&mut self.accessor, wave)
    }

    /// How many bytes in a row may be written, from the start of an aligned dword to its end.
    pub(crate) fn writable_in_dword(&mut self, address: u64) -> usize {
        let start = address as usize % PAGE_BYTES;
        (self.page(address).writable.0[start / 64] >> (start % 64) & 0xf).trailing_ones() as usize
    }

    /// Notes an aligned atomic.
    pub(crate) fn note_update(&mut self, address: u64, length: usize) {
        if let Some(wave) = self.accessor.filter(|_| length > 0) {
            self.page(address).note(address as usize % PAGE_BYTES, length, wave, Use::Update);
        }
    }

    /// Each dword that several waves have used and some has written: its address divided by four, and its uses.
    pub(crate) fn shared(&self) -> impl Iterator<Item = (u64, Sharers)> {
        let written = self.pages.iter().filter(|page| page.written != ByteSet::default());
        written.flat_map(|page| (page.address / 4..).zip(page.sharers)).filter(|(_, sharers)| sharers.is_shared())
    }

    pub(crate) fn save(&self) -> Vec<Page> {
        self.pages.clone()
    }

    pub(crate) fn restore(&mut self, pages: Vec<Page>) {
        self.index = pages.iter().enumerate().map(|(index, page)| (page.address, index)).collect();
        self.pages = pages;
    }

    pub(crate) fn invalidate_scalar_cache(&mut self) {
        self.pages.iter_mut().for_each(|page| page.refetched = page.written);
    }

    /// A bit for each of up to 64 bytes, set if the scalar cache may hold it from before a store.
    pub(crate) fn stale_to_scalar_loads(&mut self, address: u64, length: usize) -> u64 {
        split_at::<PAGE_BYTES>(address, length).fold(0, |mask, (at, part)| {
            let (Page { written, refetched, .. }, start) = (&*self.page(at), at as usize % PAGE_BYTES);
            let bytes = part.enumerate().take_while(|_| written != refetched);
            let is_stale = |offset| written.has(start + offset) && !refetched.has(start + offset);
            bytes.fold(mask, |mask, (offset, index)| mask | u64::from(is_stale(offset)) << index)
        })
    }
}

/// Cuts an access at multiples of `BLOCK`: the address of each part, and its place among the access's bytes.
#[inline]
fn split_at<const BLOCK: usize>(address: u64, length: usize) -> impl Iterator<Item = (u64, std::ops::Range<usize>)> {
    let mut done = 0;
    std::iter::from_fn(move || {
        let (at, start) = (address.wrapping_add(done as u64), done);
        done = length.min(done + BLOCK - at as usize % BLOCK);
        (start < length).then_some((at, start..done))
    })
}
