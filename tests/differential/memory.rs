//! Loads and stores: single ones, those of vectors under masks, and nests of loops over views that may overlap.

use crate::control::carries;
use crate::program::{Program, Value};
use crate::types::{BOOL, Element, list};
use crate::views::View;

impl Program {
    pub fn load(&mut self, view: &View, indices: &[Value]) -> Value {
        self.define(
            &view.element.scalar(),
            format_args!("memref.load {}[{}] : {}", view.name, list(indices), view.ty()),
        )
    }

    fn store(&mut self, value: &Value, view: &View, indices: &[Value]) {
        self.line(format_args!("memref.store {value}, {}[{}] : {}", view.name, list(indices), view.ty()));
    }

    pub fn access(&mut self) -> Option<Value> {
        let view = self.any_view();
        match self.rng.u8(..4) {
            0 | 1 if view.has_dense_rows() => return self.row_access(&view),
            2 if view.element.fills_bytes() => return self.transfer(&view),
            _ => {}
        }
        let indices: Vec<_> = view.sizes.iter().map(|&size| self.index_below(size)).collect();
        if self.rng.bool() {
            return Some(self.load(&view, &indices));
        }
        let value = self.value(&view.element.scalar());
        self.store(&value, &view, &indices);
        None
    }

    fn row_access(&mut self, view: &View) -> Option<Value> {
        let mut room = view.sizes.clone();
        let lanes = self.rng.usize(1..=*room.last()?).min(self.one_of(&[4, 8, 19]));
        *room.last_mut()? -= lanes - 1;
        let cell = format!("{}[{}]", view.name, list(room.iter().map(|&size| self.index_below(size))));
        let (ty, memref, mask) = (view.element.times(&[lanes]), view.ty(), self.mask(&[lanes]));
        let value = self.value(&ty);
        let (masked, types) = (format!("{mask}, {value} : {memref}"), format!("{}, {ty}", mask.ty));
        let offsets_type = Element::Int(32).times(&[lanes]);
        let mut offsets: Vec<_> = (0..lanes).collect();
        self.rng.shuffle(&mut offsets);
        let offsets = self.splat(&offsets_type, format_args!("[{}]", list(offsets)));
        let op = self.word(match self.in_vector_loop {
            true => "load maskedload store maskedstore",
            false => "load maskedload expandload gather store maskedstore compressstore scatter",
        });
        let loads = "load gather";
        let operands = match op {
            "load" => format!("{cell} : {memref}, {ty}"),
            "store" => format!("{value}, {cell} : {memref}, {ty}"),
            "gather" | "scatter" => format!("{cell} [{offsets}], {masked}, {offsets_type}, {types}"),
            _ => format!("{cell}, {masked}, {types}"),
        };
        if !loads.split(' ').any(|ending| op.ends_with(ending)) {
            self.line(format_args!("vector.{op} {operands}"));
            return None;
        }
        let result = if op == "load" { String::new() } else { format!(" into {ty}") };
        Some(self.define(&ty, format_args!("vector.{op} {operands}{result}")))
    }

    /// The vector may reach past the ends of the view, along any of its dimensions.
    fn transfer(&mut self, view: &View) -> Option<Value> {
        let (mut ty, mut dims) = (self.vector_type().with(view.element), Vec::from_iter(0..view.sizes.len()));
        let names = |dims: &[usize]| list(dims.iter().map(|dim| format!("d{dim}")));
        let all = names(&dims);
        self.rng.shuffle(&mut dims);
        ty.shape.truncate(dims.len());
        dims.truncate(ty.shape.len());
        let cell = format!("{}[{}]", view.name, list(view.sizes.iter().map(|&size| self.index_below(size))));
        // A mask has its dimensions in the order of the view's.
        let mut mask_shape = ty.shape.clone();
        if !dims.is_sorted() {
            mask_shape.reverse();
        }
        // Upstream misplaces the mask of a transfer that it has to permute, and may read past the view under one.
        let is_masked = self.rng.bool() && !self.for_upstream;
        let mask = if is_masked { format!(", {}", self.mask(&mask_shape)) } else { String::new() };
        let (rest, memref) =
            (format!("{mask} {{permutation_map = affine_map<({all}) -> ({})>}}", names(&dims)), view.ty());
        if self.rng.bool() {
            let padding = self.value(&view.element.scalar());
            return Some(
                self.define(&ty, format_args!("vector.transfer_read {cell}, {padding}{rest} : {memref}, {ty}")),
            );
        }
        let value = self.value(&ty);
        self.line(format_args!("vector.transfer_write {value}, {cell}{rest} : {ty}, {memref}"));
        None
    }

