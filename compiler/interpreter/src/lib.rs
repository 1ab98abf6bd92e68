//! The reference interpreter that says what LLVM IR means on a GPU.
