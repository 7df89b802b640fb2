//! Branches, loops and calls, which hand on values of any type.

use std::mem::{replace, take};
use std::slice;

use crate::program::{Program, Value};
use crate::types::{BOOL, Element, Type, list};

impl Program {
    pub fn control(&mut self) -> Vec<Value> {
        let inits: Vec<_> = (0..self.rng.usize(1..4)).map(|_| self.any_value()).collect();
        let results = self.copies(&inits);
        let forms = [Self::branch, Self::counted, Self::switch, Self::repeated, Self::graph, Self::call];
        let form = self.one_of(if self.in_vector_loop { &forms[..2] } else { &forms });
        form(self, &inits, &results);
        results
    }

    /// A loop that carries a few values round, and some of all that it computes out. It shows them all.
    pub fn vector_loop(&mut self) {
        self.in_vector_loop = true;
        let mut inits: Vec<_> = (0..self.rng.usize(1..4)).map(|_| self.any_value()).collect();
        let shape = self.vector_type().shape;
        inits.extend(self.rng.bool().then(|| self.mask(&shape)));
        let (counter, mut carried) = (self.fresh(&Element::Index.scalar()), self.copies(&inits));

        let before = take(&mut self.text);
        let mut given = Vec::new();
        self.block(&[slice::from_ref(&counter), &carried].concat(), |p| {
            let (outer, count) = (p.values.len(), p.rng.usize(2..14));
            p.statements(count);
            given.extend(inits.iter().map(|init| p.value(&init.ty)));
            let computed = p.values[outer..].to_vec();
            given.extend(computed.into_iter().filter(|_| p.rng.bool()));
            p.line(format_args!("scf.yield {} : {}", list(&given), types(&given)));
        });
        let body = replace(&mut self.text, before);
        for extra in &given[inits.len()..] {
            carried.push(self.fresh(&extra.ty));
            inits.push(self.splat(&extra.ty, if extra.ty.element.is_float() { "0.0" } else { "0" }));
        }

        let (zero, one, trips) = (self.index(0), self.index(1), self.rng.usize(2..5));
        let upper = if self.rng.bool() { self.hidden_index(trips) } else { self.index(trips) };
        let (results, carries) = (self.copies(&given), carries(&carried, &inits));
        self.line(format_args!("{} = scf.for {counter} = {zero} to {upper} step {one} {carries} {{", list(&results)));
        self.text += &body;
        self.line("}");
        self.in_vector_loop = false;
        results.iter().for_each(|result| self.show(result));
    }

    /// New names for the same types.
    pub fn copies(&mut self, values: &[Value]) -> Vec<Value> {
        values.iter().map(|value| self.fresh(&value.ty)).collect()
    }

    /// A few statements, and then `terminator` with values like `models`.
    fn body(&mut self, arguments: &[Value], terminator: &str, models: &[Value]) {
        self.block(arguments, |p| {
            let handed = p.computed(models);
            p.line(format_args!("{terminator} {handed}"));
        });
    }

    /// Writes a few statements. Gives `%a, %b : type, type`, for values like `models`.
    fn computed(&mut self, models: &[Value]) -> String {
        let count = self.rng.usize(..5);
        self.statements(count);
        let values: Vec<_> = models.iter().map(|model| self.value(&model.ty)).collect();
        format!("{} : {}", list(&values), types(models))
    }

    fn branch(&mut self, _: &[Value], results: &[Value]) {
        let condition = self.value(&BOOL.scalar());
        self.line(format_args!("{} = scf.if {condition} -> ({}) {{", list(results), types(results)));
        for closer in ["} else {", "}"] {
            self.body(&[], "scf.yield", results);
            self.line(closer);
        }
    }

    fn switch(&mut self, _: &[Value], results: &[Value]) {
        let index = self.index_below(4);
        self.line(format_args!("{} = scf.index_switch {index} -> {}", list(results), types(results)));
        for label in ["case 2", "case 0", "default"] {
            self.line(format_args!("{label} {{"));
            self.body(&[], "scf.yield", results);
            self.line("}");
        }
    }

    fn counted(&mut self, inits: &[Value], results: &[Value]) {
        let (lower, upper, step) = (self.index_below(3), self.index_below(9), self.rng.usize(1..4));
        let (step, counter, carried) = (self.index(step), self.fresh(&lower.ty), self.copies(inits));
        let (names, carries) = (list(results), carries(&carried, inits));
        self.line(format_args!("{names} = scf.for {counter} = {lower} to {upper} step {step} {carries} {{"));
        self.body(&[&carried[..], &[counter]].concat(), "scf.yield", results);
        self.line("}");
    }

