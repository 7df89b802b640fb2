//! Composites, and the inlining of calls.
//!
//! JAX makes a function of each `jit`, `where` and step of a scan. A function may not write its tensors, so the update
//! of one row would copy them all, and nothing fuses across a call.

use rustc_hash::{FxHashMap, FxHashSet};

use super::{is_ours, pass_on, row};
use crate::diagnostics::Result;
use crate::dialects::OpDef;
use crate::dialects::func::verify_against;
use crate::ir::{Attr, BlockId, Builder, OpId, OpRef};
use crate::limits;
use crate::syntax::{Draft, Parser};

/// It is a call by the time that ops are expanded.
pub(super) const OPS: &[OpDef] = &[row("stablehlo.composite", parse_composite, verify_composite, pass_on)];

/// Inlining adds at most this many ops for each that the module has, and `SPARE_OPS` more. Further calls stay.
const GROWTH: usize = 16;
const SPARE_OPS: usize = 20_000;

/// `"name" %a, %b {attributes} : types`
fn parse_composite(p: &mut Parser<'_>, draft: &mut Draft) -> Result<()> {
    draft.attrs.set("name", Attr::string(&p.string()?));
    let operands = p.operands()?;
    p.attrs_and_functional_type(draft, &operands)
}

fn verify_composite(op: OpRef<'_>) -> Result<()> {
    op.require(op.str_attr("name")?.contains('.'), "needs a `name` with a dot in it")?;
    let function = op.referenced("decomposition")?;
    op.require(function.name() == "func.func", "needs a `func.func` as its `decomposition`")?;
    verify_against(op, &op.operands(), function.function_type()?)
}

pub fn inline(b: &mut Builder) -> Result<()> {
    let ops: Vec<_> = b.module.ops.keys().collect();
    for &op in &ops {
        match b.op(op).name() {
            "stablehlo.composite" => {
                let callee = b.op(op).typed_attr("decomposition", "a function", Some)?.clone();
                b.module.ops[op].attrs.0 = vec![("callee".into(), callee)];
                b.rename(op, "func.call");
            }
            "stablehlo.return" if b.op(op).parent().is_some_and(OpRef::is_function) => b.rename(op, "func.return"),
            "stablehlo.custom_call" => attach_computation(b, op)?,
            _ => {}
        }
    }
    let functions: Vec<_> = ops.iter().copied().filter(|&op| b.op(op).name() == "func.func").collect();
    let mut inliner =
        Inliner { room: GROWTH * ops.len() + SPARE_OPS, sizes: FxHashMap::default(), inlined: FxHashSet::default() };
    for &function in &functions {
        inliner.function(b, function, 0)?;
    }
    remove_unused(b, &inliner.inlined);
    Ok(())
}

/// The function that a custom call applies to numbers.
pub fn called_computation<'a>(op: OpRef<'a>) -> Result<OpRef<'a>> {
    let path = op.typed_attr("called_computations", "one function", |attr| match attr.as_array()? {
        [Attr::Symbol(path)] if path.len() == 1 => op.module.symbols.get(&(op.symbol_table(), path[0].clone())),
        _ => None,
    })?;
    let function = op.module.op(*path);
    op.require(function.name() == "func.func", "needs a `func.func` among its `called_computations`").map(|()| function)
}

/// Gives a custom call a region that calls its computation, as the op that it stands for has.
fn attach_computation(b: &mut Builder, op: OpId) -> Result<()> {
    let Ok(function) = called_computation(b.op(op)) else { return Ok(()) };
    let (ty, name) = (function.function_type()?.clone(), function.str_attr("sym_name")?.into());
    b.place = b.op(op).place();
    let attached = b.attach_body(op, ty.inputs, "stablehlo.return", |b, arguments| {
        let call = b.perform("func.call", arguments, [("callee", Attr::Symbol([name].into()))]);
        Ok(b.new_results(call, ty.results))
    });
    attached.map(drop)
}

#[derive(Clone, Copy, Default)]
struct Size {
    ops: usize,
    /// How deep its regions nest.
    depth: usize,
}

struct Inliner {
    room: usize,
    /// For each function that has been reached, its size once it is done, if it can be inlined.
    sizes: FxHashMap<OpId, Option<Size>>,
    inlined: FxHashSet<OpId>,
}

