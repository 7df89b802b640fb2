//! Finds out at run time which variants of the kernels an x86-64 CPU can run.

use std::sync::Arc;

use crate::diagnostics::Place;
use crate::lir::{
    Access, Build, Builder, Data, Definition, Import, IntCond, Item, ItemId, KernelCall, Kind, Level, Linkage, Op,
    Program, Recipe, Scalar, Signature, Stmt, Symbol, Type, Value, Values,
};

/// The level of a CPU that has none of the wide ones. Zero stands for one that is not known yet.
const BASELINE: i64 = 1;

/// What `MEMREFC_CPU` may say, and the highest level that it then allows.
const LIMITS: [(&str, i64); 4] = [
    ("x86-64", BASELINE),
    ("x86-64-v2", BASELINE),
    ("x86-64-v3", Level::Avx2 as i64),
    ("x86-64-v4", Level::Avx512 as i64),
];

/// The bits of `cpuid`, from volume 2A of Intel's manual.
const FMA_POPCNT_OSXSAVE_AVX_F16C: u32 = 1 << 12 | 1 << 23 | 1 << 27 | 1 << 28 | 1 << 29;
const LZCNT: u32 = 1 << 5;
const BMI1_AVX2_BMI2: u32 = 1 << 3 | 1 << 5 | 1 << 8;
const AVX512_F_DQ_CD_BW_VL: u32 = 1 << 16 | 1 << 17 | 1 << 28 | 1 << 30 | 1 << 31;
const AVX512_VNNI: u32 = 1 << 11;
/// The registers that the system saves, in `XCR0`.
const YMM_STATE: u32 = 0b110;
const ZMM_STATE: u32 = 0b1110_0110;

#[derive(Clone, Copy)]
enum Register {
    Eax = 0,
    Ecx = 1,
    Ebx = 3,
}

#[derive(Clone, Copy)]
pub(super) struct Probe {
    /// Keeps the answer, since `cpuid` takes many microseconds in a virtual machine. Threads that race write the same.
    level: ItemId,
    pub function: ItemId,
}

/// Adds the probe, if any kernel has variants. If the link `may_lack_libc`, it does without `getenv` there.
pub(super) fn add_probe(program: &mut Program, may_lack_libc: bool) -> Option<Probe> {
    let mut chooses = |stmt: &Stmt| matches!(&stmt.kind, Kind::Kernel(call) if !call.variants.is_empty());
    if !program.functions().flat_map(|(_, function)| &function.body.stmts).any(|stmt| stmt.any(&mut chooses)) {
        return None;
    }
    // Such a function takes the place of libc's, and may mean anything or run a kernel itself.
    let replaces_getenv = program.items.values().any(|item| &*item.name == "getenv" && item.linkage != Linkage::Local);
    if may_lack_libc {
        program.imports.entry("getenv".into()).or_insert(Import { is_weak: true, ..Import::default() });
    }
    let mut add = |name: &str, definition| {
        program.items.push(Item { name: name.into(), linkage: Linkage::Local, place: Place::default(), definition })
    };
    let zeros = Data { constant: false, ..Data::constant(4, 4, Recipe::Zeros) };
    let level = add("memrefc.cpu_level", Definition::Data(Arc::new(zeros)));

    let mut b = Builder::new(Place::default());
    let mut chosen = level_of_cpu(&mut b);
    if !replaces_getenv {
        let allowed = level_allowed(&mut b);
        chosen = b.apply(Op::MinS, &[chosen, allowed]);
    }
    let address = b.address(Symbol::Item(level));
    b.store(chosen, Access::raw(address, 0));
    let function = add("memrefc.probe_cpu", Definition::Function(b.finish(signature(), &[chosen])));
    Some(Probe { level, function })
}

impl Probe {
    /// The address of the variant to call.
    pub fn choose(self, b: &mut Builder, call: &KernelCall) -> Value {
        let address = b.address(Symbol::Item(self.level));
        let kept = b.load(Type::I32, Access::raw(address, 0));
        let is_known = b.with(Op::Cmp(IntCond::Ne), kept, 0);
        let level = b.branch(is_known, true, |b, is_known| match is_known {
            true => Values::from_slice(&[kept]),
            false => b.call(Some(Symbol::Item(self.function)), signature(), &[]),
        })[0];
        let baseline = b.address(call.callee.clone());
        call.variants.iter().fold(baseline, |narrower, (needed, variant)| {
            let (can_run, variant) = (b.with(Op::Cmp(IntCond::Ge), level, *needed as i64), b.address(variant.clone()));
            b.select(can_run, variant, narrower)
        })
    }
}

