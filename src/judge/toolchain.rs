//! From a source file to a command, with the user's own compilers.

use crate::system::failure::{Failure, Outcome, refuse};
use crate::system::process::{self, Limits, Run, Termination};
use crate::system::{interrupt, platform};
use std::ffi::{OsStr, OsString};
use std::path::Path;
use std::time::Duration;

const COMPILE: Limits =
    Limits { time: Duration::from_secs(120), memory: 4 << 30, output: 1 << 24, stack: None };

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Language {
    C,
    Cpp,
    Rust,
    Java,
    Python,
    JavaScript,
}

impl Language {
    fn of_source(path: &Path) -> Option<Self> {
        Some(match path.extension()?.to_str()? {
            "c" => Self::C,
            "cpp" | "cc" | "cxx" | "c++" | "C" | "CPP" => Self::Cpp,
            "rs" => Self::Rust,
            "java" => Self::Java,
            "py" => Self::Python,
            "js" | "cjs" | "mjs" => Self::JavaScript,
            _ => return None,
        })
    }

    /// The language of a command, if its program is a known interpreter or script.
    fn of_command(program: &OsStr) -> Option<Self> {
        let name = Path::new(program).file_stem()?.to_str()?;
        match name.trim_end_matches(|letter: char| letter.is_ascii_digit() || letter == '.') {
            "python" | "pypy" | "py" => Some(Self::Python),
            "java" | "kotlin" => Some(Self::Java),
            "node" | "nodejs" => Some(Self::JavaScript),
            _ => Self::of_source(Path::new(program)),
        }
    }

    /// The limits for this language, given those for compiled code.
    pub fn allowance(self, time: Duration, memory: u64) -> (Duration, u64) {
        match self {
            Self::C | Self::Cpp | Self::Rust => (time, memory),
            Self::Java => (time * 2 + Duration::from_secs(1), memory * 2),
            Self::Python | Self::JavaScript => (time * 3 + Duration::from_secs(2), memory * 2),
        }
    }
}

/// A program that is ready to run.
pub struct Program {
    pub command: Vec<OsString>,
    pub language: Option<Language>,
    _build: Option<(tempfile::TempDir, interrupt::Guard)>,
}

impl Program {
    pub fn given(command: Vec<OsString>) -> Self {
        Self { language: Language::of_command(&command[0]), command, _build: None }
    }

    /// The inner error is the compiler's complaint.
    pub fn build(source: &Path) -> Outcome<Result<Self, String>> {
        let text = std::fs::read(source).map_err(|error| Failure::file("read", source, error))?;
        let Some(language) = Language::of_source(source) else {
            return refuse(format_args!(
                "cannot tell the language of {}\n  help: name a .c, .cpp, .rs, .java, .py or .js file, or give a command after --",
                source.display()
            ));
        };
        let build = interrupt::guarded(|| {
            let folder = tempfile::Builder::new().prefix("tiltbench").tempdir()?;
            let path = folder.path().to_owned();
            Ok((folder, move || drop(std::fs::remove_dir_all(path))))
        });
        let build = build.map_err(|error: std::io::Error| {
            Failure::file("write to", &std::env::temp_dir(), error)
        })?;
        let [compile, command] = commands(language, source, &text, build.0.path())?;
        let run = compile_with(language, &compile)?;
        Ok(match run.termination {
            Termination::Exited(status) if status.success() => {
                Ok(Self { command, language: Some(language), _build: Some(build) })
            }
            Termination::Exited(_) => Err(run.errors + &run.output),
            _ => Err("the compiler ran out of time or memory".into()),
        })
    }
}

/// Loading the C++ library would take most of each test's time, so it is linked in where that works.
fn compile_with(language: Language, command: &[OsString]) -> Outcome<Run> {
    if matches!(language, Language::C | Language::Cpp) && !platform::QUICK_START_FLAGS.is_empty() {
        let flags = platform::QUICK_START_FLAGS.iter().map(OsString::from);
        let run =
            process::run(&command.iter().cloned().chain(flags).collect::<Vec<_>>(), "", COMPILE)?;
        if !matches!(run.termination, Termination::Exited(status) if !status.success()) {
            return Ok(run);
        }
    }
    process::run(command, "", COMPILE)
}

