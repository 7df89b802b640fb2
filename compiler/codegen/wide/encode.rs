//! Lays out the blocks of a kernel whose registers are allocated, and hands each instruction to iced.

use std::fmt::Write;

use iced_x86::{Code, Encoder, Formatter, GasFormatter, MemoryOperand, OpKind, Register};
use regalloc2::{Allocation, Edit, Function, InstOrEdit, Output, PReg};

use super::instructions::{Address, Arg, Base, Block, Condition, Exit, Instruction, Width};
use super::opcodes::{LOAD, STORE};
use super::registers::{INTEGER, Listed, MASK, VECTOR, is_callee_saved};
use super::select::Selected;
use crate::codegen::{self, SavedRegister, Unwind};
use crate::diagnostics::{Fault, Place, Result};
use crate::lir::Level;
use crate::target::Format;

/// Of the function, of its constants and of its spill slots: a cache line.
const ALIGNMENT: usize = 64;
const LOOP_ALIGNMENT: usize = 32;
const PAGE_BYTES: usize = 4096;
/// The longest instruction that does nothing, and that all CPUs decode at full speed.
const NOP_8: [u8; 8] = [0x0f, 0x1f, 0x84, 0, 0, 0, 0, 0];
const SHORT_NOPS: [&[u8]; 5] = [&[], &[0x90], &[0x66, 0x90], &[0x0f, 0x1f, 0], &[0x0f, 0x1f, 0x40, 0]];

type Encoded = iced_x86::Instruction;

pub struct Assembler<'a> {
    selected: &'a Selected,
    listed: &'a Listed<'a>,
    allocated: &'a Output,
    level: Level,
    saved: Vec<SavedRegister>,
    encoder: Encoder,
    length: usize,
    /// Where each block starts, once it is laid out.
    starts: Vec<Option<usize>>,
    /// The ends of jumps to blocks that were not laid out yet, and those blocks.
    forward_jumps: Vec<(usize, usize)>,
    /// The displacements that count from the start of the code, and should from that of the pool.
    pool_references: Vec<usize>,
    places: Vec<(u32, Place)>,
    listing: Option<(GasFormatter, String)>,
}

impl<'a> Assembler<'a> {
    pub fn new(selected: &'a Selected, listed: &'a Listed, allocated: &'a Output, level: Level, lists: bool) -> Self {
        Self {
            selected,
            listed,
            allocated,
            level,
            saved: Vec::new(),
            encoder: Encoder::new(64),
            length: 0,
            starts: vec![None; selected.blocks.len()],
            forward_jumps: Vec::new(),
            pool_references: Vec::new(),
            places: Vec::new(),
            listing: lists.then(|| (GasFormatter::new(), String::new())),
        }
    }

    pub fn assemble(mut self, format: Format) -> Result<codegen::Code> {
        let blocks = &self.selected.blocks;
        self.places.extend(blocks[0].instructions.first().map(|first| (0, first.place)));
        self.prologue(format)?;
        let mut order: Vec<_> = (0..blocks.len()).filter(|&block| self.destination(block) == block).collect();
        order.sort_by_key(|&block| blocks[block].is_cold);
        for (position, &block) in order.iter().enumerate() {
            self.block(block, order.get(position + 1).copied())?;
        }

        let mut bytes = self.encoder.take_buffer();
        let pool = &self.selected.pool;
        if !pool.is_empty() {
            bytes.resize(bytes.len().next_multiple_of(ALIGNMENT), 0xcc);
        }
        let pool_start = bytes.len();
        let mut add = |at: usize, distance: usize| {
            let field = bytes[at..].first_chunk_mut().expect("a displacement has four bytes");
            *field = u32::from_le_bytes(*field).wrapping_add(distance as u32).to_le_bytes();
        };
        self.pool_references.iter().for_each(|&at| add(at, pool_start));
        for &(end, block) in &self.forward_jumps {
            add(end - 4, self.starts[block].expect("each block is laid out"));
        }
        bytes.extend(pool);
        self.places.dedup_by_key(|(_, place)| *place);
        Ok(codegen::Code {
            bytes,
            align: ALIGNMENT as u64,
            relocations: Vec::new(),
            unwind: Some(Unwind::Frame(self.saved)),
            places: self.places,
            listing: self.listing.map(|(_, text)| text).unwrap_or_default(),
        })
    }

