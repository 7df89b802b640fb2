//! Builds `lir` from a scheduled nest.
//!
//! Inside a register block, the body exists once for each instance: a row and a vector of columns.
//! Instances take turns through each stretch without a loop, and go through the loops together.
//! A value is computed when it is first needed, which keeps few of them alive at once.

mod loops;
mod memory;

use rustc_hash::{FxHashMap, FxHashSet};

use super::Cx;
use super::tree::{Memory, Node};
use crate::lir::{Access, Build, Builder, Expr, Op, Rewriter, Scalar, Value, ValueTable, Values};

struct Emitter<'e, 'f> {
    r: &'e mut Rewriter<'f>,
    terms: &'e ValueTable,
    in_graphs: &'e FxHashSet<Value>,
    /// What has been loaded or stored since the last loop began or ended, and is still there.
    at_hand: Vec<(Access, Value)>,
    /// Those of the loops that are open.
    counters: Vec<Value>,
    /// Whether plans are ignored, as they are in a fringe.
    plain: bool,
}

#[derive(Clone, Default)]
struct Instance {
    /// A scalar stands for the same value in every lane.
    values: FxHashMap<Value, Value>,
    lanes: usize,
    /// The leaves that count up from lane to lane. `values` has their first lane.
    across: Values,
    row: Option<Row>,
    /// Loads that have been passed, but whose values nothing has needed yet.
    pending: Vec<Memory>,
}

#[derive(Clone, Copy)]
struct Row {
    counter: Value,
    number: usize,
    rows: usize,
}

/// Builds the nodes, and gives the values of the terms `results` after them.
pub(super) fn nodes(r: &mut Rewriter, cx: &Cx, nodes: &[Node], results: &[Value]) -> Values {
    let Cx { terms, in_graphs, .. } = cx;
    let mut emitter = Emitter { r, terms, in_graphs, at_hand: Vec::new(), counters: Vec::new(), plain: false };
    emitter.body(nodes, &mut [Instance { lanes: 1, ..Instance::default() }], results)
}

impl Build for Emitter<'_, '_> {
    fn builder(&mut self) -> &mut Builder {
        &mut self.r.b
    }
}

impl Emitter<'_, '_> {
    /// Gives `yields` for each instance in turn.
    fn body(&mut self, mut nodes: &[Node], instances: &mut [Instance], yields: &[Value]) -> Values {
        while let Some((at, inner)) = nodes.iter().enumerate().find_map(|(at, node)| Some((at, node.as_loop()?))) {
            for instance in &mut *instances {
                self.stretch(&nodes[..at], instance);
                self.load_pending(instance, |_| true);
            }
            let bounds = self.bounds(&inner.axis, &mut instances[0]);
            self.nest(inner, bounds, instances);
            nodes = &nodes[at + 1..];
        }
        let mut results = Values::new();
        for instance in instances {
            self.stretch(nodes, instance);
            results.extend(yields.iter().map(|&value| self.wide(value, instance)));
        }
        results
    }

    fn stretch(&mut self, nodes: &[Node], instance: &mut Instance) {
        for node in nodes {
            match node {
                Node::Load(load) => instance.pending.push(load.clone()),
                Node::Store(store) => self.store(store, instance),
                Node::Check(format, args, place) => {
                    self.r.b.place = *place;
                    let args: Values = args.iter().map(|&arg| self.value(arg, instance)).collect();
                    self.check(format, &args);
                }
                Node::Loop(_) => unreachable!("a stretch ends at a loop"),
            }
        }
    }

    fn check(&mut self, format: &str, args: &[Value]) {
        let b = &mut self.r.b;
        let lanes = args[1..].iter().map(|&arg| b.ty(arg).lanes()).max().unwrap_or(1);
        if lanes == 1 {
            let holds = b.all_lanes(args[0]);
            return b.check(holds, format, &args[1..]);
        }
        for lane in 0..lanes {
            let args: Values =
                args.iter().map(|&arg| if b.ty(arg).is_vector() { b.extract(arg, lane) } else { arg }).collect();
            b.check(args[0], format, &args[1..]);
        }
    }

    /// A vector if the term differs between the lanes.
    fn value(&mut self, term: Value, instance: &mut Instance) -> Value {
        if let Some(&value) = instance.values.get(&term) {
            if !instance.across.contains(&term) {
                return value;
            }
            let b = &mut self.r.b;
            let (first, steps) = (b.splat(value, instance.lanes), b.iota(Scalar::I64.times(instance.lanes)));
            return b.add(first, steps);
        }
        if let Some(at) = instance.pending.iter().position(|load| load.value == term) {
            let load = instance.pending.remove(at);
            return self.load(&load, instance);
        }
        // A value may come from an earlier block of a graph, which is closed and yet dominates this one.
        let dominates = self.terms.expr(term).is_none() || self.in_graphs.contains(&term);
        if let Some(outside) = self.r.map[term].expand().filter(|&value| dominates || self.r.b.in_scope(value)) {
            return outside;
        }
        let (terms, ty) = (self.terms, self.terms.ty(term));
        let expr = terms.expr(term).expect("a leaf is defined before it is used");
        // Loads come last, where they can become an operand of the instruction.
        expr.each_operand(|operand| _ = terms.expr(operand).map(|_| self.value(operand, instance)));
        let value = match expr.map(|operand| self.value(operand, instance)) {
            Expr::Apply(op, mut args, relax) if instance.lanes > 1 && op != Op::AnyLane => {
                let b = &mut self.r.b;
                let lanes = args.iter().map(|&arg| b.ty(arg).lanes()).max().unwrap_or(1);
                args.iter_mut().skip(usize::from(op == Op::Select)).for_each(|arg| *arg = widen(b, *arg, lanes));
                b.build(ty.scalar.times(lanes), &Expr::Apply(op, args, relax))
            }
            expr => self.r.b.build(ty, &expr),
        };
        instance.values.insert(term, value);
        value
    }

    /// The term in all the instance's lanes.
    fn wide(&mut self, term: Value, instance: &mut Instance) -> Value {
        let value = self.value(term, instance);
        widen(&mut self.r.b, value, instance.lanes)
    }
}

fn widen(b: &mut Builder, value: Value, lanes: usize) -> Value {
    if b.ty(value).is_vector() { value } else { b.splat(value, lanes) }
}
