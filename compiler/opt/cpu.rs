//! What the optimiser knows of a CPU. It learns of the machine from nowhere else.
//!
//! Each figure names its source:
//! - **mca**: LLVM 22's scheduling model of Zen 3, as `llvm-mca -mcpu=znver3` prints it.
//! - **count**: the number of instructions in our own expansion of the operation.
//! - **estimate**: a round figure with no measurement of its own. The schedules that it leads to are timed in
//!   `docs/performance.md`.
//!
//! Only x86-64 has been timed, so the other instruction sets borrow its costs.

use crate::lir::{Level, Scalar, Type};
use crate::target::{ByteDots, Isa, Target, Wide};

/// All that a program's kernels are scheduled for.
pub(crate) struct Cpus {
    /// What Cranelift compiles for.
    pub narrow: Cpu,
    /// Widest first.
    pub wide: Vec<Cpu>,
    /// For the variant that runs where no wide one can, if that is left to run time.
    pub fallback: Option<Cpu>,
}

#[derive(Clone, Copy)]
pub(crate) struct Cpu {
    /// Set if the wide back end compiles for it.
    pub level: Option<Level>,
    /// Other variants read the constants that are packed for this one.
    pub shares_constants: bool,
    /// Few machines run its code, so the search should be short.
    pub is_fallback: bool,
    /// Whether kernels may use the other cores.
    pub has_threads: bool,
    /// Cycles that one more instruction has to save, for the time that it takes to compile.
    pub instruction_price: f64,
    /// Bytes in a vector register, or zero if there is none.
    pub vector_bytes: u32,
    /// Registers for floats and vectors.
    pub registers: usize,
    /// More values than this, carried round a loop, are spilled.
    pub accumulators: usize,
    pub has_fma: bool,
    /// Whether one instruction sums four products of bytes.
    pub has_quads: bool,
    pub cache_line_bytes: i64,
    pub l1_bytes: i64,
    pub l2_bytes: i64,
    pub page_bytes: i64,
    pub costs: &'static Costs,
}

/// What an operation takes, for one register of operands.
#[derive(Clone, Copy)]
pub(crate) struct OpCost {
    /// Cycles from one such operation to the next, where none waits for another.
    pub cycles: f64,
    pub instructions: f64,
}

pub(crate) struct Costs {
    pub load: f64,
    pub store: f64,
    pub shuffle: f64,
    /// Bytes a cycle that come into the first cache from the second, and into the second from beyond.
    pub l2_bandwidth: f64,
    pub l3_bandwidth: f64,
    pub simple: OpCost,
    pub float_division: OpCost,
    /// A minimum or maximum of floats, with IEEE's NaN and signed zeros.
    pub float_extreme: OpCost,
    /// An operation on 64-bit lanes that takes several on 32-bit ones.
    pub long_lanes: OpCost,
    /// `MulQuads` without an instruction of its own.
    pub quads_by_words: OpCost,
    pub inline_function: OpCost,
    /// These four are for one lane.
    pub libm_call: OpCost,
    pub integer_division: OpCost,
    pub bit_count: OpCost,
    pub i128: OpCost,
    /// What taking vectors apart and putting them together adds to work that is done lane by lane, as a factor.
    pub lane_by_lane: f64,
    /// The same for loading or storing the lanes one by one.
    pub gather: f64,
    /// One that the data decide, and that is often mispredicted.
    pub branch: f64,
    /// A loop's counting and branching.
    pub loop_instructions: f64,
    /// Cycles from operands to a result.
    pub simple_latency: f64,
    pub float_latency: f64,
    pub slow_latency: f64,
    /// A chain of dependent iterations of this length is half hidden behind the next chain.
    pub overlapped_trips: f64,
    /// The share of the time that the less busy units add, since they never overlap in full.
    pub contention: f64,
    /// What each further stream of addresses in a tile adds, as a share of its time.
    pub stream: f64,
    /// A kernel that takes fewer cycles does not repay its call.
    pub cycles_worth_a_call: f64,
    /// Nor does a copy of fewer bytes repay that of `memcpy`.
    pub bytes_worth_a_call: i64,
}

const fn op(cycles: f64, instructions: f64) -> OpCost {
    OpCost { cycles, instructions }
}

