//! A nest as text, for `--emit schedule`.

use std::fmt::Write;

use rustc_hash::FxHashSet;

use super::tree::{Loop, Memory, Mode, Node};
use crate::diagnostics::join;
use crate::lir::{Expr, Linear, Op, Type, Value, ValueTable};

/// Subscripts and bounds are written out as sums. Any other term gets a line where it is first used.
pub(crate) fn listing(terms: &ValueTable, nodes: &[Node], depth: usize) -> String {
    let mut printer = Printer { terms, named: FxHashSet::default(), depth, text: String::new() };
    printer.nodes(nodes);
    printer.text
}

struct Printer<'p> {
    terms: &'p ValueTable,
    named: FxHashSet<Value>,
    depth: usize,
    text: String,
}

impl Printer<'_> {
    fn line(&mut self, line: String) {
        _ = writeln!(self.text, "{}{line}", "  ".repeat(self.depth));
    }

    fn nodes(&mut self, nodes: &[Node]) {
        for node in nodes {
            let line = match node {
                Node::Load(load) => format!("{}: {} = {}", load.value, self.terms.ty(load.value), self.cell(load)),
                Node::Store(store) => format!("{} = {}", self.cell(store), self.term(store.value)),
                Node::Check(check) => format!("check {}, {:?}", self.term(check.condition), check.format),
                Node::Loop(inner) => {
                    self.nest(inner);
                    continue;
                }
            };
            self.line(line);
        }
    }

    fn nest(&mut self, nest: &Loop) {
        let mut head =
            format!("for {} in {}..{}", nest.counter(), self.sum(nest.axis.lower), self.sum(nest.axis.upper));
        if !nest.axis.has_unit_step(self.terms) {
            head += &format!(" by {}", self.sum(nest.axis.step));
        }
        for carried in &nest.carried {
            head += &format!(", {} = {}", carried.param, self.term(carried.init));
        }
        head += &match nest.mode {
            Mode::Sequential => String::new(),
            Mode::Tiled(tile) if tile.lanes == 1 => format!(" ({} rows, at {})", tile.copies, tile.position),
            Mode::Tiled(tile) => format!(" ({} vectors of {}, at {})", tile.copies, tile.lanes, tile.position),
            Mode::Unrolled(times) => format!(" (unrolled {times} times)"),
            Mode::Library => " (by the C library)".into(),
        };
        self.line(head);
        self.depth += 1;
        self.nodes(&nest.body);
        for carried in &nest.carried {
            let next = self.term(carried.next);
            self.line(format!("next {} = {next}, last {}", carried.param, carried.result));
        }
        self.depth -= 1;
    }

    fn cell(&mut self, memory: &Memory) -> String {
        let access = &memory.access;
        let subscripts: Vec<_> = access.dims.iter().map(|dim| self.sum(dim.index)).collect();
        let part = if access.offset == 0 { String::new() } else { format!(" + {} bytes", access.offset) };
        let predicate = memory.predicate.map_or(String::new(), |predicate| format!(" (if {})", self.term(predicate)));
        format!("{}[{}]{part}{predicate}", self.term(access.base), join(subscripts))
    }

    fn sum(&mut self, value: Value) -> String {
        if let Some((op @ (Op::MinS | Op::MaxS), &[a, b])) = self.terms.applied(value) {
            return format!("{}({}, {})", if op == Op::MinS { "min" } else { "max" }, self.sum(a), self.sum(b));
        }
        let sum = Linear::of(self.terms, value);
        let mut parts = Vec::new();
        for &(term, factor) in &sum.terms {
            let term = self.term(term);
            parts.push(match factor {
                1 => term,
                -1 => format!("-{term}"),
                _ => format!("{factor} * {term}"),
            });
        }
        if sum.constant != 0 || parts.is_empty() {
            parts.push(sum.constant.to_string());
        }
        parts.join(" + ").replace("+ -", "- ")
    }

    fn term(&mut self, term: Value) -> String {
        let terms = self.terms;
        if !terms.is_constant(term) && terms.expr(term).is_some() && self.named.insert(term) {
            terms.each_operand(term, |operand| _ = self.term(operand));
            let is_sum =
                matches!(terms.expr(term), Some(Expr::Apply(Op::Add | Op::Sub, ..))) && terms.ty(term) == Type::I64;
            let text = if is_sum { self.sum(term) } else { terms.expr_text(term) };
            self.line(format!("{term}: {} = {text}", terms.ty(term)));
        }
        terms.value_text(term)
    }
}
