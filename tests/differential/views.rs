//! Buffers, and chains of views into them.

use crate::program::{Program, Value};
use crate::types::{Element, list};

#[derive(Clone)]
pub struct View {
    pub name: String,
    pub element: Element,
    pub sizes: Vec<usize>,
    pub strides: Vec<usize>,
    offset: usize,
    layout: Layout,
}

/// How much the type tells.
#[derive(Clone, Copy, PartialEq)]
enum Layout {
    RowMajor,
    Static,
    Dynamic,
}

impl View {
    pub fn ty(&self) -> String {
        let field = |number: &usize| if self.layout == Layout::Dynamic { "?".into() } else { number.to_string() };
        let shape: String = self.sizes.iter().map(|size| field(size) + "x").collect();
        let strided = format!(", strided<[{}], offset: {}>", list(self.strides.iter().map(field)), field(&self.offset));
        format!("memref<{shape}{}{}>", self.element, if self.layout == Layout::RowMajor { "" } else { &strided })
    }

    /// MLIR takes `strided<[1]>` for no layout at all.
    fn reshaped_layout(&self) -> Layout {
        let is_plain = self.layout == Layout::Static && self.offset == 0 && self.strides == [1];
        if is_plain { Layout::RowMajor } else { self.layout }
    }

    /// Whether a row can be loaded as a vector.
    pub fn has_dense_rows(&self) -> bool {
        self.layout != Layout::Dynamic && self.strides.last() == Some(&1) && self.element.fills_bytes()
    }
}

impl Program {
    /// A new buffer, with a different value in each cell.
    pub fn buffer(&mut self) -> View {
        let (element, rank) = (self.element(), self.rng.usize(1..4));
        // Upstream allocates too little for integers between these widths.
        let element = if element.bits() > 64 { Element::Int(128) } else { element };
        let sizes: Vec<_> = (0..rank).map(|_| self.rng.usize(1..[70, 20, 8][rank - 1])).collect();
        let strides = (1..=rank).map(|inner| sizes[inner..].iter().product()).collect();
        let buffer = View { name: self.name(), element, sizes, strides, offset: 0, layout: Layout::RowMajor };
        let (global, ty, literals) =
            (buffer.name.replace('%', "@g"), buffer.ty(), self.literals(element, &buffer.sizes));
        self.functions += &format!("memref.global \"private\" constant {global} : {ty} = dense<{literals}>\n\n");
        let source = self.name();
        self.line(format_args!("{source} = memref.get_global {global} : {ty}"));
        self.line(format_args!("{} = memref.alloc() : {ty}", buffer.name));
        self.line(format_args!("memref.copy {source}, {} : {ty} to {ty}", buffer.name));
        self.views.push(buffer.clone());
        buffer
    }

    pub fn show_and_free(&mut self, buffer: &View) {
        let counters: Vec<_> = buffer.sizes.iter().map(|_| self.fresh(&Element::Index.scalar())).collect();
        let zeros = list(counters.iter().map(|_| 0));
        self.line(format_args!(
            "scf.forall ({}) = ({zeros}) to ({}) step ({}) {{",
            list(&counters),
            list(&buffer.sizes),
            zeros.replace('0', "1")
        ));
        self.block(&[], |p| {
            let cell = p.load(buffer, &counters);
            p.show(&cell);
        });
        self.line("}");
        self.line(format_args!("memref.dealloc {} : {}", buffer.name, buffer.ty()));
    }

    pub fn any_view(&mut self) -> View {
        self.one_of(&self.views.clone())
    }

    /// Adds a view of another, and gives one of its sizes.
    pub fn view(&mut self) -> Option<Value> {
        let source = self.any_view();
        let layout = if source.layout == Layout::Dynamic { Layout::Dynamic } else { Layout::Static };
        let mut view = View { name: self.name(), layout, ..source.clone() };
        let form =
            self.one_of(&[Self::subview, Self::subview, Self::transpose, Self::recast, Self::expand, Self::collapse]);
        let op = form(self, &source, &mut view)?;
        self.line(format_args!("{} = memref.{op} {}", view.name, view.ty()));
        let dim = self.index_below(view.sizes.len());
        self.views.push(view.clone());
        Some(self.define(&dim.ty, format_args!("memref.dim {}, {dim} : {}", view.name, view.ty())))
    }

