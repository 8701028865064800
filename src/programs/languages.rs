//! The table of languages. A language is one entry of [`LANGUAGES`].

use super::plans::{BuildFolder, Planned, c_family, compiled, csharp, jvm, scripts};
use super::source::Source;
use super::tool::Tool;
use std::ffi::OsStr;
use std::path::Path;
use std::time::Duration;

pub struct Language {
    /// Its name for `--lang`, then others, which include those of its interpreters.
    pub names: &'static [&'static str],
    pub extensions: &'static [&'static str],
    /// In the order in which they are tried. Each is a name for `--lang` too.
    pub standards: &'static [&'static str],
    /// The language that a file with such an extension is often really in.
    pub or_else: Option<&'static str>,
    pub line_comment: &'static str,
    /// It shows whether a failure is the toolchain's.
    empty_program: &'static str,
    pub runtime: Runtime,
    pub time: Allowance,
    pub memory: Allowance,
    pub tool: Tool,
    pub plan: fn(&BuildFolder) -> Planned,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Runtime {
    Native,
    VirtualMachine,
    Interpreter,
}

/// A language's limit is that of compiled code times a factor, plus some seconds or mebibytes.
pub struct Allowance {
    times: u32,
    plus: u64,
}

const NONE: Allowance = Allowance { times: 1, plus: 0 };
const RUSTUP: &str = "follow https://rustup.rs";
const XCODE: &str = "run `xcode-select --install`";
const MINGW: &str = "run `winget install BrechtSanders.WinLibs.POSIX.UCRT`, \
    or judge from Visual Studio's Developer Command Prompt";

