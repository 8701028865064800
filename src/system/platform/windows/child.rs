//! Child processes.

use super::hardware::process_time;
use crate::system::platform::Ended;
use std::ffi::{OsStr, OsString};
use std::fs::File;
use std::io;
use std::os::windows::io::{AsHandle, AsRawHandle, FromRawHandle, OwnedHandle};
use std::os::windows::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::{Child, Command};
use std::sync::Arc;
use std::time::Duration;
use windows_sys::Win32::Foundation::{HANDLE, NTSTATUS};
use windows_sys::Win32::System::JobObjects as jobs;
use windows_sys::Win32::System::ProcessStatus::{K32GetProcessMemoryInfo, PROCESS_MEMORY_COUNTERS};
use windows_sys::Win32::System::Threading::{
    CREATE_NEW_PROCESS_GROUP, CREATE_SUSPENDED, INFINITE, OpenProcess,
    PROCESS_QUERY_LIMITED_INFORMATION, PROCESS_SYNCHRONIZE, PROCESS_VM_READ, WaitForSingleObject,
};

/// How long a killed process may take to go.
const DYING_MILLISECONDS: u32 = 2000;

// `ResumeThread` needs a handle that `Child` does not give out.
#[link(name = "ntdll", kind = "raw-dylib")]
unsafe extern "system" {
    fn NtResumeProcess(process: HANDLE) -> NTSTATUS;
}

/// Splits a command into words. Backslashes separate folders here, and escape nothing.
pub fn split_command(command: &str) -> Option<Vec<String>> {
    shlex::split(&command.replace('\\', "\\\\"))
}

/// The name to start a command's first word by, if that is a program. As in the Command Prompt,
/// the current folder comes before the PATH.
pub fn find_program(word: &OsStr) -> Option<OsString> {
    // `which` takes any file with an extension for a program.
    let is_program = |file: &PathBuf| {
        let extension = file.extension().unwrap_or_default();
        ["exe", "com", "bat", "cmd"].iter().any(|known| extension.eq_ignore_ascii_case(known))
    };
    let names = [Path::new(".").join(word), word.into()];
    names.into_iter().filter_map(|name| which::which(name).ok()).find(is_program).map(Into::into)
}

/// A regular file that needs no folder, where the system has such files.
pub fn file_in_memory() -> Option<File> {
    None
}

/// Whether a read is worth making. No process can leave its job, so every pipe ends with the job.
pub fn is_readable(_pipe: &io::PipeReader, _within: Duration) -> bool {
    true
}

/// The system's hard limit on a stack. Here only a program's linker sets one.
pub fn most_stack() -> Option<u64> {
    None
}

/// A child process and all that it starts.
#[derive(Clone)]
pub struct ProcessTree {
    job: Arc<OwnedHandle>,
    process: Arc<OwnedHandle>,
}

/// Starts a process in a job of its own. A stack's size is set when a program is linked.
pub fn spawn(command: &mut Command, _stack: Option<u64>) -> io::Result<(Child, ProcessTree)> {
    // SAFETY: null asks for default security and no name.
    let job = unsafe { jobs::CreateJobObjectW(std::ptr::null(), std::ptr::null()) };
    if job.is_null() {
        return Err(io::Error::last_os_error());
    }
    // SAFETY: the handle is new, and nothing else owns it.
    let job = unsafe { OwnedHandle::from_raw_handle(job) };
    // However we end, our handle closes, and that ends the job.
    let mut limits = jobs::JOBOBJECT_EXTENDED_LIMIT_INFORMATION::default();
    limits.BasicLimitInformation.LimitFlags = jobs::JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE
        | jobs::JOB_OBJECT_LIMIT_DIE_ON_UNHANDLED_EXCEPTION;
    // SAFETY: the handle is open, and the pointer is to a live value of the class and length given.
    unsafe {
        jobs::SetInformationJobObject(
            job.as_raw_handle(),
            jobs::JobObjectExtendedLimitInformation,
            (&raw const limits).cast(),
            size_of_val(&limits) as u32,
        )
    };
    // Suspended, it can start nothing outside the job. In a group of its own it ignores Ctrl-C,
    // which would otherwise look like a crash.
    let mut child = command.creation_flags(CREATE_SUSPENDED | CREATE_NEW_PROCESS_GROUP).spawn()?;
    let process = start_in(&job, &child).inspect_err(|_| drop(child.kill()))?;
    Ok((child, ProcessTree { job: Arc::new(job), process: Arc::new(process) }))
}

