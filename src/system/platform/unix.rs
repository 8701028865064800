//! Linux and macOS.

use super::Ended;
use std::os::fd::AsFd;
use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::path::Path;
use std::process::{Child, Command, ExitStatus};
use std::time::Duration;
use std::{fs, io};

/// The names under which Python 3 is found, best first.
pub const PYTHON: &[&str] = &["python3", "python"];
/// What a C or C++ compiler needs to give a program a deep stack. Here [`spawn`] does that.
pub const STACK_FLAGS: &[&str] = &[];
/// What links a C or C++ program so that it starts quickly, where the static libraries are installed.
pub const QUICK_START_FLAGS: &[&str] = if cfg!(target_os = "linux") { &["-static"] } else { &[] };

/// The bytes in a unit of `ru_maxrss`.
const RSS_UNIT: u64 = if cfg!(target_os = "macos") { 1 } else { 1024 };

pub fn stdin_is_file() -> bool {
    let file = std::io::stdin().as_fd().try_clone_to_owned().map(fs::File::from);
    file.and_then(|file| file.metadata()).is_ok_and(|metadata| metadata.is_file())
}

/// The value of `key` in a file of `key: value` lines.
fn field(path: &str, key: &str) -> Option<String> {
    let text = fs::read_to_string(path).ok()?;
    let line = text.lines().find(|line| line.starts_with(key))?;
    Some(line.split_once(':')?.1.trim().to_owned())
}

fn kibibytes(path: &str, key: &str) -> Option<u64> {
    Some(field(path, key)?.strip_suffix(" kB")?.parse::<u64>().ok()? * 1024)
}

/// The least of what the machine has free and what its limits and containers allow.
pub fn available_memory() -> Option<u64> {
    let machine = kibibytes("/proc/meminfo", "MemAvailable").or_else(|| {
        // SAFETY: sysconf only reads its argument.
        let (pages, size) =
            unsafe { (libc::sysconf(libc::_SC_PHYS_PAGES), libc::sysconf(libc::_SC_PAGESIZE)) };
        u64::try_from(pages).ok()?.checked_mul(u64::try_from(size).ok()?)
    });
    let limits = [libc::RLIMIT_AS, libc::RLIMIT_DATA].map(|resource| {
        let mut limit = libc::rlimit { rlim_cur: 0, rlim_max: 0 };
        // SAFETY: the pointer is to a live rlimit.
        let known = unsafe { libc::getrlimit(resource, &raw mut limit) } == 0;
        known.then_some(limit.rlim_cur)
    });
    let groups = fs::read_to_string("/proc/self/cgroup").unwrap_or_default();
    let container = control_group_limit(&groups, Path::new("/sys/fs/cgroup"));
    limits.into_iter().chain([machine, container]).flatten().min()
}

/// The lowest memory limit of the process's control groups and their ancestors, version 1 or 2.
fn control_group_limit(groups: &str, root: &Path) -> Option<u64> {
    let limits = groups.lines().filter_map(|line| {
        let (controllers, group) = line.split_once(':')?.1.split_once(':')?;
        let (folder, file) = match controllers {
            "" => (root.to_owned(), "memory.max"),
            "memory" => (root.join("memory"), "memory.limit_in_bytes"),
            _ => return None,
        };
        let limit = |group: &Path| {
            fs::read_to_string(folder.join(group).join(file)).ok()?.trim().parse().ok()
        };
        Path::new(group.trim_start_matches('/')).ancestors().filter_map(limit).min()
    });
    limits.min()
}

pub fn processor_name() -> Option<String> {
    field("/proc/cpuinfo", "model name").or_else(|| {
        let asked =
            Command::new("sysctl").args(["-n", "machdep.cpu.brand_string"]).output().ok()?;
        Some(String::from_utf8(asked.stdout).ok()?.trim().to_owned())
            .filter(|name| !name.is_empty())
    })
}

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
        // SAFETY: all zeros is a valid rusage.
        let (mut status, [mut usage, mut own]): (_, [libc::rusage; 2]) =
            (0, unsafe { std::mem::zeroed() });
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
            total += kibibytes(&format!("/proc/{process}/status"), "VmRSS").unwrap_or(0);
            let children = fs::read_to_string(format!("/proc/{process}/task/{process}/children"));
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_parent_control_group_limits_its_children() {
        let root = tempfile::tempdir().unwrap();
        fs::create_dir_all(root.path().join("pod/job")).unwrap();
        fs::write(root.path().join("pod/job/memory.max"), "max\n").unwrap();
        assert_eq!(control_group_limit("0::/pod/job\n", root.path()), None);
        fs::write(root.path().join("pod/memory.max"), "4096\n").unwrap();
        assert_eq!(control_group_limit("0::/pod/job\n", root.path()), Some(4096));

        fs::create_dir(root.path().join("memory")).unwrap();
        fs::write(root.path().join("memory/memory.limit_in_bytes"), "1024\n").unwrap();
        assert_eq!(control_group_limit("5:cpu:/a\n4:memory:/docker/1\n", root.path()), Some(1024));
    }
}
