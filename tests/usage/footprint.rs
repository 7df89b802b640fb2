//! How much of the stack and the heap generated code takes.

use crate::Shell;

const KIB: usize = 1 << 10;
const STATIC: &str = "48";
const MATRIX_BYTES: usize = 48 * 48 * 4;

#[derive(Debug)]
struct Footprint {
    stack: usize,
    heap: usize,
    /// One cell of the result.
    corner: f32,
}

/// Of the function `@f` in `source`.
fn footprint(source: &str, level: &str) -> Footprint {
    let shell = Shell::with("f.mlir", source);
    // Lazy binding would save the vector registers on the stack.
    let link = "cc -I . $ROOT/tests/common/footprint.c $ROOT/tests/usage/footprint.c f.o -lm -pthread \
        -Wl,--wrap=malloc,--wrap=free,-z,now";
    let printed = shell.run(&format!("memrefc f.mlir {level} --header f.h; {link}; ./a.out"));
    let [stack, heap, corner] = printed.split_whitespace().collect::<Vec<_>>()[..] else { panic!("{printed}") };
    Footprint { stack: stack.parse().unwrap(), heap: heap.parse().unwrap(), corner: corner.parse().unwrap() }
}

fn types(size: &str) -> String {
    format!("!matrix = tensor<{size}x{size}xf32>\n!row = tensor<{size}xf32>\n")
}

/// A function of `count` copies of `step`, each of which makes `%out` from `%in`. The last is `%x{count}`.
fn chain(size: &str, step: &str, count: usize, ending: &str) -> String {
    let copy = |number: usize| {
        let step = step.replace("%in", &format!("%x{number}")).replace("%out", &format!("%x{}", number + 1));
        step.replace(".N", &format!(".{number}")) + "\n"
    };
    let steps: String = (0..count).map(copy).collect();
    let [row, matrix] = if size == STATIC { ["", ""] } else { ["%size", "%size, %size"] };
    format!(
        "func.func @f(%x0: !matrix, %w: !matrix) -> !matrix {{
           %c0 = arith.constant 0 : index
           %zero = arith.constant 0.0 : f32
           %cells = arith.constant 48.0 : f32
           %size = tensor.dim %w, %c0 : !matrix
           %empty = tensor.empty({matrix}) : !matrix
           %zeros = tensor.splat %zero[{matrix}] : !matrix
           %width = tensor.splat %cells[{matrix}] : !matrix
           %zero_row = tensor.splat %zero[{row}] : !row
           {steps}
           {ending}
         }}\n"
    )
}

fn repeated(size: &str, step: &str, count: usize) -> String {
    types(size) + &chain(size, step, count, &format!("return %x{count} : !matrix"))
}

#[test]
fn a_deep_transformer_runs_in_a_small_thread() {
    let source = repeated("?", include_str!("footprint.mlir"), 48);
    let [plain, optimised] = ["-O0", "-O2"].map(|level| footprint(&source, level));
    assert!(plain.stack < 16 * KIB && optimised.stack < 16 * KIB, "{plain:?} {optimised:?}");
    assert!((plain.corner - optimised.corner).abs() < 1e-3, "{plain:?} {optimised:?}");
}

#[test]
fn values_that_are_kept_on_the_stack_share_slots_only_once_they_are_dead() {
    const STEPS: usize = 600;
    const LAG: usize = 40;
    const ROUNDS: i64 = 3;
    // Each step reads a much earlier one. The first few read values from before the loop, in every round.
    let seed = |at| format!("%seed{at} = call @triple(%seed{}) : (i64) -> i64\n", at - 1);
    let step = |at: usize| {
        let earlier = if at <= LAG { format!("%seed{at}") } else { format!("%step{}", at - LAG) };
        format!(
            "%sum{at} = arith.addi %step{}, {earlier} : i64
             %is_odd{at} = arith.trunci %sum{at} : i64 to i1
             %step{at} = scf.if %is_odd{at} -> i64 {{
               %tripled = func.call @triple(%sum{at}) : (i64) -> i64
               scf.yield %tripled : i64
             }} else {{
               scf.yield %sum{at} : i64
             }}\n",
            at - 1
        )
    };
    let seeds: String = (1..=LAG).map(seed).collect();
    let steps: String = (1..=STEPS).map(step).collect();
    let source = format!(
        "func.func @triple(%x: i64) -> i64 {{
           %three = arith.constant 3 : i64
           %y = arith.muli %x, %three : i64
           return %y : i64
         }}
         func.func @main(%seed0: i64) -> i64 {{
           {seeds}
           %last = affine.for %round = 0 to {ROUNDS} iter_args(%step0 = %seed0) -> i64 {{
             {steps}
             affine.yield %step{STEPS} : i64
           }}
           return %last : i64
         }}"
    );
    let round = |first: i64, _| {
        let mut steps = vec![first];
        for at in 1..=STEPS {
            let earlier = if at <= LAG { 3_i64.wrapping_pow(at as u32) } else { steps[at - LAG] };
            let sum = steps[at - 1].wrapping_add(earlier);
            steps.push(if sum % 2 == 0 { sum } else { sum.wrapping_mul(3) });
        }
        steps[STEPS]
    };
    let shell = Shell::with("f.mlir", source);
    assert_eq!(shell.run("memrefc run f.mlir -O0 --input 1").trim(), (0..ROUNDS).fold(1, round).to_string());
    let slots = shell.run("memrefc f.mlir -O0 --emit clif").matches("explicit_slot 8").count();
    assert!((LAG..3 * LAG).contains(&slots), "{slots}");
}

