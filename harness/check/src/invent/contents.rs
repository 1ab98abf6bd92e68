//! What memory holds before a run, as a pure function of the address.

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::{Arc, Mutex, PoisonError};

use rustc_hash::FxHashMap;
use wavediff_interpreter::{PAGE_BYTES, Place};
use wavediff_ir::{AddressSpace, Scalar, Type, ValueAttributes};
use wavediff_isa::{Chip, Family};

use super::profile::Kind;
use super::realistic::Style;
use super::rng::InputRng;
use super::values::{Distribution, Values};
use crate::bits;

/// The last word of a buffer resource: the identity swizzle and 32-bit elements.
const RESOURCE_FLAGS: u32 = 0x0002_7fac;
/// The same on RDNA, where it also chooses the range check of a raw buffer. gfx10 needs bit 24 set.
const RDNA_RESOURCE_FLAGS: u32 = 0x3001_6fac;

/// Invented LDS and private memory repeat after this many bytes, since the emulator needs all of them before each run.
/// An odd number of pages keeps an address that is wrong by a power of two from finding the right value.
const LOCAL_PERIOD: usize = 5 * PAGE_BYTES;

/// The most pages that are kept for the other side of a run.
const KEPT_PAGES: usize = 1024;

/// A memory with addresses of its own that arguments can point into.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Space {
    Global,
    Lds,
    Private,
}

impl Space {
    pub(crate) fn of(space: AddressSpace) -> Self {
        match space {
            AddressSpace::Local => Self::Lds,
            AddressSpace::Private => Self::Private,
            _ => Self::Global,
        }
    }

    fn of_place(place: Place) -> Option<Self> {
        match place {
            Place::Global => Some(Self::Global),
            Place::Lds => Some(Self::Lds),
            Place::Private(_) => Some(Self::Private),
            Place::Variable(_) => None,
        }
    }
}

#[derive(Clone, Debug)]
pub(crate) enum Fill {
    Drawn(super::drawn::Drawn),
    /// These bytes, again and again.
    Given(Arc<[u8]>),
    Invented(Kind),
    Realistic(Kind, Style),
    /// Random bytes, which are cheap, for memory that is only written.
    Noise,
}

/// The memory that belongs to one parameter, or to the pointers that the program loads.
#[derive(Clone, Debug)]
pub struct Buffer {
    pub param: Option<usize>,
    pub space: Space,
    /// Its addresses, which are whole pages that no other buffer has.
    pub pages: Range<u64>,
    /// The part of them that may be used.
    pub valid: Range<u64>,
    /// Where the parameter points.
    pub base: u64,
    /// The length of the file that fills it, unless its own length is stated.
    pub(crate) file_bytes: Option<u64>,
    pub(crate) fill: Fill,
}

/// How values spread over the lanes, and over the elements that lanes usually load.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Pattern {
    Independent,
    Same,
    /// Two values, each in runs of this length.
    Alternating(u64),
    /// One value, and another in this lane alone.
    OddOneOut(u64),
}

impl Pattern {
    /// The pattern of a stream in a run.
    pub(crate) fn choose(values: &Values, stream: u64) -> Self {
        let rng = &mut InputRng::new(&[values.seed, stream, 1]);
        match rng.below(24) {
            _ if values.distribution > Distribution::NonZero => Self::Independent,
            0 => Self::Same,
            1 | 2 => Self::Alternating(rng.pick(&[1, 2, 16, 32])),
            3 => Self::OddOneOut(rng.pick(&[0, 1, 31, 32, 63])),
            _ => Self::Independent,
        }
    }

    /// Which of the stream's values a position takes.
    pub(crate) fn index(self, position: u64) -> u64 {
        match self {
            Self::Independent => position,
            Self::Same => 0,
            Self::Alternating(length) => position / length % 2,
            Self::OddOneOut(lane) => (position % 64 == lane).into(),
        }
    }
}

/// All memory before a run.
#[derive(Debug)]
pub struct Contents {
    pub values: Values,
    pub buffers: Vec<Buffer>,
    /// What lies outside every buffer, and in variables that another object defines.
    elsewhere: Fill,
    /// Bytes of global memory that hold given bits whatever their fill, each with the mask of those bits.
    pinned: BTreeMap<u64, (u8, u8)>,
    /// Invented pages of global memory, so that the emulator need not repeat the interpreter's work.
    kept: Mutex<FxHashMap<u64, Box<[u8]>>>,
    resource_flags: u32,
}

