//! Follows what each private buffer holds, and reads that from its origin instead.
//!
//! A buffer that is overwritten whole starts anew, as another buffer. What is then never read goes
//! in `drop_unread`, and with it the copies, fills and work on constants that made it.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::contents::Contents;
use super::overwrites::{Overwrite, moving_dims};
use crate::lir::{
    Access, Block, Build, Builder, Data, Dim, Function, Kind, Op, Program, Rewrite, Rewriter, Stmt, Symbol, Type,
    Value, Values,
};
use crate::opt::analysis::{Roots, each_touch};
use crate::target::Target;

/// Every store is compared with each copy that is followed.
const MOST_COPIES: usize = 16;

pub(crate) fn forward_contents(function: &Function, program: &Program, target: &Target, source: &[u8]) -> Function {
    let (r, roots, is_big_endian) =
        (Rewriter::new(&function.values), Roots::of(function, program), target.is_big_endian());
    let (buffers, owners, known, copies, learned) = Default::default();
    Forward {
        r,
        roots,
        source,
        is_big_endian,
        buffers,
        owners,
        known,
        copies,
        learned,
        spared: None,
        block: 0,
        blocks: 0,
    }
    .run(function)
}

/// Keys and fields are old values, unless they say otherwise.
pub(super) struct Forward<'f> {
    pub r: Rewriter<'f>,
    pub roots: Roots,
    pub source: &'f [u8],
    pub is_big_endian: bool,
    pub buffers: FxHashMap<Value, Buffer<'f>>,
    /// The root that belongs to each block of memory.
    pub owners: FxHashMap<Value, Value>,
    pub known: FxHashMap<Value, Contents<'f>>,
    /// The roots whose contents have an origin.
    pub copies: Vec<Value>,
    /// The roots of the open blocks that have been known.
    learned: Vec<Value>,
    /// The root of an overwrite that reads each cell only just before it writes it. What is known of it holds for those reads.
    pub spared: Option<Value>,
    /// The number of the block of code in hand, and how many there have been.
    block: usize,
    blocks: usize,
}

pub(super) struct Buffer<'f> {
    pub alloc: &'f Stmt,
    block: usize,
    /// The new values that stand for the allocation's results now.
    current: (Value, Value),
    pub is_touched: bool,
}

impl Build for Forward<'_> {
    fn builder(&mut self) -> &mut Builder {
        &mut self.r.b
    }
}

impl<'f> Rewrite<'f> for Forward<'f> {
    fn rewriter(&mut self) -> &mut Rewriter<'f> {
        &mut self.r
    }

    fn block(&mut self, block: &'f Block, params: &[Value]) -> Values {
        self.blocks += 1;
        let outer = std::mem::replace(&mut self.block, self.blocks);
        let learned = self.learned.len();
        self.r.set_all(&block.params, params);
        self.stmts(&block.stmts);
        // The other blocks of a graph see the buffers too, but run in no known order.
        self.learned.split_off(learned).into_iter().for_each(|root| self.forget(root));
        self.block = outer;
        self.r.get_all(&block.yields)
    }

    fn stmt(&mut self, stmt: &'f Stmt) -> Values {
        let old = self.r.old;
        match &stmt.kind {
            Kind::Let => self.copy(stmt),
            Kind::Load(from) => [self.load(old.ty(stmt.results[0]), from)][..].into(),
            Kind::Alloc { .. } if self.roots.is_private(stmt.results[1]) => {
                let results = self.copy(stmt);
                let buffer =
                    Buffer { alloc: stmt, block: self.block, current: (results[0], results[1]), is_touched: false };
                self.buffers.insert(stmt.results[1], buffer);
                self.owners.insert(stmt.results[0], stmt.results[1]);
                results
            }
            Kind::For
                if let Some(overwrite) = Overwrite::of(old, stmt).filter(|overwrite| self.is_whole(overwrite)) =>
            {
                self.overwrite(stmt, &overwrite)
            }
            _ => {
                if stmt.kind == Kind::For {
                    self.fill_again(stmt);
                }
                self.forget_changed(stmt);
                if stmt.kind.access().is_none() {
                    return self.copy(stmt);
                }
                let (kind, args) = (stmt.kind.with_access(|access| self.access(access)), self.r.get_all(&stmt.args));
                self.r.b.push(kind, &args, self.r.types(&stmt.results), Vec::new())
            }
        }
    }
}

impl<'f> Forward<'f> {
    /// Only in the buffer's own block is an overwrite sure to run, once, before all that follows it.
    fn is_whole(&self, overwrite: &Overwrite) -> bool {
        let buffer = self.buffers.get(&self.r.old.root(overwrite.to.base));
        buffer.is_some_and(|buffer| buffer.block == self.block && overwrite.covers(self.r.old, buffer.alloc.args[0]))
    }

