//! Child processes.

use crate::system::platform::Ended;
use std::io;
use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::process::{Child, Command, ExitStatus};
use std::time::Duration;

/// The names under which Python 3 is found, best first.
pub const PYTHON: &[&str] = &["python3", "python"];
/// What a C or C++ compiler needs to give a program a deep stack. Here [`spawn`] does that.
pub const STACK_FLAGS: &[&str] = &[];
/// What links a C or C++ program so that it starts quickly, where the static libraries are installed.
pub const QUICK_START_FLAGS: &[&str] = if cfg!(target_os = "linux") { &["-static"] } else { &[] };

/// The bytes in a unit of `ru_maxrss`.
const RSS_UNIT: u64 = if cfg!(target_os = "macos") { 1 } else { 1024 };

/// Splits a command into words as the platform's shell would, without expanding anything.
pub fn split_command(command: &str) -> Option<Vec<String>> {
    shlex::split(command)
}

/// A child process and all that it starts.
#[derive(Clone)]
pub struct Family(libc::pid_t);

/// Starts a process in a group of its own, with a stack of `stack` bytes if that is given.
pub fn spawn(command: &mut Command, stack: Option<u64>) -> io::Result<(Child, Family)> {
    if let Some(stack) = stack {
        // The child inherits our limits. Setting them in the child would take a fork, which is slow.
        for (resource, wanted) in [(libc::RLIMIT_STACK, stack), (libc::RLIMIT_CORE, 0)] {
            let mut limit = libc::rlimit { rlim_cur: 0, rlim_max: 0 };
            // SAFETY: the pointers are to a live rlimit.
            unsafe {
                if libc::getrlimit(resource, &raw mut limit) == 0 {
                    limit.rlim_cur = wanted.min(limit.rlim_max);
                    libc::setrlimit(resource, &raw const limit);
                }
            }
        }
    }
    let child = command.process_group(0).spawn()?;
    let family = Family(child.id() as libc::pid_t);
    Ok((child, family))
}

impl Family {
    pub fn kill(&self) {
        // SAFETY: kill only reads its arguments. The second call reaches a child that left the group.
        unsafe {
            libc::kill(-self.0, libc::SIGKILL);
            libc::kill(self.0, libc::SIGKILL);
        }
    }

    /// Waits until the child has ended. It stays unreaped, so its number is nobody else's yet.
    pub fn await_end(&self) {
        // SAFETY: all zeros is a valid siginfo_t, and the pointer is to that live value.
        let _ = retry(|| unsafe {
            let mut info = std::mem::zeroed();
            libc::waitid(
                libc::P_PID,
                self.0 as libc::id_t,
                &raw mut info,
                libc::WEXITED | libc::WNOWAIT,
            )
        });
    }

    /// Collects a child that has ended or been killed.
    pub fn reap(&self, _child: Child) -> io::Result<Ended> {
        let mut status = 0;
        // SAFETY: all zeros is a valid rusage.
        let [mut usage, mut own]: [libc::rusage; 2] = unsafe { std::mem::zeroed() };
        // SAFETY: the pointers are to live values of the right types.
        unsafe {
            retry(|| libc::wait4(self.0, &raw mut status, 0, &raw mut usage))?;
            libc::getrusage(libc::RUSAGE_SELF, &raw mut own);
        }
        let time =
            |time: libc::timeval| Duration::new(time.tv_sec as u64, time.tv_usec as u32 * 1000);
        Ok(Ended {
            status: ExitStatus::from_raw(status),
            processor_time: time(usage.ru_utime) + time(usage.ru_stime),
            // A child's figure starts at its parent's, so only a higher one is surely its own.
            peak_memory: (usage.ru_maxrss > own.ru_maxrss)
                .then_some(usage.ru_maxrss as u64 * RSS_UNIT),
        })
    }

    /// The bytes that the child and its descendants hold now.
    #[cfg(not(target_os = "macos"))]
    pub fn memory(&self) -> u64 {
        let mut waiting = vec![self.0.to_string()];
        let mut total = 0;
        for _ in 0..256 {
            let Some(process) = waiting.pop() else { break };
            total +=
                super::machine::kibibytes(&format!("/proc/{process}/status"), "VmRSS").unwrap_or(0);
            let children =
                std::fs::read_to_string(format!("/proc/{process}/task/{process}/children"));
            waiting.extend(children.unwrap_or_default().split_whitespace().map(str::to_owned));
        }
        total
    }

    /// The bytes that the child holds now.
    #[cfg(target_os = "macos")]
    pub fn memory(&self) -> u64 {
        // SAFETY: all zeros is a valid rusage_info_v2, and that is the flavour asked for.
        unsafe {
            let mut usage: libc::rusage_info_v2 = std::mem::zeroed();
            libc::proc_pid_rusage(self.0, libc::RUSAGE_INFO_V2, (&raw mut usage).cast());
            usage.ri_resident_size
        }
    }
}

fn retry(mut call: impl FnMut() -> libc::c_int) -> io::Result<()> {
    while call() < 0 {
        let error = io::Error::last_os_error();
        if error.kind() != io::ErrorKind::Interrupted {
            return Err(error);
        }
    }
    Ok(())
}
