//! The function's entry and exits, loops and branches.

use iced_x86::Code;
use indexmap::IndexSet;
use regalloc2::VReg;
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::constants::Hoisting;
use super::{Facts, Selector, width_of};
use crate::codegen::wide::instructions::{Address, Arg, Base, Block, Condition, Effect, Exit, Width};
use crate::codegen::wide::opcodes::LOAD;
use crate::codegen::wide::registers::{INTEGER, INTEGER_REGISTERS, MASK, Parameter, RAX, VECTOR, parameters};
use crate::lir::{self, ForLoop, Function, IntCond, Kind, Op, Stmt, Type, Value};
use crate::target::Format;

/// Whether control reaches the end of a block.
#[derive(PartialEq)]
enum Flow {
    Continues,
    Returns,
}

/// A jump to a block that has not been started yet.
struct Edge {
    from: usize,
    args: Vec<VReg>,
}

impl<'f> Selector<'f> {
    pub(super) fn function(&mut self, function: &'f Function, format: Format) {
        let params = &function.body.params;
        let locations = parameters(params.iter().map(|&param| self.class_of(self.values.ty(param))), format);
        let mut arrivals = Vec::new();
        for (&param, location) in params.iter().zip(&locations) {
            if let Parameter::Register(register) = *location {
                let value = self.new_register(register.class());
                arrivals.push(Arg::write_fixed(value, register));
                self.bind(param, value);
            }
        }
        self.emit(Effect::Lasting, Code::INVALID, arrivals);
        for (&param, location) in params.iter().zip(&locations) {
            let ty = self.values.ty(param);
            if let Parameter::Stack(offset) = *location {
                let loaded = self.load_from(ty, Address::at(Base::FramePointer, offset));
                self.bind(param, loaded);
            }
            if ty == Type::BOOL {
                let arrived = self.register(param);
                let bit = self.lowest_bit(arrived);
                self.bind(param, bit);
            }
        }
        if self.statements(&function.body) == Flow::Continues {
            self.give_back(&function.body.yields);
        }
    }

    /// A kernel gives a status or nothing.
    fn give_back(&mut self, results: &[Value]) {
        let status = results.first().map(|&status| Arg::read_fixed(self.register(status), RAX));
        self.emit(Effect::Lasting, Code::INVALID, status);
    }

    fn bind(&mut self, value: Value, register: VReg) {
        self.facts[value].register = Some(register);
        self.facts[value].home = self.open_loop;
    }

    /// What follows a statement that always returns is left out.
    fn statements(&mut self, block: &'f lir::Block) -> Flow {
        for stmt in &block.stmts {
            if self.statement(stmt) == Flow::Returns {
                return Flow::Returns;
            }
            if stmt.kind == Kind::For {
                stmt.results.iter().filter(|result| !block.yields.contains(result)).for_each(|&sum| self.detach(sum));
            }
        }
        Flow::Continues
    }

    /// Goes on with a copy of a loop's result. regalloc2 would give the sum one register or stack slot for the loop
    /// and for what follows, so a crowded epilogue would spill it inside the loop.
    fn detach(&mut self, result: Value) {
        let ty = self.values.ty(result);
        if ty.is_vector() && ty.scalar != lir::Scalar::BOOL {
            self.facts[result].register = Some(self.copy(result));
        }
    }

    fn statement(&mut self, stmt: &'f Stmt) -> Flow {
        self.place = stmt.place;
        let result = match &stmt.kind {
            Kind::Let => Some(self.define(stmt.results[0])),
            Kind::Load(from) => Some(self.load(stmt.results[0], from)),
            Kind::MaskedLoad(from) => Some(self.masked_load(stmt.results[0], stmt.args[0], from)),
            _ => None,
        };
        match &stmt.kind {
            _ if let Some(result) = result => self.bind(stmt.results[0], result),
            Kind::Store(to) => self.store(stmt.args[0], to),
            Kind::MaskedStore(to) => self.masked_store(stmt.args[0], stmt.args[1], to),
            Kind::Prefetch(from) => self.prefetch(from),
            Kind::For => return self.counted_loop(stmt),
            Kind::If { rare } => return self.choice(stmt, *rare),
            Kind::Return => {
                self.give_back(&stmt.args);
                return Flow::Returns;
            }
            _ => unreachable!("a kernel has no other statements"),
        }
        Flow::Continues
    }

