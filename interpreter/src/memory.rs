//! Memory: objects made of small pages, each filled on first touch, so that cost follows what a run touches.
//!
//! The user's global memory, LDS and private memory are one object each, reached by fixed addresses. Everything that
//! a compiler places is an object of its own, reached only by an [`Address`] of it.

mod clock;
mod history;
mod order;
mod page;
mod race;
mod spans;

use std::cell::Cell;
use std::num::NonZeroUsize;
use std::ops::Range;

use rustc_hash::{FxHashMap, FxHashSet};
use wavediff_ir::GlobalId;

pub(crate) use self::history::{History, LaneAccess};
pub(crate) use self::order::{BySegment, Knowledge, Order, Party, WaveOrder, ordered_at_barriers};
pub(crate) use self::page::Origin;
use self::page::Page;
use self::race::Visit;
pub(crate) use self::race::{Accessor, Clock, Contention};
use crate::stop::{Result, Stop};
use crate::value::{Address, Bytes, Segment};
use crate::{Expected, LANES, UndefinedKind};

/// The size and alignment of the pieces in which memory is filled.
pub const PAGE_BYTES: usize = 256;

/// The most memory that one run may touch. The interpreter needs about 25 bytes of its own for each.
pub const MAX_TOUCHED_BYTES: usize = 64 << 20;

/// The flat address of LDS byte 0. The aperture is 4 GiB long.
pub const LDS_APERTURE: u64 = 0x0001_0000_0000_0000;

/// The flat address of each lane's private byte 0. The aperture is 4 GiB long.
pub const PRIVATE_APERTURE: u64 = 0x0002_0000_0000_0000;

/// A memory with addresses of its own.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Place {
    /// Global and constant memory.
    Global,
    /// The LDS that pointer arguments point to. Each group starts afresh; the last group's is reported.
    Lds,
    /// The private memory that pointer arguments point to, for the work-item of this number in its group.
    Private(u32),
    /// A variable of the module, in any address space. Addresses are offsets from its start.
    Variable(GlobalId),
}

/// A range of global addresses that the program may use. Regions may overlap.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Region {
    /// The first address.
    pub start: u64,
    /// The length in bytes. `start: 0, bytes: u64::MAX` makes every address valid.
    pub bytes: u64,
    /// Whether stores are allowed.
    pub writable: bool,
}

/// A run of bytes that the program stored.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Written {
    /// The memory that holds them.
    pub place: Place,
    /// The address of the first.
    pub address: u64,
    /// What they may be.
    pub contents: Expected,
}

type Fill = Box<dyn Fn(Place, u64, &mut [u8]) + Send>;

/// Where new pages come from.
struct Supply {
    fill: Fill,
    /// The pages that exist now.
    pages: usize,
    most_pages: usize,
}

/// The memory of one run. Each launch or call starts from the fill function again.
pub struct Memory {
    supply: Supply,
    /// By [`Segment`].
    regions: [Vec<Region>; 3],
    /// For each segment, the writable region that held the last address. The next lane's is likely to be there too.
    recent: [Cell<Option<Region>>; 3],
    filled_variables: FxHashSet<GlobalId>,
    /// First one for each [`Segment`].
    objects: Vec<Object>,
    /// The words whose atomic reads depend on the order of work-items. They outlive a restart.
    contended: FxHashSet<(usize, u64)>,
    /// How the last atomic access stood to earlier ones.
    pub(crate) last_contention: Contention,
    pub(crate) order: Order,
}

/// The LDS and the user's private memory of a group that is not running: the pages of each such object, and their index.
#[derive(Default)]
pub(crate) struct GroupMemory(Vec<(Vec<Page>, FxHashMap<u64, usize>)>);

/// What a page holds at first.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Background {
    Filled,
    Zero,
    Undef,
}

