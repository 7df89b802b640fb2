//! Nests of no particular form: statements at any depth, over a few buffers, with any dependences.

use crate::buffers::Buffer;
use crate::kernel::{Kernel, Size, cells};
use crate::loops::{Access, Index, Sum};
use crate::scalars::{Element, I32, Scalar};

/// What a statement can use.
#[derive(Clone)]
struct Scope {
    /// Outermost first.
    counters: Vec<Index>,
    values: Vec<Scalar>,
    /// How many more iterations the loops inside may make.
    work: i64,
}

struct Tangle {
    buffers: Vec<Buffer>,
    sizes: Vec<Size>,
    depth: usize,
    /// Of a hundred choices, how many are of the kind that keeps a nest from being transformed.
    wildness: u32,
    written: Option<Buffer>,
}

impl Kernel {
    /// Gives a buffer that it wrote.
    pub fn tangle(&mut self, source: Buffer) -> Buffer {
        self.is_affine = self.chance(50);
        let (depth, wildness) = (self.pick(&[1, 2, 2, 2, 3, 3, 3, 4, 5]), self.pick(&[3, 10, 30]));
        let scope = Scope { counters: Vec::new(), values: Vec::new(), work: self.work / 4 };
        let (sizes, buffers) = (source.shape.clone(), vec![source.clone()]);
        let mut tangle = Tangle { buffers, sizes, depth, wildness, written: None };
        tangle.statements(self, scope, None);
        tangle.written.unwrap_or(source)
    }
}

impl Tangle {
    /// Gives the next value of `carried`.
    fn statements(&mut self, k: &mut Kernel, mut scope: Scope, carried: Option<Scalar>) -> Option<Scalar> {
        let count = k.pick(&[1, 1, 1, 2, 2, 3]);
        let (may_nest, nested) = (scope.counters.len() < self.depth, k.rng.usize(..count));
        if k.chance(self.wildness) {
            scope.values.extend(carried.clone());
        }
        for at in 0..count {
            if may_nest && (at == nested || k.chance(25)) {
                let last = self.inner_loop(k, &scope);
                scope.values.extend(last);
            } else if carried.is_none() || k.chance(30) {
                self.assignment(k, &scope);
            }
        }
        let carried = carried?;
        let (term, combiner) = (self.value(k, &scope, carried.element), k.combiner(carried.element));
        Some(k.apply(combiner, &[&carried, &term]))
    }

    /// Gives its result, if it has one.
    fn inner_loop(&mut self, k: &mut Kernel, scope: &Scope) -> Option<Scalar> {
        let limit = (scope.work >> (2 * (self.depth - scope.counters.len() - 1))).clamp(2, 2000);
        let size = match k.pick_if(&self.sizes, |size| size.value <= limit) {
            Some(size) if k.chance(80) => size,
            _ => k.size(limit),
        };
        self.sizes.push(size);
        let (mut lower, mut upper) = (Sum::default(), k.bound(size));
        match (k.rng.u32(..100), k.pick_if(&scope.counters, |outer| outer.most < limit)) {
            (..10, Some(outer)) => lower = outer.times(1).plus(k.rng.i64(0..2)),
            (10..20, Some(outer)) => upper = outer.times(1).plus(k.rng.i64(0..2)),
            (20..23, Some(outer)) => upper = upper.and(&outer, -1),
            (23..26, Some(outer)) => (lower, upper) = (outer.times(1), outer.times(1).plus(k.rng.i64(2..6))),
            (26..45, _) => (lower, upper) = (lower.plus(k.rng.i64(-1..3)), upper.plus(-k.rng.i64(0..2))),
            _ => {}
        }
        let step = if k.chance(self.wildness) { k.rng.i64(2..5) } else { 1 };
        let repeated = k.new_loop(lower, upper, step);
        let (counter, mut inner) = (repeated.counter.clone(), scope.clone());
        inner.work /= (counter.most - counter.least + 1).max(1);
        inner.counters.push(counter);
        let element = k.element_like(self.buffers[0].element);
        let first = k.chance(20).then(|| self.value(k, scope, element));
        let last = k.repeat(&repeated, first, |k, carried| self.statements(k, inner, carried))?;
        let target = self.access(k, scope, true);
        let stored = k.convert(&last, target.buffer.element);
        k.store(&stored, &target);
        Some(last)
    }

    fn assignment(&mut self, k: &mut Kernel, scope: &Scope) {
        let is_guarded = k.chance(self.wildness);
        if is_guarded {
            let condition = self.condition(k, scope);
            k.line(format!("scf.if {condition} {{"));
        }
        let target = self.access(k, scope, true);
        let mut value = self.value(k, scope, target.buffer.element);
        if k.chance(50) {
            let (old, combiner) = (k.load(&target), k.combiner(value.element));
            value = k.apply(combiner, &[&old, &value]);
        }
        k.store(&value, &target);
        if is_guarded {
            k.line("}");
        }
    }

    fn condition(&mut self, k: &mut Kernel, scope: &Scope) -> String {
        if scope.counters.is_empty() || k.chance(50) {
            let from = self.access(k, scope, false);
            let (a, b) = (k.load(&from), k.coefficient(from.buffer.element));
            return k.compare(&a, &b);
        }
        let (a, b) = (k.pick(&scope.counters), k.pick(&scope.counters));
        let b = if a == b { k.constant(a.most / 2) } else { b.name };
        let test = k.pick(&["slt", "sge", "eq", "ne"]);
        k.op(format!("arith.cmpi {test}, {}, {b} : index", a.name))
    }

