//! `--target`, `--cpu` and `--list-targets`.

use object::read::macho::MachOFile64;
use object::{Architecture, BinaryFormat, LittleEndian, Object, ObjectSection};

use crate::{HOST, Workshop, finish, memrefc, sample, succeed};

const WIDE: &str = "func.func @f(%a: vector<8xf32>) -> vector<8xf32> {
  %b = math.fma %a, %a, %a : vector<8xf32>
  return %b : vector<8xf32>
}";

fn refusal(source: &str, flags: &[&str]) -> String {
    let shop = Workshop::new(HOST);
    let output = finish(memrefc().arg(shop.write("a.mlir", source)).args(flags).arg("-o").arg(shop.path("a.o")));
    assert_eq!(output.status.code(), Some(1), "{flags:?}");
    assert!(!shop.path("a.o").exists());
    String::from_utf8(output.stderr).unwrap()
}

#[test]
fn triples_are_read_as_other_compilers_spell_them() {
    use Architecture::*;
    use BinaryFormat::*;
    for (triple, architecture, format) in [
        ("x86_64-pc-linux-gnu", X86_64, Elf),
        ("x86_64-alpine-linux-musl", X86_64, Elf),
        ("x86_64-redhat-linux", X86_64, Elf),
        ("x86_64-apple-macosx10.15.0", X86_64, MachO),
        ("x86_64-w64-mingw32", X86_64, Coff),
        ("x86_64-pc-windows-msvc19.33.0", X86_64, Coff),
        ("amd64-unknown-windows-gnullvm", X86_64, Coff),
        ("aarch64-linux-gnu", Aarch64, Elf),
        ("aarch64-linux-android24", Aarch64, Elf),
        ("aarch64-none-linux-android", Aarch64, Elf),
        ("aarch64-elf", Aarch64, Elf),
        ("aarch64-unknown-none", Aarch64, Elf),
        ("aarch64-unknown-none-elf", Aarch64, Elf),
        ("arm64-apple-macos", Aarch64, MachO),
        ("arm64-apple-darwin23.4.0", Aarch64, MachO),
        ("riscv64gc-unknown-linux-gnu", Riscv64, Elf),
        ("riscv64gc-unknown-none-elf", Riscv64, Elf),
        ("riscv64-unknown-unknown-elf", Riscv64, Elf),
        ("riscv64-none-elf", Riscv64, Elf),
        ("s390x-ibm-linux", S390x, Elf),
        ("systemz--linux-gnu", S390x, Elf),
    ] {
        let shop = Workshop::new(HOST);
        let bytes = std::fs::read(shop.compile(&sample("debugging.mlir"), &["--target", triple])).unwrap();
        let file = object::File::parse(&*bytes).unwrap();
        assert_eq!((file.architecture(), file.format()), (architecture, format), "{triple}");
    }
}

#[test]
fn the_triple_gives_the_oldest_macos() {
    for (triple, version) in [
        ("arm64-apple-macos14.2", 0x0e_02_00),
        ("arm64-apple-macos", 0x0b_00_00),
        ("x86_64-apple-darwin23", 0x0b_00_00),
    ] {
        let shop = Workshop::new(HOST);
        let bytes = std::fs::read(shop.compile(&sample("debugging.mlir"), &["--target", triple])).unwrap();
        let file = MachOFile64::<LittleEndian>::parse(&*bytes).unwrap();
        assert_eq!(file.build_version().unwrap().unwrap().minos.get(LittleEndian), version, "{triple}");
    }
}

