//! Packing: copies an operand into the order in which the tiles read it.
//!
//! The copy has a dimension for each loop that moves the operand, in the order of the loops. That of the tiled loop
//! counts whole panels, and the column within a panel comes last. A panel is as wide as a tile, unless it is a constant's.

use crate::lir::{Access, Builder, Dim, Linear, Move, Op, Stride, Value, ValueTable};
use crate::opt::kernel::{Kernel, PackedConstant, Packing, Panel, SCRATCH_LIMIT};
use crate::opt::nest::bounds::{self, Hull};
use crate::opt::nest::{Axis, Loop, Memory, Mode, Node, Substitution, Tile, Variables, substitute, variables_of};
use crate::opt::schedule::steps::PackLevel;

/// A load that is to be packed, and the loops between it and the place of the copy.
pub(crate) struct Operand<'k> {
    pub load: &'k Memory,
    /// All loops around the load, outermost first.
    pub path: Vec<&'k Loop>,
    /// The position in `path` of the tiled loop.
    pub along: usize,
    /// That of the first loop whose iterations one copy serves.
    pub first_served: usize,
}

impl<'k> Operand<'k> {
    pub fn find(kernel: &'k Kernel, load: Value, along: Value, level: PackLevel) -> Option<Self> {
        let (load, path) = kernel.locate_load(load)?;
        let position = |counter| path.iter().position(|nest| nest.counter() == counter);
        let along = position(along)?;
        let first_served = match level {
            PackLevel::CompileTime { .. } => 0,
            PackLevel::Before(axis) => position(axis).filter(|&position| position <= along)?,
            PackLevel::EachTile => along + 1,
        };
        Some(Self { load, path, along, first_served })
    }

    pub fn moves_with(&self, terms: &ValueTable, depth: usize) -> bool {
        Variables::of([self.path[depth].counter()]).subscript(terms, &self.load.access)
    }

    /// The positions in `path` of the loops that the copy serves.
    pub fn served(&self) -> std::ops::Range<usize> {
        self.first_served..self.path.len()
    }

    /// The axes of the path, down to the one at `depth`.
    pub fn axes_to(&self, depth: usize) -> Vec<Axis> {
        self.path[..=depth].iter().map(|nest| nest.axis).collect()
    }
}

/// What the trips of a loop cannot exceed, anywhere in the kernel.
pub(crate) enum MostTrips {
    Constant(i64),
    /// Its bounds are known before the kernel starts.
    OfBounds,
}

/// For the last of `path`, which has a step of one. `varying` are all the kernel's variables.
pub(crate) fn most_trips(terms: &ValueTable, varying: &Variables, path: &[Axis]) -> Option<MostTrips> {
    let axis = path.last()?;
    match axis.widest_span(terms).or_else(|| bounds::hull(terms, path).map(Hull::count)) {
        Some(trips) => Some(MostTrips::Constant(trips.max(1))),
        None => (!axis.varies_with(terms, varying)).then_some(MostTrips::OfBounds),
    }
}

/// The cells that a load reads from a constant, as a box that lies wholly inside it.
pub(crate) struct ConstantBox {
    /// In bytes from the constant's start.
    first: i64,
    /// One for each loop that moves the load.
    sides: Vec<BoxSide>,
}

struct BoxSide {
    counter: Value,
    hull: Hull,
    stride: i64,
}

