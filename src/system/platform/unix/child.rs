//! Child processes.

#[cfg(not(target_os = "macos"))]
use super::relatives;
use super::watchdog::{self, Watchdog};
use crate::system::platform::Ended;
use std::ffi::{OsStr, OsString};
use std::fs::File;
use std::io;
use std::os::fd::AsRawFd;
use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::process::{Child, Command, ExitStatus};
use std::sync::{LazyLock, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

/// The bytes in a unit of `ru_maxrss`.
const RSS_UNIT: u64 = if cfg!(target_os = "macos") { 1 } else { 1024 };

/// Splits a command into words as the platform's shell would, without expanding anything.
pub fn split_command(command: &str) -> Option<Vec<String>> {
    shlex::split(command)
}

/// The name to start a command's first word by, if that is a program.
pub fn find_program(word: &OsStr) -> Option<OsString> {
    which::which(word).is_ok().then(|| word.to_owned())
}

/// A regular file that needs no folder, where the system has such files.
pub fn file_in_memory() -> Option<File> {
    #[cfg(target_os = "linux")]
    {
        use std::os::fd::FromRawFd;
        // SAFETY: the name ends in a zero.
        let file = unsafe { libc::memfd_create(c"input".as_ptr(), libc::MFD_CLOEXEC) };
        // SAFETY: the descriptor is new, and nothing else owns it.
        (file >= 0).then(|| unsafe { File::from_raw_fd(file) })
    }
    #[cfg(not(target_os = "linux"))]
    None
}

/// Whether a read would return at once. It waits a while for that.
pub fn is_readable(pipe: &io::PipeReader, within: Duration) -> bool {
    let mut watched = libc::pollfd { fd: pipe.as_raw_fd(), events: libc::POLLIN, revents: 0 };
    // SAFETY: the pointer is to one live pollfd.
    let _ = retry(|| unsafe { libc::poll(&raw mut watched, 1, within.as_millis() as libc::c_int) });
    watched.revents != 0
}

/// A child process and all that it starts.
#[derive(Clone)]
pub struct Family {
    leader: libc::pid_t,
    /// In the environment of each of them, even one that leaves the group and loses its parent.
    #[cfg_attr(target_os = "macos", allow(dead_code))]
    mark: String,
}

/// The families that have not been reaped.
struct Living {
    families: Vec<Family>,
    watchdog: Watchdog,
}

impl Living {
    fn tell_watchdog(&mut self) {
        self.watchdog.watch(self.families.iter().map(|family| family.leader));
    }
}

fn living() -> MutexGuard<'static, Living> {
    static LIVING: LazyLock<Mutex<Living>> =
        LazyLock::new(|| Mutex::new(Living { families: Vec::new(), watchdog: Watchdog::new() }));
    LIVING.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Stops every child while `action` runs. A terminal's Ctrl-Z does not reach their groups.
pub(super) fn with_children_stopped(action: impl FnOnce()) {
    let living = living();
    living.families.iter().for_each(|family| family.signal(libc::SIGSTOP));
    action();
    living.families.iter().for_each(|family| family.signal(libc::SIGCONT));
}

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
    let mut living = living();
    let mark = living.watchdog.new_mark();
    let child = command.env(watchdog::MARK_VARIABLE, &mark).process_group(0).spawn()?;
    let family = Family { leader: child.id() as libc::pid_t, mark };
    living.families.push(family.clone());
    living.tell_watchdog();
    Ok((child, family))
}

impl Family {
    pub fn kill(&self) {
        self.signal(libc::SIGKILL);
    }

    fn signal(&self, signal: libc::c_int) {
        /// One may fork between our look and our signal, so we look again.
        const MOST_LOOKS: usize = 16;
        let send = |target| {
            // SAFETY: kill only reads its arguments.
            unsafe { libc::kill(target, signal) };
        };
        let mut reached = self.descendants();
        send(-self.leader);
        send(self.leader);
        let mut found = reached.clone();
        for _ in 0..MOST_LOOKS {
            if found.is_empty() {
                break;
            }
            found.into_iter().for_each(send);
            found = self.descendants();
            found.retain(|process| !reached.contains(process));
            reached.extend(&found);
        }
    }