#[test]
#[cfg(all(target_arch = "x86_64", target_env = "gnu", target_os = "linux"))]
fn another_c_library_has_another_linker() {
    let shop = Workshop::new(HOST);
    for (triple, words) in [
        ("x86_64-linux-musl", "`x86_64-linux-musl-gcc "),
        ("aarch64-linux-android", "`aarch64-linux-android21-clang "),
        ("aarch64-linux-android34", "`aarch64-linux-android34-clang "),
        ("aarch64-linux-android", " -Wl,-z,max-page-size=16384 "),
        ("aarch64-unknown-none", "`aarch64-none-elf-gcc "),
        ("riscv64gc-unknown-none-elf", "`riscv64-unknown-elf-gcc "),
    ] {
        let flags = ["--target", triple, "--emit", "exe", "-o"];
        let output = finish(memrefc().arg(sample("debugging.mlir")).args(flags).arg(shop.path("a")).env("PATH", ""));
        let said = String::from_utf8(output.stderr).unwrap();
        assert!(said.contains(words), "{said}");
    }
}

#[test]
fn bare_metal_has_float_registers_but_no_threads_and_no_loader() {
    for triple in ["aarch64-unknown-none-softfloat", "riscv64imac-unknown-none-elf"] {
        assert!(refusal("", &["--target", triple]).contains("no float registers"), "{triple}");
    }
    for triple in ["aarch64-none-elf", "riscv64-unknown-elf"] {
        assert!(refusal("", &["--target", triple, "--parallel"]).contains("unsupported: --parallel"));
        assert!(refusal("", &["--target", triple, "--emit", "shared"]).contains("unsupported: a shared library"));
    }
}

#[test]
fn an_object_for_bare_metal_flushes_no_stream_and_has_unwind_tables_only_to_debug() {
    let shop = Workshop::new(HOST);
    let source = r#"func.func private @printMemrefF32(memref<*xf32>)
        func.func @f(%holds: i1, %cells: memref<*xf32>) {
          cf.assert %holds, "no"
          call @printMemrefF32(%cells) : (memref<*xf32>) -> ()
          return
        }"#;
    let source = shop.write("a.mlir", source);
    for debug in [&[][..], &["-g"]] {
        let flags = [&["--target", "riscv64-unknown-elf"], debug].concat();
        let bytes = std::fs::read(shop.compile(&source, &flags)).unwrap();
        let file = object::File::parse(&*bytes).unwrap();
        assert!(file.symbol_by_name("abort").is_some() && file.symbol_by_name("fflush").is_none());
        assert_eq!(file.section_by_name(".eh_frame").is_some(), !debug.is_empty());
    }
}

#[test]
fn an_object_for_riscv_names_its_extensions() {
    for (cpu, extensions) in [("rv64gc", "d2p2_c2p0_zicsr"), ("rv64gcv", "d2p2_c2p0_v1p0_zicsr")] {
        let shop = Workshop::new(HOST);
        let object = shop.compile(&sample("debugging.mlir"), &["--target", "riscv64-linux-gnu", "--cpu", cpu]);
        let bytes = std::fs::read(object).unwrap();
        let file = object::File::parse(&*bytes).unwrap();
        let attributes = String::from_utf8_lossy(file.section_by_name(".riscv.attributes").unwrap().data().unwrap());
        assert!(attributes.contains(extensions), "{attributes}");
    }
}

#[test]
fn all_that_is_listed_compiles() {
    let (shop, list) = (Workshop::new(HOST), succeed(memrefc().arg("--list-targets")));
    assert_eq!(list.split("\n\n").count(), 4);
    for group in list.split("\n\n") {
        let (triples, cpus) = group.split_once("CPUs:").unwrap();
        let triples: Vec<_> = triples.split_whitespace().collect();
        let cpus: Vec<_> = cpus.split(',').filter_map(|cpu| cpu.split_whitespace().next()).collect();
        for at in 0..triples.len().max(cpus.len()) {
            shop.compile(
                &sample("index.mlir"),
                &["--target", triples[at % triples.len()], "--cpu", cpus[at % cpus.len()]],
            );
        }
    }
}

