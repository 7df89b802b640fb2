//! Ranked memrefs. One is not a value but a view, whose fields fold as they are built.

use smallvec::SmallVec;

use super::{Cx, LayoutMap};
use crate::diagnostics::Result;
use crate::ir::{Extent, Layout, MemRefType, Strides, Type, ValueRef};
use crate::lir::{Access, Builder, Dim, IntCond, Op, Value, Values};

/// The allocated pointer of a global, which `free` rejects at once.
pub(crate) const GLOBAL_ALLOCATION: i64 = 0xdead_beef;

/// All fields are `i64`s. The offset and the strides count elements.
#[derive(Clone)]
pub(crate) struct View {
    pub element: Type,
    pub allocated: Value,
    pub aligned: Value,
    pub offset: Value,
    pub sizes: Values,
    pub strides: Values,
    /// With one, the strides are zeros.
    pub layout_map: Option<LayoutMap>,
    /// Whether different subscripts are known to mean different cells.
    pub one_to_one: bool,
    /// As for an `Access`. A cast inside a loop without trips may state any size.
    pub always_exists: bool,
}

impl View {
    pub fn row_major(b: &mut Builder, element: &Type, (allocated, aligned): (Value, Value), sizes: &[Value]) -> Self {
        let (element, offset, strides) = (element.clone(), b.i64(0), Self::row_major_strides(b, sizes));
        Self {
            element,
            allocated,
            aligned,
            offset,
            sizes: sizes.into(),
            strides,
            layout_map: None,
            one_to_one: true,
            always_exists: true,
        }
    }

    pub fn row_major_strides(b: &mut Builder, sizes: &[Value]) -> Values {
        let mut strides = Values::from_elem(b.i64(1), sizes.len());
        for dim in (1..sizes.len()).rev() {
            strides[dim - 1] = b.mul(strides[dim], sizes[dim]);
        }
        strides
    }

    pub fn rank(&self) -> usize {
        self.sizes.len()
    }

    /// `sizes` cells in each dimension, `steps` apart from `offsets` on.
    pub fn slice(&self, b: &mut Builder, offsets: &[Value], sizes: &[Value], steps: &[Value]) -> Self {
        let mut offset = self.offset;
        for (&first, &stride) in offsets.iter().zip(&self.strides) {
            let skipped = b.mul(first, stride);
            offset = b.add(offset, skipped);
        }
        let strides = self.strides.iter().zip(steps).map(|(&stride, &step)| b.mul(stride, step)).collect();
        let moves = |(&size, &step)| b.signed(size) == Some(1) || b.signed(step).is_some_and(|step| step != 0);
        let one_to_one = self.one_to_one && sizes.iter().zip(steps).all(moves);
        Self { offset, sizes: sizes.into(), strides, one_to_one, always_exists: false, ..self.clone() }
    }

    /// The dimensions `picks`, in that order. Any other is read at zero.
    pub fn select_dims(&self, picks: impl IntoIterator<Item = usize>) -> Self {
        let (sizes, strides) = picks.into_iter().map(|dim| (self.sizes[dim], self.strides[dim])).unzip();
        Self { sizes, strides, ..self.clone() }
    }

    pub fn element_count(&self, b: &mut Builder) -> Value {
        let one = b.i64(1);
        self.sizes.iter().fold(one, |count, &size| b.mul(count, size))
    }

    /// Whether the strides are constants, each of which steps over all that the smaller ones reach.
    fn has_nested_strides(&self, b: &Builder) -> bool {
        let dims = self.strides.iter().zip(&self.sizes).filter(|&(_, &size)| b.signed(size) != Some(1));
        let dims = dims.map(|(&stride, &size)| Some((b.signed(stride)?.unsigned_abs(), b.signed(size))));
        let Some(mut dims) = dims.collect::<Option<Vec<_>>>() else { return false };
        dims.sort_unstable();
        let mut reach: u64 = 0;
        dims.into_iter().all(|(stride, size)| {
            let (inner, steps) = (reach, size.map_or(u64::MAX, |size| size.max(1) as u64 - 1));
            reach = reach.saturating_add(stride.saturating_mul(steps));
            stride > inner
        })
    }
}

