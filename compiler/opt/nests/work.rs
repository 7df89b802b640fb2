//! A nest as a list of operations, each with the loops that it varies with.

use rustc_hash::FxHashMap;

use super::Cx;
use super::cost::latency;
use super::leaves::Leaves;
use super::tree::{Loop, Memory, Node};
use crate::lir::{Linear, Op, Type, Value};

/// A set of loops, by their numbers.
pub(super) type Mask = u64;

/// The loops of a nest, outer ones first, and what is done in them.
pub(super) struct Work<'n> {
    pub levels: Vec<Level<'n>>,
    pub items: Vec<Item<'n>>,
    /// Whether the source has vectors of its own here.
    pub has_vectors: bool,
    pub inside: Leaves,
    masks: FxHashMap<Value, Mask>,
}

pub(super) struct Level<'n> {
    pub nest: &'n Loop,
    /// Itself and the loops around it.
    pub around: Mask,
    /// The loops that its bounds vary with.
    pub bounds: Mask,
    pub trips: Option<i64>,
    /// The trips, or a guess.
    pub usual: f64,
    /// Cycles from one iteration's carried values to the next one's.
    pub latency: f64,
}

pub(super) struct Item<'n> {
    pub task: Task<'n>,
    pub ty: Type,
    pub varies: Mask,
    pub around: Mask,
}

pub(super) enum Task<'n> {
    Compute(Op),
    /// With the stride along each loop.
    Load(&'n Memory, Vec<Option<i64>>),
    Store(Vec<Option<i64>>),
}

impl<'n> Work<'n> {
    pub fn of(cx: &Cx, nest: &'n Loop) -> Self {
        let mut work = Self {
            levels: Vec::new(),
            items: Vec::new(),
            has_vectors: false,
            masks: FxHashMap::default(),
            inside: nest.inside(),
        };
        work.add_loop(cx, nest, 0);
        work
    }

    fn add_loop(&mut self, cx: &Cx, nest: &'n Loop, outer: Mask) {
        let (axis, own) = (nest.axis, 1 << self.levels.len());
        let bounds = [axis.lower, axis.upper, axis.step].iter().fold(0, |all, &it| all | self.mask(cx, it, false));
        let latency = nest.carried.iter().map(|it| latency(cx, it.next, &Leaves::of([it.param]))).fold(0.0, f64::max);
        self.levels.push(Level {
            nest,
            around: outer | own,
            bounds,
            trips: axis.trips(&cx.terms),
            usual: cx.usual_trips(&axis),
            latency,
        });
        self.masks.insert(axis.counter, own);
        for carried in &nest.carried {
            self.has_vectors |= cx.terms.ty(carried.param).is_vector();
            self.mask(cx, carried.init, true);
            self.masks.extend([(carried.param, outer | own), (carried.result, outer)]);
        }
        for node in &nest.body {
            match node {
                Node::Loop(inner) => self.add_loop(cx, inner, outer | own),
                Node::Check(_, args, _) => (0..args.len()).for_each(|at| _ = self.mask(cx, args[at], at == 0)),
                Node::Load(memory) | Node::Store(memory) => {
                    self.add_access(cx, memory, matches!(node, Node::Store(_)), outer | own);
                }
            }
        }
        nest.carried.iter().for_each(|carried| _ = self.mask(cx, carried.next, true));
    }

    fn add_access(&mut self, cx: &Cx, memory: &'n Memory, writes: bool, around: Mask) {
        self.has_vectors |= cx.terms.ty(memory.value).is_vector();
        let subscripts: Vec<_> = memory.access.dims.iter().map(|dim| self.mask(cx, dim.index, false)).collect();
        let varies = subscripts.iter().fold(0, |all, mask| all | mask);
        // A subscript that was loaded moves in a way that no stride tells.
        let terms = memory.access.dims.iter().flat_map(|dim| Linear::of(&cx.terms, dim.index).terms);
        let is_counter = |value| self.levels.iter().any(|level| level.nest.axis.counter == value);
        let irregular = terms.filter(|term| !is_counter(term.0)).filter_map(|term| self.masks.get(&term.0));
        let irregular = irregular.fold(0, |all, mask| all | mask);
        let stride = |(at, level): (usize, &Level)| match 1 << at {
            bit if varies & bit == 0 => Some(0),
            bit if irregular & bit != 0 => None,
            _ => cx.stride(memory, level.nest.axis.counter),
        };
        let strides = self.levels.iter().enumerate().map(stride).collect();
        let task = if writes {
            self.mask(cx, memory.value, true);
            Task::Store(strides)
        } else {
            self.masks.insert(memory.value, varies);
            Task::Load(memory, strides)
        };
        self.items.push(Item { task, ty: cx.terms.ty(memory.value), varies, around });
    }

    /// The loops that a value varies with. Its operations become items if they `count`.
    fn mask(&mut self, cx: &Cx, value: Value, count: bool) -> Mask {
        if let Some(&known) = self.masks.get(&value) {
            return known;
        }
        let Some(expr) = cx.terms.expr(value).filter(|_| self.inside.may_reach(value)) else { return 0 };
        let mut varies = 0;
        expr.each_operand(|operand| varies |= self.mask(cx, operand, count));
        self.masks.insert(value, varies);
        let mut has_vector = cx.terms.ty(value).is_vector();
        expr.each_operand(|operand| has_vector |= cx.terms.ty(operand).is_vector());
        // Even a load that varies with no loop may be given lanes.
        self.has_vectors = self.has_vectors || has_vector && self.inside.reach(&cx.terms, [value]);
        if let Some((op, args)) = cx.terms.applied(value).filter(|_| count && varies != 0) {
            let ty =
                [value, args[0]].map(|it| cx.terms.ty(it)).into_iter().max_by_key(|ty| ty.bytes()).expect("of two");
            self.items.push(Item {
                task: Task::Compute(op),
                ty,
                varies,
                around: self.levels[varies.ilog2() as usize].around,
            });
        }
        varies
    }
}