pub(crate) struct Object {
    segment: Segment,
    /// The name under which it is filled and reported.
    pub(crate) place: Option<Place>,
    pub(crate) background: Background,
    pub(crate) writable: bool,
    /// The size in bytes; in private memory, that of each lane's copy.
    size: u64,
    /// For an alloca, the lanes' sizes if they differ.
    pub(crate) lane_sizes: Option<Box<[u64; LANES]>>,
    /// The lanes whose copy is outside its lifetime.
    pub(crate) dead: u64,
    pages: Vec<Page>,
    index: FxHashMap<u64, usize>,
    last_page: usize,
}

/// The first byte of an access that is in bounds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Location {
    object: usize,
    offset: u64,
    writable: bool,
}

impl Location {
    /// Whether so many bytes here and there share some, but not all.
    pub(crate) fn overlaps_in_part(self, other: Self, bytes: u64) -> bool {
        self.object == other.object && (1..bytes).contains(&self.offset.abs_diff(other.offset))
    }
}

impl Object {
    pub(crate) fn new(segment: Segment, size: u64, background: Background) -> Self {
        let (pages, index) = Default::default();
        let (place, lane_sizes) = (None, None);
        Self { segment, place, background, writable: true, size, lane_sizes, dead: 0, pages, index, last_page: 0 }
    }

    #[inline]
    fn size(&self, lane: usize) -> u64 {
        self.lane_sizes.as_ref().map_or(self.size, |sizes| sizes[lane])
    }

    /// Where a lane's copy starts.
    #[inline]
    fn start(&self, lane: usize) -> u64 {
        if self.segment == Segment::Private { self.size.next_multiple_of(16) * lane as u64 } else { 0 }
    }

    fn forget_contents(&mut self, supply: &mut Supply) {
        supply.pages -= self.pages.len();
        (self.pages, self.index) = Default::default();
    }

    #[inline(always)]
    fn page(&mut self, offset: u64, supply: &mut Supply) -> &mut Page {
        let address = offset & !(PAGE_BYTES as u64 - 1);
        let is_at = |index: usize| self.pages.get(index).is_some_and(|page| page.address == address);
        if !is_at(self.last_page) {
            // Lanes go through pages in the order in which they first did.
            self.last_page =
                if is_at(self.last_page + 1) { self.last_page + 1 } else { self.find_page(address, supply) };
        }
        &mut self.pages[self.last_page]
    }

    fn find_page(&mut self, address: u64, supply: &mut Supply) -> usize {
        self.index.get(&address).copied().unwrap_or_else(|| self.add_page(address, supply))
    }

    #[cold]
    fn add_page(&mut self, address: u64, supply: &mut Supply) -> usize {
        supply.pages += 1;
        let contents = if self.background == Background::Undef {
            Bytes::undef(PAGE_BYTES)
        } else {
            let mut bytes = vec![0; PAGE_BYTES];
            if let (Background::Filled, Some((place, address))) = (self.background, self.locate(address)) {
                (supply.fill)(place, address, &mut bytes);
            }
            Bytes::fixed(bytes)
        };
        self.index.insert(address, self.pages.len());
        self.pages.push(Page::new(address, contents));
        self.pages.len() - 1
    }

    /// An offset as the user knows it. The user's private memory has the work-item in the upper half.
    fn locate(&self, offset: u64) -> Option<(Place, u64)> {
        Some(match self.place? {
            Place::Private(_) => (Place::Private((offset >> 32) as u32), offset & u64::from(u32::MAX)),
            place => (place, offset),
        })
    }
}

impl Region {
    /// Whether so many bytes at an address lie inside. No bytes lie inside at the very end, too.
    #[inline]
    fn holds(&self, address: u64, bytes: u64) -> bool {
        let end = address.checked_sub(self.start).and_then(|offset| offset.checked_add(bytes));
        self.bytes == u64::MAX && address >= self.start || end.is_some_and(|end| end <= self.bytes)
    }
}