    /// The frame has the callee-saved registers just below the frame pointer, and the spill slots at the stack pointer.
    fn prologue(&mut self, format: Format) -> Result<()> {
        self.push(Encoded::with1(Code::Push_r64, Register::RBP))?;
        self.push(Encoded::with2(Code::Mov_rm64_r64, Register::RBP, Register::RSP))?;
        let moved = self.allocated.edits.iter().map(|(_, Edit::Move { to, .. })| to);
        let mut used: Vec<_> = self.allocated.allocs.iter().chain(moved).filter_map(|it| it.as_reg()).collect();
        used.retain(|&register| is_callee_saved(register, format));
        used.sort();
        used.dedup();
        self.saved = SavedRegister::lay_out(used.iter().map(|it| (it.hw_enc() as u8, it.class() == VECTOR)));
        self.reserve(self.saved.first().map_or(0, |lowest| lowest.depth.into()))?;
        for number in 0..self.saved.len() {
            let saved = self.saved[number];
            let code = if saved.is_vector { Code::VEX_Vmovups_xmmm128_xmm } else { Code::Mov_rm64_r64 };
            let (register, slot) = saved_operands(saved);
            self.push(Encoded::with2(code, slot, register))?;
            self.saved[number].end = self.length as u8;
        }

        let mut left = 8 * self.allocated.num_spillslots;
        if left > 0 {
            self.push(Encoded::with2(Code::And_rm64_imm8, Register::RSP, -(ALIGNMENT as i32)))?;
        }
        // Each page is touched in turn, so that none is passed that guards the stack.
        while left > 0 {
            let step = left.next_multiple_of(ALIGNMENT).min(PAGE_BYTES / 2);
            self.reserve(step)?;
            self.push(Encoded::with2(Code::Mov_rm32_r32, MemoryOperand::with_base(Register::RSP), Register::EAX))?;
            left = left.saturating_sub(step);
        }
        Ok(())
    }

    fn reserve(&mut self, bytes: usize) -> Result<()> {
        if bytes == 0 { Ok(()) } else { self.push(Encoded::with2(Code::Sub_rm64_imm32, Register::RSP, bytes as i32)) }
    }

    fn epilogue(&mut self) -> Result<()> {
        // Code for SSE is slow while the upper halves are in use.
        self.push(Ok(Encoded::with(Code::VEX_Vzeroupper)))?;
        for saved in self.saved.clone() {
            let code = if saved.is_vector { Code::VEX_Vmovups_xmm_xmmm128 } else { Code::Mov_r64_rm64 };
            let (register, slot) = saved_operands(saved);
            self.push(Encoded::with2(code, register, slot))?;
        }
        self.push(Encoded::with2(Code::Mov_rm64_r64, Register::RSP, Register::RBP))?;
        self.push(Encoded::with1(Code::Pop_r64, Register::RBP))?;
        self.push(Ok(Encoded::with(Code::Retnq)))
    }

    /// Where control ends up that enters `block`: past all blocks that only jump.
    fn destination(&self, block: usize) -> usize {
        let mut contents = self.allocated.block_insts_and_edits(self.listed, regalloc2::Block::new(block));
        match self.selected.blocks[block].exit {
            Exit::Jump(to, _) if block > 0 && contents.nth(1).is_none() => self.destination(to),
            _ => block,
        }
    }