impl ConstantBox {
    pub fn of(kernel: &Kernel, operand: &Operand) -> Option<Self> {
        let (terms, access) = (&kernel.terms, &operand.load.access);
        let constant_bytes = kernel.buffers.get(terms.root(access.base))?.constant_bytes? as i64;
        let cell = i64::from(terms.ty(operand.load.value).bytes());
        let mut offset = Linear { constant: terms.constant_offset(access.base)?, ..Linear::default() };
        for dim in &access.dims {
            offset.add_scaled(&Linear::of(terms, dim.index), terms.signed(dim.stride)?);
        }
        let mut first = offset.constant.checked_add(access.offset.into())?;
        let (mut before, mut after, mut cells) = (0i64, cell, 1i64);
        let mut sides = Vec::new();
        for depth in operand.served().filter(|&depth| operand.moves_with(terms, depth)) {
            let axis = operand.path[depth].axis;
            let hull = bounds::hull(terms, &operand.axes_to(depth)).filter(|hull| hull.count() > 0)?;
            // Tiles are counted from the loop's lower bound.
            if !axis.has_unit_step(terms) || depth == operand.along && terms.signed(axis.lower) != Some(hull.least) {
                return None;
            }
            let stride = offset.factor(axis.counter);
            offset.add_term(axis.counter, stride.wrapping_neg());
            first = first.checked_add(hull.least.checked_mul(stride)?)?;
            let span = (hull.count() - 1).checked_mul(stride)?;
            before = before.checked_add(span.min(0))?;
            after = after.checked_add(span.max(0))?;
            cells = cells.checked_mul(hull.count())?;
            sides.push(BoxSide { counter: axis.counter, hull, stride });
        }
        let is_inside = first.checked_add(before)? >= 0 && first.checked_add(after)? <= constant_bytes;
        let does_not_grow = cells <= constant_bytes / cell;
        (offset.terms.is_empty() && is_inside && does_not_grow).then_some(Self { first, sides })
    }
}

/// One dimension of a packed operand.
struct Extent {
    counter: Value,
    /// The counter's value at the start of the copy.
    start: Value,
    /// A term of captured values.
    count: Value,
}

/// The loop that a packed operand is laid out for.
#[derive(Clone, Copy)]
struct Along {
    counter: Value,
    tile: Tile,
    /// Iterations in one panel.
    columns: usize,
}

impl Along {
    /// The subscripts that lead to a column, after `passed` iterations. `column_bytes` is what one takes in its panel.
    fn dims(self, terms: &mut Builder, passed: Value, column_bytes: Value, cell: Value) -> [Vec<Dim>; 2] {
        let (size, position) = (terms.i64(i64::MAX), self.tile.position);
        // A tile starts at a multiple of its width.
        let tile = Dim { index: terms.sub(passed, position), size, stride: column_bytes };
        let (mut outer, counted) =
            if self.tile.width() >= self.columns { (vec![tile], position) } else { (Vec::new(), passed) };
        let mut within = counted;
        if self.tile.width() != self.columns {
            let first = terms.apply(Op::FirstLane, &[counted]);
            let panel_start = terms.with(Op::And, first, -(self.columns as i64));
            outer.push(Dim { index: panel_start, size, stride: column_bytes });
            within = terms.sub(counted, panel_start);
        }
        [outer, vec![Dim { index: within, size, stride: cell }]]
    }
}

/// Whether each vector of such a tile lies within one panel of so many columns.
pub(crate) fn fits_panels(lanes: usize, copies: usize, columns: usize) -> bool {
    let width = lanes * copies;
    let divides = columns.is_power_of_two() && columns.is_multiple_of(lanes);
    width == columns || divides && (width.is_multiple_of(columns) || columns.is_multiple_of(width))
}

struct Layout {
    access: Access,
    /// Bytes from one iteration of each extent to the next, or for the tiled loop from one panel to the next.
    strides: Vec<Value>,
    bytes: Value,
}

impl Layout {
    /// The size is held to `cap`, so that it cannot wrap.
    fn new(terms: &mut Builder, cell: u32, along: Along, extents: &[Extent], cap: i64) -> Self {
        let columns = along.columns as i64;
        let (size, cell_bytes) = (terms.i64(i64::MAX), terms.i64(cell.into()));
        let (mut dims, mut last, mut strides) = (Vec::new(), Vec::new(), Vec::new());
        // For one column of a panel, the bytes in the dimensions so far.
        let mut column_bytes = cell_bytes;
        for extent in extents.iter().rev() {
            let passed = terms.sub(extent.counter, extent.start);
            let mut count = terms.with(Op::MinU, extent.count, cap);
            let stride = terms.with(Op::Mul, column_bytes, columns);
            if extent.counter == along.counter {
                let [outer, within] = along.dims(terms, passed, column_bytes, cell_bytes);
                dims.extend(outer.into_iter().rev());
                last = within;
                count = terms.with(Op::Add, count, columns - 1);
                count = terms.with(Op::DivU, count, columns);
            } else {
                dims.push(Dim { index: passed, size, stride });
            }
            strides.insert(0, stride);
            column_bytes = terms.mul(column_bytes, count);
            column_bytes = terms.with(Op::MinU, column_bytes, cap);
        }
        dims.reverse();
        last.extend(last.is_empty().then_some(Dim { index: along.tile.position, size, stride: cell_bytes }));
        dims.extend(last);
        let access =
            Access { base: terms.index_variable(), dims, offset: 0, cell, one_to_one: true, always_exists: false };
        Self { access, strides, bytes: terms.with(Op::Mul, column_bytes, columns) }
    }
}

