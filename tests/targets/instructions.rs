//! Common vector code takes the instructions that the target has for it.

use std::path::Path;

use crate::{EMULATED, Platform, Workshop, memrefc, sample, succeed};

fn listing(function: &str, target: &str, cpu: &str) -> String {
    let flags = ["--target", target, "--cpu", cpu, "--emit", "asm"];
    let all = succeed(memrefc().arg(sample("instructions.mlir")).args(flags));
    all.split("; @").find(|part| part.lines().next() == Some(function)).unwrap().into()
}

#[test]
fn a_transpose_takes_eight_shuffles() {
    for (target, cpu, shuffles) in [
        ("x86_64-linux-gnu", "x86-64", &["punpck"][..]),
        ("x86_64-linux-gnu", "x86-64-v3", &["punpck"]),
        ("aarch64-linux-gnu", "armv8-a", &["zip", "uzp"]),
    ] {
        let listing = listing("transpose", target, cpu);
        assert_eq!(shuffles.iter().map(|name| listing.matches(name).count()).sum::<usize>(), 8, "{listing}");
    }
}

#[test]
fn a_product_of_bytes_takes_one_instruction() {
    let listing = listing("bytes", "x86_64-linux-gnu", "x86-64");
    assert!(listing.contains("pmaddwd") && !listing.contains("pmul"), "{listing}");
}

#[test]
fn accumulators_stay_in_registers() {
    let listing = listing("sums", "x86_64-linux-gnu", "sandybridge");
    let bodies: Vec<_> = listing.split("\nblock").filter(|block| block.contains("vaddps")).collect();
    assert!(!bodies.is_empty() && bodies.iter().all(|body| !body.contains("rsp")), "{listing}");
}

#[test]
#[ignore = "needs qemu and the cross compilers"]
fn sums_of_bytes_take_the_dot_products_of_aarch64() {
    let source = Path::new("tests/run/opt/byte_sums.mlir");
    let emulator = &["qemu-aarch64", "-cpu", "max", "-L", "/usr/aarch64-linux-gnu"];
    let shop = Workshop::new(Platform { emulator, ..EMULATED[1] });
    for (cpu, instruction) in [("neoverse-n1", " sdot "), ("neoverse-v1", " usdot ")] {
        let listing = succeed(memrefc().arg(source).args(shop.platform.flags).args(["--cpu", cpu, "--emit", "asm"]));
        assert!(listing.contains(instruction), "{listing}");
        let program = shop.path("program");
        succeed(
            memrefc().arg(source).args(shop.platform.flags).args(["--cpu", cpu, "--emit", "exe", "-o"]).arg(&program),
        );
        assert_eq!(shop.run(&program), std::fs::read_to_string(source.with_extension("out")).unwrap());
    }
}
