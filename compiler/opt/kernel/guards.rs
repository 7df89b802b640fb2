//! What a transformed nest takes for granted. The caller tests it first, and runs the source's own loops if it fails.

use crate::lir::{Access, Builder, Dim, IntCond, Linear, Op, Value, ValueTable};
use crate::opt::nest::bounds::SMALL;
use crate::opt::nest::{Node, Overlap, Scope, all_nodes, constant_one_to_one, overlap, same_layout};

/// A panel can grow with the length of a sum, even where the nest has a single column or none.
pub(crate) const SCRATCH_LIMIT: i64 = 1 << 28;

/// A longer test costs more than most nests gain.
const MOST_PAIRS: usize = 48;

#[derive(Clone, PartialEq, Eq, Hash)]
pub(crate) enum Guard {
    /// The two views share no byte.
    Apart(Access, Access),
    /// Different subscripts of the view mean different cells.
    OneToOne(Access),
    Contiguous(AssumedStride),
    /// The term's magnitude is below `SMALL`.
    Small(Value),
    /// The scratch memory takes no more than `SCRATCH_LIMIT`.
    ScratchFits,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct AssumedStride {
    stride: Value,
    bytes: i64,
}

/// What the dependence tests and forming have assumed of the source's loops.
#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub(crate) struct Assumptions {
    views: Vec<View>,
    strides: Vec<AssumedStride>,
    pub small: Vec<Value>,
}

#[derive(Clone, PartialEq, Eq, Hash)]
struct View {
    /// Its subscripts mean nothing.
    access: Access,
    is_written: bool,
}

impl Assumptions {
    /// Takes note of the views in `nodes`, whose last dimensions become contiguous if they may be.
    pub fn of(terms: &mut Builder, nodes: &mut [Node]) -> Self {
        let mut assumptions = Self::default();
        assumptions.assume_contiguous(terms, nodes);
        for node in all_nodes(nodes) {
            if let Some(memory) = node.memory() {
                assumptions.add_view(&memory.access, node.as_store().is_some());
            }
        }
        assumptions
    }

    pub fn joined(&self, other: &Self) -> Self {
        let mut both = self.clone();
        other.views.iter().for_each(|view| both.add_view(&view.access, view.is_written));
        both.strides.extend(&other.strides);
        both.small.extend(&other.small);
        both
    }

    /// The same with each term replaced.
    pub fn map(&self, mut new: impl FnMut(Value) -> Value) -> Self {
        Self {
            views: self.views.iter().map(|view| View { access: view.access.map(&mut new), ..*view }).collect(),
            strides: self.strides.iter().map(|old| AssumedStride { stride: new(old.stride), ..*old }).collect(),
            small: self.small.iter().map(|&term| new(term)).collect(),
        }
    }

    pub fn bases(&self) -> impl Iterator<Item = Value> {
        self.views.iter().map(|view| view.access.base)
    }

    pub fn are_affordable(&self, scope: &Scope) -> bool {
        self.pairs_to_test(scope).count() <= MOST_PAIRS
    }

    pub fn guards(&self, scope: &Scope) -> Vec<Guard> {
        let mut guards: Vec<_> = self.pairs_to_test(scope).map(|[a, b]| Guard::Apart(a.clone(), b.clone())).collect();
        guards.extend(self.strides.iter().copied().map(Guard::Contiguous));
        let is_written = |access| self.views.iter().any(|view| view.is_written && same_layout(access, &view.access));
        for View { access, .. } in &self.views {
            if !access.one_to_one && is_written(access) && constant_one_to_one(scope.terms, access).is_none() {
                guards.push(Guard::OneToOne(access.clone()));
            }
        }
        guards.extend(self.small.iter().copied().map(Guard::Small));
        guards
    }

    fn pairs_to_test(&self, scope: &Scope) -> impl Iterator<Item = [&Access; 2]> {
        let pairs = self.views.iter().enumerate().flat_map(|(at, a)| self.views[..at].iter().map(move |b| (a, b)));
        let with_a_write = pairs.filter(|(a, b)| a.is_written || b.is_written).map(|(a, b)| [&a.access, &b.access]);
        with_a_write.filter(|[a, b]| overlap(scope, a, b) == Overlap::Guarded)
    }

    fn add_view(&mut self, access: &Access, is_written: bool) {
        let same_sizes = |other: &Access| other.dims.iter().zip(&access.dims).all(|(a, b)| a.size == b.size);
        match self.views.iter_mut().find(|view| same_layout(&view.access, access) && same_sizes(&view.access)) {
            Some(view) => {
                view.access.one_to_one &= access.one_to_one;
                view.is_written |= is_written;
            }
            None => {
                let dims = access.dims.iter().map(|dim| Dim { index: dim.size, ..*dim }).collect();
                self.views.push(View { access: Access { dims, ..*access }, is_written });
            }
        }
    }

