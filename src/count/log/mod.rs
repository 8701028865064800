//! Keeps a count's levels in a file: a checkpoint, or a temporary one for `--summary`.
//!
//! The search goes on while its levels are written. If the disk falls behind, they wait in memory
//! while there is plenty. After that the search waits, until its time limit or Ctrl-C.

mod level_file;
#[cfg(test)]
mod tests;
mod writer;

use super::Note;
use super::ranks::agree;
use crate::Budget;
use crate::system::failure::{Failure, Outcome, refuse};
use crate::system::files::{self, LockedFile};
use crate::text::units;
use level_file::{Identity, LevelFile};
use std::fs::File;
use std::path::Path;
use std::time::{Duration, Instant};
use tiltbench_engine::search::levels::{Cluster, Level, LevelLog, Stop};
use tiltbench_engine::search::{Lease, Resources};
use writer::{Progress, Writer};

/// A temporary log stays in memory up to this size.
const SPOOLED_BYTES: usize = 1 << 20;
/// A level of fewer blocks is written to a temporary log before a thread would have started.
const WORTH_A_THREAD: usize = 64;
/// A longer backlog would take more memory for its entries than for their states.
const MOST_WAITING: usize = 1024;
/// A wait of this length gets a note.
const LONG_WAIT: Duration = Duration::from_secs(5);
/// After Ctrl-C or the time limit, the backlog gets only so long.
const LAST_WAIT: Duration = Duration::from_secs(2);
/// How often a waiting count looks for those.
const POLL_INTERVAL: Duration = Duration::from_millis(50);

pub struct FileLog {
    writer: Writer,
    name: String,
    levels: usize,
    resources: Resources,
    /// For the file's index, which has an entry for each level.
    lease: Lease,
    is_checkpoint: bool,
    note: Note,
    has_noted_a_wait: bool,
    /// Why it takes no more levels: the file failed, or the count was stopped [`LAST_WAIT`] ago.
    ended: Option<Stop>,
}

impl FileLog {
    fn new(file: LevelFile, name: String, resources: &Resources, note: Note) -> Self {
        Self {
            levels: file.levels(),
            is_checkpoint: file.has_commits(),
            writer: Writer::new(file),
            name,
            resources: resources.clone(),
            lease: resources.lease(),
            note,
            has_noted_a_wait: false,
            ended: None,
        }
    }

    pub(super) fn temporary(folder: &Path, resources: &Resources, note: Note) -> Self {
        let name = format!("a temporary file in {}", files::name_of(folder));
        let file = LevelFile::bare(tempfile::spooled_tempfile_in(SPOOLED_BYTES, folder));
        Self::new(file, name, resources, note)
    }

    /// This process's checkpoint, which is made if there is none yet, and locked. No file changes
    /// unless those of all processes belong to this count.
    pub fn checkpoint(
        path: &Path,
        board: &str,
        cluster: Cluster,
        resources: &Resources,
        note: Note,
    ) -> Outcome<Self> {
        let share = cluster.share();
        let ours = Identity { rank: share.index, ranks: share.of, board: board.into() };
        let locked = agree(cluster, LockedFile::open(path))?;
        let read = || locked.handle()?.map(|file| open(file, path, &ours)).transpose();
        let earlier = agree(cluster, read())?;
        let [saved] = cluster.sum([earlier.as_ref().map_or(0, |file| file.levels() as u64)]);
        let missing =
            || Failure::file("resume from", path, "it is missing, and other ranks have theirs");
        agree(cluster, if saved > 0 && earlier.is_none() { Err(missing()) } else { Ok(()) })?;
        let create = || {
            locked.save(&level_file::empty(&ours))?;
            Ok(read()?.expect("it has been saved"))
        };
        let file = agree(cluster, earlier.map_or_else(create, Ok))?;
        Ok(Self::new(file, locked.name(), resources, note))
    }

    /// Waits for the writer. Returns false if the log has ended, by now or before.
    fn wait(&mut self, until: impl Fn(&Progress) -> bool) -> bool {
        let (start, mut deadline) = (Instant::now(), None);
        while self.ended.is_none() {
            let has_come = self.writer.wait(POLL_INTERVAL, &until);
            if let Some(error) = self.writer.error() {
                let why = format!("cannot write {}: {error}", self.name);
                (self.note)(format!("{why}; no more levels are saved"));
                self.ended = Some(Stop::Failed(why));
            } else if has_come {
                return true;
            } else if let Err(budget) = self.resources.check() {
                let is_late =
                    start.elapsed() > *deadline.get_or_insert(start.elapsed() + LAST_WAIT);
                self.ended = is_late.then_some(Stop::Budget(budget));
            } else if start.elapsed() > LONG_WAIT && !self.has_noted_a_wait {
                (self.note)(format!("the count is waiting for the disk of {}", self.name));
                self.has_noted_a_wait = true;
            }
        }
        self.writer.abandon();
        false
    }

    /// Waits until a checkpoint has all its levels, or says why it does not.
    pub(super) fn close(mut self) -> Result<(), Stop> {
        if self.is_checkpoint {
            self.writer.finish();
            self.wait(Progress::has_ended);
        }
        self.ended.map_or(Ok(()), Err)
    }

    fn pay_for_index(&mut self) -> Result<(), Budget> {
        let bytes = self.levels * level_file::INDEX_BYTES;
        self.lease.grow(bytes.saturating_sub(self.lease.bytes()))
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
        self.pay_for_index()?;

        // The next level may take several times the memory of this one, so the backlog leaves it room.
        let has_room = self.resources.used_bytes() <= self.resources.bytes() / 4;
        if !self.wait(|writer| has_room && writer.waiting() < MOST_WAITING || writer.is_idle()) {
            return Ok(());
        }
        let is_large = level.keys().iter().map(Vec::len).sum::<usize>() >= WORTH_A_THREAD;
        if !((self.is_checkpoint || is_large) && self.writer.start()) {
            if self.wait(Progress::is_idle) {
                self.writer
                    .change_file(|file| file.append(level).and_then(|()| file.commit_if_due(true)));
            }
        } else if let Ok(level) = level.try_clone() {
            self.writer.queue(level);
        } else {
            // A copy shares the level's blocks, so it costs nothing while the search waits for it.
            let mut copy = Level::new(level.states, Resources::unlimited().lease());
            for (kind, blocks) in level.keys().iter().enumerate() {
                copy.append(kind, blocks.iter().cloned())?;
            }
            self.writer.queue(copy);
            self.wait(Progress::is_idle);
        }
        Ok(())
    }

    fn read(&mut self, number: usize, lease: Lease) -> Result<Level, Stop> {
        self.wait(Progress::is_idle);
        self.ended.clone().map_or(Ok(()), Err)?;
        self.pay_for_index()?;
        let unread = |error| Stop::Failed(format!("cannot resume from {}: {error}", self.name));
        self.writer.file().read(number, lease).map_err(unread)?.ok_or(Stop::Budget(Budget::Memory))
    }
}

fn open(file: File, path: &Path, ours: &Identity) -> Outcome<LevelFile> {
    let (file, theirs) =
        LevelFile::open(file).map_err(|error| Failure::file("resume from", path, error))?;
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
