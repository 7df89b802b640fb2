//! Instruction selection, in one pass over legal `lir`.
//!
//! Each value is emitted where it stands. A user may then take over its work, as a memory operand does a load's, which
//! leaves dead code.
//!
//! | Value | Register |
//! |---|---|
//! | integer | an integer register, with anything above its bits |
//! | `i1` | an integer register, as 0 or 1 |
//! | float, vector | the first lanes of a vector register, with anything in the others |
//! | vector of `i1` | a `k` register; or with AVX2 a vector register, whose lanes are all ones or all zeros |

mod constants;
mod control;
mod conversions;
mod floats;
mod integers;
mod lanes;
mod masks;
mod memory;
mod scalars;
mod shuffles;

use cranelift_entity::SecondaryMap;
use iced_x86::Code;
use regalloc2::{RegClass, VReg};
use rustc_hash::FxHashMap;

use super::instructions::{Address, Arg, Block, Effect, Instruction, Width};
use super::opcodes::Opcode;
use super::registers::{INTEGER, MASK, VECTOR};
use crate::diagnostics::Place;
use crate::lir::Level;
use crate::lir::{Expr, Function, Op, Scalar, Type, Value, ValueTable};
use crate::target::Format;

pub struct Selected {
    pub blocks: Vec<Block>,
    pub pool: Vec<u8>,
    /// How many virtual registers there are.
    pub values: usize,
    /// Of the widest vector.
    pub vector_bytes: u32,
}

pub fn select(function: &Function, level: Level, format: Format) -> Selected {
    let values = &function.values;
    let mut facts = SecondaryMap::<Value, Facts>::with_capacity(values.len());
    function.body.stmts.iter().for_each(|stmt| stmt.each_use(values, &mut |value| facts[value].uses += 1));
    function.body.yields.iter().for_each(|&value| facts[value].uses += 1);
    let mut selector = Selector {
        values,
        level,
        has_avx512: level.has_avx512(),
        selected: Selected { blocks: vec![Block::default()], pool: Vec::new(), values: 0, vector_bytes: 16 },
        place: function.body.stmts.first().map(|stmt| stmt.place).unwrap_or_default(),
        facts,
        open_loop: 0,
        hoisting: None,
        stretch: 0,
        is_cold: false,
        pool_offsets: FxHashMap::default(),
        mask_lane_bytes: FxHashMap::default(),
        shuffles: FxHashMap::default(),
        byte_halves: FxHashMap::default(),
    };
    selector.function(function, format);
    selector.selected
}

#[derive(Clone, Copy, Default)]
struct Facts {
    register: Option<VReg>,
    uses: u32,
    /// The `open_loop` that it was defined in.
    home: usize,
    /// It is carried round its loop, or on its way to the next iteration in the same register.
    is_accumulator: bool,
    /// Where it was loaded from, and in which `stretch`.
    loaded: Option<(Address, u32)>,
    /// The mask that it was loaded under, outside which it is zero.
    mask: Option<Value>,
}

struct Selector<'f> {
    values: &'f ValueTable,
    level: Level,
    has_avx512: bool,
    /// Instructions go to the end of its last block.
    selected: Selected,
    place: Place,
    facts: SecondaryMap<Value, Facts>,
    /// The first block of the innermost loop around this point, or zero.
    open_loop: usize,
    hoisting: Option<constants::Hoisting>,
    /// Counts the stores and the blocks. Within one stretch, a load may be repeated or put off.
    stretch: u32,
    is_cold: bool,
    pool_offsets: FxHashMap<Vec<u8>, i32>,
    /// For AVX2's masks.
    mask_lane_bytes: FxHashMap<VReg, u32>,
    /// Those that the current block has made.
    shuffles: FxHashMap<shuffles::Picks, VReg>,
    /// Likewise, the even and the odd bytes of so much of a register as words, and whether they are signed.
    byte_halves: FxHashMap<(VReg, Width, bool), [VReg; 2]>,
}

impl<'f> Selector<'f> {
    fn define(&mut self, value: Value) -> VReg {
        let (values, ty) = (self.values, self.values.ty(value));
        match values.expr(value).expect("a `Let` has an expression") {
            Expr::Apply(op, args, _) => self.operation(value, *op, args),
            &Expr::Splat(scalar) => self.splat(scalar, ty),
            &Expr::Extract(vector, lane) => self.extract(vector, lane.into()),
            Expr::Lanes(lanes) => self.gather(value, lanes),
            Expr::Const(_) | Expr::Address(_) => unreachable!("constants have no `Let`, and a kernel names no symbol"),
        }
    }

    fn operation(&mut self, result: Value, op: Op, args: &[Value]) -> VReg {
        let (from, to) = (self.values.ty(args[0]), self.values.ty(result));
        match op {
            Op::Cmp(_) | Op::FCmp(_) if to.is_vector() => self.compare_lanes(op, args[0], args[1]),
            Op::Cmp(_) | Op::FCmp(_) | Op::AnyLane => self.truth_of(op, args),
            Op::Select if self.class_of(to) == INTEGER => self.conditional_move(args[0], args[1], args[2]),
            Op::Select => self.choose_lanes(args[0], args[1], args[2]),
            Op::FromHalf | Op::ToHalf => self.convert_half(op, args[0]),
            _ if op.is_conversion() => self.convert(op, args[0], to),
            Op::MulPairs | Op::MulQuads => self.dot_product(op, args, None),
            _ if from.scalar.is_float() => self.float_operation(result, op, args),
            _ if !to.is_vector() => self.scalar_operation(op, args),
            _ if to.scalar == Scalar::BOOL => self.mask_logic(op, args[0], args[1]),
            _ => self.integer_operation(result, op, args[0], args[1]),
        }
    }

