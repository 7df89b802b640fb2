//! Structured ops, and the tensors that they start from.

use crate::network::{Network, Size, Tensor, cells, fixed, join, listed, type_of, values};

/// A tensor, and its subscripts in terms of `d0`, `d1` and so on.
pub type Operand<'t> = (&'t Tensor, Vec<String>);

pub fn dims(dims: impl IntoIterator<Item = usize>) -> Vec<String> {
    dims.into_iter().map(|dim| format!("d{dim}")).collect()
}

pub fn whole(tensor: &Tensor) -> Operand<'_> {
    (tensor, dims(0..tensor.rank()))
}

impl Network {
    pub fn empty(&mut self, shape: &[Size], element: &'static str) -> Tensor {
        let sizes = self.dynamic_sizes(shape);
        self.tensor(format!("tensor.empty({sizes}) :"), shape, element)
    }

    /// What an op overwrites: now and then a tensor that others still need.
    pub fn destination(&mut self, shape: &[Size], element: &'static str) -> Tensor {
        let earlier = self.earlier(|it| it.shape == shape && it.element == element);
        earlier.filter(|_| self.chance(25)).unwrap_or_else(|| self.empty(shape, element))
    }

    pub fn filled(&mut self, number: &str, shape: &[Size], element: &'static str) -> Tensor {
        if self.chance(15) {
            let sizes = self.dynamic_sizes(shape);
            let sizes = if sizes.is_empty() { sizes } else { format!("[{sizes}]") };
            return self.tensor(format!("tensor.splat {number}{sizes} :"), shape, element);
        }
        let init = self.destination(shape, element);
        self.tensor(format!("linalg.fill ins({number} : {element}) outs({}) ->", listed(&[&init])), shape, element)
    }

    /// Another tensor with these sizes, though its type may tell more or fewer of them.
    pub fn like(&mut self, shape: &[Size]) -> Tensor {
        match self.earlier(|it| values(&it.shape) == values(shape)).filter(|_| self.chance(80)) {
            Some(earlier) => earlier,
            None if self.chance(50) => self.weights(&values(shape), "f32", 1.0),
            None => self.argument(shape, "f32", 1.0),
        }
    }

    /// What a sum starts from: zeros, a bias along one dimension, or any tensor.
    pub fn start(&mut self, shape: &[Size], along: usize) -> Tensor {
        match self.rng.u32(..10) {
            ..4 if along < shape.len() => {
                let bias = self.weights(&[shape[along].value], "f32", 1.0);
                self.broadcast(&bias, shape, &[along])
            }
            4..6 => self.like(shape),
            _ => {
                let zero = self.pick(&[0.0, 0.0, 0.0, -0.0]);
                let zero = self.number(zero, "f32");
                self.filled(&zero, shape, "f32")
            }
        }
    }

    /// An op that has a name of its own. `op` has its attributes.
    pub fn named(&mut self, op: &str, inputs: &[&Tensor], init: &Tensor) -> Tensor {
        self.tensor(
            format!("linalg.{op} ins({}) outs({}) ->", listed(inputs), listed(&[init])),
            &init.shape,
            init.element,
        )
    }

