//! Signals. Their handler only writes the number to a pipe, and a thread does the rest.

use super::child;
use libc::{SIGCONT, SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGTSTP, c_int, sighandler_t};
use std::io::{self, Read};
use std::os::fd::IntoRawFd;
use std::sync::atomic::{AtomicBool, AtomicI32, Ordering::SeqCst};
use std::sync::{Mutex, PoisonError};
use std::time::{Duration, Instant};

static PIPE: AtomicI32 = AtomicI32::new(-1);
/// Whether Ctrl-Z came later than the last request to continue.
static STOP_WANTED: AtomicBool = AtomicBool::new(false);
/// How long Ctrl-Z has stopped us. It is locked during a stop, so nobody sees a stale sum.
static STOPPED_FOR: Mutex<Duration> = Mutex::new(Duration::ZERO);

extern "C" fn forward(signal: c_int) {
    if matches!(signal, SIGTSTP | SIGCONT) {
        STOP_WANTED.store(signal == SIGTSTP, SeqCst);
    }
    let number = signal as u8;
    // SAFETY: write may be called in a handler, the pipe is never closed, and the byte is live.
    unsafe { libc::write(PIPE.load(SeqCst), (&raw const number).cast(), 1) };
}

fn set_action(signal: c_int, handler: sighandler_t) {
    // SAFETY: all zeros is a valid sigaction, and the handler is the default or `forward`.
    unsafe {
        let mut action: libc::sigaction = std::mem::zeroed();
        action.sa_sigaction = handler;
        action.sa_flags = libc::SA_RESTART;
        libc::sigaction(signal, &raw const action, std::ptr::null_mut());
    }
}

fn catch(signal: c_int) {
    set_action(signal, forward as extern "C" fn(c_int) as sighandler_t);
}

fn is_ignored(signal: c_int) -> bool {
    // SAFETY: all zeros is a valid sigaction, and with no new action the call only reads the old.
    unsafe {
        let mut action: libc::sigaction = std::mem::zeroed();
        libc::sigaction(signal, std::ptr::null(), &raw mut action);
        action.sa_sigaction == libc::SIG_IGN
    }
}

/// Calls `handler` on a thread of its own, with whether the request is to end at once.
/// From now on Ctrl-Z stops our children too.
pub fn on_request_to_end(mut handler: impl FnMut(bool) + Send + 'static) -> io::Result<()> {
    let (mut reader, writer) = io::pipe()?;
    PIPE.store(writer.into_raw_fd(), SeqCst);
    std::thread::Builder::new().name("signals".into()).spawn(move || {
        let mut number = [0];
        while reader.read_exact(&mut number).is_ok() {
            match c_int::from(number[0]) {
                SIGTSTP => stop_until_continued(),
                SIGCONT => {}
                signal => handler(signal == SIGQUIT),
            }
        }
    })?;
    // A script's background jobs start with SIGINT and SIGQUIT ignored, yet it may send them those.
    [SIGINT, SIGQUIT, SIGTERM, SIGCONT].into_iter().for_each(catch);
    // `nohup` protects a run by having it ignore SIGHUP.
    [SIGHUP, SIGTSTP].into_iter().filter(|&signal| !is_ignored(signal)).for_each(catch);
    Ok(())
}

fn stop_until_continued() {
    let mut stopped_for = STOPPED_FOR.lock().unwrap_or_else(PoisonError::into_inner);
    let since = Instant::now();
    child::with_children_stopped(|| {
        set_action(SIGTSTP, libc::SIG_DFL);
        if STOP_WANTED.load(SeqCst) {
            // SAFETY: raise only reads its argument.
            unsafe { libc::raise(SIGTSTP) };
        }
        catch(SIGTSTP);
    });
    *stopped_for += since.elapsed();
}

/// The time on a clock that stands still during Ctrl-Z.
pub fn now_less_stops() -> Instant {
    let stopped_for = STOPPED_FOR.lock().unwrap_or_else(PoisonError::into_inner);
    Instant::now() - *stopped_for
}
