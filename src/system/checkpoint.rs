//! The state of a long run, kept in a file from which the same command goes on.

use super::failure::{Outcome, refuse};
use super::files::LockedFile;
use super::saved::{Saved, difference};
use crate::text::{checksum, json_line, printable};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use std::sync::mpsc::{RecvTimeoutError, channel};
use std::time::Duration;

const KIND: &str = "checkpoint";
const FORMAT_VERSION: u64 = 1;
const INTERVAL: Duration = Duration::from_secs(2);

#[derive(Serialize, Deserialize)]
struct CheckpointFile {
    kind: String,
    format_version: u64,
    /// The program that wrote it.
    version: String,
    /// Of the settings and the state, as compact JSON with sorted keys.
    checksum: String,
    settings: Value,
    state: Value,
}

fn checksum_of(settings: &Value, state: &Value) -> String {
    checksum([settings.to_string(), state.to_string()])
}

/// What an earlier run left.
pub struct Checkpoint {
    file: Saved,
    contents: CheckpointFile,
}

impl Checkpoint {
    /// `None` if there is no such file yet. One that is damaged is refused.
    pub fn open(file: &LockedFile) -> Outcome<Option<Self>> {
        let Some(handle) = file.handle()? else { return Ok(None) };
        let file = Saved::read(file.name(), handle)?;
        let contents: CheckpointFile = file.contents(KIND, FORMAT_VERSION)?;
        if contents.checksum != checksum_of(&contents.settings, &contents.state) {
            return file.damaged("its checksum does not match");
        }
        Ok(Some(Self { file, contents }))
    }

    pub fn version(&self) -> &str {
        &self.contents.version
    }

    /// For a migration, before [`state`](Self::state) compares them.
    pub fn settings_mut(&mut self) -> &mut Value {
        &mut self.contents.settings
    }

    pub fn seed(&self) -> Option<u64> {
        self.contents.settings["seed"].as_u64()
    }

    /// The state, unless it belongs to other settings.
    pub fn state<T: DeserializeOwned>(&self, settings: &Value) -> Outcome<T> {
        if let Some(setting) = difference("", settings, &self.contents.settings) {
            return refuse(format_args!(
                "{} is the checkpoint of another run: they differ in {}\n  help: repeat that run's command, or name another file",
                self.file.name,
                printable(&setting)
            ));
        }
        T::deserialize(&self.contents.state).or_else(|error| self.damaged(&error.to_string()))
    }

    pub fn damaged<T>(&self, cause: &str) -> Outcome<T> {
        self.file.damaged(&printable(cause))
    }
}

/// Runs `work`, and saves the `state` every few seconds and at the end. The second result says
/// whether that last time succeeded: a full disk must not cost the work's own result.
pub fn keeping<S: Serialize, T>(
    file: &LockedFile,
    settings: &Value,
    state: impl Fn() -> S + Sync,
    work: impl FnOnce() -> T,
) -> Outcome<(T, Outcome)> {
    let save = || {
        let state = json!(state());
        let contents = CheckpointFile {
            kind: KIND.into(),
            format_version: FORMAT_VERSION,
            version: env!("CARGO_PKG_VERSION").into(),
            checksum: checksum_of(settings, &state),
            settings: settings.clone(),
            state,
        };
        file.save(json_line(&contents).as_bytes())
    };
    save()?;
    let (stop, stopped) = channel::<()>();
    let result = std::thread::scope(|scope| {
        let _stop_at_the_end = stop;
        let save = &save;
        let saver = std::thread::Builder::new().spawn_scoped(scope, move || {
            while stopped.recv_timeout(INTERVAL) == Err(RecvTimeoutError::Timeout) {
                // The earlier file stays, and the last save reports what is wrong.
                let _ = save();
            }
        });
        saver.map(|_| work())
    });
    result
        .map(|result| (result, save()))
        .or_else(|error| refuse(format_args!("cannot start a thread: {error}")))
}