    fn class_of(&self, ty: Type) -> RegClass {
        match ty.scalar {
            Scalar::BOOL if ty.is_vector() && self.has_avx512 => MASK,
            scalar if ty.is_vector() || scalar.is_float() => VECTOR,
            _ => INTEGER,
        }
    }

    /// A constant is made anew for each use, unless it has been hoisted out of this loop.
    fn register(&mut self, value: Value) -> VReg {
        self.facts[value].register.unwrap_or_else(|| self.constant(value))
    }

    fn read(&mut self, value: Value, width: Width) -> Arg {
        Arg::Read(self.register(value), width)
    }

    /// The operation that gives `value`, if doing its work again here would move none into a loop.
    fn local(&self, value: Value) -> Option<(Op, &'f [Value])> {
        self.values.applied(value).filter(|_| self.facts[value].home == self.open_loop)
    }

    /// Whether the use in hand is the last, so that its register may be overwritten with no copy.
    fn dies_here(&self, value: Value) -> bool {
        let facts = self.facts[value];
        facts.uses == 1 && facts.register.is_some() && facts.home == self.open_loop
    }

    fn new_register(&mut self, class: RegClass) -> VReg {
        self.selected.values += 1;
        VReg::new(self.selected.values - 1, class)
    }

    fn emit(&mut self, effect: Effect, code: Code, args: impl IntoIterator<Item = Arg>) {
        let instruction = Instruction { code, args: args.into_iter().collect(), effect, place: self.place };
        let block = self.selected.blocks.last_mut().expect("there is always a block");
        block.instructions.push(instruction);
    }

    /// An instruction whose first operand is a new register.
    fn compute(&mut self, code: Code, width: Width, args: &[Arg]) -> VReg {
        let result = self.new_register(class_of_width(width));
        self.note_width(width);
        self.emit(Effect::None, code, [Arg::Write(result, width)].into_iter().chain(args.iter().copied()));
        result
    }

    /// An instruction that overwrites its first operand.
    fn update(&mut self, code: Code, old: VReg, width: Width, args: &[Arg]) -> VReg {
        let new = self.new_register(old.class());
        self.note_width(width);
        self.emit(Effect::None, code, [Arg::Update { old, new, width }].into_iter().chain(args.iter().copied()));
        new
    }

    fn note_width(&mut self, width: Width) {
        self.selected.vector_bytes = self.selected.vector_bytes.max(width.bytes());
    }

    fn code(&self, opcode: Opcode, width: Width) -> Code {
        opcode.code(self.has_avx512, width)
    }

    /// A vector instruction whose widest register is its result.
    fn vector(&mut self, opcode: Opcode, width: Width, args: &[Arg]) -> VReg {
        self.compute(self.code(opcode, width), width, args)
    }

    /// As `vector`, on two registers.
    fn binary(&mut self, opcode: Opcode, width: Width, a: VReg, b: VReg) -> VReg {
        self.vector(opcode, width, &[Arg::Read(a, width), Arg::Read(b, width)])
    }

    /// An operation on two values of one type, lane by lane.
    fn lanewise(&mut self, result: Value, opcode: Opcode, commutes: bool, mut a: Value, mut b: Value) -> VReg {
        if commutes && self.eagerness(b) > self.eagerness(a) {
            std::mem::swap(&mut a, &mut b);
        }
        let width = width_of(self.values.ty(a));
        let (first, second) = (self.register(a), self.operand(b));
        if !(self.facts[a].is_accumulator && self.dies_here(a)) {
            return self.vector(opcode, width, &[Arg::Read(first, width), second]);
        }
        // Left to itself, the allocator lets the sums of an unrolled loop wander, and moves them back at its end.
        self.facts[result].is_accumulator = true;
        self.update(self.code(opcode, width), first, width, &[Arg::Repeat, second])
    }

    /// How much a value wants to be the first operand, which is a register and may be overwritten.
    fn eagerness(&self, value: Value) -> u8 {
        match self.facts[value] {
            _ if self.values.is_constant(value) || self.merged_load(value).is_some() => 0,
            Facts { is_accumulator: true, .. } if self.dies_here(value) => 2,
            _ => 1,
        }
    }
}

/// Of the vector register that holds a value.
fn width_of(ty: Type) -> Width {
    Width::holding(ty.bytes())
}

fn class_of_width(width: Width) -> RegClass {
    match width {
        Width::Byte | Width::Word | Width::Dword | Width::Qword => INTEGER,
        Width::Xmm | Width::Ymm | Width::Zmm => VECTOR,
        Width::Mask => MASK,
    }
}

/// The row of a `ByWidth` for lanes of so many bytes.
fn by_width(lane_bytes: u32) -> usize {
    lane_bytes.ilog2() as usize
}

/// The row for lanes of 32 bits or fewer, or that for lanes of 64.
fn by_precision(ty: Type) -> usize {
    usize::from(ty.scalar.bytes() == 8)
}
