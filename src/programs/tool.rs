//! Finding a compiler or an interpreter, and saying how to get one.

use super::BuildFailure;
use super::host::Host;
use crate::system::failure::Outcome;
use crate::system::platform;
use crate::system::process::{self, Limits, Run};
use std::ffi::OsString;
use std::time::Duration;

pub const COMPILER_LIMITS: Limits =
    Limits { time: Duration::from_secs(300), memory: 4 << 30, output: 1 << 24, stack: None };

pub struct Tool {
    pub what: &'static str,
    /// The environment variable that may hold its command.
    pub variable: Option<&'static str>,
    /// Its names on the PATH, best first.
    pub names: &'static [&'static str],
    /// Its names on Windows, where they differ.
    pub windows_names: Option<&'static [&'static str]>,
    /// How to get it on each system, each completing "To get it, …".
    pub on_debian: &'static str,
    pub on_macos: &'static str,
    pub on_windows: &'static str,
}

impl Tool {
    pub fn names_on(&self, host: Host) -> &'static [&'static str] {
        self.windows_names.filter(|_| host == Host::Windows).unwrap_or(self.names)
    }

    /// The command that its variable names, or else the first of its names on the PATH.
    pub fn find(&self, host: Host) -> Result<Vec<OsString>, BuildFailure> {
        let chosen = self.variable.and_then(|variable| std::env::var(variable).ok());
        let chosen = chosen.and_then(|command| platform::split_command(&command));
        let (names, arguments) = match chosen.as_deref() {
            Some([name, arguments @ ..]) => (vec![name.as_str()], arguments),
            _ => (self.names_on(host).to_vec(), &[][..]),
        };
        // Programs run in another folder, so the path must be absolute.
        let locate = |name: &&str| std::path::absolute(which::which(name).ok()?).ok();
        let Some(file) = names.iter().find_map(locate) else {
            let cause =
                format!("cannot find {}: the PATH has no {}", self.what, names.join(" or "));
            return Err(BuildFailure::NoTool { cause, hint: self.how_to_get(host) });
        };
        Ok(std::iter::once(file.into()).chain(arguments.iter().map(OsString::from)).collect())
    }

    pub fn how_to_get(&self, host: Host) -> String {
        let way = match host {
            Host::Debian => self.on_debian,
            Host::OtherUnix => "install it with this system's package manager",
            Host::MacOs => self.on_macos,
            Host::Windows => self.on_windows,
        };
        format!("To get {}, {way}.", self.what)
    }
}

/// Runs a tool with some more arguments.
pub fn ask(command: &[OsString], arguments: &[&str]) -> Outcome<Run> {
    let mut command = process::command(command);
    super::environment::clean(command.args(arguments));
    process::run(command, "", COMPILER_LIMITS)
}
