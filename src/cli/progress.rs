//! The progress line. It appears only on a terminal, and only once a job has taken a while.

use indicatif::{ProgressBar, ProgressDrawTarget, ProgressStyle};
use std::io::IsTerminal;
use std::sync::mpsc::{RecvTimeoutError, channel};
use std::sync::{Mutex, PoisonError};
use std::time::Duration;

const DELAY: Duration = Duration::from_millis(400);
const REFRESH: Duration = Duration::from_millis(200);

static SHOWN: Mutex<Option<ProgressBar>> = Mutex::new(None);

fn shown() -> std::sync::MutexGuard<'static, Option<ProgressBar>> {
    SHOWN.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Takes the line off the screen while something else is written.
pub fn hidden<T>(write: impl FnOnce() -> T) -> T {
    let bar = shown().clone();
    match bar {
        Some(bar) => bar.suspend(write),
        None => write(),
    }
}

pub fn abandon() {
    if let Some(bar) = shown().take() {
        bar.finish_and_clear();
    }
}

/// How far a job is.
pub struct Status {
    /// From 0 to 1, if the whole is known.
    pub done: Option<f64>,
    pub message: String,
}

/// Runs `work`, and asks `status` a few times a second, so that the work need only keep counts.
/// `None` means that there is nothing to show just now.
pub fn during<T>(mut status: impl FnMut() -> Option<Status> + Send, work: impl FnOnce() -> T) -> T {
    if !std::io::stderr().is_terminal() {
        return work();
    }
    let (stop, stopped) = channel::<()>();
    let refresh = move || {
        let mut wait = DELAY;
        while stopped.recv_timeout(wait) == Err(RecvTimeoutError::Timeout) {
            wait = REFRESH;
            let Some(Status { done, message }) = status() else {
                abandon();
                continue;
            };
            let bar = shown().get_or_insert_with(|| new_bar(done.is_some())).clone();
            bar.set_position((done.unwrap_or(0.0) * 1000.0) as u64);
            bar.set_message(message);
        }
        abandon();
    };
    std::thread::scope(|scope| {
        let _stop_at_the_end = stop;
        // Without the thread there is only no progress line.
        let _ = std::thread::Builder::new().spawn_scoped(scope, refresh);
        work()
    })
}

fn new_bar(bounded: bool) -> ProgressBar {
    let template = if bounded {
        "{bar:30.cyan/blue} {percent:>3}% {wide_msg}"
    } else {
        "{spinner} {wide_msg}"
    };
    let style = ProgressStyle::with_template(template).expect("the template is valid");
    ProgressBar::with_draw_target(Some(1000), ProgressDrawTarget::stderr()).with_style(style)
}