    /// The number of trips that are left, less one, and whether there was one.
    fn count_down(&mut self, left: &Value) -> [Value; 2] {
        let one = self.index(1);
        [self.apply("arith.subi", &[left, &one]), self.compare("uge", left, &one)]
    }

    fn repeated(&mut self, inits: &[Value], results: &[Value]) {
        let inits = [&[self.index_below(4)], inits].concat();
        let (before, after, unused, types) = (self.copies(&inits), self.copies(&inits), self.name(), types(&inits));
        let (names, starts) = (list(results), assignments(&before, &inits));
        self.line(format_args!("{unused}, {names} = scf.while ({starts}) : ({types}) -> ({types}) {{"));
        self.block(&before, |p| {
            let ([left, goes_on], handed) = (p.count_down(&before[0]), p.computed(results));
            p.line(format_args!("scf.condition({goes_on}) {}", with_index(&left, &handed)));
        });
        self.line(format_args!("}} do {{ ^after({}):", typed(&after)));
        self.block(&after, |p| {
            let handed = p.computed(results);
            p.line(format_args!("scf.yield {}", with_index(&after[0], &handed)));
        });
        self.line("}");
    }

    /// A cycle of two blocks, with a way into each.
    fn graph(&mut self, inits: &[Value], results: &[Value]) {
        let (inits, condition) = ([&[self.index_below(4)], inits].concat(), self.value(&BOOL.scalar()));
        let (start, last) = (format!("{} : {}", list(&inits), types(&inits)), self.copies(results));
        self.line(format_args!("{} = scf.execute_region -> ({}) {{", list(results), types(results)));
        self.line(format_args!("  cf.cond_br {condition}, ^ping({start}), ^pong({start})"));
        for (label, next) in [("ping", "pong"), ("pong", "ping")] {
            let arguments = self.copies(&inits);
            self.line(format_args!("^{label}({}):", typed(&arguments)));
            self.block(&arguments, |p| {
                let ([left, goes_on], handed) = (p.count_down(&arguments[0]), p.computed(results));
                p.line(format_args!("cf.cond_br {goes_on}, ^{next}({}), ^end({handed})", with_index(&left, &handed)));
            });
        }
        self.line(format_args!("^end({}):", typed(&last)));
        self.body(&last, "scf.yield", results);
        self.line("}");
    }

    /// The callee gets every view, and cannot tell which of them overlap.
    fn call(&mut self, inits: &[Value], results: &[Value]) {
        let (name, parameters) = (self.name().replace('%', "@f"), self.copies(inits));
        let (text, values) = (take(&mut self.text), take(&mut self.values));
        self.body(&parameters, "func.return", results);
        self.values = values;
        let (body, results_types) = (replace(&mut self.text, text), types(results));
        let mut shared = vec![("%true".to_string(), Type::to_string(&BOOL.scalar()))];
        shared.extend(self.views.iter().map(|view| (view.name.clone(), view.ty())));
        let declared = list(shared.iter().map(|(name, ty)| format!("{name}: {ty}")));
        self.functions += &format!(
            "func.func private {name}({declared}, {}) -> ({results_types}) {{\n{body}}}\n\n",
            typed(&parameters)
        );
        let (names, shared_types): (Vec<_>, Vec<_>) = shared.into_iter().unzip();
        let (arguments, signature) = (list([list(names), list(inits)]), list([list(shared_types), types(inits)]));
        self.line(format_args!(
            "{} = func.call {name}({arguments}) : ({signature}) -> ({results_types})",
            list(results)
        ));
    }
}

fn types(values: &[Value]) -> String {
    list(values.iter().map(|value| &value.ty))
}

fn typed(values: &[Value]) -> String {
    list(values.iter().map(|value| format!("{value}: {}", value.ty)))
}

fn assignments(names: &[Value], inits: &[Value]) -> String {
    list(names.iter().zip(inits).map(|(name, init)| format!("{name} = {init}")))
}

pub fn carries(names: &[Value], inits: &[Value]) -> String {
    format!("iter_args({}) -> ({})", assignments(names, inits), types(inits))
}

/// `handed`, as `computed` gives it, with `index` in front.
fn with_index(index: &Value, handed: &str) -> String {
    format!("{index}, {}", handed.replacen(" : ", &format!(" : {}, ", Element::Index), 1))
}
