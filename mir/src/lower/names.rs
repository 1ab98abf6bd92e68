//! LLVM's names for opcodes. Most are those of gfx9 in capitals, followed by words for the form of the operands.

use std::sync::LazyLock;

use rustc_hash::FxHashMap;
use wavediff_isa::Opcode::{self, *};
use wavediff_isa::{Chip, Kind};

/// The words at the end of a name that choose a form or a register class, and leave the operation as it is.
const FORMS: [&str; 35] = [
    "e32",
    "e64",
    "sdwa",
    "dpp",
    "dpp8",
    "t16",
    "fake16",
    "opsel",
    "gfx9",
    "gfx10",
    "gfx11",
    "gfx12",
    "pseudo",
    "term",
    "mode",
    "nosdst",
    "ec",
    "ci",
    "exact",
    "agpr",
    "mac",
    "vgprcd",
    "twoaddr",
    "threeaddr",
    "w32",
    "w64",
    "RTN",
    "SADDR",
    "SVS",
    "ST",
    "OFFSET",
    "OFFEN",
    "IDXEN",
    "BOTHEN",
    "ADDR64",
];
const OPERAND_FORMS: [&str; 8] = ["VBUFFER", "IMM", "SGPR", "OP", "SEL", "f4", "f6", "f8"];

/// The names that follow from no mnemonic.
const EXCEPTIONS: [(&str, Opcode); 15] = [
    ("V_ADDC_U32", VAddcCoU32),
    ("V_SUBB_U32", VSubbCoU32),
    ("V_SUBBREV_U32", VSubbrevCoU32),
    ("V_ADD_NC_U16", VAddU16),
    ("V_SUB_NC_U16", VSubU16),
    ("V_MOV_B32_indirect_read", VMovB32),
    ("V_MOV_B32_indirect_write", VMovB32),
    ("DS_CMPSTORE_B32", DsCmpstB32),
    ("DS_CMPSTORE_B64", DsCmpstB64),
    ("DS_CMPSTORE_F32", DsCmpstF32),
    ("DS_CMPSTORE_F64", DsCmpstF64),
    ("DS_CMPSTORE_RTN_B32", DsCmpstRtnB32),
    ("DS_CMPSTORE_RTN_B64", DsCmpstRtnB64),
    ("DS_CMPSTORE_RTN_F32", DsCmpstRtnF32),
    ("DS_CMPSTORE_RTN_F64", DsCmpstRtnF64),
];

/// Without `_gfx9`, these are the opcodes of gfx8, which clear the high half of their result.
const LEGACY: [(Opcode, Opcode); 5] = [
    (VMadF16, VMadLegacyF16),
    (VMadU16, VMadLegacyU16),
    (VMadI16, VMadLegacyI16),
    (VFmaF16, VFmaLegacyF16),
    (VDivFixupF16, VDivFixupLegacyF16),
];

static BY_NAME: LazyLock<FxHashMap<String, Opcode>> = LazyLock::new(|| {
    let mut names: FxHashMap<_, _> = EXCEPTIONS.into_iter().map(|(name, op)| (name.to_owned(), op)).collect();
    names.extend(Opcode::ALL.iter().map(|&op| (op.name().to_ascii_uppercase(), op)));
    // An instruction that came after gfx9 is named for the first chip that had it.
    for (&op, &chip) in Opcode::ALL.iter().flat_map(|op| Chip::ALL.iter().map(move |chip| (op, chip))) {
        let name = op.mnemonic(chip).to_ascii_uppercase();
        let is_matrix = matches!(op.kind(), Kind::Matrix(_));
        if chip.has(op) && !matches!(op.kind(), Kind::LoadToLds { .. }) {
            names.entry(if is_matrix { name.replace('_', "") } else { name }).or_insert(op);
        }
    }
    names
});

/// The name of an instruction, taken apart.
pub(super) struct Name<'a> {
    pub(super) op: Opcode,
    forms: Vec<&'a str>,
}

impl<'a> Name<'a> {
    pub(super) fn read(name: &'a str, chip: Chip) -> Option<Self> {
        let (mut stem, mut forms) = (name, Vec::new());
        while let Some((rest, word)) =
            stem.rsplit_once('_').filter(|it| FORMS.contains(&it.1) || OPERAND_FORMS.contains(&it.1))
        {
            forms.push(word);
            stem = rest;
        }
        let op = match stem.strip_prefix("BUFFER_LOAD_").and_then(|rest| rest.strip_suffix("_LDS")) {
            Some(width) => BY_NAME.get(&format!("BUFFER_LOAD_LDS_{width}")),
            None => BY_NAME.get(stem).or_else(|| BY_NAME.get(&stem.replace('_', ""))),
        };
        let op = *op?;
        let legacy = LEGACY.iter().find(|it| it.0 == op && !forms.contains(&"gfx9")).map(|it| it.1);
        let op = match legacy.unwrap_or(op) {
            VSatPkU8I16 if !chip.has(op) => VSatPkU8I16Half,
            op => op,
        };
        Some(Self { op, forms })
    }

    pub(super) fn has(&self, form: &str) -> bool {
        self.forms.contains(&form)
    }
}

pub(super) fn opcode(name: &str, chip: Chip) -> Option<Opcode> {
    Name::read(name, chip).map(|it| it.op)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_follow_from_rules_and_exceptions() {
        for (name, op) in [
            ("V_ADD_U32_e64", Some(VAddU32)),
            ("V_ADDC_U32_sdwa", Some(VAddcCoU32)),
            ("V_FMA_F16_e64", Some(VFmaLegacyF16)),
            ("V_FMA_F16_gfx9_t16_e64", Some(VFmaF16)),
            ("V_MAX_NUM_F64_e32", Some(VMaxF64)),
            ("V_MFMA_F32_32X32X1F32_mac_vgprcd_e64", Some(VMfmaF32_32x32x1_2bF32)),
            ("DS_ADD_RTN_U32_gfx9", Some(DsAddRtnU32)),
            ("BUFFER_LOAD_DWORD_LDS_OFFEN", Some(BufferLoadLdsDword)),
            ("S_LOAD_DWORDX2_SGPR_IMM_ec", Some(SLoadDwordx2)),
            ("BUFFER_LOAD_DWORD_TFE_OFFEN", None),
            ("V_ADD_U32_novel", None),
        ] {
            assert_eq!(opcode(name, Chip::default()), op, "{name}");
        }
    }
}
