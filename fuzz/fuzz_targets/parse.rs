//! The reader never panics, and what it reads prints as text that reads back the same.

#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    wavediff_cases::read_any_text(bytes);
});
