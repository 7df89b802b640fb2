//! What Android asks of code for aarch64 beyond what Linux does.

use std::fs;

use object::{Object, ObjectSymbol};

use crate::common::compare;
use crate::{EMULATED, Platform, Workshop, memrefc, sample, succeed};

/// glibc stands in for bionic.
const ANDROID: Platform = Platform { flags: &["--target", "aarch64-linux-android"], ..EMULATED[1] };

#[test]
fn x18_is_left_to_the_system() {
    // All the numbers are live at once, so they take every register that they can.
    let load = |at| format!("%n{at} = affine.load %cells[{at}] : memref<?xi64>\n");
    let store = |at| format!("affine.store %n{at}, %other[{at}] : memref<?xi64>\n");
    let body: String = (0..40).map(load).chain((0..40).map(store)).collect();
    let shop = Workshop::new(ANDROID);
    let source = format!("func.func @f(%cells: memref<?xi64>, %other: memref<?xi64>) {{\n{body}return\n}}");
    let source = shop.write("many.mlir", &source);
    for level in ["-O0", "-O2"] {
        let listing = succeed(memrefc().arg(&source).args(ANDROID.flags).args([level, "--emit", "asm"]));
        let has = |register| listing.split(|letter: char| !letter.is_alphanumeric()).any(|word| word == register);
        assert!(has("x15") && has("x19") && !has("x18") && !has("w18"), "{listing}");
    }
}

#[test]
fn the_runtime_calls_what_the_oldest_android_has() {
    let shop = Workshop::new(ANDROID);
    let source = "func.func private @mlirAlignedAlloc(i64, i64) -> !llvm.ptr
        func.func @f(%bytes: i64) -> !llvm.ptr {
          %block = call @mlirAlignedAlloc(%bytes, %bytes) : (i64, i64) -> !llvm.ptr
          return %block : !llvm.ptr
        }";
    let bytes = fs::read(shop.compile(&shop.write("aligned.mlir", source), &["--parallel"])).unwrap();
    let file = object::File::parse(&*bytes).unwrap();
    let imports = |name| file.symbol_by_name(name).is_some_and(|symbol| symbol.is_undefined());
    assert!(imports("memalign") && !imports("aligned_alloc"));
    assert!(imports("sched_getaffinity") && !imports("fopen"));
}

#[test]
#[ignore = "needs qemu and a cross compiler"]
fn pointers_may_have_tags() {
    let shop = Workshop::new(ANDROID);
    for name in ["opt/nests", "opt/tiles", "memref/copy-overlapping", "scf/shared_loops"] {
        let source = sample(&format!("../run/{name}.mlir"));
        let object = shop.compile(&source, &["--parallel", "--rename", "main=start"]);
        let flags = ["-pthread", "-Wl,--wrap=malloc,--wrap=free"];
        let program = shop.link("program", &[&sample("android.c"), &object], &flags);
        compare(&shop.run(&program), &source, "Android").unwrap();
    }
}
