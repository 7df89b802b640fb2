//! What a failed check does. It needs no heap, since that may be what has run out.

use std::sync::Arc;

use crate::diagnostics::Place;
use crate::lir::{
    Access, AtomicOp, Build, Builder, Data, Definition, Function, IntCond, Item, ItemId, Kind, Linkage, Op, Program,
    Recipe, Scalar, Symbol, Type, Value,
};
use crate::target::{Environment, Format, Target};

/// The most characters that `printf` makes of an `i64`.
const NUMBER_CHARACTERS: usize = 20;

pub(super) fn add_flag(program: &mut Program) -> ItemId {
    let definition = Definition::Data(Arc::new(Data { constant: false, ..Data::constant(4, 4, Recipe::Zeros) }));
    let name = "memrefc.is_stopping".into();
    program.items.push(Item { name, linkage: Linkage::Local, place: Place::default(), definition })
}

/// Threads that fail together print one message, as one thread would. The others wait a while to be ended, and no
/// longer, since a program may survive `abort`.
pub(super) fn let_first_thread_stop(b: &mut Builder, flag: ItemId, target: &Target) {
    let (flag, one) = (b.address(Symbol::Item(flag)), b.number(Type::I32, 1));
    let was_set = b.push(Kind::Atomic(AtomicOp::Swap, Access::raw(flag, 0)), &[one], [Type::I32], Vec::new())[0];
    let is_late = b.with(Op::Cmp(IntCond::Ne), was_set, 0);
    b.when(is_late, |b| {
        let (function, half_a_second) =
            if target.format == Format::Coff { ("Sleep", 500) } else { ("usleep", 500_000) };
        let time = b.number(Type::I32, half_a_second);
        b.call_c(function, &[time], None, None);
    });
}

/// Stack memory in which any one of a function's messages can be formatted.
#[derive(Clone, Copy)]
pub(super) struct MessageBuffer {
    bytes: u32,
    slot: Option<Value>,
}

impl MessageBuffer {
    pub fn for_checks_of(function: &Function) -> Self {
        let mut bytes = 0;
        function.body.walk(&mut |stmt| {
            if let (Kind::Check(format), [_, numbers @ ..]) = (&stmt.kind, &stmt.args[..])
                && !numbers.is_empty()
            {
                bytes = bytes.max(format.len() + NUMBER_CHARACTERS * numbers.len() + "\n\0".len());
            }
        });
        Self { bytes: bytes as u32, slot: None }
    }

    /// Prints to standard error, whose `FILE` has a different name in each libc, and aborts.
    pub fn stop(&mut self, b: &mut Builder, format: &str, numbers: &[Value], target: &Target) {
        // picolibc takes null for a stream, and faults.
        if target.environment != Environment::BareMetal {
            let all_streams = b.i64(0);
            b.call_c("fflush", &[all_streams], None, Some(Type::I32));
        }
        let (text, length) = self.format(b, &format!("{format}\n"), numbers);
        let standard_error = b.number(Type::I32, 2);
        b.call_c("write", &[standard_error, text, length], None, None);
        b.call_c("abort", &[], None, None);
    }

    /// Gives the address and the length of the message.
    fn format(&mut self, b: &mut Builder, format: &str, numbers: &[Value]) -> (Value, Value) {
        if numbers.is_empty() {
            let text = format.replace("%%", "%");
            return (b.address(Symbol::text(text.as_bytes())), b.i64(text.len() as i64));
        }
        let text = *self.slot.get_or_insert_with(|| b.at_depth(0, |b| b.slot(self.bytes, 1)));
        let room = b.i64(self.bytes.into());
        let format = b.address(Symbol::text(format.as_bytes()));
        let length = b.call_c("snprintf", &[&[text, room, format], numbers].concat(), Some(3), Some(Type::I32))[0];
        (text, b.resize(length, Scalar::I64, true))
    }
}
