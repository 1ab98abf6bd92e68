//! Recognizing files that are not LLVM IR text, to say what to do with them.

use super::ReadError;
use crate::limits;

/// Whether a file is LLVM bitcode, bare or in its wrapper.
pub fn is_bitcode(bytes: &[u8]) -> bool {
    bytes.starts_with(b"BC\xC0\xDE") || bytes.starts_with(b"\xDE\xC0\x17\x0B")
}

/// A file's bytes as text for [`read`](super::read), unless they are too many, binary or not UTF-8.
pub fn as_text(bytes: &[u8]) -> Result<&str, ReadError> {
    check_length(bytes.len())?;
    let refuse = |message| Err(ReadError::new("", 0..0, message));
    if is_bitcode(bytes) {
        return refuse("this is LLVM bitcode; turn it into text with `llvm-dis`");
    }
    if bytes.starts_with(b"\x7FELF") {
        return refuse("this is a compiled object, not LLVM IR; give the .ll file that it was built from");
    }
    str::from_utf8(bytes).map_err(|_| {
        let valid = bytes.utf8_chunks().next().map_or("", |chunk| chunk.valid());
        ReadError::new(valid, valid.len()..valid.len(), "this is not UTF-8 text; save the file as UTF-8")
    })
}

pub(super) fn check_length(length: usize) -> Result<(), ReadError> {
    if length > limits::FILE_BYTES {
        let limit = limits::FILE_BYTES >> 20;
        let message = format!("the file is over the limit of {limit} MiB; cut it down with `llvm-extract`");
        return Err(ReadError::new("", 0..0, message));
    }
    Ok(())
}

/// How the lines of a kind of file start, and the advice for it.
type Sign = (&'static [&'static str], &'static str);

/// Files that may have real IR inside. The first kind that a file shows is reported.
const WRAPPERS: &[Sign] = &[
    (&["```", "~~~"], "this is a Markdown fence; remove it and the prose around it, and keep only the IR"),
    (
        &["--- |", "tracksRegLiveness:", "machineFunctionInfo:", "body: ", "# Machine code for function"],
        "this is MIR, not LLVM IR; give the .ll file from before instruction selection, or `check` it as a .mir file",
    ),
    (&["*** IR Dump"], "this is the heading of a pass's dump; remove it, and keep the IR of one dump"),
];

/// Other languages. Beside real IR these signs could be typing mistakes, and are not believed.
const LANGUAGES: &[Sign] = &[
    (
        &["#include", "#define", "#pragma", "__kernel", "kernel void", "__global__", "__device__", "__attribute__"],
        C_ADVICE,
    ),
    (
        &[".amdgcn_target", ".amdhsa_kernel", "s_endpgm", "s_waitcnt", "s_setpc_b64"],
        "this is assembly, not LLVM IR; give the .ll file that it was built from",
    ),
    (&["return ", "return;", "int ", "void ", "typedef ", "extern \"C\"", "static "], C_ADVICE),
];

const C_ADVICE: &str = "this is C, OpenCL or HIP source, not LLVM IR; \
    compile it first with `clang -target amdgcn-amd-amdhsa -nogpulib -O2 -S -emit-llvm`, \
    or `hipcc --cuda-device-only -S -emit-llvm`";

/// What clang writes before each module when it builds for several targets at once.
const BUNDLE_PART: &str = "; __CLANG_OFFLOAD_BUNDLE____START__";

pub(super) const OLD_SYNTAX: &str = "this is the syntax of LLVM 3.6 (2015) or older; name the type first, as in \
    `load i32, ptr %p` and `getelementptr i32, ptr %p, i64 1`, and write metadata as `!0 = !{...}`";

/// A better error for text that could not be read, if it is in another language.
pub(super) fn diagnose(text: &str) -> Option<ReadError> {
    if let Some((start, _)) = text.match_indices(BUNDLE_PART).nth(1) {
        let advice = "a second module starts here; keep one, or build with `--cuda-device-only` for one chip";
        return Some(ReadError::new(text, start..start + BUNDLE_PART.len(), advice));
    }
    let is_ir = text.lines().any(|line| line.starts_with("define "));
    WRAPPERS.iter().chain(if is_ir { &[] } else { LANGUAGES }).find_map(|(starts, advice)| {
        let mut offset = 0;
        text.split_inclusive('\n').find_map(|line| {
            offset += line.len();
            let rest = line.trim_start_matches('\u{FEFF}').trim_start();
            let sign = starts.iter().find(|&start| rest.starts_with(start))?;
            let start = offset - rest.len();
            Some(ReadError::new(text, start..start + sign.trim_end().len(), *advice))
        })
    })
}
