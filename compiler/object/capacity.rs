//! What Mach-O and COFF cannot hold. Their fields have 32 bits, and `object` would cut what is larger.

use object::write::StandardSection;

use super::Writer;
use crate::diagnostics::{ErrorKind, Fault, Place, Result};
use crate::lir::Data;
use crate::target::Format;

/// The rest of 4 GiB is left to code and tables.
const DATA_BYTES: u64 = 4_000_000_000;

const COFF_ALIGNMENT: u64 = 8192;

impl Writer<'_> {
    /// Counts `data`, which is to go in a section of `kind`.
    pub(super) fn make_room(&mut self, data: &Data, kind: StandardSection, place: Option<Place>) -> Result<()> {
        let refuse = |what: String| Err(Fault::new(ErrorKind::Unsupported, place, format!("unsupported: {what}")));
        let what = match self.machine.target.format {
            Format::Elf => return Ok(()),
            // Only its offsets in the file are short.
            Format::MachO if kind == StandardSection::UninitializedData => return Ok(()),
            Format::MachO => "data that is not zero in an object for macOS",
            Format::Coff if data.align > COFF_ALIGNMENT => {
                return refuse(format!("an alignment over {COFF_ALIGNMENT} bytes in an object for Windows"));
            }
            Format::Coff => "data in an object for Windows",
        };
        self.data_bytes += data.bytes + data.align;
        if self.data_bytes > DATA_BYTES { refuse(format!("over {DATA_BYTES} bytes of {what}")) } else { Ok(()) }
    }
}
