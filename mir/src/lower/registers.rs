//! LLVM's names for registers, their classes and their parts.

use wavediff_isa::{Features, File, Half, Reg, State, Target};

use super::{Lowered, Lowering};
use crate::op::{Home, Place, Storage};
use crate::syntax::{Register, leading_number};

impl<'a> Lowering<'a, '_> {
    pub(super) fn register(&mut self, register: &'a Register) -> Lowered<Place> {
        let whole = match self.named.get(&*register.name) {
            Some(&place) => place,
            None => {
                let place = self.declare(register).ok_or_else(|| format!("a register such as {}", register.name))?;
                self.named.insert(&register.name, place);
                place
            }
        };
        if register.part.is_empty() { Ok(whole) } else { part(whole, &register.part) }
    }

    fn declare(&mut self, register: &Register) -> Option<Place> {
        if register.name == "$private_rsrc_reg" {
            return Some(self.scratch_resource());
        } else if !register.is_virtual() {
            return physical(&register.name, self.target);
        }
        let mask_bits = self.target.wave_size.lanes();
        let (storage, bits) =
            self.generic.storage(register, mask_bits).or_else(|| class(&register.class, mask_bits))?;
        let place = self.virtuals.add(storage, u8::try_from(bits.div_ceil(32)).ok().filter(|&it| it > 0)?);
        self.virtuals.0.last_mut()?.number = register.name[1..].parse().ok();
        Some(Place { half: (bits == 16 && register.class.contains("16")).then_some(Half::Low), ..place })
    }
}

/// How a register of a class is kept, and its bits. A class is named for its file and its width, and then for what it
/// leaves out.
pub(super) fn class(name: &str, mask_bits: u32) -> Option<(Storage, u32)> {
    let (file, rest) = name.trim_start_matches("gfx_").trim_start_matches("ccr_").split_once('_')?;
    let storage = match file {
        "sreg" | "sgpr" | "ttmp" => Storage::Scalar,
        "vreg" | "vgpr" | "areg" | "agpr" | "av" => Storage::Vector,
        _ => return None,
    };
    match leading_number(rest.trim_start_matches("lo"))? {
        1 if storage == Storage::Vector => Some((Storage::Bit, mask_bits)),
        1 => Some((storage, mask_bits)),
        bits => Some((storage, bits)),
    }
}

/// Whether a register has a dword for each lane.
pub(crate) fn is_vector(register: &Register) -> bool {
    let is_physical = ["$vgpr", "$agpr"].iter().any(|file| register.name.starts_with(file));
    let has_bank = matches!(&*register.class, "vgpr" | "agpr");
    is_physical || has_bank || matches!(class(&register.class, 0), Some((Storage::Vector, _)))
}

/// Whether all lanes share a register, as they do not a lane mask that generic instructions compute.
pub(crate) fn is_scalar(register: &Register) -> bool {
    !is_vector(register) && register.class != "_" && register.class != "vcc" && register.class != "vreg_1"
}

/// The part of a register that an index such as `sub2_sub3` or `hi16` names.
pub(super) fn part(whole: Place, index: &str) -> Lowered<Place> {
    let (dwords, half) = without_half(index);
    let place = match dwords {
        "" => whole.part(0, 1),
        _ => run_of(dwords, "sub").and_then(|(first, count)| whole.part(u8::try_from(first).ok()?, count)),
    };
    let place = place.filter(|it| half.is_none() || it.dwords == 1);
    place.map(|it| Place { half, ..it }).ok_or_else(|| format!("the part {index} of this register"))
}

fn without_half(name: &str) -> (&str, Option<Half>) {
    let strip = |(suffix, half)| Some((name.strip_suffix::<&str>(suffix)?.trim_end_matches('_'), Some(half)));
    [("lo16", Half::Low), ("hi16", Half::High)].into_iter().find_map(strip).unwrap_or((name, None))
}

/// The first number and the count of a name such as `sgpr4_sgpr5`.
fn run_of(name: &str, prefix: &str) -> Option<(u16, u8)> {
    let numbers: Vec<u16> = name.split('_').map(|it| it.strip_prefix(prefix)?.parse().ok()).collect::<Option<_>>()?;
    let is_run = numbers[0] < 1024 && numbers.windows(2).all(|pair| pair[0].checked_add(1) == Some(pair[1]));
    is_run.then_some((numbers[0], u8::try_from(numbers.len()).ok()?))
}

pub(super) fn physical(name: &str, target: Target) -> Option<Place> {
    let (name, half) = without_half(name.strip_prefix('$')?);
    let files =
        [("sgpr", File::Sgpr, target.sgprs), ("vgpr", File::Vgpr, target.vgprs), ("agpr", File::Agpr, target.agprs)];
    let numbered = files.into_iter().find_map(|(prefix, file, limit)| {
        let (first, count) = run_of(name, prefix)?;
        (first + u16::from(count) <= limit).then(|| Reg { file, first, count }.into())
    });
    let place: Place = numbered.or_else(|| special(name, target))?;
    (half.is_none() || place.dwords == 1).then_some(Place { half, ..place })
}

fn special(name: &str, target: Target) -> Option<Place> {
    const TTMP0: u16 = 108;
    if let Some((first, count)) = run_of(name, "ttmp") {
        let exists = target.has_feature(Features::GROUP_IDS_IN_TTMPS) && first + u16::from(count) <= 16;
        return exists.then(|| Reg::sgpr(TTMP0 + first, count).into());
    }
    let (pair, dword) = match name.rsplit_once('_') {
        Some((pair, "lo")) => (pair, Some(0)),
        Some((pair, "hi")) => (pair, Some(1)),
        _ => (name, None),
    };
    let state = |state| Place::whole(Home::State(state), 2);
    let place = match pair {
        "vcc" => Reg::VCC.into(),
        "exec" => Reg::EXEC.into(),
        "m0" => Reg::M0.into(),
        "scc" | "src_scc" => Place::SCC,
        "flat_scr" => target.flat_scratch()?.into(),
        // Until `finalize-isel` these stand for the registers that the convention has for them.
        "sp_reg" => Reg::sgpr(32, 1).into(),
        "fp_reg" => Reg::sgpr(33, 1).into(),
        "sgpr_null" => Place::whole(Home::Null, 1),
        "sgpr_null64" => Place::whole(Home::Null, 2),
        "src_shared_base" => state(State::SharedBase),
        "src_shared_limit" => state(State::SharedLimit),
        "src_private_base" => state(State::PrivateBase),
        "src_private_limit" => state(State::PrivateLimit),
        _ => return None,
    };
    dword.map_or(Some(place), |dword| place.part(dword, 1))
}