    pub fn mask(&mut self, shape: &[usize]) -> Value {
        let ty = BOOL.times(shape);
        match self.rng.u8(..4) {
            0 => {
                let ends = list(shape.iter().map(|&size| self.rng.usize(1..=size)));
                self.define(&ty, format_args!("vector.constant_mask [{ends}] : {ty}"))
            }
            1 => {
                let ends = list(shape.iter().map(|&size| self.index_below(size + 3)));
                self.define(&ty, format_args!("vector.create_mask {ends} : {ty}"))
            }
            _ => self.value(&ty),
        }
    }

    /// Loops over most of a view, and sometimes once more, to update its cells or a carried value.
    pub fn loop_nest(&mut self) -> Vec<Value> {
        let target = self.any_view();
        let mut trips: Vec<_> = target.sizes.iter().map(|&size| size - self.rng.usize(..size.min(3))).collect();
        if self.rng.u8(..3) == 0 {
            trips.push(self.rng.usize(1..12));
        }
        let mut axes: Vec<_> = trips.into_iter().map(|trips| (self.fresh(&Element::Index.scalar()), trips)).collect();
        let subscripts: Vec<_> = axes[..target.sizes.len()].iter().map(|axis| axis.0.clone()).collect();
        if self.rng.bool() {
            self.rng.shuffle(&mut axes);
        }
        let first = self.rng.bool().then(|| self.value(&target.element.scalar()));
        self.in_kernel = true;
        let result = self.loops(&axes, first, &mut |p, carried| p.kernel(&target, &subscripts, &axes, carried));
        self.in_kernel = false;
        result.into_iter().collect()
    }

    fn loops(
        &mut self,
        axes: &[(Value, usize)],
        first: Option<Value>,
        body: &mut dyn FnMut(&mut Self, Option<Value>) -> Option<Value>,
    ) -> Option<Value> {
        let [(counter, trips), inner @ ..] = axes else { return body(self, first) };
        let (zero, one) = (self.index(0), self.index(1));
        let upper = if self.rng.u8(..3) == 0 { self.hidden_index(*trips) } else { self.index(*trips) };
        let (carried, result) = (self.copies(first.as_slice()).pop(), self.copies(first.as_slice()).pop());
        let head = format!("scf.for {counter} = {zero} to {upper} step {one}");
        self.line(match &result {
            Some(result) => format!("{result} = {head} {} {{", carries(carried.as_slice(), first.as_slice())),
            None => format!("{head} {{"),
        });
        self.block(&[], |p| {
            if let Some(next) = p.loops(inner, carried, body) {
                p.line(format_args!("scf.yield {next} : {}", next.ty));
            }
        });
        self.line("}");
        result
    }

    fn kernel(
        &mut self,
        target: &View,
        cell: &[Value],
        axes: &[(Value, usize)],
        carried: Option<Value>,
    ) -> Option<Value> {
        for _ in 0..self.rng.usize(1..4) {
            let source = if self.rng.bool() { target.clone() } else { self.any_view() };
            let indices: Vec<_> = source.sizes.iter().map(|&size| self.subscript(axes, size)).collect();
            let loaded = self.load(&source, &indices);
            self.values.push(loaded);
        }
        let count = self.rng.usize(..4);
        self.statements(count);
        let last = self.values.last().cloned()?;
        let new = self.convert(&last, target.element);
        let op = self.word(if new.ty.element.is_float() {
            "arith.addf arith.maximumf"
        } else {
            "arith.addi arith.maxsi arith.xori"
        });
        if carried.is_none() || self.rng.bool() {
            let old = self.rng.bool().then(|| self.load(target, cell));
            let value = old.map_or(new.clone(), |old| self.apply(op, &[&old, &new]));
            self.store(&value, target, cell);
        }
        carried.map(|carried| self.apply(op, &[&carried, &new]))
    }

    /// An index below `size`: where one fits, a counter that is shifted or reversed.
    fn subscript(&mut self, axes: &[(Value, usize)], size: usize) -> Value {
        let fitting: Vec<_> = axes.iter().filter(|axis| axis.1 <= size).collect();
        if fitting.is_empty() || self.rng.u8(..8) == 0 {
            return self.index_below(size);
        }
        let (counter, trips) = self.one_of(&fitting);
        let (reversed, shift) = (self.rng.u8(..8) == 0, self.rng.usize(..=size - trips));
        let start = self.index(if reversed { shift + trips - 1 } else { shift });
        self.apply(if reversed { "arith.subi" } else { "arith.addi" }, &[&start, counter])
    }
}