impl Contents {
    pub(crate) fn new(values: Values, buffers: Vec<Buffer>, elsewhere: Fill, chip: Chip) -> Self {
        let resource_flags = match chip.family {
            Family::Gfx10 => RDNA_RESOURCE_FLAGS | 1 << 24,
            Family::Gfx11 | Family::Gfx12 => RDNA_RESOURCE_FLAGS,
            _ => RESOURCE_FLAGS,
        };
        Self { values, buffers, elsewhere, pinned: BTreeMap::new(), kept: Mutex::default(), resource_flags }
    }

    /// Sets the bits of a mask in the little-endian word at a global address.
    pub(super) fn pin(&mut self, address: u64, mask: u64, bits: u64) {
        for (offset, (mask, bits)) in (0..).zip(mask.to_le_bytes().into_iter().zip(bits.to_le_bytes())) {
            let byte = self.pinned.entry(address.wrapping_add(offset)).or_default();
            *byte = (byte.0 & !mask | bits & mask, byte.1 | mask);
        }
    }

    /// The buffer that an address belongs to.
    pub(crate) fn buffer_at(&self, place: Place, address: u64) -> Option<&Buffer> {
        let space = Space::of_place(place)?;
        self.buffers.iter().find(|buffer| buffer.space == space && buffer.pages.contains(&address))
    }

    /// The addresses from the first buffer of a space to the end of its last.
    pub(crate) fn span(&self, space: Space) -> Range<u64> {
        let pages = self.buffers.iter().filter(|buffer| buffer.space == space).map(|buffer| buffer.pages.clone());
        pages.reduce(|all, next| all.start.min(next.start)..all.end.max(next.end)).unwrap_or(0..0)
    }

    /// The bytes of whole pages.
    pub(crate) fn bytes(&self, place: Place, span: Range<u64>) -> Vec<u8> {
        let mut bytes = vec![0; (span.end - span.start) as usize];
        for (address, at) in span.step_by(PAGE_BYTES).zip((0..).step_by(PAGE_BYTES)) {
            let buffer = self.buffer_at(place, address).filter(|buffer| matches!(buffer.fill, Fill::Invented(_)));
            if buffer.is_some_and(|buffer| address >= buffer.pages.start + LOCAL_PERIOD as u64) {
                bytes.copy_within(at - LOCAL_PERIOD..at - LOCAL_PERIOD + PAGE_BYTES, at);
            } else {
                self.fill(place, address, &mut bytes[at..][..PAGE_BYTES]);
            }
        }
        bytes
    }

    /// Fills a page.
    pub fn fill(&self, place: Place, address: u64, bytes: &mut [u8]) {
        self.draw_page(place, address, bytes);
        if place == Place::Global {
            for (at, &(bits, mask)) in self.pinned.range(address..address.saturating_add(bytes.len() as u64)) {
                let byte = &mut bytes[(at - address) as usize];
                *byte = *byte & !mask | bits;
            }
        }
    }

