//! `--emit ir`, `--emit schedule` and `--remarks`, and that the schedules which they tell of change no result.

use crate::Shell;

/// A machine that runs here, and whose schedules are the same on every such host.
const BASELINE: &str = if cfg!(target_arch = "x86_64") { "--cpu x86-64" } else { "" };

const LAYERS: &str = include_str!("schedules/layers.mlir");

/// The part of `--emit schedule` that is about the first kernel of `function`.
fn schedule_of(shell: &Shell, function: &str, flags: &str) -> String {
    let listing = shell.run(&format!("memrefc f.mlir --emit schedule {flags}"));
    let kernel = listing.split("\n\n").find(|kernel| kernel.trim_start().starts_with(&format!("{function}.kernel")));
    kernel.unwrap_or_else(|| panic!("`{function}` has no kernel in\n{listing}")).into()
}

#[track_caller]
fn assert_prints_as_at_o0(shell: &Shell) {
    let plain = shell.run("memrefc run f.mlir -O0");
    assert!(!plain.is_empty());
    assert_eq!(shell.run(&format!("memrefc run f.mlir {BASELINE}")), plain);
}

#[test]
fn ir_shows_buffers_and_copies() {
    let source = "func.func @f(%t: tensor<4xf32>, %i: index, %x: f32) -> tensor<4xf32> {
      %u = tensor.insert %x into %t[%i] : tensor<4xf32>
      return %u : tensor<4xf32>
    }";
    let ir = Shell::with("f.mlir", source).run("memrefc f.mlir --emit ir");
    let ops: Vec<_> = ir.lines().filter_map(|line| line.split('"').nth(1)).take(4).collect();
    assert_eq!(ops, ["func.func", "bufferization.clone", "memref.store", "func.return"], "{ir}");
}

#[test]
fn a_listing_has_the_nest_its_steps_and_its_guards() {
    let kernel = schedule_of(&Shell::with("f.mlir", LAYERS), "third", "--target aarch64-linux-gnu");
    let parts = [" for line 14\n", "  nest\n", "  schedule\n", "    vectorize ", "  guards\n", "  called, about "];
    parts.iter().fold(&*kernel, |rest, part| rest.split_once(part).unwrap_or_else(|| panic!("{part} in\n{kernel}")).1);
}

#[test]
fn equal_kernels_are_scheduled_once() {
    let shell = Shell::with("f.mlir", LAYERS);
    let listing = shell.run("memrefc f.mlir --emit schedule --target aarch64-linux-gnu");
    let headings: Vec<_> = listing.lines().filter(|line| line.contains(" for line ")).collect();
    assert_eq!(headings, ["first.kernel0 for line 4, 9", "third.kernel1 for line 14"]);
    let code = shell.run("memrefc f.mlir --emit clif --target aarch64-linux-gnu");
    assert_eq!(code.lines().filter(|line| line.starts_with("; @") && line.contains(".kernel")).count(), 2);
}

#[test]
fn an_image_is_spread_out_only_where_its_zeros_matter() {
    let source = include_str!("../run/graph/exact_zeros.mlir");
    let listing = Shell::with("f.mlir", source).run("memrefc f.mlir --emit schedule");
    let headings = listing.lines().filter_map(|line| Some(line.split_once(" for line ")?.1));
    let compiled: Vec<usize> = headings.flat_map(|lines| lines.split(", ")).map(|line| line.parse().unwrap()).collect();
    let insertions = (1..).zip(source.lines()).filter(|(_, line)| line.contains("tensor.insert_slice"));
    let are_compiled: Vec<_> = insertions.map(|(number, _)| compiled.contains(&number)).collect();
    assert_eq!(are_compiled, [false, true, true], "{listing}");
}

#[test]
fn remarks_name_the_obstacle_and_its_line() {
    let source = include_str!("schedules/obstacles.mlir");
    let remarks = Shell::with("f.mlir", source).run("memrefc f.mlir --remarks --target aarch64-linux-gnu 2>&1");
    let wanted = (1..).zip(source.lines()).filter_map(|(number, line)| Some((number, line.split_once(" // ")?.1)));
    for (number, text) in wanted {
        assert!(remarks.contains(&format!("{text} {number}")), "`{text} {number}` is not in\n{remarks}");
    }
}

#[test]
fn a_long_sum_goes_in_blocks_and_keeps_its_bits() {
    let shell = Shell::with("f.mlir", include_str!("schedules/long-sum.mlir"));
    let kernel = schedule_of(&shell, "multiply", BASELINE);
    assert!(kernel.contains("    split ") && kernel.contains("    reorder "), "{kernel}");
    assert_prints_as_at_o0(&shell);
}

#[test]
fn nests_of_any_rank_take_turns() {
    for rows in [&[67, 19][..], &[5, 13, 21], &[5, 3, 7, 13]] {
        let list = |item: &dyn Fn(usize) -> String| Vec::from_iter((0..rows.len()).map(item)).join(", ");
        let sizes = list(&|dim| rows[dim].to_string());
        let source = include_str!("schedules/turns.mlir")
            .replace("ROWS", &sizes.replace(", ", "x"))
            .replace("SIZES", &sizes)
            .replace("CELLS", &(rows.iter().product::<usize>() * 1024).to_string())
            .replace("DIMS", &list(&|dim| format!("i{dim}")))
            .replace("PARALLEL", &list(&|_| "\"parallel\"".into()))
            .replace("GROUP", &format!("{}, {}", list(&|dim| dim.to_string()), rows.len()));
        let shell = Shell::with("f.mlir", source);
        let kernel = schedule_of(&shell, "normalize", BASELINE);
        assert!(kernel.contains("    compute "), "{kernel}");
        assert_prints_as_at_o0(&shell);
    }
}

#[test]
fn a_check_that_fails_in_a_called_kernel_gives_the_same_message() {
    let shell = Shell::with("f.mlir", include_str!("schedules/failed-check.mlir"));
    let flags = format!("--check-bounds {BASELINE}");
    let kernel = schedule_of(&shell, "look_up", &flags);
    assert!(kernel.contains("\n  called"), "{kernel}");

    let [plain, optimized] = ["-O0", "-O2"].map(|level| shell.output(&format!("memrefc run f.mlir {level} {flags}")));
    let message = String::from_utf8_lossy(&plain.stderr);
    assert!(!plain.status.success() && message.contains("f.mlir:7:") && message.contains("123"), "{message}");
    assert_eq!(optimized, plain);
}
