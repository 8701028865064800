//! Writes a count's levels to their file on a thread of its own, and commits them now and then.

use super::level_file::{COMMIT_INTERVAL, LevelFile};
use crate::system::interrupt;
use std::collections::VecDeque;
use std::io;
use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};
use std::time::Duration;
use tiltbench_engine::search::levels::Level;

/// How far the writer is.
#[derive(Default)]
pub struct Progress {
    /// The levels that wait for their turn.
    backlog: VecDeque<Level>,
    is_writing: bool,
    takes_no_more: bool,
    has_ended: bool,
    /// Why it ended early.
    error: Option<String>,
}

impl Progress {
    /// Whether it holds no level in memory.
    pub fn is_idle(&self) -> bool {
        self.backlog.is_empty() && !self.is_writing
    }

    pub fn waiting(&self) -> usize {
        self.backlog.len()
    }

    /// Whether it has committed all that it ever will.
    pub fn has_ended(&self) -> bool {
        self.has_ended
    }
}

struct Shared {
    file: Mutex<LevelFile>,
    progress: Mutex<Progress>,
    changed: Condvar,
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Shared {
    fn update(&self, change: impl FnOnce(&mut Progress)) {
        change(&mut lock(&self.progress));
        self.changed.notify_all();
    }

    fn wait(&self, limit: Duration, until: impl Fn(&Progress) -> bool) -> MutexGuard<'_, Progress> {
        let waited = self.changed.wait_timeout_while(lock(&self.progress), limit, |it| !until(it));
        waited.unwrap_or_else(PoisonError::into_inner).0
    }

    fn write_all(&self) -> io::Result<()> {
        loop {
            let has_news = |it: &Progress| !it.backlog.is_empty() || it.takes_no_more;
            let mut progress = self.wait(COMMIT_INTERVAL, has_news);
            let level = progress.backlog.pop_front();
            progress.is_writing = level.is_some();
            let is_done = level.is_none() && progress.takes_no_more;
            drop(progress);

            let mut file = lock(&self.file);
            if is_done {
                return file.finish();
            }
            if let Some(level) = level {
                // On a full disk, the levels before it still count.
                file.append(&level).inspect_err(|_| drop(file.finish()))?;
                drop(level);
                self.update(|it| it.is_writing = false);
            }
            let has_backlog = !lock(&self.progress).backlog.is_empty();
            file.commit_if_due(has_backlog)?;
        }
    }

    fn end(&self, outcome: io::Result<()>) {
        let error = outcome.err().map(|error| error.to_string());
        self.update(|it| {
            let error = it.error.take().or(error);
            *it = Progress { takes_no_more: true, has_ended: true, error, ..Progress::default() };
        });
    }
}

pub struct Writer {
    shared: Arc<Shared>,
    has_thread: bool,
}

impl Writer {
    pub fn new(file: LevelFile) -> Self {
        let shared =
            Shared { file: file.into(), progress: Mutex::default(), changed: Condvar::new() };
        Self { shared: Arc::new(shared), has_thread: false }
    }

    /// Starts the thread, if the system allows. Says whether there is one.
    pub fn start(&mut self) -> bool {
        let shared = Arc::clone(&self.shared);
        let work = move || shared.end(shared.write_all());
        self.has_thread = self.has_thread || std::thread::Builder::new().spawn(work).is_ok();
        self.has_thread
    }

    /// Hands a level to the thread.
    pub fn queue(&self, level: Level) {
        self.shared.update(|it| it.backlog.extend((!it.takes_no_more).then_some(level)));
    }

    /// For use on the calling thread, while the writer is idle. It may still be in a commit.
    pub fn file(&self) -> MutexGuard<'_, LevelFile> {
        interrupt::may_block(|| lock(&self.shared.file))
    }

    /// Changes the file on the calling thread, while the writer is idle.
    pub fn change_file(&self, change: impl FnOnce(&mut LevelFile) -> io::Result<()>) {
        if let Err(error) = change(&mut self.file()) {
            self.shared.end(Err(error));
        }
    }

    /// Waits for something, but no longer than the limit. Says whether it came.
    pub fn wait(&self, limit: Duration, until: impl Fn(&Progress) -> bool) -> bool {
        until(&self.shared.wait(limit, &until))
    }

    pub fn error(&self) -> Option<String> {
        lock(&self.shared.progress).error.clone()
    }

    /// Has it write its backlog, commit and end.
    pub fn finish(&self) {
        match self.has_thread {
            true => self.shared.update(|it| it.takes_no_more = true),
            false => self.shared.end(self.file().finish()),
        }
    }

    /// Frees the backlog. The thread commits what it has written, and ends.
    pub fn abandon(&self) {
        self.shared.update(|it| (it.backlog, it.takes_no_more) = (VecDeque::new(), true));
    }
}

impl Drop for Writer {
    fn drop(&mut self) {
        self.abandon();
    }
}