/// Puts a suspended child into the job and lets it run.
fn start_in(job: &OwnedHandle, child: &Child) -> io::Result<OwnedHandle> {
    // SAFETY: both handles are open.
    if unsafe { jobs::AssignProcessToJobObject(job.as_raw_handle(), child.as_raw_handle()) } == 0 {
        return Err(io::Error::last_os_error());
    }
    // SAFETY: the handle is open.
    match unsafe { NtResumeProcess(child.as_raw_handle()) } {
        0.. => child.as_handle().try_clone_to_owned(),
        status => Err(io::Error::other(format!("it stays suspended (status {status:#x})"))),
    }
}

impl ProcessTree {
    /// Waits for them to go, since no folder can be removed while a process runs in it or from it.
    pub fn kill(&self) {
        let members: Vec<_> = self.members().collect();
        // SAFETY: the handle is open.
        unsafe { jobs::TerminateJobObject(self.job.as_raw_handle(), 1) };
        for process in members {
            // SAFETY: the handle is open.
            unsafe { WaitForSingleObject(process.as_raw_handle(), DYING_MILLISECONDS) };
        }
    }

    /// Waits until the child has ended.
    pub fn await_end(&self) {
        // SAFETY: the handle is open.
        unsafe { WaitForSingleObject(self.process.as_raw_handle(), INFINITE) };
    }

    /// Collects a child that has ended or been killed.
    pub fn reap(&self, mut child: Child) -> io::Result<Ended> {
        let status = child.wait()?;
        // SAFETY: that structure holds only integers, and is the one of this class.
        let times: jobs::JOBOBJECT_BASIC_ACCOUNTING_INFORMATION =
            unsafe { self.query(jobs::JobObjectBasicAccountingInformation) };
        let of_job =
            Duration::from_nanos((times.TotalUserTime + times.TotalKernelTime) as u64 * 100);
        // The job's clock moves in steps of 16 ms, which is more than most tests take.
        let processor_time = Some(of_job).max(process_time(&self.process));
        let processor_time = processor_time.filter(|time| !time.is_zero());
        let peak = memory_of(&self.process).PeakWorkingSetSize as u64;
        Ok(Ended { status, processor_time, peak_memory: (peak > 0).then_some(peak) })
    }

    /// Whether the child is known to have a core, or to be waiting for one.
    pub fn wants_core(&self) -> bool {
        false
    }

    /// The bytes that the child and its descendants hold now. The job's own figure also counts
    /// pages that were never touched, and Java's first heap alone would pass its limit.
    pub fn memory(&self) -> u64 {
        self.members().map(|process| memory_of(&process).WorkingSetSize as u64).sum()
    }

    fn members(&self) -> impl Iterator<Item = OwnedHandle> {
        // SAFETY: `Members` holds only integers, and is laid out as this class's structure is.
        let members: Members = unsafe { self.query(jobs::JobObjectBasicProcessIdList) };
        members.ids.into_iter().take(members.listed as usize).filter_map(open)
    }

    /// # Safety
    ///
    /// The system writes bytes into a `T`. So any bytes must be a valid `T`, and it must have the
    /// layout and the alignment of the class's structure.
    unsafe fn query<T: Default>(&self, class: jobs::JOBOBJECTINFOCLASS) -> T {
        let mut answer = T::default();
        let length = size_of::<T>() as u32;
        // SAFETY: the handle is open, and the call writes at most `length` bytes, which the
        // caller vouches for.
        unsafe {
            jobs::QueryInformationJobObject(
                self.job.as_raw_handle(),
                class,
                (&raw mut answer).cast(),
                length,
                std::ptr::null_mut(),
            )
        };
        answer
    }
}

/// `JOBOBJECT_BASIC_PROCESS_ID_LIST`, with room for more than one.
#[repr(C)]
#[derive(Default)]
struct Members {
    _assigned: u32,
    listed: u32,
    ids: [usize; 32],
}

fn open(id: usize) -> Option<OwnedHandle> {
    let access = PROCESS_QUERY_LIMITED_INFORMATION | PROCESS_VM_READ | PROCESS_SYNCHRONIZE;
    // SAFETY: the call only reads its arguments.
    let handle = unsafe { OpenProcess(access, 0, id as u32) };
    // SAFETY: the handle is new, and nothing else owns it.
    (!handle.is_null()).then(|| unsafe { OwnedHandle::from_raw_handle(handle) })
}

/// All zeros, if the system does not tell.
fn memory_of(process: &OwnedHandle) -> PROCESS_MEMORY_COUNTERS {
    let mut counters = PROCESS_MEMORY_COUNTERS::default();
    let length = size_of_val(&counters) as u32;
    // SAFETY: the handle is open, and the pointer is to a live value of that length.
    unsafe { K32GetProcessMemoryInfo(process.as_raw_handle(), &raw mut counters, length) };
    counters
}