pub static LANGUAGES: [Language; 10] = [
    Language {
        names: &["c"],
        extensions: &["c"],
        standards: &["c11", "c23", "c99", "c90"],
        or_else: Some("c++"),
        line_comment: "//",
        empty_program: "int main(void) { return 0; }",
        runtime: Runtime::Native,
        time: NONE,
        memory: NONE,
        tool: Tool {
            what: "a C compiler",
            variable: Some("CC"),
            names: &["gcc", "clang", "cc"],
            windows_names: Some(&["gcc", "clang", "cl"]),
            on_debian: "run `sudo apt install gcc`",
            on_macos: XCODE,
            on_windows: MINGW,
        },
        plan: c_family::plan,
    },
    Language {
        names: &["c++", "cpp"],
        extensions: &["cpp", "cc", "cxx", "c++", "C", "CPP"],
        standards: &["c++17", "c++14", "c++20", "c++23", "c++11", "c++98"],
        or_else: None,
        line_comment: "//",
        empty_program: "int main() {}",
        runtime: Runtime::Native,
        time: NONE,
        memory: NONE,
        tool: Tool {
            what: "a C++ compiler",
            variable: Some("CXX"),
            names: &["g++", "clang++", "c++"],
            windows_names: Some(&["g++", "clang++", "cl"]),
            on_debian: "run `sudo apt install g++`",
            on_macos: XCODE,
            on_windows: MINGW,
        },
        plan: c_family::plan,
    },
    Language {
        names: &["rust"],
        extensions: &["rs"],
        standards: &["rust2021", "rust2024", "rust2018", "rust2015"],
        or_else: None,
        line_comment: "//",
        empty_program: "fn main() {}",
        runtime: Runtime::Native,
        time: NONE,
        memory: Allowance { times: 1, plus: 16 },
        tool: Tool {
            what: "the Rust compiler",
            variable: Some("RUSTC"),
            names: &["rustc"],
            windows_names: None,
            on_debian: RUSTUP,
            on_macos: RUSTUP,
            on_windows: RUSTUP,
        },
        plan: compiled::plan_rust,
    },
    Language {
        names: &["go"],
        extensions: &["go"],
        standards: &[],
        or_else: None,
        line_comment: "//",
        empty_program: "package main; func main() {}",
        runtime: Runtime::Native,
        time: Allowance { times: 1, plus: 2 },
        memory: Allowance { times: 1, plus: 512 },
        tool: Tool {
            what: "the Go compiler",
            variable: None,
            names: &["go"],
            windows_names: None,
            on_debian: "run `sudo apt install golang-go`",
            on_macos: "run `brew install go`",
            on_windows: "run `winget install GoLang.Go`",
        },
        plan: compiled::plan_go,
    },
    Language {
        names: &["java"],
        extensions: &["java"],
        standards: &[],
        or_else: None,
        line_comment: "//",
        empty_program: "class Main { public static void main(String[] words) {} }",
        runtime: Runtime::VirtualMachine,
        time: Allowance { times: 2, plus: 1 },
        memory: Allowance { times: 2, plus: 16 },
        tool: Tool { what: "the Java compiler", names: &["javac"], ..jvm::JAVA },
        plan: jvm::plan_java,
    },
    Language {
        names: &["kotlin"],
        extensions: &["kt"],
        standards: &[],
        or_else: None,
        line_comment: "//",
        empty_program: "fun main() {}",
        runtime: Runtime::VirtualMachine,
        time: Allowance { times: 2, plus: 1 },
        memory: Allowance { times: 2, plus: 16 },
        tool: Tool {
            what: "the Kotlin compiler",
            variable: None,
            names: &["kotlinc"],
            windows_names: None,
            on_debian: "run `sudo snap install --classic kotlin`",
            on_macos: "run `brew install kotlin`",
            on_windows: "run `scoop install kotlin`",
        },
        plan: jvm::plan_kotlin,
    },
    Language {
        names: &["c#", "csharp", "mono", "dotnet"],
        extensions: &["cs"],
        standards: &[],
        or_else: None,
        line_comment: "//",
        empty_program: "class Empty { static void Main() {} }",
        runtime: Runtime::VirtualMachine,
        time: Allowance { times: 2, plus: 1 },
        memory: Allowance { times: 2, plus: 16 },
        tool: Tool { what: "Mono's C# compiler", names: &["mcs"], ..csharp::MONO },
        plan: csharp::plan,
    },
    Language {
        names: &["python3", "python", "py"],
        extensions: &["py"],
        standards: &[],
        or_else: None,
        line_comment: "#",
        empty_program: "",
        runtime: Runtime::Interpreter,
        time: Allowance { times: 3, plus: 2 },
        memory: Allowance { times: 2, plus: 32 },
        tool: Tool {
            what: "Python 3",
            variable: Some("PYTHON"),
            names: &["python3", "python"],
            // There `python3` is often only a link to the shop.
            windows_names: Some(&["py", "python", "python3"]),
            on_debian: "run `sudo apt install python3`",
            on_macos: XCODE,
            on_windows: "run `winget install Python.Python.3.13`",
        },
        plan: scripts::plan_python,
    },
    Language {
        names: &["pypy3", "pypy"],
        extensions: &[],
        standards: &[],
        or_else: None,
        line_comment: "#",
        empty_program: "",
        runtime: Runtime::Interpreter,
        time: Allowance { times: 3, plus: 2 },
        memory: Allowance { times: 2, plus: 128 },
        tool: Tool {
            what: "PyPy 3",
            variable: Some("PYPY"),
            names: &["pypy3", "pypy"],
            windows_names: None,
            on_debian: "run `sudo apt install pypy3`",
            on_macos: "run `brew install pypy3`",
            on_windows: "unpack it from https://pypy.org into a folder on the PATH",
        },
        plan: scripts::plan_python,
    },
    Language {
        names: &["node", "nodejs", "javascript"],
        extensions: &["js", "cjs", "mjs"],
        standards: &[],
        or_else: None,
        line_comment: "//",
        empty_program: "",
        runtime: Runtime::Interpreter,
        time: Allowance { times: 3, plus: 2 },
        memory: Allowance { times: 2, plus: 0 },
        tool: Tool {
            what: "Node.js",
            variable: None,
            names: &["node", "nodejs"],
            windows_names: None,
            on_debian: "run `sudo apt install nodejs`",
            on_macos: "run `brew install node`",
            on_windows: "run `winget install OpenJS.NodeJS.LTS`",
        },
        plan: scripts::plan_node,
    },
];

