//! What debuggers and profilers find.

use std::fs;
use std::process::Command;

use object::{Object, ObjectSymbol};

use crate::{EMULATED, HOST, WINDOWS, Workshop, sample, succeed};

fn debug(flags: &[&str], commands: &[&str]) -> String {
    let shop = Workshop::new(HOST);
    let program = shop.link("program", &[&shop.compile(&sample("debugging.mlir"), flags)], &["-g"]);
    let commands = commands.iter().flat_map(|command| ["-ex", command]);
    succeed(Command::new("gdb").args(["-nx", "-batch"]).args(commands).arg(program))
}

#[track_caller]
fn expect_in_order(mut text: &str, parts: &[&str]) {
    for part in parts {
        text = text.split_once(part).unwrap_or_else(|| panic!("no `{part}` in:\n{text}")).1;
    }
}

#[test]
#[ignore = "needs gdb"]
fn gdb_breaks_on_and_steps_by_lines() {
    let session = debug(&["-O0", "-g"], &["break debugging.mlir:6", "run", "backtrace", "next"]);
    let frames = ["#0", "inner", "debugging.mlir:6", "#1", "main", "debugging.mlir:14"];
    expect_in_order(&session, &[&frames[..], &["7\t  %second = call @putchar"]].concat());
}

#[test]
#[ignore = "needs gdb"]
fn gdb_unwinds_without_debug_information() {
    expect_in_order(&debug(&["-O0"], &["break putchar", "run", "backtrace"]), &["#0", "#1", "inner", "#2", "main"]);
}

#[test]
#[ignore = "needs cross compilers and LLVM's tools"]
fn addresses_map_to_lines_on_every_target() {
    for platform in EMULATED.into_iter().chain([WINDOWS]) {
        let shop = Workshop::new(platform);
        let object = shop.compile(&sample("debugging.mlir"), &["-O0", "-g"]);
        let program = shop.link("program.exe", &[&object], &["-g"]);
        let bytes = fs::read(&program).unwrap();
        let file = object::File::parse(&*bytes).unwrap();
        for (function, line) in [("inner", 5), ("main", 12)] {
            let address = format!("{:#x}", file.symbol_by_name(function).unwrap().address());
            let place = succeed(Command::new("llvm-symbolizer-22").arg("--obj").arg(&program).arg(address));
            expect_in_order(&place, &[function, &format!("debugging.mlir:{line}:")]);
        }
    }
}

#[test]
fn only_debug_information_depends_on_lines() {
    let (shop, text) = (Workshop::new(HOST), fs::read_to_string(sample("debugging.mlir")).unwrap());
    let build = |text: &str, flag| fs::read(shop.compile(&shop.write("moved.mlir", text), &[flag])).unwrap();
    let moved = format!("\n\n{text}");
    assert_eq!(build(&text, "-O2"), build(&moved, "-O2"));
    assert_ne!(build(&text, "-g"), build(&moved, "-g"));
}
