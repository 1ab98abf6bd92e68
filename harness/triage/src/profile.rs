//! Tells whether two reduced cases are likely one bug, although they differ in the operations that happened to stay.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};
use wavediff_ir::{BinaryOp, CastOp, Function, Inst, Op, Scalar, Type};

use crate::cause::is_plumbing;
use crate::traits::{is_dynamic_alloca, main_type, manner, structure, uses_global_isel};
use crate::{Diagnosis, Specimen, Suspect, Symptom};

/// The passes that hold so many rules that sharing one says little.
const CATCH_ALLS: [&str; 4] = ["amdgpu-isel", "instruction-select", "legalizer", "instcombine"];

/// What is left of a failure once it is reduced, for comparing it with others.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Profile {
    /// The symptom, and how far off a wrong result is.
    manner: String,
    is_crash: bool,
    global_isel: bool,
    /// The pass, if it is certain and narrow.
    pass: Option<String>,
    operations: Operations,
}

/// The families of a case's operations. A rare one that survives reduction is almost surely part of the bug. Common
/// ones often survive only to give lanes their addresses and values.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Operations {
    rare: BTreeSet<String>,
    common: BTreeSet<String>,
    /// Patterns for the rare operations themselves, or else for the common ones, or else for all that there is.
    pub(crate) patterns: BTreeSet<String>,
}

impl Diagnosis {
    /// The profile of a finding; `None` if the compiler is not to blame.
    #[doc(hidden)]
    pub fn profile(&self) -> Option<Profile> {
        Some(Profile {
            manner: manner(&self.report)?,
            is_crash: Symptom::of(&self.report)?.is_crash(),
            global_isel: uses_global_isel(&self.reduced.options),
            pass: self.suspect.as_ref().and_then(Suspect::narrow_pass).map(str::to_owned),
            operations: Operations::of(&self.reduced),
        })
    }
}

impl Suspect {
    pub(crate) fn narrow_pass(&self) -> Option<&str> {
        (!self.is_guess && !CATCH_ALLS.contains(&&*self.pass)).then_some(&self.pass)
    }
}

impl Profile {
    /// Orders profiles so that one comes before those that it may [cover](Self::covers).
    pub fn size(&self) -> (usize, usize, usize) {
        let Operations { rare, common, patterns } = &self.operations;
        (rare.len(), common.len(), patterns.len())
    }

    /// Whether another failure, of at least this size, is likely the same bug.
    pub fn covers(&self, other: &Self) -> bool {
        let (own, others) = (&self.operations, &other.operations);
        let (same_manner, same_pass) = (self.manner == other.manner, self.pass == other.pass);
        if self.is_crash || other.is_crash {
            // Broken code for one of the target's own operations brings down whichever pass meets it first.
            let is_one_intrinsic = own.rare == others.rare && own.rare.iter().any(|it| it.starts_with("amdgcn."));
            return same_manner && (own.rare.is_empty() || !own.rare.is_disjoint(&others.rare))
                || self.is_crash && other.is_crash && self.global_isel == other.global_isel && is_one_intrinsic;
        }
        if same_pass && self.pass.is_some() {
            return own.rare.is_empty() && same_manner || !own.rare.is_disjoint(&others.rare);
        }
        if self.global_isel != other.global_isel {
            return same_manner && !own.rare.is_empty() && own.rare == others.rare;
        }
        if own.rare.is_empty() {
            // Straight-line code with other operations meets other rules of the compiler. Addresses take arithmetic.
            let is_incidental =
                |it: &String| own.common.contains("branch") || ["arithmetic", "elements"].contains(&&**it);
            let is_contained = match own.common.is_empty() {
                true => own.patterns == others.patterns,
                false => {
                    own.common.is_subset(&others.common) && others.common.difference(&own.common).all(is_incidental)
                }
            };
            return same_manner && same_pass && others.rare.is_empty() && is_contained;
        }
        // One bug in a rare operation can give a wrong value in one program and break a rule in the next.
        let is_alike = same_manner || !self.is_subtle() && !other.is_subtle();
        let are_passes_apart = !same_pass && !same_manner && self.pass.is_some() && other.pass.is_some();
        is_alike && !are_passes_apart && own.rare.is_subset(&others.rare) && (same_pass || own.rare == others.rare)
    }

