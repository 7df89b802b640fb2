//! Common vector code takes the instructions that the target has for it.

use crate::{memrefc, sample, succeed};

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
    let listing = listing("sums", "x86_64-linux-gnu", "x86-64-v3");
    let bodies: Vec<_> = listing.split("\nblock").filter(|block| block.contains("vaddps")).collect();
    assert!(!bodies.is_empty() && bodies.iter().all(|body| !body.contains("rsp")), "{listing}");
}
