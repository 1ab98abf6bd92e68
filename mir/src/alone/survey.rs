//! What must be known of a function that stands alone, to choose its inputs and to trust a difference in its results.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::lower::generic::Ty;
use crate::lower::generic::arithmetic::literal;
use crate::lower::{is_scalar, is_vector};
use crate::syntax::{Function, Instruction, Operand, Register};

/// The flags with which an instruction promises something of its operands, or allows other results.
const PROMISES: [&str; 15] = [
    "nuw", "nsw", "nusw", "inbounds", "exact", "disjoint", "nneg", "samesign", "nnan", "ninf", "nsz", "arcp",
    "contract", "afn", "reassoc",
];

/// The generic opcodes that have just one result for any operands.
const EXACT: &str = "ABDS ABDU ABS ADD AND BITCAST BITREVERSE BSWAP BUILD_VECTOR BUILD_VECTOR_TRUNC CONCAT_VECTORS \
    CONSTANT CTLZ CTPOP CTTZ EXTRACT FSHL FSHR ICMP INSERT MERGE_VALUES MUL OR ROTL ROTR SADDO SADDSAT SCMP SELECT SEXT \
    SEXT_INREG SMAX SMIN SMULH SMULO SSUBO SSUBSAT SUB TRUNC UADDE UADDO UADDSAT UCMP UMAX UMIN UMULH UMULO \
    UNMERGE_VALUES USUBE USUBO USUBSAT XOR ZEXT";

/// What a function does, by its text.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Survey {
    /// Whether it computes with floats.
    pub has_floats: bool,
    /// Whether it loads or stores in LDS.
    pub has_lds: bool,
    /// Whether it has any object in its frame.
    pub has_frame: bool,
    /// Whether its instructions name those, as they do until `prologepilog`.
    pub has_frame_indices: bool,
    /// Whether it reads a register that is undefined. LLVM's tests mean such a one as an input.
    pub reads_undefined: bool,
    /// Why a pass may be right to change its results on some inputs, if it may.
    pub latitude: Option<&'static str>,
}

impl Function {
    /// Looks over its instructions.
    pub fn survey(&self) -> Survey {
        let any = |holds: &dyn Fn(&Instruction) -> bool| self.instructions().any(holds);
        let starts = |prefixes: &[&str]| any(&|it| prefixes.iter().any(|prefix| it.opcode.starts_with(prefix)));
        let reads_undefined = starts(&["IMPLICIT_DEF"]) || self.reads_unwritten_register();
        let reasons = [
            (reads_undefined, "it reads undefined registers"),
            (any(&|it| it.text.split(' ').any(|word| PROMISES.contains(&word))), "its flags allow other results"),
            (!self.has_only_exact_generics(), "its generic instructions may allow other results"),
            (starts(&["BUFFER_", "S_BUFFER_"]), "its buffer resources are invented"),
            (any(&narrows), "it gives a scalar register the value of a vector one"),
            (any(&|it| it.opcode == "COPY" && it.registers().any(|it| it.name == "$scc")), "it copies SCC"),
            (!self.frame.is_empty(), "the objects in its frame may move"),
        ];
        let is_float = |it: &Instruction| {
            ["F16", "F32", "F64", "G_F", "G_STRICT_F", "G_INTRINSIC"].iter().any(|mark| it.opcode.contains(mark))
                && !["G_FSH", "G_FREEZE", "G_FRAME", "G_FENCE"].iter().any(|prefix| it.opcode.starts_with(prefix))
        };
        Survey {
            has_floats: any(&is_float),
            has_lds: starts(&["DS_"]) || any(&|it| it.memory.contains("addrspace 3")),
            has_frame: !self.frame.is_empty(),
            has_frame_indices: any(&|it| it.operands.iter().any(|it| matches!(it, Operand::Stack { .. }))),
            reads_undefined,
            latitude: reasons.into_iter().find_map(|(holds, reason)| holds.then_some(reason)),
        }
    }

    /// llc marks the return address as undefined too, and no result depends on that.
    fn reads_unwritten_register(&self) -> bool {
        let registers = self.instructions().flat_map(Instruction::registers);
        let defined: FxHashSet<&str> = registers.filter(|it| it.is_def).map(|it| &*it.name).collect();
        let mut read =
            self.instructions().flat_map(|it| it.registers().skip(usize::from(it.opcode == "S_SETPC_B64_return")));
        read.any(|it| !it.is_def && (it.is_undef || it.is_virtual() && !defined.contains(&*it.name)))
    }

    fn has_only_exact_generics(&self) -> bool {
        let constant = |it: &'_ Instruction| match (&*it.opcode, &it.operands[..]) {
            ("G_CONSTANT", [Operand::Register(result), Operand::Other(text)]) => {
                Some((result.name.clone(), literal(text)?))
            }
            _ => None,
        };
        let constants: FxHashMap<String, i128> = self.instructions().filter_map(constant).collect();
        let is_in_range = |it: &Instruction| {
            let (bits, amount) =
                (Ty::read(&it.registers().next()?.ty)?.bits, constants.get(&it.registers().nth(2)?.name)?);
            Some((0..bits.into()).contains(amount))
        };
        self.instructions().all(|it| match it.opcode.strip_prefix("G_") {
            Some("SHL" | "LSHR" | "ASHR") => is_in_range(it) == Some(true),
            Some(name) => EXACT.split(' ').any(|exact| exact == name),
            // Outside generic instructions, the form of an `s1` is for the selector to choose.
            None => it.registers().all(|it| Ty::read(&it.ty) != Some(Ty::BIT)),
        })
    }
}

/// Whether a copy or a generic instruction takes a value that lanes have for themselves to a register that they share.
fn narrows(it: &Instruction) -> bool {
    let is_copy = matches!(&*it.opcode, "COPY" | "PHI" | "REG_SEQUENCE" | "INSERT_SUBREG" | "SI_INIT_M0");
    let differs = |it: &Register| !it.is_def && (is_vector(it) || it.class == "_");
    (is_copy || it.opcode.starts_with("G_"))
        && it.registers().any(|it| it.is_def && is_scalar(it))
        && it.registers().any(differs)
}
