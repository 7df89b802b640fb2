//! Our functions and LLVM's call each other with seeded random signatures, and no wrapper between them.
//!
//! `MEMREFC_SIGNATURES` says how many to try on each platform, and `MEMREFC_SEED` the seed of the first.

mod functions;
mod types;

use std::fmt::Write;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use functions::{OUTPUT, Signature};
use memrefc::{ErrorKind, Options};
use object::{Object, ObjectSymbol};
use types::Leaf;

use crate::programs::RISCV64_WITH_VECTORS;
use crate::{EMULATED, Platform, WINDOWS, Workshop, sample, succeed, upstream};

/// So many signatures make one program.
const BATCH: usize = 48;

#[derive(Clone, Copy)]
struct Abi {
    triple: &'static str,
    cpu: &'static str,
    llc_flag: &'static str,
    /// Mach-O code runs on Linux too, as it calls nothing.
    platform: Platform,
}

impl Abi {
    /// On riscv64 LLVM writes the members of an aggregate over each other once it passes a vector by address.
    fn llvm_may_lose(self, signature: &Signature) -> bool {
        let has_vectors = self.llc_flag.contains("+v");
        let may_go_by_address = |leaf: Leaf| leaf.lanes.is_some() && (has_vectors || !leaf.scalar.is_c_float());
        self.triple.starts_with("riscv64") && signature.early_members().any(may_go_by_address)
    }

    fn source(self, signature: &Signature, side: &str) -> String {
        let source = signature.functions(side);
        // LLVM can neither load nor store a `bf16` there.
        if self.triple.starts_with("s390x") { source.replace("bf16", "f16") } else { source }
    }
}

#[test]
#[ignore = "needs MLIR, LLVM and qemu"]
fn x86_64_linux() {
    check(Abi { triple: "x86_64-linux-gnu", cpu: "x86-64", llc_flag: "-mcpu=x86-64", platform: EMULATED[0] });
}

#[test]
#[ignore = "needs MLIR, LLVM, lld and qemu"]
fn x86_64_macos() {
    check(Abi { triple: "x86_64-apple-macos11", cpu: "x86-64", llc_flag: "-mcpu=x86-64", platform: EMULATED[0] });
}

#[test]
#[ignore = "needs MLIR, LLVM, wine and mingw-w64"]
fn x86_64_windows() {
    check(Abi { triple: "x86_64-pc-windows-gnu", cpu: "x86-64", llc_flag: "-mcpu=x86-64", platform: WINDOWS });
}

#[test]
#[ignore = "needs MLIR, LLVM, qemu and a cross compiler"]
fn aarch64_linux() {
    check(Abi { triple: "aarch64-linux-gnu", cpu: "armv8-a", llc_flag: "-mcpu=generic", platform: EMULATED[1] });
}

#[test]
#[ignore = "needs MLIR, LLVM, lld, qemu and a cross compiler"]
fn aarch64_macos() {
    check(Abi { triple: "arm64-apple-macos11", cpu: "armv8-a", llc_flag: "-mcpu=generic", platform: EMULATED[1] });
}

#[test]
#[ignore = "needs MLIR, LLVM, qemu and a cross compiler"]
fn riscv64() {
    check(Abi { triple: "riscv64-linux-gnu", cpu: "rv64gc", llc_flag: "-mattr=+m,+a,+d,+c", platform: EMULATED[2] });
}

#[test]
#[ignore = "needs MLIR, LLVM, qemu and a cross compiler"]
fn riscv64_with_vectors() {
    let llc_flag = "-mattr=+m,+a,+d,+c,+v";
    check(Abi { triple: "riscv64-linux-gnu", cpu: "rv64gcv", llc_flag, platform: RISCV64_WITH_VECTORS });
}

#[test]
#[ignore = "needs MLIR, LLVM, qemu and a cross compiler"]
fn riscv64_with_halves() {
    let emulator = &["qemu-riscv64", "-cpu", "rv64,Zfh=true", "-L", "/usr/riscv64-linux-gnu"];
    let platform = Platform { emulator, ..EMULATED[2] };
    check(Abi { triple: "riscv64-linux-gnu", cpu: "rva22u64", llc_flag: "-mattr=+m,+a,+d,+c,+zfhmin", platform });
}

#[test]
#[ignore = "needs MLIR, LLVM, qemu and a cross compiler"]
fn s390x() {
    check(Abi { triple: "s390x-linux-gnu", cpu: "z14", llc_flag: "-mcpu=z14", platform: EMULATED[3] });
}

