//! On a long network, the optimiser must not take much more of the stack or the heap than the plain code does.

use std::fs;
use std::path::Path;
use std::process::Command;

use crate::network::Network;
use crate::search;

const QUICK_RUN: u64 = 4;
const LAYERS: [usize; 2] = [60, 120];
const KIB: usize = 1 << 10;
/// For panels, tiles and transformed filters. It does not grow with the number of layers.
const SPARE_STACK: usize = 8 * KIB;
const SPARE_HEAP: usize = 64 * KIB;

#[derive(Debug)]
struct Footprint {
    stack: usize,
    heap: usize,
}

#[test]
fn optimised_networks_take_little_more_memory_than_plain_ones() {
    search(QUICK_RUN, failure_of);
}

/// Keeps the program if it fails.
fn failure_of(seed: u64) -> Option<String> {
    let mut network = Network::new(seed);
    let results = network.write_body(&LAYERS);
    let path = Path::new(env!("CARGO_TARGET_TMPDIR")).join(format!("long-network-{seed}.mlir"));
    fs::write(&path, network.program(&results)).unwrap();
    let [plain, optimised] = ["-O0", "-O2"].map(|level| footprint(&path, level));
    if optimised.stack > plain.stack + SPARE_STACK || optimised.heap > 2 * plain.heap + SPARE_HEAP {
        return Some(format!("{}: -O2 has {optimised:?}, and -O0 {plain:?}", path.display()));
    }
    fs::remove_file(path).unwrap();
    None
}

fn footprint(path: &Path, level: &str) -> Footprint {
    let folder = tempfile::tempdir().unwrap();
    let [object, program] = ["network.o", "program"].map(|name| folder.path().join(name));
    let mut compile = Command::new(env!("CARGO_BIN_EXE_memrefc"));
    succeed(compile.arg(path).args([level, "--rename", "main=measured", "-o"]).arg(&object));
    // Lazy binding would save the vector registers on the stack.
    let flags = ["-lm", "-pthread", "-Wl,--wrap=malloc,--wrap=free,-z,now", "-o"];
    succeed(Command::new("cc").arg("tests/common/footprint.c").arg(&object).args(flags).arg(&program));
    let printed = succeed(&mut Command::new(program));
    let (stack, heap) = printed.lines().last().and_then(|line| line.split_once(' ')).unwrap();
    Footprint { stack: stack.parse().unwrap(), heap: heap.parse().unwrap() }
}

fn succeed(command: &mut Command) -> String {
    let output = command.output().unwrap();
    let said = String::from_utf8_lossy(&output.stderr);
    assert!(output.status.success(), "{command:?} ended with {}\n{said}", output.status);
    String::from_utf8(output.stdout).unwrap()
}
