//! Gives each definition its offset: first the code, then the GOT and the constants, then the variables.
//!
//! Code loads the address of any data from the GOT, so only that has to be near it.

use std::ops::Range;

use cranelift_entity::{EntityRef, SecondaryMap};
use rustc_hash::FxHashMap;

use super::relocate::JUMP_BYTES;
use crate::object::{Content, EntryId, Symbols};

const POINTER_BYTES: usize = 8;

/// Enough for any target's instructions, and for the relative addresses of s390x.
const LEAST_ALIGNMENT: usize = 16;

#[derive(Default)]
pub(super) struct Layout {
    /// Of what is foreign, this is the offset of a jump to it.
    pub offsets: SecondaryMap<EntryId, usize>,
    /// Whole pages, and at least one.
    pub code: Range<usize>,
    /// Likewise.
    pub constants: Range<usize>,
    pub bytes: usize,
    pub align: usize,
}

impl Layout {
    pub fn new(symbols: &Symbols<'_>, foreign: &FxHashMap<EntryId, usize>) -> Self {
        let mut layout = Self::default();
        for (id, entry) in &symbols.entries {
            let stated = entry.attributes.align.unwrap_or(1);
            layout.offsets[id] = match entry.content {
                _ if foreign.contains_key(&id) => layout.take(JUMP_BYTES, 1),
                Content::Code(code) => layout.take(code.bytes.len(), code.align.max(stated) as usize),
                Content::Stub(bytes) => layout.take(bytes.len(), 1),
                _ => continue,
            };
        }
        layout.code = 0..layout.end_page();
        layout.take(POINTER_BYTES * symbols.entries.len(), 1);
        layout.take_data(symbols, true);
        layout.constants = layout.code.end..layout.end_page();
        layout.take_data(symbols, false);
        layout
    }

    pub fn got_entry(&self, id: EntryId) -> usize {
        self.constants.start + POINTER_BYTES * id.index()
    }

    fn take_data(&mut self, symbols: &Symbols<'_>, constant: bool) {
        for (id, entry) in &symbols.entries {
            if let Content::Data(data) = entry.content
                && data.constant == constant
            {
                // Even an empty global has an address of its own.
                self.offsets[id] = self.take(data.bytes.max(1) as usize, data.align as usize);
            }
        }
    }

    fn end_page(&mut self) -> usize {
        self.take(1, 1);
        self.take(0, region::page::size())
    }

    fn take(&mut self, bytes: usize, align: usize) -> usize {
        let align = align.max(LEAST_ALIGNMENT);
        let offset = self.bytes.next_multiple_of(align);
        self.bytes = offset + bytes;
        self.align = self.align.max(align);
        offset
    }
}
