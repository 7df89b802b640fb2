//! Which definition each name leads to, once objects and libraries are linked together.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use object::{Object, ObjectSection, ObjectSymbol, SectionFlags, SymbolFlags, SymbolScope, elf, macho};

use crate::{EMULATED, HOST, Platform, WINDOWS, Workshop, finish, memrefc, sample, succeed};

const NO_FLAGS: &[&str] = &[];

/// `NAME.mlir` as two objects, which have 1 and 2 for each `NUMBER`.
fn two_objects(shop: &Workshop, name: &str, flags: &[&str]) -> [PathBuf; 2] {
    let text = fs::read_to_string(sample(&format!("{name}.mlir"))).unwrap();
    ["1", "2"].map(|number| {
        let source = shop.write(&format!("{name}{number}.mlir"), &text.replace("NUMBER", number));
        shop.compile(&source, flags)
    })
}

/// libc and libm come first in the search, and have a `select` and a `gamma`. The second library has every name of
/// the first. The program gets copies of the globals, unless it is position-independent.
fn check_libraries(platform: Platform, linker: &[&str]) {
    let shop = Workshop::new(platform);
    let run = |libraries: &[PathBuf; 2], flags: &[&str]| {
        let inputs = [&sample("libraries.c"), Path::new("-lm"), Path::new("-lc"), &libraries[0], &libraries[1]];
        shop.run(&shop.link("program", &inputs, &[linker, flags, &["-Wl,--no-as-needed"]].concat()))
    };
    let libraries = two_objects(&shop, "libraries", &["-O0", "--emit", "shared"]);
    for flags in [&["-fPIC", "-pie"][..], &["-fno-pie", "-no-pie", "-Wl,--gc-sections"]] {
        assert_eq!(run(&libraries, flags), "1111 2222\ncount 41 42 42, same table 1, other count 1\n", "{flags:?}");
    }

    // Here the writable globals of one name are one, as in C.
    let objects = two_objects(&shop, "libraries", &["-O0"]);
    let libraries = objects.map(|object| {
        let name = object.with_extension("so");
        shop.link(name.file_name().unwrap().to_str().unwrap(), &[&object], &[linker, &["-shared"]].concat())
    });
    assert_eq!(run(&libraries, &["-fno-pie", "-no-pie"]), "1111 2222\ncount 41 42 42, same table 1, other count 43\n");
}

#[test]
#[cfg(target_os = "linux")]
fn a_library_uses_its_own_definitions_and_shares_its_globals() {
    check_libraries(HOST, &[]);
}

#[test]
#[cfg(unix)]
#[ignore = "needs qemu, cross compilers and lld"]
fn libraries_on_each_instruction_set() {
    let tools = Workshop::new(HOST);
    let lld = succeed(Command::new("which").arg("ld.lld-22"));
    std::os::unix::fs::symlink(lld.trim(), tools.path("ld.lld")).unwrap();
    for platform in EMULATED {
        check_libraries(platform, &[]);
        check_libraries(platform, &["-fuse-ld=lld", &format!("-B{}", tools.folder.path().display())]);
    }
}

fn check_linkages(platform: Platform) {
    let shop = Workshop::new(platform);
    let [first, second] = two_objects(&shop, "linkages", &["-g"]);
    let program = shop.link("program.exe", &[&first, &second, &sample("linkages.c")], NO_FLAGS);
    let expected = "merged 111 111, replaced 7 7, from C 10 7, missing 1 1, common 1 1\n12";
    assert_eq!(shop.run(&program), expected);
}

#[test]
#[cfg(target_os = "linux")]
fn linkages_mean_what_llvm_says() {
    check_linkages(HOST);
}

#[test]
#[ignore = "needs qemu, wine and cross compilers"]
fn linkages_on_each_platform() {
    EMULATED.into_iter().chain([WINDOWS]).for_each(check_linkages);
}

