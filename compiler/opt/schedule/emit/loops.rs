//! Loops, by their modes: whole tiles, then what is left over.

use super::Emitter;
use super::instance::{Instance, Row, bind};
use crate::lir::{Build, Builder, IntCond, Kind, Op, Scalar, Value, Values};
use crate::opt::nest::reductions::combiner;
use crate::opt::nest::{Axis, Loop, Mode, Node, Tile, Variables, difference, stores};

#[derive(Clone, Copy)]
pub(super) struct Bounds {
    lower: Value,
    upper: Value,
    step: Value,
    /// Of a loop that threads share, the bounds of this one's iterations. No tile reaches across them.
    own: Option<[Value; 2]>,
}

/// A stretch of a loop that is done in tiles of one form.
struct Part {
    bounds: Bounds,
    /// The lanes of each copy.
    widths: Vec<usize>,
    runs_once: bool,
    /// Its last tile may reach beyond the upper bound.
    is_masked: bool,
}

/// The first iteration of a tile, or of what is left over of one.
#[derive(Clone, Copy)]
struct Start {
    counter: Value,
    position: Value,
}

impl Bounds {
    /// Those of the iterations that are to run.
    fn clipped(self, b: &mut Builder) -> [Value; 3] {
        let Some([first, end]) = self.own else { return [self.lower, self.upper, self.step] };
        [b.apply(Op::MaxS, &[self.lower, first]), b.apply(Op::MinS, &[self.upper, end]), self.step]
    }
}

impl Start {
    fn plus(self, b: &mut Builder, iterations: Value) -> Self {
        Self { counter: b.add(self.counter, iterations), position: b.add(self.position, iterations) }
    }

    /// A copy of `outer` that stands at this iteration of `nest`.
    fn instance(self, nest: &Loop, outer: &Instance) -> Instance {
        let mut instance = outer.clone();
        instance.values.insert(nest.counter(), self.counter);
        instance.values.extend(nest.tile().map(|tile| (tile.position, self.position)));
        instance
    }
}

