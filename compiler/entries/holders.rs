//! Which values may hold the address of which buffer.
//!
//! A *site* is an allocation, or a room that a call gives to its callee. Addresses are followed through arithmetic,
//! control flow, calls, and the stack slots in which results and descriptors are passed.

use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;

use super::effects::Effects;
use crate::lir::{Access, Block, Exit, Expr, Function, Kind, Op, Stmt, Symbol, Type, Value};

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Held {
    Site(usize),
    /// Whatever this parameter holds.
    Parameter(usize),
    /// Something from memory, or from a function that is not followed.
    Foreign,
    Global,
    /// A stack slot. Whatever is in the slot is held too.
    Slot,
}

/// Sorted.
pub(super) type Holds = SmallVec<[Held; 2]>;

/// What a function gives, in terms of its parameters and of its rooms, which stand as sites.
#[derive(Clone, Default)]
pub(super) struct Outputs {
    pub results: Vec<Holds>,
    /// At each offset from the result pointer.
    pub stored: Vec<(Option<i64>, Holds)>,
}

/// An allocation, or a call that is followed.
pub(super) struct Source<'p> {
    pub first_site: usize,
    /// Those of the callee.
    pub outputs: Option<&'p Outputs>,
}

pub(super) struct Holders<'f> {
    function: &'f Function,
    effects: &'f Effects<'f>,
    sources: &'f FxHashMap<*const Stmt, Source<'f>>,
    values: FxHashMap<Value, Holds>,
    /// By slot and offset. `None` stands for any.
    cells: FxHashMap<(Value, Option<i64>), Holds>,
    slots: FxHashSet<Value>,
    has_grown: bool,
}

impl<'f> Holders<'f> {
    pub fn of(
        function: &'f Function,
        effects: &'f Effects<'f>,
        sources: &'f FxHashMap<*const Stmt, Source<'f>>,
    ) -> Self {
        let (values, cells, slots) = Default::default();
        let mut holders = Self { function, effects, sources, values, cells, slots, has_grown: true };
        for (number, &param) in function.body.params.iter().enumerate() {
            holders.add(param, &[Held::Parameter(number)]);
        }
        if function.signature.result_pointer {
            holders.slots.insert(function.body.params[0]);
        }
        while std::mem::take(&mut holders.has_grown) {
            holders.block(&function.body);
        }
        holders
    }

    pub fn get(&self, value: Value) -> Holds {
        self.values.get(&value).cloned().unwrap_or_default()
    }

    pub fn sites(&self, value: Value) -> impl Iterator<Item = usize> {
        let site = |held: &Held| if let Held::Site(site) = *held { Some(site) } else { None };
        self.values.get(&value).into_iter().flatten().filter_map(site)
    }

    pub fn outputs(&self) -> Outputs {
        let body = &self.function.body;
        let is_output = |slot| self.function.signature.result_pointer && slot == body.params[0];
        let stored = self.cells.iter().filter(|((slot, _), _)| is_output(*slot));
        let mut stored: Vec<_> = stored.map(|(&(_, offset), holds)| (offset, holds.clone())).collect();
        stored.sort();
        Outputs { results: body.yields.iter().map(|&value| self.get(value)).collect(), stored }
    }

    fn add(&mut self, value: Value, holds: &[Held]) {
        if !holds.is_empty() && self.function.values.ty(value) == Type::POINTER {
            self.has_grown |= merge(self.values.entry(value).or_default(), holds);
        }
    }

    fn flow(&mut self, from: &[Value], to: &[Value]) {
        from.iter().zip(to).for_each(|(&from, &to)| self.add(to, &self.get(from)));
    }

    fn store(&mut self, slot: Value, offset: Option<i64>, holds: &[Held]) {
        if !holds.is_empty() && self.slots.contains(&slot) {
            self.has_grown |= merge(self.cells.entry((slot, offset)).or_default(), holds);
            self.add(slot, holds);
        }
    }

    fn load(&self, from: &Access) -> Holds {
        let values = &self.function.values;
        let root = values.root(from.base);
        let mut holds = Holds::new();
        match values.constant_access_offset(from) {
            offset @ Some(_) if self.slots.contains(&root) => {
                let cells = [offset, None].into_iter().filter_map(|offset| self.cells.get(&(root, offset)));
                cells.for_each(|cell| _ = merge(&mut holds, cell));
            }
            // Elements lie in cells, and descriptors do not.
            _ if from.cell == 0 => holds = self.get(root),
            _ => {}
        }
        if !self.slots.contains(&root) {
            merge(&mut holds, &[Held::Foreign]);
        }
        holds
    }

    fn block(&mut self, block: &Block) {
        block.stmts.iter().for_each(|stmt| self.stmt(stmt));
    }

