//! What building needs to know of each system. It is plain data, so any system can test all of it.

/// The stack that a program gets.
pub const STACK: u64 = 256 << 20;

/// The stack that this system is expected to allow, where no linker has asked for one.
pub fn stack_from_system() -> u64 {
    Host::here().interpreter_stack()
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Host {
    /// Linux with apt.
    Debian,
    OtherUnix,
    MacOs,
    Windows,
}

impl Host {
    pub fn here() -> Self {
        match std::env::consts::OS {
            "windows" => Self::Windows,
            "macos" => Self::MacOs,
            _ if std::path::Path::new("/etc/debian_version").exists() => Self::Debian,
            _ => Self::OtherUnix,
        }
    }

    pub fn executable(self) -> &'static str {
        if self == Self::Windows { "solution.exe" } else { "solution" }
    }

    /// What a linker needs to give a program the whole [`STACK`], where a resource limit cannot.
    /// `msvc` says that the compiler calls Microsoft's linker.
    pub fn stack_option(self, msvc: bool) -> Option<String> {
        match self {
            Self::Windows if msvc => Some(format!("/STACK:{STACK}")),
            Self::Windows => Some(format!("-Wl,--stack,{STACK}")),
            Self::MacOs => Some(format!("-Wl,-stack_size,{STACK:#x}")),
            Self::Debian | Self::OtherUnix => None,
        }
    }

    /// The stack that a program which someone else linked, such as an interpreter, surely gets.
    pub fn interpreter_stack(self) -> u64 {
        match self {
            Self::Windows => 1 << 20,
            // The hard limit is a page or so below 64 MiB.
            Self::MacOs => 63 << 20,
            Self::Debian | Self::OtherUnix => STACK,
        }
    }

    pub fn links_statically(self) -> bool {
        self != Self::MacOs
    }
}