    fn current_block(&self) -> usize {
        self.selected.blocks.len() - 1
    }

    /// Starts a block, whose parameters stand for `params`.
    fn new_block(&mut self, params: &[Value]) -> usize {
        let mut registers = Vec::new();
        for &param in params {
            let ty = self.values.ty(param);
            let register = self.new_register(self.class_of(ty));
            self.note_passed_mask(register, ty);
            self.bind(param, register);
            registers.push(register);
        }
        self.selected.blocks.push(Block { params: registers, is_cold: self.is_cold, ..Block::default() });
        self.stretch += 1;
        self.shuffles.clear();
        self.byte_halves.clear();
        self.current_block()
    }

    fn set_exit(&mut self, block: usize, exit: Exit) {
        self.selected.blocks[block].exit = exit;
    }

    /// The arguments for a block whose parameters are of the same types.
    fn passed(&mut self, values: &[Value]) -> Vec<VReg> {
        values.iter().map(|&value| self.register_to_pass(value)).collect()
    }

    /// The jump from the current block to one that is still to come.
    fn edge(&mut self, values: &[Value]) -> Edge {
        Edge { args: self.passed(values), from: self.current_block() }
    }

    /// Starts the block that the edges lead to, if there are any.
    fn join(&mut self, edges: Vec<Edge>, params: &[Value]) -> Flow {
        if edges.is_empty() {
            return Flow::Returns;
        }
        let done = self.new_block(params);
        edges.into_iter().for_each(|Edge { from, args }| self.set_exit(from, Exit::Jump(done, args)));
        Flow::Continues
    }

    fn choice(&mut self, stmt: &'f Stmt, rare_else: bool) -> Flow {
        let condition = self.flags_of(stmt.args[0]);
        let (test, was_cold) = (self.current_block(), self.is_cold);
        let mut ends = Vec::new();
        let [yes, no] = [(&stmt.blocks[0], false), (&stmt.blocks[1], rare_else)].map(|(arm, is_rare)| {
            self.is_cold = was_cold || is_rare;
            let start = self.new_block(&[]);
            if self.statements(arm) == Flow::Continues {
                ends.push(self.edge(&arm.yields));
            }
            start
        });
        self.set_exit(test, Exit::Branch { condition, yes, no });
        self.is_cold = was_cold;
        self.join(ends, &stmt.results)
    }

    fn counted_loop(&mut self, stmt: &'f Stmt) -> Flow {
        let source = stmt.as_for().expect("it is a loop");
        if self.values.trips(source.bounds).is_some_and(|trips| trips > 0) {
            let end = self.entered_loop(stmt, &source);
            return self.join(Vec::from_iter(end), &stmt.results);
        }
        let [lower, upper, _] = source.bounds;
        let condition = self.compare(IntCond::Lt, lower, upper);
        let test = self.current_block();
        let yes = self.new_block(&[]);
        let mut ends = Vec::from_iter(self.entered_loop(stmt, &source));

        let was_cold = std::mem::replace(&mut self.is_cold, true);
        let no = self.new_block(&[]);
        ends.push(self.edge(source.inits));
        self.is_cold = was_cold;
        self.set_exit(test, Exit::Branch { condition, yes, no });
        self.join(ends, &stmt.results)
    }

    /// A loop that has a trip. Gives the way out of it, unless its body always returns.
    fn entered_loop(&mut self, stmt: &'f Stmt, source: &ForLoop<'f>) -> Option<Edge> {
        let is_innermost = !source.body.stmts.iter().any(|inner| inner.any(&mut Stmt::may_repeat));
        let originals = if is_innermost { self.prepare_innermost(source) } else { Vec::new() };
        let Edge { from: entry, args } = self.edge(&[&source.bounds[..1], source.inits].concat());
        let outer_loop = std::mem::replace(&mut self.open_loop, entry + 1);
        let top = self.new_block(&source.body.params);
        self.set_exit(entry, Exit::Jump(top, args));
        self.selected.blocks[top].is_aligned = is_innermost && !self.is_cold;
        source.params.iter().for_each(|&param| self.facts[param].is_accumulator = true);
        // The test at the bottom uses it too.
        self.facts[source.counter].uses += 1;

        let flow = self.statements(source.body);
        self.place = stmt.place;
        let end = (flow == Flow::Continues).then(|| self.latch(source, top));
        self.open_loop = outer_loop;
        self.hoisting = None;
        originals.into_iter().for_each(|(value, facts)| self.facts[value] = facts);
        end
    }

