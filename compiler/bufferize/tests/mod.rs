//! Random programs give what they give when every write goes to a copy, and free all that they allocate.

mod generator;

use std::fs;
use std::ops::Range;
use std::process::Command;

use crate::Options;

/// A line for each seed, and the number of allocations in all.
fn run(seeds: Range<u64>, options: &Options) -> (Vec<String>, u64) {
    let (folder, text) = (tempfile::tempdir().unwrap(), generator::program(seeds.clone()));
    let object = crate::compile(&text, options).unwrap();
    let cases: String = seeds.map(|seed| format!("CASE({seed})\n")).collect();
    for (name, bytes) in
        [("cases.h", cases.as_bytes()), ("driver.c", include_bytes!("driver.c")), ("cases.o", object.bytes())]
    {
        fs::write(folder.path().join(name), bytes).unwrap();
    }
    let link = ["driver.c", "cases.o", "-Wl,--wrap=malloc,--wrap=free", "-o", "driver"];
    assert!(Command::new("cc").args(link).current_dir(&folder).status().unwrap().success());
    let output = Command::new(folder.path().join("driver")).output().unwrap();
    let mut lines: Vec<_> = String::from_utf8_lossy(&output.stdout).lines().map(String::from).collect();
    let last = lines.pop().unwrap_or_default();
    assert!(output.status.success(), "{} in {last}", output.status);
    (lines, last.parse().unwrap())
}

fn compare(seeds: Range<u64>, optimize: bool) {
    compare_with(seeds, &Options { optimize, ..Options::new() });
}

fn compare_with(seeds: Range<u64>, options: &Options) {
    let (expected, most) = run(seeds.clone(), &Options { in_place: false, optimize: false, ..Options::new() });
    let (found, allocations) = run(seeds, options);
    assert_eq!(found.len(), expected.len());
    found.iter().zip(&expected).for_each(|(found, expected)| assert_eq!(found, expected));
    assert!(2 * allocations < most, "{allocations} allocations, and {most} with copies everywhere");
}

#[test]
fn writes_in_place_cannot_be_seen() {
    compare(0..12, false);
}

#[test]
fn nor_can_they_once_optimized() {
    compare(12..20, true);
}

/// With random schedules, even these short loops become wide kernels.
#[test]
fn nor_in_kernels() {
    compare_with(20..24, &Options { schedule_seed: Some(1), ..Options::new() });
}

#[test]
#[ignore = "it takes minutes"]
fn nor_in_many_more_programs() {
    (1..6).for_each(|batch| compare(20 * batch..20 * batch + 20, batch % 2 == 1));
}
