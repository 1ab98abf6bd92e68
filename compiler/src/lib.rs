//! A compiler from LLVM IR to AMD GCN code objects.
