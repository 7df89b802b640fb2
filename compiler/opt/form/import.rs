//! Brings the values of a function into a table of terms.
//!
//! A value from outside a nest becomes a variable, unless it is a little arithmetic on sizes or addresses. That is
//! kept, since the transforms must see that one bound is another plus four, or that a stride is a product of sizes.

use cranelift_entity::{EntitySet, SecondaryMap};
use rustc_hash::FxHashMap;

use crate::lir::{Expr, Op, Type, Value, ValueTable};
use crate::opt::analysis::{Root, Roots};
use crate::opt::nest::{Aliasing, Terms};

/// Each kernel that uses such a term computes it anew.
const MOST_KEPT_OPERATIONS: u32 = 24;

pub(super) struct Importer<'f> {
    pub values: &'f ValueTable,
    pub terms: Terms,
    /// A value of the function that each imported term equals.
    pub origins: FxHashMap<Value, Value>,
    /// The variables that stand for values from outside.
    pub outside: EntitySet<Value>,
    imported: FxHashMap<Value, Value>,
    /// How many operations a value's term has, or zero if it is a variable or a constant.
    operations: SecondaryMap<Value, u32>,
}

impl<'f> Importer<'f> {
    pub fn new(values: &'f ValueTable) -> Self {
        let mut operations = SecondaryMap::with_capacity(values.len());
        for value in values.all() {
            let is_kept = match values.expr(value) {
                Some(Expr::Apply(op, ..)) => {
                    let is_on_sizes =
                        matches!(op, Op::Add | Op::Sub | Op::Mul | Op::Shl | Op::MinS | Op::MaxS | Op::Offset);
                    is_on_sizes && values.ty(value) == Type::I64
                }
                Some(Expr::Splat(_)) => true,
                _ => false,
            };
            let mut count = 1;
            values.each_operand(value, |operand| count += operations[operand]);
            operations[value] = if is_kept && count <= MOST_KEPT_OPERATIONS { count } else { 0 };
        }
        let (terms, origins, outside, imported) = Default::default();
        Self { values, terms, origins, outside, imported, operations }
    }

    /// The term for a value that is defined outside the nest in hand.
    pub fn import(&mut self, value: Value) -> Value {
        if let Some(&term) = self.imported.get(&value) {
            return term;
        }
        let values = self.values;
        let term = match values.expr(value) {
            Some(expr) if self.operations[value] > 0 || values.is_constant(value) => {
                let expr = expr.map(|operand| self.import(operand));
                self.terms.build(values.ty(value), &expr)
            }
            _ => {
                let variable = self.terms.variable(values.ty(value));
                self.outside.insert(variable);
                variable
            }
        };
        self.imported.insert(value, term);
        self.origins.entry(term).or_insert(value);
        term
    }
}

/// Answers for the roots of terms, from what is known of the function's.
pub(super) struct FunctionAliasing<'f> {
    pub values: &'f ValueTable,
    pub roots: &'f Roots,
    pub origins: &'f FxHashMap<Value, Value>,
}

impl FunctionAliasing<'_> {
    /// The function's root for a root of terms. The two differ where a long chain of offsets became a variable.
    pub fn function_root(&self, root: Value) -> Option<Value> {
        self.origins.get(&root).map(|&origin| self.values.root(origin))
    }
}

impl Aliasing for FunctionAliasing<'_> {
    fn are_apart(&self, a: Value, b: Value) -> bool {
        self.function_root(a).zip(self.function_root(b)).is_some_and(|(a, b)| a != b && self.roots.are_apart(a, b))
    }

    fn is_private(&self, root: Value) -> bool {
        self.function_root(root).is_some_and(|root| self.roots.is_private(root))
    }

    fn constant_bytes(&self, root: Value) -> Option<u64> {
        match self.roots.get(*self.origins.get(&root)?)? {
            Root::Constant(data) if data.pointers.is_empty() => Some(data.bytes),
            _ => None,
        }
    }
}