#[test]
fn refusals_list_what_is_known() {
    for triple in ["", "riscv64", "mips-linux-gnu", "x86_64-linux-gnux32", "arm64-apple-ios", "aarch64-pc-windows-msvc"]
    {
        let message = refusal("", &["--target", triple]);
        assert!(message.contains(&format!("`{triple}`")) && message.contains("s390x-unknown-linux-gnu"), "{message}");
    }
    let message = refusal("", &["--target", "s390x-linux-gnu", "--cpu", "haswell"]);
    assert!(message.contains("unknown CPU `haswell`") && message.contains("z14, z15"), "{message}");
    let foreign = if cfg!(target_arch = "s390x") { "aarch64-linux-gnu" } else { "s390x-linux-gnu" };
    assert!(refusal("", &["--target", foreign, "--cpu", "native"]).contains("`native`"));
}

#[test]
fn the_cpu_picks_the_instructions() {
    let shop = Workshop::new(HOST);
    let source = shop.write("fma.mlir", &WIDE.replace("8x", "4x"));
    for (target, cpu, instruction, is_used) in [
        ("x86_64-linux-gnu", "x86-64-v2", "vfmadd", false),
        ("x86_64-linux-gnu", "x86-64-v3", "vfmadd", true),
        ("x86_64-linux-gnu", "alderlake", "vfmadd", true),
        ("riscv64-linux-gnu", "rv64gc", "vfmacc", false),
        ("riscv64-linux-gnu", "rv64gcv", "vfmacc", true),
    ] {
        let listing = succeed(memrefc().arg(&source).args(["--target", target, "--cpu", cpu, "--emit", "asm"]));
        assert_eq!(listing.contains(instruction), is_used, "{cpu}:\n{listing}");
    }
}

#[test]
fn vectors_in_wide_registers_are_refused() {
    for cpu in ["x86-64-v3", "bdver1"] {
        let message = refusal(WIDE, &["--target", "x86_64-linux-gnu", "--cpu", cpu]);
        assert!(message.contains("a.mlir:1:1") && message.contains("unsupported"), "{message}");
    }
}

#[test]
fn sizes_must_fit_in_index() {
    let message = refusal("func.func @f(%a: memref<3000000000xi8>) { return }", &["--index-bits", "32"]);
    assert!(message.contains("a.mlir:1:"), "{message}");
}

#[test]
fn data_must_fit_in_the_format() {
    let globals = |value: &str| {
        ["a", "b", "c"].map(|name| format!("memref.global @{name} : memref<1600000000xi8> = {value}\n")).concat()
    };
    for (source, triple, expected) in [
        (globals("uninitialized"), "x86_64-pc-windows-gnu", "a.mlir:3:1: error: unsupported: over 4000000000 bytes"),
        (globals("dense<1>"), "arm64-apple-macos", "a.mlir:3:1: error: unsupported: over 4000000000 bytes"),
        (
            "memref.global @a : memref<i8> = dense<1> {alignment = 8192}".into(),
            "x86_64-pc-windows-gnu",
            "a.mlir:1:1: error: unsupported: an alignment over 4096 bytes",
        ),
        (
            "llvm.func @f() attributes {alignment = 32768} { llvm.return }".into(),
            "arm64-apple-macos",
            "a.mlir:1:1: error: unsupported: an alignment over 16384 bytes",
        ),
        (
            r#"llvm.mlir.global @a(1 : i8) {section = ".own"} : i8"#.into(),
            "arm64-apple-macos",
            "a.mlir:1:1: error: unsupported: section `.own` is not valid",
        ),
        (
            "llvm.mlir.global @a(1 : i8) comdat(@c::@a) : i8 llvm.comdat @c { llvm.comdat_selector @a largest }".into(),
            "x86_64-linux-gnu",
            "a.mlir:1:1: error: unsupported: a comdat other than `any`",
        ),
    ] {
        let message = refusal(&source, &["--target", triple]);
        assert!(message.contains(expected), "{message}");
    }
}
