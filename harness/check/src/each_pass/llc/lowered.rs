//! The IR between llc's passes, in a form that the interpreter runs.

use std::fmt::Write;

use wavediff_ir::{Atomicity, Flags, Function, Module, Op, Ordering, SyncScope, Value};

/// What llc's own intrinsics mean. The masks of smaller waves are narrower.
const LOWERED: &str = include_str!("lowered.ll");
/// What the reason starts with if a module cannot be read.
pub(super) const UNREADABLE: &str = "cannot read the IR";

/// Reads a module, or says why it cannot.
///
/// Dropping the flags picks one of the behaviours that they allow, so a wrong result is still the pass's fault.
pub(super) fn read_lowered(code: &str, keeps_flags: bool) -> Result<Module, String> {
    let is_narrow = ["if", "loop"].iter().any(|name| code.contains(&format!("@llvm.amdgcn.{name}.i32(")));
    let mut definitions = if is_narrow { LOWERED.replace("i64", "i32") } else { LOWERED.into() };
    definitions.extend(code.lines().filter_map(definition));
    // llc marks every kernel as having no use for its first work-item id, which the reader takes for a false promise.
    // Its marks on uniform values, which the reader refuses from users, change nothing about what the IR means. Nor
    // does the address that it has chosen for a variable.
    let mut text = code
        .replace("\"amdgpu-no-", "\"was-amdgpu-no-")
        .replace(", !amdgpu.", ", !was.amdgpu.")
        .replace(", !absolute_symbol ", ", !was.absolute_symbol ");
    let headings = definitions.lines().filter(|line| line.starts_with("define"));
    for name in headings.filter_map(|line| line.split_once("@wavediff.")?.1.split('(').next()) {
        let intrinsic = format!("@llvm.{}{name}(", if name.starts_with("vector.") { "" } else { "amdgcn." });
        if text.contains(&intrinsic) {
            let kept = text.lines().filter(|line| !(line.starts_with("declare") && line.contains(&intrinsic)));
            text = kept.collect::<Vec<_>>().join("\n").replace(&intrinsic, &format!("@wavediff.{name}("));
        }
    }
    let mut module = wavediff_ir::read(&(text + &definitions)).map_err(|error| format!("{UNREADABLE}: {error}"))?;
    for function in module.functions.values_mut() {
        let values: Vec<Value> = function.insts().map(|(_, value)| value).collect();
        values.iter().filter(|_| !keeps_flags).for_each(|&value| function[value].flags = Flags::empty());
        excuse_first_guesses(function, &values);
    }
    Ok(module)
}

/// A loop of compare-and-swaps starts from a plain load, which races and may give anything. Here it becomes atomic.
fn excuse_first_guesses(function: &mut Function, values: &[Value]) {
    if !values.iter().any(|&value| matches!(function[value].op, Op::CmpXchg { .. })) {
        return;
    }
    let phis = values.iter().filter(|&&value| matches!(function[value].op, Op::Phi(_)));
    for guess in phis.flat_map(|&phi| function[phi].args.to_vec()).collect::<Vec<_>>() {
        if let Op::Load(access) = &mut function[guess].op {
            access.atomic.get_or_insert(Atomicity::new(Ordering::Monotonic, SyncScope::System));
        }
    }
}

/// A body for a declared intrinsic that takes many types.
fn definition(line: &str) -> Option<String> {
    let (result, rest) = line.strip_prefix("declare ")?.split_once(" @llvm.")?;
    let (name, parameters) = rest.rsplit_once(')')?.0.split_once('(')?;
    let (name, types) = (name.trim_start_matches("amdgcn."), parameters.split(", ").collect::<Vec<_>>());
    let elements = |ty: &str| {
        let (count, element) = ty.strip_prefix('<')?.strip_suffix('>')?.split_once(" x ")?;
        Some((count.parse::<u32>().ok()?, element.to_owned()))
    };
    // Each element of the shorter vector moves between its own place and the one that is `%at` further on.
    let (parameters, short, first, (from, from_index, to_index)) = match types[..] {
        [from] if name.starts_with("addrspacecast.nonnull.") => {
            let cast = format!("%cast = addrspacecast {from} %pointer to {result}\n  ret {result} %cast");
            return Some(format!("define {result} @wavediff.{name}({from} %pointer) {{\n  {cast}\n}}\n"));
        }
        [long, short, _] if name.starts_with("vector.insert.") => {
            (format!("{long} %long, {short} %short"), short, "%long", (format!("{short} %short"), "own", "far"))
        }
        [long, _] if name.starts_with("vector.extract.") => {
            (format!("{long} %long"), result, "poison", (format!("{long} %long"), "far", "own"))
        }
        _ => return None,
    };
    let ((count, element), mut last) = (elements(short)?, first.to_owned());
    let mut text = format!("define {result} @wavediff.{name}({parameters}, i64 %at) {{\n");
    for index in 0..count {
        writeln!(text, "  %own{index} = add i64 0, {index}\n  %far{index} = add i64 %at, {index}").ok()?;
        writeln!(text, "  %element{index} = extractelement {from}, i64 %{from_index}{index}").ok()?;
        writeln!(
            text,
            "  %with{index} = insertelement {result} {last}, {element} %element{index}, i64 %{to_index}{index}"
        )
        .ok()?;
        last = format!("%with{index}");
    }
    Some(text + &format!("  ret {result} {last}\n}}\n"))
}
