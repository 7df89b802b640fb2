//! Builds a function, block inside block.
//!
//! Each pure value is folded, shared with an equal one that is in scope, and placed outside every
//! loop that it does not depend on. So each pass numbers values and hoists for free.

use std::hash::BuildHasher;
use std::ops::Deref;
use std::sync::Arc;

use cranelift_entity::PrimaryMap;
use hashbrown::HashTable;
use rustc_hash::FxBuildHasher;

use super::{
    Access, Block, Expr, Extension, Function, Kind, OnFailure, Op, Relax, Signature, Stmt, Symbol, Type, Value,
    ValueTable, Values,
};
use crate::diagnostics::Place;

#[derive(Clone)]
pub(crate) struct Builder {
    /// Given to each new statement.
    pub place: Place,
    /// Given to each new float sum and product.
    pub relax: Relax,
    values: ValueTable,
    /// The open blocks, outermost first.
    open: Vec<Open>,
    homes: PrimaryMap<Value, Home>,
    /// The newest value of each expression, which `values` holds.
    known: HashTable<Known>,
    blocks_opened: u32,
    /// Empty lists that closed blocks have grown, for the next ones to use.
    spare_lists: Vec<Vec<Stmt>>,
}

#[derive(Clone, Copy)]
struct Known {
    hash: u32,
    value: Value,
}

impl Known {
    /// The table looks at both ends of a hash.
    fn spread(hash: u32) -> u64 {
        u64::from(hash) << 32 | u64::from(hash)
    }

    fn rehash(&self) -> u64 {
        Self::spread(self.hash)
    }
}

/// What a block is to the code around it.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Frame {
    Loop,
    Branch,
    /// Nothing is hoisted out of it.
    Closed,
    /// Its values are only numbered, and get no statements.
    Table,
}

#[derive(Clone)]
struct Open {
    frame: Frame,
    serial: u32,
    block: Block,
}

/// The block that a value was defined in.
#[derive(Clone, Copy)]
struct Home {
    depth: u32,
    serial: u32,
}

impl Deref for Builder {
    type Target = ValueTable;

    fn deref(&self) -> &ValueTable {
        &self.values
    }
}

impl Builder {
    pub fn new(place: Place) -> Self {
        Self {
            place,
            relax: Relax::default(),
            values: ValueTable::default(),
            open: vec![Open { frame: Frame::Closed, serial: 0, block: Block::default() }],
            homes: PrimaryMap::new(),
            known: HashTable::new(),
            blocks_opened: 0,
            spare_lists: Vec::new(),
        }
    }

    /// A builder that is used as a table of expressions, and never finished.
    pub fn table() -> Self {
        let mut table = Self::new(Place::default());
        table.open[0].frame = Frame::Table;
        table
    }

    /// Makes room for so many values.
    pub fn reserve(&mut self, values: usize) {
        self.values.0.reserve(values);
        self.homes.reserve(values);
        self.known.reserve(values, Known::rehash);
    }

    /// A value of a table that has no expression.
    pub fn variable(&mut self, ty: Type) -> Value {
        self.new_value(ty, None, 0)
    }

    pub fn index_variable(&mut self) -> Value {
        self.variable(Type::I64)
    }

    pub fn finish(mut self, signature: Arc<Signature>, results: &[Value]) -> Function {
        let outermost = self.open.pop().expect("only the outermost block is open").block;
        let body = Block { yields: results.into(), ..outermost };
        let mut function = Function { signature, values: self.values, body };
        function.eliminate_dead_code();
        function
    }

    /// Starts a block inside the current one, and gives its parameters.
    pub fn open(&mut self, frame: Frame, types: impl IntoIterator<Item = Type>) -> Values {
        self.blocks_opened += 1;
        let block = Block { stmts: self.spare_lists.pop().unwrap_or_default(), ..Block::default() };
        self.open.push(Open { frame, serial: self.blocks_opened, block });
        types.into_iter().map(|ty| self.param(self.depth(), ty)).collect()
    }

    pub fn close(&mut self, yields: &[Value]) -> Block {
        let Block { params, stmts: mut list, .. } = self.open.pop().expect("each close follows an open").block;
        let mut stmts = Vec::with_capacity(list.len());
        stmts.append(&mut list);
        self.spare_lists.push(list);
        Block { params, stmts, yields: yields.into() }
    }

