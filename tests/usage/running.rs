//! `memrefc run`, on the functions of `running.mlir`.

use std::os::unix::process::ExitStatusExt;

use npyz::{DType, NpyFile, Order, WriteOptions, WriterBuilder};

use crate::Shell;

const ROWS: [f32; 6] = [1.0, 2.0, 3.0, 4.0, 5.0, 6.0];

fn npy(dtype: &str, order: Order, shape: &[u64], elements: &[f32]) -> Vec<u8> {
    let (mut file, dtype) = (Vec::new(), DType::Plain(dtype.parse().unwrap()));
    let mut writer = WriteOptions::new().order(order).dtype(dtype).shape(shape).writer(&mut file).begin_nd().unwrap();
    writer.extend(elements.iter().copied()).unwrap();
    writer.finish().unwrap();
    file
}

/// With `f.mlir`, and `x.npy`, which is `ROWS` in two rows.
fn prepared() -> Shell {
    let shell = Shell::with("f.mlir", include_str!("running.mlir"));
    shell.write("x.npy", npy("<f4", Order::C, &[2, 3], &ROWS));
    shell
}

#[test]
fn any_order_of_elements_and_bytes_gives_the_same_results() {
    let shell = prepared();
    shell.write("big.npy", npy(">f4", Order::C, &[2, 3], &ROWS));
    shell.write("fortran.npy", npy("<f4", Order::Fortran, &[2, 3], &[1.0, 4.0, 2.0, 5.0, 3.0, 6.0]));
    for flags in ["x.npy", "big.npy", "fortran.npy", "x.npy -O0", "x.npy --index-bits 32"] {
        let printed = shell.run(&format!("memrefc run f.mlir -e scale --input {flags} --input -0.5"));
        assert_eq!(printed, "[[-0.5, -1.0, -1.5],\n [-2.0, -2.5, -3.0]]\n2\n");
    }
    assert_eq!(shell.listing(), "big.npy f.mlir fortran.npy x.npy");
}

#[test]
fn writes_each_result() {
    let shell = prepared();
    assert_eq!(shell.run("memrefc run f.mlir -e scale --input x.npy --input 2 --output y.npy --output n.npy"), "");
    let [scaled, rows] = ["y.npy", "n.npy"].map(|name| NpyFile::new(std::io::Cursor::new(shell.read(name))).unwrap());
    assert_eq!((scaled.shape(), rows.shape()), (&[2, 3][..], &[][..]));
    assert_eq!(scaled.into_vec::<f32>().unwrap(), ROWS.map(|element| 2.0 * element));
    assert_eq!(rows.into_vec::<i64>().unwrap(), [2]);
}

#[test]
fn small_floats_are_plain_bytes_in_files() {
    let ty = "memref<2xf6E2M3FN>";
    let shell = Shell::with("f.mlir", format!("func.func @main(%x: {ty}) -> {ty} {{ return %x : {ty} }}"));
    let mut bytes = Vec::new();
    let mut writer = WriteOptions::new().default_dtype().shape(&[2]).writer(&mut bytes).begin_nd().unwrap();
    writer.extend([0x01_u8, 0x3f]).unwrap();
    writer.finish().unwrap();
    shell.write("bits.npy", bytes);
    shell.run("memrefc run f.mlir --input bits.npy --output plain.npy");
    assert_eq!(shell.run("memrefc run f.mlir --input plain.npy"), "[0.125, -7.5]\n");
}

#[test]
fn passes_any_layout_and_rank() {
    let shell = prepared();
    shell.write("empty.npy", npy("<f4", Order::C, &[0, 3], &[]));
    shell.write("zeros.npy", npy("<f4", Order::C, &[2, 3], &[0.0; 6]));
    assert_eq!(shell.run("memrefc run f.mlir -e upside_down --input x.npy"), "[[4.0, 6.0],\n [1.0, 3.0]]\n");
    assert_eq!(shell.run("memrefc run f.mlir -e scale --input empty.npy --input 1"), "[]\n0\n");
    assert_eq!(shell.run("memrefc run f.mlir -e unranked --input 7"), "7.0\n0\n");
    shell.run("memrefc run f.mlir -e copy --input x.npy --input 0 --input zeros.npy --output y.npy");
    assert_eq!(shell.run("memrefc run f.mlir -e unranked --input y.npy"), "[[1.0, 2.0, 3.0],\n [4.0, 5.0, 6.0]]\n2\n");
}

#[test]
fn takes_numbers_of_each_type() {
    let inputs = ["true", "255", "18446744073709551615", "0.5", "-inf", "1e-300"].map(|text| format!("--input {text}"));
    let printed = prepared().run(&format!("memrefc run f.mlir -e scalars {}", inputs.join(" ")));
    assert_eq!(printed, "true\n-1\n18446744073709551615\n0.5\n-inf\n1e-300\n");
}