macro_rules! words {
    ($($word:expr),*) => { vec![$(OsString::from(&$word)),*] };
}

/// The command that compiles or checks the source, and the one that runs it.
fn commands(
    language: Language,
    source: &Path,
    text: &[u8],
    folder: &Path,
) -> Outcome<[Vec<OsString>; 2]> {
    // With a folder in front, no file's name reads as a flag.
    let source = if source.as_os_str().as_encoded_bytes().starts_with(b"-") {
        Path::new(".").join(source)
    } else {
        source.to_owned()
    };
    let binary = folder.join("solution").with_extension(std::env::consts::EXE_EXTENSION);
    let copy_as = |name: &str| {
        let copy = folder.join(name);
        let text = text.strip_prefix(b"\xef\xbb\xbf").unwrap_or(text);
        std::fs::write(&copy, text)
            .map(|()| copy.clone())
            .map_err(|error| Failure::file("write", &copy, error))
    };
    Ok(match language {
        Language::C | Language::Cpp => {
            let (compiler, standard) = match language {
                Language::C => {
                    (find(Some("CC"), &["gcc", "clang", "cc"], "a C compiler")?, "-std=gnu11")
                }
                _ => (
                    find(Some("CXX"), &["g++", "clang++", "c++"], "a C++ compiler")?,
                    "-std=gnu++17",
                ),
            };
            let mut compile = [
                compiler,
                words![
                    "-O2",
                    standard,
                    "-DONLINE_JUDGE",
                    "-DBOJ",
                    "-w",
                    "-o",
                    binary,
                    source,
                    "-lm"
                ],
            ]
            .concat();
            compile.extend(platform::STACK_FLAGS.iter().map(OsString::from));
            [compile, words![binary]]
        }
        Language::Rust => {
            let rustc = find(Some("RUSTC"), &["rustc"], "the Rust compiler")?;
            [
                [
                    rustc,
                    words![
                        "-O",
                        "--edition=2021",
                        "--crate-name=solution",
                        "-Awarnings",
                        "-o",
                        binary,
                        source
                    ],
                ]
                .concat(),
                words![binary],
            ]
        }
        Language::Java => {
            let (file, class) = java_names(&String::from_utf8_lossy(text));
            let javac = find(None, &["javac"], "the Java compiler")?;
            let java = find(None, &["java"], "Java")?;
            let encoding = if str::from_utf8(text).is_ok() { "UTF-8" } else { "ISO-8859-1" };
            let compile = words![
                "-encoding",
                encoding,
                "-nowarn",
                "-d",
                folder,
                copy_as(&format!("{file}.java"))?
            ];
            let run = words![
                "-Xss64m",
                "-XX:+UseSerialGC",
                "-XX:-UsePerfData",
                "-DONLINE_JUDGE=1",
                "-cp",
                folder,
                class
            ];
            [[javac, compile].concat(), [java, run].concat()]
        }
        Language::Python => {
            let python = interpreter(find(Some("PYTHON"), platform::PYTHON, "Python 3")?)?;
            let check = "import sys; sys.tracebacklimit = 0; compile(open(sys.argv[1], 'rb').read(), sys.argv[1], 'exec')";
            [
                [python.clone(), words!["-c", check, source]].concat(),
                [python, words!["-B", source]].concat(),
            ]
        }
        Language::JavaScript => {
            let node = find(None, &["node", "nodejs"], "Node.js")?;
            // A copy does not inherit the module type of a project around the source.
            let script = copy_as(if source.extension() == Some("mjs".as_ref()) {
                "solution.mjs"
            } else {
                "solution.cjs"
            })?;
            [
                [node.clone(), words!["--check", script]].concat(),
                [node, words!["--stack-size=65500", script]].concat(),
            ]
        }
    })
}

