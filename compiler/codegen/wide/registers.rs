//! The machine's registers, what the calling conventions make of them, and their allocation by regalloc2.

use regalloc2::checker::Checker;
use regalloc2::{Algorithm, Inst, InstRange, MachineEnv, Operand, PReg, PRegSet, RegClass, RegallocOptions, VReg};

use super::instructions::{Block, Exit};
use crate::diagnostics::{Fault, Result};
use crate::lir::Level;
use crate::target::Format;

pub const INTEGER: RegClass = RegClass::Int;
/// For floats too.
pub const VECTOR: RegClass = RegClass::Float;
/// AVX-512's `k` registers.
pub const MASK: RegClass = RegClass::Vector;

pub const RAX: PReg = PReg::new(0, INTEGER);
pub const RDX: PReg = PReg::new(2, INTEGER);
/// All but `rsp` and `rbp`.
const INTEGERS: [usize; 14] = [0, 1, 2, 3, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15];
pub const INTEGER_REGISTERS: usize = INTEGERS.len();

pub fn is_callee_saved(register: PReg, format: Format) -> bool {
    match (register.class(), register.hw_enc()) {
        (INTEGER, 3 | 12..) => true,
        (INTEGER, 6 | 7) | (VECTOR, 6..16) => format == Format::Coff,
        _ => false,
    }
}

pub enum Parameter {
    Register(PReg),
    /// Bytes above the frame pointer.
    Stack(i32),
}

/// Where parameters of these classes arrive.
pub fn parameters(classes: impl Iterator<Item = RegClass>, format: Format) -> Vec<Parameter> {
    const SYSTEM_V: [usize; 6] = [7, 6, 2, 1, 8, 9];
    const WINDOWS: [usize; 4] = [1, 2, 8, 9];
    let (mut integers, mut floats) = (SYSTEM_V.into_iter(), 0..8);
    // The saved frame pointer and the return address come first.
    let mut stack_words = 2;
    let locate = |(position, class)| {
        let number = match format {
            Format::Coff => WINDOWS.get(position).map(|&integer| if class == INTEGER { integer } else { position }),
            _ if class == INTEGER => integers.next(),
            _ => floats.next(),
        };
        let offset = 8 * stack_words;
        stack_words += i32::from(number.is_none() || format == Format::Coff);
        number.map_or(Parameter::Stack(offset), |number| Parameter::Register(PReg::new(number, class)))
    };
    classes.enumerate().map(locate).collect()
}

fn environment(level: Level, format: Format) -> MachineEnv {
    let integers = INTEGERS.into_iter().map(|number| PReg::new(number, INTEGER));
    let vectors = (0..level.vector_registers()).map(|number| PReg::new(number, VECTOR));
    // As a mask, `k0` means that there is none.
    let masks = (1..8).map(|number| PReg::new(number, MASK));
    let (mut free, mut saved) = ([PRegSet::empty(); 3], [PRegSet::empty(); 3]);
    for register in integers.chain(vectors).chain(masks) {
        let sets = if is_callee_saved(register, format) { &mut saved } else { &mut free };
        sets[register.class() as usize].add(register);
    }
    MachineEnv {
        preferred_regs_by_class: free,
        non_preferred_regs_by_class: saved,
        scratch_by_class: [None; 3],
        fixed_stack_slots: Vec::new(),
    }
}

/// The blocks as regalloc2 sees them. Each block's exit counts as its last instruction.
pub struct Listed<'b> {
    blocks: &'b [Block],
    ranges: Vec<InstRange>,
    successors: Vec<Vec<regalloc2::Block>>,
    predecessors: Vec<Vec<regalloc2::Block>>,
    operands: Vec<Operand>,
    /// For each instruction, where its operands end.
    operand_ends: Vec<usize>,
    /// For each instruction that is an exit.
    exits: Vec<Option<&'b Exit>>,
    values: usize,
    vector_bytes: u32,
}

