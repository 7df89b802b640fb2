//! The levels of x86-64 that kernels have variants for.

use std::io::Write;

/// Narrowest first, as `--cpu` and `MEMREFC_CPU` name them.
pub const LEVELS: [&str; 3] = ["x86-64", "x86-64-v3", "x86-64-v4"];

/// Those that this machine can run. It says which it cannot, since no emulator at hand has AVX-512.
pub fn levels_of_host() -> &'static [&'static str] {
    let (present, lacking) = LEVELS.split_at(count_of_host());
    if !lacking.is_empty() {
        // Unlike `eprintln`, this is shown for a test that passes.
        _ = writeln!(std::io::stderr(), "this CPU cannot run {}, so a test is cut short", lacking.join(" or "));
    }
    present
}

#[cfg(target_arch = "x86_64")]
fn count_of_host() -> usize {
    let has_v3 =
        is_x86_feature_detected!("avx2") && is_x86_feature_detected!("fma") && is_x86_feature_detected!("bmi2");
    1 + usize::from(has_v3) + usize::from(is_x86_feature_detected!("avx512vl"))
}

#[cfg(not(target_arch = "x86_64"))]
fn count_of_host() -> usize {
    0
}
