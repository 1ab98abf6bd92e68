//! regalloc
