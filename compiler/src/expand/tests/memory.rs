use wavediff_ir::AtomicOp;

use super::{check, function};

const GLOBAL: &str = "ptr addrspace(1)";

/// Runs `call` on `%to` and `%from`, which lie `%b` and 16 bytes into a buffer, and returns the buffer.
fn transfer(call: &str) -> String {
    let body = format!(
        "%shift = zext i5 %b to i32
         %length = zext i7 %c to i64
         %byte = zext i7 %c to i8
         %to = getelementptr i8, {GLOBAL} %a, i32 %shift
         %from = getelementptr i8, {GLOBAL} %a, i32 16
         %far = getelementptr i8, {GLOBAL} %a, i32 1024
         %flat = addrspacecast {GLOBAL} %from to ptr
         call void @llvm.{call}
         %r = load <32 x i64>, {GLOBAL} %a"
    );
    function("<32 x i64>", &[GLOBAL, "i5", "i7"], &body)
}

#[test]
fn transfers_of_every_length() {
    for length in ["0", "1", "3", "15", "16", "47", "128", "129", "192", "207", "%length"] {
        for call in [
            format!("memcpy({GLOBAL} %to, {GLOBAL} %far, i64 {length}, i1 false)"),
            format!("memcpy({GLOBAL} align 16 %from, {GLOBAL} align 16 %far, i64 {length}, i1 true)"),
            format!("memmove({GLOBAL} %to, {GLOBAL} %from, i64 {length}, i1 false)"),
            format!("memmove({GLOBAL} align 16 %from, {GLOBAL} align 16 %a, i64 {length}, i1 false)"),
            format!("memmove({GLOBAL} %to, ptr %flat, i64 {length}, i1 false)"),
            format!("memset({GLOBAL} %to, i8 %byte, i64 {length}, i1 false)"),
        ] {
            check("gfx900", &transfer(&call));
        }
    }
}

#[test]
fn a_copy_does_not_spread_poison() {
    let body = format!(
        "%far = getelementptr i8, {GLOBAL} %a, i32 64
         store i8 poison, {GLOBAL} %far
         call void @llvm.memcpy({GLOBAL} %a, {GLOBAL} %far, i32 8, i1 false)
         %r = load <8 x i8>, {GLOBAL} %a"
    );
    check("gfx900", &function("<8 x i8>", &[GLOBAL], &body));
}

/// Runs `operation` on element `%c` of a buffer in global or private memory, which holds `%b` before. The pointer is
/// `%p`. Returns the operation's result and the buffer.
fn atomic(ty: &str, result: &str, is_private: bool, pointer: &str, operation: &str) -> String {
    let (space, buffer) = if is_private { ("ptr addrspace(5)", "%slot") } else { (GLOBAL, "%a") };
    let cast = if pointer == space { "bitcast" } else { "addrspacecast" };
    let both = format!("{{ {result}, <4 x {ty}> }}");
    let body = format!(
        "%slot = alloca <4 x i64>, addrspace(5)
         %first = load <4 x i64>, {GLOBAL} %a
         store <4 x i64> %first, ptr addrspace(5) %slot
         %index = zext i2 %c to i32
         %element = getelementptr {ty}, {space} {buffer}, i32 %index
         store {ty} %b, {space} %element
         %known = {cast} {space} %element to {pointer}
         %p = select i1 true, {pointer} %known, {pointer} %known
         %old = {operation}
         %all = load <4 x {ty}>, {space} {buffer}
         %half = insertvalue {both} poison, {result} %old, 0
         %r = insertvalue {both} %half, <4 x {ty}> %all, 1"
    );
    function(&both, &[GLOBAL, ty, "i2", ty], &body)
}

#[test]
fn read_modify_write() {
    for op in AtomicOp::ALL.iter().map(|op| op.keyword()) {
        let [narrow, word, wide] = if op.starts_with('f') { ["half", "float", "double"] } else { ["i8", "i32", "i64"] };
        let mut cases = vec![(narrow, false, GLOBAL), (word, true, "ptr addrspace(5)")];
        cases.extend([(wide, true, "ptr"), (wide, false, "ptr")]);
        cases.extend((op == "xchg" || op == "fadd").then_some(("float", false, GLOBAL)));
        cases.extend((op == "nand" || op == "max").then_some(("i16", false, GLOBAL)));
        for (ty, is_private, pointer) in cases {
            let operation = format!("atomicrmw {op} {pointer} %p, {ty} %d seq_cst");
            check("gfx900", &atomic(ty, ty, is_private, pointer, &operation));
        }
    }
}

#[test]
fn compare_and_exchange() {
    let private = "ptr addrspace(5)";
    for (ty, is_private, pointer) in
        [("i8", false, GLOBAL), ("i16", false, GLOBAL), ("i32", true, private), ("i64", true, "ptr")]
    {
        let operation = format!("cmpxchg {pointer} %p, {ty} %d, {ty} 77 acq_rel monotonic");
        check("gfx900", &atomic(ty, &format!("{{ {ty}, i1 }}"), is_private, pointer, &operation));
    }
}
