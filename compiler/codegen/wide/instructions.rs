//! Machine instructions on virtual registers, in basic blocks.

use cranelift_entity::{EntityRef, EntitySet, entity_impl};
use iced_x86::{Code, OpKind};
use regalloc2::{Operand, PReg, VReg};
use smallvec::SmallVec;

use crate::diagnostics::Place;

/// How much of a register an instruction names.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Width {
    Byte,
    Word,
    Dword,
    Qword,
    Xmm,
    Ymm,
    Zmm,
    Mask,
}

impl Width {
    /// The narrowest vector register that holds so many bytes.
    pub fn holding(bytes: u32) -> Self {
        match bytes {
            ..=16 => Self::Xmm,
            17..=32 => Self::Ymm,
            _ => Self::Zmm,
        }
    }

    /// That of an integer of exactly so many bytes.
    pub fn of_integer(bytes: u32) -> Self {
        [Self::Byte, Self::Word, Self::Dword, Self::Qword][bytes.ilog2() as usize]
    }

    pub fn bytes(self) -> u32 {
        if self == Self::Mask { 8 } else { 1 << self as u32 }
    }
}

/// An operand, in Intel's order.
#[derive(Clone, Copy)]
pub enum Arg {
    Read(VReg, Width),
    Write(VReg, Width),
    /// One register, which holds `old` before the instruction and `new` after it.
    Update {
        old: VReg,
        new: VReg,
        width: Width,
    },
    /// The register of the first operand, whatever it holds.
    Repeat,
    Memory(Address),
    Immediate(OpKind, i64),
    /// Selects the lanes that are written. The others become zero, unless they are in memory.
    Mask(VReg),
    /// A register that the opcode implies.
    Implied(Operand),
}

impl Arg {
    pub fn byte(value: u8) -> Self {
        Self::Immediate(OpKind::Immediate8, value.into())
    }

    pub fn read_fixed(value: VReg, register: PReg) -> Self {
        Self::Implied(Operand::reg_fixed_use(value, register))
    }

    pub fn write_fixed(value: VReg, register: PReg) -> Self {
        Self::Implied(Operand::reg_fixed_def(value, register))
    }
}

#[derive(Clone, Copy)]
pub struct Address {
    pub base: Base,
    /// With its scale.
    pub index: Option<(VReg, u32)>,
    pub offset: i32,
    /// One lane is read, and repeated.
    pub broadcasts: bool,
}

#[derive(Clone, Copy)]
pub enum Base {
    Register(VReg),
    /// The constants after the code.
    Pool,
    FramePointer,
}

impl Address {
    pub fn at(base: Base, offset: i32) -> Self {
        Self { base, index: None, offset, broadcasts: false }
    }

    pub fn plus(self, bytes: u32) -> Self {
        Self { offset: self.offset + bytes as i32, ..self }
    }
}

/// In the order of their encodings, in which each is followed by its opposite.
#[derive(Clone, Copy)]
pub struct Condition(pub u8);

impl Condition {
    pub const BELOW: Self = Self(2);
    pub const ABOVE_OR_EQUAL: Self = Self(3);
    pub const EQUAL: Self = Self(4);
    pub const NOT_EQUAL: Self = Self(5);
    pub const BELOW_OR_EQUAL: Self = Self(6);
    pub const ABOVE: Self = Self(7);
    pub const ORDERED: Self = Self(11);
    pub const LESS: Self = Self(12);
    pub const GREATER_OR_EQUAL: Self = Self(13);
    pub const LESS_OR_EQUAL: Self = Self(14);
    pub const GREATER: Self = Self(15);

    pub fn negated(self) -> Self {
        Self(self.0 ^ 1)
    }

    /// The instruction for this condition, in a family that starts with `first` and has `forms` of each.
    pub fn in_family(self, first: Code, forms: usize) -> Code {
        Code::try_from(first as usize + forms * usize::from(self.0)).expect("the family has every condition")
    }
}

/// What an instruction does beside writing registers.
#[derive(Clone, Copy, PartialEq)]
pub enum Effect {
    None,
    /// It is kept even if no result is read.
    Lasting,
    /// For the instructions that follow at once. The register allocator's moves leave the flags alone.
    SetsFlags,
    ReadsFlags,
}

pub struct Instruction {
    /// `INVALID` if it only tells the register allocator of its operands.
    pub code: Code,
    pub args: SmallVec<[Arg; 4]>,
    pub effect: Effect,
    pub place: Place,
}

impl Instruction {
    /// Appends its registers, in the order of its arguments.
    pub fn list_operands(&self, operands: &mut Vec<Operand>) {
        let first = operands.len();
        for arg in &self.args {
            match *arg {
                Arg::Read(value, _) | Arg::Mask(value) => operands.push(Operand::reg_use(value)),
                Arg::Write(value, _) => operands.push(Operand::reg_def(value)),
                Arg::Update { old, new, .. } => {
                    operands.extend([Operand::reg_use(old), Operand::reg_reuse_def(new, operands.len() - first)]);
                }
                Arg::Memory(Address { base, index, .. }) => {
                    if let Base::Register(base) = base {
                        operands.push(Operand::reg_use(base));
                    }
                    operands.extend(index.map(|(index, _)| Operand::reg_use(index)));
                }
                Arg::Implied(operand) => operands.push(operand),
                Arg::Repeat | Arg::Immediate(..) => {}
            }
        }
    }
}

/// Each block comes after those that lead to it, but for the back edges of loops.
#[derive(Default)]
pub struct Block {
    pub params: Vec<VReg>,
    pub instructions: Vec<Instruction>,
    pub exit: Exit,
    /// It is laid out after all others.
    pub is_cold: bool,
    /// It starts an innermost loop.
    pub is_aligned: bool,
}

/// Blocks are named by their positions.
#[derive(Default)]
pub enum Exit {
    #[default]
    Return,
    Jump(usize, Vec<VReg>),
    /// Nothing else leads to either block.
    Branch {
        condition: Condition,
        yes: usize,
        no: usize,
    },
}

#[derive(Clone, Copy, PartialEq, Eq)]
struct Number(u32);
entity_impl!(Number);

/// Selection emits each value, and then often merges it into the instructions of its users.
pub fn eliminate_dead_code(blocks: &mut [Block]) {
    let number = |value: VReg| Number::new(value.vreg());
    let mut live = EntitySet::<Number>::new();
    let mut operands = Vec::new();
    for block in blocks.iter_mut().rev() {
        if let Exit::Jump(_, args) = &block.exit {
            live.extend(args.iter().copied().map(number));
        }
        let mut are_flags_read = matches!(block.exit, Exit::Branch { .. });
        block.instructions.reverse();
        block.instructions.retain(|instruction| {
            operands.clear();
            instruction.list_operands(&mut operands);
            let is_kept = match instruction.effect {
                Effect::Lasting => true,
                Effect::SetsFlags => std::mem::take(&mut are_flags_read),
                Effect::None | Effect::ReadsFlags => operands
                    .iter()
                    .any(|it| it.kind() == regalloc2::OperandKind::Def && live.contains(number(it.vreg()))),
            };
            if is_kept {
                are_flags_read |= instruction.effect == Effect::ReadsFlags;
                live.extend(operands.iter().map(|operand| number(operand.vreg())));
            }
            is_kept
        });
        block.instructions.reverse();
    }
}