fn check(abi: Abi) {
    let number = |name, default| env::var(name).map_or(default, |text| text.parse().expect("a number"));
    let first = number("MEMREFC_SEED", 0);
    let count = number("MEMREFC_SIGNATURES", BATCH as u64) as usize;
    let usable = (first..).map(Signature::random).filter(|signature| !abi.llvm_may_lose(signature));
    let signatures: Vec<_> = usable.take(count).collect();
    let mut complaints = String::new();
    let mut refused = 0;
    for batch in signatures.chunks(BATCH) {
        let shop = Workshop::new(abi.platform);
        let compiled = batch.iter().filter_map(|signature| Some((signature, compile(&shop, abi, signature)?)));
        let (accepted, objects): (Vec<_>, Vec<_>) = compiled.unzip();
        refused += batch.len() - accepted.len();
        for line in run(&shop, abi, &accepted, objects).lines().filter(|&line| line != "done") {
            let (seed, what) = line.split_once(' ').expect("a seed and a complaint");
            let signature = accepted.iter().find(|signature| signature.seed.to_string() == seed).expect("a known seed");
            _ = writeln!(complaints, "wrong {what}: {signature}");
        }
    }
    assert!(complaints.is_empty(), "{complaints}");
    println!("refused {refused} of {}", signatures.len());
    assert!(refused <= signatures.len().div_ceil(4), "too many were refused");
}

/// `None` if it is refused as a call that would not match. The two levels take turns.
fn compile(shop: &Workshop, abi: Abi, signature: &Signature) -> Option<PathBuf> {
    let options = Options::new().target(abi.triple).cpu(abi.cpu).optimize(signature.seed.is_multiple_of(2));
    let object = match memrefc::compile(abi.source(signature, "our"), &options) {
        Ok(object) => object,
        Err(error) if error.kind() == ErrorKind::Unsupported && error.message().contains("another object") => {
            return None;
        }
        Err(error) => panic!("{signature}: {error}"),
    };
    let path = shop.path(&format!("{}.o", signature.seed));
    fs::write(&path, object.bytes()).unwrap();
    Some(path)
}

/// Gives what the driver prints.
fn run(shop: &Workshop, abi: Abi, signatures: &[&Signature], mut inputs: Vec<PathBuf>) -> String {
    let source: String = signatures.iter().map(|signature| abi.source(signature, "llvm")).collect();
    let theirs = shop.path("llvm.o");
    upstream::compile_with_llc(&source, &["-O1", "-mtriple", abi.triple, abi.llc_flag], &theirs).unwrap();
    inputs.push(theirs);
    if abi.triple.contains("macos") {
        inputs = vec![embed_macho(shop, abi, &inputs)];
    }
    inputs.push(sample("signatures/driver.c"));
    let cases: String = signatures.iter().map(|signature| signature.case()).collect();
    shop.write("cases.h", &format!("#define OUTPUT {OUTPUT}\n#define CASES {cases}\n"));
    let inputs: Vec<&Path> = inputs.iter().map(PathBuf::as_path).collect();
    let program = shop.link("program.exe", &inputs, &[Path::new("-I"), shop.folder.path()]);
    let printed = shop.run(&program);
    assert!(!printed.is_empty(), "the driver did not finish");
    printed
}

/// Links Mach-O objects into a library, and gives an ELF assembly file that holds it and names its functions.
/// Code and constants lie at the start of the library, each at its own address.
fn embed_macho(shop: &Workshop, abi: Abi, objects: &[PathBuf]) -> PathBuf {
    let library = shop.path("library.dylib");
    let isa = abi.triple.split('-').next().unwrap();
    let flags = ["-dylib", "-arch", isa, "-platform_version", "macos", "11", "11", "-o"];
    succeed(Command::new("ld64.lld-22").args(flags).arg(&library).args(objects));
    let mut text = format!(".text\n.p2align 12\nimage: .incbin {:?}\n", library.to_str().unwrap());
    let bytes = fs::read(&library).unwrap();
    for symbol in object::File::parse(&*bytes).unwrap().symbols().filter(|symbol| symbol.is_global()) {
        let name = symbol.name().unwrap().trim_start_matches('_');
        _ = writeln!(text, ".globl {name}\n.set {name}, image + {}", symbol.address());
    }
    shop.write("library.s", &(text + ".section .note.GNU-stack,\"\",%progbits\n"))
}
