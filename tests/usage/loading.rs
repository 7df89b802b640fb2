//! `memrefc::load`, on the functions of `loading.mlir`.

use std::ffi::c_void;

use memrefc::{ErrorKind, Function, Loaded, Options, Ownership, ValueType};

use crate::{ANSWER, Shell};

const SOURCE: &str = include_str!("loading.mlir");

#[repr(C)]
#[derive(Default)]
struct Descriptor {
    allocated: usize,
    aligned: usize,
    offset: i64,
    size: usize,
    stride: i64,
}

fn load(source: &str, options: &Options) -> Result<Loaded, memrefc::Error> {
    // SAFETY: the tests' sources are sound.
    unsafe { memrefc::load(source, options) }
}

fn function<'l>(loaded: &'l Loaded, name: &str) -> &'l Function {
    loaded.functions().iter().find(|function| function.name == name).unwrap()
}

fn call<R: Default>(loaded: &Loaded, name: &str, argument: i64) -> Result<R, String> {
    let mut result = R::default();
    // SAFETY: each caller names a function of these types.
    unsafe { function(loaded, name).call(&[(&raw const argument).cast()], &[(&raw mut result).cast()]) }?;
    Ok(result)
}

fn squares(loaded: &Loaded, numbers: &[f32]) -> Vec<f32> {
    let aligned = numbers.as_ptr().expose_provenance();
    let argument = Descriptor { aligned, size: numbers.len(), stride: 1, ..Descriptor::default() };
    let (mut result, mut size) = (Descriptor::default(), 0_usize);
    let results = [(&raw mut result).cast(), (&raw mut size).cast()];
    // SAFETY: those are the function's types, and its result is a new buffer.
    unsafe {
        function(loaded, "squares").call(&[(&raw const argument).cast()], &results).unwrap();
        let squares = std::slice::from_raw_parts(result.aligned as *const f32, size).to_vec();
        loaded.deallocator()(result.allocated as *mut c_void);
        squares
    }
}

#[test]
fn describes_what_is_public() {
    let loaded = load(SOURCE, &Options::new().index_bits(32)).unwrap();
    let names: Vec<_> = loaded.functions().iter().map(|function| &*function.name).collect();
    assert_eq!((names, loaded.index_bytes()), (vec!["add", "squares", "kinds", "pick"], 4));

    let squares = function(&loaded, "squares");
    assert_eq!(squares.stated_type, "(tensor<?xf32>) -> (tensor<?xf32>, index)");
    assert_eq!((&*squares.arguments[0].stated_type, squares.arguments[0].is_only_read), ("tensor<?xf32>", true));
    assert!(matches!(squares.results[0].ty, ValueType::MemRef { strides: None, offset: Some(0), .. }));
    assert_eq!(squares.results[0].ownership, Ownership::Fresh);
    assert!(matches!(&squares.results[1].ty, ValueType::Scalar(index) if index.name == "index" && index.bytes == 4));

    let kinds = function(&loaded, "kinds");
    let types: Vec<_> = kinds.arguments.iter().map(|argument| &argument.ty).collect();
    let ValueType::MemRef { element, sizes, strides, offset } = types[0] else { panic!("{types:?}") };
    assert_eq!((&*element.name, element.bytes), ("bf16", 2));
    assert_eq!((sizes, strides, offset), (&vec![None, Some(4)], &Some(vec![None, Some(1)]), &None));
    assert!(matches!(types[1], ValueType::UnrankedMemRef(element) if element.name == "ui8"));
    assert!(matches!(types[2], ValueType::Scalar(element) if element.name == "complex<f32>" && element.bytes == 8));
    assert_eq!((types[3], kinds.results[0].ownership), (&ValueType::Other, Ownership::Borrowed));
}

#[test]
fn each_load_has_its_own_globals() {
    let [one, other] = [true, false].map(|optimize| load(SOURCE, &Options::new().optimize(optimize)).unwrap());
    let [table, total] = one.globals() else { panic!("{one:?}") };
    assert_eq!((&*table.name, table.is_constant, &*total.name, total.is_constant), ("table", true, "total", false));
    assert_eq!(total.address().addr() % 16384, 0);
    assert_eq!((call(&one, "add", 2), call(&other, "add", 3)), (Ok(42_i64), Ok(43_i64)));
    // SAFETY: those are their types.
    let values = unsafe { (*table.address().cast::<[i16; 3]>(), *total.address().cast::<i64>()) };
    assert_eq!(values, ([1, 2, 3], 42));
}

#[test]
fn a_failed_check_returns_its_message() {
    let loaded = load(SOURCE, &Options::new()).unwrap();
    assert_eq!(call::<i16>(&loaded, "pick", 1), Err("100% wrong: %lld".into()));
    assert_eq!(call(&loaded, "pick", 2), Ok(3_i16));

    let loaded = load(SOURCE, &Options::new().check_bounds(true).file_name("5%.mlir")).unwrap();
    let message = call::<i16>(&loaded, "pick", -7).unwrap_err();
    assert!(message.starts_with("5%.mlir:") && message.contains("-7") && message.ends_with('3'), "{message}");
}

