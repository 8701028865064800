//! Inputs, and outputs that are either whole or absent.

use super::failure::{Failure, Outcome, refuse};
use super::{interrupt, platform};
use crate::text::printable;
use same_file::Handle;
use std::fs::{self, File};
use std::io::{self, BufWriter, Read, Write};
use std::path::{Path, PathBuf};

/// The symbolic links in a row that Linux follows.
const MOST_LINKS: usize = 40;

/// An open input.
pub struct Input {
    pub name: String,
    pub bytes: Box<dyn Read>,
    /// A terminal or a pipe, where a read may wait for ever.
    pub live: bool,
}

pub fn name_of(path: &Path) -> String {
    if is_dash(path) { "standard input".into() } else { printable(&path.display().to_string()) }
}

fn is_dash(path: &Path) -> bool {
    path == Path::new("-")
}

pub fn open(path: &Path) -> Outcome<Input> {
    let name = name_of(path);
    if is_dash(path) {
        return Ok(Input {
            name,
            bytes: Box::new(std::io::stdin()),
            live: !platform::stdin_is_file(),
        });
    }
    if path.is_dir() {
        return Err(Failure::file("read", path, "it is a folder"));
    }
    let opened = File::open(path).and_then(|file| Ok((file.metadata()?, file)));
    let (metadata, file) = opened.map_err(|error| Failure::file("read", path, error))?;
    Ok(Input { name, bytes: Box::new(file), live: !metadata.is_file() })
}

/// What a path leads to, however it is spelt or linked.
#[derive(PartialEq)]
enum FileIdentity {
    File(Handle),
    /// Where the file would be made.
    Absent(PathBuf),
}

impl FileIdentity {
    /// `None` for a device, a pipe or a folder, in which nothing can be overwritten.
    fn of(path: &Path) -> Option<Self> {
        match path.metadata() {
            Ok(metadata) => {
                metadata.is_file().then(|| Handle::from_path(path).ok().map(Self::File))?
            }
            Err(_) => links(path).last().map(Self::Absent),
        }
    }

    fn of_stream(stream: io::Result<Handle>) -> Option<Self> {
        stream
            .ok()
            .filter(|it| it.as_file().metadata().is_ok_and(|it| it.is_file()))
            .map(Self::File)
    }
}

/// Whether an output is `-`, or another name for where standard output goes.
pub fn is_standard_output(path: &Path) -> bool {
    let is_its_descriptor = |link: PathBuf| is_descriptor(&link) && link.ends_with("1");
    is_dash(path)
        || links(path).any(is_its_descriptor)
        || FileIdentity::of_stream(Handle::stdout())
            .is_some_and(|it| Some(it) == FileIdentity::of(path))
}

/// Refuses, before any work, outputs that could not be saved, or that would overwrite an input or
/// one another. Standard output always counts as an output. `-` is a standard stream.
pub fn check_outputs(outputs: &[&Path], inputs: &[&Path]) -> Outcome {
    let (streamed, saved): (Vec<&Path>, Vec<_>) =
        outputs.iter().partition(|path| is_standard_output(path));
    if streamed.len() > 1 {
        return refuse("only one output can go to standard output");
    }
    let mut written =
        vec![("standard output".to_owned(), FileIdentity::of_stream(Handle::stdout()))];
    let clash = |written: &[(String, Option<FileIdentity>)], identity: &Option<FileIdentity>| {
        written
            .iter()
            .find(|(_, other)| other.is_some() && other == identity)
            .map(|(name, _)| name.clone())
    };
    for path in &saved {
        let identity = FileIdentity::of(path);
        if let Some(other) = clash(&written, &identity) {
            return refuse(format_args!(
                "the outputs {other} and {} are the same file\n  help: give each a file of its own",
                name_of(path)
            ));
        }
        written.push((name_of(path), identity));
    }
    for path in inputs {
        let identity = if is_dash(path) {
            FileIdentity::of_stream(Handle::stdin())
        } else {
            FileIdentity::of(path)
        };
        if let Some(output) = clash(&written, &identity) {
            return refuse(format_args!(
                "writing to {output} would overwrite the input {}\n  help: name another file for the output",
                name_of(path)
            ));
        }
    }
    saved.into_iter().try_for_each(check_writable)
}

/// Fails now if [`save`] would fail later, and leaves the file as it is.
pub fn check_writable(path: &Path) -> Outcome {
    let check = || {
        if is_stream(path) {
            return Ok(());
        }
        if path.exists() {
            File::options().append(true).open(path)?;
        }
        draft_for(&resolve(path)).map(drop)
    };
    interrupt::uninterrupted(check).map_err(|error| Failure::file("write", path, error))
}