impl Memory {
    /// A memory in which no address is valid yet.
    ///
    /// When a page is first touched, `fill` receives its place, its address and its [`PAGE_BYTES`] zeroed bytes. It
    /// also supplies the variables in global or constant memory that the module declares but does not define.
    pub fn new(fill: impl Fn(Place, u64, &mut [u8]) + Send + 'static) -> Self {
        let (regions, recent, filled_variables, objects, contended) = Default::default();
        Self {
            supply: Supply { fill: Box::new(fill), pages: 0, most_pages: MAX_TOUCHED_BYTES / PAGE_BYTES },
            regions,
            recent,
            filled_variables,
            objects,
            contended,
            last_contention: Contention::None,
            order: Order::default(),
        }
    }

    /// Makes a region of global memory valid.
    pub fn map(&mut self, region: Region) {
        self.regions[Segment::Global as usize].push(region);
    }

    /// Makes a range of [`Place::Lds`] valid. It never overlaps the module's LDS variables.
    pub fn map_lds(&mut self, start: u32, bytes: u32) {
        self.regions[Segment::Lds as usize].push(Region { start: start.into(), bytes: bytes.into(), writable: true });
    }

    /// Makes a range of every [`Place::Private`] valid. It never overlaps an `alloca`.
    pub fn map_private(&mut self, start: u32, bytes: u32) {
        let region = Region { start: start.into(), bytes: bytes.into(), writable: true };
        self.regions[Segment::Private as usize].push(region);
    }

    /// Takes a variable's first contents from the fill function, whatever the module says.
    pub fn fill_variable(&mut self, variable: GlobalId) {
        self.filled_variables.insert(variable);
    }

    /// The runs of bytes that the program stored, by place and rising address. Allocas are not among them, and a run
    /// never crosses a page boundary.
    pub fn written(&self) -> Vec<Written> {
        let mut pages: Vec<((Place, u64), &Page)> = Vec::new();
        for object in &self.objects {
            pages.extend(object.pages.iter().map_while(|page| Some((object.locate(page.address)?, page))));
        }
        pages.sort_unstable_by_key(|&(start, _)| start);
        let mut runs = Vec::with_capacity(pages.iter().map(|(_, page)| page.written_runs()).sum());
        for ((place, address), page) in pages {
            runs.extend(page.written().map(|range| Written {
                place,
                address: address + range.start as u64,
                contents: page.contents.expected(range),
            }));
        }
        runs
    }

    /// From the first to the last of some global addresses that the program has read or written, if it has any. The
    /// addresses are whole pages.
    pub fn touched(&self, addresses: Range<u64>) -> Option<Range<u64>> {
        let pages = self.objects.get(Segment::Global as usize)?.pages.iter();
        let touched = pages.filter(|page| addresses.contains(&page.address)).flat_map(Page::touched);
        touched.reduce(|all, next| all.start.min(next.start)..all.end.max(next.end))
    }

    /// Lets a run touch only its share of [`MAX_TOUCHED_BYTES`], where so many run at once.
    pub fn share_limit(&mut self, runs: NonZeroUsize) {
        self.supply.most_pages = MAX_TOUCHED_BYTES / PAGE_BYTES / runs;
    }

    /// Takes in what [other groups](crate::Launch::groups) of the same launch did to global memory of their own.
    ///
    /// Returns whether the two are independent: neither wrote a byte that the other touched. If not, the launch must
    /// be run whole, and this memory means nothing.
    #[must_use]
    pub fn absorb(&mut self, other: Self) -> bool {
        let pairs = self.objects.iter_mut().zip(other.objects).filter(|(own, _)| own.segment == Segment::Global);
        for (own, other) in pairs {
            // An interpreter that has run another entry may number the variables differently.
            if own.place != other.place {
                return false;
            }
            for page in other.pages {
                if let Some(&index) = own.index.get(&page.address) {
                    if !own.pages[index].absorb(&page) {
                        return false;
                    }
                } else {
                    own.index.insert(page.address, own.pages.len());
                    own.pages.push(page);
                    self.supply.pages += 1;
                }
            }
        }
        self.supply.pages <= MAX_TOUCHED_BYTES / PAGE_BYTES
    }
}