    /// Whether a known finding with this one's case would know the other's too.
    pub fn stands_for(&self, other: &Self) -> bool {
        let (own, others) = (&self.operations, &other.operations);
        (&self.manner, self.global_isel, &self.pass) == (&other.manner, other.global_isel, &other.pass)
            && own.leaves_nothing_of(others)
            && own.patterns.is_subset(&others.patterns)
    }

    /// Whether it is wrong only in a corner of float arithmetic.
    fn is_subtle(&self) -> bool {
        self.manner.starts_with(&Symptom::WrongResult.id()) && !self.manner.ends_with(crate::traits::FAR_OFF)
    }
}

impl Operations {
    /// Whether another case has no kind of operation beyond these that could be a bug of its own.
    pub(crate) fn leaves_nothing_of(&self, other: &Self) -> bool {
        self.rare == other.rare && (!self.rare.is_empty() || !self.common.is_empty() || other.common.is_empty())
    }

    pub(crate) fn of(specimen: &Specimen) -> Self {
        let (mut all, mut patterns) = (Self::default(), [const { BTreeSet::new() }; 3]);
        let mut add = |family: Option<Family>, pattern: String| {
            let rank = match family {
                Some(Family::Rare(name)) => (all.rare.insert(name), 0).1,
                Some(Family::Common(name)) => (all.common.insert(name.to_owned()), 1).1,
                None => 2,
            };
            patterns[rank].insert(pattern);
        };
        for id in specimen.module.reachable([specimen.function]).functions {
            let function = &specimen.module.functions[id];
            for name in function.has_body().then(|| structure(function)).into_iter().flatten() {
                match name {
                    "irreducible loop" => add(Some(Family::Rare(name.into())), name.into()),
                    "branch" | "loop" => add(Some(Family::Common(name)), name.into()),
                    _ => {}
                }
            }
            for inst in function.insts().map(|(_, value)| &function[value]) {
                add(family(function, inst), pattern(function, inst));
            }
            let odd = function.result.leaves().into_iter().any(|(ty, _)| is_odd_vector(ty));
            if odd && function.insts().next().is_none() {
                add(Some(Family::Rare(ODD_VECTORS.into())), r"\w+ returns .*<\d+ x i\d+>".into());
            }
        }
        all.patterns = patterns.into_iter().find(|it| !it.is_empty()).unwrap_or_default();
        all
    }
}

