//! Random programs whose tensors pass through loops, branches and calls, for `random.c`.

use std::ops::Range;

use fastrand::Rng;

/// Too large for the stack.
const T: &str = "tensor<36x36xi32>";
const HELPERS: usize = 2;

/// A function `@case{seed}` for each seed, whose two arguments are donated to its first two results.
pub fn program(seeds: Range<u64>) -> String {
    let mut text = String::from("func.func private @choose() -> i1\nfunc.func private @holds() -> i1\n");
    for seed in seeds {
        let mut generator =
            Generator { rng: Rng::with_seed(seed), text, seed, helpers: 0, names: 0, depth: 0, tensors: Vec::new() };
        for helper in 0..HELPERS {
            generator.function(&format!("private @helper{seed}_{helper}(%a: {T}, %b: {T})"), 2);
            generator.helpers += 1;
        }
        let [a, b] = [0, 1].map(|result| format!("{T} {{tf.aliasing_output = {result} : i32}}"));
        generator.function(&format!("@case{seed}(%a: {a}, %b: {b})"), 3);
        text = generator.text;
    }
    text
}

struct Generator {
    rng: Rng,
    text: String,
    seed: u64,
    helpers: usize,
    names: usize,
    depth: usize,
    /// Those in scope.
    tensors: Vec<String>,
}

impl Generator {
    fn function(&mut self, head: &str, results: usize) {
        self.text += &format!("func.func {head} -> ({}) {{\n", vec![T; results].join(", "));
        (0..4).for_each(|number| self.text += &format!("%c{number} = arith.constant {number} : index\n"));
        self.block(&["%a", "%b"], "return", results);
    }

    fn name(&mut self) -> String {
        self.names += 1;
        format!("%v{}", self.names)
    }

    fn value(&mut self, op: &str) -> String {
        let name = self.name();
        self.text += &format!("{name} = {op}\n");
        name
    }

    /// Most likely a recent one.
    fn pick(&mut self) -> String {
        let count = self.tensors.len();
        self.tensors[self.rng.usize(..count).max(self.rng.usize(..count))].clone()
    }

    /// Ends with `terminator` on some tensors, and the closing brace.
    fn block(&mut self, arguments: &[&str], terminator: &str, results: usize) {
        let outer = self.tensors.len();
        self.tensors.extend(arguments.iter().map(ToString::to_string));
        self.depth += 1;
        (0..self.rng.usize(..8 / self.depth)).for_each(|_| self.op());
        self.depth -= 1;
        let given: Vec<_> = (0..results).map(|_| self.pick()).collect();
        self.text += &format!("{terminator} {} : {}\n}}\n", given.join(", "), vec![T; results].join(", "));
        self.tensors.truncate(outer);
    }

    fn op(&mut self) {
        let ([x, y], [name, p, q]) = ([(); 2].map(|()| self.pick()), [(); 3].map(|()| self.name()));
        let (pair, index) = (format!("({T}, {T})"), format!("%c{}", self.rng.usize(..4)));
        match self.rng.usize(..if self.depth < 4 { 9 } else { 5 }) {
            0 => return self.tensor(&format!("arith.subi {x}, {y} : {T}")),
            1 => {
                let blank = self.value(&format!("tensor.empty() : {T}"));
                return self
                    .tensor(&format!("linalg.transpose ins({x} : {T}) outs({blank} : {T}) permutation = [1, 0]"));
            }
            2 => {
                let cell = self.value(&format!("tensor.extract {y}[%c3, {index}] : {T}"));
                return self.tensor(&format!("tensor.insert {cell} into {x}[{index}, %c1] : {T}"));
            }
            3 | 4 if self.helpers > 0 && self.rng.bool() => {
                let callee = format!("@helper{}_{}", self.seed, self.rng.usize(..self.helpers));
                self.text += &format!("{name}:2 = func.call {callee}({x}, {y}) : {pair} -> {pair}\n");
            }
            3 | 4 => {
                let holds = self.value("func.call @holds() : () -> i1");
                return self.text += &format!("cf.assert {holds}, \"as planned\"\n");
            }
            5 => {
                let condition = self.value("func.call @choose() : () -> i1");
                self.text += &format!("{name}:2 = scf.if {condition} -> {pair} {{\n");
                self.block(&[], "scf.yield", 2);
                self.text += "else {\n";
                self.block(&[], "scf.yield", 2);
            }
            6 => {
                self.text += &format!("{name}:2 = scf.while ({p} = {x}, {q} = {y}) : {pair} -> {pair} {{\n");
                let condition = self.value("func.call @choose() : () -> i1");
                self.block(&[&p, &q], &format!("scf.condition({condition})"), 2);
                self.text += &format!("do {{\n^bb0({p}: {T}, {q}: {T}):\n");
                self.block(&[&p, &q], "scf.yield", 2);
            }
            _ => {
                let (counter, carried) = (self.name(), format!("iter_args({p} = {x}, {q} = {y})"));
                self.text +=
                    &format!("{name}:2 = scf.for {counter} = %c0 to {index} step %c1 {carried} -> {pair} {{\n");
                self.block(&[&p, &q], "scf.yield", 2);
            }
        }
        self.tensors.extend([0, 1].map(|number| format!("{name}#{number}")));
    }

    fn tensor(&mut self, op: &str) {
        let name = self.value(op);
        self.tensors.push(name);
    }
}
