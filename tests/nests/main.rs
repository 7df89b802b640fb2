//! Random loop nests, which must give the same bits at `-O2` as at `-O0`.
//!
//! A seed decides one kernel. `MEMREFC_SEED` is the first seed, and with `MEMREFC_SECONDS` each test
//! goes on for that long. Each is compiled with the search's schedules, and with random legal ones at several vector
//! widths. A kernel that fails is saved as a program: compare `memrefc run -O0` of it with the flags that the test names.
//! Without `--cpu`, a program runs once for each `MEMREFC_CPU`. With `--parallel`, random schedules share even the least
//! work, among as many threads as the seed says.

mod branches;
mod buffers;
mod kernel;
mod layers;
#[path = "../common/levels.rs"]
mod levels;
mod loops;
#[path = "../common/platforms.rs"]
mod platforms;
mod program;
mod regular;
mod scalars;
mod storage;
mod tangles;
mod vectors;

use std::ops::Range;
use std::path::Path;
use std::process::Command;
use std::time::{Duration, Instant};
use std::{env, fs};

use levels::{LEVELS, levels_of_host};
use platforms::{EMULATED, HOST, Platform};

/// Kernels in one program. Linking and starting one costs more than a kernel does.
const BATCH: u64 = 25;
const QUICK_RUN: u64 = 2 * BATCH;
/// Fixed, so that a kernel gets the same schedules when it is tried alone.
const SCHEDULE_SEEDS: [&str; 2] = ["1", "2"];
const THREADS: [&str; 5] = ["2", "3", "7", "16", "64"];
const MOST_FAILURES: usize = 10;

#[test]
fn on_the_baseline_cpu() {
    explore(Platform { flags: &["--cpu", "generic"], ..HOST }, 0);
}

#[test]
fn on_the_native_cpu() {
    explore(Platform { flags: &["--cpu", "native"], ..HOST }, 1);
}

#[test]
fn with_a_variant_for_each_cpu() {
    if !levels_of_host().is_empty() {
        explore(HOST, 6);
    }
}

#[test]
fn on_a_cpu_with_avx2() {
    if levels_of_host().contains(&"x86-64-v3") {
        explore(Platform { flags: &["--cpu", "x86-64-v3"], ..HOST }, 7);
    }
}

#[test]
#[ignore = "needs qemu and the cross compilers"]
fn on_other_targets() {
    std::thread::scope(|scope| {
        for (number, platform) in (2..).zip(EMULATED) {
            scope.spawn(move || explore(platform, number));
        }
    });
}

/// Each `stream` has seeds of its own, unless the first is given.
fn explore(platform: Platform, stream: u64) {
    let setting = |name| env::var(name).ok().map(|text| text.parse::<u64>().expect("a setting is a whole number"));
    let first = setting("MEMREFC_SEED").unwrap_or(stream * 1_000_000_000);
    let deadline = setting("MEMREFC_SECONDS").map(|seconds| Instant::now() + Duration::from_secs(seconds));
    let has_time = |done| deadline.map_or(done < QUICK_RUN, |deadline| done == 0 || Instant::now() < deadline);
    let (mut done, mut failures) = (0, Vec::new());
    while has_time(done) && failures.len() < MOST_FAILURES {
        failures.extend(failures_among(platform, first + done..first + done + BATCH));
        done += BATCH;
    }
    let summary = format!("{done} kernels from seed {first}, with {}", platform.flags.join(" "));
    assert!(failures.is_empty(), "{summary}:\n{}", failures.join("\n"));
    println!("{summary}: all agree");
}

/// Saves each kernel that fails alone, or else all of them if they fail together.
fn failures_among(platform: Platform, seeds: Range<u64>) -> Vec<String> {
    let failure = |seeds: Range<u64>| compare(platform, seeds.clone()).err().map(|complaint| (seeds, complaint));
    let Some(together) = failure(seeds.clone()) else { return Vec::new() };
    let alone: Vec<_> = seeds.filter_map(|seed| failure(seed..seed + 1)).collect();
    let save = |(seeds, complaint): (Range<u64>, String)| {
        let path = Path::new(env!("CARGO_TARGET_TMPDIR")).join(format!("nest-{}.mlir", seeds.start));
        fs::write(&path, program::program(seeds)).unwrap();
        format!("{}: {}", path.display(), complaint.trim_end())
    };
    if alone.is_empty() { vec![save(together)] } else { alone.into_iter().map(save).collect() }
}

fn compare(platform: Platform, seeds: Range<u64>) -> Result<(), String> {
    let folder = tempfile::tempdir().unwrap();
    let (source, executable) = (folder.path().join("nests.mlir"), folder.path().join("nests"));
    // Checks forbid most steps, so only some batches have them.
    let is_checked = (seeds.start / BATCH).is_multiple_of(4);
    let threads = THREADS[(seeds.start / BATCH) as usize % THREADS.len()];
    fs::write(&source, program::program(seeds)).unwrap();
    let build = |level: &[&str]| {
        let mut compile = Command::new(env!("CARGO_BIN_EXE_memrefc"));
        compile.arg(&source).args(platform.flags).args(["--emit", "exe", "--linker", platform.compiler]);
        let compiled = output_of(compile.args(level).arg("-o").arg(&executable));
        compiled.map_err(|cause| format!("compiling with {} {cause}", level.join(" ")))
    };
    let run =
        |limit: &str| output_of(platform.runner(&executable).env("MEMREFC_CPU", limit).env("MEMREFC_THREADS", threads));
    // The checks show that a kernel is well defined, so that a difference is the compiler's fault.
    build(&["-O0", "--check-bounds"])?;
    let plain = run("").map_err(|cause| format!("the program of -O0 {cause}"))?;
    assert!(!plain.is_empty(), "each kernel prints a hash");
    let [first, second] = SCHEDULE_SEEDS.map(|seed| ["-O2", "--random-schedules", seed]);
    let with_checks = is_checked.then_some("--check-bounds");
    let limits = if platform.flags.is_empty() { &LEVELS[..] } else { &[""] };
    for flags in [vec!["-O2"], first.into(), second.into_iter().chain(["--parallel"]).chain(with_checks).collect()] {
        build(&flags)?;
        for limit in limits {
            let name = format!("{} with MEMREFC_CPU={limit}", flags.join(" "));
            let optimised = run(limit).map_err(|cause| format!("the program of {name} {cause}"))?;
            if optimised != plain {
                let same = plain.lines().zip(optimised.lines()).take_while(|(a, b)| a == b).count();
                return Err(format!("{name} and -O0 differ in line {}", same + 1));
            }
        }
    }
    Ok(())
}

fn output_of(command: &mut Command) -> Result<String, String> {
    let output = command.output().unwrap_or_else(|cause| panic!("cannot start {command:?}: {cause}"));
    let [printed, said] = [output.stdout, output.stderr].map(|bytes| String::from_utf8_lossy(&bytes).into_owned());
    if output.status.success() { Ok(printed) } else { Err(format!("ended with {}\n{said}", output.status)) }
}
