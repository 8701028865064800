//! A checkpoint's file, which one run at a time may use.
//!
//! The lock is on the file itself, so it holds under every name that the file has. The system
//! releases it when the process ends in any way.

use super::outputs::is_standard_output;
use super::paths::{name_of, resolve};
use super::saving::replace;
use crate::system::failure::{Failure, Outcome, refuse};
use crate::system::platform;
use same_file::Handle;
use std::fs::File;
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};
use tempfile::NamedTempFile;

const IN_USE: &str = "another run is using it";

pub struct LockedFile {
    path: PathBuf,
    /// The file, last, and before it those that it replaced and that a hard link still leads to.
    held: Mutex<Vec<File>>,
}

impl LockedFile {
    /// Locks the file, if it exists. Otherwise the first [`save`](Self::save) makes it.
    pub fn open(path: &Path) -> Outcome<Self> {
        if is_standard_output(path) || (path.exists() && !path.is_file()) {
            return refuse(format_args!(
                "a checkpoint needs a file, and {} is none",
                path.display()
            ));
        }
        let file = lock(path).map_err(|error| match platform::is_locked(&error) {
            true => Failure::file("lock", path, IN_USE),
            false => Failure::file("lock", path, error),
        })?;
        Ok(Self { path: path.into(), held: Vec::from_iter(file).into() })
    }

    pub fn name(&self) -> String {
        name_of(&self.path)
    }

    fn held(&self) -> MutexGuard<'_, Vec<File>> {
        self.held.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// The file, if there is one. It shares the lock: on Windows and on SMB shares, no other
    /// handle may use a locked file.
    pub fn handle(&self) -> Outcome<Option<File>> {
        let handle = self.held().last().map(File::try_clone).transpose();
        handle.map_err(|error| Failure::file("read", &self.path, error))
    }

    /// As [`save`](super::save). The new file is locked before it gets the name.
    pub fn save(&self, contents: &[u8]) -> Outcome {
        let mut held = self.held();
        let rename = |draft: NamedTempFile, target: &Path| {
            if held.is_empty() {
                return rename_unless_taken(draft, target);
            }
            // Windows replaces no file that is open.
            if cfg!(windows) {
                *held = vec![draft.as_file().try_clone()?];
            }
            Ok(draft.persist(target)?)
        };
        let saved = replace(&resolve(&self.path), contents, rename);
        let file = saved.map_err(|error| Failure::file("write", &self.path, error))?;
        held.retain(platform::has_a_name);
        held.push(file);
        Ok(())
    }
}

fn lock(path: &Path) -> io::Result<Option<File>> {
    loop {
        let file = match platform::open_locked(&mut File::options(), path) {
            Err(error) if error.kind() == ErrorKind::NotFound => return Ok(None),
            file => file?,
        };
        // Another run may have replaced the file between our opening and our locking it.
        if Handle::from_path(path)? == Handle::from_file(file.try_clone()?)? {
            return Ok(Some(file));
        }
    }
}

/// Of two runs that both found no file, only the first to save goes on.
fn rename_unless_taken(draft: NamedTempFile, target: &Path) -> io::Result<File> {
    draft.persist_noclobber(target).or_else(|refused| match refused.error.kind() {
        ErrorKind::AlreadyExists => Err(io::Error::other(IN_USE)),
        // Some file systems have only the rename that replaces.
        _ => Ok(refused.file.persist(target)?),
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn is_in_use<T>(outcome: Outcome<T>) -> bool {
        matches!(outcome, Err(Failure::Refused(message)) if message.contains(IN_USE))
    }

    #[test]
    fn of_two_runs_that_start_together_the_first_to_save_has_the_file() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("state");
        let [first, second] = [(); 2].map(|()| LockedFile::open(&path).unwrap());
        first.save(b"first").unwrap();
        assert!(is_in_use(second.save(b"second")));
        first.save(b"again").unwrap();
        assert!(is_in_use(LockedFile::open(&path)));
        assert_eq!(std::fs::read(&path).unwrap(), b"again");
    }

    #[cfg(unix)]
    #[test]
    fn a_hard_link_stays_locked_when_a_save_replaces_the_file() {
        let folder = tempfile::tempdir().unwrap();
        let [path, link] = ["state", "link"].map(|name| folder.path().join(name));
        let file = LockedFile::open(&path).unwrap();
        file.save(b"first").unwrap();
        std::fs::hard_link(&path, &link).unwrap();
        for _ in 0..5 {
            assert!(is_in_use(LockedFile::open(&link)));
            file.save(b"later").unwrap();
        }
        assert_eq!(file.held().len(), 2);
    }
}
