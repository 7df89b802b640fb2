//! Follows the advice of messages and of the manual, on the programs in `recipes/`.

use crate::Shell;

const MODELS: &str = include_str!("../../docs/models.md");

/// With a copy of `recipes/`, and MLIR's tool under its own name.
fn prepared() -> Shell {
    let shell = Shell::new();
    shell.run("cp \"$ROOT\"/tests/usage/recipes/* .; mkdir bin");
    shell.run("printf '#!/bin/sh\\nexec mlir-opt-22 \"$@\"\\n' > bin/mlir-opt; chmod +x bin/mlir-opt");
    shell
}

/// Does what each message says until the file compiles, and gives what it prints when it runs with `flags`.
#[track_caller]
fn follow_advice(shell: &Shell, file: &str, flags: &str) -> String {
    shell.run(&format!("cp {file} FILE"));
    let mut followed = Vec::new();
    loop {
        let output = shell.output(&format!("memrefc run FILE {flags}"));
        let said = String::from_utf8_lossy(&output.stderr);
        if output.status.success() {
            assert!(!followed.is_empty(), "{file} needs no advice");
            return String::from_utf8_lossy(&output.stdout).into_owned();
        }
        let recipe = said.lines().next().and_then(|heading| heading.split_once(" first: "));
        let recipe = recipe.unwrap_or_else(|| panic!("after {followed:?}, there is no advice in\n{said}")).1;
        assert!(!followed.iter().any(|earlier| earlier == recipe), "the advice is repeated in\n{said}");
        assert!(is_in_manual(recipe), "the manual lacks `{recipe}`");
        let files = if recipe.contains("FILE") { "" } else { "FILE -o FILE.mlir" };
        shell.run(&format!("PATH=$PWD/bin:$PATH; {recipe} {files}; mv FILE.mlir FILE"));
        followed.push(recipe.to_owned());
    }
}

/// Lowers `file` with the one command under `heading`, and gives what it prints when it runs.
fn follow_manual(shell: &Shell, heading: &str, file: &str) -> String {
    shell.run(&format!("PATH=$PWD/bin:$PATH; {} {file} | memrefc run -", commands_of(section(heading))))
}

/// The manual breaks a long command into lines, and a pipe into two commands.
fn is_in_manual(recipe: &str) -> bool {
    let bare = |text: &str| text.replace("model.onnx", "FILE").replace(char::is_whitespace, "");
    recipe.split('|').all(|command| bare(MODELS).contains(bare(command).trim_end_matches("-oFILE.mlir")))
}

/// The text under a heading of `docs/models.md`.
fn section(heading: &str) -> &'static str {
    let (_, rest) = MODELS.split_once(&format!("### {heading}\n")).unwrap();
    rest.split("\n##").next().unwrap()
}

fn python_of(section: &str) -> &str {
    section.split("```").find_map(|block| block.strip_prefix("python\n")).unwrap()
}

/// The indented lines, but for those that install what CI has installed already.
fn commands_of(section: &str) -> String {
    let lines = section.lines().filter_map(|line| line.strip_prefix("    "));
    lines.filter(|line| !line.starts_with("pip ")).collect::<Vec<_>>().join("\n")
}

/// Runs `script` after the definitions of a module in `recipes/`.
fn run_python(shell: &Shell, module: &str, script: &str) {
    shell.write("script.py", format!("from {module} import *\n{script}"));
    shell.run("python3 script.py");
}