impl Emitter<'_> {
    pub(super) fn bounds(&mut self, axis: &Axis, instance: &mut Instance) -> Bounds {
        let [lower, upper, step] = axis.bounds().map(|bound| {
            // One that is made of a loaded float has lanes, which all agree.
            let value = self.value(bound, instance);
            if self.b.ty(value).is_vector() { self.b.extract(value, 0) } else { value }
        });
        let own = self.inputs.share.as_ref().and_then(|share| {
            let depth = share.axes.iter().position(|&shared| shared == axis.counter)?;
            let outer: Values = share.axes[..depth].iter().map(|counter| instance.values[counter]).collect();
            Some(share.grid.clip(self.b, &outer, share.units))
        });
        Bounds { lower, upper, step, own }
    }

    pub(super) fn nest(&mut self, nest: &Loop, bounds: Bounds, instances: &mut [Instance]) {
        self.b.place = nest.origin.0;
        self.counters.push(nest.counter());
        match nest.mode {
            Mode::Library => self.library(nest, bounds, &instances[0]),
            Mode::Tiled(tile) if !self.in_fringe => self.tiles(nest, tile, bounds, instances),
            Mode::Unrolled(times) if !self.in_fringe => self.sequence(nest, bounds, times, instances),
            _ => self.sequence(nest, bounds, 1, instances),
        }
        self.counters.pop();
        self.available.clear();
    }

    /// All instances go through the loop's iterations together, one at a time, with `times` of them in a trip.
    fn sequence(&mut self, nest: &Loop, bounds: Bounds, times: usize, instances: &mut [Instance]) {
        let mut carried = Values::new();
        for instance in &mut *instances {
            carried.extend(nest.carried.iter().map(|carried| self.in_all_lanes(carried.init, instance)));
        }
        let [lower, upper, step] = bounds.clipped(self.b);
        let lower = self.before_masks(nest, [lower, upper, step], instances, &mut carried);
        let bounds = Bounds { lower, upper, step, own: None };
        // Without a store, iterations that follow each other may share a square of cells, as rows do.
        let shares_squares = times > 1 && times == instances[0].lanes && stores(&nest.body).next().is_none();
        let one_of = |emitter: &mut Self, counter, row: Option<Row>, carried: &[Value]| {
            let position = nest.tile().map_or(counter, |tile| {
                let passed = emitter.b.sub(counter, bounds.lower);
                emitter.b.with(Op::RemU, passed, tile.width() as i64)
            });
            let mut inner: Vec<_> =
                instances.iter().map(|outer| Start { counter, position }.instance(nest, outer)).collect();
            if row.is_none_or(|row| row.number == 0) {
                emitter.available.clear();
            }
            inner.iter_mut().for_each(|instance| instance.row = row.or(instance.row));
            emitter.iteration(nest, &mut inner, carried)
        };
        let one = |emitter: &mut Self, counter, carried: &[Value]| one_of(emitter, counter, None, carried);
        let several = |emitter: &mut Self, first, carried: &[Value]| {
            (0..times as i64).fold(Values::from_slice(carried), |carried, passed| {
                let counter = emitter.b.with(Op::Add, first, passed);
                let row = Row { counter: nest.counter(), number: passed as usize, rows: times };
                one_of(emitter, counter, shares_squares.then_some(row), &carried)
            })
        };
        if times == 1 {
            carried = self.for_loop([lower, upper, step], &carried, one);
        } else {
            for part in parts(self.b, bounds, 1, times, None) {
                carried = match part.widths.len() == times {
                    true => self.run_part(&part, &carried, several),
                    false => {
                        let step = self.b.i64(1);
                        self.for_loop([part.bounds.lower, part.bounds.upper, step], &carried, one)
                    }
                };
            }
        }
        bind(instances, nest.carried.iter().map(|carried| carried.result), &carried);
    }

    pub(super) fn iteration(&mut self, nest: &Loop, instances: &mut [Instance], carried: &[Value]) -> Values {
        self.has_prefetched = false;
        bind(instances, nest.carried.iter().map(|carried| carried.param), carried);
        let yields: Values = nest.carried.iter().map(|carried| carried.next).collect();
        let next = self.body(&nest.body, instances, &yields);
        self.b.place = nest.origin.0;
        next
    }

    fn tiles(&mut self, nest: &Loop, tile: Tile, bounds: Bounds, instances: &mut [Instance]) {
        let combiner = |carried| combiner(self.terms, nest, carried).expect("a tile carries only what it may regroup");
        // For each instance in turn, one for each carried value.
        let combiners = nest.carried.iter().map(combiner).collect::<Vec<_>>().repeat(instances.len());
        let mut totals = Values::new();
        for instance in &mut *instances {
            totals.extend(nest.carried.iter().map(|carried| self.value(carried.init, instance)));
        }
        let mut rest_start = None;
        // Around a sum, one vector alone would wait for its own latency.
        let masked_copies = tile.masks_rest.then(|| if nest.is_innermost() { 1 } else { tile.copies.div_ceil(2) });
        let masked_copies = masked_copies.map(|copies| if tile.copies.is_multiple_of(copies) { copies } else { 1 });
        for part in parts(self.b, bounds, tile.lanes, tile.copies, masked_copies) {
            if part.widths.iter().sum::<usize>() < tile.width() || part.is_masked {
                rest_start.get_or_insert(part.bounds.lower);
            }
            // Each copy of each instance sums on its own, from a value that changes nothing.
            let mut inits = Values::new();
            for &lanes in &part.widths {
                inits.extend(totals.iter().zip(&combiners).map(|(&total, &op)| neutral(self.b, op, total, lanes)));
            }
            let one_tile = |emitter: &mut Self, counter, carried: &[Value]| {
                let position = emitter.b.sub(counter, rest_start.unwrap_or(counter));
                emitter.tile(nest, Start { counter, position }, &part, instances, carried)
            };
            let partials = self.run_part(&part, &inits, one_tile);
            for (number, &op) in combiners.iter().enumerate() {
                let own = partials[number..].iter().step_by(combiners.len()).copied();
                totals[number] = combine(self.b, op, totals[number], own);
            }
        }
        bind(instances, nest.carried.iter().map(|carried| carried.result), &totals);
    }

    /// `body` gets the counter at which each of the part's tiles starts.
    fn run_part(
        &mut self,
        part: &Part,
        inits: &[Value],
        body: impl FnOnce(&mut Self, Value, &[Value]) -> Values,
    ) -> Values {
        let [lower, upper, step] = part.bounds.clipped(self.b);
        if part.runs_once && part.bounds.own.is_none() {
            return body(self, lower, inits);
        }
        if part.runs_once {
            let is_own = self.b.cmp(IntCond::Lt, lower, upper);
            self.when(is_own, |emitter| _ = body(emitter, part.bounds.lower, inits));
            // A loop that threads share carries nothing.
            return Values::new();
        }
        if !part.is_masked {
            return self.for_loop([lower, upper, step], inits, body);
        }
        // The counter itself could wrap on its way past the bound.
        let (none, upper) = (self.b.i64(0), self.b.apply(Op::MaxS, &[upper, lower]));
        let rest = self.b.sub(upper, lower);
        self.for_loop([none, rest, step], inits, |emitter, passed, carried| {
            let counter = emitter.b.add(lower, passed);
            body(emitter, counter, carried)
        })
    }

    /// The body for the iterations from `start` on, in the form that `part` has.
    fn tile(&mut self, nest: &Loop, start: Start, part: &Part, outer: &[Instance], carried: &[Value]) -> Values {
        let (tile, widths) = (nest.tile().expect("the loop is tiled"), &part.widths);
        let (mut instances, mut width) = (Vec::new(), 0);
        for (number, &lanes) in widths.iter().enumerate() {
            let passed = self.b.i64(width);
            let first = start.plus(self.b, passed);
            let mask = part.is_masked.then(|| lanes_below(self.b, first.counter, part.bounds.upper, lanes));
            for outer in outer {
                let mut instance = first.instance(nest, outer);
                if tile.lanes == 1 {
                    instance.row = Some(Row { counter: nest.counter(), number, rows: widths.len() });
                } else if lanes > 1 {
                    instance.lanes = lanes;
                    instance.mask = mask;
                    instance.across = Values::from_slice(&[nest.counter(), tile.position]);
                }
                instances.push(instance);
            }
            width += lanes as i64;
        }
        // An operand stays in its register while the instances that need it go by, so those of the longer side do so first.
        if nest.carried.is_empty() && widths.len() < outer.len() {
            let mut numbered: Vec<_> = instances.into_iter().enumerate().collect();
            numbered.sort_by_key(|(number, _)| number % outer.len());
            instances = numbered.into_iter().map(|(_, instance)| instance).collect();
        }
        self.available.clear();
        let Some(inner) = nest.slanted_loop(self.terms).filter(|_| width > 1) else {
            let mut next = self.iteration(nest, &mut instances, carried);
            let masks = instances.iter().flat_map(|instance| nest.carried.iter().map(|_| instance.mask));
            for ((next, &last), mask) in next.iter_mut().zip(carried).zip(masks).filter(|_| part.is_masked) {
                *next = mask.map_or(*next, |mask| self.b.select(mask, *next, last));
            }
            return next;
        };
        self.body(&nest.body[..nest.body.len() - 1], &mut instances, &[]);
        self.with_fringes(&Slanted { nest, inner, start, width, outer: &outer[0] }, &mut instances);
        Values::new()
    }

    /// The inner loop runs as a tile where the bounds of all iterations agree, and for each alone around that.
    fn with_fringes(&mut self, slanted: &Slanted, instances: &mut [Instance]) {
        let axis = &slanted.inner.axis;
        let [first, last] = [0, slanted.width - 1].map(|passed| {
            let passed = self.b.i64(passed);
            let mut instance = slanted.instance(self.b, passed);
            self.bounds(axis, &mut instance)
        });
        let lower = self.b.apply(Op::MaxS, &[first.lower, last.lower]);
        let upper = self.b.apply(Op::MinS, &[first.upper, last.upper]);
        let upper = self.b.apply(Op::MaxS, &[lower, upper]);
        let counter = Variables::of([slanted.nest.counter()]);
        if counter.occur_in(self.terms, [axis.lower]) {
            self.fringe(slanted, |b, own| Bounds { upper: b.apply(Op::MinS, &[own.upper, lower]), ..own });
        }
        self.nest(slanted.inner, Bounds { lower, upper, ..first }, instances);
        if counter.occur_in(self.terms, [axis.upper]) {
            self.fringe(slanted, |_, own| Bounds { lower: upper, ..own });
        }
    }

    /// For each iteration of the tile, the part of the inner loop that `clip` leaves.
    fn fringe(&mut self, slanted: &Slanted, clip: impl FnOnce(&mut Builder, Bounds) -> Bounds) {
        let width = self.b.i64(slanted.width);
        self.repeat(width, |emitter, passed| {
            let mut instance = slanted.instance(emitter.b, passed);
            let bounds = emitter.bounds(&slanted.inner.axis, &mut instance);
            let bounds = clip(emitter.b, bounds);
            emitter.in_fringe = true;
            emitter.nest(slanted.inner, bounds, &mut [instance]);
            emitter.in_fringe = false;
        });
    }

    fn library(&mut self, nest: &Loop, bounds: Bounds, outer: &Instance) {
        // Without a trip, a subscript may divide by zero.
        let [lower, upper, _] = bounds.clipped(self.b);
        let is_entered = self.b.cmp(IntCond::Lt, lower, upper);
        self.when(is_entered, |emitter| {
            let mut instance = outer.clone();
            instance.values.insert(nest.counter(), lower);
            let cells = emitter.b.sub(upper, lower);
            let store = nest.body.last().and_then(Node::as_store).expect("the loop ends with its store");
            let bytes = emitter.b.with(Op::Mul, cells, emitter.terms.ty(store.value).bytes().into());
            let to = emitter.address(&store.access, &mut instance);
            match nest.body[0].as_load().map(|load| emitter.address(&load.access, &mut instance)) {
                Some(from) => emitter.b.push(Kind::Copy, &[to, from, bytes], [], Vec::new()),
                None => emitter.b.push(Kind::Clear, &[to, bytes], [], Vec::new()),
            };
        });
    }
}

