//! Compiles a file to one of the kinds of `--emit`.

use std::path::{Path, PathBuf};

use super::arguments::{Arguments, Kind, is_standard_stream};
use super::files::{self, Output};
use super::link::Linker;
use super::{Job, report, signals};
use crate::codegen::Listing;
use crate::diagnostics::ErrorKind;
use crate::error::Error;
use crate::lower::Role;
use crate::object::{Image, Purpose};
use crate::pipeline::Pipeline;
use crate::progress::Progress;
use crate::target::{Format, Target};
use crate::{archive, bindings};

/// All that is left to do is to write it.
enum Product<'s> {
    Object(Image<'s>),
    Bytes(Vec<u8>),
    Linked(Image<'s>, Linker),
}

pub(super) fn emit(source: &Path, arguments: &Arguments, progress: &Progress) -> Result<(), Error> {
    let (mut job, kind) = (Job::new(source, &arguments.flags, progress)?, arguments.emit);
    job.options.c_wrappers = arguments.header.is_some();
    job.options.explain |= kind == Kind::Schedule;
    job.options.print_ir = kind == Kind::Ir;
    job.options.optimize &= kind != Kind::Ir;
    let role = match kind {
        Kind::Exe if arguments.header.is_some() => {
            return Err(Error::new(ErrorKind::Invalid, "an executable exports nothing for --header to declare"));
        }
        Kind::Exe => Role::Executable { entry: job.flags.entry.clone() },
        _ => Role::Object,
    };
    let (path, product, header, warnings) = job.compile(role, |pipeline| {
        let Target { format, index_bits, .. } = pipeline.machine.target;
        let path = arguments.output.clone().unwrap_or_else(|| default_path(source, kind, format));
        files::refuse_same(&path, source, "the input")?;
        if let Some(header) = &arguments.header {
            files::refuse_same(header, source, "the input")?;
            files::refuse_same(header, &path, "the other output")?;
            if is_standard_stream(header) && is_standard_stream(&path) {
                return Err(Error::new(
                    ErrorKind::Invalid,
                    "the header and the other output would mix on standard output",
                ));
            }
        }
        let header = arguments.header.as_ref().map(|path| (path, bindings::header(&pipeline.interface, index_bits)));
        Ok((path, product(pipeline, arguments)?, header, pipeline.warnings()))
    })?;
    signals::defer(|| {
        let header = header.map(|(path, text)| Output::write(path, false, |to| to.write_all(text.as_bytes())));
        let header = header.transpose()?;
        let output = match product {
            Product::Object(image) => progress.stage("write", || Output::write(&path, false, |to| image.write_to(to))),
            Product::Bytes(bytes) => progress.stage("write", || Output::write(&path, false, |to| to.write_all(&bytes))),
            Product::Linked(image, linker) => progress.stage("link", || linker.link(image, kind, &path)),
        };
        [output?].into_iter().chain(header).try_for_each(Output::keep)
    })?;
    warnings.iter().for_each(report::message);
    job.report_timings();
    Ok(())
}

fn product<'s>(pipeline: &Pipeline<'s>, arguments: &Arguments) -> Result<Product<'s>, Error> {
    Ok(match arguments.emit {
        Kind::Obj => Product::Object(pipeline.image()?),
        Kind::Exe | Kind::Shared => {
            let purpose = if arguments.emit == Kind::Shared { Purpose::SharedLibrary } else { Purpose::Object };
            let linker = Linker::new(arguments.flags.linker.as_deref(), arguments.flags.parallel, &pipeline.machine);
            Product::Linked(pipeline.image_for(purpose)?, linker)
        }
        Kind::Static => Product::Bytes(archive::of([&*pipeline.object()?], pipeline.machine.target.format)?),
        Kind::Ir => Product::Bytes(pipeline.ir.clone().into()),
        Kind::Schedule => Product::Bytes(pipeline.explanation.schedules.clone().into()),
        Kind::Lir => Product::Bytes(pipeline.program.to_string().into()),
        Kind::Clif => Product::Bytes(listing(pipeline, Listing::Clif)?.into()),
        Kind::Asm => Product::Bytes(listing(pipeline, Listing::Asm)?.into()),
    })
}

fn listing(pipeline: &Pipeline<'_>, listing: Listing) -> Result<String, Error> {
    let codes = pipeline.back_end(Some(listing))?;
    let section = |(id, item): (_, &crate::lir::Item)| {
        Some(format!("; @{}\n{}\n", item.name.escape_debug(), codes[id].as_ref()?.listing))
    };
    Ok(pipeline.program.items.iter().filter_map(section).collect())
}

fn default_path(source: &Path, kind: Kind, format: Format) -> PathBuf {
    let extension = match (kind, format) {
        (Kind::Ir | Kind::Schedule | Kind::Lir | Kind::Clif | Kind::Asm, _) => return "-".into(),
        (Kind::Obj, _) => ".o",
        (Kind::Static, _) => ".a",
        (Kind::Exe, Format::Coff) => ".exe",
        (Kind::Exe, _) => "",
        (Kind::Shared, Format::Elf) => ".so",
        (Kind::Shared, Format::MachO) => ".dylib",
        (Kind::Shared, Format::Coff) => ".dll",
    };
    let mut name = source.file_stem().filter(|_| !is_standard_stream(source)).unwrap_or("a".as_ref()).to_owned();
    name.push(extension);
    name.into()
}