#[test]
#[ignore = "needs lld"]
fn linkages_link_for_microsoft_and_apple() {
    let shop = Workshop::new(HOST);
    let libc = shop.write("libc.mlir", "llvm.func @printf() { llvm.return }");
    let msvc = ["--target", "x86_64-pc-windows-msvc"];
    let library = format!("-out:{}", shop.path("both.dll").display());
    let mut link = Command::new("lld-link-22");
    link.args(["-dll", "-noentry", "-WX", "-export:merged1", "-export:merged2", &library]);
    succeed(link.args(two_objects(&shop, "linkages", &msvc)).arg(shop.compile(&libc, &msvc)));

    for isa in ["arm64", "x86_64"] {
        let objects = two_objects(&shop, "linkages", &["--target", &format!("{isa}-apple-macos")]);
        let flags = "-dylib -fatal_warnings -undefined dynamic_lookup -platform_version macos 11.0 11.0";
        let mut link = Command::new("ld64.lld-22");
        succeed(link.args(flags.split(' ')).args(["-arch", isa, "-o"]).arg(shop.path("both.dylib")).args(objects));
        let bytes = fs::read(shop.path("both.dylib")).unwrap();
        let file = object::File::parse(&*bytes).unwrap();
        assert!(file.section_by_name("__common").unwrap().size() >= 2000);
        assert!(file.symbol_by_name("_optional_function").unwrap().is_weak());
        assert_ne!(file.symbol_by_name("_inline_function").unwrap().scope(), SymbolScope::Dynamic);
    }
}

fn check_startup(platform: Platform, flags: &[&str]) {
    let shop = Workshop::new(platform);
    let [first, second] = two_objects(&shop, "startup", &[]);
    let program = shop.link("program.exe", &[&second, &first, &sample("startup.c")], flags);
    assert_eq!(shop.run(&program), "1299 main 52 end 9921");
    assert!(fs::read(program).unwrap().windows(7).any(|bytes| bytes == b"stamp 1"));
}

#[test]
#[cfg(target_os = "linux")]
fn constructors_run_by_priority_and_aliases_and_used_symbols_stay() {
    check_startup(HOST, &["-Wl,--gc-sections"]);
}

#[test]
#[ignore = "needs qemu, wine and cross compilers"]
fn constructors_on_each_platform() {
    EMULATED.into_iter().chain([WINDOWS]).for_each(|platform| check_startup(platform, NO_FLAGS));
}

#[test]
fn constructors_on_macos_are_in_the_list_that_its_loader_reads() {
    let shop = Workshop::new(HOST);
    let [object, _] = two_objects(&shop, "startup", &["--target", "arm64-apple-macos"]);
    let bytes = fs::read(object).unwrap();
    let file = object::File::parse(&*bytes).unwrap();
    let is_list = |flags| matches!(flags, SectionFlags::MachO { flags } if flags == macho::S_MOD_INIT_FUNC_POINTERS);
    let lists = file.sections().filter(|section| is_list(section.flags()));
    assert_eq!(lists.map(|list| list.relocations().count()).sum::<usize>(), 4);
    assert!(file.symbol_by_name("_atexit").is_some());
}

fn check_sections(platform: Platform) {
    let printed = Workshop::new(platform).run_pair("sections", &[], &[]);
    assert_eq!(printed, "started 5, entries 2 sum 7, inside 1, aligned 1, result 15\n");
}

#[test]
#[cfg(target_os = "linux")]
fn sections_and_alignments_are_obeyed() {
    check_sections(HOST);
}

#[test]
#[ignore = "needs qemu and cross compilers"]
fn sections_on_each_instruction_set() {
    EMULATED.into_iter().for_each(check_sections);
}

#[test]
fn sections_are_named_as_each_format_names_them() {
    let shop = Workshop::new(HOST);
    for (target, code, data) in [
        ("arm64-apple-macos", "__TEXT,__own", "__DATA,__list,regular,no_dead_strip"),
        ("x86_64-pc-windows-msvc", ".own", ".list"),
    ] {
        let source = format!(
            r#"llvm.func @f() attributes {{section = "{code}"}} {{ llvm.return }}
               llvm.mlir.global internal @g(3 : i8) {{section = "{data}"}} : i8"#
        );
        let bytes = fs::read(shop.compile(&shop.write("named.mlir", &source), &["--target", target])).unwrap();
        let file = object::File::parse(&*bytes).unwrap();
        let section = |end: &str| file.sections().find(|section| section.name().unwrap().ends_with(end)).unwrap();
        let function = file.symbols().find(|symbol| symbol.is_global()).unwrap();
        assert_eq!(function.section_index(), Some(section("own").index()), "{target}");
        assert_eq!(section("list").data().unwrap(), [3], "{target}");
    }
}

