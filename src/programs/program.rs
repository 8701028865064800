//! What the user hands in, and the program that it becomes.

use super::build;
use super::environment::FEW_ARENAS;
use super::languages::{Dialect, LANGUAGES, Language, Runtime};
use super::source::Source;
use super::tool::COMPILER_LIMITS;
use super::{BuildFailure, Parameters, STACK};
use crate::system::failure::{Failure, Outcome, refuse};
use crate::system::process::{self, Limits, Run, Termination};
use crate::system::scratch::ScratchFolder;
use crate::system::{interrupt, platform};
use crate::text::printable;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::OnceLock;
use std::time::Duration;

/// Several times what the largest of the toolchains writes for a solution.
const BUILD_ROOM: u64 = 24 << 20;

pub enum Submission {
    /// A file, and the arguments that its program gets.
    Source(PathBuf, Vec<OsString>),
    Command(Vec<OsString>),
}

impl Submission {
    /// A PROGRAM given as one argument: a source file, a command that can be run, or a source
    /// file with arguments.
    pub fn named(argument: &Path) -> Self {
        let is_source = argument.is_file() && Language::of_source(argument).is_some();
        let words = if argument.is_file() {
            // A bare name would be looked for on the PATH.
            Some(words![Path::new(".").join(argument)])
        } else {
            let words = argument.to_str().and_then(platform::split_command);
            words.map(|words| words.into_iter().map(OsString::from).collect())
        };
        match words.as_deref().filter(|_| !is_source) {
            Some(words @ [first, ..]) if platform::find_program(first).is_some() => {
                Self::Command(words.to_vec())
            }
            Some([first, arguments @ ..]) if !argument.exists() && Path::new(first).is_file() => {
                Self::Source(first.into(), arguments.to_vec())
            }
            _ => Self::Source(argument.to_owned(), Vec::new()),
        }
    }
}

/// A program that is ready to run.
pub struct Program {
    pub command: Vec<OsString>,
    /// The language or standard that it was built as, if we built it.
    pub built_as: Option<String>,
    /// Its text, where that is known.
    pub source: Option<Source>,
    language: Option<&'static Language>,
    build: Option<Build>,
}

struct Build {
    folder: ScratchFolder,
    dialect: Dialect,
    /// Once a run has ended: why the toolchain cannot run any program, if it cannot.
    toolchain_fault: OnceLock<Option<String>>,
}

impl Program {
    /// With no dialect, the file's extension or the command's first word tells the language.
    pub fn prepare(
        submission: &Submission,
        dialect: Option<Dialect>,
    ) -> Result<Self, BuildFailure> {
        match submission {
            Submission::Source(source, arguments) => {
                let mut program = Self::build(source, dialect)?;
                program.command.extend_from_slice(arguments);
                Ok(program)
            }
            Submission::Command(command) => {
                let mut command = command.clone();
                if let Some(program) = platform::find_program(&command[0]) {
                    command[0] = program;
                }
                let given = Self::given(command);
                Ok(Self { language: dialect.map(|it| it.language).or(given.language), ..given })
            }
        }
    }

    pub fn given(command: Vec<OsString>) -> Self {
        let script = command
            .iter()
            .map(Path::new)
            .filter(|file| file.is_file())
            .find_map(|file| Source::read(file, Language::of_source(file)?.line_comment).ok());
        let language = Language::of_command(&command[0]);
        Self { command, built_as: None, source: script, language, build: None }
    }

    fn build(path: &Path, dialect: Option<Dialect>) -> Result<Self, BuildFailure> {
        path.metadata().map_err(|error| Failure::file("read", path, error))?;
        let dialects = dialect.map_or_else(|| dialects_of(path), |dialect| Ok(vec![dialect]))?;
        Self::of_source(Source::read(path, dialects[0].language.line_comment)?, &dialects)
    }

    fn of_source(source: Source, dialects: &[Dialect]) -> Result<Self, BuildFailure> {
        let folder = ScratchFolder::with_room(BUILD_ROOM)?;
        let plan = build::build(&source, dialects, folder.path())?;
        let program = Self {
            command: plan.command,
            built_as: Some(plan.standard),
            source: Some(source),
            language: Some(dialects[0].language),
            build: Some(Build { folder, dialect: dialects[0], toolchain_fault: OnceLock::new() }),
        };
        if let Some(home) = program.own_folder() {
            std::fs::create_dir(&home).map_err(|error| Failure::file("create", &home, error))?;
        }
        Ok(program)
    }