#[test]
fn a_number_has_to_fit_its_type() {
    let types = [
        ("i1", "0 1 true", "2 -1 0.5"),
        ("i8", "-128 255", "-129 256 1.5 1e2 true"),
        ("si8", "-128 127", "-129 128"),
        ("ui8", "0 255", "-1 256"),
        ("si16", "-32768 32767", "32768"),
        ("i32", "-2147483648 4294967295", "-2147483649 4294967296"),
        ("si64", "9223372036854775807", "9223372036854775808 1000000000000000000000000000000000000000000"),
        ("index", "-2147483648 2147483647", "-2147483649 2147483648"),
        ("f16", "65519 6e-8 0e-99", "65520 -1e5 1e-8 true"),
        ("bf16", "3e38", "3.4e38"),
        ("f8E4M3FN", "464 0.001 nan", "465 inf 0.0009"),
        ("f8E8M0FNU", "3 1e-38", "0 -1 1e-40"),
        ("f4E2M1FN", "-6.9 0", "7 nan"),
        ("f32", "3.4028235e38 1e-45 -inf nan", "3.5e38 1e-46"),
        ("f64", "1e308", "1e309 1e-400"),
    ];
    for (ty, fitting, unfit) in types {
        let parameters = fitting.split(' ').enumerate().map(|(number, _)| format!("%x{number}: {ty}"));
        let parameters = parameters.collect::<Vec<_>>().join(", ");
        let source = format!("func.func @all({parameters}) {{ return }}\nfunc.func @one(%x: {ty}) {{ return }}");
        let shell = Shell::with("f.mlir", source);
        shell.run(&format!("memrefc run f.mlir --index-bits 32 -e all --input {}", fitting.replace(' ', " --input ")));
        for number in unfit.split(' ') {
            let command = format!("memrefc run f.mlir --index-bits 32 -e one --input {number}");
            shell.refuses(&command, &format!("`{number}` is not a value of `{ty}`"));
        }
    }
}

#[test]
fn elements_that_share_a_cell_have_to_be_equal() {
    let shell = prepared();
    shell.write("g.mlir", "func.func @main(%x: memref<2x3xf32, strided<[0, 1]>>) { return }");
    shell.write("twice.npy", npy("<f4", Order::C, &[2, 3], &ROWS[..3].repeat(2)));
    shell.run("memrefc run g.mlir --input twice.npy");
    shell.refuses("memrefc run g.mlir --input x.npy", "`x.npy` cannot be put in that layout");
}

#[test]
fn says_what_was_expected_and_what_was_given() {
    let shell = prepared();
    shell.write("tall.npy", npy("<f4", Order::C, &[3, 2], &ROWS));
    shell.write("cut.npy", shell.read("x.npy").split_last().unwrap().1);
    shell.write("all.npz", b"PK\x03\x04 arr_0.npy");
    shell.write("x.pkl", b"\x80\x04\x95");
    for (flags, message) in [
        ("scale", "`@scale` has 2 arguments, but --input is given 0 times"),
        ("scale --input x.npy --input 1 --output y.npy", "has 2 results, but --output is given 1 time"),
        ("crash --output y.npy", "has no result and 0 memrefs"),
        ("scale --input tall.npy --input 1", "takes `memref<?x3xf32>` as argument 0, but `tall.npy` holds `3x2xf32`"),
        ("scale --input 1 --input 1", "as argument 0, but `1` is a single `f32`"),
        ("scale --input x.npy --input x.npy", "takes `f32` as argument 1, but `x.npy` holds `2x3xf32`"),
        ("same --input x.npy --input 1 --input 1 --input 1", "takes `memref<?xi1>` as argument 0"),
        ("copy --input x.npy --input 256 --input x.npy", "`256` is not a value of `i8`"),
        ("unranked --input cut.npy", "cannot read `cut.npy` as a NumPy file"),
        ("unranked --input f.mlir", "cannot read `f.mlir` as a NumPy file"),
        ("unranked --input all.npz", "it is a NumPy .npz archive. Write each argument to a file of its own"),
        ("unranked --input x.pkl", "it is a Python pickle"),
        ("scale --input x.npy --input 1,5", "`1,5` is neither a decimal number nor a file"),
        ("absent", "no function `@absent`"),
    ] {
        shell.refuses(&format!("memrefc run f.mlir -e {flags}"), message);
    }
}

#[test]
fn passes_on_how_the_program_ended() {
    let shell = prepared();
    assert_eq!(shell.output("memrefc run f.mlir -e leave --input 3 --output y.npy").status.code(), Some(3));
    assert_eq!(shell.output("ulimit -c 0; exec memrefc run f.mlir -e crash").status.signal(), Some(6));
    shell.refuses("memrefc run f.mlir -e leave --input 0 --output y.npy", "ended without giving its results");
    assert_eq!(shell.listing(), "f.mlir x.npy");
}

#[test]
fn a_crash_is_told_from_one_of_the_compiler() {
    let source = "func.func private @raise(i32) -> i32
        func.func @main(%signal: i32) {
          %status = call @raise(%signal) : (i32) -> i32
          return
        }";
    let output = Shell::with("f.mlir", source).output("ulimit -c 0; exec memrefc run f.mlir --input 11");
    assert_eq!(output.status.signal(), Some(11));
    assert!(output.stderr.starts_with(b"note: the compiled program crashed"));
}

