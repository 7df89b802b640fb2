//! The buffers that a kernel sees: arguments, constants, local ones, and views of any of them.

use crate::kernel::{Kernel, Size, cells, join};
use crate::scalars::Element;

#[derive(Clone)]
pub struct Buffer {
    pub name: String,
    pub element: Element,
    pub shape: Vec<Size>,
    /// `None` if it is row-major.
    pub layout: Option<Layout>,
    /// The name of the buffer that it is a view of, or else its own.
    pub root: String,
    pub is_argument: bool,
    pub is_constant: bool,
    /// Nobody else sees its cells.
    pub is_local: bool,
}

/// As a type states it: `None` is dynamic.
#[derive(Clone)]
pub struct Layout {
    pub offset: Option<i64>,
    pub strides: Vec<Option<i64>>,
}

fn spelled(extent: Option<i64>) -> String {
    extent.map_or("?".into(), |value| value.to_string())
}

impl Size {
    fn stated(self) -> Option<i64> {
        (!self.is_dynamic).then_some(self.value)
    }
}

impl Buffer {
    pub fn new(name: String, element: Element, shape: &[Size]) -> Self {
        let (root, shape) = (name.clone(), shape.to_vec());
        Self { name, element, shape, layout: None, root, is_argument: false, is_constant: false, is_local: false }
    }

    pub fn ty(&self) -> String {
        let shape: String = self.shape.iter().map(|size| spelled(size.stated()) + "x").collect();
        let layout = self.layout.as_ref().map_or(String::new(), |Layout { offset, strides }| {
            format!(", strided<[{}], offset: {}>", join(strides.iter().copied().map(spelled)), spelled(*offset))
        });
        format!("memref<{shape}{}{layout}>", self.element)
    }

    pub fn has_shape(&self, shape: &[Size]) -> bool {
        self.shape.iter().map(|size| size.value).eq(shape.iter().map(|size| size.value))
    }

    pub fn is_empty(&self) -> bool {
        self.shape.iter().any(|size| size.value == 0)
    }

    fn stated_layout(&self) -> Layout {
        let stride = |dim: usize| self.shape[dim + 1..].iter().map(|size| size.stated()).product();
        self.layout.clone().unwrap_or(Layout { offset: Some(0), strides: (0..self.shape.len()).map(stride).collect() })
    }
}

impl Kernel {
    /// A buffer to read, old or new.
    pub fn input(&mut self, element: Element, shape: &[Size]) -> Buffer {
        match self.pick_if(&self.buffers.clone(), |old| old.has_shape(shape)) {
            Some(old) if self.chance(40) => old,
            _ if cells(shape) <= 6000 && shape.iter().all(|size| size.value > 0) && self.chance(25) => {
                self.weights(element, shape)
            }
            _ => self.argument(element, shape),
        }
    }

    /// A buffer to write, old or new, and whether its cells hold nothing yet.
    pub fn output(&mut self, element: Element, shape: &[Size]) -> (Buffer, bool) {
        match self.pick_if(&self.buffers.clone(), |old| old.has_shape(shape) && !old.is_constant) {
            Some(old) if self.chance(25) => (old, false),
            _ if self.chance(50) => (self.local(element, shape), true),
            _ => (self.argument(element, shape), false),
        }
    }

    /// The caller writes all its cells, and then adds it to `buffers`.
    pub fn local(&mut self, element: Element, shape: &[Size]) -> Buffer {
        let buffer = Buffer { is_local: true, ..Buffer::new(self.name("local"), element, shape) };
        let sizes = join(shape.iter().filter(|size| size.is_dynamic).map(|size| self.unknown(size.value).name));
        let on_stack = sizes.is_empty() && cells(shape) <= 2000 && self.chance(30);
        let (op, alignment) = (if on_stack { "alloca" } else { "alloc" }, self.pick(&["", " {alignment = 64}"]));
        self.line(format!("{} = memref.{op}({sizes}){alignment} : {}", buffer.name, buffer.ty()));
        self.allocations.extend((!on_stack).then(|| buffer.clone()));
        buffer
    }

    pub fn free(&mut self, allocation: usize) {
        let buffer = self.allocations.remove(allocation);
        self.line(format!("memref.dealloc {} : {}", buffer.name, buffer.ty()));
        self.buffers.retain(|other| other.root != buffer.name);
    }

    /// A constant global.
    pub fn weights(&mut self, element: Element, shape: &[Size]) -> Buffer {
        let shape: Vec<_> = shape.iter().map(|&size| Size { is_dynamic: false, ..size }).collect();
        let buffer = Buffer { is_constant: true, ..Buffer::new(self.name("weights"), element, &shape) };
        let count = if self.chance(10) { 1 } else { cells(&shape) };
        let number = |_| element.random_bits(&mut self.rng).to_le_bytes().into_iter().take(element.bytes() as usize);
        let digits: String = (0..count).flat_map(number).map(|byte| format!("{byte:02X}")).collect();
        let (symbol, ty) = (format!("@{}_{}", &buffer.name[1..], self.seed), buffer.ty());
        self.text.globals += &format!("memref.global \"private\" constant {symbol} : {ty} = dense<\"0x{digits}\">\n");
        self.text.prelude += &format!("  {} = memref.get_global {symbol} : {ty}\n", buffer.name);
        self.buffers.push(buffer.clone());
        buffer
    }