    #[cfg(not(target_os = "macos"))]
    fn descendants(&self) -> Vec<libc::pid_t> {
        relatives::of(self.leader, &format!("{}={}", watchdog::MARK_VARIABLE, self.mark))
    }

    /// The others in the child's group.
    #[cfg(target_os = "macos")]
    fn descendants(&self) -> Vec<libc::pid_t> {
        let mut group = [0; 256];
        let bytes = size_of_val(&group) as libc::c_int;
        // SAFETY: the call writes at most `bytes` bytes of process numbers.
        unsafe { libc::proc_listpgrppids(self.leader, group.as_mut_ptr().cast(), bytes) };
        group.into_iter().filter(|&process| process > 0 && process != self.leader).collect()
    }

    /// Waits until the child has ended. It stays unreaped, so its number is nobody else's yet.
    pub fn await_end(&self) {
        // SAFETY: all zeros is a valid siginfo_t, and the pointer is to that live value.
        let _ = retry(|| unsafe {
            let mut info = std::mem::zeroed();
            libc::waitid(
                libc::P_PID,
                self.leader as libc::id_t,
                &raw mut info,
                libc::WEXITED | libc::WNOWAIT,
            )
        });
    }

    /// Collects a child that has ended or been killed.
    pub fn reap(&self, _child: Child) -> io::Result<Ended> {
        let mut living = living();
        living.families.retain(|family| family.leader != self.leader);
        living.tell_watchdog();
        drop(living);

        let mut status = 0;
        // SAFETY: all zeros is a valid rusage.
        let [mut usage, mut own]: [libc::rusage; 2] = unsafe { std::mem::zeroed() };
        // SAFETY: the pointers are to live values of the right types.
        unsafe {
            retry(|| libc::wait4(self.leader, &raw mut status, 0, &raw mut usage))?;
            libc::getrusage(libc::RUSAGE_SELF, &raw mut own);
        }
        let time =
            |time: libc::timeval| Duration::new(time.tv_sec as u64, time.tv_usec as u32 * 1000);
        Ok(Ended {
            status: ExitStatus::from_raw(status),
            processor_time: Some(time(usage.ru_utime) + time(usage.ru_stime)),
            // A child's figure starts at its parent's, so only a higher one is surely its own.
            peak_memory: (usage.ru_maxrss > own.ru_maxrss)
                .then_some(usage.ru_maxrss as u64 * RSS_UNIT),
        })
    }

    /// Whether the child has a core or is waiting for one, where a `/proc` tells.
    pub fn wants_core(&self) -> bool {
        let threads = std::fs::read_dir(format!("/proc/{}/task", self.leader));
        threads.into_iter().flatten().flatten().any(|thread| {
            let status = std::fs::read(thread.path().join("status")).unwrap_or_default();
            String::from_utf8_lossy(&status).contains("\nState:\tR")
        })
    }

    /// The bytes that the child and its descendants hold now.
    pub fn memory(&self) -> u64 {
        self.descendants().into_iter().chain([self.leader]).map(resident_bytes).sum()
    }
}

#[cfg(not(target_os = "macos"))]
fn resident_bytes(process: libc::pid_t) -> u64 {
    super::machine::kibibytes(&format!("/proc/{process}/status"), "VmRSS").unwrap_or(0)
}

#[cfg(target_os = "macos")]
fn resident_bytes(process: libc::pid_t) -> u64 {
    // SAFETY: all zeros is a valid rusage_info_v2, and that is the flavour asked for.
    unsafe {
        let mut usage: libc::rusage_info_v2 = std::mem::zeroed();
        libc::proc_pid_rusage(process, libc::RUSAGE_INFO_V2, (&raw mut usage).cast());
        usage.ri_resident_size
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