pub(super) fn pack(kernel: &mut Kernel, load: Value, along: Value, level: PackLevel) {
    let operand = Operand::find(kernel, load, along, level).expect("the step is legal");
    let tile = operand.path[operand.along].tile().expect("the step is legal");
    let along = Along { counter: along, tile, columns: tile.width() };
    let (source, holder) = (operand.load.clone(), operand.path[operand.path.len() - 1].counter());
    let access = match level {
        PackLevel::CompileTime { columns } => {
            let cells = ConstantBox::of(kernel, &operand).expect("the step is legal");
            pack_constant(kernel, &source, Along { columns, ..along }, &cells)
        }
        PackLevel::Before(_) | PackLevel::EachTile => {
            let loops = CopyLoops::of(kernel, &operand);
            pack_panel(kernel, &source, along, level, &loops)
        }
    };
    kernel.edit(holder, |_, nest| {
        for node in &mut nest.body {
            match node {
                Node::Load(memory) if memory.value == load => memory.access = access.clone(),
                _ => {}
            }
        }
    });
}

fn pack_constant(kernel: &mut Kernel, load: &Memory, along: Along, cells: &ConstantBox) -> Access {
    let terms = &mut *kernel.terms;
    let (cell, width) = (terms.ty(load.value).bytes(), along.columns as i64);
    let extent = |side: &BoxSide| Extent {
        counter: side.counter,
        start: terms.i64(side.hull.least),
        count: terms.i64(side.hull.count()),
    };
    let extents: Vec<_> = cells.sides.iter().map(extent).collect();
    let layout = Layout::new(terms, cell, along, &extents, i64::MAX);
    let constant = |term| terms.signed(term).expect("all counts are constants");

    let tiled = cells.sides.iter().position(|side| side.counter == along.counter).expect("the tiled loop moves it");
    let columns = &cells.sides[tiled];
    let sides = cells.sides.iter().zip(&layout.strides);
    let mut axes: Vec<_> =
        sides.map(|(side, &to)| Stride { count: side.hull.count(), from: side.stride, to: constant(to) }).collect();
    let tiles = Stride { count: 0, from: columns.stride * width, to: axes[tiled].to };
    axes.push(Stride { count: 0, from: columns.stride, to: cell.into() });
    let mut part = |first_tile: i64, count, columns| {
        let positions = axes.len() - 1;
        axes[tiled] = Stride { count, ..tiles };
        axes[positions].count = columns;
        Move { from: cells.first + first_tile * tiles.from, to: first_tile * tiles.to, axes: axes.clone() }
    };
    let whole_tiles = columns.hull.count() / width;
    let moves = vec![part(0, whole_tiles, width), part(whole_tiles, 1, columns.hull.count() % width)];

    let source = terms.root(load.access.base);
    let packing = Packing { source, bytes: constant(layout.bytes) as u64, cell: cell as usize, moves };
    kernel.packed_constants.push(PackedConstant {
        base: layout.access.base,
        columns: along.columns,
        panel_bytes: tiles.to,
        packing,
    });
    layout.access
}

/// The loops of a panel's copy, as they are around the load.
struct CopyLoops {
    moving: Vec<(Axis, MostTrips)>,
    /// If one of these has no trip, the source reads nothing, and the cells may not exist.
    tested: Vec<Axis>,
    /// The operand lies along the innermost of them, so that its squares are best transposed in registers.
    transposes: bool,
}

