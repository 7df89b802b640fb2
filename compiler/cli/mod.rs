//! The command.

mod arguments;
mod emit;
mod files;
mod jobserver;
mod library;
mod link;
mod report;
mod run;
mod signals;

use std::ffi::OsString;
use std::path::Path;

use clap::CommandFactory;

pub use library::write_shared_library;

use crate::error::Error;
use crate::lower::Role;
use crate::options::Options;
use crate::pipeline::{self, Pipeline};
use crate::progress::Progress;
use crate::{codegen, threads};
use arguments::{Arguments, Command, Flags};

/// The `memrefc` command, which gives its exit status or itself ends the process. The first argument is its name.
#[doc(hidden)]
pub fn command_line(arguments: impl IntoIterator<Item = OsString>) -> u8 {
    let (arguments, progress) = (Arguments::of(arguments), Progress::default());
    let outcome = Error::instead_of_panic(|| match (&arguments.command, &arguments.source) {
        (Some(Command::Run(run)), _) => run::run(run, &progress),
        (None, Some(source)) => emit::emit(source, &arguments, &progress),
        (None, None) => files::print(&listing(&arguments)),
    });
    outcome.inspect_err(|error| report::message(&error.report)).is_err().into()
}

fn listing(arguments: &Arguments) -> Vec<u8> {
    if let Some(shell) = arguments.completions {
        let mut script = Vec::new();
        clap_complete::generate(shell, &mut Arguments::command(), "memrefc", &mut script);
        return script;
    }
    if arguments.list_targets {
        return codegen::list_targets().into();
    }
    pipeline::op_names().iter().flat_map(|name| [name, "\n"]).collect::<String>().into()
}

/// A source, and how the flags say to compile it.
struct Job<'a> {
    source: files::Source,
    options: Options,
    flags: &'a Flags,
    progress: &'a Progress,
}

impl<'a> Job<'a> {
    fn new(path: &Path, flags: &'a Flags, progress: &'a Progress) -> Result<Self, Error> {
        let source = progress.stage("read", || files::read(path))?;
        let options = flags.options(path);
        // It is valid MLIR, but more often all that a failed tool has left.
        if source.is_empty() {
            report::warning(format!("`{}` is empty", options.file_name));
        }
        Ok(Self { source, options, flags, progress })
    }

    /// Takes the source as far as `lir`, and leaves the rest to `finish`.
    fn compile<'j, T: Send>(
        &'j self,
        role: Role,
        finish: impl FnOnce(&Pipeline<'j>) -> Result<T, Error> + Send,
    ) -> Result<T, Error> {
        let is_last_step = !role.is_loaded();
        let compile = || {
            let pipeline = Pipeline::start(&self.source, &self.options, role, self.progress)?;
            let remarks = if self.flags.remarks { pipeline.remarks() } else { Vec::new() };
            let finished = finish(&pipeline)?;
            if is_last_step {
                // The process ends sooner than it could free all this.
                std::mem::forget(pipeline);
            }
            Ok((finished, remarks))
        };
        let (finished, remarks) = report::while_showing(self.progress, &self.options.file_name, || {
            jobserver::with_threads(self.options.threads, &self.source, |granted| {
                threads::run(granted.try_into().ok(), &self.source, compile)
            })
        })?;
        remarks.iter().for_each(report::message);
        Ok(finished)
    }

    fn report_timings(&self) {
        if self.flags.timings {
            report::timings(self.progress);
        }
    }
}
