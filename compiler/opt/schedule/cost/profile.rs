//! A nest as a list of operations, each with the loops that it varies with.

use rustc_hash::FxHashMap;

use super::Pack;
use crate::lir::{Linear, Op, Type, Value, ValueTable};
use crate::opt::cpu::Cpu;
use crate::opt::nest::{Axis, Loop, Memory, Node, Scope, Variables, all_loops};

/// Taken for a loop whose bounds are not constant.
pub(crate) const USUAL_TRIPS: f64 = 64.0;
/// The same for the outermost of three or more, which is most often over a batch.
const USUAL_BATCH: f64 = 2.0;
/// The same for the only sum of a product, whose operands should not be taken to fit the first cache.
const USUAL_TERMS: f64 = 256.0;
/// The same for the row of a sparse matrix: a sum that starts anywhere and gathers its terms.
const USUAL_NONZEROS: f64 = 4.0;

/// A set of a profile's loops, by their numbers.
#[derive(Clone, Copy, Default, PartialEq)]
pub(crate) struct Loops(u64);

impl Loops {
    pub const NONE: Self = Self(0);

    pub fn of(numbers: impl IntoIterator<Item = usize>) -> Self {
        Self(numbers.into_iter().fold(0, |all, number| all | 1 << number))
    }

    pub fn has(self, number: usize) -> bool {
        self.0 & 1 << number != 0
    }

    pub fn meets(self, other: Self) -> bool {
        self.0 & other.0 != 0
    }

    pub fn with(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }

    pub fn without(self, other: Self) -> Self {
        Self(self.0 & !other.0)
    }

    /// Outermost first.
    pub fn iter(self) -> impl Iterator<Item = usize> {
        let rests = std::iter::successors(Some(self.0), |rest| Some(rest & rest.wrapping_sub(1)));
        rests.take_while(|&rest| rest != 0).map(|rest| rest.trailing_zeros() as usize)
    }

    pub fn innermost(self) -> Option<usize> {
        self.0.checked_ilog2().map(|number| number as usize)
    }
}

pub(crate) struct Profile<'n> {
    /// The nest's loops, each before those inside it.
    pub levels: Vec<Level<'n>>,
    pub operations: Vec<Operation<'n>>,
    /// Operations that cost the same in any tile, by the first of them and their number. A search prices each once.
    kinds: Vec<(usize, usize)>,
}

pub(crate) struct Level<'n> {
    pub nest: &'n Loop,
    /// Itself and the loops around it.
    pub around: Loops,
    /// The loops that its bounds vary with.
    pub bounds: Loops,
    pub trips: Option<i64>,
    /// The trips, or a guess.
    pub likely_trips: f64,
    /// Whether the guess is also the most that it can have.
    pub is_bounded: bool,
    /// Cycles from one iteration's carried values to the next one's.
    pub latency: f64,
    /// The types of the values that it carries.
    pub carried: Vec<Type>,
}

pub(crate) struct Operation<'n> {
    pub work: Work<'n>,
    pub ty: Type,
    pub varies: Loops,
    pub around: Loops,
}

pub(crate) enum Work<'n> {
    Compute(Op),
    Access {
        memory: &'n Memory,
        writes: bool,
        /// Bytes along each loop, if that is constant.
        strides: Vec<Option<i64>>,
    },
}

impl<'n> Operation<'n> {
    pub fn as_load(&self) -> Option<&'n Memory> {
        if let Work::Access { memory, writes: false, .. } = self.work { Some(memory) } else { None }
    }

    fn costs_as(&self, other: &Self) -> bool {
        let is_same_work = || match (&self.work, &other.work) {
            (Work::Compute(op), Work::Compute(other)) => op == other,
            (
                Work::Access { memory, writes, strides },
                Work::Access { memory: its, writes: it_writes, strides: steps },
            ) => writes == it_writes && memory.predicate.is_some() == its.predicate.is_some() && strides == steps,
            _ => false,
        };
        (self.ty, self.varies, self.around) == (other.ty, other.varies, other.around) && is_same_work()
    }

    /// `None` if it is irregular.
    pub fn stride(&self, level: usize) -> Option<i64> {
        match &self.work {
            Work::Access { strides, .. } => strides.get(level).copied().unwrap_or(Some(0)),
            Work::Compute(_) => Some(0),
        }
    }
}

