//! Writes the file, making the bytes of each global only as their turn comes.
//!
//! `object` wants a slice for each section. Sections of weights get overlapping slices of zeros that nothing ever
//! reads, and their recipes run when that slice arrives at the output.

use std::io::{self, BufWriter, Read, Write};
use std::sync::Arc;

use memmap2::MmapMut;
use object::write::{Object, SectionId};
use rustc_hash::FxHashMap;

use crate::lir::Data;

/// A finished object file. Its weights are still hex digits in the source.
pub(crate) struct Image<'s> {
    object: Object<'static>,
    plans: Vec<(SectionId, Plan)>,
    source: &'s [u8],
}

/// What a section is to hold.
#[derive(Default)]
pub(super) struct Plan {
    /// Each at its offset, in order.
    globals: Vec<(u64, Arc<Data>)>,
    bytes: u64,
    align: u64,
}

impl Plan {
    /// Gives the offset of the `bytes` that `data` gets.
    pub fn append(&mut self, data: &Arc<Data>, bytes: u64, align: u64) -> u64 {
        let offset = self.bytes.next_multiple_of(align);
        (self.bytes, self.align) = (offset + bytes, self.align.max(align));
        self.globals.push((offset, data.clone()));
        offset
    }

    fn write(&self, source: &[u8], output: &mut impl Write) -> io::Result<()> {
        let pad = |output: &mut _, bytes| io::copy(&mut io::repeat(0).take(bytes), output).map(drop);
        let mut written = 0;
        for (offset, data) in &self.globals {
            pad(output, offset - written)?;
            data.each_piece(source, |piece| output.write_all(piece))?;
            written = offset + data.bytes;
        }
        pad(output, self.bytes - written)
    }
}

impl<'s> Image<'s> {
    pub(super) fn new(object: Object<'static>, plans: FxHashMap<SectionId, Plan>, source: &'s [u8]) -> Self {
        Self { object, plans: plans.into_iter().collect(), source }
    }

    pub fn write_to(self, output: &mut dyn Write) -> io::Result<()> {
        let (plans, source) = (&self.plans, self.source);
        let longest = plans.iter().map(|(_, plan)| plan.bytes as usize).max().unwrap_or(0);
        // An allocator might clear its memory, and so touch it.
        let zeros = MmapMut::map_anon(plans.len() + longest)?;
        let mut object: Object<'_> = self.object;
        for (number, (section, plan)) in plans.iter().enumerate() {
            object.set_section_data(*section, &zeros[number..][..plan.bytes as usize], plan.align);
        }
        let file = BufWriter::with_capacity(1 << 16, output);
        let mut output = Output { plans, zeros: &zeros, source, file, planned: 0 };
        object.write_stream(&mut output).map_err(|error| match error.downcast::<io::Error>() {
            Ok(error) => *error,
            Err(error) => io::Error::other(error.to_string()),
        })?;
        if output.planned != plans.len() {
            return Err(io::Error::other("internal error: a section of data was not filled in"));
        }
        output.flush()
    }
}

struct Output<'i, W: Write> {
    plans: &'i [(SectionId, Plan)],
    /// The slice that stands in for a plan starts as far into them as the plan's number.
    zeros: &'i [u8],
    source: &'i [u8],
    file: BufWriter<W>,
    /// How many plans have been carried out.
    planned: usize,
}

impl<W: Write> Write for Output<'_, W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let number = bytes.as_ptr().addr().wrapping_sub(self.zeros.as_ptr().addr());
        match self.plans.get(number).filter(|(_, plan)| plan.bytes == bytes.len() as u64) {
            Some((_, plan)) => {
                self.planned += 1;
                plan.write(self.source, &mut self.file)?;
            }
            None => self.file.write_all(bytes)?,
        }
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        self.file.flush()
    }
}
