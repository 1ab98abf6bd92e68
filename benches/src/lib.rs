//! The workloads that the `criterion` benches and the table share. Each is the same on every machine.

pub mod loops;
pub mod programs;

/// That of the command.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;
