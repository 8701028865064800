//! Signals, handled on a thread of their own.

use super::child;
use signal_hook::consts::{SIGCONT, SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGTSTP, SIGXFSZ};
use signal_hook::iterator::Signals;
use signal_hook::{flag, low_level};
use std::io;
use std::sync::atomic::{AtomicUsize, Ordering::SeqCst};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::{Duration, Instant};

/// How long Ctrl-Z has stopped us. It is locked during a stop, so nobody sees a stale sum.
static STOPPED_FOR: Mutex<Duration> = Mutex::new(Duration::ZERO);

/// Calls `handler` on a thread of its own, with the signal and whether it asks to end at once.
/// From now on Ctrl-Z stops our children too.
pub fn on_request_to_end(mut handler: impl FnMut(i32, bool) + Send + 'static) -> io::Result<()> {
    let mut signals = Signals::new([0; 0])?;
    let caught = signals.handle();
    // The iterator does not keep the order of a stop and a request to continue.
    let stop_wanted = Arc::new(AtomicUsize::new(0));
    let wanted = Arc::clone(&stop_wanted);
    std::thread::Builder::new().name("signals".into()).spawn(move || {
        for signal in signals.forever() {
            match signal {
                SIGTSTP => stop_until_continued(&wanted),
                _ => handler(signal, signal == SIGQUIT),
            }
        }
    })?;
    // A script's background jobs start with SIGINT and SIGQUIT ignored, yet it may send them those.
    [SIGINT, SIGQUIT, SIGTERM].into_iter().try_for_each(|signal| caught.add_signal(signal))?;
    // A write past `ulimit -f` then fails as on a full disk. Children do not inherit a handler.
    flag::register(SIGXFSZ, Arc::default())?;
    // `nohup` protects a run by having it ignore SIGHUP.
    if !is_ignored(SIGHUP) {
        caught.add_signal(SIGHUP)?;
    }
    if !is_ignored(SIGTSTP) {
        flag::register_usize(SIGCONT, Arc::clone(&stop_wanted), 0)?;
        flag::register_usize(SIGTSTP, stop_wanted, 1)?;
        caught.add_signal(SIGTSTP)?;
    }
    Ok(())
}

pub fn die_of(signal: Option<i32>) -> ! {
    let signal = signal.unwrap_or(SIGINT);
    // The first process of a container cannot be killed from inside it.
    if std::process::id() != 1 {
        let _ = low_level::emulate_default_handler(signal);
    }
    std::process::exit(128 + signal)
}

/// Returns a signal's action, after replacing it with what `change` makes of it, if anything.
fn swap_action(
    signal: i32,
    change: impl FnOnce(libc::sigaction) -> Option<libc::sigaction>,
) -> libc::sigaction {
    // SAFETY: all zeros is a valid sigaction, the pointers are to live ones, and the callers set
    // only the default handler or one that was set before.
    unsafe {
        let mut old = std::mem::zeroed();
        libc::sigaction(signal, std::ptr::null(), &raw mut old);
        if let Some(new) = change(old) {
            libc::sigaction(signal, &raw const new, std::ptr::null_mut());
        }
        old
    }
}

fn is_ignored(signal: i32) -> bool {
    swap_action(signal, |_| None).sa_sigaction == libc::SIG_IGN
}

/// signal-hook would raise SIGSTOP, which also stops a process that has no shell to continue it.
fn stop_until_continued(wanted: &AtomicUsize) {
    let mut stopped_for = STOPPED_FOR.lock().unwrap_or_else(PoisonError::into_inner);
    let since = Instant::now();
    child::with_children_stopped(|| {
        let ours = swap_action(SIGTSTP, |mut action| {
            action.sa_sigaction = libc::SIG_DFL;
            Some(action)
        });
        if wanted.load(SeqCst) == 1 {
            let _ = low_level::raise(SIGTSTP);
        }
        swap_action(SIGTSTP, |_| Some(ours));
    });
    *stopped_for += since.elapsed();
}

/// The time on a clock that stands still during Ctrl-Z.
pub fn now_less_stops() -> Instant {
    let stopped_for = STOPPED_FOR.lock().unwrap_or_else(PoisonError::into_inner);
    Instant::now() - *stopped_for
}
