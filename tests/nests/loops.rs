//! Loops, subscripts and accesses, in scf and memref or in affine.

use crate::buffers::Buffer;
use crate::kernel::{Kernel, Size, join};
use crate::scalars::{I32, Scalar};

/// A counter or a dynamic size, with its range. That of a loop with no trips is empty.
#[derive(Clone, PartialEq)]
pub struct Index {
    pub name: String,
    pub least: i64,
    pub most: i64,
}

/// A constant plus multiples of indices.
#[derive(Clone, Default, PartialEq)]
pub struct Sum {
    pub terms: Vec<(Index, i64)>,
    pub constant: i64,
}

#[derive(Clone)]
pub struct Access {
    pub buffer: Buffer,
    pub subscripts: Vec<Sum>,
}

pub struct Loop {
    pub counter: Index,
    pub lower: Sum,
    pub upper: Sum,
    pub step: i64,
}

impl Index {
    pub fn times(&self, factor: i64) -> Sum {
        Sum { terms: vec![(self.clone(), factor)], constant: 0 }
    }
}

impl Sum {
    pub fn plus(mut self, constant: i64) -> Self {
        self.constant += constant;
        self
    }

    pub fn and(mut self, index: &Index, factor: i64) -> Self {
        self.terms.push((index.clone(), factor));
        self
    }

    pub fn least(&self) -> i64 {
        let least = |(index, factor): &(Index, i64)| factor * if *factor < 0 { index.most } else { index.least };
        self.constant + self.terms.iter().map(least).sum::<i64>()
    }

    pub fn most(&self) -> i64 {
        let most = |(index, factor): &(Index, i64)| factor * if *factor < 0 { index.least } else { index.most };
        self.constant + self.terms.iter().map(most).sum::<i64>()
    }

    /// As an affine expression of the values.
    pub fn spelled(&self) -> String {
        let term = |(index, factor): &(Index, i64)| match factor {
            1 => index.name.clone(),
            _ => format!("{} * {factor}", index.name),
        };
        let constant = (self.constant != 0 || self.terms.is_empty()).then(|| self.constant.to_string());
        self.terms.iter().map(term).chain(constant).collect::<Vec<_>>().join(" + ")
    }
}

/// The map from `names` to `results`.
pub fn affine_map(names: &[&str], results: &[Sum]) -> String {
    format!("affine_map<({}) -> ({})>", join(names), join(results.iter().map(Sum::spelled))).replace('%', "")
}

impl Kernel {
    pub fn bound(&mut self, size: Size) -> Sum {
        if size.is_dynamic { self.unknown(size.value).times(1) } else { Sum::default().plus(size.value) }
    }

    pub fn new_loop(&mut self, lower: Sum, upper: Sum, step: i64) -> Loop {
        Loop {
            counter: Index { name: self.name("i"), least: lower.least(), most: upper.most() - 1 },
            lower,
            upper,
            step,
        }
    }

    /// The name of a value that holds `sum`.
    pub fn index(&mut self, sum: &Sum) -> String {
        let mut total = (sum.constant != 0 || sum.terms.is_empty()).then(|| self.constant(sum.constant));
        for (index, factor) in &sum.terms {
            let mut term = index.name.clone();
            if *factor != 1 {
                let factor = self.constant(*factor);
                term = self.op(format!("arith.muli {term}, {factor} : index"));
            }
            total = Some(total.map_or(term.clone(), |total| self.op(format!("arith.addi {term}, {total} : index"))));
        }
        total.unwrap()
    }

    /// `body` is given the carried value, if there is one, and gives the next. Gives the last.
    pub fn repeat(
        &mut self,
        Loop { counter, lower, upper, step }: &Loop,
        first: Option<Scalar>,
        body: impl FnOnce(&mut Self, Option<Scalar>) -> Option<Scalar>,
    ) -> Option<Scalar> {
        let dialect = if self.is_affine { "affine" } else { "scf" };
        let [lower, upper] = [lower, upper].map(|sum| match &sum.terms[..] {
            _ if !self.is_affine => self.index(sum),
            [] => sum.constant.to_string(),
            terms => {
                let names: Vec<_> = terms.iter().map(|term| &*term.0.name).collect();
                format!("{}({})", affine_map(&names, std::slice::from_ref(sum)), join(&names))
            }
        });
        let step = if self.is_affine { step.to_string() } else { self.constant(*step) };
        let head = format!("{dialect}.for {} = {lower} to {upper} step {step}", counter.name);
        let Some(Scalar { name: first, element }) = first else {
            self.line(head + " {");
            body(self, None);
            self.line("}");
            return None;
        };
        let carried = Scalar { name: self.name("carried"), element };
        let name = self.op(format!("{head} iter_args({} = {first}) -> ({element}) {{", carried.name));
        let next = body(self, Some(carried)).expect("a loop that carries a value gives the next");
        self.line(format!("{dialect}.yield {} : {element}", next.name));
        self.line("}");
        Some(Scalar { name, element })
    }

    /// As `repeat`, for one loop inside the other.
    pub fn nest(
        &mut self,
        loops: &[Loop],
        first: Option<Scalar>,
        body: &mut dyn FnMut(&mut Self, Option<Scalar>) -> Option<Scalar>,
    ) -> Option<Scalar> {
        let Some((outer, inner)) = loops.split_first() else { return body(self, first) };
        self.repeat(outer, first, |kernel, carried| kernel.nest(inner, carried, body))
    }

    /// The dialect, and what follows the name of its load or the value of its store.
    fn cell(&mut self, Access { buffer, subscripts }: &Access) -> (&'static str, String) {
        // Affine ops take counters, but no subscript that an op has computed.
        let is_affine =
            self.is_affine && subscripts.iter().flat_map(|sum| &sum.terms).all(|term| !term.0.name.starts_with("%v"));
        let subscripts = join(subscripts.iter().map(|sum| if is_affine { sum.spelled() } else { self.index(sum) }));
        (if is_affine { "affine" } else { "memref" }, format!("{}[{subscripts}] : {}", buffer.name, buffer.ty()))
    }

    pub fn load(&mut self, from: &Access) -> Scalar {
        let (dialect, cell) = self.cell(from);
        Scalar { name: self.op(format!("{dialect}.load {cell}")), element: from.buffer.element }
    }

    pub fn store(&mut self, value: &Scalar, to: &Access) {
        let (dialect, cell) = self.cell(to);
        self.line(format!("{dialect}.store {}, {cell}", value.name));
    }

    /// An index as a number to compute with.
    pub fn counted(&mut self, index: &str) -> Scalar {
        Scalar { name: self.op(format!("arith.index_cast {index} : index to i32")), element: I32 }
    }
}