/// A tile of `nest`, across which the bounds of `inner` differ.
struct Slanted<'s> {
    nest: &'s Loop,
    inner: &'s Loop,
    start: Start,
    width: i64,
    outer: &'s Instance,
}

impl Slanted<'_> {
    fn instance(&self, b: &mut Builder, passed: Value) -> Instance {
        self.start.plus(b, passed).instance(self.nest, self.outer)
    }
}

/// Whole tiles, and then the rest: as one smaller tile if it is constant, or else in so many masked vectors at a
/// time, or else in single vectors and scalars.
fn parts(b: &mut Builder, bounds: Bounds, lanes: usize, copies: usize, masked_copies: Option<usize>) -> Vec<Part> {
    let Bounds { lower, upper, step, own } = bounds;
    let width = lanes * copies;
    let mut parts = Vec::new();
    if let Some(trips) = difference(b, upper, lower).as_constant().map(|trips| trips.max(0) as usize) {
        let (whole, rest) = (trips / width, trips % width);
        let end = b.with(Op::Add, lower, (trips - rest) as i64);
        if whole > 0 {
            let bounds = Bounds { lower, upper: end, step: b.i64(width as i64), own };
            parts.push(Part { bounds, widths: vec![lanes; copies], runs_once: whole == 1, is_masked: false });
        }
        if rest > 0 {
            let widths = (0..rest).step_by(lanes).map(|first| lanes.min(rest - first)).collect();
            parts.push(Part {
                bounds: Bounds { lower: end, upper, step, own },
                widths,
                runs_once: true,
                is_masked: false,
            });
        }
        return parts;
    }
    let some_rows = if lanes == 1 && copies >= 5 { copies / 3 + 1 } else { 1 };
    let mut forms = vec![vec![lanes; copies], vec![lanes; some_rows], vec![1]];
    forms.dedup();
    forms.truncate(if masked_copies.is_some() { 1 } else { 3 });
    let upper = b.apply(Op::MaxS, &[upper, lower]);
    let mut start = lower;
    for widths in forms {
        let step = b.i64(widths.iter().sum::<usize>() as i64);
        let left = b.sub(upper, start);
        let rest = b.apply(Op::RemU, &[left, step]);
        let end = b.sub(upper, rest);
        parts.push(Part {
            bounds: Bounds { lower: start, upper: end, step, own },
            widths,
            runs_once: false,
            is_masked: false,
        });
        start = end;
    }
    if let Some(copies) = masked_copies {
        let bounds = Bounds { lower: start, upper, step: b.i64((lanes * copies) as i64), own };
        parts.push(Part { bounds, widths: vec![lanes; copies], runs_once: false, is_masked: true });
    }
    parts
}

