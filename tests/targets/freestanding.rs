//! A static model that is called through `NAME_into` links with `-nostdlib`, and runs.
#![cfg(target_os = "linux")]

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use object::{Object, ObjectSection};

use crate::linking::use_lld;
use crate::{EMULATED, Platform, Workshop, sample, succeed};

const AARCH64: Platform = Platform { flags: &["--target", "aarch64-none-elf"], ..EMULATED[1] };
const RISCV64: Platform = Platform { flags: &["--target", "riscv64-unknown-elf"], ..EMULATED[2] };

const SCRIPT: &str = "-Ttests/targets/freestanding.ld";
/// With these the driver adds no section to those of the script.
const AARCH64_C: &[&str] = &[SCRIPT, "-fno-pie"];
const RISCV64_C: &[&str] = &[SCRIPT, "-fno-pie", "-mcmodel=medany", "-msmall-data-limit=0"];

/// Links and runs the model, and gives the names of the sections that it loads.
fn run(shop: &Workshop, flags: &[&str], c_flags: &[&str], linker: &[String]) -> BTreeSet<String> {
    let header = shop.path("freestanding.h");
    let object = shop.compile(&sample("freestanding.mlir"), &[flags, &["--header", header.to_str().unwrap()]].concat());
    let program = link(shop, &[&sample("freestanding.c"), &object], c_flags, linker);
    shop.run(&program);

    let bytes = fs::read(program).unwrap();
    let file = object::File::parse(&*bytes).unwrap();
    assert!(fs::metadata(object).unwrap().len() > 1_000_000 && bytes.len() < 300_000);
    for name in ["unused", "printF32", "forward_checked", "memrefc.malloc"] {
        assert!(file.symbol_by_name(name).is_none(), "`{name}` is kept with {flags:?}");
    }
    let loaded = file.sections().filter(|section| section.address() != 0 && section.size() != 0);
    loaded.map(|section| section.name().unwrap().into()).collect()
}

fn link(shop: &Workshop, inputs: &[&Path], c_flags: &[&str], linker: &[String]) -> PathBuf {
    let own_headers = succeed(Command::new(shop.platform.compiler).arg("-print-file-name=include"));
    let mut command = Command::new(shop.platform.compiler);
    command.args(["-ffreestanding", "-nostdinc", "-isystem", own_headers.trim(), "-I"]).arg(shop.folder.path());
    command.args(["-O1", "-Wall", "-Werror", "-fno-stack-protector", "-fno-unwind-tables"]);
    command.arg("-fno-asynchronous-unwind-tables").args(c_flags).args(linker).args(inputs);
    command.args(["-nostdlib", "-static", "-Wl,--gc-sections,--fatal-warnings,--build-id=none"]);
    succeed(command.arg("-o").arg(shop.path("program")));
    shop.path("program")
}

#[test]
#[ignore = "needs qemu, cross compilers and lld"]
fn bare_metal() {
    for (platform, c_flags) in [(AARCH64, AARCH64_C), (RISCV64, RISCV64_C)] {
        let shop = Workshop::new(platform);
        for linker in [Vec::new(), use_lld(&shop)] {
            for level in ["-O0", "-O2"] {
                let sections = Vec::from_iter(run(&shop, &[level], c_flags, &linker));
                assert_eq!(sections, [".bss", ".rodata", ".text"], "{:?} {level} {linker:?}", platform.flags);
            }
        }
    }
}

/// Only its address needs a GOT.
#[test]
#[ignore = "needs qemu, cross compilers and lld"]
fn a_weak_import_may_be_absent_on_bare_metal() {
    let source = r#"llvm.func extern_weak @absent()
        llvm.func @_start() {
          %address = llvm.mlir.addressof @absent : !llvm.ptr
          %status = llvm.ptrtoint %address : !llvm.ptr to i64
          llvm.call @leave(%status) : (i64) -> ()
          llvm.return
        }
        llvm.func @leave(i64)"#;
    for (platform, leave) in
        [(AARCH64, "cmp x0, 0; cset x0, ne; mov x8, 93; svc 0"), (RISCV64, "snez a0, a0; li a7, 93; ecall")]
    {
        let shop = Workshop::new(platform);
        let object = shop.compile(&shop.write("weak.mlir", source), &[]);
        let leave = shop.write("leave.s", &format!(".globl leave\nleave: {leave}\n.section .note.GNU-stack\n"));
        for linker in [Vec::new(), use_lld(&shop)] {
            shop.run(&link(&shop, &[&object, &leave], &[SCRIPT], &linker));
        }
    }
}

#[test]
#[cfg(target_arch = "x86_64")]
fn linux_with_and_without_the_probe() {
    let shop = Workshop::new(crate::HOST);
    for flags in [&["-O0"][..], &["--cpu", "x86-64"], &[]] {
        run(&shop, flags, &[], &[]);
    }
    let bytes = fs::read(shop.path("program")).unwrap();
    assert!(object::File::parse(&*bytes).unwrap().symbol_by_name("memrefc.probe_cpu").is_some());
}
