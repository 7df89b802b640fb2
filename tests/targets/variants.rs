//! An object for any x86-64 has a variant of each hot kernel for each level, and picks one when it runs.
#![cfg(all(target_arch = "x86_64", target_os = "linux"))]

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use object::{Object, ObjectSymbol, SymbolKind};

use crate::levels::{LEVELS, levels_of_host};
use crate::{HOST, Platform, WINDOWS, Workshop, finish, memrefc, sample, succeed};

/// How the name of each level's variant ends.
const ENDINGS: [&str; 3] = [".kernel0", ".kernel0.avx2", ".kernel0.avx512"];

fn build(shop: &Workshop, flags: &[&str]) -> PathBuf {
    let object = shop.compile(&sample("variants.mlir"), flags);
    shop.link("program.exe", &[&sample("variants.c"), &object], &["-no-pie"])
}

fn run_at(shop: &Workshop, program: &Path, level: &str, arguments: &[&str]) -> String {
    succeed(shop.platform.runner(program).args(arguments).env("MEMREFC_CPU", level)).replace('\r', "")
}

/// What the program prints when nothing is optimised.
fn expected() -> String {
    let shop = Workshop::new(HOST);
    let printed = shop.run(&build(&shop, &["-O0"]));
    assert!(printed.ends_with("\n0 wrong\n"), "{printed}");
    printed
}

struct Frame {
    address: u64,
    function: String,
}

/// From the kernel that faults to the C function that called it. Unwinding must restore that one's registers.
fn backtrace(shop: &Workshop, program: &Path, level: &str) -> Vec<Frame> {
    let (printed, bytes) = (run_at(shop, program, level, &["fault"]), fs::read(program).unwrap());
    let file = object::File::parse(&*bytes).unwrap();
    let frame = |line: &str| {
        let address = file.relative_address_base() + line.parse::<u64>().unwrap();
        let functions =
            file.symbols().filter(|symbol| symbol.kind() == SymbolKind::Text && symbol.address() <= address);
        let function = functions.max_by_key(|symbol| symbol.address()).unwrap();
        Frame { address, function: function.name().unwrap().into() }
    };
    let lines = printed.strip_suffix("\n0 wrong\n").unwrap_or_else(|| panic!("at {level}:\n{printed}")).lines();
    let frames: Vec<_> = lines.map(frame).skip_while(|frame| !frame.function.contains("multiply")).collect();
    assert_eq!(frames.last().map(|frame| &*frame.function), Some("call_kernels"), "at {level}:\n{printed}");
    frames
}

fn check_each_level(platform: Platform) {
    let (shop, expected) = (Workshop::new(platform), expected());
    let program = build(&shop, &[]);
    for (level, ending) in levels_of_host().iter().zip(ENDINGS) {
        assert_eq!(run_at(&shop, &program, level, &[]), expected, "{level}");
        assert_eq!(backtrace(&shop, &program, level)[0].function, format!("multiply{ending}"));
    }
}

#[test]
fn each_level_gives_the_same_bits_and_can_be_unwound() {
    check_each_level(HOST);
}

#[test]
#[ignore = "needs wine and mingw-w64"]
fn on_windows() {
    check_each_level(WINDOWS);
}

#[test]
fn the_widest_variant_runs_unless_a_level_is_named() {
    let shop = Workshop::new(HOST);
    let (program, widest) = (build(&shop, &[]), ENDINGS[levels_of_host().len() - 1]);
    for unknown in ["", "x86", "x86-64-", "x86-64-v33"] {
        assert!(backtrace(&shop, &program, unknown)[0].function.ends_with(widest), "{unknown}");
    }
    assert!(backtrace(&shop, &program, "x86-64-v2")[0].function.ends_with(ENDINGS[0]));
}

/// The reference to `getenv` is weak, and so takes nothing from an archive.
#[test]
fn a_level_can_be_named_in_a_static_program() {
    let shop = Workshop::new(HOST);
    let object = shop.compile(&sample("variants.mlir"), &[]);
    let program = shop.link("program", &[&sample("variants.c"), &object], &["-static"]);
    assert!(backtrace(&shop, &program, LEVELS[0])[0].function.ends_with(ENDINGS[0]));
}

