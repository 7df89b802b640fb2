//! The pool of `--parallel`, through the trials of `threads.c`.
#![cfg(target_os = "linux")]

use std::path::{Path, PathBuf};
use std::process::Command;

use crate::{EMULATED, HOST, Platform, WINDOWS, Workshop, finish, memrefc, sample, succeed};

const ON_ANY_SYSTEM: [&str; 5] = ["any_number", "rounding", "many_callers", "nested", "hook"];

/// A second object has the pool too.
fn build(shop: &Workshop, flags: &[&str]) -> PathBuf {
    let object = shop.compile(&sample("threads.mlir"), &[&["--parallel"], flags].concat());
    let other = shop.compile(&shop.write("other.mlir", "func.func @other() { return }"), &["--parallel"]);
    let c_flags = ["-pthread", "-static-libgcc", "-frounding-math", "-ffp-contract=off"];
    let for_system = if shop.platform.compiler == WINDOWS.compiler { "-static" } else { "-Wl,--wrap=fopen" };
    let c_flags = [&c_flags[..], &[for_system]].concat();
    shop.link("program.exe", &[&sample("threads.c"), &other, &object], &c_flags)
}

fn trial(shop: &Workshop, program: &Path, name: &str) -> Command {
    let mut command = shop.platform.runner(program);
    command.arg(name).env_remove("MEMREFC_THREADS");
    command
}

fn pass(platform: Platform, trials: &[&str]) {
    let shop = Workshop::new(platform);
    let program = build(&shop, &[]);
    for name in trials {
        assert_eq!(succeed(&mut trial(&shop, &program, name)).trim_end(), "ok", "{name}");
    }
}

#[test]
fn with_any_threads_and_callers() {
    pass(HOST, &ON_ANY_SYSTEM);
}

#[test]
fn with_forks_signals_and_no_room_for_threads() {
    pass(HOST, &["forks", "signals", "no_threads", "small_work"]);
}

#[test]
#[ignore = "needs qemu and the cross compilers"]
fn on_other_instruction_sets() {
    EMULATED.into_iter().for_each(|platform| pass(platform, &["any_number", "rounding", "nested", "hook"]));
}

#[test]
#[ignore = "needs wine and mingw-w64"]
fn on_windows() {
    pass(WINDOWS, &ON_ANY_SYSTEM);
}

#[test]
fn the_environment_or_else_the_affinity_gives_the_number() {
    let shop = Workshop::new(HOST);
    let program = build(&shop, &[]);
    let count = |name, setting| succeed(trial(&shop, &program, name).env("MEMREFC_THREADS", setting));
    // The standard library looks at the affinity and the quota too, but rounds a quota down.
    let cores = std::thread::available_parallelism().unwrap().get().min(255);
    let defaults = [cores, cores + 1].map(|threads| format!("{threads} threads\nok\n"));
    ["", "0", "many", "-3"].into_iter().for_each(|setting| assert!(defaults.contains(&count("count", setting))));
    assert_eq!(count("count", "7"), "7 threads\nok\n");
    assert_eq!(count("count", "100000"), "256 threads\nok\n");
    assert_eq!(count("count_when_pinned", ""), "1 threads\nok\n");
}

#[test]
fn a_quota_at_any_level_of_the_cgroup_limits_the_number() {
    let shop = Workshop::new(HOST);
    let program = build(&shop, &[]);
    let count = |files: &[(&str, &str)]| {
        let system = tempfile::tempdir().unwrap();
        for (path, text) in files.iter().chain(&[("proc/self/cgroup", "3:cpu:/old\n0::/outer/inner\n")]) {
            let path = system.path().join(path);
            std::fs::create_dir_all(path.parent().unwrap()).unwrap();
            std::fs::write(path, text).unwrap();
        }
        succeed(trial(&shop, &program, "count").env("SYSTEM", system.path()))
    };
    let (unlimited, one) = (count(&[]), "1 threads\nok\n");
    let inner = ("sys/fs/cgroup/outer/inner/cpu.max", "max 100000\n");
    assert_eq!(count(&[inner, ("sys/fs/cgroup/cpu.max", "99900000 100000\n")]), unlimited);
    assert_eq!(count(&[inner, ("sys/fs/cgroup/outer/cpu.max", "50000 100000\n")]), one);
    assert_eq!(count(&[("sys/fs/cgroup/cpu.max", "100000 100000\n")]), one);
    let period = ("sys/fs/cgroup/cpu/cpu.cfs_period_us", "100000\n");
    assert_eq!(count(&[period, ("sys/fs/cgroup/cpu/cpu.cfs_quota_us", "-1\n")]), unlimited);
    assert_eq!(count(&[period, ("sys/fs/cgroup/cpu/cpu.cfs_quota_us", "20000\n")]), one);
}

#[test]
fn unloading_a_library_ends_its_threads() {
    let shop = Workshop::new(HOST);
    let (program, library) = (build(&shop, &[]), shop.path("library.so"));
    succeed(memrefc().arg(sample("threads.mlir")).args(["--parallel", "--emit", "shared", "-o"]).arg(&library));
    assert_eq!(succeed(trial(&shop, &program, "unloading").env("LIBRARY", library)), "ok\n");
}

#[test]
fn a_failed_check_is_reported_once() {
    let shop = Workshop::new(HOST);
    let program = build(&shop, &["--check-bounds"]);
    for (name, message) in [("bad_key", "12345"), ("all_fail", "refused")] {
        let output = finish(&mut trial(&shop, &program, name));
        let said = String::from_utf8(output.stderr).unwrap();
        assert!(output.status.code().is_none() && said.lines().count() == 1 && said.contains(message), "{said}");
    }
}

#[test]
fn an_object_without_the_flag_has_no_threads() {
    let shop = Workshop::new(HOST);
    let object = std::fs::read(shop.compile(&sample("threads.mlir"), &[])).unwrap();
    assert!(memchr::memmem::find(&object, b"pthread").is_none());
}

/// Helgrind does not know the pool's atomics. So it looks for races between chunks on threads of the test's own, and
/// in the pool for misuse of locks and conditions.
#[test]
#[ignore = "needs valgrind"]
fn under_helgrind() {
    let shop = Workshop::new(HOST);
    let program = build(&shop, &[]);
    let no_races = shop.write("suppressions", "{\natomics\nHelgrind:Race\nobj:*\n}\n");
    let helgrind = || {
        let mut command = Command::new("valgrind");
        command.args(["--quiet", "--tool=helgrind", "--error-exitcode=1", "--fair-sched=yes"]);
        command
    };
    succeed(helgrind().arg(&program).arg("hook"));
    succeed(helgrind().arg(format!("--suppressions={}", no_races.display())).arg(&program).arg("rounding"));
}
