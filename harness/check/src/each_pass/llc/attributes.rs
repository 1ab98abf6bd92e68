//! The `"amdgpu-no-*"` attributes, which say that a function and its callees have no use for an input of the launch.
//!
//! The IR means the same with a false one, so running it shows nothing. Selection then leaves the input out.

use rustc_hash::FxHashMap;

/// Each input, with the intrinsic that reads it and whether a kernel has it whatever its attributes say.
const INPUTS: [(&str, &str, bool); 11] = [
    ("workitem-id-x", "workitem.id.x", true),
    ("workitem-id-y", "workitem.id.y", false),
    ("workitem-id-z", "workitem.id.z", false),
    ("workgroup-id-x", "workgroup.id.x", true),
    ("workgroup-id-y", "workgroup.id.y", false),
    ("workgroup-id-z", "workgroup.id.z", false),
    ("dispatch-ptr", "dispatch.ptr", false),
    ("dispatch-id", "dispatch.id", false),
    ("queue-ptr", "queue.ptr", false),
    ("implicitarg-ptr", "implicitarg.ptr", false),
    ("lds-kernel-id", "lds.kernel.id", true),
];

struct Definition<'a> {
    name: &'a str,
    heading: &'a str,
    callees: Vec<&'a str>,
}

fn first_symbol(line: &str) -> Option<&str> {
    Some(line.split_once('@')?.1.split_once('(')?.0)
}

/// Describes an attribute of a module, as llc prints it, that a call contradicts.
pub(super) fn false_attribute(code: &str) -> Option<String> {
    let (mut definitions, mut groups) = (Vec::new(), FxHashMap::default());
    for line in code.lines() {
        if line.starts_with("define ") {
            definitions.push(Definition { name: first_symbol(line)?, heading: line, callees: Vec::new() });
        } else if let Some(group) = line.strip_prefix("attributes ") {
            groups.extend(group.split_once(" = "));
        } else if let Some((caller, (_, call))) = definitions.last_mut().zip(line.split_once("call ")) {
            caller.callees.extend(first_symbol(call));
        }
    }
    definitions.iter().find_map(|function| {
        let attributes = function.heading.rsplit(' ').find_map(|word| groups.get(word))?;
        let (mut reached, mut next) = (vec![function.name], 0);
        while let Some(&name) = reached.get(next) {
            for callee in definitions.iter().filter(|it| it.name == name).flat_map(|it| &it.callees) {
                reached.extend((!reached.contains(callee)).then_some(callee));
            }
            next += 1;
        }
        let (input, intrinsic, _) = INPUTS.into_iter().find(|(input, intrinsic, is_always_in_kernels)| {
            attributes.contains(&format!("\"amdgpu-no-{input}\""))
                && reached.contains(&&*format!("llvm.amdgcn.{intrinsic}"))
                && !(*is_always_in_kernels && function.heading.contains(" amdgpu_kernel "))
        })?;
        Some(format!("@{} has \"amdgpu-no-{input}\", and reaches llvm.amdgcn.{intrinsic}", function.name))
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_attribute_is_false_if_a_callee_reads_its_input() {
        let module = |convention: &str| {
            format!(
                "define i32 @leaf() {{\n  %id = call i32 @llvm.amdgcn.lds.kernel.id()\n}}\n\
                 define {convention} void @middle() #0 {{\n  call i32 @leaf()\n}}\n\
                 attributes #0 = {{ \"amdgpu-no-queue-ptr\" \"amdgpu-no-lds-kernel-id\" }}\n"
            )
        };
        assert!(false_attribute(&module("fastcc")).unwrap().starts_with("@middle has \"amdgpu-no-lds-kernel-id\""));
        assert_eq!(false_attribute(&module("amdgpu_kernel")), None);
    }
}