#[test]
fn panels_do_not_pile_up() {
    let product = "%out = linalg.matmul
        indexing_maps = [affine_map<(i, j, k) -> (i, k)>, affine_map<(i, j, k) -> (j, k)>, affine_map<(i, j, k) -> (i, j)>]
        ins(%in, %w : !matrix, !matrix) outs(%zeros : !matrix) -> !matrix";
    let remarks = Shell::with("f.mlir", repeated(STATIC, product, 1)).run("memrefc f.mlir --remarks 2>&1");
    assert!(remarks.contains("pack"), "{remarks}");
    let [few, many] = [4, 64].map(|count| footprint(&repeated(STATIC, product, count), "-O2"));
    assert!(many.stack <= few.stack + KIB && many.heap <= few.heap + 2 * MATRIX_BYTES, "{few:?} {many:?}");
}

#[test]
fn the_arena_stays_near_the_live_peak_among_hundreds_of_buffers() {
    // Each step keeps a row to the end, and needs a matrix only for a moment.
    let step = "%product.N = linalg.matmul ins(%in, %w : !matrix, !matrix) outs(%zeros : !matrix) -> !matrix
        %kept.N = linalg.reduce { arith.addf } ins(%product.N : !matrix) outs(%zero_row : !row) dimensions = [0]
        %out = linalg.broadcast ins(%kept.N : !row) outs(%empty : !matrix) dimensions = [1]";
    let count = 320;
    let rows: Vec<_> = (0..count).map(|number| format!("%kept.{number}")).collect();
    let ending = format!(
        "%all = tensor.concat dim(0) {} : ({}) -> tensor<?xf32>
         %first = tensor.extract_slice %all[0] [48] [{count}] : tensor<?xf32> to !row
         %result = linalg.broadcast ins(%first : !row) outs(%empty : !matrix) dimensions = [0]
         return %result : !matrix",
        rows.join(", "),
        vec!["!row"; count].join(", "),
    );
    let source = types(STATIC) + &chain(STATIC, step, count, &ending);
    let [plain, optimised] = ["-O0", "-O2"].map(|level| footprint(&source, level));
    assert!(optimised.heap <= plain.heap + 4 * MATRIX_BYTES, "{plain:?} {optimised:?}");
}

#[test]
fn the_arena_is_not_held_through_a_call_that_allocates() {
    // All that a stage passes on is its own arguments and one cell, so it holds nothing during its call.
    let stage = |number: usize, call: &str| {
        format!(
            "func.func private @stage{number}(%w: !matrix, %seed: f32) -> f32 {{
               %c1 = arith.constant 1 : index
               %start = tensor.splat %seed : !matrix
               %square = linalg.matmul ins(%w, %w : !matrix, !matrix) outs(%start : !matrix) -> !matrix
               %cube = linalg.matmul ins(%square, %w : !matrix, !matrix) outs(%start : !matrix) -> !matrix
               %cell = tensor.extract %cube[%c1, %c1] : !matrix
               %last = {call}
               return %last : f32
             }}\n"
        )
    };
    let source = |depth: usize| {
        let calling = |number| stage(number, &format!("call @stage{}(%w, %cell) : (!matrix, f32) -> f32", number + 1));
        let stages: String = (0..depth).map(calling).collect();
        let ending = "%last = call @stage0(%w, %zero) : (!matrix, f32) -> f32
            %result = tensor.splat %last : !matrix
            return %result : !matrix";
        types(STATIC) + &stages + &stage(depth, "arith.negf %cell : f32") + &chain(STATIC, "", 0, ending)
    };
    let [shallow, deep] = [0, 8].map(|depth| footprint(&source(depth), "-O2"));
    assert!(shallow.heap >= MATRIX_BYTES && deep.heap <= shallow.heap + KIB, "{shallow:?} {deep:?}");
}