#[test]
#[ignore = "needs qemu"]
fn older_cpus_get_what_they_can_run() {
    const WITHOUT_XSAVE: &[&str] = &["qemu-x86_64", "-cpu", "Haswell,-xsave"];
    let expected = expected();
    for (emulator, ending) in [
        (&["qemu-x86_64", "-cpu", "qemu64"][..], ENDINGS[0]),
        (&["qemu-x86_64", "-cpu", "SandyBridge"], ENDINGS[0]),
        (&["qemu-x86_64", "-cpu", "Haswell,-f16c"], ENDINGS[0]),
        (WITHOUT_XSAVE, ENDINGS[0]),
        (&["qemu-x86_64", "-cpu", "Haswell"], ENDINGS[1]),
    ] {
        let shop = Workshop::new(Platform { emulator, ..HOST });
        let program = build(&shop, &[]);
        assert_eq!(shop.run(&program), expected, "{emulator:?}");
        // Naming a level never raises it.
        assert!(backtrace(&shop, &program, LEVELS[2])[0].function.ends_with(ending), "{emulator:?}");
    }
}

#[test]
fn libraries_have_the_variants() {
    let (shop, expected) = (Workshop::new(HOST), expected());
    for (kind, name) in [("static", "libvariants.a"), ("shared", "libvariants.so")] {
        succeed(memrefc().arg(sample("variants.mlir")).args(["--emit", kind, "-o"]).arg(shop.path(name)));
        let program = shop.link("program", &[&sample("variants.c"), &shop.path(name)], &["-pie"]);
        let bytes = fs::read(shop.path(name)).unwrap();
        assert!(String::from_utf8_lossy(&bytes).contains(ENDINGS[2]), "{kind}");
        LEVELS.iter().for_each(|level| assert_eq!(run_at(&shop, &program, level, &[]), expected, "{kind} at {level}"));
    }
}

#[test]
#[ignore = "needs LLVM's tools"]
fn addresses_in_each_variant_map_to_lines() {
    let shop = Workshop::new(HOST);
    let program = build(&shop, &["-g"]);
    for level in levels_of_host() {
        let address = format!("{:#x}", backtrace(&shop, &program, level)[0].address);
        let place = succeed(Command::new("llvm-symbolizer-22").arg("--obj").arg(&program).arg(address));
        assert!(place.contains("multiply.kernel0") && place.contains("variants.mlir:4:"), "{level}: {place}");
    }
}

/// macOS hides AVX-512 from the probe.
#[test]
#[ignore = "needs lld and LLVM's tools"]
fn mach_o_has_variants_up_to_avx2() {
    let shop = Workshop::new(HOST);
    let object = shop.compile(&sample("variants.mlir"), &["-g", "--target", "x86_64-apple-darwin"]);
    let library = shop.path("a.dylib");
    let flags = "-dylib -dead_strip -fatal_warnings -undefined dynamic_lookup -platform_version macos 11.0 11.0";
    succeed(
        Command::new("ld64.lld-22").args(flags.split(' ')).args(["-arch", "x86_64", "-o"]).args([&library, &object]),
    );
    let frames = succeed(Command::new("llvm-dwarfdump-22").arg("--eh-frame").arg(&library));
    let bytes = fs::read(&library).unwrap();
    let file = object::File::parse(&*bytes).unwrap();
    let [baseline, avx2, avx512] = ENDINGS.map(|ending| file.symbol_by_name(&format!("_multiply{ending}")));
    assert!(baseline.is_some() && avx512.is_none());
    let address = avx2.unwrap().address();
    assert!(address.is_multiple_of(64) && frames.contains(&format!("pc={address:08x}...")), "{frames}");
}