fn level_of_cpu(b: &mut Builder) -> Value {
    let highest_leaf = cpuid(b, 0, Register::Eax);
    let (has_leaf_7, first) = (b.with(Op::Cmp(IntCond::AboveEq), highest_leaf, 7), cpuid(b, 1, Register::Ecx));
    let has_avx = has_all(b, first, FMA_POPCNT_OSXSAVE_AVX_F16C);
    // Without `OSXSAVE`, `xgetbv` is an illegal instruction.
    let may_ask = b.and(has_leaf_7, has_avx);
    b.branch(may_ask, false, |b, may_ask| {
        let baseline = b.number(Type::I32, BASELINE);
        if !may_ask {
            return Values::from_slice(&[baseline]);
        }
        // xor ecx, ecx; xgetbv; ret
        let saved = run(b, &[0x31, 0xc9, 0x0f, 0x01, 0xd0, 0xc3]);
        let (extended, features) = (cpuid(b, 0x8000_0001, Register::Ecx), cpuid(b, 7, Register::Ebx));
        let more_features = cpuid(b, 7, Register::Ecx);
        let needs = [
            (Level::Avx2, &[(saved, YMM_STATE), (extended, LZCNT), (features, BMI1_AVX2_BMI2)][..]),
            (Level::Avx512, &[(saved, ZMM_STATE), (features, AVX512_F_DQ_CD_BW_VL)]),
            (Level::Avx512Vnni, &[(more_features, AVX512_VNNI)]),
        ];
        let (mut level, mut has_all_so_far) = (baseline, b.bool(true));
        for (next, needs) in needs {
            for &(word, bits) in needs {
                let has_these = has_all(b, word, bits);
                has_all_so_far = b.and(has_all_so_far, has_these);
            }
            let next = b.number(Type::I32, next as i64);
            level = b.select(has_all_so_far, next, level);
        }
        Values::from_slice(&[level])
    })[0]
}

fn level_allowed(b: &mut Builder) -> Value {
    let getenv = b.address(Symbol::Import("getenv".into()));
    let is_linked = b.with(Op::Cmp(IntCond::Ne), getenv, 0);
    let text = b.branch(is_linked, false, |b, is_linked| {
        if !is_linked {
            return Values::from_slice(&[b.i64(0)]);
        }
        let name = b.address(Symbol::text(b"MEMREFC_CPU"));
        let signature = Arc::new(Signature::new([Type::POINTER], [Type::POINTER]));
        b.call(None, signature, &[name, getenv])
    })[0];
    let is_set = b.with(Op::Cmp(IntCond::Ne), text, 0);
    b.branch(is_set, false, |b, is_set| {
        let mut allowed = b.number(Type::I32, Level::Avx512Vnni as i64);
        for (name, limit) in LIMITS.into_iter().filter(|_| is_set) {
            let name = b.address(Symbol::text(name.as_bytes()));
            let (is_this, limit) = (are_equal(b, [text, name]), b.number(Type::I32, limit));
            allowed = b.select(is_this, limit, allowed);
        }
        Values::from_slice(&[allowed])
    })[0]
}

/// Of two C strings. A call of `strcmp` would keep programs from having that name.
fn are_equal(b: &mut Builder, texts: [Value; 2]) -> Value {
    let inits = [b.i64(0), b.bool(true)];
    b.do_while(&inits, |b, carried| {
        let [first, second] = texts.map(|text| {
            let letter = b.offset(text, carried[0]);
            b.load(Scalar::I8.into(), Access::raw(letter, 0))
        });
        let agree = b.cmp(IntCond::Eq, first, second);
        let has_more = b.with(Op::Cmp(IntCond::Ne), first, 0);
        let next = b.with(Op::Add, carried[0], 1);
        (b.and(agree, has_more), Values::from_slice(&[next, agree]))
    })[1]
}

fn has_all(b: &mut Builder, word: Value, bits: u32) -> Value {
    let present = b.with(Op::And, word, bits.into());
    b.with(Op::Cmp(IntCond::Eq), present, bits.into())
}

/// It uses no stack, and only registers that every calling convention lets it overwrite.
fn cpuid(b: &mut Builder, leaf: u32, register: Register) -> Value {
    // mov r8, rbx; mov eax, leaf
    let before = [0x49, 0x89, 0xd8, 0xb8];
    // xor ecx, ecx; cpuid; mov eax, register; mov rbx, r8; ret
    let after = [0x31, 0xc9, 0x0f, 0xa2, 0x8b, 0xc0 | register as u8, 0x4c, 0x89, 0xc3, 0xc3];
    run(b, &[&before[..], &leaf.to_le_bytes(), &after].concat())
}

fn run(b: &mut Builder, code: &[u8]) -> Value {
    b.call(Some(Symbol::MachineCode(code.into())), signature(), &[])[0]
}

fn signature() -> Arc<Signature> {
    Arc::new(Signature::new([], [Scalar::I32.into()]))
}
