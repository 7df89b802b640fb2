//! The record of a call: how it has failed, and which blocks it holds.

use crate::lir::{Build, Builder, Field, Record, Type, Value};

/// More than any check prints.
const MOST_NUMBERS: usize = 8;
/// How many blocks the record itself has room for.
const FEW_BLOCKS: i64 = 32;

pub(super) enum OfCall {}

/// On the stack of an entry, or of a task.
pub(super) type Call = Record<OfCall>;

impl Call {
    /// The message, or null.
    pub const FAILURE: Field<OfCall> = Field::at(0);
    /// The list of blocks. It starts at `FEW`, and moves to the heap as it grows.
    pub const BLOCKS: Field<OfCall> = Field::at(8);
    pub const COUNT: Field<OfCall> = Field::at(16);
    pub const ROOM: Field<OfCall> = Field::at(24);
    pub const NUMBERS: Field<OfCall> = Field::at(32);
    pub const FEW: Field<OfCall> = Field::at(32 + 8 * MOST_NUMBERS as i32);
}

pub(super) fn on_stack(b: &mut Builder) -> Call {
    let call = Call::at(b.slot(Call::FEW.offset() as u32 + 8 * FEW_BLOCKS as u32, 8));
    let few = call.address(b, Call::FEW);
    call.set_number(b, Call::FAILURE, 0);
    call.set(b, Call::BLOCKS, few);
    call.set_number(b, Call::COUNT, 0);
    call.set_number(b, Call::ROOM, FEW_BLOCKS);
    call
}

pub(super) fn copy_numbers(b: &mut Builder, from: Call, to: Value) {
    let start = from.address(b, Call::NUMBERS);
    let numbers = b.load_rows(start, Type::I64, MOST_NUMBERS);
    b.store_rows(to, &numbers);
}

/// Of the threads that fail, the first is heard.
pub(super) fn pass_on_failure(b: &mut Builder, from: Call, to: Call) {
    let has_failed = from.has(b, Call::FAILURE);
    b.when(has_failed, |b| {
        let (none, message) = (b.i64(0), from.get(b, Call::FAILURE));
        let is_first = to.compare_swap(b, Call::FAILURE, none, message);
        b.when(is_first, |b| {
            let numbers = to.address(b, Call::NUMBERS);
            copy_numbers(b, from, numbers);
        });
    });
}