    /// How many blocks lie around the current one.
    pub fn depth(&self) -> usize {
        self.open.len() - 1
    }

    pub fn depth_of(&self, value: Value) -> usize {
        self.homes[value].depth as usize
    }

    /// Whether the value's block is still open.
    pub fn in_scope(&self, value: Value) -> bool {
        let home = self.homes[value];
        self.open.get(home.depth as usize).is_some_and(|open| open.serial == home.serial)
    }

    /// Adds a parameter to the open block at `depth`.
    pub fn param(&mut self, depth: usize, ty: Type) -> Value {
        let value = self.new_value(ty, None, depth);
        self.open[depth].block.params.push(value);
        value
    }

    /// Builds in the open block at `depth`, in front of the statement that is under way there.
    pub fn at_depth<T>(&mut self, depth: usize, build: impl FnOnce(&mut Self) -> T) -> T {
        let inner = self.open.split_off(depth + 1);
        let built = build(self);
        self.open.extend(inner);
        built
    }

    fn new_value(&mut self, ty: Type, expr: Option<Expr>, depth: usize) -> Value {
        self.homes.push(Home { depth: depth as u32, serial: self.open[depth].serial });
        self.values.0.push((ty, expr))
    }

    pub fn push(
        &mut self,
        kind: Kind,
        args: &[Value],
        types: impl IntoIterator<Item = Type>,
        blocks: Vec<Block>,
    ) -> Values {
        let depth = self.depth();
        let results: Values = types.into_iter().map(|ty| self.new_value(ty, None, depth)).collect();
        let stmt = Stmt {
            kind,
            args: Values::from_slice(args),
            results: Values::from_slice(&results),
            blocks,
            place: self.place,
        };
        self.open[depth].block.stmts.push(stmt);
        results
    }

    pub fn types_of(&self, values: &[Value]) -> Vec<Type> {
        values.iter().map(|&value| self.ty(value)).collect()
    }

    /// The value of `expr`, folded.
    pub fn build(&mut self, ty: Type, expr: &Expr) -> Value {
        match expr {
            Expr::Const(bits) => self.constant(ty, *bits),
            Expr::Address(symbol) => self.address(symbol.clone()),
            Expr::Apply(op, args, relax) => {
                self.relax = *relax;
                self.apply_as(*op, ty, args)
            }
            Expr::Splat(scalar) => self.splat(*scalar, ty.lanes()),
            Expr::Extract(vector, lane) => self.extract(*vector, usize::from(*lane)),
            Expr::Lanes(lanes) => self.pick(lanes.iter().map(|&(value, lane)| (value, lane.into()))),
        }
    }

    /// The value of `expr`, with no folding.
    pub(super) fn intern(&mut self, ty: Type, expr: Expr) -> Value {
        let hash = FxBuildHasher.hash_one((ty, &expr)) as u32;
        let is_same =
            |known: &Known| known.hash == hash && self.ty(known.value) == ty && self.expr(known.value) == Some(&expr);
        let earlier = self.known.find(Known::spread(hash), is_same).map(|known| known.value);
        if let Some(value) = earlier.filter(|&value| self.in_scope(value)) {
            return value;
        }
        let constant = self.values.is_constant_expr(&expr);
        let depth = if constant { 0 } else { self.depth_for(&expr) };
        let value = self.new_value(ty, Some(expr), depth);
        if !constant && self.open[depth].frame != Frame::Table {
            let results = Values::from_slice(&[value]);
            let stmt = Stmt { kind: Kind::Let, args: Values::new(), results, blocks: Vec::new(), place: self.place };
            self.open[depth].block.stmts.push(stmt);
        }
        match earlier.and_then(|earlier| self.known.find_mut(Known::spread(hash), |known| known.value == earlier)) {
            Some(known) => known.value = value,
            None => _ = self.known.insert_unique(Known::spread(hash), Known { hash, value }, Known::rehash),
        }
        value
    }

