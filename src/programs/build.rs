//! Building a source under the first standard that takes it, and saying why none does.

use super::BuildFailure;
use super::host::Host;
use super::languages::Dialect;
use super::plans::{BuildFolder, BuildPlan};
use super::source::Source;
use super::tool::COMPILER_LIMITS;
use crate::system::failure::{Failure, Outcome};
use crate::system::interrupt;
use crate::system::process::{self, Termination};
use std::ffi::OsString;
use std::path::Path;

/// Spaces that web pages put into code, and that compilers refuse.
const ODD_SPACES: [char; 4] = ['\u{a0}', '\u{202f}', '\u{3000}', '\u{200b}'];
/// What Visual Studio asks for in place of the standard functions.
const MICROSOFT_ONLY: [&str; 9] = [
    "sscanf_s",
    "fscanf_s",
    "scanf_s",
    "sprintf_s",
    "printf_s",
    "freopen_s",
    "fopen_s",
    "strcpy_s",
    "memcpy_s",
];

/// The plan that worked. Of the dialects, only the first must have its tool installed.
pub fn build(
    source: &Source,
    dialects: &[Dialect],
    folder: &Path,
) -> Result<BuildPlan, BuildFailure> {
    let complaint = match first_that_builds(source, dialects, folder)? {
        Ok(plan) => return Ok(plan),
        Err(complaint) => complaint,
    };
    if complaint.contains("No space left on device") {
        return Err(Failure::file("build in", folder, "no space is left on the device").into());
    }
    require_toolchain(source, dialects[0], folder)?;
    let builds = |mended: Source| matches!(first_that_builds(&mended, dialects, folder), Ok(Ok(_)));
    Err(BuildFailure::Rejected { hint: hint(source, &complaint, builds), complaint })
}

/// A source is blamed only if an empty one builds. macOS and Windows come with stand-ins that just
/// ask for the real tool, and a compiler may lack its headers, its linker or the memory to start.
fn require_toolchain(source: &Source, dialect: Dialect, folder: &Path) -> Result<(), BuildFailure> {
    let empty = dialect.language.emptied(source);
    let Err(complaint) = first_that_builds(&empty, &[dialect], folder)? else { return Ok(()) };
    if interrupt::requested() {
        return Err(Failure::Interrupted("interrupted".into()).into());
    }
    let tool = &dialect.language.tool;
    let (kind, hint) = if source.uses_openmp() {
        (" with OpenMP", "Name a compiler that has OpenMP, such as GCC, in CC or CXX.".into())
    } else {
        ("", tool.how_to_get(Host::here()))
    };
    let cause = format!(
        "{} cannot build even an empty program{kind}: {}",
        tool.find(Host::here())?[0].display(),
        crate::text::printable(complaint.trim())
    );
    Err(BuildFailure::NoTool { cause, hint })
}

/// The inner error is the complaint of the standard that came nearest.
fn first_that_builds(
    source: &Source,
    dialects: &[Dialect],
    folder: &Path,
) -> Result<Result<BuildPlan, String>, BuildFailure> {
    let host = Host::here();
    let mut tried = Vec::new();
    let mut complaints = Vec::new();
    for dialect in dialects {
        let tool = match dialect.language.tool.find(host) {
            Err(_) if !tried.is_empty() => continue,
            found => found?,
        };
        for standard in dialect.standards() {
            let build = BuildFolder { host, tool: &tool, source, standard, folder };
            let plan = (dialect.language.plan)(&build)?;
            if tried.contains(&plan) {
                continue;
            }
            match follow(&plan, folder)? {
                BuildResult::Built => return Ok(Ok(plan)),
                BuildResult::Refused(complaint) => complaints.push(complaint),
                BuildResult::Exhausted => {
                    return Ok(Err("the compiler ran out of time or memory".into()));
                }
            }
            tried.push(plan);
        }
    }
    Ok(Err(nearest(complaints)))
}

enum BuildResult {
    Built,
    Refused(String),
    Exhausted,
}