    /// `body` gets a cell of each operand, and gives one for each of `inits`. The loops that they lack are reduced.
    pub fn generic(
        &mut self,
        loops: usize,
        inputs: &[Operand],
        inits: &[Operand],
        body: impl FnOnce(&mut Self, &[String]) -> Vec<String>,
    ) -> Vec<Tensor> {
        let (operands, counters) = ([inputs, inits].concat(), dims(0..loops));
        let maps = join(operands.iter().map(|it| format!("affine_map<({}) -> ({})>", join(&counters), join(&it.1))));
        let kind = |counter| if inits[0].1.contains(counter) { "\"parallel\"" } else { "\"reduction\"" };
        let kinds = join(counters.iter().map(kind));
        let [ins, outs] = [inputs, inits].map(|list| listed(&Vec::from_iter(list.iter().map(|it| it.0))));
        let ins = if inputs.is_empty() { String::new() } else { format!("ins({ins}) ") };
        let results: Vec<_> = inits.iter().map(|it| Tensor { name: self.name(), ..it.0.clone() }).collect();
        let names = join(results.iter().map(|it| &it.name));
        self.line(format!(
            "{names} = linalg.generic {{indexing_maps = [{maps}], iterator_types = [{kinds}]}} {ins}outs({outs}) {{"
        ));
        let cells: Vec<_> = operands.iter().map(|_| self.name()).collect();
        self.line(format!(
            "^bb0({}):",
            join(cells.iter().zip(&operands).map(|(a, b)| format!("{a}: {}", b.0.element)))
        ));
        let yielded = join(body(self, &cells));
        self.line(format!("linalg.yield {yielded} : {}", join(results.iter().map(|it| it.element))));
        self.line(format!("}} -> ({})", join(results.iter().map(Tensor::ty))));
        results
    }

    pub fn map(
        &mut self,
        inputs: &[Operand],
        shape: &[Size],
        element: &'static str,
        body: impl FnOnce(&mut Self, &[String]) -> String,
    ) -> Tensor {
        let init = self.destination(shape, element);
        self.generic(shape.len(), inputs, &[whole(&init)], |it, cells| vec![body(it, cells)]).remove(0)
    }

    pub fn converted(&mut self, source: &Tensor, op: &str, element: &'static str) -> Tensor {
        self.map(&[whole(source)], &source.shape, element, |it, cells| {
            it.op(format!("arith.{op} {} : {} to {element}", cells[0], source.element))
        })
    }

    /// `kept` are the dimensions of `shape` that `source` has.
    pub fn broadcast(&mut self, source: &Tensor, shape: &[Size], kept: &[usize]) -> Tensor {
        let is_exact = kept.iter().map(|&dim| shape[dim]).eq(source.shape.iter().copied());
        if !is_exact || self.chance(40) {
            return self.map(&[(source, dims(kept.to_vec()))], shape, source.element, |_, cells| cells[0].clone());
        }
        let (init, added) = (self.destination(shape, source.element), (0..shape.len()).filter(|it| !kept.contains(it)));
        let (ins, outs) = (listed(&[source]), listed(&[&init]));
        Tensor {
            name: self.op(format!("linalg.broadcast ins({ins}) outs({outs}) dimensions = [{}]", join(added))),
            ..init
        }
    }

    pub fn transposed(&mut self, source: &Tensor, order: &[usize]) -> Tensor {
        let shape: Vec<_> = order.iter().map(|&dim| source.shape[dim]).collect();
        let init = self.destination(&shape, source.element);
        if self.chance(30) {
            let permuted = (&init, dims(order.to_vec()));
            return self
                .generic(order.len(), &[whole(source)], &[permuted], |_, cells| vec![cells[0].clone()])
                .remove(0);
        }
        let (ins, outs) = (listed(&[source]), listed(&[&init]));
        Tensor {
            name: self.op(format!("linalg.transpose ins({ins}) outs({outs}) permutation = [{}]", join(order))),
            ..init
        }
    }

    /// Some arithmetic on all of `cells`, whose result is about as large as they are.
    pub fn arithmetic(&mut self, cells: &[String]) -> String {
        let mut value = cells[0].clone();
        for cell in &cells[1..] {
            let op = self.pick(&["addf", "addf", "subf", "mulf", "maximumf", "minimumf"]);
            value = self.op(format!("arith.{op} {value}, {cell} : f32"));
        }
        let number = self.pick(&[0.0, -0.0, 0.5, -0.75, 1.0]);
        let number = self.number(number, "f32");
        match self.rng.u32(..6) {
            0 => self.op(format!("arith.negf {value} : f32")),
            1 => self.op(format!("arith.addf {value}, {number} : f32")),
            2 => {
                let is_above = self.op(format!("arith.cmpf ugt, {value}, {number} : f32"));
                self.op(format!("arith.select {is_above}, {value}, {number} : f32"))
            }
            3 => self.bounded(&value),
            _ => value,
        }
    }