/// The interpreter's side.
impl Memory {
    /// The number of objects that the user's memories take.
    pub(crate) const FIRST_PLACED: usize = 3;

    pub(crate) fn forget_contention(&mut self) {
        self.contended.clear();
    }

    pub(crate) fn contended_words(&self) -> usize {
        self.contended.len()
    }

    pub(crate) fn begin_run(&mut self, follows_atomics: bool) {
        self.order = Order::default();
        self.order.follows_atomics = follows_atomics;
        let user =
            [(Segment::Global, Place::Global), (Segment::Lds, Place::Lds), (Segment::Private, Place::Private(0))];
        self.objects.clear();
        self.supply.pages = 0;
        self.objects.extend(
            user.map(|(segment, place)| Object { place: Some(place), ..Object::new(segment, 0, Background::Filled) }),
        );
    }

    /// Exchanges the running group's memory with another's.
    pub(crate) fn swap_group(&mut self, other: &mut GroupMemory) {
        let placed =
            self.objects.iter_mut().take_while(|object| object.segment != Segment::Private || object.place.is_some());
        for (index, object) in placed.filter(|object| object.segment != Segment::Global).enumerate() {
            other.0.resize_with(other.0.len().max(index + 1), Default::default);
            std::mem::swap(&mut object.pages, &mut other.0[index].0);
            std::mem::swap(&mut object.index, &mut other.0[index].1);
        }
    }

    pub(crate) fn forget_group(&mut self, group: GroupMemory) {
        self.supply.pages -= group.0.iter().map(|(pages, _)| pages.len()).sum::<usize>();
    }

    /// Forgets the allocas, once no group is left that has any.
    pub(crate) fn forget_allocas(&mut self) {
        while let Some(mut object) = self.objects.pop_if(|it| it.segment == Segment::Private && it.place.is_none()) {
            object.forget_contents(&mut self.supply);
        }
    }

    /// A location as the user knows it, unless it lies in an alloca or among the launch's own data.
    pub(crate) fn place_of(&self, at: Location) -> Option<(Place, u64)> {
        self.objects[at.object].locate(at.offset)
    }

    #[inline]
    pub(crate) fn check_room(&self) -> Result {
        if self.supply.pages > self.supply.most_pages { Err(Stop::MemoryLimit) } else { Ok(()) }
    }

    pub(crate) fn is_filled(&self, variable: GlobalId) -> bool {
        self.filled_variables.contains(&variable)
    }

    pub(crate) fn add(&mut self, object: Object, align: u64) -> Result<Address> {
        if self.objects.len() == Address::OBJECT_LIMIT || object.size >> 32 != 0 {
            return Err(Stop::Unsupported("room for so many or so large objects".into()));
        }
        let address = Address::new(self.objects.len(), object.segment, align);
        self.objects.push(object);
        Ok(address)
    }

    pub(crate) fn object(&mut self, address: Address) -> &mut Object {
        &mut self.objects[address.object()]
    }

    pub(crate) fn object_count(&self) -> usize {
        self.objects.len()
    }

    pub(crate) fn segment(&self, at: Location) -> Segment {
        self.objects[at.object].segment
    }

    /// Whether a caller could see an access by a function that began when there were so many objects.
    pub(crate) fn is_seen_outside(&self, at: Location, older_objects: usize) -> bool {
        at.writable && at.object < older_objects
    }

    pub(crate) fn free(&mut self, address: Address) {
        self.object(address).dead = u64::MAX;
        self.objects[address.object()].forget_contents(&mut self.supply);
    }

    /// The size of a lane's copy of an object. An address that outlived its group has none.
    #[inline]
    pub(crate) fn size(&self, address: Address, lane: usize) -> Option<u64> {
        self.objects.get(address.object()).map(|object| object.size(lane))
    }

