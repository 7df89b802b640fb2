//! Store-to-load forwarding of whole buffers: follows what each private one holds, and reads that from its origin.
//!
//! A buffer that is overwritten whole is renamed: it becomes another allocation. What is then never read goes
//! in `drop_unread`, and with it the copies, fills and work on constants that made it.

use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::constants::Evaluator;
use super::contents::{Contents, KnownContents};
use super::overwrites::{Axis, Overwrite, non_unit_dims};
use crate::lir::{
    Access, Allocation, Block, Build, Builder, Data, Dim, Function, Kind, Op, Program, Rewrite, Rewriter, Stmt, Symbol,
    Type, Value, ValueTable, Values,
};
use crate::opt::analysis::{Roots, each_touch};
use crate::target::Target;

pub(crate) fn forward_contents(function: &Function, program: &Program, target: &Target, source: &[u8]) -> Function {
    let roots = Roots::of(function, program);
    let evaluator = Evaluator { values: &function.values, source, is_big_endian: target.is_big_endian() };
    let pass = Forward {
        r: Rewriter::new(&function.values),
        roots: &roots,
        known: KnownContents::new(&roots, evaluator),
        buffers: FxHashMap::default(),
        root_of_allocated: FxHashMap::default(),
        learned: Vec::new(),
        spared: None,
        current_block: 0,
        blocks_seen: 0,
    };
    pass.run(function)
}

/// Keys and fields are old values, unless they say otherwise.
struct Forward<'f> {
    r: Rewriter<'f>,
    roots: &'f Roots,
    known: KnownContents<'f>,
    /// The private allocations, by their roots.
    buffers: FxHashMap<Value, Buffer<'f>>,
    /// For each pointer that is to be freed.
    root_of_allocated: FxHashMap<Value, Value>,
    /// The roots that have been overwritten in the open blocks.
    learned: Vec<Value>,
    /// The root of an overwrite that reads each cell only just before it writes it. What is known of it holds for
    /// those reads.
    spared: Option<Value>,
    /// Blocks are numbered as they are entered.
    current_block: usize,
    blocks_seen: usize,
}

#[derive(Clone, Copy)]
struct Buffer<'f> {
    stmt: &'f Stmt,
    old: Allocation,
    /// In new values, since it was last renamed.
    new: Allocation,
    /// The number of the block that allocates it.
    block: usize,
    is_written: bool,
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
        self.blocks_seen += 1;
        let outer = std::mem::replace(&mut self.current_block, self.blocks_seen);
        let learned = self.learned.len();
        self.r.set_all(&block.params, params);
        self.stmts(&block.stmts);
        // The other blocks of a graph see the buffers too, but run in no known order.
        self.learned.drain(learned..).for_each(|root| self.known.forget(root));
        self.current_block = outer;
        self.r.get_all(&block.yields)
    }

    fn stmt(&mut self, stmt: &'f Stmt) -> Values {
        match &stmt.kind {
            Kind::Let => self.copy(stmt),
            Kind::Load(from) => Values::from_slice(&[self.load(self.r.old.ty(stmt.results[0]), from)]),
            _ if let Some(old) = stmt.as_allocation().filter(|old| self.roots.is_private(old.aligned)) => {
                let new = self.allocate(stmt, old);
                self.buffers
                    .insert(old.aligned, Buffer { stmt, old, new, block: self.current_block, is_written: false });
                self.root_of_allocated.insert(old.allocated, old.aligned);
                Values::from_slice(&[new.allocated, new.aligned])
            }
            Kind::For if let Some(overwrite) = self.whole_overwrite(stmt) => {
                self.overwrite(stmt, &overwrite);
                Values::new()
            }
            _ => {
                if stmt.kind == Kind::For {
                    self.sink_fills(stmt);
                }
                self.forget_changed(stmt);
                if stmt.kind.access().is_none() {
                    return self.copy(stmt);
                }
                let kind = stmt.kind.with_access(|access| self.renamed_access(access));
                let args = self.r.get_all(&stmt.args);
                self.r.b.push(kind, &args, self.r.types(&stmt.results), Vec::new())
            }
        }
    }
}

