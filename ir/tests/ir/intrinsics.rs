//! Every intrinsic's signature and name, against each release of LLVM.

use wavediff_ir::{BufferAction, Dialect, Intrinsic, Module, Op, Value, WmmaForm};

use crate::{RELEASES, function, module, through_llvm, wrap};

/// Results and arguments that between them fit every intrinsic.
const SHAPES: &[(&str, &str)] = &[
    ("void", ""),
    ("void", "i1 true"),
    ("void", "ptr addrspace(5) %slot"),
    ("void", "ptr null, ptr addrspace(3) null, i64 1, i1 false"),
    ("void", "ptr null, i8 0, i32 1, i1 false"),
    ("void", "float 1.0, <4 x i32> undef, i32 0, i32 0, i32 0"),
    ("void", "float 1.0, ptr addrspace(8) undef, i32 0, i32 0, i32 0"),
    ("i1", "ptr null"),
    ("i1", "float 1.0, i32 3"),
    ("i32", ""),
    ("i32", "i32 1"),
    ("i32", "i32 1, i1 true"),
    ("i32", "i32 1, i32 1"),
    ("i32", "i32 1, i32 1, i32 1"),
    ("i32", "i32 1, i32 1, i32 1, i1 true"),
    ("i32", "i32 1, i32 1, i32 1, i32 1, i1 true"),
    ("i32", "i32 1, i32 1, i32 1, i32 1, i32 1, i1 true"),
    ("i32", "<2 x i16> undef, <2 x i16> undef, i32 1, i1 true"),
    ("i32", "<3 x i32> undef"),
    ("i32", "float 1.0"),
    ("i64", "i1 true"),
    ("void", "i32 -1"),
    ("void", "i16 -1"),
    ("i1", "i32 -1"),
    ("i32", "i32 1, i32 1, i32 1, i32 1, i1 true, i1 true"),
    ("<2 x i32>", "ptr addrspace(1) null"),
    ("i64", "i64 1"),
    ("i64", "i32 1, i32 1"),
    ("{ <2 x i8>, <2 x i1> }", "<2 x i8> undef, <2 x i8> undef"),
    ("{ double, i32 }", "double 1.0"),
    ("bfloat", "bfloat 1.0"),
    ("float", "float 1.0"),
    ("float", "float 1.0, float 1.0"),
    ("float", "float 1.0, float 1.0, float 1.0"),
    ("float", "float 1.0, i32 1"),
    ("float", "<2 x float> undef"),
    ("float", "float 1.0, <2 x float> undef"),
    ("float", "<4 x i32> undef, i32 0, i32 0, i32 0"),
    ("float", "ptr addrspace(8) undef, i32 0, i32 0, i32 0"),
    ("<2 x half>", "float 1.0, float 1.0"),
    ("ptr", "ptr null, i64 1"),
    ("ptr addrspace(4)", ""),
    ("ptr addrspace(5)", ""),
    ("i1", "i64 1"),
    ("i32", "i32 1, i32 1, i32 1, i32 1"),
    ("{ float, i1 }", "float 1.0, float 1.0, i1 true"),
    ("float", "float 1.0, float 1.0, float 1.0, i1 true"),
    ("float", "<4 x i32> undef, i32 0, i32 0"),
    ("<2 x i32>", "ptr addrspace(3) null"),
    ("<3 x i32>", "ptr addrspace(3) null"),
    ("void", "ptr addrspace(1) null, ptr addrspace(3) null, i32 4, i32 0, i32 0"),
    ("<4 x float>", "<8 x i32> undef, <8 x i32> undef, <4 x float> undef, i32 0, i32 0, i32 0, i32 0, i32 0, i32 0"),
    ("<16 x float>", "<8 x i32> undef, <8 x i32> undef, <16 x float> undef, i32 0, i32 0, i32 0, i32 0, i32 0, i32 0"),
    ("ptr addrspace(8)", "ptr addrspace(1) null, i16 0, i64 4, i32 0"),
];

fn with_calls(calls: &str) -> Module {
    module(&wrap("", &format!("%slot = alloca i32, addrspace(5)\n{calls}")))
}

