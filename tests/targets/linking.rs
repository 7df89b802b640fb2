//! Each way of linking, with each linker.

use std::fs;
use std::process::Command;

use object::{Object, ObjectSection, ObjectSymbol};

use crate::calling::PRINTED;
use crate::{EMULATED, HOST, Platform, WINDOWS, Workshop, finish, memrefc, sample, succeed};

fn check_kinds(platform: Platform, linker: impl Fn(&Workshop) -> Vec<String>) {
    let shop = Workshop::new(platform);
    let (object, driver) = (shop.compile(&sample("calling.mlir"), &["-g"]), sample("calling.c"));
    let strict = ["-Wl,-z,text", "-Wl,--gc-sections"];
    let flags = |kind: &[&str]| [linker(&shop), strict.iter().chain(kind).map(|&flag| flag.into()).collect()].concat();
    let library = shop.link("library.so", &[&object], &flags(&["-shared"]));
    for (code, kind) in
        [(&object, ["-fPIE", "-pie"]), (&object, ["-fno-pie", "-no-pie"]), (&library, ["-fno-pie", "-no-pie"])]
    {
        assert_eq!(shop.run(&shop.link("program", &[&driver, code], &flags(&kind))), PRINTED, "{kind:?}");
    }
}

#[test]
#[cfg(target_os = "linux")]
fn host() {
    check_kinds(HOST, |_| Vec::new());
}

#[test]
#[ignore = "needs qemu and cross compilers"]
fn gnu_ld() {
    EMULATED.into_iter().for_each(|platform| check_kinds(platform, |_| Vec::new()));
}

#[test]
#[cfg(unix)]
#[ignore = "needs qemu, cross compilers and lld"]
fn lld() {
    EMULATED.into_iter().for_each(|platform| check_kinds(platform, use_lld));
}

/// The flags that make the C compiler link with lld.
#[cfg(unix)]
pub fn use_lld(shop: &Workshop) -> Vec<String> {
    let found = succeed(Command::new("which").arg("ld.lld-22"));
    _ = std::os::unix::fs::symlink(found.trim(), shop.path("ld.lld"));
    vec!["-fuse-ld=lld".into(), format!("-B{}", shop.folder.path().display())]
}

#[test]
#[cfg(target_os = "linux")]
fn unused_functions_and_weights_are_dropped() {
    let shop = Workshop::new(HOST);
    let source = r#"
        memref.global "private" constant @weights : memref<1000000xi32> = dense<7>
        func.func @unused() -> memref<1000000xi32> {
          %weights = memref.get_global @weights : memref<1000000xi32>
          return %weights : memref<1000000xi32>
        }
        func.func @main() -> i32 {
          %status = arith.constant 0 : i32
          return %status : i32
        }"#;
    let object = shop.compile(&shop.write("two.mlir", source), &[]);
    let program = fs::read(shop.link("program", &[&object], &["-Wl,--gc-sections"])).unwrap();
    assert!(fs::metadata(&object).unwrap().len() > 4_000_000 && program.len() < 1_000_000);
    assert!(object::File::parse(&*program).unwrap().symbol_by_name("unused").is_none());
}

#[test]
#[cfg(target_os = "linux")]
fn gigabytes_of_zeros_cost_nothing() {
    let shop = Workshop::new(HOST);
    let source = r#"
        memref.global @first : memref<600000000xi32> = dense<0>
        memref.global @second : memref<400000000xi32> = uninitialized
        memref.global @small : memref<i32> = dense<0>
        func.func @main() -> i32 {
          %last = arith.constant 399999999 : index
          %first = memref.get_global @first : memref<600000000xi32>
          %second = memref.get_global @second : memref<400000000xi32>
          %small = memref.get_global @small : memref<i32>
          %zero = memref.load %first[%last] : memref<600000000xi32>
          memref.store %zero, %second[%last] : memref<400000000xi32>
          %status = memref.load %small[] : memref<i32>
          return %status : i32
        }"#;
    let object = shop.compile(&shop.write("zeros.mlir", source), &[]);
    assert!(fs::metadata(&object).unwrap().len() < 10_000);
    shop.run(&shop.link("program", &[&object], &["-pie"]));
}

