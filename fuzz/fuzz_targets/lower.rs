//! Generated programs compile to code that does what the interpreter says.

#![no_main]

use std::cell::RefCell;

use wavediff_cases::{Recipe, Target};

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

const FINDINGS: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/artifacts/lower");

thread_local!(static TARGET: RefCell<Target> = Target::new(Recipe::lower(), FINDINGS).into());

// libFuzzer's own hook would abort on a panic in the compiler before the case is saved.
libfuzzer_sys::fuzz_target!(init: drop(std::panic::take_hook()), |bytes: &[u8]| {
    TARGET.with_borrow_mut(|target| target.run(bytes)).unwrap_or_else(|finding| panic!("\n{finding}"));
});

libfuzzer_sys::fuzz_mutator!(|bytes: &mut [u8], length: usize, max_length: usize, seed: u32| {
    wavediff_cases::mutate_bytes(bytes, length, max_length, seed)
});