impl Cx<'_> {
    pub fn view(&mut self, value: ValueRef<'_>) -> Result<View> {
        if let Layout::Map(_) = value.memref_type()?.layout {
            let (name, ty) = (value.op.name(), value.ty());
            return Err(value.op.unsupported(format!("`{name}` on `{ty}`, whose layout is not strided")));
        }
        self.any_view(value)
    }

    /// As `view`, for an op that needs no strides, and so can take any layout.
    pub fn any_view(&mut self, value: ValueRef<'_>) -> Result<View> {
        let (memref, parts) = (value.memref_type()?, self.get(value));
        let mut view = self.view_of_parts(&memref.element, &parts);
        if let Layout::Map(map) = &memref.layout {
            let layout = LayoutMap { map: map.clone(), symbols: view.strides[..map.symbols].into() };
            view = view.under(self, layout);
        }
        view.one_to_one = memref.layout == Layout::Identity
            || self.one_to_one.contains(&value.id)
            || view.has_nested_strides(&self.b);
        view.always_exists = value.is_at_top();
        Ok(view)
    }

    pub fn view_of_parts(&mut self, element: &Type, parts: &[Value]) -> View {
        let fields: SmallVec<[_; 9]> = parts[2..].iter().map(|&field| self.widen_index(field)).collect();
        let (sizes, strides) = fields[1..].split_at(fields.len() / 2);
        let (element, sizes, strides) = (element.clone(), sizes.into(), strides.into());
        View {
            element,
            allocated: parts[0],
            aligned: parts[1],
            offset: fields[0],
            sizes,
            strides,
            layout_map: None,
            one_to_one: false,
            always_exists: false,
        }
    }

    pub fn parts_of_view(&mut self, view: &View) -> Values {
        let symbols = view.layout_map.as_ref().map_or(&[][..], |layout| &layout.symbols);
        let fields =
            std::iter::once(&view.offset).chain(&view.sizes).chain(symbols).chain(&view.strides[symbols.len()..]);
        [view.allocated, view.aligned].into_iter().chain(fields.map(|&field| self.narrow_index(field))).collect()
    }

    pub fn define_view(&mut self, value: ValueRef<'_>, view: &View) -> Result<()> {
        let parts = self.parts_of_view(view);
        self.define(value, &parts);
        if view.one_to_one {
            self.one_to_one.insert(value.id);
        } else {
            self.one_to_one.remove(&value.id);
        }
        Ok(())
    }

    /// What a memref's type states wins over its descriptor.
    pub(super) fn take_static_fields(&mut self, memref: &MemRefType, parts: &mut [Value]) {
        let layout = memref.strides().unwrap_or(Strides { offset: Some(0), strides: Vec::new() });
        let fields = std::iter::once(&layout.offset).chain(&memref.shape).chain(&layout.strides);
        for (part, field) in parts[2..].iter_mut().zip(fields) {
            *part = field.map_or(*part, |number| self.b.like(*part, number));
        }
    }

    /// The sizes of `shape`, with the next of `dynamic` for each `?`.
    pub fn sizes(&mut self, shape: &[Extent], dynamic: &[ValueRef<'_>]) -> Values {
        let mut dynamic = dynamic.iter();
        let size = |size: &Extent| match size {
            Some(size) => self.b.i64(*size),
            None => self.index(*dynamic.next().expect("the verifier has counted the sizes")),
        };
        shape.iter().map(size).collect()
    }

    /// The cell at `indices`, which `check_bounds` checks.
    pub fn access(&mut self, view: &View, indices: &[Value]) -> Access {
        if self.settings.check_bounds {
            for (dim, (&index, &size)) in indices.iter().zip(&view.sizes).enumerate() {
                let inside = self.b.cmp(IntCond::Below, index, size);
                self.check(inside, &format!("index %lld is outside dimension {dim}, of size %lld"), &[index, size]);
            }
        }
        self.unchecked_access(view, indices)
    }

    /// Records that a buffer has `bytes` from `aligned` on, and none before.
    pub fn note_capacity(&mut self, aligned: Value, bytes: Value) {
        if self.settings.check_bounds {
            self.capacities.insert(aligned, bytes);
        }
    }

    /// Stops the program if `view` leaves a buffer whose capacity is known. A descriptor does not tell that.
    pub fn check_capacity(&mut self, view: &View) {
        let Some(&capacity) = self.capacities.get(&view.aligned) else { return };
        let (zero, mut ends, mut fine) = (self.b.i64(0), [view.offset; 2], self.b.bool(false));
        for (&size, &stride) in view.sizes.iter().zip(&view.strides) {
            let (steps, is_empty) = (self.b.with(Op::Sub, size, 1), self.b.cmp(IntCond::Eq, size, zero));
            let reach = self.b.mul(steps, stride);
            for (end, side) in ends.iter_mut().zip([Op::MinS, Op::MaxS]) {
                let moved = self.b.apply(side, &[reach, zero]);
                *end = self.b.add(*end, moved);
            }
            fine = self.b.or(fine, is_empty);
        }
        let cells = self.b.with(Op::DivU, capacity, self.layouts.size(&view.element).max(1) as i64);
        let [starts, stops] = ends.map(|end| self.b.cmp(IntCond::Below, end, cells));
        let inside = self.b.and(starts, stops);
        let (fine, message) =
            (self.b.or(fine, inside), "a view of elements %lld to %lld is outside its buffer, of %lld");
        self.check(fine, message, &[ends[0], ends[1], cells]);
    }

    pub fn unchecked_access(&mut self, view: &View, indices: &[Value]) -> Access {
        if view.layout_map.is_some() {
            let (whole, subscripts) = self.in_memory(view, indices);
            return self.unchecked_access(&whole, &subscripts);
        }
        let cell = self.layouts.size(&view.element) as i64;
        let skipped = self.b.with(Op::Mul, view.offset, cell);
        let base = self.b.offset(view.aligned, skipped);
        let dim = |dim: usize| Dim {
            index: indices[dim],
            size: view.sizes[dim],
            stride: self.b.with(Op::Mul, view.strides[dim], cell),
        };
        let dims = (0..view.rank()).map(dim).collect();
        Access {
            base,
            dims,
            offset: 0,
            cell: cell as u32,
            one_to_one: view.one_to_one,
            always_exists: view.always_exists,
        }
    }

    pub fn read(&mut self, view: &View, indices: &[Value]) -> Values {
        let from = self.access(view, indices);
        self.load(&view.element, &from)
    }

    pub fn write(&mut self, view: &View, indices: &[Value], parts: &[Value]) {
        let to = self.access(view, indices);
        self.store(&view.element, parts, &to);
    }

    /// Copies between views of one shape, in any layouts.
    pub fn copy(&mut self, from: &View, to: &View) -> Result<()> {
        self.for_each(&from.sizes, |cx, indices| {
            let parts = cx.read(from, indices);
            cx.write(to, indices, &parts);
            Ok(())
        })
    }
}