impl<'n> Profile<'n> {
    /// `None` if it has more loops than a set can hold.
    pub fn of(scope: &Scope, cpu: &Cpu, nest: &'n Loop) -> Option<Self> {
        if all_loops(&nest.body).count() >= u64::BITS as usize {
            return None;
        }
        let profile = Self { levels: Vec::new(), operations: Vec::new(), kinds: Vec::new() };
        let mut profiler = Profiler { scope, cpu, varying: nest.variables(), varies: FxHashMap::default(), profile };
        profiler.add_loop(nest, Loops::NONE);
        let Self { operations, kinds, .. } = &mut profiler.profile;
        for (number, operation) in operations.iter().enumerate() {
            match kinds.iter_mut().find(|(first, _)| operations[*first].costs_as(operation)) {
                Some((_, count)) => *count += 1,
                None => kinds.push((number, 1)),
            }
        }
        Some(profiler.profile)
    }

    /// One operation of each kind, with how many it stands for, leaving out the `packed` ones.
    pub fn unpacked(&self, packed: &[Pack]) -> impl Iterator<Item = (&Operation<'n>, f64)> {
        self.kinds.iter().filter_map(move |&(first, count)| {
            let operation = &self.operations[first];
            let left = count - packed.iter().filter(|pack| self.operations[pack.load].costs_as(operation)).count();
            (left > 0).then_some((operation, left as f64))
        })
    }

    /// How many points those loops have.
    pub fn points(&self, loops: Loops) -> f64 {
        loops.iter().map(|level| self.levels[level].likely_trips).product()
    }
}

struct Profiler<'p, 'n> {
    scope: &'p Scope<'p>,
    cpu: &'p Cpu,
    varying: Variables,
    varies: FxHashMap<Value, Loops>,
    profile: Profile<'n>,
}

/// Subscripts and bounds become running sums, which cost next to nothing.
#[derive(Clone, Copy, PartialEq)]
enum Role {
    Address,
    Data,
}