const ZEN_3: Costs = Costs {
    load: 0.5,                      // mca: vmovups from memory
    store: 1.0,                     // mca: vmovups to memory
    shuffle: 0.5,                   // mca: vshufps
    l2_bandwidth: 28.0,             // estimate: most of the 32 in AMD's optimisation guide
    l3_bandwidth: 12.0,             // estimate
    simple: op(0.25, 1.0),          // mca: vpaddd; vaddps and vmulps take 0.5 each, on different units
    float_division: op(4.0, 1.0),   // mca: between vdivps, 3, and vsqrtps, 5
    float_extreme: op(1.5, 3.0),    // estimate
    long_lanes: op(1.0, 1.0),       // estimate
    quads_by_words: op(1.25, 4.0),  // count: two products of words, a sum, and a share of the shifts
    inline_function: op(8.0, 25.0), // count: exp and its kin
    libm_call: op(20.0, 4.0),       // estimate
    integer_division: op(3.0, 5.0), // count: by a constant, which is a product and shifts
    bit_count: op(1.0, 1.0),        // mca: imulq, since high products cost the same
    i128: op(1.0, 2.0),             // count: a pair of instructions
    lane_by_lane: 1.3,              // estimate
    gather: 1.2,                    // estimate
    branch: 3.0,                    // estimate: one in six costs 18
    loop_instructions: 5.0,         // count: with the test at its entry
    simple_latency: 1.0,            // mca: addq
    float_latency: 4.0,             // mca: vfmadd231ps
    slow_latency: 10.0,             // mca: vdivps, 11
    overlapped_trips: 16.0,         // estimate
    contention: 0.2,                // estimate
    stream: 0.004,                  // estimate
    cycles_worth_a_call: 200.0,     // count: ten times a call with twenty arguments
    bytes_worth_a_call: 1024,       // estimate
};

/// The caches are Zen 3's, from `lscpu`.
const X86_64: Cpu = Cpu {
    level: None,
    shares_constants: false,
    is_fallback: false,
    has_threads: false,
    instruction_price: 6.0,
    // Cranelift has no wider vector.
    vector_bytes: 16,
    registers: 16,
    // Measured: Cranelift spills a product's tiles of 5 by 8 floats, and not those of 3 by 12.
    accumulators: 9,
    has_fma: false,
    has_quads: false,
    cache_line_bytes: 64,
    l1_bytes: 32 << 10,
    l2_bytes: 512 << 10,
    page_bytes: 4 << 10,
    costs: &ZEN_3,
};

/// Cranelift keeps one of the 32 registers for itself.
const THIRTY_TWO_REGISTERS: Cpu = Cpu { registers: 31, accumulators: 20, ..X86_64 };

/// Twelve sums leave room for two operands, a broadcast and a product.
const AVX2: Cpu = Cpu { level: Some(Level::Avx2), vector_bytes: 32, accumulators: 12, has_fma: true, ..X86_64 };

/// All variants have one size of cache, so that they block their sums alike and can share packed constants.
const AVX512: Cpu = Cpu { level: Some(Level::Avx512), vector_bytes: 64, registers: 32, accumulators: 28, ..AVX2 };

impl Cpus {
    pub fn of(target: &Target, has_threads: bool) -> Self {
        let narrow = Cpu { has_threads, ..Cpu::of(target) };
        let model = |level: Level| Cpu {
            level: Some(level),
            has_threads,
            has_quads: level == Level::Avx512Vnni,
            ..if level.has_avx512() { AVX512 } else { AVX2 }
        };
        // Few machines run it, so it should be quick to compile.
        let fallback =
            (target.wide == Wide::Probed).then_some(Cpu { is_fallback: true, instruction_price: 6000.0, ..narrow });
        Self { narrow, wide: target.levels().into_iter().map(model).collect(), fallback }
    }
}

impl Cpu {
    fn of(target: &Target) -> Self {
        let model = match target.isa {
            Isa::X86_64 => X86_64,
            Isa::Aarch64 | Isa::Riscv64 | Isa::S390x => THIRTY_TWO_REGISTERS,
        };
        Self {
            vector_bytes: if target.has_vectors { model.vector_bytes } else { 0 },
            has_fma: target.has_fma,
            has_quads: target.byte_dots != ByteDots::None,
            ..model
        }
    }

    pub fn has_vectors(&self) -> bool {
        self.vector_bytes > 0
    }

    /// How many registers hold `ty`.
    pub fn registers_for(&self, ty: Type) -> usize {
        if self.has_vectors() && ty.scalar.container() != Scalar::I128 {
            ty.bytes().div_ceil(self.vector_bytes) as usize
        } else {
            ty.lanes()
        }
    }
}