#[test]
fn the_listing_shows_each_variant() {
    let listing = succeed(memrefc().arg(sample("variants.mlir")).args(["--emit", "asm"]));
    for (ending, register) in ENDINGS.into_iter().zip(["%xmm", "%ymm", "%zmm"]) {
        let name = format!("multiply{ending}");
        let variant = listing.split("; @").find(|part| part.lines().next() == Some(&name));
        assert!(variant.is_some_and(|variant| variant.contains(register)), "no {register} in {name}:\n{listing}");
    }
}

#[test]
fn packed_weights_are_stored_once() {
    const BYTES: u32 = 4 * 384 * 384;
    let shop = Workshop::new(HOST);
    let digits: String =
        (0..BYTES / 4).map(|number| format!("{:08x}", (number as f32).to_bits().swap_bytes())).collect();
    let source = format!(
        r#"memref.global "private" constant @weights : memref<384x384xf32> = dense<"0x{digits}">
           func.func @layer(%x: memref<50x384xf32>) -> memref<50x384xf32> {{
             %weights = memref.get_global @weights : memref<384x384xf32>
             %zero = arith.constant 0.0 : f32
             %y = memref.alloc() : memref<50x384xf32>
             linalg.fill ins(%zero : f32) outs(%y : memref<50x384xf32>)
             linalg.matmul ins(%x, %weights : memref<50x384xf32>, memref<384x384xf32>) outs(%y : memref<50x384xf32>)
             return %y : memref<50x384xf32>
           }}"#
    );
    let bytes = fs::read(shop.compile(&shop.write("layer.mlir", &source), &[])).unwrap();
    let first_row: Vec<_> = (0..384).flat_map(|number| (number as f32).to_le_bytes()).collect();
    assert!(!bytes.windows(first_row.len()).any(|window| window == first_row), "the weights are not packed");
    assert!(String::from_utf8_lossy(&bytes).contains(".avx512"));
    assert!(bytes.len() < BYTES as usize * 3 / 2, "{} bytes", bytes.len());
}

/// The probe calls `getenv` only if that is libc's.
#[test]
fn a_program_may_have_the_names_of_libc() {
    let (shop, expected) = (Workshop::new(HOST), expected());
    let kernels = fs::read_to_string(sample("variants.mlir")).unwrap();
    for (visibility, name) in [("", "getenv"), ("private", "getenv"), ("", "strcmp")] {
        let own = format!(
            "func.func {visibility} @{name}() {{\n  %no = arith.constant false\n  cf.assert %no, \"called\"\n  return\n}}"
        );
        let object = shop.compile(&shop.write("own.mlir", &format!("{kernels}{own}")), &[]);
        let program = shop.link("program", &[&sample("variants.c"), &object], &["-pie"]);
        assert_eq!(run_at(&shop, &program, LEVELS[1], &[]), expected, "{visibility} {name}");
    }
}

/// The second program fails a check that constants decide, in a loop that would go on.
#[test]
fn each_variant_stops_at_a_failed_check() {
    let shop = Workshop::new(HOST);
    for (rows, columns, message) in [(301, 16, "index 300 is"), (300, 17, "index 16 is")] {
        let source = format!(
            "memref.global @cells : memref<300x16xf32> = dense<2.0>
             func.func @main() {{
               %cells = memref.get_global @cells : memref<300x16xf32>
               affine.for %i = 0 to {rows} {{
                 affine.for %j = 0 to {columns} {{
                   %0 = memref.load %cells[%i, %j] : memref<300x16xf32>
                   %1 = math.sqrt %0 : f32
                   memref.store %1, %cells[%i, %j] : memref<300x16xf32>
                 }}
               }}
               return
             }}"
        );
        let object = shop.compile(&shop.write("checked.mlir", &source), &["--check-bounds"]);
        assert!(String::from_utf8_lossy(&fs::read(&object).unwrap()).contains(ENDINGS[2]));
        let program = shop.link("program", &[&object], &["-pie"]);
        for level in levels_of_host() {
            let output = finish(Command::new(&program).env("MEMREFC_CPU", level));
            let said = String::from_utf8_lossy(&output.stderr);
            assert!(
                !output.status.success() && said.contains("checked.mlir:6:") && said.contains(message),
                "{level}: {said}"
            );
        }
    }
}
