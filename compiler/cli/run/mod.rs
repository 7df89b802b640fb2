//! `memrefc run`: loads a function into this process, and calls it.

mod array;
mod call;
#[cfg(unix)]
mod crash;
mod exit;
mod npy;
mod number;
mod values;

use std::mem::ManuallyDrop;

use super::arguments::Run;
use super::{Job, files};
use crate::error::Error;
use crate::loaded;
use crate::lower::{Layouts, Role, packed_name};
use crate::progress::Progress;
use call::{Call, PackedWrapper};

pub(super) fn run(run: &Run, progress: &Progress) -> Result<(), Error> {
    for (number, output) in run.outputs.iter().enumerate() {
        let mut read = run.inputs.iter().chain([&run.source]);
        read.try_for_each(|input| files::refuse_same(output, input, "the input"))?;
        run.outputs[..number].iter().try_for_each(|other| files::refuse_same(output, other, "another output"))?;
    }
    let mut job = Job::new(&run.source, &run.flags, progress)?;
    if job.options.target.is_none() {
        job.options.cpu.get_or_insert_with(|| "native".into());
    }
    job.options.shared_libraries.clone_from(&run.shared_libs);
    // SAFETY: here and below, the user has asked for this code to be run.
    let mut libraries = unsafe { loaded::libraries(&job.options) }?;
    libraries.replace("exit", exit::exit as *const ());
    let (call, mapping) = job.compile(Role::Run { entry: run.flags.entry.clone() }, |pipeline| {
        let ty = pipeline.interface.entry.clone().expect("lowering has found the entry");
        let call = Call::new(run, ty, Layouts(pipeline.machine.target))?;
        // Threads that the program starts may outlast the call.
        Ok((call, ManuallyDrop::new(pipeline.mapping(&libraries)?)))
    })?;
    job.report_timings();
    // SAFETY: that is its type.
    let wrapper: PackedWrapper = unsafe { std::mem::transmute(mapping.export(&packed_name(&run.flags.entry))) };
    let program = || {
        // SAFETY: as above.
        let arrays = unsafe {
            mapping.construct();
            call.make(wrapper)
        };
        mapping.destruct();
        exit::flush();
        arrays
    };
    #[cfg(unix)]
    let program = || crash::as_a_program(job.options.check_bounds, program);
    call.deliver(&exit::unless_returned(call.early_exit(), program)?)
}
