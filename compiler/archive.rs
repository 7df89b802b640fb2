//! Static libraries.

use std::io::Cursor;

use ar_archive_writer::{ArchiveKind, DEFAULT_OBJECT_READER, NewArchiveMember, write_archive_to_stream};

use crate::error::Error;
use crate::object::Image;
use crate::target::Format;

/// A library whose one member is `image`.
pub(crate) fn of(image: &Image<'_>, format: Format) -> Result<Vec<u8>, Error> {
    let kind = match format {
        Format::Elf => ArchiveKind::Gnu,
        Format::MachO => ArchiveKind::Darwin,
        Format::Coff => ArchiveKind::Coff,
    };
    let (mut object, mut archive) = (Vec::new(), Cursor::new(Vec::new()));
    let failure = |cause| Error::io("lay out the library", cause);
    image.write_to(&mut object).map_err(failure)?;
    let member = NewArchiveMember::new(object, &DEFAULT_OBJECT_READER, "module.o".into());
    write_archive_to_stream(&mut archive, &[member], kind, false, Some(false)).map_err(failure)?;
    Ok(archive.into_inner())
}