impl Language {
    pub fn named(name: &str) -> Option<&'static Self> {
        LANGUAGES.iter().find(|language| language.names.contains(&name))
    }

    pub fn of_source(path: &Path) -> Option<&'static Self> {
        let extension = path.extension()?.to_str()?;
        LANGUAGES.iter().find(|language| language.extensions.contains(&extension))
    }

    /// The language of a command, if its program is a known interpreter or script.
    pub fn of_command(program: &OsStr) -> Option<&'static Self> {
        let name = Path::new(program).file_stem()?.to_str()?;
        let name = name.trim_end_matches(|letter: char| letter.is_ascii_digit() || letter == '.');
        let interpreted = Self::named(name).filter(|language| language.runtime != Runtime::Native);
        interpreted.or_else(|| Self::of_source(Path::new(program)))
    }

    /// A program that does nothing, and is built as this source is.
    pub fn emptied(&self, source: &Source) -> Source {
        let header = if source.uses_openmp() { "#include <omp.h>\n" } else { "" };
        source.rewritten(format!("{header}{}\n", self.empty_program))
    }

    pub fn time_limit(&self, compiled: Duration) -> Duration {
        compiled * self.time.times + Duration::from_secs(self.time.plus)
    }

    pub fn memory_limit(&self, compiled: u64) -> u64 {
        compiled * u64::from(self.memory.times) + (self.memory.plus << 20)
    }
}

/// A language as the user chose it, perhaps with one of its standards.
#[derive(Clone, Copy)]
pub struct Dialect {
    pub(super) language: &'static Language,
    pub(super) standard: Option<&'static str>,
}

impl Dialect {
    pub fn named(name: &str) -> Result<Self, String> {
        let name = name.to_ascii_lowercase();
        let matching = |language: &'static Language| {
            let standard = language.standards.iter().copied().find(|&standard| standard == name);
            (standard.is_some() || language.names.contains(&name.as_str()))
                .then_some(Self { language, standard })
        };
        LANGUAGES.iter().find_map(matching).ok_or_else(|| {
            let names = LANGUAGES.iter().flat_map(|it| it.names[..1].iter().chain(it.standards));
            format!("the languages are {}", names.copied().collect::<Vec<_>>().join(", "))
        })
    }

    /// The standards to try, in order. A language with none has its name.
    pub(super) fn standards(self) -> Vec<&'static str> {
        match (self.standard, self.language.standards) {
            (Some(standard), _) => vec![standard],
            (None, []) => vec![self.language.names[0]],
            (None, all) => all.to_vec(),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::programs::host::Host;

    #[test]
    fn a_command_gets_the_allowance_of_its_interpreter() {
        let memory = |program: &str| {
            Language::of_command(program.as_ref()).map(|it| it.memory_limit(512 << 20) >> 20)
        };
        let programs = ["/usr/bin/python3.11", "py.exe", "pypy3", "java", "./a.js", "./c", "./go"];
        let expected = [Some(1056), Some(1056), Some(1152), Some(1040), Some(1024), None, None];
        assert_eq!(programs.map(memory), expected);
    }

    #[test]
    fn each_system_has_its_own_names_and_advice() {
        let tool = |name| &Language::named(name).unwrap().tool;
        assert_eq!(tool("python").names_on(Host::Windows)[0], "py");
        assert!(tool("c++").names_on(Host::Windows).contains(&"cl"));
        // Elsewhere that name is a Lisp's.
        assert!(!tool("c++").names_on(Host::Debian).contains(&"cl"));
        for (host, way) in
            [(Host::Debian, "apt"), (Host::MacOs, "xcode"), (Host::Windows, "winget")]
        {
            assert!(tool("c++").how_to_get(host).contains(way));
        }
    }
}