impl CopyLoops {
    fn of(kernel: &Kernel, operand: &Operand) -> Self {
        let varying = variables_of(&kernel.body);
        let with_trips = |depth: usize| {
            let trips = most_trips(&kernel.terms, &varying, &operand.axes_to(depth)).expect("the step is legal");
            (operand.path[depth].axis, trips)
        };
        let moving = operand.served().filter(|&depth| operand.moves_with(&kernel.terms, depth)).map(with_trips);
        let innermost = operand.served().rfind(|&depth| operand.moves_with(&kernel.terms, depth));
        let is_along = |depth: usize| kernel.scope().is_contiguous(operand.load, operand.path[depth]);
        let has_lanes =
            operand.path[operand.along].tile().is_some_and(|tile| tile.lanes.is_power_of_two() && tile.lanes > 2);
        let transposes = has_lanes && innermost.is_some_and(is_along) && !is_along(operand.along);
        Self { moving: moving.collect(), tested: operand.loops_to_test(kernel), transposes }
    }
}

impl Operand<'_> {
    /// The loops that the copy must test for a trip, so as to read no cell that the source does not.
    pub fn loops_to_test(&self, kernel: &Kernel) -> Vec<Axis> {
        let axis_at = |depth: usize| self.path[depth].axis;
        let (moving, idle): (Vec<_>, Vec<_>) = self.served().partition(|&depth| self.moves_with(&kernel.terms, depth));
        let in_copy = kernel.scope().inside((0..self.first_served).chain(moving).map(axis_at));
        if in_copy.is_in_bounds(self.load) {
            return Vec::new();
        }
        idle.into_iter().map(axis_at).filter(|axis| !in_copy.surely_enters(axis)).collect()
    }
}

fn pack_panel(kernel: &mut Kernel, load: &Memory, along: Along, level: PackLevel, loops: &CopyLoops) -> Access {
    let terms = &mut *kernel.terms;
    let extent = |(axis, trips): &(Axis, MostTrips)| {
        let count = match *trips {
            MostTrips::Constant(trips) => terms.i64(trips),
            MostTrips::OfBounds => {
                let upper = terms.apply(Op::MaxS, &[axis.upper, axis.lower]);
                terms.sub(upper, axis.lower)
            }
        };
        Extent { counter: axis.counter, start: axis.lower, count }
    };
    let extents: Vec<_> = loops.moving.iter().map(extent).collect();
    let layout = Layout::new(terms, terms.ty(load.value).bytes(), along, &extents, 2 * SCRATCH_LIMIT);
    kernel.panels.push(Panel { base: layout.access.base, bytes: layout.bytes });

    let copied = Memory { value: terms.variable(terms.ty(load.value)), ..load.clone() };
    let stored = Memory { access: layout.access.clone(), ..copied.clone() };
    let mut copy = vec![Node::Load(copied), Node::Store(stored)];
    for (depth, (axis, _)) in loops.moving.iter().rev().enumerate() {
        let counter = terms.index_variable();
        let mut substitution = Substitution::of(axis.counter, counter);
        let mut mode = Mode::Sequential;
        if axis.counter == along.counter {
            let tile = Tile { position: terms.index_variable(), ..along.tile };
            substitution.add(along.tile.position, tile.position);
            mode = Mode::Tiled(tile);
        }
        if depth == 0 && loops.transposes && axis.counter != along.counter {
            let position = terms.index_variable();
            mode = Mode::Tiled(Tile { lanes: 1, copies: along.tile.lanes, masks_rest: false, position });
        }
        substitute(terms, &mut substitution, &mut copy);
        copy = vec![Node::Loop(Loop { mode, ..Loop::new(Axis { counter, ..*axis }, copy, load.origin) })];
    }
    for axis in &loops.tested {
        copy = vec![Node::Loop(Loop::new(axis.once_if_entered(terms), copy, load.origin))];
    }
    match level {
        PackLevel::Before(axis) => kernel.edit_around(axis, |_, nodes, at| _ = nodes.splice(at..at, copy)),
        _ => kernel.edit(along.counter, |_, nest| _ = nest.body.splice(..0, copy)),
    }
    layout.access
}
