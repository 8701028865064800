//! Keeps a count's levels in a file: a checkpoint, or a temporary one for `--summary`.
//!
//! The search goes on while its levels are written. If the disk falls behind, they wait in memory
//! while there is plenty. After that the search waits, but only for a small share of its time. Then it
//! leaves the checkpoint as it is, and goes on without it.

mod level_file;
#[cfg(test)]
mod tests;
mod writer;

use super::ranks::agree;
use crate::Budget;
use crate::cli::output;
use crate::system::failure::{Failure, Outcome, refuse};
use crate::system::files;
use crate::text::units;
use level_file::{Identity, LevelFile};
use std::fs::File;
use std::path::Path;
use std::time::{Duration, Instant};
use tiltbench_engine::search::levels::{Cluster, Level, LevelLog, Stop};
use tiltbench_engine::search::{Budgets, Lease};
use writer::{Progress, Writer};

/// A temporary log stays in memory up to this size.
const SPOOLED_BYTES: usize = 1 << 20;
/// A level of fewer blocks is written to a temporary log before a thread would have started.
const WORTH_A_THREAD: usize = 64;
/// Even a short count waits so long for its checkpoint.
const LEAST_WAIT_LIMIT: Duration = Duration::from_secs(5);
/// After Ctrl-C or the time limit, the backlog gets only so long.
const LAST_WAIT: Duration = Duration::from_secs(2);
/// How often a waiting count looks for those.
const POLL_INTERVAL: Duration = Duration::from_millis(50);

/// How long a count that has run so long may wait for the disk, in all. A checkpoint may cost a tenth
/// of the time, and half of that is left for the writer's own work.
fn wait_limit_after(elapsed: Duration) -> Duration {
    (elapsed / 20).max(LEAST_WAIT_LIMIT)
}

/// Why a log takes no more levels.
enum Ended {
    TooSlow,
    /// The file failed, or the count had been stopped for [`LAST_WAIT`].
    By(Stop),
}

pub struct FileLog {
    writer: Writer,
    name: String,
    levels: usize,
    budgets: Budgets,
    is_checkpoint: bool,
    /// `None` if every level is needed again, however slow the disk is.
    wait_limit: Option<fn(Duration) -> Duration>,
    start: Instant,
    waited: Duration,
    ended: Option<Ended>,
}

impl FileLog {
    fn new(file: LevelFile, name: String, budgets: &Budgets) -> Self {
        Self {
            levels: file.levels(),
            is_checkpoint: file.has_commits(),
            writer: Writer::new(file),
            name,
            budgets: budgets.clone(),
            wait_limit: None,
            start: Instant::now(),
            waited: Duration::ZERO,
            ended: None,
        }
    }

    pub fn temporary(budgets: &Budgets) -> Self {
        let name = format!("a temporary file in {}", files::name_of(&std::env::temp_dir()));
        Self::new(LevelFile::bare(tempfile::spooled_tempfile(SPOOLED_BYTES)), name, budgets)
    }

    /// This process's checkpoint, which is made if there is none yet. No file changes unless those of
    /// all processes belong to this count.
    pub fn checkpoint(
        path: &Path,
        board: &str,
        cluster: Cluster,
        budgets: &Budgets,
    ) -> Outcome<Self> {
        let share = cluster.share();
        let ours = Identity { rank: share.index, ranks: share.of, board: board.into() };
        let earlier = agree(cluster, path.exists().then(|| open(path, &ours)).transpose())?;
        let [saved] = cluster.sum([earlier.as_ref().map_or(0, |file| file.levels() as u64)]);
        let missing =
            || Failure::file("resume from", path, "it is missing, and other ranks have theirs");
        agree(cluster, if saved > 0 && earlier.is_none() { Err(missing()) } else { Ok(()) })?;
        let create =
            || files::save(path, level_file::empty(&ours)).and_then(|()| open(path, &ours));
        let file = agree(cluster, earlier.map_or_else(create, Ok))?;
        Ok(Self::new(file, files::name_of(path), budgets))
    }

    /// For a count that will not read its new levels again.
    pub fn giving_up_if_slow(self) -> Self {
        Self { wait_limit: Some(wait_limit_after), ..self }
    }