#[test]
fn a_full_stack_is_a_crash_too() {
    let source = "func.func @main() {\n call @main() : () -> ()\n return\n}";
    let output = Shell::with("f.mlir", source).output("ulimit -c 0; exec memrefc run f.mlir -O0");
    assert_eq!(output.status.signal(), Some(11));
    assert!(output.stderr.starts_with(b"note: the compiled program crashed"));
}

#[test]
fn a_closed_pipe_ends_the_program() {
    let source = "func.func @main(%x: i32) {
          cf.br ^again
        ^again:
          vector.print %x : i32
          cf.br ^again
        }";
    let shell = Shell::with("f.mlir", source);
    assert_eq!(shell.run("(memrefc run f.mlir --input 7 || echo $? > status) | head -1; cat status"), "7\n141\n");
}

#[test]
fn needs_no_other_program_and_no_temporary_file() {
    let source = "func.func @main(%x: f64) -> f64 {
          vector.print %x : f64
          %y = math.cbrt %x : f64
          return %y : f64
        }";
    let line = "program=$(command -v memrefc); PATH=absent TMPDIR=absent $program run f.mlir --input 8 --parallel";
    assert_eq!(Shell::with("f.mlir", source).run(&format!("{line} --linker absent")), "8\n2.0\n");
}

#[test]
fn prints_a_lone_result_as_an_executable_does() {
    for (value, ty) in [("-7", "i32"), ("-5000000000", "i64"), ("3", "index"), ("1.5e-7", "f32")] {
        let source = format!("func.func @main() -> {ty} {{ %x = arith.constant {value} : {ty} return %x : {ty} }}");
        let shell = Shell::with("f.mlir", source);
        assert_eq!(shell.run("memrefc run f.mlir"), shell.run("memrefc f.mlir --emit exe; ./f"));
    }
}

#[test]
fn shared_libraries_define_what_is_declared() {
    let source = "func.func private @twice(i32) -> i32
        func.func private @printI64(i64)
        memref.global @base : memref<i32>
        func.func @main() -> i32 {
          %wide = arith.constant 5 : i64
          call @printI64(%wide) : (i64) -> ()
          %global = memref.get_global @base : memref<i32>
          %x = memref.load %global[] : memref<i32>
          %y = call @twice(%x) : (i32) -> i32
          return %y : i32
        }";
    let shell = Shell::with("f.mlir", source);
    shell.write("a.c", "int base = 21; int twice(int x) { return 2 * x; }");
    shell.write("b.c", "#include <stdio.h>\nint base = 1; void printI64(long x) { printf(\"<%ld>\", x); }");
    shell.run("for name in a b; do cc -shared -fPIC $name.c -o $name.so; done");
    assert_eq!(shell.run("memrefc run f.mlir --shared-libs a.so"), "542\n");
    assert_eq!(shell.run("memrefc run f.mlir --shared-libs=a.so,b.so"), "<5>42\n");
    assert_eq!(shell.run("memrefc run f.mlir --shared-libs b.so --shared-libs a.so"), "<5>2\n");
    shell.refuses("memrefc run f.mlir --shared-libs b.so", "f.mlir:4:9: error: `twice` is not defined");
    shell.refuses("memrefc run f.mlir --shared-libs a.c", "cannot load the shared library");
}

#[test]
fn destructors_run_after_a_return_and_after_exit() {
    let shell = Shell::with("f.mlir", include_str!("hooks.mlir"));
    shell.write("note.c", "#include <stdio.h>\nvoid note(int step) { printf(\"%d \", step); }");
    shell.run("cc -shared -fPIC note.c -o note.so");
    assert_eq!(shell.run("memrefc run f.mlir --shared-libs note.so -e stay"), "1 2 3 4 5 6 7 ");
    assert_eq!(shell.run("memrefc run f.mlir --shared-libs note.so -e leave || echo $?"), "1 2 3 4 5 6 7 3\n");
}

#[test]
#[ignore = "needs NumPy"]
fn numpy_gets_back_what_it_saved() {
    let shell = prepared();
    let arrays = "import numpy as np
arrays = [np.array([True, False]), np.arange(-3, 3, dtype='>i2').reshape(2, 3).T, np.float16([0.1]), np.array(1 - 2j, '>c16')]";
    shell.write("save.py", format!("{arrays}\nfor n, a in enumerate(arrays): np.save(f'in{{n}}', a)"));
    shell.write(
        "load.py",
        format!("{arrays}\nprint([np.array_equal(np.load(f'out{{n}}.npy'), a) for n, a in enumerate(arrays)])"),
    );
    let flags: String = (0..4).map(|number| format!(" --input in{number}.npy --output out{number}.npy")).collect();
    let printed = shell.run(&format!("python3 save.py; memrefc run f.mlir -e same{flags}; python3 load.py"));
    assert_eq!(printed, "[True, True, True, True]\n");
}