    fn assume_contiguous(&mut self, terms: &mut Builder, nodes: &mut [Node]) {
        for node in nodes {
            let access = match node {
                Node::Load(memory) | Node::Store(memory) => &mut memory.access,
                Node::Loop(inner) => {
                    self.assume_contiguous(terms, &mut inner.body);
                    continue;
                }
                Node::Check(_) => continue,
            };
            // Any other stride was computed in the function, and is a column's more likely than not.
            let is_given = |dim: &Dim| {
                !terms.is_constant(dim.stride)
                    && Linear::of(terms, dim.stride).values().all(|value| terms.expr(value).is_none())
            };
            if !access.one_to_one
                && access.dims.iter().all(is_given)
                && let Some(last) = access.dims.last_mut()
            {
                let assumed = AssumedStride { stride: last.stride, bytes: access.cell.into() };
                self.strides.extend(Some(assumed).filter(|assumed| !self.strides.contains(assumed)));
                last.stride = terms.i64(assumed.bytes);
            }
        }
    }
}

impl Guard {
    /// The term that is true if the guard holds.
    pub fn condition(&self, terms: &mut Builder, scratch_bytes: Value) -> Value {
        match self {
            Self::Apart(a, b) => {
                let (a, b) = (Extent::of(terms, a), Extent::of(terms, b));
                let is_below = terms.cmp(IntCond::BelowEq, a.end, b.start);
                let is_above = terms.cmp(IntCond::BelowEq, b.end, a.start);
                terms.or(is_below, is_above)
            }
            Self::OneToOne(view) => is_row_major(terms, view),
            Self::Contiguous(assumed) => terms.with(Op::Cmp(IntCond::Eq), assumed.stride, assumed.bytes),
            Self::Small(term) => {
                let raised = terms.with(Op::Add, *term, SMALL);
                terms.with(Op::Cmp(IntCond::Below), raised, 2 * SMALL)
            }
            Self::ScratchFits => terms.with(Op::Cmp(IntCond::BelowEq), scratch_bytes, SCRATCH_LIMIT),
        }
    }

    pub fn text(&self, terms: &ValueTable) -> String {
        match self {
            Self::Apart(a, b) => format!("{} and {} lie apart", terms.value_text(a.base), terms.value_text(b.base)),
            Self::OneToOne(view) => format!("the cells of {} are distinct", terms.value_text(view.base)),
            Self::Contiguous(assumed) => format!("the stride {} is {} bytes", assumed.stride, assumed.bytes),
            Self::Small(term) => format!("{} is small", terms.value_text(*term)),
            Self::ScratchFits => format!("the scratch memory takes at most {SCRATCH_LIMIT} bytes"),
        }
    }
}

/// Whether each stride steps over all the dimensions after it.
fn is_row_major(terms: &mut Builder, view: &Access) -> Value {
    let mut holds = terms.bool(true);
    let mut covered = terms.i64(view.cell.into());
    for dim in view.dims.iter().rev() {
        let stride = terms.abs(dim.stride);
        let steps_over = terms.cmp(IntCond::Ge, stride, covered);
        holds = terms.and(holds, steps_over);
        covered = terms.mul(stride, dim.size);
    }
    holds
}

/// The first address of a view, and the one after its last.
struct Extent {
    start: Value,
    end: Value,
}

impl Extent {
    fn of(terms: &mut Builder, view: &Access) -> Self {
        // A vector does not reach past the end of its memref.
        let last_stride = view.dims.last().and_then(|dim| terms.signed(dim.stride)).filter(|&stride| stride > 0);
        let mut before = terms.i64(0);
        let mut after = terms.i64(last_stride.unwrap_or(i64::MAX).min(view.cell.into()));
        for dim in &view.dims {
            let last = terms.with(Op::Add, dim.size, -1);
            let span = terms.mul(last, dim.stride);
            if terms.signed(dim.stride).is_some_and(|stride| stride >= 0) {
                after = terms.add(after, span);
            } else {
                let [down, up] = [Op::MinS, Op::MaxS].map(|op| terms.with(op, span, 0));
                before = terms.add(before, down);
                after = terms.add(after, up);
            }
        }
        Self { start: terms.offset(view.base, before), end: terms.offset(view.base, after) }
    }
}