/// They are long enough to be written in several pieces, and share a section where the format has few.
#[test]
fn weights_arrive_in_every_format() {
    let (shop, numbers) = (Workshop::new(HOST), 1..100_001u32);
    let digits: String = numbers.clone().map(|number| format!("{:08x}", number.swap_bytes())).collect();
    let source = format!(
        r#"memref.global constant @odd : memref<3xi8> = dense<9>
           memref.global constant @counted : memref<100000xi32> = dense<"0x{digits}"> {{alignment = 64}}
           memref.global @repeated : memref<100000xi32> = dense<258>"#
    );
    let source = shop.write("weights.mlir", &source);
    for target in ["x86_64-linux-gnu", "s390x-linux-gnu", "arm64-apple-macos", "x86_64-pc-windows-gnu"] {
        let bytes = fs::read(shop.compile(&source, &["--target", target])).unwrap();
        let file = object::File::parse(&*bytes).unwrap();
        let encode = if file.is_little_endian() { u32::to_le_bytes } else { u32::to_be_bytes };
        for (name, expected) in [("counted", numbers.clone().collect()), ("repeated", vec![258; 100_000])] {
            let symbol =
                file.symbols().find(|symbol| symbol.is_global() && symbol.name().unwrap().ends_with(name)).unwrap();
            let section = file.section_by_index(symbol.section_index().unwrap()).unwrap();
            let found = section.data_range(symbol.address(), 400_000).unwrap().unwrap();
            assert!(expected.into_iter().flat_map(encode).eq(found.iter().copied()), "{name} for {target}");
        }
    }
}

#[test]
fn a_linker_that_fails_is_shown_with_its_command() {
    let shop = Workshop::new(HOST);
    for linker in ["no-such-linker", "false"] {
        let flags = ["--emit", "exe", "--linker", linker, "-o"];
        let output = finish(memrefc().arg(sample("debugging.mlir")).args(flags).arg(shop.path("program")));
        let said = String::from_utf8(output.stderr).unwrap();
        assert!(
            output.status.code() == Some(1) && said.contains(&format!("`{linker} ")) && said.contains("-lm`"),
            "{said}"
        );
    }
}

/// Each has its own copy of a routine of the runtime, and the linker keeps one.
#[test]
#[ignore = "needs wine and mingw-w64"]
fn two_objects_that_print_link_on_windows() {
    let shop = Workshop::new(WINDOWS);
    let source = |name: &str, first: &str| {
        let text = format!(
            "func.func private @printI64(i64)
             {first}
               %seven = arith.constant 7 : i64
               %status = arith.constant 0 : i32
               call @printI64(%seven) : (i64) -> ()
               return %status : i32
             }}"
        );
        shop.compile(&shop.write(name, &text), &[])
    };
    let callee = source("callee.mlir", "func.func @other() -> i32 {");
    let main = "func.func private @other() -> i32 func.func @main() -> i32 { %ignored = call @other() : () -> i32";
    assert_eq!(shop.run(&shop.link("program.exe", &[&source("main.mlir", main), &callee], &["-s"])), "77");
}

/// Nothing here runs macOS programs, so this reads what the linker made of the object.
#[test]
#[ignore = "needs lld and LLVM's tools"]
fn mach_o() {
    for (isa, target) in [("arm64", "arm64-apple-macos"), ("x86_64", "x86_64-apple-darwin")] {
        let shop = Workshop::new(HOST);
        let (object, library) =
            (shop.compile(&sample("calling.mlir"), &["-g", "--target", target]), shop.path("a.dylib"));
        let flags = "-dylib -dead_strip -fatal_warnings -undefined dynamic_lookup -platform_version macos 11.0 11.0";
        succeed(
            Command::new("ld64.lld-22").args(flags.split(' ')).args(["-arch", isa, "-o"]).args([&library, &object]),
        );
        succeed(Command::new("llvm-dwarfdump-22").arg("--verify").arg(&object));

        let (bytes, frames) =
            (fs::read(&library).unwrap(), succeed(Command::new("llvm-dwarfdump-22").arg("--eh-frame").arg(&library)));
        let file = object::File::parse(&*bytes).unwrap();
        assert!(file.section_by_name("__unwind_info").is_some_and(|section| section.size() > 0));
        for function in ["_bump", "_print", "_large_frame"] {
            let address = file.symbol_by_name(function).unwrap().address();
            assert!(frames.contains(&format!("pc={address:08x}...")), "no unwind rules for {function}:\n{frames}");
        }
    }
}

#[test]
#[ignore = "needs lld"]
fn msvc() {
    let shop = Workshop::new(HOST);
    let source = shop.write(
        "twice.mlir",
        "
        memref.global @cell : memref<f32> = dense<2.0>
        func.func @twice(%x: f32) -> f32 {
          %cell = memref.get_global @cell : memref<f32>
          %two = memref.load %cell[] : memref<f32>
          %y = arith.mulf %x, %two : f32
          return %y : f32
        }",
    );
    let (object, library) = (shop.compile(&source, &["--target", "x86_64-pc-windows-msvc"]), shop.path("twice.dll"));
    let flags = ["-dll", "-noentry", "-WX", "-export:twice", &format!("-out:{}", library.display())];
    succeed(Command::new("lld-link-22").args(flags).arg(object));
    let bytes = fs::read(library).unwrap();
    assert_eq!(object::File::parse(&*bytes).unwrap().section_by_name(".pdata").unwrap().size(), 12);
}
