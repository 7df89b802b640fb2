//! All that the command says on standard error. If that is closed, there is no one to tell.

use std::io::{IsTerminal, Write, stderr};
use std::sync::mpsc::{RecvTimeoutError, channel};
use std::time::{Duration, Instant};

use clap::builder::styling::AnsiColor;

use crate::error::Message;
use crate::progress::Progress;

pub(super) fn message(message: &Message) {
    let color = match message.severity {
        "error" => AnsiColor::Red,
        "warning" => AnsiColor::Yellow,
        _ => AnsiColor::Cyan,
    };
    let style = color.on_default().bold();
    let _ = writeln!(anstream::stderr(), "{}", message.labelled(format_args!("{style}{}{style:#}", message.severity)));
}

pub(super) fn warning(text: String) {
    message(&Message { severity: "warning", text, location: None });
}

pub(super) fn timings(progress: &Progress) {
    let mut rows = progress.timings();
    rows.push(("total", rows.iter().map(|&(_, time)| time).sum()));
    for (name, time) in rows {
        let _ = writeln!(stderr(), "{name:<12}{:>10.2} ms", time.as_secs_f64() * 1e3);
    }
    #[cfg(unix)]
    let _ = writeln!(stderr(), "{:<12}{:>10.2} MB", "peak memory", peak_bytes() as f64 / 1e6);
}

#[cfg(unix)]
fn peak_bytes() -> i64 {
    // SAFETY: `rusage` is plain numbers, and the call only fills it in.
    let usage = unsafe {
        let mut usage = std::mem::zeroed();
        libc::getrusage(libc::RUSAGE_SELF, &mut usage);
        usage
    };
    usage.ru_maxrss * if cfg!(target_os = "macos") { 1 } else { 1024 }
}

/// If `work` takes over a second, a terminal shows how far it has come.
pub(super) fn while_showing<T>(progress: &Progress, file: &str, work: impl FnOnce() -> T) -> T {
    const PATIENCE: Duration = Duration::from_secs(1);
    const REFRESH: Duration = Duration::from_millis(100);
    const ERASE_LINE: &str = "\r\x1b[K";
    if !stderr().is_terminal() || std::env::var_os("TERM").is_some_and(|name| name == "dumb") {
        return work();
    }
    let (start, (working, finished)) = (Instant::now(), channel::<()>());
    let name = file.rsplit(std::path::is_separator).next().unwrap_or(file);
    std::thread::scope(|scope| {
        scope.spawn(move || {
            let mut pause = PATIENCE;
            while finished.recv_timeout(pause) == Err(RecvTimeoutError::Timeout) {
                let seconds = start.elapsed().as_secs();
                let _ = write!(stderr(), "{ERASE_LINE}{name:.30}: {} ({seconds} s)", progress.describe());
                pause = REFRESH;
            }
            if pause == REFRESH {
                let _ = write!(stderr(), "{ERASE_LINE}");
            }
        });
        // Dropping it, even in a panic, ends the thread.
        let _working = working;
        work()
    })
}
