//! `memrefc::compile` and `memrefc::Build`.

use memrefc::{Build, ErrorKind, Options, compile};

use crate::{ANSWER, Shell};

#[test]
fn gives_the_bytes_of_the_command() {
    let shell = Shell::with("in.mlir", ANSWER);
    shell.run("memrefc in.mlir -O0 -g --target s390x-linux-gnu --header in.h");
    let options = Options::new().optimize(false).debug_info(true).file_name("in.mlir").target("s390x-linux-gnu");
    let object = compile(ANSWER, &options.c_wrappers(true)).unwrap();
    assert!(object.bytes() == shell.read("in.o") && object.c_header().as_bytes() == shell.read("in.h"));
}

#[test]
fn writes_a_shared_library() {
    let shell = Shell::with("main.c", "int answer(void); int main(void) { return answer() != 42; }");
    memrefc::write_shared_library(ANSWER, &Options::new(), &shell.path("answer.so"), None).unwrap();
    shell.run("cc main.c ./answer.so; LD_LIBRARY_PATH=. DYLD_LIBRARY_PATH=. ./a.out");
    let failed = memrefc::write_shared_library(ANSWER, &Options::new(), &shell.path("b.so"), Some("false".as_ref()));
    assert_eq!((failed.unwrap_err().kind(), &*shell.listing()), (ErrorKind::Io, "a.out answer.so main.c"));
}

#[test]
fn errors_have_a_kind() {
    let kind = |source: &str, options: Options| compile(source, &options).unwrap_err().kind();
    assert_eq!(kind("func.func", Options::new()), ErrorKind::Invalid);
    assert_eq!(kind("func.func @f(%x: f80) { return }", Options::new()), ErrorKind::Unsupported);
    assert_eq!(kind(ANSWER, Options::new().cpu("z80")), ErrorKind::Invalid);
    assert_eq!(kind(ANSWER, Options::new().index_bits(16)), ErrorKind::Invalid);
}

#[test]
fn compiles_on_many_threads_with_small_stacks() {
    let nest = format!("func.func @f(%c: i1) {{ {} {} return }}", "scf.if %c {".repeat(150), "}".repeat(150));
    let work = || compile(&nest, &Options::new()).unwrap().bytes().to_vec();
    std::thread::scope(|scope| {
        let threads = [(); 4].map(|()| std::thread::Builder::new().stack_size(128 << 10).spawn_scoped(scope, work));
        threads.into_iter().for_each(|thread| assert!(thread.unwrap().join().unwrap() == work()));
    });
}

#[test]
fn the_files_of_a_build_may_share_a_name_but_no_export() {
    let shell = Shell::new();
    shell.run("mkdir a b");
    shell.write("a/k.mlir", ANSWER);
    shell.write("b/k.mlir", ANSWER.replace("answer", "other").replace("42", "7"));
    shell.write("main.c", "int answer(void), other(void);\nint main(void) { return answer() != 6 * other(); }");
    let build = Build::new().out_dir(shell.path("")).file(shell.path("a/k.mlir")).file(shell.path("b/k.mlir"));
    build.compile("k").unwrap();
    shell.run("cc main.c libk.a -o main; ./main");

    shell.write("b/k.mlir", ANSWER);
    let message = build.compile("k").unwrap_err().to_string();
    assert!(["a/k.mlir", "b/k.mlir", "both export `@answer`"].iter().all(|part| message.contains(part)), "{message}");
}

#[test]
#[cfg(all(target_arch = "x86_64", target_os = "linux"))]
fn a_build_has_the_variants_of_its_kernels() {
    let shell = Shell::new();
    Build::new().out_dir(shell.path("")).file("tests/targets/variants.mlir").compile("k").unwrap();
    shell.run("cc \"$ROOT/tests/targets/variants.c\" libk.a -o main; grep -q kernel0.avx512 main");
    assert_eq!(shell.run("./main"), shell.run("MEMREFC_CPU=x86-64 ./main"));
}

#[test]
fn a_failed_build_says_why_and_writes_nothing() {
    let shell = Shell::with("bad.mlir", "\nfunc.func");
    let build = || Build::new().out_dir(shell.path(""));
    assert_eq!(build().file(shell.path("bad.mlir")).compile("k").unwrap_err().line(), Some(2));
    assert_eq!(build().file(shell.path("absent.mlir")).compile("k").unwrap_err().kind(), ErrorKind::Io);
    assert!(build().compile("k").unwrap_err().message().contains("no file"));
    assert!(build().compile("../k").unwrap_err().message().contains("name"));
    assert_eq!(shell.listing(), "bad.mlir");
}
