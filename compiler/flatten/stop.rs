//! What a failed check does. It needs no heap, since that may be what has run out.

use crate::lir::{Builder, Function, Kind, Scalar, Symbol, Type, Value};

/// The most characters that `printf` makes of an `i64`.
const NUMBER_CHARACTERS: usize = 20;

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
    pub fn stop(&mut self, b: &mut Builder, format: &str, numbers: &[Value]) {
        let all_streams = b.i64(0);
        b.call_c("fflush", &[all_streams], None, Some(Type::I32));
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
