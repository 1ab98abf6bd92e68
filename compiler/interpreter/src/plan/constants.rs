//! Constants as cells, and the addresses of the module's variables.

use cranelift_entity::{EntityRef, PrimaryMap};
use wavediff_ir::{AddressSpace, Constant, Global, GlobalId, Module, Symbol, Type};

use crate::Memory;
use crate::stop::{Result, Stop};
use crate::value::{Address, Cell, Segment, part_count, parts_of};

/// Each variable's address. Every run makes their objects first and in order.
pub(crate) struct Variables(PrimaryMap<GlobalId, Result<Address>>);

impl Variables {
    pub(crate) fn new(module: &Module) -> Self {
        let mut first_dynamic = None;
        let address = |(id, global): (GlobalId, &Global)| {
            if let Some(unsupported) = &global.unsupported {
                return Err(Stop::Unsupported(format!("{} (line {})", unsupported.construct, unsupported.line)));
            }
            let Some(segment) = Self::segment(global) else {
                return Err(Stop::Unsupported(format!("the private variable @{}", global.name)));
            };
            let id = if Self::is_dynamic_lds(global) { *first_dynamic.get_or_insert(id) } else { id };
            Ok(Address::new(Memory::FIRST_PLACED + id.index(), segment, global.align))
        };
        Self(module.globals.iter().map(address).collect())
    }

    pub(crate) fn segment(global: &Global) -> Option<Segment> {
        Some(Segment::of(global.space).unwrap_or(Segment::Global)).filter(|&segment| segment != Segment::Private)
    }

    pub(crate) fn is_dynamic_lds(global: &Global) -> bool {
        global.space == AddressSpace::Local && global.initializer.is_none() && global.ty.alloc_size() == 0
    }

    pub(crate) fn address(&self, id: GlobalId) -> Result<Address> {
        self.0[id].clone()
    }
}

/// One cell for each part of a constant.
pub(super) fn cells(ty: Type, constant: &Constant, variables: &Variables) -> Result<Vec<Cell>> {
    let mut cells = Vec::new();
    let mut pending = vec![(ty, constant)];
    while let Some((ty, constant)) = pending.pop() {
        match ty {
            _ if part_count(ty) == 0 => {}
            Type::Aggregate(aggregate) => pending.extend(
                (0..aggregate.member_count())
                    .rev()
                    .map(|index| (aggregate.member(index).0, constant.element(index as usize))),
            ),
            _ => cells.extend(leaf_cells(ty, constant, variables)?),
        }
    }
    Ok(cells)
}

/// One cell for each part of a scalar or vector constant.
pub(crate) fn leaf_cells(ty: Type, constant: &Constant, variables: &Variables) -> Result<Vec<Cell>> {
    let cell = |part: &crate::value::Part| {
        Ok(match constant.element(part.offset / part.element.bits() as usize) {
            Constant::Bits(bits) => Cell::Fixed(bits.word(part.word)),
            Constant::Zero => Cell::Fixed(0),
            Constant::Undef => Cell::undef(part.width),
            Constant::Address(Symbol::Global(id), offset) => variables
                .address(*id)?
                .plus(*offset as u64, part.width)
                .map_or(Cell::unknown(part.width), Cell::Address),
            Constant::Address(Symbol::Function(_), _) => Cell::unknown(part.width),
            Constant::Poison | Constant::Members(_) => Cell::Poison,
        })
    };
    parts_of(ty).iter().map(cell).collect()
}