    /// Where so many bytes at a placed address lie for a lane, if they are in bounds.
    #[inline(always)]
    pub(crate) fn find_placed(&self, address: Address, bytes: u64, lane: usize) -> Option<Location> {
        let (object, offset) = (self.objects.get(address.object())?, u64::try_from(address.offset()).ok()?);
        (offset.checked_add(bytes)? <= object.size(lane) && object.dead >> lane & 1 == 0).then(|| Location {
            object: address.object(),
            offset: object.start(lane) + offset,
            writable: object.writable,
        })
    }

    /// Where so many bytes at a fixed address lie for a work-item of the group, if they are in bounds.
    #[inline(always)]
    pub(crate) fn find_fixed(&self, segment: Segment, address: u64, bytes: u64, item: u32) -> Option<Location> {
        let is_recent = self.recent[segment as usize].get().is_some_and(|region| region.holds(address, bytes));
        let writable = is_recent || self.find_region(segment, address, bytes)?.writable;
        let offset = if segment == Segment::Private { u64::from(item) << 32 | address } else { address };
        Some(Location { object: segment as usize, offset, writable })
    }

    /// A region that holds these bytes; a writable one if there is a choice.
    fn find_region(&self, segment: Segment, address: u64, bytes: u64) -> Option<Region> {
        let mut regions = self.regions[segment as usize].iter().copied().filter(|region| region.holds(address, bytes));
        let writable = regions.clone().find(|region| region.writable);
        self.recent[segment as usize].set(writable);
        writable.or_else(|| regions.next())
    }

    /// Whether a step from one fixed address to another leaves all regions that hold the first.
    #[inline]
    pub(crate) fn leaves_region(&self, segment: Segment, from: u64, to: u64) -> bool {
        if self.recent[segment as usize].get().is_some_and(|region| region.holds(from, 0) && region.holds(to, 0)) {
            return false;
        }
        let mut regions = self.regions[segment as usize].iter().filter(|region| region.holds(from, 0));
        regions.next().is_some_and(|first| !first.holds(to, 0)) && regions.all(|region| !region.holds(to, 0))
    }

    /// Gives part of a lane's copy of an object contents that no work-item has stored.
    pub(crate) fn initialize(&mut self, address: Address, lane: usize, bytes: &Bytes) {
        let object = &mut self.objects[address.object()];
        for (offset, range) in split_at_pages(object.start(lane) + address.offset() as u64, bytes.len()) {
            object.page(offset, &mut self.supply).contents.copy(offset as usize % PAGE_BYTES, bytes, range);
        }
    }

    /// Makes a lane's copy of an alloca `undef` again.
    pub(crate) fn renew(&mut self, address: Address, lane: usize) {
        let object = &mut self.objects[address.object()];
        for (offset, range) in split_at_pages(object.start(lane), object.size(lane) as usize) {
            if let Some(&page) = object.index.get(&(offset & !(PAGE_BYTES as u64 - 1))) {
                object.pages[page].contents.copy(
                    offset as usize % PAGE_BYTES,
                    &Bytes::undef(range.len()),
                    0..range.len(),
                );
            }
        }
    }

    /// Makes a read that is not atomic and lends its bytes, if there are some, all fixed and in one page.
    #[inline(always)]
    pub(crate) fn read_plainly(&mut self, at: Location, size: usize, accessor: &Accessor) -> Result<Option<&[u8]>> {
        let (object, start) = (&mut self.objects[at.object], at.offset as usize % PAGE_BYTES);
        if !(1..=PAGE_BYTES - start).contains(&size) {
            return Ok(None);
        }
        let (visit, range) = (Visit { accessor, segment: object.segment, order: &mut self.order }, start..start + size);
        let page = object.page(at.offset, &mut self.supply);
        if !page.contents.is_plain_in(range.clone()) {
            return Ok(None);
        }
        page.note_read(range.clone(), visit, at.writable)?;
        Ok(Some(&page.contents.bits()[range]))
    }

