//! The list of the blocks that a call holds, which a failure frees.
//!
//! Only values refer to these blocks, so there are few, and the newest tend to go first. A list serves.

use std::sync::Arc;

use super::record::Call;
use crate::diagnostics::Place;
use crate::lir::{
    Access, Build, Builder, Definition, IntCond, Item, Kind, Linkage, OnFailure, Op, Program, Signature, Symbol, Type,
    Value, Values,
};

/// Routines of `(call, block)`.
pub(super) struct Blocks {
    remember: Symbol,
    forget: Symbol,
    finish: Symbol,
}

impl Blocks {
    pub fn add_to(program: &mut Program) -> Self {
        let mut define = |name: &str, body: fn(&mut Builder, Call, Value) -> Value| {
            let mut b = Builder::new(Place::default());
            let [call, block] = [(); 2].map(|()| b.param(0, Type::POINTER));
            let result = body(&mut b, Call::at(call), block);
            let definition = Definition::Function(b.finish(signature(), &[result]));
            let name = format!("memrefc.blocks.{name}").into();
            let item = program.items.push(Item { name, linkage: Linkage::Local, place: Place::default(), definition });
            program.attributes[item].is_runtime = true;
            Symbol::Item(item)
        };
        Self {
            remember: define("remember", remember),
            forget: define("forget", forget),
            finish: define("finish", finish),
        }
    }

    /// Gives the block, which may be null. If the list cannot grow, it frees the block and gives null.
    pub fn remember(&self, b: &mut Builder, call: Call, block: Value) -> Value {
        b.call(Some(self.remember.clone()), signature(), &[call.0, block])[0]
    }

    /// The block need not be on the list.
    pub fn forget(&self, b: &mut Builder, call: Call, block: Value) {
        b.call(Some(self.forget.clone()), signature(), &[call.0, block]);
    }

    /// After a failure it frees the blocks. Otherwise those that are left are results.
    pub fn finish(&self, b: &mut Builder, call: Call) {
        let none = b.i64(0);
        b.call(Some(self.finish.clone()), signature(), &[call.0, none]);
    }
}

fn signature() -> Arc<Signature> {
    Arc::new(Signature::new([Type::POINTER; 2], [Type::POINTER]))
}

fn entry_of_list(b: &mut Builder, call: Call, number: Value) -> Access {
    let (list, bytes) = (call.get(b, Call::BLOCKS), b.with(Op::Mul, number, 8));
    Access::raw(b.offset(list, bytes), 0)
}

fn remember(b: &mut Builder, call: Call, block: Value) -> Value {
    let (count, room) = (call.get(b, Call::COUNT), call.get(b, Call::ROOM));
    let is_full = b.cmp(IntCond::Eq, count, room);
    b.when(is_full, |b| grow(b, call, room));
    let room = call.get(b, Call::ROOM);
    let fits = b.cmp(IntCond::Below, count, room);
    b.branch(fits, true, |b, fits| {
        if !fits {
            b.free(block);
            return [b.i64(0)][..].into();
        }
        let (last, more) = (entry_of_list(b, call, count), b.with(Op::Add, count, 1));
        b.store(block, last);
        call.set(b, Call::COUNT, more);
        [block][..].into()
    })[0]
}

fn grow(b: &mut Builder, call: Call, room: Value) {
    let (bytes, twice) = (b.with(Op::Mul, room, 8), b.with(Op::Mul, room, 2));
    let request = b.with(Op::Mul, twice, 8);
    let (list, _) = b.alloc_or(OnFailure::Null, request, 8);
    let exists = b.with(Op::Cmp(IntCond::Ne), list, 0);
    b.when(exists, |b| {
        let old = call.get(b, Call::BLOCKS);
        b.push(Kind::Copy, &[list, old, bytes], [], Vec::new());
        free_list(b, call);
        call.set(b, Call::BLOCKS, list);
        call.set(b, Call::ROOM, twice);
    });
}

fn free_list(b: &mut Builder, call: Call) {
    let (list, few) = (call.get(b, Call::BLOCKS), call.address(b, Call::FEW));
    let is_on_heap = b.cmp(IntCond::Ne, list, few);
    b.when(is_on_heap, |b| b.free(list));
}

/// The last block takes its place.
fn forget(b: &mut Builder, call: Call, block: Value) -> Value {
    let count = call.get(b, Call::COUNT);
    let has_any = b.with(Op::Cmp(IntCond::Ne), count, 0);
    b.when(has_any, |b| {
        b.do_while(&[count], |b, unseen| {
            let number = b.with(Op::Sub, unseen[0], 1);
            let own = entry_of_list(b, call, number);
            let listed = b.load(Type::POINTER, own.clone());
            let is_found = b.cmp(IntCond::Eq, listed, block);
            b.when(is_found, |b| {
                let fewer = b.with(Op::Sub, count, 1);
                let last = entry_of_list(b, call, fewer);
                let last = b.load(Type::POINTER, last);
                b.store(last, own);
                call.set(b, Call::COUNT, fewer);
            });
            let (is_other, has_more) = (b.not(is_found), b.with(Op::Cmp(IntCond::Ne), number, 0));
            (b.and(is_other, has_more), Values::from_slice(&[number]))
        });
    });
    block
}

fn finish(b: &mut Builder, call: Call, none: Value) -> Value {
    let has_failed = call.has(b, Call::FAILURE);
    b.when(has_failed, |b| {
        let count = call.get(b, Call::COUNT);
        b.repeat(count, |b, number| {
            let listed = entry_of_list(b, call, number);
            let block = b.load(Type::POINTER, listed);
            b.free(block);
        });
    });
    free_list(b, call);
    none
}
