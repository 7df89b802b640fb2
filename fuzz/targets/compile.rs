//! Any text becomes an object or is refused, whatever the options.

#![no_main]

mod mutate;

use memrefc::{ErrorKind, Options};

const MACHINES: [(&str, &str); 11] = [
    ("x86_64-linux-gnu", ""),
    ("x86_64-linux-gnu", "x86-64-v4"),
    ("aarch64-none-elf", "armv8-a"),
    ("x86_64-linux-gnu", "x86-64"),
    ("x86_64-linux-gnu", "x86-64-v3"),
    ("x86_64-pc-windows-msvc", "x86-64-v2"),
    ("aarch64-linux-gnu", "armv8-a"),
    ("aarch64-apple-darwin", "apple-m1"),
    ("riscv64-linux-gnu", "rv64gc"),
    ("riscv64-linux-gnu", "rv64gcv"),
    ("s390x-linux-gnu", "z14"),
];

libfuzzer_sys::fuzz_target!(|text: &[u8]| {
    // The length chooses the options, so that every input stays a plain MLIR file.
    let (target, cpu) = MACHINES[text.len() % MACHINES.len()];
    let chosen = |bit: u32| (text.len() / MACHINES.len()) >> bit & 1 == 1;
    let options = Options::new().target(target).threads(1).split_input_file(true).c_wrappers(true);
    // With no CPU, a kernel has several variants.
    let options = if cpu.is_empty() { options } else { options.cpu(cpu) };
    let options = options.optimize(chosen(0)).fast_math(chosen(1)).check_bounds(chosen(2)).debug_info(chosen(3));
    let options = options.parallel(chosen(4)).index_bits(if chosen(5) && chosen(6) { 32 } else { 64 });
    match memrefc::compile(text, &options) {
        Ok(object) => assert!(object.c_header().is_ascii()),
        Err(error) => assert!(error.kind() != ErrorKind::Internal, "{error}\n{options:?}"),
    }
});