/// The mask of the lanes from `first` on that lie below `upper`, which is no more than a tile away.
fn lanes_below(b: &mut Builder, first: Value, upper: Value, lanes: usize) -> Value {
    let counted_in = if lanes > 16 { Scalar::I16 } else { Scalar::I32 };
    let left = b.sub(upper, first);
    let left = b.resize(left, counted_in, true);
    let (numbers, left) = (b.iota(counted_in.times(lanes)), b.splat(left, lanes));
    b.cmp(IntCond::Gt, left, numbers)
}

/// What `op` may combine with `total` any number of times, in each lane.
fn neutral(b: &mut Builder, op: Op, total: Value, lanes: usize) -> Value {
    let scalar = match op {
        Op::Add | Op::Xor => b.like(total, 0),
        Op::FAdd => b.float(b.ty(total), -0.0),
        Op::Mul | Op::FMul => b.like(total, 1),
        _ => total,
    };
    b.splat(scalar, lanes)
}

/// `total` and all lanes of the partial results. Those of one type are combined as vectors first.
fn combine(b: &mut Builder, op: Op, mut total: Value, partials: impl Iterator<Item = Value>) -> Value {
    let mut vectors = Values::new();
    for partial in partials {
        match vectors.last_mut() {
            Some(last) if b.ty(*last) == b.ty(partial) => *last = b.apply(op, &[*last, partial]),
            _ => vectors.push(partial),
        }
    }
    for vector in vectors {
        let is_like_total = b.ty(vector) == b.ty(total);
        let reduced = if is_like_total { vector } else { b.reduce_lanes(vector, |b, x, y| b.apply(op, &[x, y])) };
        total = b.apply(op, &[total, reduced]);
    }
    total
}
