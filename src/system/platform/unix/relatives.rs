//! Finding in `/proc` what a child has started, from any thread, and even after leaving it.

use std::fs;

/// The living processes that are in the leader's group, descend from it, or have `mark` as an entry
/// of their environment.
pub fn of(leader: i32, mark: &str) -> Vec<i32> {
    let mut found = Vec::new();
    for process in started_after(leader) {
        let Some((parent, group)) = parent_and_group(process) else { continue };
        let is_marked = || {
            let environment = fs::read(format!("/proc/{process}/environ")).unwrap_or_default();
            environment.split(|&byte| byte == 0).any(|entry| entry == mark.as_bytes())
        };
        if group == leader || parent == leader || found.contains(&parent) || is_marked() {
            found.push(process);
        }
    }
    found
}

/// Oldest first. Numbers are given out in rising order, and start again at some limit.
fn started_after(leader: i32) -> Vec<i32> {
    let age = |process: i32| process.wrapping_sub(leader) as u32;
    let names = fs::read_dir("/proc").into_iter().flatten().flatten().map(|it| it.file_name());
    let mut all: Vec<i32> = names.filter_map(|name| name.to_str()?.parse().ok()).collect();
    let load = fs::read_to_string("/proc/loadavg").unwrap_or_default();
    let newest = load.split_whitespace().last().and_then(|number| number.parse().ok());
    // Some containers make that file up, so every higher number counts whatever it says.
    let is_newer = |process| process > leader || newest.is_none_or(|it| age(process) <= age(it));
    all.retain(|&process| process != leader && is_newer(process));
    all.sort_by_key(|&process| age(process));
    all
}

/// `None` for a process that has ended.
fn parent_and_group(process: i32) -> Option<(i32, i32)> {
    let stat = fs::read(format!("/proc/{process}/stat")).ok()?;
    // The program's name comes before, in brackets, and may hold anything.
    let after_name = stat.rsplit(|&byte| byte == b')').next()?;
    let mut fields = str::from_utf8(after_name).ok()?.split_whitespace();
    fields.next().filter(|&state| state != "Z")?;
    Some((fields.next()?.parse().ok()?, fields.next()?.parse().ok()?))
}
