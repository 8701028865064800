//! The flag of the commands that can be resumed.

use super::boards::SeedFlag;
use crate::cli::output;
use crate::explore::shard::Shard;
use crate::system::checkpoint::{self, Checkpoint};
use crate::system::failure::Outcome;
use crate::system::files::LockedFile;
use crate::text::printable;
use serde::Serialize;
use serde_json::{Value, json};
use std::path::PathBuf;
use std::sync::OnceLock;

#[derive(clap::Args)]
pub struct CheckpointFlag {
    /// Save progress in this file; the same command resumes from it
    #[arg(long, value_name = "FILE")]
    pub checkpoint: Option<PathBuf>,
    #[arg(skip)]
    locked: OnceLock<LockedFile>,
}

impl CheckpointFlag {
    /// The file, if the flag was given. It stays locked from the first call to the command's end.
    fn file(&self) -> Outcome<Option<&LockedFile>> {
        if let (Some(path), None) = (&self.checkpoint, self.locked.get()) {
            let file = LockedFile::open(path)?;
            self.locked.get_or_init(|| file);
        }
        Ok(self.locked.get())
    }

    pub fn earlier(&self) -> Outcome<Option<Checkpoint>> {
        Ok(self.file()?.map(Checkpoint::open).transpose()?.flatten())
    }

    /// As [`checkpoint::keeping`], if the flag was given.
    pub fn keeping<S: Serialize, T>(
        &self,
        settings: &Value,
        state: impl Fn() -> S + Sync,
        work: impl FnOnce() -> T,
    ) -> Outcome<(T, Outcome)> {
        match self.file()? {
            Some(file) => checkpoint::keeping(file, settings, state, work),
            None => Ok((work(), Ok(()))),
        }
    }
}

/// The seed that was given, or else that of the run to be resumed, or else a fresh one.
pub fn seed(flag: SeedFlag, earlier: Option<&Checkpoint>, shard: Option<Shard>) -> Outcome<u64> {
    SeedFlag { seed: flag.seed.or(earlier.and_then(Checkpoint::seed)) }.for_shard(shard)
}

/// What must be the same for a run to be resumed. A later version may resume it.
pub fn settings(command: &str, plan: &impl Serialize, shard: Shard) -> Value {
    let mut settings = json!(plan);
    settings["command"] = json!(command);
    settings["shard"] = json!(shard.to_string());
    settings.as_object_mut().map(|fields| fields.remove("version"));
    settings
}

pub fn note_resumed(earlier: &Checkpoint, progress: &str) {
    output::note(format_args!("resuming after {progress}"));
    if earlier.version() != env!("CARGO_PKG_VERSION") {
        output::note(format_args!(
            "tiltbench {} began this run, so its result may differ from an unbroken one",
            printable(earlier.version())
        ));
    }
}
