//! Chooses the kind of section for each definition, and finds those that cranelift-object cannot place.

use cranelift_entity::PrimaryMap;
use object::write::StandardSection;

use super::capacity::Capacity;
use super::coff;
use super::symbols::{Content, Entry, EntryId, Symbols};
use crate::codegen::Machine;
use crate::diagnostics::Result;
use crate::limits;
use crate::lir::Data;
use crate::target::{Format, Isa};

/// cranelift-object holds its data in memory. It gets this much, and the rest is streamed to the file.
const HELD_BYTES: u64 = 1 << 20;

/// Half of the 2 GiB that x86-64 code can reach is left to the rest of the program.
const NEAR_BYTES: u64 = 1 << 30;

const STUB_ALIGNMENT: u64 = 4;

pub(super) struct Layout {
    /// `None` for what takes no room of its own.
    pub homes: PrimaryMap<EntryId, Option<Home>>,
    /// Whether code can reach all data by a relative address.
    pub all_is_near: bool,
}

#[derive(Clone, Copy)]
pub(super) struct Home {
    pub kind: StandardSection,
    pub bytes: u64,
    pub align: u64,
    /// It goes to one of x86-64's sections for large data, which linkers put after all others.
    pub is_far: bool,
    /// cranelift-object only declares it, and the `Writer` places it.
    pub is_deferred: bool,
}

struct Planner<'a> {
    machine: &'a Machine,
    source: &'a [u8],
    held_bytes: u64,
    near_bytes: u64,
    all_is_near: bool,
}

impl Layout {
    pub fn new(machine: &Machine, symbols: &Symbols<'_>, source: &[u8]) -> Result<Self> {
        let mut planner = Planner { machine, source, held_bytes: 0, near_bytes: 0, all_is_near: true };
        let mut capacity = Capacity::new(machine);
        let mut homes = PrimaryMap::with_capacity(symbols.entries.len());
        for entry in symbols.entries.values() {
            let home = match entry.content {
                Content::Code(code) => Some(code_home(entry, &code.bytes, code.align)),
                Content::Stub(bytes) => Some(code_home(entry, bytes, STUB_ALIGNMENT)),
                Content::Data(data) => Some(planner.data_home(entry, data)?),
                _ => None,
            };
            capacity.take(entry, home)?;
            homes.push(home);
        }
        Ok(Self { homes, all_is_near: planner.all_is_near })
    }

    pub fn is_far(&self, id: EntryId) -> bool {
        self.homes[id].is_some_and(|home| home.is_far)
    }
}

/// cranelift-object cannot name the section of a function.
fn code_home(entry: &Entry<'_>, bytes: &[u8], align: u64) -> Home {
    Home {
        kind: StandardSection::Text,
        bytes: bytes.len() as u64,
        align: align.max(entry.attributes.align.unwrap_or(1)),
        is_far: false,
        is_deferred: entry.attributes.section.is_some(),
    }
}

impl Planner<'_> {
    fn data_home(&mut self, entry: &Entry<'_>, data: &Data) -> Result<Home> {
        let target = self.machine.target;
        let align = data.align.max(self.machine.isa().symbol_alignment());
        if let Some(section) = &entry.attributes.section {
            let kind = self.kind_of_named(entry, data, section)?;
            let is_deferred = kind == StandardSection::UninitializedData;
            self.near_bytes += data.bytes;
            return Ok(Home { kind, bytes: data.bytes, align, is_far: false, is_deferred });
        }
        if entry.attributes.is_common && (data.constant || !data.is_zero(self.source)) {
            return Err(entry.unsupported("a `common` global that is constant, or does not start as zeros"));
        }
        let kind = kind_for(data, self.source);
        // Even an empty global has an address of its own.
        let bytes = data.bytes.max(1);
        let is_plain = data.pointers.is_empty();
        let is_near = !is_plain || self.near_bytes + bytes <= NEAR_BYTES;
        // Elsewhere the GOT reaches all.
        let is_far = !is_near && target.isa == Isa::X86_64 && target.format == Format::Elf;
        let is_deferred = match kind {
            _ if is_far || entry.attributes.is_common => true,
            StandardSection::UninitializedData => target.format == Format::Coff && coff::is_comdat(entry),
            _ => is_plain && self.held_bytes + bytes > HELD_BYTES,
        };
        if is_near {
            self.near_bytes += bytes;
        } else {
            self.all_is_near = false;
        }
        if !is_deferred && kind != StandardSection::UninitializedData {
            self.held_bytes += bytes;
        }
        Ok(Home { kind, bytes, align, is_far, is_deferred })
    }

    /// Some names of sections say what they hold.
    fn kind_of_named(&self, entry: &Entry<'_>, data: &Data, section: &str) -> Result<StandardSection> {
        let is_among = |names: &[&str]| {
            let mut rests = names.iter().filter_map(|name| section.strip_prefix(name));
            rests.any(|rest| rest.is_empty() || rest.starts_with(['.', '$']))
        };
        let is_special = match self.machine.target.format {
            Format::Elf => is_among(&[".tdata", ".tbss", ".note"]),
            Format::MachO => section.contains(",zerofill") || section.contains(",thread_local"),
            Format::Coff => is_among(&[".tls"]),
        };
        if is_special {
            return Err(entry.unsupported(format_args!("a global in the section `{}`", section.escape_debug())));
        }
        if self.machine.target.format == Format::Elf && is_among(&[".bss", ".sbss", ".lbss"]) {
            if !data.is_zero(self.source) {
                return Err(entry.unsupported("a global that does not start as zeros, in a section of zeros"));
            }
            return Ok(StandardSection::UninitializedData);
        }
        if data.bytes > limits::INITIALIZED_BYTES {
            return Err(entry.unsupported(format_args!("over {} bytes in a named section", limits::INITIALIZED_BYTES)));
        }
        Ok(if data.constant { StandardSection::ReadOnlyData } else { StandardSection::Data })
    }
}

/// Constant zeros are protected like any constant, unless that would make the file large.
fn kind_for(data: &Data, source: &[u8]) -> StandardSection {
    const PAGE: u64 = 4096;
    match (data.constant, data.pointers.is_empty()) {
        _ if (!data.constant || data.bytes > PAGE) && data.is_zero(source) => StandardSection::UninitializedData,
        (true, true) => StandardSection::ReadOnlyData,
        (true, false) => StandardSection::ReadOnlyDataWithRel,
        (false, _) => StandardSection::Data,
    }
}
