//! Random networks on tensors, which must give the same bits at `-O2` as at `-O0`, and nearly so with `--fast-math`.
//!
//! A seed decides one network. `MEMREFC_SEED` is the first seed, and with `MEMREFC_SECONDS` the test goes on for that
//! long. A network that fails is saved as a program: compare `memrefc run -O0` of it with the flags that the test names.

mod control;
#[cfg(target_os = "linux")]
mod footprint;
mod layers;
mod network;
mod parts;
mod products;
mod structured;
mod windows;

use std::fs::{self, File};
use std::path::Path;
use std::process::Command;
use std::time::{Duration, Instant};
use std::{env, thread};

use network::Network;

const QUICK_RUN: u64 = 36;
const MOST_FAILURES: usize = 10;
/// For one run, of the compiler and the program.
const PATIENCE: Duration = Duration::from_secs(60);
/// Of the largest number in a result, or of one if that is more.
const TOLERANCE: f32 = 1e-3;

#[test]
fn optimised_networks_agree_with_plain_ones() {
    search(QUICK_RUN, failure_of);
}

/// Tries `count` seeds, unless the environment gives a time.
fn search(count: u64, failure_of: fn(u64) -> Option<String>) {
    let setting = |name| env::var(name).ok().map(|text| text.parse::<u64>().expect("a setting is a whole number"));
    let first = setting("MEMREFC_SEED").unwrap_or(0);
    let deadline = setting("MEMREFC_SECONDS").map(|seconds| Instant::now() + Duration::from_secs(seconds));
    let has_time = |done| deadline.map_or(done < count, |deadline| done == 0 || Instant::now() < deadline);
    let (mut done, mut failures) = (0, Vec::new());
    while has_time(done) && failures.len() < MOST_FAILURES {
        failures.extend(failure_of(first + done));
        done += 1;
    }
    let summary = format!("{done} networks from seed {first}");
    assert!(failures.is_empty(), "{summary}:\n{}", failures.join("\n"));
    println!("{summary}: all pass");
}

/// Keeps the program if it fails.
fn failure_of(seed: u64) -> Option<String> {
    let mut network = Network::new(seed);
    let results = network.write_body(&[2, 4, 7, 10, 12]);
    let (path, is_smooth) =
        (Path::new(env!("CARGO_TARGET_TMPDIR")).join(format!("network-{seed}.mlir")), network.is_smooth);
    fs::write(&path, network.program(&results)).unwrap();
    let Err(complaint) = compare(&path, seed, is_smooth) else {
        fs::remove_file(path).unwrap();
        return None;
    };
    Some(format!("{}: {}", path.display(), complaint.trim_end()))
}

fn compare(path: &Path, seed: u64, is_smooth: bool) -> Result<(), String> {
    // The checks show that a network is well defined, so that a difference is the compiler's fault.
    let plain = results_of(path, &["-O0", "--check-bounds"])?;
    // The graph is rewritten alike with and without threads, so each network has them in one of its two runs.
    let runs: [&[&str]; 2] = match seed % 4 {
        0 => [&["-O2", "--parallel"], &["-O2", "--fast-math"]],
        1 => [&["-O2", "--cpu", "generic"], &["-O2", "--fast-math", "--parallel"]],
        2 => [&["-O2", "--parallel"], &["-O2", "--fast-math", "--cpu", "generic"]],
        _ => [&["-O2"], &["-O2", "--fast-math", "--parallel"]],
    };
    for flags in runs {
        let (optimised, name) = (results_of(path, flags)?, flags.join(" "));
        if !plain.iter().map(Vec::len).eq(optimised.iter().map(Vec::len)) {
            return Err(format!("{name} and -O0 print results of different sizes"));
        }
        for (number, (plain, optimised)) in plain.iter().zip(&optimised).enumerate() {
            let largest = plain.iter().fold(1.0, |largest, cell| cell.abs().max(largest));
            let agree = |(a, b): (&f32, &f32)| match flags.contains(&"--fast-math") {
                true => !is_smooth || !largest.is_finite() || (a - b).abs() <= TOLERANCE * largest,
                false => a.to_bits() == b.to_bits() || a.is_nan() && b.is_nan(),
            };
            if let Some(cell) = plain.iter().zip(optimised).position(|pair| !agree(pair)) {
                let (found, expected) = (optimised[cell], plain[cell]);
                return Err(format!("{name} gives {found:?} in cell {cell} of result {number}, and -O0 {expected:?}"));
            }
        }
    }
    Ok(())
}

fn results_of(path: &Path, flags: &[&str]) -> Result<Vec<Vec<f32>>, String> {
    let printed = output_of(path, flags).map_err(|cause| format!("{} {cause}", flags.join(" ")))?;
    let mut results = vec![Vec::new()];
    for line in printed.lines() {
        match line.parse::<i32>() {
            Ok(bits) => results.last_mut().unwrap().push(f32::from_bits(bits.cast_unsigned())),
            Err(_) => results.push(Vec::new()),
        }
    }
    assert!(results.len() > 1, "each network has a result");
    Ok(results)
}

fn output_of(path: &Path, flags: &[&str]) -> Result<String, String> {
    let folder = tempfile::tempdir().unwrap();
    let [printed, said] = ["printed", "said"].map(|name| folder.path().join(name));
    let mut command = Command::new(env!("CARGO_BIN_EXE_memrefc"));
    // A lost fill only shows if new memory is not zero.
    command.arg("run").arg(path).args(flags).env("MALLOC_PERTURB_", "165").env("MEMREFC_THREADS", "3");
    command.stdout(File::create(&printed).unwrap()).stderr(File::create(&said).unwrap());
    let (mut child, deadline) = (command.spawn().unwrap(), Instant::now() + PATIENCE);
    let status = loop {
        if Instant::now() > deadline {
            child.kill().unwrap();
        }
        match child.try_wait().unwrap() {
            Some(status) => break status,
            None => thread::sleep(Duration::from_millis(5)),
        }
    };
    let [printed, said] = [printed, said].map(|path| fs::read_to_string(path).unwrap());
    if status.success() { Ok(printed) } else { Err(format!("ended with {status}\n{said}")) }
}