impl<'n> Profiler<'_, 'n> {
    fn add_loop(&mut self, nest: &'n Loop, outer: Loops) {
        let terms = self.scope.terms;
        let number = self.profile.levels.len();
        let own = Loops::of([number]);
        let around = outer.with(own);
        let bounds = nest.axis.bounds().into_iter().fold(Loops::NONE, |all, it| all.with(self.term(it, Role::Address)));
        let latencies = nest.carried.iter().map(|carried| self.latency(carried.param, carried.next));
        let is_unknown = |axis: &Axis| likely_trips(terms, axis) == USUAL_TRIPS && axis.trips(terms).is_none();
        let is_batch = outer == Loops::NONE && nest.axis.trips(terms).is_none() && self.scope.parallel_depth(nest) >= 3;
        let is_only_sum = outer.iter().all(|level| self.profile.levels[level].carried.is_empty())
            && outer.iter().count() >= 2
            && !nest.carried.is_empty()
            && nest.is_innermost();
        let likely_trips = match bounds == Loops::NONE && is_unknown(&nest.axis) {
            true if is_batch => USUAL_BATCH,
            true if is_only_sum => USUAL_TERMS,
            _ => likely_trips(terms, &nest.axis),
        };
        self.profile.levels.push(Level {
            nest,
            around,
            bounds,
            trips: nest.axis.trips(terms),
            likely_trips,
            is_bounded: nest.axis.widest_span(terms).is_some(),
            latency: latencies.fold(0.0, f64::max),
            carried: nest.carried.iter().map(|carried| terms.ty(carried.param)).collect(),
        });
        self.varies.insert(nest.counter(), own);
        self.varies.extend(nest.tile().map(|tile| (tile.position, own)));
        for carried in &nest.carried {
            self.term(carried.init, Role::Data);
            self.varies.extend([(carried.param, around), (carried.result, outer)]);
        }
        for node in &nest.body {
            match node {
                Node::Loop(inner) => self.add_loop(inner, around),
                Node::Check(check) => _ = self.term(check.condition, Role::Data),
                Node::Load(load) => self.add_access(load, false, around),
                Node::Store(store) => self.add_access(store, true, around),
            }
        }
        nest.carried.iter().for_each(|carried| _ = self.term(carried.next, Role::Data));

        let level = &mut self.profile.levels[number];
        let starts_anywhere = !level.is_bounded && !terms.is_constant(nest.axis.lower);
        let gathers = self.profile.operations.iter().any(|access| access.stride(number).is_none());
        if starts_anywhere && gathers && !nest.carried.is_empty() {
            level.likely_trips = USUAL_NONZEROS;
        }
    }

    fn add_access(&mut self, memory: &'n Memory, writes: bool, around: Loops) {
        let terms = self.scope.terms;
        let (mut varies, mut irregular) = (Loops::NONE, Loops::NONE);
        for dim in &memory.access.dims {
            varies = varies.with(self.term(dim.index, Role::Address));
            // A subscript that was loaded moves in a way that no stride tells.
            let counts =
                |value| self.profile.levels.iter().any(|level| level.nest.own_variables().any(|own| own == value));
            for value in Linear::of(terms, dim.index).values().filter(|&value| !counts(value)) {
                irregular = irregular.with(self.varies.get(&value).copied().unwrap_or_default());
            }
        }
        let predicated = memory.predicate.map_or(Loops::NONE, |predicate| self.term(predicate, Role::Data));
        let stride = |(number, level): (usize, &Level)| match number {
            _ if !varies.has(number) => Some(0),
            _ if irregular.has(number) => None,
            _ => self.scope.stride(memory, level.nest),
        };
        let strides = self.profile.levels.iter().enumerate().map(stride).collect();
        let varies = varies.with(predicated);
        if writes {
            self.term(memory.value, Role::Data);
        } else {
            self.varies.insert(memory.value, varies);
        }
        let work = Work::Access { memory, writes, strides };
        self.profile.operations.push(Operation { work, ty: terms.ty(memory.value), varies, around });
    }

    /// The loops that a term varies with. The operations that make data are added.
    fn term(&mut self, term: Value, role: Role) -> Loops {
        if let Some(&known) = self.varies.get(&term) {
            return known;
        }
        let terms = self.scope.terms;
        let Some(expr) = terms.expr(term).filter(|_| self.varying.may_occur_in(term)) else { return Loops::NONE };
        let mut varies = Loops::NONE;
        expr.each_operand(|operand| varies = varies.with(self.term(operand, role)));
        self.varies.insert(term, varies);
        if let (Some((op, args)), Some(innermost), Role::Data) = (terms.applied(term), varies.innermost(), role) {
            let ty = std::cmp::max_by_key(terms.ty(term), terms.ty(args[0]), |ty| ty.bytes());
            let around = self.profile.levels[innermost].around;
            self.profile.operations.push(Operation { work: Work::Compute(op), ty, varies, around });
        }
        varies
    }

    /// Cycles along one path from `source` to `term`.
    fn latency(&self, source: Value, mut term: Value) -> f64 {
        const LONGEST_PATH: usize = 16;
        let (terms, costs) = (self.scope.terms, self.cpu.costs);
        let source = Variables::of([source]);
        let mut cycles = 0.0;
        for _ in 0..LONGEST_PATH {
            let Some((op, args)) = terms.applied(term) else { break };
            let Some(&earlier) = args.iter().find(|&&arg| source.occur_in(terms, [arg])) else { break };
            cycles += match op {
                Op::FDiv | Op::Sqrt | Op::Math(_) | Op::FMin | Op::FMax => costs.slow_latency,
                _ if op == Op::Mul || terms.ty(earlier).scalar.is_float() => costs.float_latency,
                _ => costs.simple_latency,
            };
            term = earlier;
        }
        cycles
    }
}

pub(crate) fn likely_trips(terms: &ValueTable, axis: &Axis) -> f64 {
    if let Some(trips) = axis.trips(terms) {
        return trips as f64;
    }
    // The test for whether another loop has a trip.
    if matches!(terms.applied(axis.upper), Some((Op::ZeroExtend, args)) if terms.ty(args[0]) == Type::BOOL) {
        return 1.0;
    }
    match axis.widest_span(terms).filter(|_| axis.has_unit_step(terms)) {
        Some(span) => span.max(1) as f64,
        None => likely_size(terms, axis.upper, 4),
    }
}

/// Coalesced loops have the product of their sizes. One of those is likely to be a batch's.
fn likely_size(terms: &ValueTable, size: Value, depth: u32) -> f64 {
    match terms.applied(size).filter(|_| depth > 0) {
        Some((Op::Mul, &[a, b])) => match terms.signed(b) {
            Some(factor) => likely_size(terms, a, depth - 1) * factor.max(1) as f64,
            None => likely_size(terms, a, depth - 1).max(likely_size(terms, b, depth - 1)) * USUAL_BATCH,
        },
        Some((Op::MaxS, &[a, b])) if terms.is_constant(b) => likely_size(terms, a, depth - 1),
        _ => USUAL_TRIPS,
    }
}