    fn block(&mut self, number: usize, next: Option<usize>) -> Result<()> {
        let Block { instructions, exit, is_aligned, .. } = &self.selected.blocks[number];
        if *is_aligned {
            self.pad();
        }
        self.starts[number] = Some(self.length);
        if let Some((_, text)) = &mut self.listing {
            _ = writeln!(text, "block{number}:");
        }
        let (allocated, block) = (self.allocated, regalloc2::Block::new(number));
        let first = self.listed.block_insns(block).first().index();
        for item in allocated.block_insts_and_edits(self.listed, block) {
            match item {
                InstOrEdit::Edit(&Edit::Move { from, to }) => self.transfer(from, to)?,
                InstOrEdit::Inst(at) if let Some(instruction) = instructions.get(at.index() - first) => {
                    self.instruction(instruction, allocated.inst_allocs(at))?;
                }
                InstOrEdit::Inst(_) => {}
            }
        }
        match *exit {
            Exit::Return => self.epilogue(),
            Exit::Jump(to, _) => self.go_on(self.destination(to), next),
            Exit::Branch { condition, yes, no } => {
                let [yes, no] = [yes, no].map(|block| self.destination(block));
                let (condition, taken, other) =
                    if Some(yes) == next { (condition.negated(), no, yes) } else { (condition, yes, no) };
                self.jump(Some(condition), taken)?;
                self.go_on(other, next)
            }
        }
    }

    fn pad(&mut self) {
        let mut bytes = self.encoder.take_buffer();
        while !bytes.len().is_multiple_of(LOOP_ALIGNMENT) {
            let gap = LOOP_ALIGNMENT - bytes.len() % LOOP_ALIGNMENT;
            bytes.extend(if gap >= NOP_8.len() { &NOP_8 } else { SHORT_NOPS[gap.min(4)] });
        }
        self.length = bytes.len();
        self.encoder.set_buffer(bytes);
    }

    fn go_on(&mut self, to: usize, next: Option<usize>) -> Result<()> {
        if Some(to) == next { Ok(()) } else { self.jump(None, to) }
    }

    fn jump(&mut self, condition: Option<Condition>, to: usize) -> Result<()> {
        let is_near = self.starts[to].is_some_and(|start| self.length + 2 - start <= 128);
        let code = match condition {
            Some(condition) => condition.in_family(if is_near { Code::Jo_rel8_64 } else { Code::Jo_rel32_64 }, 3),
            None if is_near => Code::Jmp_rel8_64,
            None => Code::Jmp_rel32_64,
        };
        let listing = self.listing.take();
        self.push(Encoded::with_branch(code, self.starts[to].unwrap_or(0) as u64))?;
        self.forward_jumps.extend(self.starts[to].is_none().then_some((self.length, to)));
        self.listing = listing;
        if let Some((_, text)) = &mut self.listing {
            _ = writeln!(text, "  {} block{to}", format!("{:?}", code.mnemonic()).to_lowercase());
        }
        Ok(())
    }

    /// A move of the register allocator's, which never has memory on both sides.
    fn transfer(&mut self, from: Allocation, to: Allocation) -> Result<()> {
        let class = from.as_reg().or(to.as_reg()).expect("one side is a register").class();
        let vector = Width::holding(self.selected.vector_bytes);
        let (width, [load, store]) = match class {
            INTEGER => (Width::Qword, [Code::Mov_r64_rm64, Code::Mov_rm64_r64]),
            VECTOR => (vector, [LOAD, STORE].map(|opcode| opcode.code(self.level.has_avx512(), vector))),
            MASK => (Width::Mask, [Code::VEX_Kmovq_kr_km64, Code::VEX_Kmovq_m64_kr]),
        };
        let slot = |allocation: Allocation| {
            let words = allocation.as_stack().expect("what is in no register is on the stack").index();
            MemoryOperand::with_base_displ(Register::RSP, 8 * words as i64)
        };
        self.push(match [from, to].map(|side| side.as_reg().map(|register| named(register, width))) {
            [Some(from), Some(to)] => Encoded::with2(load, to, from),
            [Some(from), None] => Encoded::with2(store, slot(to), from),
            [None, to] => Encoded::with2(load, to.unwrap_or_default(), slot(from)),
        })
    }