    /// Waits for the writer. Returns false if the log has ended, by now or before.
    fn wait(&mut self, until: impl Fn(&Progress) -> bool) -> bool {
        let mut deadline = None;
        while self.ended.is_none() {
            let before = Instant::now();
            let has_come = self.writer.wait(POLL_INTERVAL, &until);
            self.waited += before.elapsed();
            let elapsed = self.start.elapsed();
            if let Some(error) = self.writer.error() {
                self.end(Ended::By(Stop::Failed(format!("cannot write {}: {error}", self.name))));
            } else if self.wait_limit.is_some_and(|limit| self.waited > limit(elapsed)) {
                self.end(Ended::TooSlow);
            } else if has_come {
                return true;
            } else if let Err(budget) = self.budgets.check()
                && elapsed > *deadline.get_or_insert(elapsed + LAST_WAIT)
            {
                self.end(Ended::By(Stop::Budget(budget)));
            }
        }
        false
    }

    fn end(&mut self, why: Ended) {
        self.writer.abandon();
        match &why {
            Ended::By(Stop::Failed(why)) => {
                output::note(format_args!("{why}; no more levels are saved"))
            }
            _ if self.is_checkpoint => output::note(format_args!(
                "the disk has kept the count waiting for {}, so no more levels are saved; {} still resumes from an earlier one",
                units::seconds(self.waited.as_secs_f64()),
                self.name
            )),
            _ => {}
        }
        self.ended = Some(why);
    }

    /// Gives a checkpoint's last levels what time is left, and says whether its file has failed.
    pub fn close(mut self) -> Result<(), Stop> {
        if self.is_checkpoint {
            self.writer.finish();
            self.wait(Progress::has_ended);
        }
        match self.ended {
            Some(Ended::By(failure @ Stop::Failed(_))) => Err(failure),
            _ => Ok(()),
        }
    }
}

impl LevelLog for FileLog {
    fn levels(&self) -> usize {
        self.levels
    }

    fn words(&self, number: usize) -> [usize; 2] {
        self.writer.file().words(number)
    }

    fn write(&mut self, number: usize, level: &Level) -> Result<(), Stop> {
        // Another rank had saved less.
        if number < self.levels && self.wait(Progress::is_idle) {
            self.writer.change_file(|file| file.keep(number));
        }
        self.levels = number + 1;

        // The next level may take several times the memory of this one, so the backlog leaves it room.
        let has_room = self.budgets.used_bytes() <= self.budgets.bytes() / 4;
        if !self.wait(|writer| has_room || writer.is_idle()) {
            return Ok(());
        }
        let is_large = level.keys().iter().map(Vec::len).sum::<usize>() >= WORTH_A_THREAD;
        let in_background = (self.is_checkpoint || is_large) && self.writer.start();
        if in_background && let Ok(level) = level.try_clone() {
            self.writer.queue(level);
        } else if self.wait(Progress::is_idle) {
            let before = Instant::now();
            self.writer
                .change_file(|file| file.append(level).and_then(|()| file.commit_if_due(true)));
            self.waited += before.elapsed();
        }
        Ok(())
    }

    fn read(&mut self, number: usize, lease: Lease) -> Result<Level, Stop> {
        self.wait(Progress::is_idle);
        if let Some(Ended::By(stop)) = &self.ended {
            return Err(stop.clone());
        }
        let unread = |error| Stop::Failed(format!("cannot resume from {}: {error}", self.name));
        self.writer.file().read(number, lease).map_err(unread)?.ok_or(Stop::Budget(Budget::Memory))
    }
}

fn open(path: &Path, ours: &Identity) -> Outcome<LevelFile> {
    let opened = File::options().read(true).write(true).open(path).and_then(LevelFile::open);
    let (file, theirs) = opened.map_err(|error| Failure::file("resume from", path, error))?;
    let whose = match theirs {
        Identity { board, .. } if board != ours.board => "another board".into(),
        Identity { ranks, .. } if ranks != ours.ranks => {
            format!("a count on {}", units::counted(ranks, "rank"))
        }
        Identity { rank, .. } if rank != ours.rank => format!("rank {rank}"),
        _ => return Ok(file),
    };
    refuse(format_args!(
        "{} is the checkpoint of {whose}\n  help: repeat that run's command, or name another file",
        files::name_of(path)
    ))
}
