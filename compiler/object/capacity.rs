//! What Mach-O and COFF cannot hold. Their fields are short, and `object` would cut what is larger.

use object::write::StandardSection;
use rustc_hash::FxHashSet;

use super::coff;
use super::layout::Home;
use super::symbols::{Content, Entry};
use crate::codegen::Machine;
use crate::diagnostics::Result;
use crate::target::{Format, Isa};

/// The rest of 4 GiB is left to code and tables.
const DATA_BYTES: u64 = 4_000_000_000;

pub(super) struct Capacity<'p> {
    /// `None` for ELF.
    limits: Option<Limits>,
    format: Format,
    data_bytes: u64,
    /// Those beyond the few that any object has.
    sections: usize,
    sections_of_code: FxHashSet<&'p str>,
}

struct Limits {
    system: &'static str,
    /// A page. The loader aligns an image no further.
    alignment: u64,
    sections: usize,
}

impl<'p> Capacity<'p> {
    pub fn new(machine: &Machine) -> Self {
        let format = machine.target.format;
        let page = if machine.target.isa == Isa::Aarch64 { 16384 } else { 4096 };
        let limits = match format {
            Format::Elf => None,
            Format::MachO => Some(Limits { system: "macOS", alignment: page, sections: 240 }),
            Format::Coff => Some(Limits { system: "Windows", alignment: page, sections: 65_000 }),
        };
        Self { limits, format, data_bytes: 0, sections: 0, sections_of_code: FxHashSet::default() }
    }

    pub fn take(&mut self, entry: &Entry<'p>, home: Option<Home>) -> Result<()> {
        let Some(Limits { system, alignment, sections }) = self.limits else { return Ok(()) };
        let refuse = |what: String| Err(entry.unsupported(format_args!("{what} in an object for {system}")));
        let adds_section = match (entry.content, &entry.attributes.section) {
            (Content::Code(_), Some(section)) => self.sections_of_code.insert(section),
            (Content::Data(_), Some(_)) => true,
            _ => self.format == Format::Coff && coff::is_comdat(entry),
        };
        self.sections += usize::from(adds_section);
        if self.sections > sections {
            return refuse(format!("over {sections} sections"));
        }
        let Some(home) = home else { return Ok(()) };
        if home.align > alignment {
            return refuse(format!("an alignment over {alignment} bytes"));
        }
        let what = match (self.format, home.kind) {
            // In Mach-O, only the offsets in the file are short.
            (_, StandardSection::Text) | (Format::MachO, StandardSection::UninitializedData) => return Ok(()),
            (Format::MachO, _) => "data that is not zero",
            _ => "data",
        };
        self.data_bytes += home.bytes + home.align;
        if self.data_bytes > DATA_BYTES { refuse(format!("over {DATA_BYTES} bytes of {what}")) } else { Ok(()) }
    }
}
