//! Records of words in memory, for the routines that are built as `lir`.

use std::marker::PhantomData;

use super::{Access, AtomicOp, Builder, IntCond, Kind, Op, Type, Value};

/// The address of a record of some kind.
pub(crate) struct Record<K>(pub Value, PhantomData<K>);

pub(crate) struct Field<K>(i32, PhantomData<K>);

impl<K> Field<K> {
    pub const fn at(offset: i32) -> Self {
        Self(offset, PhantomData)
    }

    pub const fn offset(self) -> i32 {
        self.0
    }
}

impl<K> Clone for Record<K> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<K> Copy for Record<K> {}

/// `get` and `set` are in no order with other threads' accesses. The atomic ones are sequentially consistent.
impl<K> Record<K> {
    pub fn at(address: Value) -> Self {
        Self(address, PhantomData)
    }

    pub fn address(self, b: &mut Builder, field: Field<K>) -> Value {
        b.with(Op::Offset, self.0, field.0.into())
    }

    pub fn get(self, b: &mut Builder, field: Field<K>) -> Value {
        b.load(Type::I64, Access::raw(self.0, field.0))
    }

    /// Whether it is not zero.
    pub fn has(self, b: &mut Builder, field: Field<K>) -> Value {
        let word = self.get(b, field);
        b.with(Op::Cmp(IntCond::Ne), word, 0)
    }

    pub fn set(self, b: &mut Builder, field: Field<K>, word: Value) {
        b.store(word, Access::raw(self.0, field.0));
    }

    pub fn set_number(self, b: &mut Builder, field: Field<K>, number: i64) {
        let word = b.i64(number);
        self.set(b, field, word);
    }

    /// Gives the old word.
    pub fn atomic(self, b: &mut Builder, op: AtomicOp, field: Field<K>, operand: Value) -> Value {
        b.push(Kind::Atomic(op, Access::raw(self.0, field.0)), &[operand], [Type::I64], Vec::new())[0]
    }

    pub fn atomic_get(self, b: &mut Builder, field: Field<K>) -> Value {
        let zero = b.i64(0);
        self.atomic(b, AtomicOp::Add, field, zero)
    }

    pub fn atomic_set(self, b: &mut Builder, field: Field<K>, number: i64) {
        let word = b.i64(number);
        self.atomic(b, AtomicOp::Swap, field, word);
    }

    /// Gives whether the word was `expected`, and so has become `new`.
    pub fn compare_swap(self, b: &mut Builder, field: Field<K>, expected: Value, new: Value) -> Value {
        let old = b.push(Kind::CompareSwap(Access::raw(self.0, field.0)), &[expected, new], [Type::I64], Vec::new())[0];
        b.cmp(IntCond::Eq, old, expected)
    }
}