    /// `x / (|x| + 1)`, since the functions of `math` need not give the same bits at each level.
    pub fn bounded(&mut self, value: &str) -> String {
        let (one, size) = (self.number(1.0, "f32"), self.op(format!("math.absf {value} : f32")));
        let divisor = self.op(format!("arith.addf {size}, {one} : f32"));
        self.op(format!("arith.divf {value}, {divisor} : f32"))
    }

    /// Its other operands may be broadcast, and it may read its destination, count, or have a second result.
    pub fn elementwise(&mut self, source: &Tensor) -> Tensor {
        let (shape, rank) = (&source.shape, source.rank());
        let mut others = Vec::new();
        for _ in 0..self.pick(&[0, 1, 1, 1, 2]) {
            let share = self.pick(&[100, 100, 40]);
            let kept: Vec<_> = (0..rank).filter(|_| self.chance(share)).collect();
            others.push((self.like(&Vec::from_iter(kept.iter().map(|&dim| shape[dim]))), dims(kept)));
        }
        let inputs: Vec<_> = [whole(source)].into_iter().chain(others.iter().map(|it| (&it.0, it.1.clone()))).collect();
        let reads_init = self.chance(15);
        let mut inits = vec![if reads_init { self.like(shape) } else { self.destination(shape, "f32") }];
        if self.chance(10) {
            inits.push(self.destination(shape, "f32"));
        }
        let mut results = self.generic(rank, &inputs, &Vec::from_iter(inits.iter().map(whole)), |it, cells| {
            let mut cells = cells[..inputs.len() + usize::from(reads_init)].to_vec();
            if rank > 0 && it.chance(12) {
                let dim = it.rng.usize(..rank);
                cells.push(it.counter(dim));
            }
            inits.iter().map(|_| it.arithmetic(&cells)).collect()
        });
        let result = results.remove(self.rng.usize(..results.len()));
        self.tensors.extend(results);
        result
    }

    /// Moves cells by an affine map: it shifts, skips, repeats, reverses, unfolds windows or fixes a subscript.
    pub fn remapped(&mut self, source: &Tensor) -> Option<Tensor> {
        let (mut shape, mut subscripts) = (Vec::new(), Vec::new());
        for &size in &source.shape {
            let (dim, length) = (format!("d{}", shape.len()), size.value);
            let (subscript, sizes) = match self.rng.u32(..14) {
                0 if length > 1 => (format!("{dim} + 1"), vec![self.sized(length - 1)]),
                1 if length > 1 => (format!("{dim} * 2"), vec![self.sized(length / 2)]),
                2 => (format!("{dim} floordiv 2"), vec![self.sized(length * 2)]),
                3 if length > 0 => (format!("{} - {dim}", length - 1), vec![size]),
                4 | 5 if length > 0 => {
                    let (taps, spare) = (self.rng.i64(1..=length.min(3)), self.rng.i64(0..2));
                    let outputs = self.sized((length - taps + 1 - spare).max(1));
                    (format!("{dim} + d{}", shape.len() + 1), vec![outputs, fixed(taps)])
                }
                6 | 7 if length > 0 => (self.pick(&[0, length - 1]).to_string(), Vec::new()),
                _ => (dim, vec![size]),
            };
            subscripts.push(subscript);
            shape.extend(sizes);
        }
        (shape.len() <= 5 && cells(&shape) > 0)
            .then(|| self.map(&[(source, subscripts)], &shape, "f32", |_, cells| cells[0].clone()))
    }