    fn subview(&mut self, source: &View, view: &mut View) -> Option<String> {
        if self.rng.u8(..3) == 0 {
            view.layout = Layout::Dynamic;
        }
        let mut lists = [const { Vec::new() }; 3];
        for (size, stride) in view.sizes.iter_mut().zip(&mut view.strides) {
            let (first, step) = (self.rng.usize(..size.div_ceil(3)), self.one_of(&[1, 1, 1, 2, 3]));
            let most = (*size - first).div_ceil(step);
            view.offset += first * *stride;
            (*size, *stride) = (most - self.rng.usize(..most.div_ceil(3)), *stride * step);
            for (list, number) in lists.iter_mut().zip([first, *size, step]) {
                list.push(if view.layout == Layout::Dynamic {
                    self.hidden_index(number).name
                } else {
                    number.to_string()
                });
            }
        }
        if view.layout == Layout::Static
            && view.sizes.len() > 1
            && view.sizes.iter().rposition(|&size| size == 1) == Some(0)
        {
            (view.sizes, view.strides) = (view.sizes[1..].into(), view.strides[1..].into());
        }
        let [offsets, sizes, steps] = lists.map(list);
        Some(format!("subview {}[{offsets}] [{sizes}] [{steps}] : {} to", source.name, source.ty()))
    }

    pub fn hidden_index(&mut self, number: usize) -> Value {
        let index = self.index(number);
        self.hidden(&index)
    }

    fn transpose(&mut self, source: &View, view: &mut View) -> Option<String> {
        let mut order: Vec<_> = (0..source.sizes.len()).collect();
        self.rng.shuffle(&mut order);
        (view.sizes, view.strides) = order.iter().map(|&dim| (source.sizes[dim], source.strides[dim])).unzip();
        let [from, to] = [(0..order.len()).collect(), order].map(|dims| list(dims.iter().map(|dim| format!("d{dim}"))));
        Some(format!("transpose {} ({from}) -> ({to}) : {} to", source.name, source.ty()))
    }

    fn recast(&mut self, source: &View, view: &mut View) -> Option<String> {
        view.layout = if source.layout == Layout::Dynamic { Layout::Static } else { Layout::Dynamic };
        Some(format!("cast {} : {} to", source.name, source.ty()))
    }

    /// Splits the first dimension.
    fn expand(&mut self, source: &View, view: &mut View) -> Option<String> {
        let (whole, rank) = (source.sizes[0], source.sizes.len());
        let inner =
            (2..whole).find(|&inner| whole.is_multiple_of(inner) && rank < 3 && view.layout == Layout::Static)?;
        view.layout = source.reshaped_layout();
        view.sizes.splice(..1, [whole / inner, inner]);
        view.strides.insert(0, source.strides[0] * inner);
        let (groups, sizes) = (first_two_grouped(rank + 1), list(&view.sizes));
        Some(format!("expand_shape {} {groups} output_shape [{sizes}] : {} into", source.name, source.ty()))
    }

    /// Merges the first two dimensions.
    fn collapse(&mut self, source: &View, view: &mut View) -> Option<String> {
        let (&[outer, inner], &[step, stride]) = (source.sizes.first_chunk()?, source.strides.first_chunk()?);
        view.layout = source.reshaped_layout();
        view.sizes.splice(..2, [outer * inner]);
        view.strides.remove(0);
        let op =
            format!("collapse_shape {} {} : {} into", source.name, first_two_grouped(source.sizes.len()), source.ty());
        (view.layout != Layout::Dynamic && outer > 1 && inner > 1 && step == stride * inner).then_some(op)
    }
}

fn first_two_grouped(rank: usize) -> String {
    format!("[[0, 1]{}]", (2..rank).map(|dim| format!(", [{dim}]")).collect::<String>())
}