/// Writes.
impl<'f> Forward<'f> {
    fn allocate(&mut self, stmt: &'f Stmt, old: Allocation) -> Allocation {
        let &[allocated, aligned] = &self.copy(stmt)[..] else { unreachable!("an allocation gives two pointers") };
        Allocation { bytes: self.r.get(old.bytes), allocated, aligned }
    }

    /// Only in the buffer's own block is an overwrite sure to run, once, before all that follows it.
    fn whole_overwrite(&self, stmt: &'f Stmt) -> Option<Overwrite<'f>> {
        let overwrite = Overwrite::of(self.r.old, stmt)?;
        let buffer = self.buffers.get(&self.r.old.root(overwrite.to.base))?;
        let is_whole = buffer.block == self.current_block && overwrite.covers(self.r.old, buffer.old.bytes);
        is_whole.then_some(overwrite)
    }

    fn overwrite(&mut self, stmt: &'f Stmt, overwrite: &Overwrite<'f>) {
        let root = self.r.old.root(overwrite.to.base);
        let contents = self.known.after(stmt, overwrite, self.buffers[&root].old.bytes);
        let reads_itself = overwrite.loads().any(|from| self.reads_old_memory(overwrite, from));
        let is_folded = matches!(contents, Some(Contents::Constant(_)));
        if is_folded || !reads_itself {
            self.rename(root);
        } else {
            self.sink_fills(stmt);
        }

        self.spared = Some(root).filter(|_| !reads_itself);
        self.forget_changed(stmt);
        match &contents {
            Some(Contents::Constant(data)) => self.copy_constant(data, root, self.r.old.ty(overwrite.value)),
            _ => _ = self.copy(stmt),
        }
        self.spared = None;

        self.known.forget(root);
        self.learned.push(root);
        if let Some(contents) = contents {
            self.known.learn(root, contents);
        }
    }

    /// Whether a load of an overwrite may still go to the buffer that it writes, once it is forwarded.
    fn reads_old_memory(&self, overwrite: &Overwrite, from: &Access) -> bool {
        let written = self.r.old.root(overwrite.to.base);
        let read = self.r.old.root(from.base);
        let is_forwarded = from == overwrite.to && self.known.reads_elsewhere(written);
        (read == written || self.known.origin_root(read) == written) && !is_forwarded
    }

    /// Gives the buffer new memory, if it has written its present one.
    fn rename(&mut self, root: Value) {
        let buffer = self.buffers[&root];
        if buffer.is_written {
            self.r.b.free(buffer.new.allocated);
            let new = self.allocate(buffer.stmt, buffer.old);
            self.r.set(buffer.old.allocated, new.allocated);
            self.buffers.insert(root, Buffer { new, ..buffer });
        }
    }

    /// Repeats the fill of each buffer that `nest` updates, right before it, where the two can fuse.
    fn sink_fills(&mut self, nest: &Stmt) {
        for root in written_roots(self.r.old, nest) {
            if let Some(&Contents::Splat { value, fill }) = self.known.get(root)
                && let Some(overwrite) = self.whole_overwrite(fill)
            {
                self.rename(root);
                self.fill(&overwrite, &overwrite.axes, value);
                self.known.forget(root);
            }
        }
    }

    fn fill(&mut self, overwrite: &Overwrite, axes: &[Axis], value: Value) {
        let Some((outermost, inner)) = axes.split_first() else {
            let dims = non_unit_dims(self.r.old, overwrite.to).copied().collect();
            let value = self.r.get(value);
            let to = self.renamed_access(&Access { dims, ..*overwrite.to });
            return self.r.b.store(value, to);
        };
        let trips = self.r.get(outermost.trips);
        self.repeat(trips, |pass, counter| {
            pass.r.set(outermost.counter, counter);
            pass.fill(overwrite, inner, value);
        });
    }

    fn copy_constant(&mut self, data: &Arc<Data>, root: Value, ty: Type) {
        let b = &mut self.r.b;
        let cell = ty.bytes();
        let from = b.address(Symbol::Constant(data.clone()));
        let to = self.buffers[&root].new.aligned;
        let size = b.i64((data.bytes / u64::from(cell)) as i64);
        let stride = b.i64(cell.into());
        b.repeat(size, |b, index| {
            let cell_of = |base| {
                let dims = vec![Dim { index, size, stride }];
                Access { base, dims, offset: 0, cell, one_to_one: true, always_exists: true }
            };
            let value = b.load(ty, cell_of(from));
            b.store(value, cell_of(to));
        });
    }

    /// Forgets all that the statement, or any inside it, may make untrue.
    fn forget_changed(&mut self, stmt: &Stmt) {
        let mut changed = FxHashSet::from_iter(written_roots(self.r.old, stmt));
        let mut writes_escaped = false;
        stmt.walk(&mut |inner| match inner.kind {
            Kind::Free if let Some(&root) = self.root_of_allocated.get(&inner.args[0]) => _ = changed.insert(root),
            Kind::Free | Kind::Call(..) | Kind::Atomic(..) | Kind::CompareSwap(_) => writes_escaped = true,
            _ => {}
        });
        let stale = self.known.stale_copies(&changed, writes_escaped);
        for &root in stale.iter().chain(&changed).filter(|&&root| Some(root) != self.spared) {
            self.known.forget(root);
        }
        for root in changed {
            self.buffers.entry(root).and_modify(|buffer| buffer.is_written = true);
        }
    }
}

/// Reads, and pointers. These take old values and give new ones.
impl Forward<'_> {
    fn load(&mut self, ty: Type, from: &Access) -> Value {
        if let Some(value) = self.known.splat(ty, from) {
            return self.r.get(value);
        }
        if let Some(origin) = self.known.viewed(ty, from) {
            return self.load(ty, &origin);
        }
        if let Some(bits) = self.known.constant(ty, from) {
            return self.r.b.constant(ty, bits);
        }
        let from = Access { base: self.forwarded(from.base), ..self.r.access(from) };
        self.r.b.load(ty, from)
    }

