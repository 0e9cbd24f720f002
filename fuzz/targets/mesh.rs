#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| evotab_fuzz::mesh(bytes));