fn follow(plan: &BuildPlan, folder: &Path) -> Outcome<BuildResult> {
    for step in &plan.steps {
        let mut result = BuildResult::Built;
        for words in step {
            result = compile(words, folder)?;
            if !matches!(result, BuildResult::Refused(_)) {
                break;
            }
        }
        if !matches!(result, BuildResult::Built) {
            return Ok(result);
        }
    }
    Ok(BuildResult::Built)
}

fn compile(words: &[OsString], folder: &Path) -> Outcome<BuildResult> {
    let mut command = process::command(words);
    super::environment::clean(&mut command);
    // The usual temporary folder may be full, and ours is known to have room.
    command.envs(["TMPDIR", "TMP", "TEMP"].map(|variable| (variable, folder)));
    command.envs([super::environment::FEW_ARENAS]);
    let run = process::run(command, "", COMPILER_LIMITS)?;
    Ok(match run.termination {
        _ if run.succeeded() => BuildResult::Built,
        Termination::Exited(_) => {
            BuildResult::Refused(without_our_flags(run.errors + &run.output, words))
        }
        _ => BuildResult::Exhausted,
    })
}

/// After an error, GCC adds a note for each `-Wno-` flag that only other compilers know.
fn without_our_flags(complaint: String, words: &[OsString]) -> String {
    let flags = words.iter().filter_map(|word| word.to_str()).filter(|it| it.starts_with("-Wno-"));
    let is_ours =
        |line: &str| line.starts_with("cc1") && flags.clone().any(|flag| line.contains(flag));
    let lines: Vec<_> = complaint.split_inclusive('\n').filter(|line| !is_ours(line)).collect();
    // The notes have a heading of their own if the last error was inside a function.
    let is_heading = |line: &&str| matches!(line.trim_end(), "At top level:" | "At global scope:");
    lines[..lines.len() - usize::from(lines.last().is_some_and(is_heading))].concat()
}

/// The first complaint with the fewest errors. One that stopped at a missing header, or at a
/// standard that the compiler does not know, has not read the source and says little of it.
fn nearest(complaints: Vec<String>) -> String {
    let distance = |complaint: &String| {
        let gave_up =
            ["fatal error", "-std=gnu", "--edition`"].iter().any(|it| complaint.contains(it));
        (gave_up, complaint.matches("error").count())
    };
    complaints.into_iter().min_by_key(distance).unwrap_or_default()
}

/// A fault of the text is blamed only if the source builds without it.
fn hint(source: &Source, complaint: &str, builds: impl Fn(Source) -> bool) -> Option<String> {
    // A compiler also quotes the lines that it refuses, but there a call has its bracket.
    let is_refused = |name: &&str| {
        complaint
            .match_indices(name)
            .any(|(at, _)| !complaint[at + name.len()..].trim_start_matches(' ').starts_with('('))
    };
    if let Some(name) = MICROSOFT_ONLY.into_iter().find(is_refused) {
        let standard = name.trim_end_matches("_s");
        return Some(format!(
            "Only compilers for Windows have {name}, so use {standard} in its place."
        ));
    }
    let text = source.text();
    if !source.is_utf8() {
        let ascii = text.replace(|letter: char| !letter.is_ascii(), "x");
        let sentence =
            "The source is not UTF-8 (Korean Windows saves CP949), so save it again as UTF-8.";
        let spaced = text.replace(|letter: char| !letter.is_ascii(), " ");
        return [ascii, spaced]
            .into_iter()
            .any(|it| builds(source.rewritten(it)))
            .then(|| sentence.into());
    }
    let line = text.lines().position(|line| line.contains(ODD_SPACES))? + 1;
    builds(source.rewritten(text.replace('\u{200b}', "").replace(ODD_SPACES, " "))).then(|| {
        format!(
            "The source has no-break spaces or the like, as code copied from a web page does \
             (first on line {line}), so replace them with plain spaces."
        )
    })
}
