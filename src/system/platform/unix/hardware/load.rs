//! Who has had the processors.

use super::{allowed_cpus, text_under};
use crate::system::platform::ProcessorTimes;
use rustix::time::{ClockId, clock_gettime};
use std::path::Path;
use std::time::Duration;

/// The time for which this process's threads have had a core.
pub fn own_processor_time() -> Option<Duration> {
    clock_gettime(ClockId::ProcessCPUTime).try_into().ok()
}

/// The time for which the calling thread was ready to run and had no core. Only Linux tells.
pub fn thread_waits() -> Option<Duration> {
    let numbers = std::fs::read_to_string("/proc/thread-self/schedstat").ok()?;
    numbers.split(' ').nth(1)?.parse().ok().map(Duration::from_nanos)
}

pub fn processor_times() -> Option<ProcessorTimes> {
    // SAFETY: the call only reads its argument.
    let tick = 1.0 / unsafe { libc::sysconf(libc::_SC_CLK_TCK) }.max(1) as f64;
    of_linux(Path::new("/"), tick).or_else(|| of_macos(tick))
}

/// From `proc` and `sys` under `root`. `tick` is the unit of `/proc/stat`, in seconds.
fn of_linux(root: &Path, tick: f64) -> Option<ProcessorTimes> {
    let allowed = allowed_cpus(root);
    let mut times = ProcessorTimes { throttled: throttled(root), ..ProcessorTimes::default() };
    for line in text_under(root, "proc/stat").lines() {
        let mut words = line.split_ascii_whitespace();
        let cpu = words.next().and_then(|name| name.strip_prefix("cpu")?.parse().ok());
        if !cpu.is_some_and(|cpu| allowed.is_empty() || allowed.contains(&cpu)) {
            continue;
        }
        let ticks = Vec::from_iter(words.filter_map(|word| word.parse::<f64>().ok()));
        let [_user, _nice, _system, idle, disk_wait, _irq, _soft_irq, steal] =
            *ticks.first_chunk()?;
        times.processors += 1;
        times.idle += (idle + disk_wait) * tick;
        times.stolen += steal * tick;
    }
    // Some sandboxes show only zeros.
    (times.idle > 0.0).then_some(times)
}

/// The most seconds for which a quota has held back one of the process's control groups.
fn throttled(root: &Path) -> f64 {
    let of_group = |line: &str| {
        let (controllers, group) = line.split_once(':')?.1.split_once(":/")?;
        let (folder, key, unit) = match controllers {
            "" => ("", "throttled_usec ", 1e-6),
            _ if controllers.split(',').any(|name| name == "cpu") => {
                ("cpu", "throttled_time ", 1e-9)
            }
            _ => return None,
        };
        let seconds = |group: &Path| {
            let text = text_under(&root.join("sys/fs/cgroup").join(folder).join(group), "cpu.stat");
            Some(text.lines().find_map(|line| line.strip_prefix(key))?.parse::<f64>().ok()? * unit)
        };
        Path::new(group).ancestors().filter_map(seconds).reduce(f64::max)
    };
    text_under(root, "proc/self/cgroup").lines().filter_map(of_group).fold(0.0, f64::max)
}

#[cfg(target_os = "macos")]
#[allow(deprecated, reason = "libc points to another crate for `mach_host_self`")]
fn of_macos(tick: f64) -> Option<ProcessorTimes> {
    let mut ticks = [0u32; libc::HOST_CPU_LOAD_INFO_COUNT as usize];
    let mut count = libc::HOST_CPU_LOAD_INFO_COUNT;
    // SAFETY: the array has as many numbers as the call is told.
    let status = unsafe {
        let host = libc::mach_host_self();
        let info = ticks.as_mut_ptr().cast();
        libc::host_statistics(host, libc::HOST_CPU_LOAD_INFO, info, &raw mut count)
    };
    (status == libc::KERN_SUCCESS).then(|| ProcessorTimes {
        processors: super::processors(),
        idle: f64::from(ticks[libc::CPU_STATE_IDLE as usize]) * tick,
        ..ProcessorTimes::default()
    })
}

#[cfg(not(target_os = "macos"))]
fn of_macos(_tick: f64) -> Option<ProcessorTimes> {
    None
}

#[cfg(test)]
mod tests {
    use super::*;
    use std::fs;

    fn linux(files: &[(&str, &str)]) -> Option<ProcessorTimes> {
        let root = tempfile::tempdir().unwrap();
        for (file, text) in files {
            let path = root.path().join(file);
            fs::create_dir_all(path.parent().unwrap()).unwrap();
            fs::write(path, text).unwrap();
        }
        of_linux(root.path(), 0.5)
    }

    #[test]
    fn only_the_allowed_processors_and_the_own_control_groups_count() {
        let machine = [
            ("sys/devices/system/cpu/online", "0-2\n"),
            ("proc/self/status", "Cpus_allowed_list:\t1-2\n"),
            (
                "proc/stat",
                "cpu  3 3 3 70 7 3 3 14 0 0\ncpu0 1 1 1 10 1 1 1 2 0 0\n\
                 cpu1 1 1 1 20 2 1 1 4 0 0\ncpu2 1 1 1 40 4 1 1 8 0 0\nctxt 9\n",
            ),
            ("sys/fs/cgroup/job/cpu.stat", "nr_throttled 7\nthrottled_usec 2000000\n"),
            ("sys/fs/cgroup/cpu/cpu.stat", "throttled_time 4000000000\n"),
        ];
        for (groups, throttled) in
            [("0::/job/step\n", 2.0), ("2:cpu,cpuacct:/box\n", 4.0), ("3:cpuset:/\n", 0.0)]
        {
            assert_eq!(
                linux(&[&machine[..], &[("proc/self/cgroup", groups)]].concat()),
                Some(ProcessorTimes { processors: 2, idle: 33.0, stolen: 6.0, throttled })
            );
        }
        assert_eq!(linux(&[("proc/stat", "cpu0 0 0 0 0 0 0 0 0 0 0\n")]), None);
    }
}