const ALL_CLOSE: &str = "python3 -c 'import numpy as np
np.testing.assert_allclose(np.load(\"y.npy\"), np.load(\"expected.npy\"), rtol=1e-4, atol=1e-5, strict=True)'";

const FILES: &str = "--input x.npy --output y.npy";

#[test]
#[ignore = "needs MLIR 22"]
fn tosa() {
    let shell = prepared();
    let expected = "[[14.0, -4.0],\n [20.0, -6.0]]\n[[[[7],\n   [9]]]]\n9\n[210.0]\n";
    assert_eq!(follow_advice(&shell, "tosa.mlir", ""), expected);
    assert_eq!(follow_manual(&shell, "TOSA", "tosa.mlir"), expected);
}

#[test]
#[ignore = "needs MLIR 22"]
fn sparse() {
    let printed = follow_advice(&prepared(), "sparse.mlir", "");
    assert_eq!(printed, "[7.0, 9.0, 4.0]\n[[0.0, 5.0, 12.0],\n [0.0, 0.0, 18.0],\n [0.0, 20.0, 0.0]]\n");
}

/// With the flag that the manual adds for a caller from outside.
#[test]
#[ignore = "needs MLIR 22 and NumPy"]
fn sparse_argument() {
    let shell = prepared();
    let recipe = String::from_utf8(shell.output("memrefc sparse_argument.mlir").stderr).unwrap();
    let (_, passes) = recipe.lines().next().unwrap().split_once("first: mlir-opt").unwrap();
    assert!(MODELS.contains("`--sparse-assembler`"));
    shell.run(&format!("mlir-opt-22 --sparse-assembler {passes} sparse_argument.mlir -o model.mlir"));
    let arrays = "[0, 2, 3], [0, 2, 1], float32([1, 2, 3]), float32([1, 2, 3])";
    run_python(&shell, "numpy", &format!("for name, array in zip('pcvx', [{arrays}]): save(name, array)"));
    let printed = shell.run("memrefc run model.mlir --input p.npy --input c.npy --input v.npy --input x.npy");
    assert_eq!(printed, "[7.0, 6.0]\n");
}

#[test]
#[ignore = "needs MLIR 22"]
fn bytecode() {
    let shell = prepared();
    shell.write("answer.mlir", crate::ANSWER);
    shell.run("mlir-opt-22 answer.mlir --emit-bytecode -o answer.mlirbc");
    assert_eq!(follow_advice(&shell, "answer.mlirbc", "-e answer"), "42\n");
}

#[test]
#[ignore = "needs JAX"]
fn jax() {
    let shell = prepared();
    run_python(&shell, "jax_model", &format!("{}\nsave_other_forms()", python_of(section("JAX"))));
    for file in ["model.mlir", "symbolic.mlir"] {
        shell.run(&format!("memrefc run {file} {FILES}; {ALL_CLOSE}; rm y.npy"));
    }
    for file in ["model.mlirbc", "artifact.mlirbc"] {
        follow_advice(&shell, file, FILES);
        shell.run(&format!("{ALL_CLOSE}; rm y.npy"));
    }
}

#[test]
#[ignore = "needs ONNX and IREE's compiler"]
fn onnx() {
    let shell = prepared();
    let flags = format!("-e main_graph {FILES}");
    shell.run("python3 onnx_model.py");
    shell.run(&commands_of(section("ONNX")));
    shell.run(&format!("memrefc run model.mlir {flags}; {ALL_CLOSE}"));
    for file in ["model.onnx", "imported.mlir"] {
        shell.run("rm y.npy");
        follow_advice(&shell, file, &flags);
        shell.run(ALL_CLOSE);
    }
    follow_advice(&shell, "beyond_linalg.onnx", &flags);
    shell.run(&format!("mv beyond_linalg.npy expected.npy; {ALL_CLOSE}"));
}

#[test]
#[ignore = "needs IREE's compiler"]
fn fft() {
    let shell = prepared();
    let expected = "[4.0, 2.0]\n";
    assert_eq!(follow_advice(&shell, "fft.mlir", ""), expected);
    assert_eq!(follow_manual(&shell, "What a front end does not turn into linalg", "fft.mlir"), expected);
}

#[test]
#[ignore = "needs PyTorch and torch-mlir"]
fn pytorch() {
    let shell = prepared();
    run_python(&shell, "torch_model", python_of(section("PyTorch")));
    shell.run(&format!("memrefc run model.mlir {FILES}; {ALL_CLOSE}"));
}

#[test]
#[ignore = "needs PyTorch, torch-mlir and transformers"]
fn pytorch_transformers() {
    let shell = prepared();
    run_python(&shell, "transformers_model", python_of(section("Transformers")));
    shell.run(&format!("memrefc run model.mlir {FILES}; {ALL_CLOSE}"));
}
