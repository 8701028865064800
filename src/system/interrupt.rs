//! Ctrl-C and requests to terminate.

use super::platform;
use std::collections::BTreeMap;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::sync::{Mutex, MutexGuard, OnceLock, PoisonError};
use std::time::{Duration, Instant};

type Cleanups = BTreeMap<u64, Box<dyn FnOnce() + Send>>;

/// The handler holds this lock until the process is gone.
static CLEANUPS: Mutex<Cleanups> = Mutex::new(BTreeMap::new());
static WIND_DOWN: AtomicBool = AtomicBool::new(false);
static WIND_DOWN_LIMIT: OnceLock<Duration> = OnceLock::new();
pub(super) static REQUESTED: AtomicBool = AtomicBool::new(false);

pub const STATUS: u8 = 130;
/// A signal this soon after the first is the same request: `timeout` sends one to its child, and
/// one to its whole group.
const ECHO: Duration = Duration::from_millis(500);

fn lock() -> MutexGuard<'static, Cleanups> {
    CLEANUPS.lock().unwrap_or_else(PoisonError::into_inner)
}

/// `farewell` runs after the cleanups, just before the process ends.
pub fn install(farewell: fn()) {
    let end = move || {
        let mut cleanups = lock();
        std::mem::take(&mut *cleanups).into_values().rev().for_each(|cleanup| cleanup());
        farewell();
        std::process::exit(STATUS.into());
    };
    let mut first_request = None;
    // Without a handler the signal still ends the process, only less tidily.
    let _ = platform::on_request_to_end(move |at_once| {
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