    /// Goes back to `top` while the loop has trips left.
    fn latch(&mut self, source: &ForLoop, top: usize) -> Edge {
        let [_, upper, step] = source.bounds;
        let carried = self.passed(&source.body.yields);
        let counter = self.register(source.counter);
        let counter = self.add_to(counter, step);
        self.compare_with(counter, upper, Width::Qword);
        let test = self.current_block();
        let yes = self.new_block(&[]);
        self.set_exit(yes, Exit::Jump(top, [&[counter], &carried[..]].concat()));
        let no = self.new_block(&[]);
        self.set_exit(test, Exit::Branch { condition: Condition::LESS, yes, no });
        Edge { from: no, args: carried }
    }

    /// Gives the loop copies of the values that it takes from outside, and leaves the spare registers to constants.
    /// regalloc2 splits a value's life at its uses and not at a loop's edges, so one that has lost its register
    /// elsewhere would be loaded in each iteration. Returns what held of the values before.
    fn prepare_innermost(&mut self, source: &ForLoop) -> Vec<(Value, Facts)> {
        let mut outside = IndexSet::<_, FxBuildHasher>::default();
        let mut note = |value| _ = self.facts[value].register.is_some() && outside.insert(value);
        source.body.stmts.iter().for_each(|inner| inner.each_use(self.values, &mut note));
        source.bounds[1..].iter().copied().for_each(note);

        let mut originals = Vec::new();
        let mut spare_vectors = 0;
        for (class, registers) in [(INTEGER, INTEGER_REGISTERS), (VECTOR, self.level.vector_registers())] {
            let is_of_class = |value: &Value| self.class_of(self.values.ty(*value)) == class;
            let invariants: Vec<_> = outside.iter().copied().filter(is_of_class).collect();
            let own = match class {
                VECTOR => self.pressure(source),
                _ => source.body.params.iter().filter(|param| is_of_class(param)).count() + 1,
            };
            for &value in invariants.iter().take(registers.saturating_sub(own)) {
                originals.push((value, self.facts[value]));
                self.facts[value].register = Some(self.copy(value));
            }
            spare_vectors = registers.saturating_sub(own + invariants.len());
        }
        self.hoisting = Some(Hoisting::new(self.current_block(), spare_vectors));
        originals
    }

    fn copy(&mut self, value: Value) -> VReg {
        let (ty, register) = (self.values.ty(value), self.register(value));
        if register.class() == INTEGER {
            return self.compute(Code::Mov_r64_rm64, Width::Qword, &[Arg::Read(register, Width::Qword)]);
        }
        let mask_lane_bytes = self.mask_lane_bytes.get(&register).copied().filter(|_| ty.scalar == lir::Scalar::BOOL);
        let width = mask_lane_bytes.map_or(width_of(ty), |bytes| Width::holding(bytes * ty.lanes() as u32));
        let copy = self.vector(LOAD, width, &[Arg::Read(register, width)]);
        self.mask_lane_bytes.extend(mask_lane_bytes.map(|bytes| (copy, bytes)));
        copy
    }

    /// About the most vector registers that the loop's own values take at once.
    fn pressure(&self, source: &ForLoop) -> usize {
        let is_vector = |value: Value| ![INTEGER, MASK].contains(&self.class_of(self.values.ty(value)));
        let mut uses_left: FxHashMap<_, _> = source
            .params
            .iter()
            .filter(|&&param| is_vector(param))
            .map(|&param| (param, self.facts[param].uses))
            .collect();
        let (mut most, mut has_temporaries) = (uses_left.len(), false);
        for stmt in &source.body.stmts {
            stmt.each_use(self.values, &mut |value| match uses_left.get_mut(&value) {
                Some(1) => _ = uses_left.remove(&value),
                Some(left) => *left = left.saturating_sub(1),
                None => {}
            });
            let results = stmt.results.iter().filter(|&&result| is_vector(result));
            uses_left.extend(results.map(|&result| (result, self.facts[result].uses)));
            most = most.max(uses_left.len());
            let operation = stmt.results.first().and_then(|&result| self.values.applied(result));
            has_temporaries |=
                !matches!(operation, None | Some((Op::Fma | Op::FAdd | Op::FMul | Op::Add | Op::Mul, _)));
        }
        most + 2 * usize::from(has_temporaries)
    }
}