    fn draw_page(&self, place: Place, address: u64, bytes: &mut [u8]) {
        let (fill, base) = self.buffer_at(place, address).map_or((&self.elsewhere, 0), |it| (&it.fill, it.base));
        let offset = i128::from(address) - i128::from(base);
        let stream = match place {
            Place::Global | Place::Lds => base,
            Place::Private(lane) => base ^ u64::from(lane + 1) << 20,
            Place::Variable(id) => !u64::from(id.as_u32()),
        };
        match fill {
            Fill::Drawn(drawn) => drawn.fill(self.values.seed, stream, offset, bytes),
            Fill::Given(pattern) => {
                let from = offset.rem_euclid(pattern.len() as i128) as usize;
                let repeated = pattern[from..].iter().chain(pattern.iter().cycle());
                bytes.iter_mut().zip(repeated).for_each(|(byte, given)| *byte = *given);
            }
            Fill::Realistic(Kind { ty, limits }, style) => {
                let size = Type::Scalar(*ty).alloc_size().clamp(1, 16) as usize;
                let (first, skipped) =
                    (offset.div_euclid(size as i128) as u64, offset.rem_euclid(size as i128) as usize);
                let item = |index| style.draw(self.values.seed, stream, first.wrapping_add(index), *ty, limits);
                let drawn = (0..).flat_map(|index| item(index).to_le_bytes().into_iter().take(size)).skip(skipped);
                bytes.iter_mut().zip(drawn).for_each(|(byte, drawn)| *byte = drawn);
            }
            Fill::Noise => InputRng::new(&[self.values.seed ^ stream, address]).fill(bytes),
            Fill::Invented(kind) if place == Place::Global => {
                let mut kept = self.kept.lock().unwrap_or_else(PoisonError::into_inner);
                if let Some(page) = kept.get(&address) {
                    return bytes.copy_from_slice(page);
                }
                self.invent(stream, kind, offset, bytes);
                if kept.len() < KEPT_PAGES {
                    kept.insert(address, (&*bytes).into());
                }
            }
            Fill::Invented(kind) if matches!(place, Place::Variable(_)) => self.invent(stream, kind, offset, bytes),
            Fill::Invented(kind) => self.invent(stream, kind, offset.rem_euclid(LOCAL_PERIOD as i128), bytes),
        }
    }

    fn invent(&self, stream: u64, kind: &Kind, offset: i128, bytes: &mut [u8]) {
        // With its type known, the loop leaves out the upper bits of each value.
        match kind.ty {
            Scalar::Int(8) => self.invent_as(Scalar::Int(8), stream, &kind.limits, offset, bytes),
            Scalar::Int(16) => self.invent_as(Scalar::Int(16), stream, &kind.limits, offset, bytes),
            Scalar::Int(32) => self.invent_as(Scalar::Int(32), stream, &kind.limits, offset, bytes),
            other => self.invent_as(other, stream, &kind.limits, offset, bytes),
        }
    }

    #[inline(always)]
    fn invent_as(&self, ty: Scalar, stream: u64, limits: &ValueAttributes, offset: i128, bytes: &mut [u8]) {
        let size = Type::Scalar(ty).alloc_size().min(16) as usize;
        let pattern = Pattern::choose(&self.values, stream);
        let (mut position, mut skipped) =
            (offset.div_euclid(size as i128) as u64, offset.rem_euclid(size as i128) as usize);
        let (mut rest, mut last) = (bytes, None);
        while !rest.is_empty() {
            let index = pattern.index(position);
            let value = match (ty, last) {
                (Scalar::Ptr(space), _) => self.loaded_pointer(stream, position, space),
                (_, Some((same, value))) if same == index => value,
                (ty, _) => self.values.draw(stream, index, index / 4, ty, limits),
            };
            last = Some((index, value));
            let (element, later) = rest.split_at_mut(rest.len().min(size - skipped));
            bits::overwrite(element, value >> (8 * skipped));
            (rest, position, skipped) = (later, position.wrapping_add(1), 0);
        }
    }

    /// A valid, aligned pointer that differs from those near it in its stream.
    pub(crate) fn loaded_pointer(&self, stream: u64, position: u64, space: AddressSpace) -> u128 {
        let heap = self.buffers.iter().find(|buffer| buffer.param.is_none() && buffer.space == Space::of(space));
        let Some(heap) = heap else { return 0 };
        let slot = InputRng::new(&[self.values.seed, stream]).word().wrapping_add(position);
        let address = match space {
            AddressSpace::Local | AddressSpace::Private => {
                heap.base + slot % ((heap.pages.end - heap.base) / 128).max(1) * 64
            }
            AddressSpace::Constant32 => (1 << 30) + slot % (1 << 16) * 4096,
            _ => heap.base + slot % (1 << 16) * (1 << 16),
        };
        if space == AddressSpace::BufferResource { self.resource(address) } else { address.into() }
    }

    /// A raw buffer resource of 2 GiB.
    pub(crate) fn resource(&self, base: u64) -> u128 {
        u128::from(base) | bits::mask(31) << 64 | u128::from(self.resource_flags) << 96
    }
}