    fn overwrite(&mut self, stmt: &'f Stmt, overwrite: &Overwrite<'f>) -> Values {
        let (old, root) = (self.r.old, self.r.old.root(overwrite.to.base));
        let contents = self.contents_after(stmt, overwrite, root);
        let is_own_cell = |from: &Access| from == overwrite.to && self.reads_elsewhere(root);
        let reads_itself =
            overwrite.loads().any(|from| self.origins(old.root(from.base)).contains(&root) && !is_own_cell(from));
        let is_computed = matches!(contents, Some(Contents::Constant(_)));
        if is_computed || !reads_itself {
            self.start_anew(root);
        } else {
            self.fill_again(stmt);
        }
        self.spared = Some(root).filter(|_| !reads_itself);
        self.forget_changed(stmt);
        match &contents {
            Some(Contents::Constant(data)) => self.copy_constant(data, root, old.ty(overwrite.value)),
            _ => _ = self.copy(stmt),
        }
        self.spared = None;
        self.forget(root);
        self.learned.push(root);
        if contents.as_ref().and_then(Contents::origin).is_some() {
            self.copies.push(root);
        }
        self.known.extend(contents.map(|contents| (root, contents)));
        if self.copies.len() > MOST_COPIES {
            let oldest = self.copies[0];
            self.forget(oldest);
        }
        Values::new()
    }

    fn start_anew(&mut self, root: Value) {
        let Buffer { alloc, current, is_touched: true, .. } = self.buffers[&root] else { return };
        self.r.b.free(current.0);
        let results = self.copy(alloc);
        self.r.set(alloc.results[0], results[0]);
        self.buffers.entry(root).and_modify(|buffer| buffer.current = (results[0], results[1]));
    }

    /// Repeats the fill of each buffer that `nest` updates, right before it, where the two can fuse.
    fn fill_again(&mut self, nest: &Stmt) {
        let (old, mut written) = (self.r.old, Vec::new());
        nest.walk(&mut |stmt| {
            each_touch(stmt, |pointer, touch| written.extend(touch.writes().then(|| old.root(pointer))))
        });
        for root in written {
            if let Some(&Contents::Splat(value, fill)) = self.known.get(&root)
                && let Some(overwrite) = Overwrite::of(old, fill).filter(|overwrite| self.is_whole(overwrite))
            {
                self.start_anew(root);
                self.fill(&overwrite, &overwrite.axes, value);
                self.forget(root);
            }
        }
    }

    fn fill(&mut self, overwrite: &Overwrite, axes: &[(Value, Value)], value: Value) {
        let Some((&(counter, trips), inner)) = axes.split_first() else {
            let dims = moving_dims(self.r.old, overwrite.to).copied().collect();
            let (value, to) = (self.r.get(value), self.access(&Access { dims, ..*overwrite.to }));
            return self.r.b.store(value, to);
        };
        let trips = self.r.get(trips);
        self.repeat(trips, |pass, new| {
            pass.r.set(counter, new);
            pass.fill(overwrite, inner, value);
        });
    }

    fn copy_constant(&mut self, data: &Arc<Data>, root: Value, ty: Type) {
        let (b, cell) = (&mut self.r.b, ty.bytes());
        let (from, to) = (b.address(Symbol::Constant(data.clone())), self.buffers[&root].current.1);
        let (size, stride) = (b.i64((data.bytes / u64::from(cell)) as i64), b.i64(cell.into()));
        b.repeat(size, |b, index| {
            let [from, to] = [from, to].map(|base| Access {
                base,
                dims: vec![Dim { index, size, stride }],
                offset: 0,
                cell,
                one_to_one: true,
                always_exists: true,
            });
            let value = b.load(ty, from);
            b.store(value, to);
        });
    }

    fn load(&mut self, ty: Type, from: &Access) -> Value {
        if let Some(value) = self.splat(ty, from) {
            return self.r.get(value);
        }
        if let Some(origin) = self.viewed(ty, from) {
            return self.load(ty, &origin);
        }
        let is_fixed = from.dims.iter().all(|dim| self.r.old.is_constant(dim.index));
        if is_fixed && let Some(bits) = self.evaluator(&|pointer| self.constant_at(pointer)).load(ty, from) {
            return self.r.b.constant(ty, bits);
        }
        let from = Access { base: self.origin(from.base), ..self.r.access(from) };
        self.r.b.load(ty, from)
    }

    /// The new pointer at which to read what `pointer` points to.
    fn origin(&mut self, pointer: Value) -> Value {
        let start = match self.known.get(&self.r.old.root(pointer)).cloned() {
            Some(Contents::Constant(data)) => self.r.b.address(Symbol::Constant(data)),
            Some(Contents::Copy(origin)) => self.origin(origin),
            _ => return self.place(pointer),
        };
        self.moved(pointer, start)
    }

    fn access(&mut self, access: &Access) -> Access {
        Access { base: self.place(access.base), ..self.r.access(access) }
    }

    /// The new pointer for `pointer`, in its buffer's present memory.
    fn place(&mut self, pointer: Value) -> Value {
        match self.buffers.get(&self.r.old.root(pointer)) {
            Some(buffer) => self.moved(pointer, buffer.current.1),
            None => self.r.get(pointer),
        }
    }

    /// As far from `start` as `pointer` is from its root.
    fn moved(&mut self, mut pointer: Value, mut start: Value) -> Value {
        while let Some((Op::Offset, &[nearer, bytes])) = self.r.old.applied(pointer) {
            let bytes = self.r.get(bytes);
            (pointer, start) = (nearer, self.r.b.offset(start, bytes));
        }
        start
    }
}