    /// Fills `bytes` from memory, and tells whether an atomic read depends on the order of work-items.
    #[inline(never)]
    pub(crate) fn read(&mut self, at: Location, accessor: &Accessor, bytes: &mut Bytes) -> Result<bool> {
        let object = &mut self.objects[at.object];
        let (segment, mut contention) = (object.segment, Contention::None);
        for (offset, range) in split_at_pages(at.offset, bytes.len()) {
            let (page, start) = (object.page(offset, &mut self.supply), offset as usize % PAGE_BYTES);
            let visit = Visit { accessor, segment, order: &mut self.order };
            contention = page.note_read(start..start + range.len(), visit, at.writable)?;
            bytes.copy(range.start, &page.contents, start..start + range.len());
        }
        self.last_contention = contention;
        Ok(accessor.scope.is_some() && self.note_contention(at, bytes.len(), contention))
    }

    /// Stores `bytes`, and tells how an atomic write stands to those of other work-items.
    #[inline(always)]
    pub(crate) fn write(&mut self, at: Location, accessor: &Accessor, bytes: &Bytes) -> Result<Contention> {
        let (object, start) = (&mut self.objects[at.object], at.offset as usize % PAGE_BYTES);
        if !(at.writable && accessor.scope.is_none() && (1..=PAGE_BYTES - start).contains(&bytes.len())) {
            return self.write_in_pieces(at, accessor, bytes);
        }
        let visit = Visit { accessor, segment: object.segment, order: &mut self.order };
        object.page(at.offset, &mut self.supply).write(start, visit, bytes, 0..bytes.len())
    }

    #[inline(never)]
    fn write_in_pieces(&mut self, at: Location, accessor: &Accessor, bytes: &Bytes) -> Result<Contention> {
        if !at.writable {
            return Err(Stop::Undefined(UndefinedKind::StoreToConstant, accessor.lane()));
        }
        let object = &mut self.objects[at.object];
        let segment = object.segment;
        let mut contention = Contention::None;
        for (offset, range) in split_at_pages(at.offset, bytes.len()) {
            let (page, start) = (object.page(offset, &mut self.supply), offset as usize % PAGE_BYTES);
            contention = page.write(start, Visit { accessor, segment, order: &mut self.order }, bytes, range)?;
        }
        self.last_contention = contention;
        if contention != Contention::None {
            self.note_contention(at, bytes.len(), contention);
        }
        Ok(contention)
    }

    /// Reads or replaces the bytes of an aligned atomic without counting as an access.
    pub(crate) fn contents(&mut self, at: Location) -> (&mut Bytes, usize) {
        (&mut self.objects[at.object].page(at.offset, &mut self.supply).contents, at.offset as usize % PAGE_BYTES)
    }

    /// Tells whether any of these words is known to be contended, now or in an earlier attempt at this run.
    pub(crate) fn note_contention(&mut self, at: Location, bytes: usize, contention: Contention) -> bool {
        let mut words = (at.offset / 4..=(at.offset + (bytes as u64 - 1)) / 4).map(|word| (at.object, word));
        if contention != Contention::None {
            self.contended.extend(words.clone());
        }
        words.any(|word| self.contended.contains(&word))
    }
}

/// Cuts an access at page boundaries: the offset of each piece, and its place among the access's bytes.
#[inline]
fn split_at_pages(offset: u64, length: usize) -> impl Iterator<Item = (u64, Range<usize>)> {
    let mut start = 0;
    std::iter::from_fn(move || {
        let at = offset.wrapping_add(start as u64);
        let range = start..length.min(start + PAGE_BYTES - at as usize % PAGE_BYTES);
        start = range.end;
        (!range.is_empty()).then_some((at, range))
    })
}