impl<'b> Listed<'b> {
    /// A spilled vector takes `vector_bytes`.
    pub fn new(blocks: &'b [Block], values: usize, vector_bytes: u32) -> Self {
        let (ranges, successors, operands, exits) = Default::default();
        let (predecessors, operand_ends) = (vec![Vec::new(); blocks.len()], vec![0]);
        let mut listed =
            Self { blocks, ranges, successors, predecessors, operands, operand_ends, exits, values, vector_bytes };
        blocks.iter().for_each(|block| listed.add(block));
        listed
    }

    fn add(&mut self, block: &'b Block) {
        let first = Inst::new(self.exits.len());
        for instruction in &block.instructions {
            instruction.list_operands(&mut self.operands);
            self.operand_ends.push(self.operands.len());
            self.exits.push(None);
        }
        self.operand_ends.push(self.operands.len());
        self.exits.push(Some(&block.exit));
        let successors = match block.exit {
            Exit::Return => Vec::new(),
            Exit::Jump(to, _) => vec![to],
            Exit::Branch { yes, no, .. } => vec![yes, no],
        };
        successors.iter().for_each(|&to| self.predecessors[to].push(regalloc2::Block::new(self.ranges.len())));
        self.successors.push(successors.into_iter().map(regalloc2::Block::new).collect());
        self.ranges.push(InstRange::new(first, Inst::new(self.exits.len())));
    }

    /// Leaves its findings in `context.output`.
    pub fn allocate(&self, level: Level, format: Format, context: &mut regalloc2::Ctx) -> Result<()> {
        let environment = environment(level, format);
        let options =
            RegallocOptions { verbose_log: false, validate_ssa: cfg!(debug_assertions), algorithm: Algorithm::Ion };
        let output = regalloc2::run_with_ctx(self, &environment, &options, context).map_err(Fault::internal)?;
        if cfg!(debug_assertions) {
            let mut checker = Checker::new(self, &environment);
            checker.prepare(output);
            checker.run().map_err(|errors| Fault::internal(format_args!("regalloc2's checker: {errors:?}")))?;
        }
        Ok(())
    }
}

impl regalloc2::Function for Listed<'_> {
    fn num_insts(&self) -> usize {
        self.exits.len()
    }

    fn num_blocks(&self) -> usize {
        self.blocks.len()
    }

    fn entry_block(&self) -> regalloc2::Block {
        regalloc2::Block::new(0)
    }

    fn block_insns(&self, block: regalloc2::Block) -> InstRange {
        self.ranges[block.index()]
    }

    fn block_succs(&self, block: regalloc2::Block) -> &[regalloc2::Block] {
        &self.successors[block.index()]
    }

    fn block_preds(&self, block: regalloc2::Block) -> &[regalloc2::Block] {
        &self.predecessors[block.index()]
    }

    fn block_params(&self, block: regalloc2::Block) -> &[VReg] {
        &self.blocks[block.index()].params
    }

    fn is_ret(&self, instruction: Inst) -> bool {
        matches!(self.exits[instruction.index()], Some(Exit::Return))
    }

    fn is_branch(&self, instruction: Inst) -> bool {
        matches!(self.exits[instruction.index()], Some(Exit::Jump(..) | Exit::Branch { .. }))
    }

    fn branch_blockparams(&self, block: regalloc2::Block, _: Inst, _: usize) -> &[VReg] {
        if let Exit::Jump(_, args) = &self.blocks[block.index()].exit { args } else { &[] }
    }

    fn inst_operands(&self, instruction: Inst) -> &[Operand] {
        &self.operands[self.operand_ends[instruction.index()]..self.operand_ends[instruction.index() + 1]]
    }

    fn inst_clobbers(&self, _: Inst) -> PRegSet {
        PRegSet::empty()
    }

    fn num_vregs(&self) -> usize {
        self.values
    }

    /// In words.
    fn spillslot_size(&self, class: RegClass) -> usize {
        if class == VECTOR { self.vector_bytes as usize / 8 } else { 1 }
    }

    fn is_block_cold(&self, block: regalloc2::Block) -> bool {
        self.blocks[block.index()].is_cold
    }
}
