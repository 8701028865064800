//! Ending from outside the command's own flow: on Ctrl-C or another signal, or because a blocked
//! pipe keeps it past its time limit.

use super::platform;
use std::collections::BTreeMap;
use std::sync::atomic::{AtomicBool, AtomicU64, AtomicUsize, Ordering::Relaxed};
use std::sync::{Mutex, MutexGuard, OnceLock, PoisonError};
use std::time::{Duration, Instant};

type Cleanups = BTreeMap<u64, Box<dyn FnOnce() + Send>>;

/// The handler holds this lock until the process is gone.
static CLEANUPS: Mutex<Cleanups> = Mutex::new(BTreeMap::new());
static WIND_DOWN: AtomicBool = AtomicBool::new(false);
static WIND_DOWN_LIMIT: OnceLock<Duration> = OnceLock::new();
pub(super) static REQUESTED: AtomicBool = AtomicBool::new(false);

/// The first signal that came.
static SIGNAL: OnceLock<i32> = OnceLock::new();
/// How many threads are in a read or a write that may block.
static BLOCKED: AtomicUsize = AtomicUsize::new(0);
/// A signal this soon after the first is the same request: `timeout` sends one to its child, and
/// one to its whole group.
const ECHO: Duration = Duration::from_millis(500);

fn lock() -> MutexGuard<'static, Cleanups> {
    CLEANUPS.lock().unwrap_or_else(PoisonError::into_inner)
}

/// `farewell` runs after the cleanups, just before the process ends.
pub fn install(farewell: fn()) {
    let end = move || {
        let _cleaned = clean_up();
        briefly(farewell);
        die();
    };
    let mut first_request = None;
    // Without a handler the signal still ends the process, only less tidily.
    let _ = platform::on_request_to_end(move |signal, at_once| {
        SIGNAL.get_or_init(|| signal);
        REQUESTED.store(true, Relaxed);
        let is_first = first_request.get_or_insert_with(Instant::now).elapsed() < ECHO;
        if at_once || !is_first || !WIND_DOWN.load(Relaxed) {
            end();
        } else if let Some(&limit) = WIND_DOWN_LIMIT.get() {
            // This thread must stay free for the next signal.
            let timer = std::thread::Builder::new().spawn(move || {
                std::thread::sleep(limit);
                end();
            });
            if timer.is_err() {
                end();
            }
        }
    });
}

fn clean_up() -> MutexGuard<'static, Cleanups> {
    let mut cleanups = lock();
    std::mem::take(&mut *cleanups).into_values().rev().for_each(|cleanup| cleanup());
    cleanups
}

/// Runs a last message, but does not wait for it if standard error is blocked.
fn briefly(farewell: fn()) {
    let (done, ended) = std::sync::mpsc::channel::<()>();
    let _ = std::thread::Builder::new().spawn(move || {
        farewell();
        drop(done);
    });
    let _ = ended.recv_timeout(Duration::from_millis(500));
}

/// Ends the process by the signal that came. A shell stops its loop or script only for that, and
/// not for an exit status.
pub fn die() -> ! {
    platform::die_of(SIGNAL.get().copied())
}

/// Runs a read or a write that the other end of a pipe can hold up for ever.
pub fn may_block<T>(action: impl FnOnce() -> T) -> T {
    BLOCKED.fetch_add(1, Relaxed);
    let result = action();
    BLOCKED.fetch_sub(1, Relaxed);
    result
}

/// Exits with `status` if, once `limit` has passed, the command spends half a second in
/// [`may_block`]. Everywhere else it looks at the clock itself, and so can say what it knows.
pub fn exit_if_blocked_after(limit: Duration, status: u8, farewell: fn()) {
    const LOOK_EVERY: Duration = Duration::from_millis(25);
    let watch = move || {
        std::thread::sleep(limit);
        let looks = std::iter::repeat_with(|| {
            std::thread::sleep(LOOK_EVERY);
            BLOCKED.load(Relaxed)
        });
        looks.filter(|&threads| threads > 0).nth(20);
        let _cleaned = clean_up();
        briefly(farewell);
        std::process::exit(status.into());
    };
    // Where the system refuses the thread, only a blocked pipe can outlast the limit.
    let _ = std::thread::Builder::new().spawn(watch);
}

/// From now on, the first interrupt only sets [`requested`].
pub fn wind_down_first() {
    WIND_DOWN.store(true, Relaxed);
}

/// As [`wind_down_first`], for a command that may be stuck in a write: it gets only so long.
pub fn wind_down_within(limit: Duration) {
    WIND_DOWN_LIMIT.get_or_init(|| limit);
    wind_down_first();
}

pub fn requested() -> bool {
    REQUESTED.load(Relaxed)
}

/// Runs something that an interrupt must not leave half done.
pub fn uninterrupted<T>(action: impl FnOnce() -> T) -> T {
    let _held = lock();
    action()
}

/// Keeps a command from reporting what a running handler's cleanup did to it.
pub fn let_handler_finish() {
    drop(lock());
}

/// A cleanup that an interrupt runs, for as long as this lives.
pub struct Guard(u64);

/// Creates something together with its cleanup, so that no interrupt falls between the two.
pub fn guarded<T, E, C>(create: impl FnOnce() -> Result<(T, C), E>) -> Result<(T, Guard), E>
where
    C: FnOnce() + Send + 'static,
{
    static NEXT: AtomicU64 = AtomicU64::new(0);
    let mut cleanups = lock();
    let (created, cleanup) = create()?;
    let number = NEXT.fetch_add(1, Relaxed);
    cleanups.insert(number, Box::new(cleanup));
    Ok((created, Guard(number)))
}

impl Drop for Guard {
    fn drop(&mut self) {
        lock().remove(&self.0);
    }
}