    /// Just outside the outermost loop that `expr` may leave.
    fn depth_for(&self, expr: &Expr) -> usize {
        if self.may_trap(expr) {
            return self.depth();
        }
        let is_slow = |op: Op| op.is_division() || matches!(op, Op::Math(_) | Op::FDiv | Op::Sqrt);
        let cheap = !matches!(expr, Expr::Apply(op, ..) if is_slow(*op));
        let mut operands = 0;
        expr.each_operand(|operand| operands = operands.max(self.depth_of(operand)));
        let mut chosen = self.depth();
        for depth in (operands + 1..=self.depth()).rev() {
            match self.open[depth].frame {
                Frame::Loop => chosen = depth - 1,
                Frame::Branch if cheap => {}
                _ => break,
            }
        }
        chosen
    }

    pub fn address(&mut self, symbol: Symbol) -> Value {
        self.intern(Type::POINTER, Expr::Address(symbol))
    }

    pub fn load(&mut self, ty: Type, from: Access) -> Value {
        self.push(Kind::Load(from), &[], [ty], Vec::new())[0]
    }

    pub fn store(&mut self, value: Value, to: Access) {
        self.push(Kind::Store(to), &[value], [], Vec::new());
    }

    /// Stores values of one type with no gaps between them.
    pub fn store_rows(&mut self, address: Value, rows: &[Value]) {
        for (number, &row) in (0..).zip(rows) {
            self.store(row, Access::raw(address, number * self.ty(row).bytes() as i32));
        }
    }

    pub fn load_rows(&mut self, address: Value, row: Type, count: usize) -> Values {
        (0..count as i32).map(|number| self.load(row, Access::raw(address, number * row.bytes() as i32))).collect()
    }

    pub fn slot(&mut self, bytes: u32, align: u32) -> Value {
        self.push(Kind::Slot { bytes, align }, &[], [Type::POINTER], Vec::new())[0]
    }

    /// Gives the block to free and the aligned address, or stops the program.
    pub fn alloc(&mut self, bytes: Value, align: u32) -> (Value, Value) {
        self.alloc_or(OnFailure::Stop, bytes, align)
    }

    pub fn alloc_or(&mut self, on_failure: OnFailure, bytes: Value, align: u32) -> (Value, Value) {
        let results = self.push(Kind::Alloc { align, on_failure }, &[bytes], [Type::POINTER; 2], Vec::new());
        (results[0], results[1])
    }

    pub fn free(&mut self, block: Value) {
        self.push(Kind::Free, &[block], [], Vec::new());
    }

    /// `format` is `printf`'s: pass any user's text through `Builder::quote` first.
    pub fn check(&mut self, condition: Value, format: &str, values: &[Value]) {
        if self.bits(condition) != Some(1) {
            self.push(Kind::Check(format.into()), &[&[condition], values].concat(), [], Vec::new());
        }
    }

    /// `text` as a `printf` format that prints it.
    pub fn quote(text: &str) -> String {
        text.replace('%', "%%")
    }

    /// `format` with one of `numbers` for each `%lld`.
    pub fn fill(format: &str, mut numbers: impl Iterator<Item = String>) -> String {
        let fill = |part: &str| {
            let mut pieces = part.split("%lld");
            let first = pieces.next().unwrap_or_default().to_owned();
            pieces.fold(first, |text, piece| text + &numbers.next().unwrap_or_default() + piece)
        };
        format.split("%%").map(fill).collect::<Vec<_>>().join("%%")
    }

    pub fn call(&mut self, callee: Option<Symbol>, signature: Arc<Signature>, args: &[Value]) -> Values {
        let types: Vec<_> = signature.results.iter().map(|piece| piece.ty).collect();
        self.push(Kind::Call(callee, signature), args, types, Vec::new())
    }

    /// Calls a function of libc or of the runtime, whose arguments after `fixed` are variadic.
    pub fn call_c(&mut self, name: &str, args: &[Value], fixed: Option<usize>, result: Option<Type>) -> Values {
        let mut signature = Signature { fixed_params: fixed, ..Signature::new(self.types_of(args), result) };
        signature.params.iter_mut().for_each(|piece| piece.extension = Extension::Sign);
        self.call(Some(Symbol::Import(name.into())), Arc::new(signature), args)
    }

    /// The address of an access.
    pub fn address_of(&mut self, access: &Access) -> Value {
        let mut bytes = self.i64(access.offset.into());
        for dim in &access.dims {
            let step = self.mul(dim.index, dim.stride);
            bytes = self.add(bytes, step);
        }
        self.offset(access.base, bytes)
    }
}
