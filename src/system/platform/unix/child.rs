//! Child processes.

#[cfg(not(target_os = "macos"))]
use super::relatives;
use super::watchdog::{self, Watchdog};
use crate::system::platform::Ended;
use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::io::retry_on_intr;
use rustix::process::{self, Pid, Resource, Rlimit, Signal, WaitId, WaitIdOptions};
use std::ffi::{OsStr, OsString};
use std::fs::File;
use std::io;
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
    return rustix::fs::memfd_create("input", rustix::fs::MemfdFlags::CLOEXEC).ok().map(File::from);
    #[cfg(not(target_os = "linux"))]
    None
}

/// Whether a read would return at once. It waits a while for that.
pub fn is_readable(pipe: &io::PipeReader, within: Duration) -> bool {
    let within = Timespec::try_from(within).ok();
    retry_on_intr(|| poll(&mut [PollFd::new(pipe, PollFlags::IN)], within.as_ref())) == Ok(1)
}

/// The system's hard limit on a stack, in bytes.
pub fn most_stack() -> Option<u64> {
    process::getrlimit(Resource::Stack).maximum
}

/// A child process and all that it starts.
#[derive(Clone)]
pub struct ProcessTree {
    leader: Pid,
    /// In the environment of each of them, even one that leaves the group and loses its parent.
    #[cfg_attr(target_os = "macos", allow(dead_code))]
    mark: String,
}

/// The trees that have not been reaped.
struct Living {
    trees: Vec<ProcessTree>,
    watchdog: Watchdog,
}

impl Living {
    fn tell_watchdog(&mut self) {
        self.watchdog.watch(self.trees.iter().map(ProcessTree::id));
    }
}

fn living() -> MutexGuard<'static, Living> {
    static LIVING: LazyLock<Mutex<Living>> =
        LazyLock::new(|| Mutex::new(Living { trees: Vec::new(), watchdog: Watchdog::new() }));
    LIVING.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Stops every child while `action` runs. A terminal's Ctrl-Z does not reach their groups.
pub(super) fn with_children_stopped(action: impl FnOnce()) {
    let living = living();
    living.trees.iter().for_each(|tree| tree.signal(Signal::STOP));
    action();
    living.trees.iter().for_each(|tree| tree.signal(Signal::CONT));
}

/// Starts a process in a group of its own, with a stack of `stack` bytes if that is given.
pub fn spawn(command: &mut Command, stack: Option<u64>) -> io::Result<(Child, ProcessTree)> {
    if let Some(stack) = stack {
        // The child inherits our limits. Setting them in the child would take a fork, which is slow.
        for (resource, wanted) in [(Resource::Stack, stack), (Resource::Core, 0)] {
            let maximum = process::getrlimit(resource).maximum;
            let current = Some(wanted.min(maximum.unwrap_or(wanted)));
            let _ = process::setrlimit(resource, Rlimit { current, maximum });
        }
    }
    let mut living = living();
    let mark = living.watchdog.new_mark();
    let child = command.env(watchdog::MARK_VARIABLE, &mark).process_group(0).spawn()?;
    let tree = ProcessTree { leader: Pid::from_child(&child), mark };
    living.trees.push(tree.clone());
    living.tell_watchdog();
    Ok((child, tree))
}

impl ProcessTree {
    /// The child's number, which is also that of its group.
    fn id(&self) -> i32 {
        self.leader.as_raw_nonzero().get()
    }

    pub fn kill(&self) {
        self.signal(Signal::KILL);
    }

    fn signal(&self, signal: Signal) {
        /// One may fork between our look and our signal, so we look again.
        const MOST_LOOKS: usize = 16;
        // A process that has ended meanwhile needs no signal, so errors do not matter.
        let send = |id| _ = Pid::from_raw(id).map(|target| process::kill_process(target, signal));
        let mut reached = self.descendants();
        let _ = process::kill_process_group(self.leader, signal);
        send(self.id());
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
    fn descendants(&self) -> Vec<i32> {
        relatives::of(self.id(), &format!("{}={}", watchdog::MARK_VARIABLE, self.mark))
    }

    /// The others in the child's group.
    #[cfg(target_os = "macos")]
    fn descendants(&self) -> Vec<i32> {
        let mut group = [0; 256];
        let bytes = size_of_val(&group) as libc::c_int;
        // SAFETY: the call writes at most `bytes` bytes of process numbers.
        unsafe { libc::proc_listpgrppids(self.id(), group.as_mut_ptr().cast(), bytes) };
        group.into_iter().filter(|&process| process > 0 && process != self.id()).collect()
    }

    /// Waits until the child has ended. It stays unreaped, so its number is nobody else's yet.
    pub fn await_end(&self) {
        let options = WaitIdOptions::EXITED | WaitIdOptions::NOWAIT;
        let _ = retry_on_intr(|| process::waitid(WaitId::Pid(self.leader), options));
    }

    /// Collects a child that has ended or been killed.
    pub fn reap(&self, _child: Child) -> io::Result<Ended> {
        let mut living = living();
        living.trees.retain(|tree| tree.leader != self.leader);
        living.tell_watchdog();
        drop(living);

        let mut status = 0;
        // SAFETY: all zeros is a valid rusage.
        let [mut usage, mut own]: [libc::rusage; 2] = unsafe { std::mem::zeroed() };
        // rustix has no call that tells what a process used.
        // SAFETY: the pointers are to live values of the right types.
        while unsafe { libc::wait4(self.id(), &raw mut status, 0, &raw mut usage) } < 0 {
            let error = io::Error::last_os_error();
            if error.kind() != io::ErrorKind::Interrupted {
                return Err(error);
            }
        }
        // SAFETY: the pointer is to a live rusage.
        unsafe { libc::getrusage(libc::RUSAGE_SELF, &raw mut own) };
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
        let threads = std::fs::read_dir(format!("/proc/{}/task", self.id()));
        threads.into_iter().flatten().flatten().any(|thread| {
            let status = std::fs::read(thread.path().join("status")).unwrap_or_default();
            String::from_utf8_lossy(&status).contains("\nState:\tR")
        })
    }

    /// The bytes that the child and its descendants hold now.
    pub fn memory(&self) -> u64 {
        self.descendants().into_iter().chain([self.id()]).map(resident_bytes).sum()
    }
}

#[cfg(not(target_os = "macos"))]
fn resident_bytes(process: i32) -> u64 {
    super::machine::kibibytes(&format!("/proc/{process}/status"), "VmRSS").unwrap_or(0)
}

#[cfg(target_os = "macos")]
fn resident_bytes(process: i32) -> u64 {
    // SAFETY: all zeros is a valid rusage_info_v2, and that is the flavour asked for.
    unsafe {
        let mut usage: libc::rusage_info_v2 = std::mem::zeroed();
        libc::proc_pid_rusage(process, libc::RUSAGE_INFO_V2, (&raw mut usage).cast());
        usage.ri_resident_size
    }
}
