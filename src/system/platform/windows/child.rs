//! Child processes.

use crate::system::platform::Ended;
use std::io;
use std::os::windows::io::{AsHandle, AsRawHandle, FromRawHandle, OwnedHandle};
use std::process::{Child, Command};
use std::sync::Arc;
use std::time::Duration;
use windows_sys::Win32::System::JobObjects as jobs;
use windows_sys::Win32::System::Threading::{INFINITE, WaitForSingleObject};

/// The names under which Python 3 is found, best first. `python3` is often only a shop's stub.
pub const PYTHON: &[&str] = &["py", "python"];
/// What a C or C++ compiler needs to give a program a deep stack.
pub const STACK_FLAGS: &[&str] = &["-Wl,--stack,268435456"];
/// What links a C or C++ program so that it starts quickly, where the static libraries are installed.
pub const QUICK_START_FLAGS: &[&str] = &["-static"];

/// Splits a command into words. Backslashes separate folders here, and escape nothing.
pub fn split_command(command: &str) -> Option<Vec<String>> {
    shlex::split(&command.replace('\\', "\\\\"))
}

/// A child process and all that it starts.
#[derive(Clone)]
pub struct Family {
    job: Arc<OwnedHandle>,
    process: Arc<OwnedHandle>,
}

/// Starts a process in a job of its own. A stack's size is set when a program is linked.
pub fn spawn(command: &mut Command, _stack: Option<u64>) -> io::Result<(Child, Family)> {
    // SAFETY: null asks for default security and no name.
    let job = unsafe { jobs::CreateJobObjectW(std::ptr::null(), std::ptr::null()) };
    if job.is_null() {
        return Err(io::Error::last_os_error());
    }
    // SAFETY: the handle is new, and nothing else owns it.
    let job = unsafe { OwnedHandle::from_raw_handle(job) };
    let child = command.spawn()?;
    // SAFETY: both handles are open. It fails only if the child has already ended.
    unsafe { jobs::AssignProcessToJobObject(job.as_raw_handle(), child.as_raw_handle()) };
    let process = Arc::new(child.as_handle().try_clone_to_owned()?);
    Ok((child, Family { job: Arc::new(job), process }))
}

impl Family {
    pub fn kill(&self) {
        // SAFETY: the handle is open.
        unsafe { jobs::TerminateJobObject(self.job.as_raw_handle(), 1) };
    }

    /// Waits until the child has ended.
    pub fn await_end(&self) {
        // SAFETY: the handle is open.
        unsafe { WaitForSingleObject(self.process.as_raw_handle(), INFINITE) };
    }

    /// Collects a child that has ended or been killed.
    pub fn reap(&self, mut child: Child) -> io::Result<Ended> {
        let status = child.wait()?;
        let times: jobs::JOBOBJECT_BASIC_ACCOUNTING_INFORMATION =
            self.query(jobs::JobObjectBasicAccountingInformation);
        let processor_time =
            Duration::from_nanos((times.TotalUserTime + times.TotalKernelTime) as u64 * 100);
        Ok(Ended { status, processor_time, peak_memory: Some(self.memory()) })
    }

    /// The most bytes that the job has held so far.
    pub fn memory(&self) -> u64 {
        let limits: jobs::JOBOBJECT_EXTENDED_LIMIT_INFORMATION =
            self.query(jobs::JobObjectExtendedLimitInformation);
        limits.PeakJobMemoryUsed as u64
    }

    fn query<T: Default>(&self, class: jobs::JOBOBJECTINFOCLASS) -> T {
        let mut answer = T::default();
        let length = size_of::<T>() as u32;
        // SAFETY: the handle is open, and the call writes at most `length` bytes of plain numbers.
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
