//! Loops that load, store, divide and check under conditions, and would often go wrong without them.

use crate::buffers::Buffer;
use crate::kernel::Kernel;
use crate::loops::{Access, Index, Sum};
use crate::regular::along;
use crate::scalars::{Element, I32, Scalar};

const DEEPEST: usize = 3;

/// The body of a nest over buffers of one shape.
#[derive(Clone)]
struct Body {
    buffers: Vec<Buffer>,
    /// One for each dimension. Their ranges are what the branches around have left.
    counters: Vec<Index>,
    /// How many branches lie around.
    depth: usize,
}

impl Kernel {
    /// Gives a buffer that it may have written.
    pub fn branching(&mut self, source: Buffer) -> Buffer {
        self.is_affine = self.chance(50);
        let axes = self.axes(&source.shape);
        let mut buffers = vec![source.clone()];
        for _ in 0..self.rng.usize(1..4) {
            let element = self.element_like(source.element);
            buffers.push(self.argument(element, &source.shape));
        }
        let loops = self.loops(&[], &axes, false);
        let body = Body { buffers, counters: axes.iter().map(|axis| axis.counter.clone()).collect(), depth: 0 };
        let last = body.buffers[body.buffers.len() - 1].clone();

        let (outer, inner) = loops.split_at(self.rng.usize(..loops.len()));
        let totals = self.chance(30).then(|| self.argument(last.element, &source.shape[..outer.len()]));
        self.nest(outer, None, &mut |kernel, _| {
            let first = totals.as_ref().map(|totals| kernel.coefficient(totals.element));
            let total = kernel.nest(inner, first, &mut |kernel, carried| body.branch(kernel, carried))?;
            kernel.store(&total, &along(totals.clone()?, &axes[..outer.len()]));
            None
        });
        last
    }
}

impl Body {
    /// Gives the next value of `carried`.
    fn branch(&self, k: &mut Kernel, carried: Option<Scalar>) -> Option<Scalar> {
        let (condition, [yes, no]) = self.condition(k);
        let Some(Scalar { element, .. }) = carried else {
            k.line(format!("scf.if {condition} {{"));
            yes.statements(k, None);
            self.check(k, &condition);
            if k.chance(40) {
                k.line("} else {");
                no.statements(k, None);
            }
            k.line("}");
            return None;
        };
        Some(choose(k, &condition, element, |k, holds| {
            let arm = if holds { &yes } else { &no };
            let next = if holds || k.chance(30) { arm.statements(k, carried.clone()) } else { carried.clone() };
            next.expect("an arm that gets a value gives the next")
        }))
    }

    /// One that would fail in the other arm.
    fn check(&self, k: &mut Kernel, condition: &str) {
        if k.chance(15) {
            k.line(format!("cf.assert {condition}, \"a check has left its branch\""));
        }
    }

    fn statements(&self, k: &mut Kernel, carried: Option<Scalar>) -> Option<Scalar> {
        if carried.is_none() || k.chance(30) {
            let target = k.pick(&self.buffers[1..]);
            let value = self.value(k, target.element);
            let to = self.access(k, target);
            k.store(&value, &to);
        }
        if self.depth < DEEPEST && k.chance(30) {
            return self.branch(k, carried);
        }
        let carried = carried?;
        let (term, combiner) = (self.value(k, carried.element), k.combiner(carried.element));
        Some(k.apply(combiner, &[&carried, &term]))
    }

    /// An `i1`, and what holds where it is true and where it is false.
    fn condition(&self, k: &mut Kernel) -> (String, [Self; 2]) {
        let mut arms = [(); 2].map(|()| Self { depth: self.depth + 1, ..self.clone() });
        if k.chance(50) {
            let a = self.load(k);
            let b = if k.chance(50) { k.coefficient(a.element) } else { self.value(k, a.element) };
            return (k.compare(&a, &b), arms);
        }
        let at = if k.chance(70) { self.counters.len() - 1 } else { k.rng.usize(..self.counters.len()) };
        let Index { name, least, most } = &self.counters[at];
        let (margin, is_below) = (k.rng.i64(1..20), k.chance(50));
        let border = if is_below { most + 1 - margin } else { least + margin };
        arms[usize::from(!is_below)].counters[at].most = (border - 1).min(*most);
        arms[usize::from(is_below)].counters[at].least = border.max(*least);
        let border =
            if k.chance(30) { k.unknown(border.abs()).times(border.signum()) } else { Sum::default().plus(border) };
        let (border, test) = (k.index(&border), if is_below { "slt" } else { "sge" });
        (k.op(format!("arith.cmpi {test}, {name}, {border} : index")), arms)
    }

