//! While the compiled code runs, signals end this process as they would a program of its own.

use std::ffi::c_int;
use std::sync::OnceLock;

const FAULTS: [(c_int, &str); 4] =
    [(libc::SIGSEGV, "SIGSEGV"), (libc::SIGBUS, "SIGBUS"), (libc::SIGILL, "SIGILL"), (libc::SIGFPE, "SIGFPE")];

/// One for each fault. A handler may not allocate.
static NOTES: OnceLock<[String; 4]> = OnceLock::new();

/// A fault gets a note, since the shell would blame memrefc itself.
pub(super) fn as_a_program<T>(has_checks: bool, work: impl FnOnce() -> T) -> T {
    let advice = if has_checks { "" } else { ". --check-bounds may find the place" };
    let note = |(signal, name)| format!("note: the compiled program crashed, with signal: {signal} ({name}){advice}\n");
    NOTES.get_or_init(|| FAULTS.map(note));
    use_spare_stack();
    let faults = FAULTS.map(|(signal, _)| (signal, replace(signal, &action(explain as *const () as _))));
    // Rust ignores it.
    let pipe = (libc::SIGPIPE, replace(libc::SIGPIPE, &action(libc::SIG_DFL)));
    let outcome = work();
    faults.into_iter().chain([pipe]).for_each(|(signal, before)| _ = replace(signal, &before));
    outcome
}

extern "C" fn explain(signal: c_int) {
    let notes = FAULTS.iter().zip(NOTES.get().into_iter().flatten());
    for (_, note) in notes.filter(|((fault, _), _)| *fault == signal) {
        // SAFETY: a handler may make this call, which only reads the note.
        unsafe { libc::write(libc::STDERR_FILENO, note.as_ptr().cast(), note.len()) };
    }
    crate::cli::signals::end_with(signal);
}

/// The fault may be that the stack is full.
fn use_spare_stack() {
    const BYTES: usize = 256 << 10;
    let stack = libc::stack_t { ss_sp: vec![0_u8; BYTES].leak().as_mut_ptr().cast(), ss_flags: 0, ss_size: BYTES };
    // SAFETY: the memory is never freed.
    unsafe { libc::sigaltstack(&raw const stack, std::ptr::null_mut()) };
}

fn action(handler: libc::sighandler_t) -> libc::sigaction {
    // SAFETY: it is plain numbers, and zeros are an empty mask.
    let mut action: libc::sigaction = unsafe { std::mem::zeroed() };
    action.sa_sigaction = handler;
    action.sa_flags = libc::SA_ONSTACK;
    action
}

fn replace(signal: c_int, new: &libc::sigaction) -> libc::sigaction {
    let mut before = action(libc::SIG_DFL);
    // SAFETY: our only handler writes a note and ends the process.
    unsafe { libc::sigaction(signal, new, &raw mut before) };
    before
}
