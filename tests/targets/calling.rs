//! Calls to and from C, at both levels.

use crate::{EMULATED, HOST, Platform, WINDOWS, Workshop};

/// What `calling.c` prints if all its checks pass.
pub const PRINTED: &str = "-1 0.5 -2 1.5 -3 2.5 -4 3.5 -5 4.5 -6 5.5 -7 6.5 -8 7.5 -9 8.5 -10 9.5 end\nplain\n";

fn check_calls(platform: Platform) {
    for level in ["-O0", "-O2"] {
        assert_eq!(Workshop::new(platform).run_pair("calling", &[level], &[]), PRINTED);
    }
}

fn check_marks(platform: Platform) {
    let expected = "-55 201\n-55 201\n-55\n201\n1\n-54 202\n";
    for level in ["-O0", "-O2"] {
        assert_eq!(Workshop::new(platform).run_pair("marks", &[level], &[]), expected, "{level}");
    }
}

/// Unwinding through our frame restores the registers that a callee must preserve.
fn check_saved_registers(platform: Platform) {
    let expected: String = (0..12).map(|number| format!("{number}.5 {} ", 100 + number)).collect();
    for level in ["-O0", "-O2"] {
        assert_eq!(Workshop::new(platform).run_pair("saved", &[level], &["-O2", "-fexceptions"]), expected, "{level}");
    }
}

/// The same source, with descriptors of either width.
fn check_index_widths(platform: Platform) {
    for level in ["-O0", "-O2"] {
        for (bits, c_type) in [("32", "-DINDEX=int32_t"), ("64", "-DINDEX=int64_t")] {
            let printed = Workshop::new(platform).run_pair("index", &[level, "--index-bits", bits], &[c_type]);
            assert_eq!(printed, "22 21 20 12 11 10 \nrank 2\n", "{level} with {bits} bits");
        }
    }
}

#[test]
fn host_calls() {
    check_calls(HOST);
}

#[test]
fn host_marks() {
    check_marks(HOST);
}

#[test]
fn host_saved_registers() {
    check_saved_registers(HOST);
}

#[test]
fn host_index_widths() {
    check_index_widths(HOST);
}

#[test]
#[ignore = "needs qemu and cross compilers"]
fn emulated() {
    EMULATED.into_iter().for_each(check_calls);
    EMULATED.into_iter().for_each(check_marks);
    EMULATED.into_iter().for_each(check_saved_registers);
    EMULATED.into_iter().for_each(check_index_widths);
}

#[test]
#[ignore = "needs wine and mingw-w64"]
fn windows() {
    check_calls(WINDOWS);
    check_marks(WINDOWS);
    check_index_widths(WINDOWS);
}
