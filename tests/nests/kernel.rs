//! One function that is being written, and the call that will run it.
//!
//! Every size is known here, also those that the function only learns at run time. So each access
//! can be kept inside its buffer, and no cell is read before it is written.

use std::collections::BTreeSet;

use fastrand::Rng;

use crate::buffers::Buffer;
use crate::loops::Index;
use crate::scalars::Element;
use crate::storage::Storage;

pub struct Kernel {
    pub rng: Rng,
    pub seed: u64,
    /// Called through a pointer, so that nothing is known of its arguments.
    pub is_public: bool,
    /// The type of most of its numbers.
    pub element: Element,
    /// The most iterations of one nest.
    pub work: i64,
    /// Of a hundred sizes, how many are dynamic.
    dynamic_share: u32,
    /// Of a hundred arguments, how many lie over an earlier one if they can.
    pub overlap_share: u32,
    /// The sizes so far. Reusing them makes buffers fit more than one nest.
    sizes: Vec<Size>,
    /// The buffers in scope. All their cells hold values.
    pub buffers: Vec<Buffer>,
    /// Local buffers that are still to be freed.
    pub allocations: Vec<Buffer>,
    pub storages: Vec<Storage>,
    /// Whether the current nest is made of affine ops.
    pub is_affine: bool,
    pub text: Text,
    names: u32,
}

#[derive(Default)]
pub struct Text {
    pub globals: String,
    /// Names and types. The caller gives the arguments the same names.
    pub parameters: Vec<(String, String)>,
    /// The caller's ops that make the arguments.
    pub setup: String,
    /// Each `%cN`, for both the kernel and its caller.
    pub constants: BTreeSet<i64>,
    /// The ops that start the kernel.
    pub prelude: String,
    pub body: String,
    depth: usize,
}

#[derive(Clone, Copy, PartialEq)]
pub struct Size {
    pub value: i64,
    pub is_dynamic: bool,
}

pub fn cells(shape: &[Size]) -> i64 {
    shape.iter().map(|size| size.value.max(1)).product()
}

pub fn join<T: ToString>(items: impl IntoIterator<Item = T>) -> String {
    items.into_iter().map(|item| item.to_string()).collect::<Vec<_>>().join(", ")
}

impl Kernel {
    pub fn new(seed: u64) -> Self {
        let mut rng = Rng::with_seed(seed);
        Self {
            seed,
            is_public: rng.u32(..100) < 60,
            element: Element::random(&mut rng),
            work: if rng.u32(..100) < 15 { 4_000_000 } else { 100_000 },
            dynamic_share: [0, 0, 40, 100][rng.usize(..4)],
            overlap_share: [0, 0, 25, 70][rng.usize(..4)],
            rng,
            sizes: Vec::new(),
            buffers: Vec::new(),
            allocations: Vec::new(),
            storages: Vec::new(),
            is_affine: false,
            text: Text::default(),
            names: 0,
        }
    }

    pub fn chance(&mut self, percent: u32) -> bool {
        self.rng.u32(..100) < percent
    }

    pub fn pick<T: Clone>(&mut self, items: &[T]) -> T {
        items[self.rng.usize(..items.len())].clone()
    }

    /// One of the items that pass `test`, if there is any.
    pub fn pick_if<T: Clone>(&mut self, items: &[T], test: impl Fn(&T) -> bool) -> Option<T> {
        self.rng.choice(items.iter().filter(|item| test(item)).collect::<Vec<_>>()).cloned()
    }

    /// A size of at most `limit`, often near the width of a vector or a tile.
    pub fn size(&mut self, limit: i64) -> Size {
        let limit = limit.max(1);
        if let Some(size) = self.pick_if(&self.sizes.clone(), |size| size.value <= limit).filter(|_| self.chance(25)) {
            return size;
        }
        let value = match self.rng.u32(..100) {
            0 => 0,
            roll if roll < 60 && self.work > 100_000 || roll < 4 => self.rng.i64(41..400),
            1..40 => self.pick(&[4, 8, 16, 32, 64]) + self.pick(&[-1, 0, 0, 0, 1]),
            _ => self.rng.i64(1..=40),
        };
        let value = if value > limit { self.rng.i64((limit + 1) / 2..=limit) } else { value };
        let size = self.sized(value);
        self.sizes.push(size);
        size
    }

    pub fn sized(&mut self, value: i64) -> Size {
        Size { value, is_dynamic: self.chance(self.dynamic_share) }
    }

    pub fn name(&mut self, stem: &str) -> String {
        self.names += 1;
        format!("%{stem}{}", self.names)
    }

    pub fn constant(&mut self, value: i64) -> String {
        self.text.constants.insert(value);
        format!("%c{value}")
    }

    /// A number that the kernel learns from its caller: as an argument, or as a buffer's size.
    pub fn unknown(&mut self, value: i64) -> Index {
        let size = Size { value, is_dynamic: true };
        let owner = self.pick_if(&self.buffers.clone(), |buffer| buffer.is_argument && buffer.shape.contains(&size));
        if let Some(owner) = owner.filter(|_| self.chance(70)) {
            let dim = owner.shape.iter().position(|&other| other == size).unwrap();
            let (name, dim) = (self.name("size"), self.constant(dim as i64));
            self.text.prelude += &format!("  {name} = memref.dim {}, {dim} : {}\n", owner.name, owner.ty());
            return Index { name, least: value, most: value };
        }
        let parameter = (format!("%n{value}"), "index".to_string());
        if !self.text.parameters.contains(&parameter) {
            self.text.setup += &format!("  %n{value} = arith.constant {value} : index\n");
            self.text.parameters.push(parameter.clone());
        }
        Index { name: parameter.0, least: value, most: value }
    }

    pub fn line(&mut self, line: impl AsRef<str>) {
        let (text, line) = (&mut self.text, line.as_ref());
        text.depth -= usize::from(line.starts_with('}'));
        text.body += &format!("{}{line}\n", "  ".repeat(text.depth + 1));
        text.depth += usize::from(line.ends_with('{'));
    }

    /// Adds an op, and gives the name of its result.
    pub fn op(&mut self, op: impl AsRef<str>) -> String {
        let name = self.name("v");
        self.line(format!("{name} = {}", op.as_ref()));
        name
    }
}
