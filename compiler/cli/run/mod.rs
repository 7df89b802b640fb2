//! `memrefc run`: links a temporary executable, and starts it.

mod array;
mod call;
mod npy;
mod number;
mod records;

use std::io::{self, Read, Write};
use std::process::{Command, ExitCode, ExitStatus};

use tempfile::NamedTempFile;

use super::arguments::{Kind, Run};
use super::link::{self, Linker};
use super::{Job, files, signals};
use crate::diagnostics::ErrorKind;
use crate::error::Error;
use crate::lower::{Exchange, Role};
use crate::progress::Progress;
use call::Call;

pub(super) fn run(run: &Run, progress: &Progress) -> Result<ExitCode, Error> {
    for (number, output) in run.outputs.iter().enumerate() {
        let mut read = run.inputs.iter().chain([&run.source]);
        read.try_for_each(|input| files::refuse_same(output, input, "the input"))?;
        run.outputs[..number].iter().try_for_each(|other| files::refuse_same(output, other, "another output"))?;
    }
    let mut job = Job::new(&run.source, &run.flags, progress)?;
    if job.options.target.is_none() {
        job.options.cpu.get_or_insert_with(|| "native".into());
    }
    let exchange = if run.inputs.is_empty() && run.outputs.is_empty() { Exchange::IfNeeded } else { Exchange::Always };
    let role = Role::Executable { entry: run.flags.entry.clone(), exchange };
    let (call, arguments, image, linker) = job.compile(role, |pipeline| {
        if !link::is_host(&pipeline.machine) {
            let advice = "this machine cannot run that target's code: write an executable with --emit exe";
            return Err(Error::new(ErrorKind::Invalid, advice));
        }
        let ty = pipeline.interface.entry.clone().filter(|ty| exchange.happens_for(ty));
        let call = ty.map(|ty| Call { run, ty, index_bits: pipeline.machine.target.index_bits });
        let arguments = call.as_ref().map(Call::arguments).transpose()?;
        Ok((call, arguments, pipeline.image()?, Linker::new(&run.flags, &pipeline.machine)))
    })?;
    // The executable is deleted as soon as it has started, and itself deletes the file of arguments.
    let (mut child, file) = signals::defer(|| {
        let linked = progress.stage("link", || linker.link(&image, Kind::Exe, "program".as_ref()))?;
        job.report_timings();
        let file = arguments.as_deref().map(file_with).transpose().map_err(files::no_temporary_file)?;
        let mut command = Command::new(&linked.path);
        command.args(file.as_ref().map(NamedTempFile::path));
        end_with_parent(&mut command);
        Ok((command.spawn().map_err(|cause| Error::io("start the program", cause))?, file))
    })?;
    let status = child.wait().map_err(|cause| Error::io("wait for the program", cause))?;
    if let Some((call, mut file)) = call.zip(file).filter(|_| status.success()) {
        let mut appended = Vec::new();
        file.read_to_end(&mut appended).map_err(|cause| Error::io("read the results", cause))?;
        call.deliver(&appended)?;
    }
    Ok(pass_on(status, job.options.check_bounds))
}

/// Reading goes on after `contents`.
fn file_with(contents: &[u8]) -> io::Result<NamedTempFile> {
    let mut file = NamedTempFile::with_prefix("memrefc")?;
    file.write_all(contents).map(|()| file)
}

/// Whoever kills this process means to stop the program.
fn end_with_parent(command: &mut Command) {
    #[cfg(target_os = "linux")]
    // SAFETY: between `fork` and `exec` there is only this system call.
    unsafe {
        std::os::unix::process::CommandExt::pre_exec(command, || {
            libc::prctl(libc::PR_SET_PDEATHSIG, libc::SIGKILL);
            Ok(())
        });
    }
}

#[cfg_attr(not(unix), expect(unused_variables, reason = "only Unix has signals"))]
fn pass_on(status: ExitStatus, has_checks: bool) -> ExitCode {
    #[cfg(unix)]
    if let Some(signal) = std::os::unix::process::ExitStatusExt::signal(&status) {
        // The shell would blame memrefc itself.
        if [libc::SIGSEGV, libc::SIGBUS, libc::SIGILL, libc::SIGFPE].contains(&signal) {
            let advice = if has_checks { "" } else { ". --check-bounds may find the place" };
            super::report::note(format!("the compiled program crashed, with {status}{advice}"));
        }
        signals::end_with(signal);
    }
    status.code().and_then(|code| u8::try_from(code).ok()).map_or(ExitCode::FAILURE, ExitCode::from)
}
