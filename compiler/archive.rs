//! Static libraries.

use std::io::Cursor;

use ar_archive_writer::{ArchiveKind, DEFAULT_OBJECT_READER, NewArchiveMember, write_archive_to_stream};

use crate::error::Error;
use crate::target::Format;

pub(crate) fn of<'a>(objects: impl IntoIterator<Item = &'a [u8]>, format: Format) -> Result<Vec<u8>, Error> {
    let kind = match format {
        Format::Elf => ArchiveKind::Gnu,
        Format::MachO => ArchiveKind::Darwin,
        Format::Coff => ArchiveKind::Coff,
    };
    let member = |(number, object)| NewArchiveMember::new(object, &DEFAULT_OBJECT_READER, format!("module{number}.o"));
    let (members, mut archive): (Vec<_>, _) =
        (objects.into_iter().enumerate().map(member).collect(), Cursor::default());
    write_archive_to_stream(&mut archive, &members, kind, false, Some(false))
        .map_err(|cause| Error::io("lay out the library", cause))?;
    Ok(archive.into_inner())
}