    fn value(&mut self, k: &mut Kernel, scope: &Scope, element: Element) -> Scalar {
        let leaves: Vec<_> = (0..k.pick(&[0, 1, 1, 1, 2, 2, 2, 2, 3, 4])).map(|_| self.leaf(k, scope)).collect();
        k.formula(&leaves, element)
    }

    fn leaf(&mut self, k: &mut Kernel, scope: &Scope) -> Scalar {
        match k.rng.u32(..100) {
            ..25 if !scope.values.is_empty() => k.pick(&scope.values),
            25..30 if !scope.counters.is_empty() => {
                let counter = k.pick(&scope.counters);
                k.counted(&counter.name)
            }
            30..60 if !scope.counters.is_empty() && k.chance(self.wildness) => self.guarded_load(k, scope),
            _ => {
                let from = self.access(k, scope, false);
                k.load(&from)
            }
        }
    }

    /// A load that would leave its buffer without the condition around it.
    fn guarded_load(&mut self, k: &mut Kernel, scope: &Scope) -> Scalar {
        let (mut inside, at) = (scope.clone(), k.rng.usize(..scope.counters.len()));
        let counter = &mut inside.counters[at];
        counter.most -= k.rng.i64(1..4);
        let most = k.constant(counter.most);
        let condition = k.op(format!("arith.cmpi sle, {}, {most} : index", counter.name));
        let element = self.buffers[0].element;
        let other = k.coefficient(element);
        let name = k.op(format!("scf.if {condition} -> ({element}) {{"));
        let value = self.value(k, &inside, element);
        k.line(format!("scf.yield {} : {element}", value.name));
        k.line("} else {");
        k.line(format!("scf.yield {} : {element}", other.name));
        k.line("}");
        Scalar { name, element }
    }

    fn access(&mut self, k: &mut Kernel, scope: &Scope, writes: bool) -> Access {
        let reuse = if writes { 45 } else { 70 };
        let old = k.pick_if(&self.buffers, |old| !(old.is_empty() || writes && old.is_constant));
        let access = match old.filter(|_| k.chance(reuse)) {
            Some(buffer) => {
                let mut unused = scope.counters.clone();
                let mut subscripts: Vec<_> =
                    buffer.shape.iter().rev().map(|size| self.subscript(k, scope, &mut unused, size.value)).collect();
                subscripts.reverse();
                Access { buffer, subscripts }
            }
            None => self.new_access(k, scope),
        };
        if writes {
            self.written = Some(access.buffer.clone());
        }
        access
    }

    /// Some formula of a counter, most often the innermost of `unused`.
    fn formula(&mut self, k: &mut Kernel, scope: &Scope, unused: &mut Vec<Index>) -> Sum {
        if unused.is_empty() {
            return Sum::default();
        }
        let counter = unused.remove(if k.chance(70) { unused.len() - 1 } else { k.rng.usize(..unused.len()) });
        if !k.chance(self.wildness) {
            return counter.times(1);
        }
        match k.pick_if(&scope.counters, |other| *other != counter) {
            Some(other) if k.chance(50) => counter.times(1).and(&other, k.pick(&[1, 1, -1, 2, 8])),
            _ => counter.times(k.pick(&[-1, -1, 2, 3])),
        }
    }

    /// A subscript below `size`, which is not zero.
    fn subscript(&mut self, k: &mut Kernel, scope: &Scope, unused: &mut Vec<Index>, size: i64) -> Sum {
        if k.chance(self.wildness) && k.chance(30) {
            return self.indirect(k, scope, size);
        }
        for _ in 0..4 {
            let mut rest = unused.clone();
            let sum = self.formula(k, scope, &mut rest);
            let (least, most) = (-sum.least(), size - 1 - sum.most());
            if least <= most {
                *unused = rest;
                let wanted = if sum.terms.is_empty() { k.rng.i64(0..size) } else { k.pick(&[0, 0, 0, 1, -1, 2, -4]) };
                return sum.plus(wanted.clamp(least, most));
            }
        }
        Sum::default().plus(k.rng.i64(0..size))
    }

    /// A subscript that is loaded, or that wraps around.
    fn indirect(&mut self, k: &mut Kernel, scope: &Scope, size: i64) -> Sum {
        let number = match k.pick_if(&scope.counters, |_| true) {
            Some(counter) if k.chance(40) => counter.name,
            counter => {
                let sum = counter.map_or(Sum::default(), |counter| counter.times(1).plus(-counter.least));
                let shape = [k.sized((sum.most() + 1).max(0))];
                let from = Access { buffer: k.argument(I32, &shape), subscripts: vec![sum] };
                let loaded = k.load(&from);
                k.op(format!("arith.index_cast {} : i32 to index", loaded.name))
            }
        };
        let limit = k.constant(size);
        let name = k.op(format!("arith.remui {number}, {limit} : index"));
        Index { name, least: 0, most: size - 1 }.times(1)
    }

    /// An access to a new argument, which is made to fit.
    fn new_access(&mut self, k: &mut Kernel, scope: &Scope) -> Access {
        let (mut unused, mut subscripts, mut shape) = (scope.counters.clone(), Vec::new(), Vec::new());
        for _ in 0..k.pick(&[0, 1, 1, 2, 2, 2, 2, 3, 3]).min(unused.len()) {
            let sum = self.formula(k, scope, &mut unused);
            let sum = sum.clone().plus((-sum.least()).max(0));
            let margin = k.pick(&[0, 0, 0, 1, 2]);
            let size = k.sized((sum.most() + 1).max(0) + margin);
            if cells(&shape) * size.value <= 200_000 {
                shape.insert(0, size);
                subscripts.insert(0, sum);
            }
        }
        let element = k.element_like(self.buffers[0].element);
        let buffer = k.argument(element, &shape);
        self.buffers.push(buffer.clone());
        Access { buffer, subscripts }
    }
}
