//! One function on tensors that is being written, and the program that calls it and prints its results.
//!
//! Every size is known here, also those that the function only learns at run time.

use std::collections::BTreeSet;

use fastrand::Rng;

pub struct Network {
    pub rng: Rng,
    /// Of a hundred sizes, how many are dynamic.
    dynamic_share: u32,
    /// Whether its inputs have infinities and NaNs.
    has_odd_inputs: bool,
    /// Whether a small change of a sum makes only a small change of the results.
    pub is_smooth: bool,
    /// The tensors of `f32` in scope, oldest first.
    pub tensors: Vec<Tensor>,
    /// Each with the caller's ops that make it under the same name.
    parameters: Vec<Parameter>,
    /// Each `%cN`.
    indices: BTreeSet<i64>,
    /// The ops that start the function.
    prelude: String,
    body: String,
    pub depth: usize,
    names: u32,
}

struct Parameter {
    name: String,
    ty: String,
    setup: String,
}

#[derive(Clone)]
pub struct Tensor {
    pub name: String,
    pub shape: Vec<Size>,
    pub element: &'static str,
}

#[derive(Clone, Copy, PartialEq)]
pub struct Size {
    pub value: i64,
    pub is_dynamic: bool,
}

pub fn fixed(value: i64) -> Size {
    Size { value, is_dynamic: false }
}

pub fn cells(shape: &[Size]) -> i64 {
    shape.iter().map(|size| size.value).product()
}

pub fn values(shape: &[Size]) -> Vec<i64> {
    shape.iter().map(|size| size.value).collect()
}

pub fn join<T: ToString>(items: impl IntoIterator<Item = T>) -> String {
    items.into_iter().map(|item| item.to_string()).collect::<Vec<_>>().join(", ")
}

pub fn type_of(shape: &[Size], element: &str) -> String {
    let size = |size: &Size| if size.is_dynamic { "?x".into() } else { format!("{}x", size.value) };
    format!("tensor<{}{element}>", shape.iter().map(size).collect::<String>())
}

/// As in `ins(...)`.
pub fn listed(tensors: &[&Tensor]) -> String {
    format!("{} : {}", join(tensors.iter().map(|it| &it.name)), join(tensors.iter().map(|it| it.ty())))
}

impl Tensor {
    pub fn ty(&self) -> String {
        type_of(&self.shape, self.element)
    }

    pub fn rank(&self) -> usize {
        self.shape.len()
    }
}

impl Network {
    pub fn new(seed: u64) -> Self {
        let mut rng = Rng::with_seed(seed);
        let has_odd_inputs = rng.u32(..100) < 8;
        Self {
            dynamic_share: [0, 0, 0, 40, 100][rng.usize(..5)],
            has_odd_inputs,
            is_smooth: !has_odd_inputs,
            rng,
            tensors: Vec::new(),
            parameters: Vec::new(),
            indices: BTreeSet::new(),
            prelude: String::new(),
            body: String::new(),
            depth: 0,
            names: 0,
        }
    }

    /// It prints the bits of each cell of each result on a line, and an empty line after each result.
    pub fn program(mut self, results: &[Tensor]) -> String {
        let result_types = join(results.iter().map(Tensor::ty));
        self.line(format!("return {}", listed(&Vec::from_iter(results))));
        let indices: String = self.indices.iter().map(|n| format!("  %c{n} = arith.constant {n} : index\n")).collect();
        let parameters = &self.parameters;
        let signature = join(parameters.iter().map(|it| format!("{}: {}", it.name, it.ty)));
        let mut main: String = parameters.iter().map(|it| it.setup.as_str()).collect();
        let (arguments, types) = (join(parameters.iter().map(|it| &it.name)), join(parameters.iter().map(|it| &it.ty)));
        main += &format!("  %r:{} = call @network({arguments}) : ({types}) -> ({result_types})\n", results.len());
        for (number, result) in results.iter().enumerate() {
            main += &format!(
                "  %count{number} = arith.constant dense<{}> : tensor<1xindex>\n  \
                 %row{number} = tensor.reshape %r#{number}(%count{number}) : ({}, tensor<1xindex>) -> tensor<?xf32>\n  \
                 call @print(%row{number}) : (tensor<?xf32>) -> ()\n",
                cells(&result.shape),
                result.ty()
            );
        }
        format!(
            "func.func @network({signature}) -> ({result_types}) attributes {{no_inline}} {{\n{indices}{}{}}}\n\n\
             func.func @main() {{\n{main}  return\n}}\n\n{}",
            self.prelude,
            self.body,
            include_str!("support.mlir")
        )
    }

    pub fn chance(&mut self, percent: u32) -> bool {
        self.rng.u32(..100) < percent
    }

    pub fn pick<T: Clone>(&mut self, items: &[T]) -> T {
        items[self.rng.usize(..items.len())].clone()
    }

    /// One of the tensors in scope that pass `test`, if there is any.
    pub fn earlier(&mut self, test: impl Fn(&Tensor) -> bool) -> Option<Tensor> {
        self.rng.choice(self.tensors.iter().filter(|it| test(it)).collect::<Vec<_>>()).cloned()
    }

    pub fn sized(&mut self, value: i64) -> Size {
        Size { value, is_dynamic: self.chance(self.dynamic_share) }
    }

