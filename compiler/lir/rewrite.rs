//! The frame of a pass: copies a function into a builder, and lets the pass step in.

use cranelift_entity::SecondaryMap;
use cranelift_entity::packed_option::PackedOption;

use super::{Access, Block, Build, Builder, Frame, Function, Kind, Stmt, Type, Value, ValueTable, Values};
use crate::diagnostics::Place;

pub(crate) struct Rewriter<'f> {
    pub old: &'f ValueTable,
    pub b: Builder,
    pub map: SecondaryMap<Value, PackedOption<Value>>,
    /// The type that values of an old type get.
    pub retype: fn(Type) -> Type,
    /// Whether the old function is being put inside a loop, where it may never run.
    pub is_inlining: bool,
}

impl<'f> Rewriter<'f> {
    pub fn new(old: &'f ValueTable) -> Self {
        Self { old, b: Builder::new(Place::default()), map: SecondaryMap::new(), retype: |ty| ty, is_inlining: false }
    }

    /// What has taken the place of an old value.
    pub fn get(&mut self, old: Value) -> Value {
        self.map[old].expand().unwrap_or_else(|| {
            assert!(self.old.is_constant(old), "{old} is used before it is defined");
            let new = self.copy_expr(old);
            self.set(old, new);
            new
        })
    }

    pub fn get_all(&mut self, old: &[Value]) -> Values {
        old.iter().map(|&value| self.get(value)).collect()
    }

    pub fn set(&mut self, old: Value, new: Value) {
        self.map[old] = new.into();
    }

    pub fn set_all(&mut self, old: &[Value], new: &[Value]) {
        old.iter().zip(new).for_each(|(&old, &new)| self.set(old, new));
    }

    pub fn access(&mut self, old: &Access) -> Access {
        Access { always_exists: old.always_exists && !self.is_inlining, ..old.map(|value| self.get(value)) }
    }

    pub fn types(&self, old: &[Value]) -> Vec<Type> {
        old.iter().map(|&value| (self.retype)(self.old.ty(value))).collect()
    }

    /// The expression of `old`, on the new operands.
    pub fn copy_expr(&mut self, old: Value) -> Value {
        let ty = (self.retype)(self.old.ty(old));
        let expr = self.old.expr(old).expect("a `Let` has an expression").map(|operand| self.get(operand));
        self.b.build(ty, &expr)
    }
}

/// A pass overrides `stmt`, and calls `copy` for whatever it leaves alone.
pub(crate) trait Rewrite<'f>: Build {
    fn rewriter(&mut self) -> &mut Rewriter<'f>;

    /// Builds what takes the place of `stmt`, and gives what takes the place of its results.
    fn stmt(&mut self, stmt: &'f Stmt) -> Values {
        self.copy(stmt)
    }

    fn run(mut self, function: &'f Function) -> Function {
        let r = self.rewriter();
        r.map.resize(function.values.len());
        r.b.reserve(function.values.len());
        let params: Values = r.types(&function.body.params).into_iter().map(|ty| r.b.param(0, ty)).collect();
        let results = self.block(&function.body, &params);
        std::mem::replace(&mut self.rewriter().b, Builder::new(Place::default()))
            .finish(function.signature.clone(), &results)
    }

    /// Builds the block's statements where the builder stands, and gives its yields.
    fn block(&mut self, block: &'f Block, params: &[Value]) -> Values {
        self.rewriter().set_all(&block.params, params);
        self.stmts(&block.stmts);
        self.rewriter().get_all(&block.yields)
    }

    fn stmts(&mut self, stmts: &'f [Stmt]) {
        for stmt in stmts {
            self.rewriter().b.place = stmt.place;
            let results = self.stmt(stmt);
            self.rewriter().set_all(&stmt.results, &results);
        }
    }

    /// As `block`, for a block whose statement is not done yet.
    fn inner_block(&mut self, block: &'f Block, params: &[Value]) -> Values {
        let place = self.rewriter().b.place;
        let yields = self.block(block, params);
        self.rewriter().b.place = place;
        yields
    }

    fn copy(&mut self, stmt: &'f Stmt) -> Values {
        let args = self.rewriter().get_all(&stmt.args);
        match &stmt.kind {
            Kind::Let => Values::from_slice(&[self.rewriter().copy_expr(stmt.results[0])]),
            Kind::For => self.for_loop([args[0], args[1], args[2]], &args[3..], |pass, counter, carried| {
                pass.inner_block(&stmt.blocks[0], &[&[counter], carried].concat())
            }),
            Kind::If { rare } => {
                self.branch(args[0], *rare, |pass, taken| pass.inner_block(&stmt.blocks[usize::from(!taken)], &[]))
            }
            Kind::MaskedLoad(from) => {
                let r = self.rewriter();
                let (ty, from) = (r.types(&stmt.results)[0], r.access(from));
                Values::from_slice(&[r.b.masked_load(ty, from, args[0])])
            }
            Kind::MaskedStore(to) => {
                let r = self.rewriter();
                let to = r.access(to);
                r.b.masked_store(args[0], to, args[1]);
                Values::new()
            }
            Kind::Check(format) => {
                self.rewriter().b.check(args[0], format, &args[1..]);
                Values::new()
            }
            kind => {
                let frame = if *kind == Kind::While { Frame::Loop } else { Frame::Closed };
                let copy_block = |block: &'f Block| {
                    let r = self.rewriter();
                    let params = r.b.open(frame, r.types(&block.params));
                    let yields = self.inner_block(block, &params);
                    self.rewriter().b.close(&yields)
                };
                let blocks = stmt.blocks.iter().map(copy_block).collect();
                let r = self.rewriter();
                let kind = kind.with_access(|access| r.access(access));
                r.b.push(kind, &args, r.types(&stmt.results), blocks)
            }
        }
    }
}

impl Builder {
    /// Copies the body of `function` to where the builder stands, and gives its results.
    pub fn inline(&mut self, function: &Function, args: &[Value]) -> Values {
        let mut rewriter = Rewriter::new(&function.values);
        std::mem::swap(self, &mut rewriter.b);
        let results = rewriter.inner_block(&function.body, args);
        *self = rewriter.b;
        results
    }
}

impl Build for Rewriter<'_> {
    fn builder(&mut self) -> &mut Builder {
        &mut self.b
    }
}

/// On its own, a rewriter is the pass that changes nothing.
impl<'f> Rewrite<'f> for Rewriter<'f> {
    fn rewriter(&mut self) -> &mut Self {
        self
    }
}
