//! Any text is parsed or refused.

#![no_main]

mod mutate;

use memrefc::{ErrorKind, Options};

libfuzzer_sys::fuzz_target!(|text: &[u8]| {
    // No file can end so, which spares the time of the later stages.
    let source = [text, b"\n("].concat();
    let error = memrefc::compile(source, &Options::new().threads(1)).unwrap_err();
    assert!(error.kind() != ErrorKind::Internal && error.line().is_some(), "{error}");
});