    /// Where a program that we built runs. It starts empty, as on a judge, so that a program which
    /// prefers its author's `input.txt` finds none, and overwrites none of the user's files.
    pub fn own_folder(&self) -> Option<PathBuf> {
        self.build.as_ref().map(|build| build.folder.path().join("run.d"))
    }

    /// A command keeps the user's environment, which may say how it is to run.
    pub fn run_with(&self, input: &str, limits: Limits, parameters: Parameters) -> Outcome<Run> {
        if self.build.is_some() {
            return self.run_as_judged(input, limits, parameters);
        }
        let mut command = parameters.command(&self.command);
        command.envs(parameters.variables());
        process::run(command, input, limits)
    }

    /// Runs it in a clean environment. A crash that an empty program has too is an error of ours,
    /// and so can never become a verdict.
    pub fn run_as_judged(
        &self,
        input: &str,
        limits: Limits,
        parameters: Parameters,
    ) -> Outcome<Run> {
        let run = process::run(self.clean_command(parameters), input, limits)?;
        let (Some(build), Some(source), Termination::Exited(status)) =
            (&self.build, &self.source, run.termination)
        else {
            return Ok(run);
        };
        let fault = build.toolchain_fault.get_or_init(|| {
            (!status.success()).then(|| toolchain_fault(source, build.dialect, parameters))?
        });
        fault.as_ref().map_or(Ok(run), refuse)
    }

    fn clean_command(&self, parameters: Parameters) -> Command {
        let mut command = parameters.command(&self.command);
        super::environment::clean(&mut command);
        command.envs(parameters.variables());
        if self.runtime() == Runtime::VirtualMachine {
            command.envs([FEW_ARENAS]);
        }
        if let Some(folder) = self.own_folder() {
            command.current_dir(folder);
        }
        command
    }

    /// A warning, if a word of its command is one that only a shell would act on.
    pub fn shell_warning(&self) -> Option<String> {
        let is_syntax = |word: &&str| {
            let after_descriptor = word.trim_start_matches(|first: char| first.is_ascii_digit());
            after_descriptor.starts_with(['<', '>'])
                || word.starts_with(['|', '&', ';', '$', '`'])
                || (word.ends_with(';') && !word.contains(' '))
        };
        let word = self.command[1..].iter().filter_map(|word| word.to_str()).find(is_syntax)?;
        let program = self.command[0].display();
        Some(format!(
            "no shell runs {program}, so it gets `{word}` as an argument; use sh -c for one"
        ))
    }

    pub fn runtime(&self) -> Runtime {
        self.language.map_or(Runtime::Native, |language| language.runtime)
    }

    /// Its limit, given that of compiled code.
    pub fn time_limit(&self, compiled: Duration) -> Duration {
        self.language.map_or(compiled, |language| language.time_limit(compiled))
    }

    /// Its limit, given that of compiled code.
    pub fn memory_limit(&self, compiled: u64) -> u64 {
        self.language.map_or(compiled, |language| language.memory_limit(compiled))
    }
}

/// What goes wrong in building and running an empty program in place of this source.
fn toolchain_fault(source: &Source, dialect: Dialect, parameters: Parameters) -> Option<String> {
    let run_empty = || {
        let empty = Program::of_source(dialect.language.emptied(source), &[dialect])?;
        let limits = Limits { stack: Some(STACK), ..COMPILER_LIMITS };
        let run = process::run(empty.clean_command(parameters), "", limits)?;
        match run.termination {
            Termination::Exited(status) if !status.success() => refuse(format_args!(
                "even an empty {} program ends with {status} here, so yours was not judged\n{}\n  \
                 help: check the toolchain, and this shell's limits (`ulimit -a`)",
                dialect.language.names[0],
                printable((run.errors + &run.output).trim())
            )),
            _ => Ok(()),
        }
    };
    match run_empty() {
        Err(Failure::Refused(cause)) if !interrupt::requested() => Some(cause),
        _ => None,
    }
}

/// What a file may be written in, going by its extension.
fn dialects_of(path: &Path) -> Outcome<Vec<Dialect>> {
    let Some(language) = Language::of_source(path) else {
        let extensions = LANGUAGES.iter().filter_map(|language| language.extensions.first());
        return Err(Failure::Refused(format!(
            "cannot tell the language of {}\n  help: name a .{} file, add --lang, or give a command",
            path.display(),
            extensions.copied().collect::<Vec<_>>().join(", .")
        )));
    };
    let languages = std::iter::once(language).chain(language.or_else.and_then(Language::named));
    Ok(languages.map(|language| Dialect { language, standard: None }).collect())
}