impl Inliner {
    /// Inlines the calls in a function, and first those in its callees. `level` counts the blocks that wait for it.
    fn function(&mut self, b: &mut Builder, function: OpId, level: usize) -> Result<Option<Size>> {
        if self.sizes.contains_key(&function) || level > limits::NESTING {
            return Ok(self.sizes.get(&function).copied().flatten());
        }
        self.sizes.insert(function, None);
        let (mut is_plain, op) = (true, b.op(function));
        op.walk(&mut |op| is_plain &= is_ours(op) || matches!(op.name(), "func.call" | "func.return"));
        let is_replaceable = op.has_attr("no_inline") || op.has_attr("llvm.linkage");
        let Some(body) = op.body(0).ok().filter(|_| is_plain).map(|body| body.id) else { return Ok(None) };
        let size = Some(self.block(b, body, level, 0)?).filter(|_| !is_replaceable);
        self.sizes.insert(function, size);
        Ok(size)
    }

    fn block(&mut self, b: &mut Builder, block: BlockId, level: usize, depth: usize) -> Result<Size> {
        let (mut ops, mut size) = (Vec::new(), Size { ops: 0, depth });
        for op in b.module.blocks[block].ops.clone() {
            b.update_operands(op);
            if let Some(added) = self.call(b, op, level, depth)? {
                size = Size { ops: size.ops + added.ops, depth: size.depth.max(depth + added.depth) };
                ops.append(&mut b.added);
                continue;
            }
            for region in b.module.ops[op].regions.clone() {
                let inner = self.block(b, b.module.regions[region].blocks[0], level + 1, depth + 1)?;
                size = Size { ops: size.ops + inner.ops, depth: size.depth.max(inner.depth) };
            }
            size.ops += 1;
            ops.push(op);
        }
        b.set_ops(block, ops);
        Ok(size)
    }

    /// If `op` is a call that can be inlined, adds the ops of its callee.
    fn call(&mut self, b: &mut Builder, op: OpId, level: usize, depth: usize) -> Result<Option<Size>> {
        if b.op(op).name() != "func.call" {
            return Ok(None);
        }
        let callee = b.op(op).referenced("callee")?;
        if callee.symbol_table() != b.op(op).symbol_table() {
            return Ok(None);
        }
        let callee = callee.id;
        let size = self.function(b, callee, level + 1)?;
        let Some(size) = size.filter(|size| size.ops <= self.room && depth + size.depth <= limits::NESTING) else {
            return Ok(None);
        };
        self.room -= size.ops;
        self.inlined.insert(callee);
        let results = b.inline(b.module.ops[callee].regions[0], &b.module.ops[op].operands.clone());
        b.substitute(op, &results);
        Ok(Some(size))
    }
}

/// Removes the private ones among `inlined` that nothing else names any more, and meshes.
fn remove_unused(b: &mut Builder, inlined: &FxHashSet<OpId>) {
    let mut named = FxHashSet::default();
    let mut note = |op: OpRef<'_>| {
        let attrs =
            op.data().attrs.0.iter().flat_map(|(_, attr)| attr.as_array().unwrap_or(std::slice::from_ref(attr)));
        named.extend(attrs.filter_map(|attr| if let Attr::Symbol(path) = attr { path.last().cloned() } else { None }));
    };
    for top in b.module.top_ops() {
        note(top);
        top.walk(&mut note);
    }
    let is_unused = |op: OpRef<'_>| {
        let is_private = op.attr("sym_visibility").and_then(Attr::as_str) == Some("private");
        op.name() == "sdy.mesh"
            || inlined.contains(&op.id) && is_private && op.str_attr("sym_name").is_ok_and(|name| !named.contains(name))
    };
    let unused: FxHashSet<_> = b.module.symbols.values().copied().filter(|&op| is_unused(b.op(op))).collect();
    for block in FxHashSet::from_iter(unused.iter().filter_map(|&op| b.module.ops[op].parent)) {
        let kept = b.module.blocks[block].ops.iter().copied().filter(|op| !unused.contains(op)).collect();
        b.set_ops(block, kept);
    }
    b.module.top.retain(|op| !unused.contains(op));
    b.module.symbols.retain(|_, op| !unused.contains(op));
}
