//! Keeps a count's levels in a file: a checkpoint, or a temporary one for `--summary`.
//!
//! The search does not wait for the disk. One thread writes a level while the next is searched, and
//! another commits what has reached the disk.

use super::level_file::{self, Identity, LevelFile};
use super::ranks::agree;
use crate::Budget;
use crate::cli::output;
use crate::system::failure::{Failure, Outcome, refuse};
use crate::system::files;
use crate::text::units;
use std::fs::File;
use std::io;
use std::path::Path;
use std::sync::mpsc::{Sender, channel};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::thread::{Builder, JoinHandle};
use tiltbench_engine::search::Lease;
use tiltbench_engine::search::levels::{Cluster, Level, LevelLog, Stop};

/// A temporary log stays in memory up to this size.
const SPOOLED_BYTES: usize = 1 << 20;
/// A level of fewer blocks is written before a thread would have started.
const WORTH_A_THREAD: usize = 64;

/// What the threads share.
struct Shared {
    file: LevelFile,
    /// For a checkpoint: takes the length of the file after each level.
    commits: Option<Sender<u64>>,
    /// The first failure to write. The count goes on without its log.
    failure: Option<String>,
    name: String,
}

impl Shared {
    fn append(&mut self, level: &Level) {
        if self.failure.is_some() {
            return;
        }
        match (self.file.append(level), &self.commits) {
            // If the committer has failed, closing says so.
            (Ok(length), Some(commits)) => drop(commits.send(length)),
            (Ok(_), None) => {}
            (Err(error), _) => self.fail(&error),
        }
    }

    fn fail(&mut self, error: &io::Error) {
        let why = self.failure.get_or_insert(format!("cannot write {}: {error}", self.name));
        output::note(format_args!("{why}; the count goes on without it"));
    }
}

pub struct FileLog {
    shared: Arc<Mutex<Shared>>,
    writer: Option<JoinHandle<()>>,
    /// For a checkpoint: its committer, and another handle on the file.
    committer: Option<(JoinHandle<io::Result<()>>, File)>,
}

impl FileLog {
    fn new(file: LevelFile, name: String) -> Self {
        let shared = Shared { file, commits: None, failure: None, name };
        Self { shared: Arc::new(Mutex::new(shared)), writer: None, committer: None }
    }

    pub fn temporary() -> Self {
        let name = format!("a temporary file in {}", files::name_of(&std::env::temp_dir()));
        Self::new(LevelFile::bare(tempfile::spooled_tempfile(SPOOLED_BYTES)), name)
    }

    /// This process's checkpoint, which is made if there is none yet. No file changes unless those of
    /// all processes belong to this count.
    pub fn checkpoint(path: &Path, board: &str, cluster: Cluster) -> Outcome<Self> {
        let share = cluster.share();
        let ours = Identity { rank: share.index, ranks: share.of, board: board.into() };
        let earlier = agree(cluster, path.exists().then(|| open(path, &ours)).transpose())?;
        let [saved] = cluster.sum([earlier.as_ref().map_or(0, |file| file.levels() as u64)]);
        let missing =
            || Failure::file("resume from", path, "it is missing, and other ranks have theirs");
        agree(cluster, if saved > 0 && earlier.is_none() { Err(missing()) } else { Ok(()) })?;
        let start = || {
            let file = match earlier {
                Some(file) => file,
                None => {
                    files::save(path, level_file::empty(&ours)).and_then(|()| open(path, &ours))?
                }
            };
            let mut log = Self::new(file, files::name_of(path));
            log.start_committer(path).map_err(|error| Failure::file("write", path, error))?;
            Ok(log)
        };
        agree(cluster, start())
    }

    fn start_committer(&mut self, path: &Path) -> io::Result<()> {
        let (commits, lengths) = channel();
        let mut file = for_update(path)?;
        let spare = file.try_clone()?;
        let committer = Builder::new().spawn(move || {
            while let Ok(length) = lengths.recv() {
                let length = lengths.try_iter().last().unwrap_or(length);
                file.sync_data()?;
                level_file::commit(&mut file, length)?;
            }
            file.sync_data()
        })?;
        self.shared().commits = Some(commits);
        self.committer = Some((committer, spare));
        Ok(())
    }

    fn shared(&self) -> MutexGuard<'_, Shared> {
        self.shared.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn wait_for_writer(&mut self) {
        if let Some(writer) = self.writer.take() {
            writer.join().expect("the writer does not panic");
        }
    }

    /// Waits until all is on the disk, and says whether anything could not be written.
    pub fn close(mut self) -> Result<(), Stop> {
        self.wait_for_writer();
        self.shared().commits = None;
        let committed = self.committer.take().map(|it| it.0.join().expect("it does not panic"));
        let mut shared = self.shared();
        let late = committed
            .and_then(Result::err)
            .map(|error| format!("cannot write {}: {error}", shared.name));
        shared.failure.take().or(late).map_or(Ok(()), |why| Err(Stop::Failed(why)))
    }
}

impl LevelLog for FileLog {
    fn levels(&self) -> usize {
        self.shared().file.levels()
    }

    fn write(&mut self, number: usize, level: &Level) -> Result<(), Stop> {
        self.wait_for_writer();
        if number < self.levels() {
            // Another rank had saved less. What is overwritten must not count as committed.
            let length = self.shared().file.keep(number);
            if let Some((_, file)) = &mut self.committer
                && let Err(error) = level_file::commit(file, length).and_then(|()| file.sync_data())
            {
                self.shared().fail(&error);
            }
        }
        let is_large = level.keys().iter().map(Vec::len).sum::<usize>() >= WORTH_A_THREAD;
        self.writer = is_large.then(|| level.try_clone().ok()).flatten().and_then(|level| {
            let shared = Arc::clone(&self.shared);
            let append =
                move || shared.lock().unwrap_or_else(PoisonError::into_inner).append(&level);
            Builder::new().spawn(append).ok()
        });
        if self.writer.is_none() {
            self.shared().append(level);
        }
        Ok(())
    }

    fn read(&mut self, number: usize, lease: Lease) -> Result<Level, Stop> {
        self.wait_for_writer();
        let Shared { file, failure, name, .. } = &mut *self.shared();
        if let Some(why) = failure {
            return Err(Stop::Failed(why.clone()));
        }
        let unread = |error| Stop::Failed(format!("cannot resume from {name}: {error}"));
        file.read(number, lease).map_err(unread)?.ok_or(Stop::Budget(Budget::Memory))
    }
}

fn for_update(path: &Path) -> io::Result<File> {
    File::options().read(true).write(true).open(path)
}

fn open(path: &Path, ours: &Identity) -> Outcome<LevelFile> {
    let opened = for_update(path).and_then(LevelFile::open);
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