/// Replaces a file in one step, so that a failure or a power cut leaves the earlier one. A device,
/// a pipe or an open descriptor such as `/dev/stderr` is added to instead.
pub fn save(path: &Path, contents: impl AsRef<[u8]>) -> Outcome {
    save_with(path, &mut |out| out.write_all(contents.as_ref()))
}

type Fill<'a> = &'a mut dyn FnMut(&mut dyn Write) -> io::Result<()>;

/// As [`save`], for contents that are too large to gather first.
pub fn save_with(path: &Path, fill: Fill) -> Outcome {
    let saved = if is_stream(path) {
        File::options().append(true).open(path).and_then(|file| write_to(&file, fill))
    } else {
        replace(&resolve(path), fill)
    };
    saved.map_err(|error| Failure::file("write", path, error))
}

fn write_to(file: &File, fill: Fill) -> io::Result<()> {
    let mut out = BufWriter::new(file);
    fill(&mut out).and_then(|()| out.flush())
}

fn replace(target: &Path, fill: Fill) -> io::Result<()> {
    let (draft, _cleanup) = interrupt::guarded(|| {
        let draft = draft_for(target)?;
        let path = draft.path().to_owned();
        Ok::<_, io::Error>((draft, move || drop(fs::remove_file(path))))
    })?;
    write_to(draft.as_file(), fill)?;
    if let Ok(earlier) = target.metadata() {
        draft.as_file().set_permissions(earlier.permissions())?;
    }
    draft.as_file().sync_all()?;
    draft.persist(target).map(drop).map_err(|error| error.error)
}

/// Keeps other runs away from a file for as long as this lives.
pub struct Lock {
    _held: Handle,
    path: PathBuf,
    _cleanup: interrupt::Guard,
}

impl Lock {
    /// Saving replaces the file itself, so the lock is on a small file beside it. The system
    /// releases it when the process ends in any way.
    pub fn take(file: &Path) -> Outcome<Self> {
        let mut path = resolve(file).into_os_string();
        path.push(".lock");
        let path = PathBuf::from(path);
        let taken = interrupt::guarded(|| {
            loop {
                let held = File::options().append(true).create(true).read(true).open(&path)?;
                // Some network file systems have no locks. The run can still save there.
                if let Err(fs::TryLockError::WouldBlock) = held.try_lock() {
                    return Err(io::Error::other("another run is using it"));
                }
                // The run before may have removed the file between our opening and our locking it.
                let held = Handle::from_file(held)?;
                if Handle::from_path(&path).is_ok_and(|current| current == held) {
                    let path = path.clone();
                    return Ok((held, move || remove_if_empty(&path)));
                }
            }
        });
        let (_held, _cleanup) = taken.map_err(|error| Failure::file("lock", file, error))?;
        Ok(Self { _held, path, _cleanup })
    }
}

impl Drop for Lock {
    fn drop(&mut self) {
        remove_if_empty(&self.path);
    }
}

/// A file that has contents is not our lock, whatever its name.
fn remove_if_empty(path: &Path) {
    if path.metadata().is_ok_and(|metadata| metadata.len() == 0) {
        let _ = fs::remove_file(path);
    }
}

/// Something that must be written to and not replaced.
pub fn is_stream(path: &Path) -> bool {
    links(path).any(|link| is_descriptor(&link))
        || path.metadata().is_ok_and(|metadata| !metadata.is_file() && !metadata.is_dir())
}

/// `/dev/fd/N`, which on Linux is `/proc/PID/fd/N`.
fn is_descriptor(link: &Path) -> bool {
    link.parent().is_some_and(|folder| {
        folder == Path::new("/dev/fd") || (folder.starts_with("/proc") && folder.ends_with("fd"))
    })
}

/// The path, and each that its symbolic links lead to, all with their folders resolved. The last
/// need not exist.
fn links(path: &Path) -> impl Iterator<Item = PathBuf> {
    let in_real_folder = |path: &Path| {
        let folder = folder_of(path).canonicalize().ok();
        folder.zip(path.file_name()).map_or(path.to_owned(), |(folder, name)| folder.join(name))
    };
    let follow =
        move |link: &PathBuf| Some(in_real_folder(&folder_of(link).join(link.read_link().ok()?)));
    std::iter::successors(Some(in_real_folder(path)), follow).take(MOST_LINKS)
}

fn resolve(path: &Path) -> PathBuf {
    if path.is_symlink() {
        links(path).last().expect("the path is the first")
    } else {
        path.to_owned()
    }
}

fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

fn draft_for(target: &Path) -> io::Result<tempfile::NamedTempFile> {
    if target.file_name().is_none() || target.to_string_lossy().ends_with(std::path::is_separator) {
        return Err(io::Error::other("that is no file name"));
    }
    // Created this way, the file gets the usual permissions rather than private ones.
    let create = |path: &Path| File::create_new(path);
    tempfile::Builder::new().prefix(".tiltbench").make_in(folder_of(target), create)
}