    fn value(&self, k: &mut Kernel, element: Element) -> Scalar {
        let leaves: Vec<_> = (0..k.pick(&[0, 1, 1, 1, 2, 2])).map(|_| self.leaf(k)).collect();
        k.formula(&leaves, element)
    }

    fn leaf(&self, k: &mut Kernel) -> Scalar {
        match k.rng.u32(..100) {
            ..4 => self.quotient(k),
            4..8 => self.looked_up(k),
            8..25 if self.depth < DEEPEST => {
                let (condition, arms) = Self { depth: self.depth + 1, ..self.clone() }.condition(k);
                let element = self.buffers[0].element;
                choose(k, &condition, element, |k, holds| arms[usize::from(!holds)].value(k, element))
            }
            _ => self.load(k),
        }
    }

    /// A loaded number from -4 to 3.
    fn small_number(&self, k: &mut Kernel) -> Scalar {
        let loaded = self.load(k);
        let (number, mask, middle) = (k.convert(&loaded, I32), k.number(I32, 7), k.number(I32, 4));
        let low = k.apply("arith.andi", &[&number, &mask]);
        k.apply("arith.subi", &[&low, &middle])
    }

    /// A division that only its condition keeps from trapping.
    fn quotient(&self, k: &mut Kernel) -> Scalar {
        let (divisor, zero) = (self.small_number(k), k.number(I32, 0));
        let condition = k.op(format!("arith.cmpi ne, {}, {} : i32", divisor.name, zero.name));
        choose(k, &condition, I32, |k, holds| {
            let dividend = k.number(I32, 1000);
            if holds { k.apply("arith.divsi", &[&dividend, &divisor]) } else { dividend }
        })
    }

    /// A cell of a table, if a loaded subscript names one.
    fn looked_up(&self, k: &mut Kernel) -> Scalar {
        let (number, size) = (self.small_number(k), k.sized(3));
        let table = k.argument(self.buffers[0].element, &[size]);
        let (name, limit) = (k.op(format!("arith.index_cast {} : i32 to index", number.name)), k.constant(size.value));
        let condition = k.op(format!("arith.cmpi ult, {name}, {limit} : index"));
        let subscripts = vec![Index { name, least: 0, most: size.value - 1 }.times(1)];
        let from = Access { buffer: table, subscripts };
        let element = from.buffer.element;
        choose(k, &condition, element, |k, holds| if holds { k.load(&from) } else { k.coefficient(element) })
    }

    fn load(&self, k: &mut Kernel) -> Scalar {
        let buffer = if k.chance(60) { self.buffers[0].clone() } else { k.pick(&self.buffers) };
        let from = self.access(k, buffer);
        k.load(&from)
    }

    /// Its subscripts are often moved as far as the conditions allow.
    fn access(&self, k: &mut Kernel, buffer: Buffer) -> Access {
        let is_moved = k.chance(if buffer.name == self.buffers[0].name { 80 } else { 25 });
        let subscript = |(counter, size): (&Index, i64)| {
            let shift = if is_moved { k.pick(&[-counter.least, size - 1 - counter.most]) } else { 0 };
            counter.times(1).plus(shift)
        };
        let sizes = buffer.shape.iter().map(|size| size.value);
        Access { subscripts: self.counters.iter().zip(sizes).map(subscript).collect(), buffer }
    }
}

/// An `scf.if` with a result.
fn choose(
    k: &mut Kernel,
    condition: &str,
    element: Element,
    mut arm: impl FnMut(&mut Kernel, bool) -> Scalar,
) -> Scalar {
    let name = k.op(format!("scf.if {condition} -> ({element}) {{"));
    for (holds, closer) in [(true, "} else {"), (false, "}")] {
        let value = arm(k, holds);
        k.line(format!("scf.yield {} : {element}", value.name));
        k.line(closer);
    }
    Scalar { name, element }
}