    /// Reads `source` by `tensor.extract`, each dimension in one of the `ways`: the `same`, `back` or `twice`.
    pub fn gathered(&mut self, source: &Tensor, ways: &[&str]) -> Tensor {
        let ways: Vec<_> = source.shape.iter().map(|_| self.pick(ways)).collect();
        let size = |(size, &way): (&Size, &&str)| Size { value: size.value << i64::from(way == "twice"), ..*size };
        let shape: Vec<_> = source.shape.iter().zip(&ways).map(size).collect();
        self.map(&[], &shape, "f32", |it, _| {
            let mut indices = Vec::new();
            for (dim, &way) in ways.iter().enumerate() {
                let counter = it.op(format!("linalg.index {dim} : index"));
                let [last, two] = [(shape[dim].value - 1).max(0), 2].map(|value| it.index(value));
                indices.push(match way {
                    "back" => it.op(format!("arith.subi {last}, {counter} : index")),
                    "twice" => it.op(format!("arith.divui {counter}, {two} : index")),
                    _ => counter,
                });
            }
            it.op(format!("tensor.extract {}[{}] : {}", source.name, join(indices), source.ty()))
        })
    }

    /// A mean, a maximum or the last cell, along some dimensions. They may stay, with a size of one.
    pub fn reduced(&mut self, source: &Tensor) -> Tensor {
        let (keeps_dims, mut shape, mut subscripts) = (self.chance(50), Vec::new(), Vec::new());
        for (dim, &size) in source.shape.iter().enumerate() {
            if self.chance(65) {
                shape.push(size);
                subscripts.push(format!("d{dim}"));
            } else if keeps_dims {
                shape.push(fixed(1));
                subscripts.push("0".into());
            }
        }
        let share = self.number((cells(&shape).max(1) as f32 / cells(&source.shape).max(1) as f32).max(0.01), "f32");
        let init = self.start(&shape, 0);
        let mut results = self.generic(source.rank(), &[whole(source)], &[(&init, subscripts)], |it, cells| {
            let term = it.op(format!("arith.mulf {}, {share} : f32", cells[0]));
            vec![match it.rng.u32(..10) {
                0 => term,
                1..4 => it.op(format!("arith.maximumf {}, {} : f32", cells[1], cells[0])),
                _ => it.op(format!("arith.addf {term}, {} : f32", cells[1])),
            }]
        });
        results.remove(0)
    }

    /// The largest cell along a dimension, or its position. One op gives both.
    pub fn largest(&mut self, source: &Tensor) -> Tensor {
        self.is_smooth = false;
        let (along, mut shape) = (self.rng.usize(..source.rank()), source.shape.clone());
        shape.remove(along);
        let kept = dims((0..source.rank()).filter(|&dim| dim != along));
        let inits = [(); 2].map(|()| self.start(&shape, 0));
        let inits = inits.each_ref().map(|init| (init, kept.clone()));
        let mut results = self.generic(source.rank(), &[whole(source)], &inits, |it, cells| {
            let position = it.counter(along);
            let is_larger = it.op(format!("arith.cmpf ogt, {}, {} : f32", cells[0], cells[1]));
            [(&cells[0], &cells[1]), (&position, &cells[2])]
                .map(|(new, old)| it.op(format!("arith.select {is_larger}, {new}, {old} : f32")))
                .into()
        });
        let result = results.remove(self.rng.usize(..2));
        self.tensors.extend(results);
        result
    }

    /// A small float that grows with a loop's counter.
    fn counter(&mut self, dim: usize) -> String {
        let counter = self.op(format!("linalg.index {dim} : index"));
        let counter = self.op(format!("arith.index_cast {counter} : index to i32"));
        let (counter, step) = (self.op(format!("arith.sitofp {counter} : i32 to f32")), self.number(0.0625, "f32"));
        self.op(format!("arith.mulf {counter}, {step} : f32"))
    }

    /// To a narrower float and back, which no fusion may skip.
    pub fn rounded(&mut self, source: &Tensor) -> Tensor {
        self.is_smooth = false;
        let narrow = self.pick(&["f16", "bf16"]);
        let narrow = self.converted(source, "truncf", narrow);
        self.converted(&narrow, "extf", "f32")
    }

    pub fn cast(&mut self, source: &Tensor, shape: &[Size]) -> Tensor {
        if type_of(shape, source.element) == source.ty() {
            return source.clone();
        }
        self.tensor(format!("tensor.cast {} to", listed(&[source])), shape, source.element)
    }
}
