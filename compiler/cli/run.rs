//! `memrefc run`: links a temporary executable, and starts it.

use std::process::{Command, ExitCode, ExitStatus};

use super::arguments::{Kind, Run};
use super::link::{self, Linker};
use super::{Job, signals};
use crate::diagnostics::ErrorKind;
use crate::error::Error;
use crate::lower::Role;
use crate::progress::Progress;

pub(super) fn run(run: &Run, progress: &Progress) -> Result<ExitCode, Error> {
    let mut job = Job::new(&run.source, &run.flags, progress)?;
    if job.options.target.is_none() {
        job.options.cpu.get_or_insert_with(|| "native".into());
    }
    let (image, linker) = job.compile(Role::Executable { entry: run.flags.entry.clone() }, |pipeline| {
        if !link::is_host(&pipeline.machine) {
            let advice = "this machine cannot run that target's code: write an executable with --emit exe";
            return Err(Error::new(ErrorKind::Invalid, advice));
        }
        Ok((pipeline.image()?, Linker::new(&run.flags, &pipeline.machine)))
    })?;
    // The executable is deleted as soon as it has started.
    let mut child = signals::defer(|| {
        let linked = progress.stage("link", || linker.link(&[image], Kind::Exe, "program".as_ref()))?;
        job.report_timings();
        let mut command = Command::new(&linked.path);
        end_with_parent(&mut command);
        command.spawn().map_err(|cause| Error::io("start the program", cause))
    })?;
    child.wait().map(pass_on).map_err(|cause| Error::io("wait for the program", cause))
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

fn pass_on(status: ExitStatus) -> ExitCode {
    #[cfg(unix)]
    if let Some(signal) = std::os::unix::process::ExitStatusExt::signal(&status) {
        signals::end_with(signal);
    }
    status.code().and_then(|code| u8::try_from(code).ok()).map_or(ExitCode::FAILURE, ExitCode::from)
}