    fn instruction(&mut self, instruction: &Instruction, allocations: &[Allocation]) -> Result<()> {
        if instruction.code == Code::INVALID {
            return Ok(());
        }
        let mut registers = allocations.iter().map(|it| it.as_reg().expect("each operand asks for a register"));
        let mut next = |width| named(registers.next().expect("each operand has an allocation"), width);
        let mut encoded = Encoded::new();
        encoded.set_code(instruction.code);
        let mut position = 0;
        for &arg in &instruction.args {
            match arg {
                Arg::Read(_, width) | Arg::Write(_, width) => encoded.set_op_register(position, next(width)),
                Arg::Update { width, .. } => encoded.set_op_register(position, [next(width), next(width)][0]),
                Arg::Repeat => encoded.set_op_register(position, encoded.op0_register()),
                Arg::Memory(address) => {
                    encoded.set_op_kind(position, OpKind::Memory);
                    set_address(&mut encoded, address, || next(Width::Qword));
                }
                Arg::Immediate(kind, value) => {
                    encoded.set_op_kind(position, kind);
                    encoded.set_immediate_i64(position, value);
                }
                Arg::Mask(_) => {
                    encoded.set_op_mask(next(Width::Mask));
                    let zeroes = encoded.op0_kind() != OpKind::Memory && !is_blend(instruction.code);
                    encoded.set_zeroing_masking(zeroes);
                    continue;
                }
                Arg::Implied(_) => {
                    next(Width::Qword);
                    continue;
                }
            }
            position += 1;
        }
        self.places.push((self.length as u32, instruction.place));
        self.push(Ok(encoded))
    }

    fn push(&mut self, encoded: Result<Encoded, iced_x86::IcedError>) -> Result<()> {
        let encoded = encoded.map_err(Fault::internal)?;
        let length = self.encoder.encode(&encoded, self.length as u64);
        let length = length.map_err(|why| Fault::internal(format_args!("encoding {:?}: {why}", encoded.code())))?;
        if encoded.memory_base() == Register::RIP {
            self.pool_references.push(self.length + self.encoder.get_constant_offsets().displacement_offset());
        }
        self.length += length;
        if let Some((formatter, text)) = &mut self.listing {
            *text += "  ";
            formatter.format(&encoded, text);
            *text += "\n";
        }
        Ok(())
    }
}

/// Its mask chooses between two operands.
fn is_blend(code: Code) -> bool {
    use iced_x86::Mnemonic::{Vpblendmb, Vpblendmd, Vpblendmq, Vpblendmw};
    matches!(code.mnemonic(), Vpblendmb | Vpblendmw | Vpblendmd | Vpblendmq)
}

fn set_address(encoded: &mut Encoded, address: Address, mut next_register: impl FnMut() -> Register) {
    encoded.set_memory_base(match address.base {
        Base::Register(_) => next_register(),
        Base::Pool => Register::RIP,
        Base::FramePointer => Register::RBP,
    });
    if let Some((_, scale)) = address.index {
        encoded.set_memory_index(next_register());
        encoded.set_memory_index_scale(scale);
    }
    encoded.set_memory_displacement64(i64::from(address.offset) as u64);
    // A size of one lets iced choose the shortest that fits.
    encoded.set_memory_displ_size(if matches!(address.base, Base::Pool) { 8 } else { (address.offset != 0).into() });
    encoded.set_is_broadcast(address.broadcasts);
}

fn saved_operands(saved: SavedRegister) -> (Register, MemoryOperand) {
    let first = if saved.is_vector { Register::XMM0 } else { Register::RAX };
    (first + u32::from(saved.number), MemoryOperand::with_base_displ(Register::RBP, -i64::from(saved.depth)))
}

fn named(register: PReg, width: Width) -> Register {
    let number = register.hw_enc() as u32;
    let first = match width {
        // After `bl` come `ah` and its kin.
        Width::Byte if number >= 4 => Register::AH,
        Width::Byte => Register::AL,
        Width::Word => Register::AX,
        Width::Dword => Register::EAX,
        Width::Qword => Register::RAX,
        Width::Xmm => Register::XMM0,
        Width::Ymm => Register::YMM0,
        Width::Zmm => Register::ZMM0,
        Width::Mask => Register::K0,
    };
    first + number
}
