//! Runs every operation of `lir` at every type, since Cranelift panics or errs at what it lacks.
//!
//! Each case becomes a function that works through a table of operands and prints its results.

mod cases;
mod reference;

use std::io::Write;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::process::Command;
use std::sync::Arc;

use cranelift_entity::SecondaryMap;
use rayon::prelude::*;

use super::legalize;
use crate::codegen::{self, Code, Machine};
use crate::diagnostics::Place;
use crate::flatten::flatten;
use crate::lir::{
    Access, Build, Builder, Data, Definition, Function, Item, ItemId, Level, Linkage, Op, Program, Recipe, Scalar,
    Signature, Symbol, Type, Value,
};
use crate::object;
use crate::target::Target;
use cases::Case;

#[test]
fn baseline_host() {
    check(None, None, "cc", &[]);
}

#[test]
fn native_host() {
    check(None, Some("native"), "cc", &[]);
}

#[test]
fn avx2() {
    check_wide(Level::Avx2);
}

#[test]
fn avx512() {
    check_wide(Level::Avx512);
}

#[test]
fn avx512_with_vnni() {
    check_wide(Level::Avx512Vnni);
}

#[test]
#[ignore = "needs qemu"]
fn x86_64_v2() {
    check_emulated("x86_64", "x86-64-v2", "Nehalem");
}

#[test]
#[ignore = "needs qemu and a cross compiler"]
fn aarch64() {
    check_emulated("aarch64", "armv8-a", "cortex-a53");
}

#[test]
#[ignore = "needs qemu and a cross compiler"]
fn riscv64() {
    check_emulated("riscv64", "rv64gc", "sifive-u54");
}

#[test]
#[ignore = "needs qemu and a cross compiler"]
fn riscv64_with_vectors() {
    check_emulated("riscv64", "rv64gcv", "rv64,v=true,vext_spec=v1.0");
}

#[test]
#[ignore = "needs qemu and a cross compiler"]
fn s390x() {
    check_emulated("s390x", "z14", "qemu");
}

fn check_emulated(isa: &str, cpu: &str, emulated: &str) {
    let (triple, qemu) = (format!("{isa}-linux-gnu"), format!("qemu-{isa}"));
    check(Some(&triple), Some(cpu), &format!("{triple}-gcc"), &[&qemu, "-cpu", emulated]);
}

fn check(triple: Option<&str>, cpu: Option<&str>, linker: &str, emulator: &[&str]) {
    let machine = Machine::new(triple, cpu, 64).unwrap();
    check_machine(&machine, None, linker, emulator);
    check_machine(&machine.with_fast_allocator().unwrap(), None, linker, emulator);
}

/// No emulator at hand runs AVX-512.
fn check_wide(level: Level) {
    let machine = Machine::new(None, Some("native"), 64).unwrap();
    if machine.target.levels().first().is_some_and(|&own| own >= level) {
        return check_machine(&machine.with_fast_allocator().unwrap(), Some(level), "cc", &[]);
    }
    // Unlike `eprintln`, this is shown for a test that passes.
    _ = writeln!(std::io::stderr(), "this CPU lacks {}, so its cases are compiled but not run", level.name());
    let machine = Machine::new(Some("x86_64-linux-gnu"), None, 64).unwrap();
    cases::for_level(Some(level)).par_iter().for_each(|case| _ = compile(&machine, Some(level), &rows(case)));
}

fn check_machine(machine: &Machine, level: Option<Level>, linker: &str, emulator: &[&str]) {
    let target = &machine.target;
    let cases = cases::for_level(level);
    let build = |&case| catch_unwind(AssertUnwindSafe(|| compile(machine, level, &rows(case)))).ok();
    let codes: Vec<_> = cases.par_iter().map(build).collect();
    let failed = cases.iter().zip(&codes).filter(|(_, code)| code.is_none());
    let mut faults: Vec<_> = failed.map(|(case, _)| format!("{} does not compile", case.name)).collect();
    let (cases, codes): (Vec<_>, Vec<_>) =
        cases.into_iter().zip(codes).filter_map(|(case, code)| Some((case, code?))).unzip();
    let output = run(machine, &cases, codes, linker, emulator);
    let mut rest = &output[..];
    for case in cases {
        let size = case.result.scalar.bytes() as usize;
        let printed = rest.split_off(..case.expected.len() * size).unwrap_or_else(|| panic!("{} crashed", case.name));
        let lanes: Vec<_> = printed.chunks(size).map(|lane| decode(target, case.result.scalar, lane)).collect();
        faults.extend(case.fault(&lanes));
    }
    assert!(faults.is_empty(), "{} cases failed:\n{}", faults.len(), faults.join("\n"));
}

fn compile(machine: &Machine, level: Option<Level>, function: &Function) -> Code {
    let target = level.map_or(machine.target, |level| machine.target.at(level));
    let flat = flatten(function, &target, Default::default(), false);
    let legal = legalize(&flat, &target);
    legal.verify().unwrap();
    match level {
        Some(level) => codegen::wide::compile(&legal, level, target.format, None).unwrap(),
        None => codegen::compile(machine, &legal, None).unwrap(),
    }
}

