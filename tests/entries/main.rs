//! `NAME_checked` and `NAME_into`, called from C under a `malloc` that counts and that fails on request.
#![cfg(target_os = "linux")]

mod generator;

use std::fs;
use std::ops::Range;
use std::process::Command;

use memrefc::Options;

/// Links `driver` with the object of `source`, whose header is `module.h`, and runs it after `runner`.
fn run(source: &str, options: Options, driver: &str, runner: &str) {
    let object = memrefc::compile(source, &options.file_name("cases.mlir").c_wrappers(true)).unwrap();
    let (folder, header) = (tempfile::tempdir().unwrap(), object.c_header());
    let files = [
        ("module.o", object.bytes()),
        ("module.h", header.as_bytes()),
        ("heap.h", include_bytes!("heap.h")),
        ("main.c", driver.as_bytes()),
    ];
    files.iter().for_each(|(name, bytes)| fs::write(folder.path().join(name), bytes).unwrap());
    let line =
        format!("cc -Wall -Werror -pthread main.c module.o -Wl,--wrap=malloc,--wrap=free -lm && {runner} ./a.out");
    let output =
        Command::new("sh").args(["-c", &line]).env("MEMREFC_THREADS", "3").current_dir(&folder).output().unwrap();
    assert!(output.status.success(), "{}\n{}", output.status, String::from_utf8_lossy(&output.stderr));
}

fn cases(runner: &str) {
    for (optimize, parallel) in [(false, false), (true, false), (false, true), (true, true)] {
        let options = Options::new().optimize(optimize).parallel(parallel).check_bounds(true);
        run(include_str!("cases.mlir"), options, include_str!("cases.c"), runner);
    }
}

#[test]
fn failures_return_and_leave_nothing_behind() {
    cases("");
}

#[test]
#[ignore = "needs valgrind"]
fn valgrind_finds_no_leak_on_any_path() {
    cases("valgrind --quiet --fair-sched=yes --leak-check=full --errors-for-leak-kinds=all --error-exitcode=1");
}

#[test]
fn results_and_donated_arguments_stay_in_the_callers_arrays() {
    for optimize in [false, true] {
        run(include_str!("arrays.mlir"), Options::new().optimize(optimize), include_str!("arrays.c"), "");
    }
}

#[test]
fn the_header_says_why_a_function_has_no_workspace() {
    let source = "
        func.func @sized(%n: index, %out: memref<4xf32>) {
          %m = memref.alloc(%n) : memref<?xf32>
          call @use(%m) : (memref<?xf32>) -> ()
          return
        }
        func.func @deep(%out: memref<4xf32>) {
          %m = memref.alloc() : memref<4xf32>
          call @deep(%m) : (memref<4xf32>) -> ()
          return
        }
        func.func @frees(%out: memref<4xf32>) {
          %m = call @make() : () -> memref<4xf32>
          memref.dealloc %m : memref<4xf32>
          return
        }
        func.func @frees_checked() { return }
        func.func private @make() -> memref<4xf32>
        func.func private @use(memref<?xf32>)";
    let header = memrefc::compile(source, &Options::new().c_wrappers(true)).unwrap().c_header();
    for line in [
        "sized_into, since the size of a buffer",
        "deep_into, since it allocates in a recursion",
        "frees_into, since it frees",
    ] {
        assert!(header.contains(line), "{line}\n{header}");
    }
    assert!(header.contains("const char *deep_checked(") && !header.contains("const char *frees_checked("));
}

fn random_programs(seeds: Range<u64>, options: Options) {
    let calls: String = seeds.clone().map(|seed| format!("CASE({seed});")).collect();
    let driver = format!("{}int main(void) {{ {calls} }}\n", include_str!("random.c"));
    run(&generator::program(seeds), options, &driver, "");
}

#[test]
fn all_entries_of_random_programs_agree() {
    random_programs(0..12, Options::new().optimize(false));
    random_programs(12..20, Options::new());
}

#[test]
#[ignore = "it takes minutes"]
fn nor_in_many_more_programs_do_entries_differ() {
    (1..20).for_each(|batch| random_programs(20 * batch..20 * batch + 20, Options::new().optimize(batch % 2 == 1)));
}

#[test]
fn a_scalar_that_is_returned_in_memory_has_one_pointer() {
    let source = "func.func @wide(%x: i128) -> i128 { return %x : i128 }";
    for target in ["x86_64-pc-windows-msvc", "s390x-linux-gnu"] {
        memrefc::compile(source, &Options::new().target(target).c_wrappers(true)).unwrap();
    }
}