    fn view(&mut self, of: &Buffer, shape: Vec<Size>, layout: Option<Layout>, op: String, link: &str) -> Buffer {
        let view = Buffer { name: self.name("view"), shape, layout, is_argument: false, ..of.clone() };
        self.line(format!("{} = memref.{op} : {} {link} {}", view.name, of.ty(), view.ty()));
        view
    }

    fn mixed(&mut self, entries: &[Size]) -> String {
        join(
            entries
                .iter()
                .map(|entry| if entry.is_dynamic { self.unknown(entry.value).name } else { spelled(entry.stated()) }),
        )
    }

    /// `of` is not empty.
    pub fn subview(&mut self, of: &Buffer, firsts: &[i64], shape: &[Size], steps: &[i64]) -> Buffer {
        let mut layout = of.stated_layout();
        let mut sometimes_dynamic = |&value: &i64| Size { value, is_dynamic: self.chance(8) };
        let [firsts, steps] = [firsts, steps].map(|list| list.iter().map(&mut sometimes_dynamic).collect::<Vec<_>>());
        for ((stride, first), step) in layout.strides.iter_mut().zip(&firsts).zip(&steps) {
            if first.stated() != Some(0) {
                layout.offset = (|| Some(layout.offset? + first.stated()? * (*stride)?))();
            }
            *stride = stride.zip(step.stated()).map(|(stride, step)| stride * step);
        }
        let op =
            format!("subview {}[{}] [{}] [{}]", of.name, self.mixed(&firsts), self.mixed(shape), self.mixed(&steps));
        self.view(of, shape.to_vec(), Some(layout), op, "to")
    }

    /// The same cells, or some of them, in another shape.
    pub fn random_view(&mut self, of: &Buffer) -> Buffer {
        let view = match self.rng.u32(..100) {
            _ if of.is_empty() || of.shape.is_empty() => return of.clone(),
            ..20 => self.transposed(of),
            20..60 if of.layout.is_none() => self.reshaped(of),
            _ => self.sliced(of),
        };
        self.buffers.push(view.clone());
        view
    }

    fn transposed(&mut self, of: &Buffer) -> Buffer {
        let (mut order, old): (Vec<_>, _) = ((0..of.shape.len()).collect(), of.stated_layout());
        let before = join(order.iter().map(|dim| format!("d{dim}")));
        self.rng.shuffle(&mut order);
        let op = format!("transpose {} ({before}) -> ({})", of.name, join(order.iter().map(|dim| format!("d{dim}"))));
        let (shape, strides) = order.iter().map(|&dim| (of.shape[dim], old.strides[dim])).unzip();
        self.view(of, shape, Some(Layout { strides, ..old }), op, "to")
    }

    fn reshaped(&mut self, of: &Buffer) -> Buffer {
        let (mut shape, at) = (of.shape.clone(), self.rng.usize(..of.shape.len()));
        let groups = |count: usize| {
            let group = |dim: usize| if dim == at { vec![at, at + 1] } else { vec![dim + usize::from(dim > at)] };
            format!("{:?}", (0..count).map(group).collect::<Vec<_>>())
        };
        let op = if at + 1 < shape.len() && self.chance(70) {
            let inner = shape.remove(at + 1);
            shape[at] =
                Size { value: shape[at].value * inner.value, is_dynamic: shape[at].is_dynamic || inner.is_dynamic };
            format!("collapse_shape {} {}", of.name, groups(shape.len()))
        } else {
            let inner = self.pick_if(&(1..=32).collect::<Vec<_>>(), |inner| shape[at].value % inner == 0).unwrap();
            shape[at].value /= inner;
            shape.insert(at + 1, Size { value: inner, is_dynamic: false });
            format!("expand_shape {} {} output_shape [{}]", of.name, groups(of.shape.len()), self.mixed(&shape))
        };
        self.view(of, shape, None, op, "into")
    }

    fn sliced(&mut self, of: &Buffer) -> Buffer {
        let (mut firsts, mut shape, mut steps) = (Vec::new(), Vec::new(), Vec::new());
        for size in &of.shape {
            let (step, margin): (i64, _) = (self.pick(&[1, 1, 1, 1, 2, -1]), self.rng.i64(0..4).min(size.value - 1));
            let skipped = self.rng.i64(0..=margin);
            firsts.push(if step < 0 { size.value - 1 - skipped } else { skipped });
            shape.push(self.sized((size.value - margin - 1) / step.abs() + 1));
            steps.push(step);
        }
        self.subview(of, &firsts, &shape, &steps)
    }
}
