//! Our functions and LLVM's call each other, with no wrapper between them.
//!
//! Both compile one module. For each signature it has a function that returns its arguments in
//! reverse, and one that calls such a function on values from memory and stores the results.

use std::fmt::Write;

use crate::{EMULATED, Workshop, sample, upstream};

/// The counts lie on both sides of each target's limits.
const SCALARS: &[(&[&str], &[usize])] = &[
    (&["i64"], &[2, 3, 4, 5, 8, 9]),
    (&["f64"], &[2, 3, 4, 5, 8, 9, 18]),
    (&["f32", "f64"], &[2, 5]),
    (&["f16"], &[1, 2, 3, 4, 5, 10]),
    (&["i128"], &[1, 2, 5]),
    (&["i64", "i128"], &[1, 4]),
    (&["i1", "i8", "i24"], &[1, 4]),
    (&["i16", "f32", "i32"], &[1, 2, 9]),
    (&["vector<2xf32>"], &[1]),
    (&["vector<4xf32>"], &[1, 2, 3, 4, 5, 9]),
    (&["vector<16xf32>"], &[1]),
    (&["vector<3xf64>"], &[1]),
];

/// LLVM passes these through memory on riscv64.
const INTEGER_VECTORS: &[(&[&str], &[usize])] = &[
    (&["vector<4xi32>", "f64", "i64"], &[1, 2]),
    (&["vector<2xi64>", "i32"], &[3]),
    (&["vector<4xi8>", "vector<2xi16>"], &[1]),
    (&["vector<8xi8>", "vector<3xi32>"], &[1]),
    (&["vector<3xi16>"], &[1]),
    (&["vector<5xi16>", "vector<4xf16>"], &[1]),
    (&["vector<32xi8>"], &[1]),
    (&["vector<4xi1>", "vector<16xi1>"], &[1]),
    (&["vector<3xi1>"], &[1]),
];

#[test]
#[ignore = "needs MLIR, LLVM, qemu and cross compilers"]
fn calls_in_both_directions() {
    for (platform, llc_flags) in
        EMULATED.into_iter().zip(["-mcpu=x86-64", "-mcpu=generic", "-mattr=+m,+a,+f,+d,+c", "-mcpu=z14"])
    {
        let (shop, triple) = (Workshop::new(platform), platform.flags[1]);
        let rows = SCALARS.iter().chain(if triple.starts_with("riscv64") { &[] } else { INTEGER_VECTORS });
        let signatures: Vec<_> =
            rows.flat_map(|(types, counts)| counts.iter().map(|&count| types.repeat(count))).collect();
        let module = |side| {
            signatures.iter().enumerate().map(|(number, types)| functions(side, number, types)).collect::<String>()
        };
        let ours = shop.compile(&shop.write("ours.mlir", &module("ours")), &[]);

        let theirs = shop.path("theirs.o");
        upstream::compile_with_llc(&module("llvm"), &[llc_flags, "-mtriple", triple], &theirs).unwrap();

        let cases =
            signatures.iter().enumerate().map(|(number, types)| format!("CASE({number}, \"{}\")", types.join(" ")));
        let cases = format!("-DCASES={}", cases.collect::<String>());
        let program = shop.link("program", &[&sample("mixed.c"), &ours, &theirs], &[cases]);
        assert_eq!(shop.run(&program), format!("tried {}\n", signatures.len()), "{triple}");
    }
}

fn functions(side: &str, number: usize, types: &[&str]) -> String {
    let list = |item: &dyn Fn(usize) -> String, reversed: bool| {
        let position = |at| if reversed { types.len() - 1 - at } else { at };
        (0..types.len()).map(|at| item(position(at))).collect::<Vec<_>>().join(", ")
    };
    let [takes, gives] = [false, true].map(|reversed| list(&|at| types[at].into(), reversed));
    let [args, reversed_args] = [false, true].map(|reversed| list(&|at| format!("%a{at}"), reversed));
    let (params, results) = (list(&|at| format!("%a{at}: {}", types[at]), false), list(&|at| format!("%r{at}"), true));
    let (mut loads, mut stores) = (String::new(), String::new());
    for (at, ty) in types.iter().enumerate() {
        // Memory holds only whole bytes.
        let stored = if *ty == "i24" || *ty == "i1" { "i32".into() } else { ty.replace("xi1>", "xi8>") };
        let [narrow, widen] = if stored == *ty { ["bitcast"; 2] } else { ["trunci", "extui"] };
        _ = writeln!(
            loads,
            "%p{at} = llvm.getelementptr %cells[{}] : (!llvm.ptr) -> !llvm.ptr, i8
             %in{at} = llvm.load %p{at} : !llvm.ptr -> {stored}
             %a{at} = arith.{narrow} %in{at} : {stored} to {ty}",
            at * 64
        );
        _ = writeln!(
            stores,
            "%out{at} = arith.{widen} %r{at} : {ty} to {stored}
             llvm.store %out{at}, %p{at} : {stored}, !llvm.ptr"
        );
    }
    format!(
        "func.func @{side}_echo{number}({params}) -> ({gives}) {{ return {reversed_args} : {gives} }}
         func.func @{side}_call{number}(%echo: ({takes}) -> ({gives}), %cells: !llvm.ptr) {{
           {loads} {results} = call_indirect %echo({args}) : ({takes}) -> ({gives})
           {stores} return
         }}\n"
    )
}