#[test]
fn errors_have_a_kind() {
    let error =
        load("func.func private @absent()\nfunc.func @f() { call @absent() : () -> () return }", &Options::new());
    assert_eq!(error.map(drop).map_err(|error| (error.kind(), error.line())), Err((ErrorKind::Invalid, Some(2))));
    let kind = |options: Options| load(ANSWER, &options).unwrap_err().kind();
    assert_eq!(kind(Options::new().target("s390x-linux-gnu")), ErrorKind::Invalid);
    assert_eq!(kind(Options::new().shared_library("absent.so")), ErrorKind::Io);
}

#[test]
fn a_weak_import_may_be_absent() {
    let source = "llvm.func extern_weak @absent()
        llvm.func @address(%unused: i64) -> i64 {
          %pointer = llvm.mlir.addressof @absent : !llvm.ptr
          %number = llvm.ptrtoint %pointer : !llvm.ptr to i64
          llvm.return %number : i64
        }";
    assert_eq!(call(&load(source, &Options::new()).unwrap(), "address", 0), Ok(0_i64));
}

#[test]
fn globals_may_lie_beyond_the_reach_of_relative_addresses() {
    let source = r#"memref.global @large : memref<3000000000xi8> = dense<0>
        memref.global @beyond : memref<i64> = dense<7>
        func.func @read(%unused: i64) -> i64 {
          %global = memref.get_global @beyond : memref<i64>
          %x = memref.load %global[] : memref<i64>
          return %x : i64
        }"#;
    let loaded = load(source, &Options::new()).unwrap();
    assert!(loaded.globals()[1].address().addr() - loaded.globals()[0].address().addr() > 1 << 31);
    assert_eq!(call(&loaded, "read", 0), Ok(7_i64));
}

#[test]
fn dropping_runs_the_destructors() {
    let shell = Shell::with("note.c", "long notes; void note(int step) { notes = 10 * notes + step; }");
    shell.run("cc -shared -fPIC note.c -o note.so");
    let options = Options::new().shared_library(shell.path("note.so"));
    let reader = "llvm.mlir.global external @notes() : i64
        llvm.func @read(%unused: i64) -> i64 {
          %global = llvm.mlir.addressof @notes : !llvm.ptr
          %x = llvm.load %global : !llvm.ptr -> i64
          llvm.return %x : i64
        }";
    let [reader, hooks] = [reader, include_str!("hooks.mlir")].map(|source| load(source, &options).unwrap());
    // SAFETY: it takes and gives nothing.
    unsafe { function(&hooks, "stay").call(&[], &[]) }.unwrap();
    assert_eq!(call(&reader, "read", 0), Ok(123_i64));
    drop(hooks);
    assert_eq!(call(&reader, "read", 0), Ok(1_234_567_i64));
}

/// Other tests would change the process's threads and memory, so `test` is run again in a process of its own.
#[cfg(target_os = "linux")]
fn is_alone(test: &str) -> bool {
    const MARK: &str = "MEMREFC_TEST_IS_ALONE";
    if std::env::var_os(MARK).is_some() {
        return true;
    }
    let program = std::env::current_exe().unwrap();
    let printed = Shell::new().run(&format!("{MARK}=1 '{}' --exact loading::{test}", program.display()));
    assert!(printed.contains("1 passed"), "{printed}");
    false
}

#[cfg(target_os = "linux")]
fn status(field: &str) -> usize {
    let status = std::fs::read_to_string("/proc/self/status").unwrap();
    status.split_once(field).unwrap().1.split_whitespace().next().unwrap().parse().unwrap()
}

#[test]
#[cfg(target_os = "linux")]
fn no_page_is_both_writable_and_executable() {
    let loaded = load(SOURCE, &Options::new()).unwrap();
    let maps = std::fs::read_to_string("/proc/self/maps").unwrap();
    let rights = |address: *mut c_void| {
        let holds = |line: &&str| {
            let (start, end) = line.split(' ').next().unwrap().split_once('-').unwrap();
            let [start, end] = [start, end].map(|digits| usize::from_str_radix(digits, 16).unwrap());
            (start..end).contains(&address.addr())
        };
        maps.lines().find(holds).unwrap().split(' ').nth(1).unwrap()
    };
    assert_eq!(loaded.globals().iter().map(|global| rights(global.address())).collect::<Vec<_>>(), ["r--p", "rw-p"]);
    assert!(!maps.contains(" rwx"), "{maps}");
}

#[test]
#[cfg(target_os = "linux")]
fn loads_share_one_pool_and_give_their_memory_back() {
    const WEIGHTS_KIB: usize = 16 << 10;
    if !is_alone("loads_share_one_pool_and_give_their_memory_back") {
        return;
    }
    let source = format!("{SOURCE}memref.global constant @weights : memref<{WEIGHTS_KIB}x1024xi8> = dense<1>");
    let numbers: Vec<_> = (0..1 << 18).map(|number| (number % 100) as f32).collect();
    let expected: Vec<_> = numbers.iter().map(|number| number * number).collect();
    let round = || {
        let loaded = load(&source, &Options::new().parallel(true).threads(1)).unwrap();
        std::thread::scope(|scope| {
            scope.spawn(|| assert!(squares(&loaded, &numbers) == expected));
            assert!(squares(&loaded, &numbers) == expected);
        });
    };
    let threads = status("Threads:");
    memrefc::set_threads(9).unwrap();
    round();
    let memory = status("VmRSS:");
    (0..10).for_each(|_| round());
    assert!(status("VmRSS:") < memory + WEIGHTS_KIB);
    // Threads that have compiled or called may still be on their way out.
    assert!((8..16).contains(&(status("Threads:") - threads)));
}