/// The command that a variable names, or else the first of some programs on the PATH.
fn find(variable: Option<&str>, names: &[&str], what: &str) -> Outcome<Vec<OsString>> {
    let chosen =
        variable.and_then(|variable| platform::split_command(&std::env::var(variable).ok()?));
    if let Some(words) = chosen.filter(|words| !words.is_empty()) {
        return Ok(words.into_iter().map(OsString::from).collect());
    }
    names.iter().find_map(|name| which::which(name).ok()).map(|file| words![file]).ok_or_else(|| {
        let names = names.join(", ");
        Failure::Refused(format!("cannot find {what}: the PATH has none of {names}\n  help: install it, or give a command after --"))
    })
}

/// The interpreter behind a version manager's wrapper, which would be slow to start for each test.
fn interpreter(python: Vec<OsString>) -> Outcome<Vec<OsString>> {
    let asked = process::run(
        &[python.clone(), words!["-c", "import sys; print(sys.executable)"]].concat(),
        "",
        COMPILE,
    )?;
    if !matches!(asked.termination, Termination::Exited(status) if status.success()) {
        return refuse(format_args!(
            "{} does not start: {}",
            python[0].display(),
            asked.errors.trim()
        ));
    }
    let real = Path::new(asked.output.trim());
    Ok(if python.len() == 1 && real.is_file() { words![real] } else { python })
}

/// The name that a Java source's file must have, and the class to run.
fn java_names(text: &str) -> (String, String) {
    let code = without_comments(text);
    let spaced =
        code.replace('{', " { ").replace('}', " } ").replace('(', " ( ").replace([';', '<'], " ");
    let words: Vec<_> = spaced.split_whitespace().collect();
    let is_name =
        |word: &str| word.chars().all(|letter| letter.is_alphanumeric() || "_$.".contains(letter));
    let mut depth = 0;
    let mut package = String::new();
    let mut current = "Main";
    let mut public = None;
    let mut main = None;
    for (at, &word) in words.iter().enumerate() {
        let next = words.get(at + 1).copied().filter(|next| is_name(next));
        match (word, next) {
            ("{", _) => depth += 1,
            ("}", _) => depth -= 1,
            ("package", Some(name)) if depth == 0 => package = format!("{name}."),
            ("class", Some(name)) if depth == 0 => {
                current = name;
                public =
                    public.or(words[at.saturating_sub(2)..at].contains(&"public").then_some(name));
            }
            ("void", Some("main")) => main = main.or(Some(current)),
            _ => {}
        }
    }
    let main = main.unwrap_or(current);
    (public.unwrap_or(main).to_owned(), package + main)
}

/// Java source less its comments, strings and characters.
fn without_comments(mut text: &str) -> String {
    let mut code = String::new();
    while let Some(first) = text.chars().next() {
        let past = |end: &str| text[2..].find(end).map_or(text.len(), |at| at + 2 + end.len());
        let length = if text.starts_with("//") {
            past("\n")
        } else if text.starts_with("/*") {
            past("*/")
        } else if first == '"' || first == '\'' {
            let mut escaped = true;
            let closes = |letter: char| {
                let was_escaped = escaped;
                escaped = !was_escaped && letter == '\\';
                !was_escaped && letter == first
            };
            text.find(closes).map_or(text.len(), |at| at + 1)
        } else {
            code.push(first);
            text = &text[first.len_utf8()..];
            continue;
        };
        code.push(' ');
        text = &text[length..];
    }
    code
}

#[cfg(test)]
mod tests {
    use super::java_names;

    #[test]
    fn java_classes_are_found_past_comments_and_strings() {
        let text = "package boj.gold; // public class Old {\nclass Ball { char c = '}'; }\n\
            public final class P13460{ static class Q {} String s = \"\\\" }\"; public static void main(String[] a) {} }";
        assert_eq!(java_names(text), ("P13460".into(), "boj.gold.P13460".into()));
        assert_eq!(
            java_names("class A {} class Main { static void main(){} }"),
            ("Main".into(), "Main".into())
        );
    }
}
