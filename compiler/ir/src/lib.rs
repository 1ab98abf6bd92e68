//! SSA IR with a reader, printer and verifier for LLVM's text form.
