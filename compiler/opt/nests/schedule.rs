//! Chooses each nest's register block, the order of its loops, and what is packed.

use super::Cx;
use super::cost::{Shape, Side};
use super::interchange::set_axes;
use super::leaves::Leaves;
use super::reductions::combiner;
use super::tree::{Carried, Loop, Node, Plan, all_nodes, each_loop_mut};
use super::work::{Mask, Task, Work};
use crate::lir::{Expr, Op, Value};

/// A shorter copy is quicker than a call.
const LIBRARY_BYTES: i64 = 1024;
/// Each row at a distance that is not constant takes an address register.
const ROWS_WITH_REGISTERS: usize = 4;

/// Which loops of a chain may be used, by their numbers in a `Work`.
struct Freedom {
    /// This many outer loops are parallel, and may stand in any order.
    band: usize,
    columns: Vec<usize>,
    rows: Vec<usize>,
}

struct Choice {
    shape: Shape,
    /// Of the band.
    order: Vec<usize>,
    packed: Vec<(usize, Mask)>,
}

impl Cx<'_> {
    pub(super) fn schedule(&mut self, mut nest: Loop) -> Vec<Node> {
        let parallel = self.parallel_levels(&nest);
        let band = parallel.iter().take_while(|&&is_parallel| is_parallel).count();
        let inner_loops = band.checked_sub(1).map(|last| &nest.chain()[last].body).into_iter().flatten();
        if band > 0 && inner_loops.filter_map(Node::as_loop).all(|inner| self.stores_are_fixed(inner)) {
            return self.schedule_band(nest, band);
        }
        if nest.is_leaf() {
            return self.schedule_sequence(nest);
        }
        if parallel.len() == 2
            && nest.chain()[1].is_leaf()
            && let Some(rows) = self.jam(&nest)
        {
            return vec![Node::Loop(rows)];
        }
        let untouched = (band > 0).then(|| (nest.clone(), self.notes.len()));
        self.replace_inner_loops(&mut nest, Self::schedule);
        match untouched {
            Some((nest_before, notes)) if !has_plan(&nest.body) => {
                self.notes.truncate(notes);
                self.schedule_band(nest_before, band)
            }
            _ => self.promote(nest),
        }
    }

    /// A chain of two that is no band, with rows side by side.
    fn jam(&mut self, nest: &Loop) -> Option<Loop> {
        let (mut rows, notes, may_jam) = (nest.clone(), self.notes.len(), self.may_jam(nest));
        self.replace_inner_loops(&mut rows, Self::promote);
        let work = Work::of(self, &rows);
        let (level, leaf) = (work.levels.len() - 1, work.levels[work.levels.len() - 1].nest);
        self.outer.push(nest.axis);
        let goes_forwards = self.only_depends_forwards(leaf);
        self.outer.pop();
        if may_jam && goes_forwards {
            let columns = Vec::from_iter(self.regroups(leaf).then_some(level));
            self.plan(&mut rows, Freedom { band: 0, columns, rows: vec![0] });
            return Some(rows);
        }
        self.notes.truncate(notes);
        // Vectors, across the rows or along most of each, are quicker still.
        let has_better =
            goes_forwards || self.parallel_levels(nest)[0] || self.split_at_pivot(nest.chain()[1]).is_some();
        if has_better { None } else { self.wavefront(nest) }
    }

    /// An innermost loop that is not parallel.
    fn schedule_sequence(&mut self, nest: Loop) -> Vec<Node> {
        if !self.only_depends_forwards(&nest)
            && let Some([before, pivot, after]) = self.split_at_pivot(&nest)
        {
            self.shifts_bounds = true;
            self.note("split a loop at the one iteration that others depend on");
            return [self.schedule(before), vec![Node::Loop(pivot)], self.schedule(after)].concat();
        }
        let mut nodes = self.promote(nest);
        match &mut nodes[..] {
            [Node::Loop(once)] if !once.is_leaf() => self.replace_inner_loops(once, Self::plan_sequence),
            _ => {
                let plan = |node| if let Node::Loop(inner) = node { self.plan_sequence(inner) } else { vec![node] };
                nodes = nodes.into_iter().flat_map(plan).collect();
            }
        }
        nodes
    }

    fn plan_sequence(&mut self, mut nest: Loop) -> Vec<Node> {
        if !self.regroups(&nest) {
            self.note("not vectorised: each step needs the value of the last, and may not be regrouped");
            if let Some((_, plan)) = self.unrolled(&Work::of(self, &nest), Shape::default(), &[]) {
                nest.plan = plan;
                self.note("unrolled a sum");
            }
        } else if !self.only_depends_forwards(&nest) {
            self.note("not vectorised: an iteration may read or overwrite what an earlier one wrote");
            return self.carry_stored(&mut nest).into_iter().chain([Node::Loop(nest)]).collect();
        } else {
            self.plan(&mut nest, Freedom { band: 0, columns: vec![0], rows: Vec::new() });
        }
        vec![Node::Loop(nest)]
    }

    fn regroups(&self, nest: &Loop) -> bool {
        nest.carried.iter().all(|carried| combiner(&self.terms, nest, carried).is_some())
    }

    fn schedule_band(&mut self, mut nest: Loop, mut band: usize) -> Vec<Node> {
        let is_elementwise = nest.chain()[band - 1].is_leaf();
        self.at_depth(&mut nest, band - 1, |cx, last| {
            cx.replace_inner_loops(last, Self::promote_all);
            cx.forward(&mut last.body, &mut []);
        });
        if is_elementwise {
            self.coalesce(&mut nest);
            band = nest.chain().len();
            self.narrow(nest.descend(band - 1));
            if self.is_for_library(nest.chain()[band - 1]) {
                nest.descend(band - 1).plan = Plan::Library;
                self.note("called memcpy or memset");
                return vec![Node::Loop(nest)];
            }
        }
        // Distribution and the tests for trips add loops to those of the source.
        if all_nodes(&nest.body).into_iter().filter_map(Node::as_loop).count() >= Mask::BITS as usize - 1 {
            self.note("not vectorised: it has too many loops");
            return vec![Node::Loop(nest)];
        }
        let (work, mut columns) = (Work::of(self, &nest), Vec::from_iter(0..band));
        let leaves: Vec<_> = (band..work.levels.len()).filter(|&level| work.levels[level].nest.is_leaf()).collect();
        if let [level] = leaves[..] {
            let sum = work.levels[level].nest;
            columns.extend(Some(level).filter(|_| self.regroups(sum) && self.only_depends_forwards(sum)));
        }
        self.plan(&mut nest, Freedom { band, columns, rows: (0..band).collect() });
        match band {
            1 if is_elementwise => return self.promote(nest),
            2.. if is_elementwise => {
                self.at_depth(&mut nest, band - 2, |cx, it| cx.replace_inner_loops(it, Self::promote))
            }
            _ => {}
        }
        vec![Node::Loop(nest)]
    }

    fn at_depth(&mut self, nest: &mut Loop, depth: usize, edit: impl FnOnce(&mut Self, &mut Loop)) {
        let outer = self.outer.len();
        self.outer.extend(nest.chain()[..depth].iter().map(|level| level.axis));
        edit(self, nest.descend(depth));
        self.outer.truncate(outer);
    }

    fn is_for_library(&self, leaf: &Loop) -> bool {
        let (from, to) = match &leaf.body[..] {
            [Node::Store(to)] if self.terms.bits(to.value) == Some(0) => (to, to),
            [Node::Load(from), Node::Store(to)]
                if from.value == to.value && self.overlap(&from.access, &to.access).is_ruled_out() =>
            {
                (from, to)
            }
            _ => return false,
        };
        let bytes = i64::from(self.terms.ty(to.value).bytes());
        leaf.axis.has_unit_step(&self.terms)
            && leaf.axis.trips(&self.terms).is_none_or(|trips| trips.saturating_mul(bytes) >= LIBRARY_BYTES)
            && !Leaves::defined_in(&leaf.body).vary(&self.terms, &to.access)
            && [from, to].iter().all(|memory| self.is_contiguous(memory, leaf.axis.counter))
    }

    fn plan(&mut self, nest: &mut Loop, freedom: Freedom) {
        let work = Work::of(self, nest);
        let Choice { shape, order, packed } = self.choose(&work, &freedom);
        let counter = |side: Side| work.levels[side.level].nest.axis.counter;
        let mut plans: Vec<(Value, Plan)> = Vec::new();
        for side in shape.columns.into_iter().chain(shape.rows) {
            let within = self.terms.unknown_index();
            plans.push((counter(side), Plan::Block { lanes: side.lanes, copies: side.copies, within }));
        }
        plans.extend(self.unrolled(&work, shape, &packed));
        let loads = packed
            .iter()
            .filter_map(|pack| if let Task::Load(load, _) = work.items[pack.0].task { Some(load.value) } else { None });
        let (loads, along) = (loads.collect::<Vec<_>>(), shape.columns.map(counter));
        let axes: Vec<_> = work.levels[..freedom.band].iter().map(|level| level.nest.axis).collect();
        let axes = self.permuted(&axes, &order).expect("the choice was tried");
        set_axes(nest, &axes);
        let mut give_plan = |inner: &mut Loop| {
            inner.plan = plans.iter().find(|plan| plan.0 == inner.axis.counter).map_or(inner.plan, |plan| plan.1);
        };
        give_plan(nest);
        each_loop_mut(&mut nest.body, &mut give_plan);
        match (shape.columns, shape.rows) {
            (None, None) if plans.is_empty() => self.note("not vectorised: it would not pay"),
            (None, None) => self.note("unrolled a sum"),
            (None, Some(rows)) => self.note(format!("ran {} rows side by side", rows.copies)),
            (Some(Side { lanes, copies, .. }), rows) => {
                let rows = rows.map_or(1, |rows| rows.copies);
                self.note(format!("vectorised in blocks of {rows} by {copies} vectors of {lanes}"));
            }
        }
        along.into_iter().for_each(|along| loads.iter().for_each(|&load| self.pack(nest, freedom.band, along, load)));
    }

    fn choose(&mut self, work: &Work, freedom: &Freedom) -> Choice {
        let has_unit_step = |&&level: &&usize| work.levels[level].nest.axis.has_unit_step(&self.terms);
        let choices = |levels: &[usize]| {
            [None].into_iter().chain(levels.iter().filter(has_unit_step).map(|&it| Some(it))).collect()
        };
        let columns: Vec<_> =
            choices(if self.target.has_vectors && !work.has_vectors { &freedom.columns } else { &[] });
        let rows: Vec<_> = choices(&freedom.rows);
        let mut best = Choice { shape: Shape::default(), order: (0..freedom.band).collect(), packed: Vec::new() };
        let mut least = work.score(self, best.shape, &[]);
        for (across, down) in columns.iter().flat_map(|&across| rows.iter().map(move |&down| (across, down))) {
            let Some(order) = (across != down).then(|| self.order(work, freedom.band, across, down)).flatten() else {
                continue;
            };
            let packed = across.map_or(Vec::new(), |across| self.packable(work, &order, across));
            for shape in self.shapes(work, across, down) {
                let score = work.score(self, shape, &packed);
                if score < least {
                    (least, best) = (score, Choice { shape, order: order.clone(), packed: packed.clone() });
                }
            }
        }
        best
    }

    /// The order of the band for a block along these two loops, if the emitter can follow it.
    fn order(&mut self, work: &Work, band: usize, across: Option<usize>, down: Option<usize>) -> Option<Vec<usize>> {
        let bit = |level: Option<usize>| level.map_or(0, |level| 1 << level);
        let is_summed = |varies: Mask| varies >> band != 0 && band > 0;
        let summed = work.items.iter().filter(|item| matches!(item.task, Task::Load(..)) && is_summed(item.varies));
        let panel = summed.filter(|item| item.varies & bit(across) != 0).fold(0, |all, item| all | item.varies);
        // If all rows read the same vectors, those stay in the cache while the rows go by.
        let shares_panel = panel != 0 && panel & bit(down) == 0 && down.is_some();
        let rank = |&level: &usize| match Some(level) {
            it if it == across && shares_panel => 1,
            it if it == across => 4,
            it if it == down => 3,
            _ if shares_panel && panel & 1 << level == 0 => 2,
            _ => 0,
        };
        let mut order: Vec<_> = (0..band).collect();
        order.sort_by_key(rank);
        let blocked = bit(across) | bit(down);
        if work.levels[band..].iter().any(|level| level.bounds & blocked != 0) {
            return None;
        }
        if work.levels[..band].iter().all(|level| level.bounds == 0) {
            return Some(order);
        }
        // Bounds may vary in a block only for the loop right inside the outermost one, which then gets a fringe.
        let axes: Vec<_> = work.levels[..band].iter().map(|level| level.nest.axis).collect();
        let axes = self.permuted(&axes, &order)?;
        let mut may_fringe = work.levels.len() > band;
        for at in (0..band).filter(|&at| blocked & 1 << order[at] != 0) {
            let counter = Leaves::of([axes[at].counter]);
            let has_fringe =
                |inner: usize| may_fringe && inner == at + 1 && self.is_affine_in(&axes[inner], axes[at].counter);
            if (at + 1..band).any(|inner| axes[inner].depends_on(&self.terms, &counter) && !has_fringe(inner)) {
                return None;
            }
            may_fringe = false;
        }
        Some(order)
    }

    /// The blocks that fit in the registers.
    fn shapes(&self, work: &Work, across: Option<usize>, down: Option<usize>) -> Vec<Shape> {
        let lanes = across.map_or(1, |level| work.lanes(level));
        let (accumulators, registers) = (work.accumulators(self, lanes), self.target.float_registers());
        let sides = |level: Option<usize>, lanes: usize, counts: &[usize]| -> Vec<Option<Side>> {
            let Some(level) = level else { return vec![None] };
            let fits = |&&copies: &&usize| ((copies - 1) * lanes) as f64 + 1.0 <= work.trips(level);
            counts.iter().filter(fits).map(|&copies| Some(Side { level, lanes, copies })).collect()
        };
        let is_far = |level: usize| {
            work.items
                .iter()
                .any(|item| matches!(&item.task, Task::Load(_, by) | Task::Store(by) if by.get(level) == Some(&None)))
        };
        let most_rows = if down.is_some_and(is_far) { ROWS_WITH_REGISTERS } else { usize::MAX };
        let mut shapes = Vec::new();
        for columns in sides(across, lanes, if lanes == 1 { &[] } else { &[1, 2, 3, 4, 6, 8] }) {
            for rows in sides(down, 1, &[2, 3, 4, 5, 6, 7, 8]) {
                let [wide, high] = [columns, rows].map(|side| side.map_or(1, |side| side.copies));
                let held = accumulators * wide * high;
                let fits = held <= self.target.most_accumulators() && held + wide.min(high) + 2 <= registers;
                if high <= most_rows && (fits || wide * high == 1) && (accumulators > 0 || wide.max(high) <= 4) {
                    shapes.push(Shape { columns, rows });
                }
            }
        }
        shapes
    }

    /// The plan for an innermost sum whose own loop would cost much of its time.
    fn unrolled(&self, work: &Work, shape: Shape, packed: &[(usize, Mask)]) -> Option<(Value, Plan)> {
        const MOST_TRIPS: i64 = 5;
        const CYCLES_AN_INSTRUCTION: f64 = 2000.0;
        let (at, last) = work.levels.iter().enumerate().next_back()?;
        let is_fused = |carried: &Carried| match self.terms.expr(carried.next) {
            Some(Expr::Apply(op, _, relax)) => *op == Op::Fma || relax.contract && self.target.has_fma,
            _ => false,
        };
        let times = match last.trips {
            Some(trips @ 2..=MOST_TRIPS) if at > 0 => trips,
            // Cranelift moves each fused sum to another register once a trip.
            _ if last.nest.carried.iter().any(is_fused) && work.trips(at) >= 16.0 => 4,
            _ => return None,
        };
        let (cycles, instructions) = work.estimate(self, shape, packed);
        let pays = cycles * self.runs() > instructions * times as f64 * CYCLES_AN_INSTRUCTION;
        let is_free = last.nest.axis.has_unit_step(&self.terms) && shape.columns.is_none_or(|side| side.level != at);
        (pays && is_free && !last.nest.carried.is_empty()).then_some((last.nest.axis.counter, Plan::Unrolled(times)))
    }
}

fn has_plan(nodes: &[Node]) -> bool {
    all_nodes(nodes).iter().any(|node| node.as_loop().is_some_and(|nest| nest.plan != Plan::Plain))
}