    /// Where to read what `pointer` points to.
    fn forwarded(&mut self, pointer: Value) -> Value {
        let start = match self.known.get(self.r.old.root(pointer)).cloned() {
            Some(Contents::Constant(data)) => self.r.b.address(Symbol::Constant(data)),
            Some(Contents::Copy(origin)) => self.forwarded(origin),
            _ => return self.renamed(pointer),
        };
        self.rebased(pointer, start)
    }

    fn renamed_access(&mut self, access: &Access) -> Access {
        Access { base: self.renamed(access.base), ..self.r.access(access) }
    }

    /// The pointer in its buffer's present memory.
    fn renamed(&mut self, pointer: Value) -> Value {
        match self.buffers.get(&self.r.old.root(pointer)) {
            Some(buffer) => self.rebased(pointer, buffer.new.aligned),
            None => self.r.get(pointer),
        }
    }

    /// As far from `start`, a new value, as `pointer` is from its root.
    fn rebased(&mut self, mut pointer: Value, mut start: Value) -> Value {
        while let Some((Op::Offset, &[base, bytes])) = self.r.old.applied(pointer) {
            let bytes = self.r.get(bytes);
            start = self.r.b.offset(start, bytes);
            pointer = base;
        }
        start
    }
}

/// The root of each write by the statement or inside it, in order.
fn written_roots(values: &ValueTable, stmt: &Stmt) -> Vec<Value> {
    let mut roots = Vec::new();
    stmt.walk(&mut |inner| {
        each_touch(inner, |pointer, touch| roots.extend(touch.writes().then(|| values.root(pointer))))
    });
    roots
}
