//! How fast generated code is, beside that of MLIR 22 and `clang -O3` where those are installed.
//!
//! Each file in `kernels/` has a `@kernel` that reads two square matrices and writes a third.

#[path = "../../tests/common/upstream.rs"]
mod upstream;

use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Duration;
use std::{fs, io};

use criterion::{BenchmarkId, Criterion, criterion_group, criterion_main};
use memrefc::Options;

const FOLDER: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/benches/generated");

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
            Err(cause) if cause.kind() == io::ErrorKind::NotFound => eprintln!("{name} has no rival: {cause}"),
            Err(cause) => panic!("{name}: {cause}"),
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

fn compile_upstream(kernel: &Path, scratch: &Path) -> io::Result<PathBuf> {
    let object = scratch.join("theirs.o");
    upstream::compile_with_clang(&fs::read_to_string(kernel)?, &["-O3", "-march=native"], &object)?;
    Ok(object)
}

fn link(object: &Path) -> PathBuf {
    let (driver, program) = (Path::new(FOLDER).join("driver.c"), object.with_extension("exe"));
    output_of(Command::new("cc").arg("-O1").arg(driver).arg(object).args(["-lm", "-o"]).arg(&program));
    program
}

/// The time of all calls, and a checksum of the result.
fn call(program: &Path, calls: u64) -> (Duration, f64) {
    let printed = output_of(Command::new(program).arg(calls.to_string()));
    let (seconds, checksum) = printed.trim().split_once(' ').unwrap();
    (Duration::from_secs_f64(seconds.parse().unwrap()), checksum.parse().unwrap())
}

fn output_of(command: &mut Command) -> String {
    let output = command.output().unwrap_or_else(|cause| panic!("cannot start {command:?}: {cause}"));
    assert!(output.status.success(), "{command:?} failed\n{}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8_lossy(&output.stdout).into()
}

criterion_group! {
    name = benches;
    config = Criterion::default().sample_size(20).warm_up_time(Duration::from_secs(1)).measurement_time(Duration::from_secs(3));
    targets = race
}
criterion_main!(benches);