/// Links the functions with a `main` that calls each, and gives what they print.
fn run(machine: &Machine, cases: &[&Case], mut functions: Vec<Code>, linker: &str, emulator: &[&str]) -> Vec<u8> {
    let mut b = Builder::new(Place::default());
    let most_bytes = cases.iter().map(|case| case.result_bytes()).max().unwrap();
    let results = b.slot(most_bytes, 64);
    for (number, case) in (0..).zip(cases) {
        let table = |(ty, lanes): &(Type, Vec<u128>)| {
            lanes.iter().flat_map(|&lane| encode(&machine.target, ty.scalar, lane)).collect::<Vec<_>>()
        };
        let bytes: Vec<_> = case.operands.iter().flat_map(table).collect();
        let tables = Data::constant(bytes.len() as u64, 1, Recipe::Bytes(bytes.into()));
        let tables = b.address(Symbol::Constant(Arc::new(tables)));
        b.call(Some(Symbol::Item(ItemId::from_u32(number))), signature(), &[tables, results]);
        let args = [b.number(Type::I32, 1), results, b.i64(case.result_bytes().into())];
        b.call_c("write", &args, None, None);
    }
    let (main, status) = (functions.len(), b.zero(Type::I32));
    functions.push(compile(machine, None, &b.finish(Arc::new(Signature::new([], [Type::I32])), &[status])));
    let (mut program, mut codes) = (Program::default(), SecondaryMap::new());
    for (number, code) in functions.into_iter().enumerate() {
        let (name, linkage) = if number == main { ("main", Linkage::Export) } else { ("case", Linkage::Local) };
        let empty = Builder::new(Place::default()).finish(Arc::default(), &[]);
        let item =
            Item { name: name.into(), linkage, place: Place::default(), definition: Definition::Function(empty) };
        codes[program.items.push(item)] = Some(code);
    }
    let folder = tempfile::tempdir().unwrap();
    let (object, executable) = (folder.path().join("cases.o"), folder.path().join("cases"));
    let image = object::build(machine, &program, codes, b"", None, object::Purpose::Object).unwrap();
    image.write_to(&mut std::fs::File::create(&object).unwrap()).unwrap();
    let mut link = Command::new(linker);
    link.arg(&object).args(["-lm", "-o"]).arg(&executable).args(emulator.first().map(|_| "-static"));
    assert!(link.status().unwrap().success());
    let command = [emulator, &[executable.to_str().unwrap()]].concat();
    Command::new(command[0]).args(&command[1..]).output().unwrap().stdout
}

fn signature() -> Arc<Signature> {
    Arc::new(Signature::new([Type::POINTER; 2], []))
}

/// It takes the tables of the operands, one after the other, and room for the results. Those are stored from the last
/// row to the first, so that a store which is too long shows.
fn rows(case: &Case) -> Function {
    let mut b = Builder::new(Place::default());
    let [mut next_table, results] = [(); 2].map(|()| b.param(0, Type::POINTER));
    let mut table = |(ty, lanes): &(Type, Vec<u128>)| {
        let bytes = b.i64(lanes.len() as i64 * i64::from(ty.scalar.bytes()));
        let after = b.offset(next_table, bytes);
        (*ty, std::mem::replace(&mut next_table, after))
    };
    let tables: Vec<_> = case.operands.iter().map(&mut table).collect();
    let (rows, last) = (b.i64(case.rows() as i64), b.i64(case.rows() as i64 - 1));
    b.repeat(rows, |b, done| {
        let row = b.sub(last, done);
        let cell = |b: &mut Builder, ty: Type, table| {
            let offset = b.with(Op::Mul, row, ty.bytes().into());
            Access::raw(b.offset(table, offset), 0)
        };
        let load = |&(ty, table): &(Type, Value)| {
            let from = cell(b, ty, table);
            b.load(ty, from)
        };
        let mut operands: Vec<_> = tables.iter().map(load).collect();
        let to = cell(b, case.result, results);
        operands.push(to.base);
        let result = (case.build)(b, &operands);
        b.store(result, to);
    });
    b.finish(signature(), &[])
}

/// The bytes that the bits need, and then padding that nothing may read.
fn encode(target: &Target, scalar: Scalar, bits: u128) -> Vec<u8> {
    let mut bytes = bits.to_le_bytes()[..scalar.bits().div_ceil(8) as usize].to_vec();
    if target.is_big_endian() {
        bytes.reverse();
    }
    bytes.resize(scalar.bytes() as usize, 0xa5);
    bytes
}

fn decode(target: &Target, scalar: Scalar, bytes: &[u8]) -> u128 {
    let (bytes, append) =
        (bytes[..scalar.bits().div_ceil(8) as usize].iter(), |bits, &byte| bits << 8 | u128::from(byte));
    if target.is_big_endian() { bytes.fold(0, append) } else { bytes.rfold(0, append) }
}
