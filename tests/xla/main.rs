//! Random programs of JAX against XLA. `main.py` makes and compares them, and tells of the settings.

#[path = "../common/levels.rs"]
mod levels;

use std::env;
use std::path::Path;
use std::process::Command;

#[test]
#[ignore = "needs JAX"]
fn programs_agree_with_xla() {
    let programs = Path::new(env!("CARGO_BIN_EXE_memrefc")).parent().unwrap().to_owned();
    let inherited = env::var_os("PATH").unwrap_or_default();
    let path = env::join_paths([programs].into_iter().chain(env::split_paths(&inherited))).unwrap();
    let mut command = Command::new("python3");
    command.args(["-B", concat!(env!("CARGO_MANIFEST_DIR"), "/tests/xla/main.py"), env!("CARGO_TARGET_TMPDIR")]);
    let status = command.args(levels::levels_of_host()).env("PATH", path).status().unwrap();
    assert!(status.success(), "the search ended with {status}");
}