#[test]
fn visibility_reaches_the_symbol_table() {
    let shop = Workshop::new(EMULATED[0]);
    let source = r#"
        llvm.mlir.global protected @guarded(1 : i32) : i32
        llvm.func hidden @declared()
        func.func @lowered() attributes {visibility_ = 1 : i64, llvm.emit_c_interface} { return }
        llvm.func @"\01exact"() {
          llvm.call @declared() : () -> ()
          llvm.return
        }"#;
    let bytes = fs::read(shop.compile(&shop.write("visible.mlir", source), &[])).unwrap();
    let file = object::File::parse(&*bytes).unwrap();
    for (name, visibility) in [
        ("guarded", elf::STV_PROTECTED),
        ("declared", elf::STV_HIDDEN),
        ("lowered", elf::STV_HIDDEN),
        ("_mlir_ciface_lowered", elf::STV_HIDDEN),
        ("exact", elf::STV_DEFAULT),
    ] {
        let flags = file.symbol_by_name(name).unwrap().flags();
        assert!(matches!(flags, SymbolFlags::Elf { st_other, .. } if st_other == visibility), "{name}: {flags:?}");
    }
}

/// Whether a stage calls a routine can depend on the CPU.
#[test]
fn an_export_may_not_capture_our_own_calls() {
    let shop = Workshop::new(HOST);
    for (name, body) in [
        ("fma", "%y = math.fma %x, %x, %x : f64"),
        ("fmod", "%y = arith.remf %x, %x : f64"),
        ("printf", "vector.print %x : f64 %y = arith.negf %x : f64"),
    ] {
        let source = shop.write("a.mlir", &format!("func.func @{name}(%x: f64) -> f64 {{ {body} return %y : f64 }}"));
        let output = finish(memrefc().arg(&source).args(EMULATED[0].flags).arg("-o").arg(shop.path("a.o")));
        let said = String::from_utf8(output.stderr).unwrap();
        assert!(said.contains(&format!("a.mlir:1:1: error: unsupported: exporting `{name}`")), "{said}");
        shop.compile(&source, &["--rename", &format!("{name}=own")]);
    }
}

#[test]
fn a_rename_may_not_capture_a_declaration() {
    let shop = Workshop::new(HOST);
    let source = "func.func private @outside()\nfunc.func @f() { call @outside() : () -> () return }";
    let output = finish(memrefc().arg(shop.write("a.mlir", source)).args(["--rename", "f=outside", "--emit", "lir"]));
    let said = String::from_utf8(output.stderr).unwrap();
    assert!(said.contains("a.mlir:2:1: error: `func.func` cannot be renamed to `outside`"), "{said}");
}

#[test]
fn coff_needs_no_section_for_each_address() {
    let shop = Workshop::new(HOST);
    let pair = |number| {
        format!(
            "llvm.mlir.global external @g{number}() : i32
             llvm.func @f{number}() -> !llvm.ptr {{
               %p = llvm.mlir.addressof @g{number} : !llvm.ptr
               llvm.return %p : !llvm.ptr
             }}\n"
        )
    };
    let source = shop.write("many.mlir", &(0..50).map(pair).collect::<String>());
    let bytes = fs::read(shop.compile(&source, WINDOWS.flags)).unwrap();
    assert!(object::File::parse(&*bytes).unwrap().sections().count() < 10);
}

#[test]
#[ignore = "needs wine and mingw-w64"]
fn unwinding_on_windows_restores_every_saved_register() {
    for level in ["-O0", "-O2"] {
        let printed = Workshop::new(WINDOWS).run_pair("unwinding", &[level], &[]);
        assert_eq!(printed, "few: 0 wrong\nmany: 0 wrong\n", "{level}");
    }
}