    pub fn name(&mut self) -> String {
        self.names += 1;
        format!("%v{}", self.names)
    }

    pub fn line(&mut self, line: impl AsRef<str>) {
        let line = line.as_ref();
        self.depth -= usize::from(line.starts_with('}'));
        self.body += &format!("{}{line}\n", "  ".repeat(self.depth + 1));
        self.depth += usize::from(line.ends_with('{'));
    }

    /// Adds an op, and gives the name of its result.
    pub fn op(&mut self, op: impl AsRef<str>) -> String {
        let name = self.name();
        self.line(format!("{name} = {}", op.as_ref()));
        name
    }

    /// Adds an op whose text ends with its result's type, which is left out of `op`.
    pub fn tensor(&mut self, op: impl AsRef<str>, shape: &[Size], element: &'static str) -> Tensor {
        let name = self.op(format!("{} {}", op.as_ref(), type_of(shape, element)));
        Tensor { name, shape: shape.to_vec(), element }
    }

    /// Whether any op so far names the tensor, but for the one that gives it.
    pub fn is_used(&self, tensor: &Tensor) -> bool {
        self.body
            .split(|letter: char| !letter.is_alphanumeric() && letter != '%')
            .filter(|&it| it == tensor.name)
            .count()
            > 1
    }

    pub fn index(&mut self, value: i64) -> String {
        self.indices.insert(value);
        format!("%c{value}")
    }

    pub fn number(&mut self, value: impl std::fmt::Debug, ty: &str) -> String {
        let name = self.name();
        self.prelude += &format!("  {name} = arith.constant {value:?} : {ty}\n");
        name
    }

    /// An `index` that is most often a tensor's size or an argument.
    pub fn unknown(&mut self, value: i64) -> String {
        let owner = self.earlier(|it| values(&it.shape).contains(&value));
        if let Some(owner) = owner.filter(|_| self.chance(60)) {
            let dim = self.index(owner.shape.iter().position(|size| size.value == value).unwrap() as i64);
            return self.op(format!("tensor.dim {}, {dim} : {}", owner.name, owner.ty()));
        }
        if self.chance(10) {
            return self.index(value);
        }
        let name = format!("%n{value}");
        if self.parameters.iter().all(|it| it.name != name) {
            let setup = format!("  {name} = arith.constant {value} : index\n");
            self.parameters.push(Parameter { name: name.clone(), ty: "index".into(), setup });
        }
        name
    }

    /// As in the lists of a slice.
    pub fn mixed(&mut self, sizes: &[Size]) -> String {
        join(sizes.iter().map(|size| if size.is_dynamic { self.unknown(size.value) } else { size.value.to_string() }))
    }

    pub fn dynamic_sizes(&mut self, shape: &[Size]) -> String {
        self.mixed(&Vec::from_iter(shape.iter().copied().filter(|size| size.is_dynamic)))
    }

    pub fn argument(&mut self, shape: &[Size], element: &'static str, scale: f32) -> Tensor {
        let tensor = Tensor { name: self.name(), shape: shape.to_vec(), element };
        let (name, ty) = (&tensor.name, tensor.ty());
        let (data, whole) = self.data(&values(shape), element, scale, self.has_odd_inputs);
        let setup =
            format!("  {name}_ = arith.constant {data} : {whole}\n  {name} = tensor.cast {name}_ : {whole} to {ty}\n");
        self.parameters.push(Parameter { name: name.clone(), ty, setup });
        tensor
    }

    /// Most are constants. Floats are at most `scale` in size.
    pub fn weights(&mut self, sizes: &[i64], element: &'static str, scale: f32) -> Tensor {
        let shape: Vec<_> = sizes.iter().copied().map(fixed).collect();
        if self.chance(8) {
            return self.argument(&shape, element, scale);
        }
        let (name, (data, ty)) = (self.name(), self.data(sizes, element, scale, false));
        self.prelude += &format!("  {name} = arith.constant {data} : {ty}\n");
        Tensor { name, shape, element }
    }

    /// An attribute and its type.
    fn data(&mut self, sizes: &[i64], element: &str, scale: f32, has_odd_cells: bool) -> (String, String) {
        let shape: Vec<_> = sizes.iter().copied().map(fixed).collect();
        // The largest sums show an overflow.
        let only_byte = self.chance(10).then(|| self.pick(&[0x7F, 0x80, 0xFF]));
        let mut bytes = Vec::new();
        for _ in 0..cells(&shape) {
            let float = match self.rng.u32(..100) {
                0 if has_odd_cells => self.pick(&[f32::NAN, f32::INFINITY, f32::NEG_INFINITY]),
                ..4 => self.pick(&[0.0, -0.0]),
                _ => (self.rng.f32() * 2.0 - 1.0) * scale,
            };
            match element {
                "f32" => bytes.extend(float.to_le_bytes()),
                _ => bytes.push(only_byte.unwrap_or_else(|| self.rng.u8(..))),
            }
        }
        let digits: String = bytes.iter().map(|byte| format!("{byte:02X}")).collect();
        (if bytes.is_empty() { "dense<>".into() } else { format!("dense<\"0x{digits}\">") }, type_of(&shape, element))
    }
}
