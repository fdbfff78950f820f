#![no_main]

libfuzzer_sys::fuzz_target!(|input: &str| plugconv::fuzzing::hooks(input));