enum Family {
    Rare(String),
    Common(&'static str),
}

const APPROXIMATIONS: [&str; 12] =
    ["rcp", "rsq", "sqrt", "exp", "exp2", "exp10", "log", "log2", "log10", "sin", "cos", "pow"];
const ODD_VECTORS: &str = "vectors of odd integers";

fn is_odd_vector(ty: Type) -> bool {
    matches!(ty, Type::Vector(Scalar::Int(bits), _) if !bits.is_power_of_two())
}

/// The operations that a back end lowers in much the same way. `None` for plumbing.
fn family(function: &Function, inst: &Inst) -> Option<Family> {
    use {BinaryOp as B, CastOp as C, Family::*};
    let (ty, name) = (main_type(function, inst), inst.op.mnemonic());
    let rounding = || Rare(format!("rounding to {}", ty.element().map(|it| it.to_string()).unwrap_or_default()));
    Some(match inst.op {
        _ if is_odd_vector(ty) => Rare(ODD_VECTORS.into()),
        _ if is_plumbing(inst) || ["amdgcn.mbcnt", "amdgcn.make.buffer"].iter().any(|it| name.starts_with(it)) => {
            return None;
        }
        Op::Binary(B::Add | B::Sub | B::Mul) => Common("arithmetic"),
        Op::Binary(B::And | B::Or | B::Xor) => Common("logic"),
        Op::Binary(B::Shl | B::LShr | B::AShr) => Common("shift"),
        Op::Binary(B::UDiv | B::SDiv | B::URem | B::SRem) => Rare("division".into()),
        Op::Binary(_) | Op::Cast(C::FpTrunc | C::UiToFp | C::SiToFp) => rounding(),
        Op::Cast(C::FpExt) | Op::FNeg => Common("float move"),
        Op::ICmp(_) | Op::FCmp(_) => Common("compare"),
        Op::Select if ty.is_float() && matches!(function[inst.args[0]].op, Op::FCmp(_)) => Rare("float select".into()),
        Op::Select => Common("select"),
        Op::Phi(_) => Common("branch"),
        Op::ExtractElement | Op::InsertElement if function.as_constant(*inst.args.last()?).is_none() => {
            Rare("indexing".into())
        }
        Op::ExtractElement | Op::InsertElement | Op::Shuffle(_) => Common("elements"),
        Op::ExtractValue(_) | Op::InsertValue(_) => Common("members"),
        Op::Alloca { .. } if !is_dynamic_alloca(function, inst) => Common("alloca"),
        Op::Load(_) | Op::Store(_) | Op::Fence(_) | Op::CmpXchg { .. } | Op::AtomicRmw(..) => Rare("atomics".into()),
        Op::Intrinsic(intrinsic) if intrinsic.loads_to_lds() => Rare("load to LDS".into()),
        Op::Intrinsic(_) => match name {
            "fma" | "fmuladd" | "sqrt" | "ldexp" => rounding(),
            "fabs" | "copysign" => Common("float move"),
            "floor" | "ceil" | "trunc" | "rint" | "nearbyint" | "round" | "roundeven" => Rare("whole number".into()),
            "ctlz" | "cttz" => Rare("bit scan".into()),
            _ if ty.is_float() && ["min", "max"].iter().any(|it| name.starts_with(it)) => Rare("float extreme".into()),
            "smin" | "smax" | "umin" | "umax" | "abs" => Common("select"),
            _ if APPROXIMATIONS.contains(&name.trim_start_matches("amdgcn.")) => Rare("approximation".into()),
            _ if name.contains("dot") => Rare("amdgcn.dot".into()),
            _ if name.contains("mfma") || name.contains("mma") => Rare("amdgcn.matrix".into()),
            // As in `amdgcn.wave.reduce`, whose members differ only in their last words.
            _ => Rare(name.split('.').take(3).collect::<Vec<_>>().join(".")),
        },
        _ => Rare(name.into()),
    })
}

/// Matches the operation on this kind of type. The reducer narrows integers as it likes, so their width is left open.
fn pattern(function: &Function, inst: &Inst) -> String {
    let ty = match main_type(function, inst).element() {
        Some(Scalar::Int(bits)) if bits > 1 => r"i\d+ ".to_owned(),
        Some(element) => regex::escape(&format!("{element} ")),
        None => String::new(),
    };
    format!("{} {ty}", regex::escape(inst.op.mnemonic()))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn profile(manner: &str, body: &str) -> Profile {
        let text = format!("define void @f(i32 %x, bfloat %b, half %h) {{\n{body}\nret void\n}}");
        let operations = Operations::of(&Specimen::read(text, "f", &Default::default()).unwrap());
        Profile {
            manner: format!("wrong result, {manner}"),
            is_crash: false,
            global_isel: false,
            pass: None,
            operations,
        }
    }

    #[test]
    fn a_family_of_operations_is_one_bug_on_one_type_and_in_one_manner() {
        let product = profile("last place", "%r = fmul bfloat %b, %b");
        assert!(product.covers(&profile("last place", "%m = mul i32 %x, 3\n%r = uitofp i32 %m to bfloat")));
        assert!(!product.covers(&profile("last place", "%r = fmul half %h, %h")));
        assert!(!product.covers(&profile("sign of zero", "%r = fmul bfloat %b, %b")));
    }

    #[test]
    fn common_operations_cover_only_what_adds_an_address() {
        let shift = profile("far off", "%r = ashr i32 %x, 3");
        assert!(shift.covers(&profile("far off", "%m = mul i32 %x, 4\n%r = shl i32 %x, 3")));
        assert!(!shift.covers(&profile("far off", "%m = or i32 %x, 4\n%r = shl i32 %m, 3")));
    }
}
