//! Arbitrary words are decoded, encoded and run without a panic.

#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    wavediff_cases::run_any_code(bytes);
});