/// The result and the arguments of one of RDNA's matrix products.
fn product_shape(intrinsic: Intrinsic, form: WmmaForm) -> Option<(String, String)> {
    let (at, [a, b, sum]) = (intrinsic.wmma()?.operands(), intrinsic.wmma()?.types(form)?);
    let sign = if at.signs.is_some() { "i1 true, " } else { "" };
    let indices = if at.indices.is_some() { ", i32 0" } else { "" };
    let flag = if at.clamp.or(at.high).is_some() { ", i1 false" } else { "" };
    Some((sum.to_string(), format!("{sign}{a} undef, {sign}{b} undef, {sum} undef{indices}{flag}")))
}

fn accepted_calls(intrinsic: Intrinsic) -> String {
    let fixed = intrinsic.fixed_signature().map(|(result, params)| {
        (
            result.to_string(),
            params.iter().map(|(ty, _)| format!("{ty} zeroinitializer")).collect::<Vec<_>>().join(", "),
        )
    });
    // Every release takes a descriptor as words.
    let buffers = intrinsic.buffer_access().into_iter().flat_map(|access| {
        let rest = ", i32 0".repeat(3 + usize::from(access.index.is_some()));
        ["i32", "float"].map(|ty| match access.action {
            BufferAction::ToLds { .. } => {
                ("void", format!("<4 x i32> undef, ptr addrspace(3) null, i32 4, i32 0{rest}"))
            }
            action => {
                let data = format!("{ty} undef, ").repeat(access.descriptor);
                (if action == BufferAction::Store { "void" } else { ty }, format!("{data}<4 x i32> undef{rest}"))
            }
        })
    });
    let listed = SHAPES.iter().map(|&(result, args)| (result, args.to_owned())).chain(buffers);
    let shapes = listed.map(|(result, args)| (result.to_owned(), args)).chain(fixed);
    let shapes = shapes.chain(WmmaForm::ALL.into_iter().find_map(|form| product_shape(intrinsic, form)));
    let calls = shapes.map(|(result, args)| format!("call {result} @llvm.{}({args})\n", intrinsic.name()));
    calls
        .filter(|call| {
            let module = with_calls(call);
            let function = function(&module, "f");
            function.insts().any(|(_, value)| function[value].op == Op::Intrinsic(intrinsic))
        })
        .collect()
}

fn declared_names(text: &str) -> Vec<&str> {
    let declarations = text.lines().filter(|line| line.starts_with("declare"));
    let mut names: Vec<&str> = declarations.filter_map(|line| line.split_once('@')?.1.split('(').next()).collect();
    names.sort_unstable();
    names
}

#[test]
fn llvm_knows_every_call_that_we_accept_by_the_name_that_we_print() {
    let calls = Intrinsic::ALL.iter().map(|&intrinsic| (intrinsic, accepted_calls(intrinsic)));
    let calls: String =
        calls.inspect(|(intrinsic, calls)| assert_ne!(calls, "", "{intrinsic:?}")).map(|call| call.1).collect();
    for major in RELEASES {
        let (mut module, dialect) = (with_calls(&calls), Dialect::llvm(major));
        let function = module.functions.values_mut().next().unwrap();
        let has_resource = |value: Value| {
            function[value].args.iter().any(|&arg| function[arg].ty.bits() == 128 && function[arg].ty.is_pointer())
        };
        let is_known = |&value: &Value| dialect.supports(&function[value]) && (major >= 17 || !has_resource(value));
        let (entry, known) = (function.entry(), function.insts().map(|at| at.1).filter(is_known).collect());
        function[entry].insts = known;
        let text = module.display(dialect).to_string();
        let Some(answer) = through_llvm(major, &text) else { continue };
        // LLVM gives attributes only to the intrinsics that it knows.
        let unknown: Vec<_> =
            answer.lines().filter(|line| line.starts_with("declare") && !line.contains('#')).collect();
        assert_eq!(unknown, [""; 0], "LLVM {major}");
        let theirs = declared_names(&answer);
        let renamed: Vec<_> = declared_names(&text).into_iter().filter(|name| !theirs.contains(name)).collect();
        assert_eq!(renamed, [""; 0], "LLVM {major}");
    }
}
