//! How fast generated code is, beside that of MLIR 22 and `clang -O3` where those are installed.
//!
//! Each file in `kernels/` has a `@kernel` that reads two square matrices and writes a third.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Duration;
use std::{fs, io};

use criterion::{BenchmarkId, Criterion, criterion_group, criterion_main};
use memrefc::Options;

const FOLDER: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/benches/generated");

const UPSTREAM_PASSES: &str = "--convert-linalg-to-loops --expand-strided-metadata --lower-affine \
    --convert-scf-to-cf --convert-math-to-llvm --convert-to-llvm --reconcile-unrealized-casts";

fn race(criterion: &mut Criterion) {
    let (scratch, mut group) = (tempfile::tempdir().unwrap(), criterion.benchmark_group("generated"));
    let kernels = walkdir::WalkDir::new(Path::new(FOLDER).join("kernels")).min_depth(1).sort_by_file_name();
    for kernel in kernels.into_iter().map(|entry| entry.unwrap().into_path()) {
        let name = kernel.file_stem().unwrap().to_string_lossy();
        let ours = link(&compile(&kernel, scratch.path()));
        let mut programs = vec![("memrefc", ours.clone())];
        match compile_upstream(&kernel, scratch.path()).map(|object| link(&object)) {
            Ok(theirs) => {
                let [(_, ours), (_, expected)] = [&ours, &theirs].map(|program| call(program, 1));
                assert!((ours - expected).abs() <= 1e-5 * expected.abs(), "{name} gives {ours}, not {expected}");
                programs.push(("upstream", theirs));
            }
            Err(cause) => eprintln!("{name} has no rival: {cause}"),
        }
        for (compiler, program) in programs {
            group.bench_function(BenchmarkId::new(&*name, compiler), |bencher| {
                bencher.iter_custom(|iterations| call(&program, iterations).0);
            });
        }
    }
}

fn compile(kernel: &Path, scratch: &Path) -> PathBuf {
    let (object, path) =
        (memrefc::compile(fs::read(kernel).unwrap(), &Options::new().cpu("native")), scratch.join("ours.o"));
    fs::write(&path, object.unwrap().bytes()).unwrap();
    path
}

/// Fails only if a tool is missing.
fn compile_upstream(kernel: &Path, scratch: &Path) -> io::Result<PathBuf> {
    let [lowered, translated, object] = ["theirs.mlir", "theirs.ll", "theirs.o"].map(|name| scratch.join(name));
    for (tool, flags, from, to) in [
        ("mlir-opt-22", UPSTREAM_PASSES, kernel, &lowered),
        ("mlir-translate-22", "--mlir-to-llvmir", &lowered, &translated),
        ("clang-22", "-c -O3 -march=native -fPIC -Wno-override-module", &translated, &object),
    ] {
        output_of(Command::new(tool).args(flags.split(' ')).arg(from).arg("-o").arg(to))?;
    }
    Ok(object)
}

fn link(object: &Path) -> PathBuf {
    let (driver, program) = (Path::new(FOLDER).join("driver.c"), object.with_extension("exe"));
    output_of(Command::new("cc").arg("-O1").arg(driver).arg(object).args(["-lm", "-o"]).arg(&program)).unwrap();
    program
}

/// The time of all calls, and a checksum of the result.
fn call(program: &Path, calls: u64) -> (Duration, f64) {
    let printed = output_of(Command::new(program).arg(calls.to_string())).unwrap();
    let (seconds, checksum) = printed.trim().split_once(' ').unwrap();
    (Duration::from_secs_f64(seconds.parse().unwrap()), checksum.parse().unwrap())
}

fn output_of(command: &mut Command) -> io::Result<String> {
    let output = command.output().map_err(|cause| io::Error::other(format!("{:?}: {cause}", command.get_program())))?;
    assert!(output.status.success(), "{command:?} failed\n{}", String::from_utf8_lossy(&output.stderr));
    Ok(String::from_utf8_lossy(&output.stdout).into())
}

criterion_group! {
    name = benches;
    config = Criterion::default().sample_size(20).warm_up_time(Duration::from_secs(1)).measurement_time(Duration::from_secs(3));
    targets = race
}
criterion_main!(benches);