    fn stmt(&mut self, stmt: &Stmt) {
        let (values, blocks) = (&self.function.values, &stmt.blocks);
        match &stmt.kind {
            Kind::Let => match values.expr(stmt.results[0]) {
                Some(Expr::Address(_)) => self.add(stmt.results[0], &[Held::Global]),
                Some(Expr::Apply(Op::Offset, args, _)) => self.flow(args, &stmt.results),
                _ => values.each_operand(stmt.results[0], |operand| self.flow(&[operand], &stmt.results)),
            },
            Kind::Alloc { .. } => {
                let site = Held::Site(self.sources[&std::ptr::from_ref(stmt)].first_site);
                stmt.results.iter().for_each(|&pointer| self.add(pointer, &[site]));
            }
            Kind::Slot { .. } => {
                self.slots.insert(stmt.results[0]);
                self.add(stmt.results[0], &[Held::Slot]);
            }
            Kind::Load(from) => self.add(stmt.results[0], &self.load(from)),
            Kind::Store(to) => {
                self.store(values.root(to.base), values.constant_access_offset(to), &self.get(stmt.args[0]))
            }
            Kind::Call(_, signature) => self.call(stmt, signature.result_pointer),
            Kind::For => {
                self.flow(&stmt.args[3..], &blocks[0].params[1..]);
                self.block(&blocks[0]);
                self.flow(&blocks[0].yields, &blocks[0].params[1..]);
                self.flow(&blocks[0].params[1..], &stmt.results);
            }
            Kind::If { .. } => {
                for block in blocks {
                    self.block(block);
                    self.flow(&block.yields, &stmt.results);
                }
            }
            Kind::While => {
                self.flow(&stmt.args, &blocks[0].params);
                self.block(&blocks[0]);
                self.flow(&blocks[0].yields[1..], &blocks[1].params);
                self.flow(&blocks[0].yields[1..], &stmt.results);
                self.block(&blocks[1]);
                self.flow(&blocks[1].yields, &blocks[0].params);
            }
            Kind::Graph(exits) => self.graph(stmt, exits),
            _ => {}
        }
    }

    fn graph(&mut self, stmt: &Stmt, exits: &[Exit]) {
        let blocks = &stmt.blocks;
        self.flow(&stmt.args, &blocks[0].params);
        for (block, exit) in blocks.iter().zip(exits) {
            self.block(block);
            match *exit {
                Exit::Jump(to) => self.flow(&block.yields, &blocks[to].params),
                Exit::Branch(yes, no) => {
                    let (for_yes, for_no) = block.yields[1..].split_at(blocks[yes].params.len());
                    self.flow(for_yes, &blocks[yes].params);
                    self.flow(for_no, &blocks[no].params);
                }
                Exit::Leave => self.flow(&block.yields, &stmt.results),
                Exit::Unreachable => {}
            }
        }
    }

    fn call(&mut self, stmt: &Stmt, has_result_pointer: bool) {
        let memory = stmt.args.first().map(|&first| self.function.values.root(first));
        let Some(&Source { first_site, outputs: Some(outputs) }) = self.sources.get(&std::ptr::from_ref(stmt)) else {
            // It may give back anything that it has got.
            let is_ours = matches!(stmt.kind, Kind::Call(Some(Symbol::Item(item)), _) if !self.effects.imports(item));
            let mut holds = Holds::from_slice(&[if is_ours { Held::Global } else { Held::Foreign }]);
            stmt.args.iter().for_each(|&arg| _ = merge(&mut holds, &self.get(arg)));
            stmt.results.iter().for_each(|&result| self.add(result, &holds));
            if let Some(memory) = memory.filter(|_| has_result_pointer || !is_ours) {
                holds.retain(|held| *held != Held::Slot);
                self.store(memory, None, &holds);
            }
            return;
        };
        let outside = |holders: &Self, inside: &Holds| {
            let mut holds = Holds::new();
            for &held in inside {
                match held {
                    Held::Site(room) => merge(&mut holds, &[Held::Site(first_site + room)]),
                    Held::Parameter(number) => merge(&mut holds, &holders.get(stmt.args[number])),
                    _ => merge(&mut holds, &[held]),
                };
            }
            holds
        };
        for (&result, holds) in stmt.results.iter().zip(&outputs.results) {
            self.add(result, &outside(self, holds));
        }
        for (memory, (offset, holds)) in memory.into_iter().cycle().zip(&outputs.stored) {
            self.store(memory, *offset, &outside(self, holds));
        }
    }
}

/// Gives whether `holds` has grown.
fn merge(holds: &mut Holds, more: &[Held]) -> bool {
    let before = holds.len();
    for held in more {
        if let Err(at) = holds.binary_search(held) {
            holds.insert(at, *held);
        }
    }
    holds.len() > before
}
