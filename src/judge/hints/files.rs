//! A program that opens a file in place of standard input or output.

use crate::judge::case::Case;
use crate::judge::runner::{Attempt, TestRunner};
use crate::judge::verdict::Verdict;
use crate::programs::output::lines;
use crate::programs::{Fragment, Source};
use crate::system::failure::Outcome;
use crate::text::printable;
use std::fs;
use std::path::{Component, Path, PathBuf};

/// How the names of data files end. The last is a slip for `/dev/stdin`.
const ENDINGS: [&str; 7] = [".txt", ".in", ".inp", ".out", ".dat", ".ans", "dev/stdin"];
/// What a call that opens a file has in its name.
const OPENERS: [&str; 3] = ["open", "file", "fstream"];
/// How runtimes say that a file is missing.
const NOT_FOUND: [&str; 4] = ["no such file", "filenotfound", "nosuchfile", "enoent"];
/// What marks code that does one thing at home and another on a judge.
const SWITCHES: [&str; 5] = ["#if", "ONLINE_JUDGE", "BOJ", "platform", "exists"];
/// A longer file holds no answer.
const MOST_ANSWER_BYTES: u64 = 256;

pub fn files_in_place_of_streams(
    runner: &TestRunner,
    case: &Case,
    attempt: &Attempt,
) -> Outcome<Option<String>> {
    let names = runner.program.source.as_ref().map(names_in).unwrap_or_default();
    let check = FileCheck { runner, case, attempt, names };
    let mut written = None;
    if attempt.verdict == Verdict::WrongAnswer && attempt.run.output.trim().is_empty() {
        written = check.run_alone()?.1;
    }
    let read = match missing_file(&attempt.run.errors, &check.names) {
        None if !attempt.run.read_input => check.input_file(written.as_ref())?,
        missing => missing,
    };
    let sentence = match (read, written.map(|file| file.name)) {
        (Some(read), _) if read.ends_with("dev/stdin") => {
            format!("The program opens {read}, but standard input is /dev/stdin, or descriptor 0.")
        }
        (Some(read), Some(written)) => format!(
            "The program opens {read} and {written}, but must read standard input and write standard output."
        ),
        (Some(read), None) => format!("The program opens {read}, but must read standard input."),
        (None, Some(written)) => {
            format!("The program writes its answer to {written}, but must write standard output.")
        }
        (None, None) => return Ok(None),
    };
    Ok(Some(printable(&sentence)))
}

#[derive(PartialEq)]
struct AnswerFile {
    name: String,
    text: String,
}

/// More runs of a failed case, to see which files they touch.
struct FileCheck<'a> {
    runner: &'a TestRunner<'a>,
    case: &'a Case,
    attempt: &'a Attempt,
    /// The files that the source names.
    names: Vec<String>,
}

impl FileCheck<'_> {
    /// Runs the case again, and looks for a file that the run has written some answer to.
    fn run_alone(&self) -> Outcome<(Attempt, Option<AnswerFile>)> {
        let folder = self.runner.program.own_folder();
        let mut names = self.names.clone();
        let entries = folder.iter().flat_map(fs::read_dir).flatten().flatten();
        names.extend(entries.filter_map(|entry| entry.file_name().into_string().ok()));
        let path = |name: &str| folder.clone().unwrap_or_default().join(name);
        let changed_at = |name: &String| path(name).metadata().and_then(|it| it.modified()).ok();
        let before: Vec<_> = names.iter().map(changed_at).collect();
        // File times move in ticks, and a quick program can run twice in one.
        std::thread::sleep(std::time::Duration::from_millis(20));
        let attempt = self.runner.try_case(self.case)?;
        let changed = names.iter().zip(before).filter(|(name, before)| changed_at(name) != *before);
        let mut files = changed.filter_map(|(name, _)| {
            Some(AnswerFile { name: name.clone(), text: answer_in(&path(name))? })
        });
        Ok((attempt, files.next()))
    }

    /// The file that a program reads, given that it left standard input alone.
    fn input_file(&self, written: Option<&AnswerFile>) -> Outcome<Option<String>> {
        const MOST_NAMES: usize = 4;
        let is_output = |name: &str| written.is_some_and(|file| file.name == name);
        for name in self.names.iter().filter(|name| !is_output(name)).take(MOST_NAMES) {
            let is_read = match self.plant(name) {
                Some(planted) => {
                    let rerun = self.run_alone();
                    let _ = fs::remove_file(planted);
                    let (again, file) = rerun?;
                    let has_changed = again.verdict != self.attempt.verdict
                        || again.run.output != self.attempt.run.output
                        || file.as_ref() != written;
                    has_changed && !again.run.read_input
                }
                None => self.runner.program.source.as_ref().is_some_and(has_one_way_in),
            };
            if is_read {
                return Ok(Some(name.clone()));
            }
        }
        Ok(None)
    }

    /// Saves the board under the name, if that is inside the program's own folder.
    fn plant(&self, name: &str) -> Option<PathBuf> {
        let stays_inside = |part| matches!(part, Component::Normal(_) | Component::CurDir);
        let name = Some(Path::new(name)).filter(|name| name.components().all(stays_inside))?;
        let path = self.runner.program.own_folder()?.join(name);
        fs::create_dir_all(path.parent()?).ok()?;
        fs::write(&path, &self.case.test.input).ok().map(|()| path)
    }
}

/// The text of a file that looks like an answer, right or not.
fn answer_in(path: &Path) -> Option<String> {
    path.metadata().ok().filter(|it| it.is_file() && it.len() <= MOST_ANSWER_BYTES)?;
    let text = fs::read_to_string(path).ok()?;
    let is_answer =
        matches!(lines(&text)[..], [first] | [first, _] if first.parse::<i64>().is_ok());
    is_answer.then_some(text)
}

fn is_data_file(name: &str) -> bool {
    name != "/dev/stdin" && ENDINGS.iter().any(|ending| name.to_lowercase().ends_with(ending))
}

/// The strings that look like a data file's name, or that a call which opens files starts with.
fn names_in(source: &Source) -> Vec<String> {
    let fragments = source.fragments();
    let name = |pair: &[(Fragment, String)]| {
        let [(_, before), (Fragment::Literal, literal)] = pair else { return None };
        let name = literal.get(1..literal.len() - 1)?.replace("\\\\", "\\");
        let call = before.trim_end().strip_suffix('(');
        let callee = call.and_then(|call| call.rsplit(['\n', ';', '=', '(']).next());
        let opens = |callee: &str| OPENERS.iter().any(|it| callee.to_lowercase().contains(it));
        let is_opened = callee.is_some_and(opens) && !name.is_empty() && !name.starts_with("/dev/");
        (is_opened || is_data_file(&name)).then_some(name)
    };
    fragments.windows(2).filter_map(name).collect()
}

/// The file that the program's runtime says is missing.
fn missing_file(errors: &str, names: &[String]) -> Option<String> {
    let says_so = |line: &&str| NOT_FOUND.iter().any(|words| line.to_lowercase().contains(words));
    errors.lines().filter(says_so).find_map(|line| {
        let words = line.split([' ', '\'', '"', '(', ')']).map(|word| word.trim_end_matches(':'));
        // A short name such as `in` is part of many words.
        let is_named = |name: &&String| {
            words.clone().any(|word| word == *name) || (is_data_file(name) && line.contains(*name))
        };
        let named = names.iter().find(is_named).cloned();
        named.or_else(|| words.clone().find(|word| is_data_file(word)).map(str::to_owned))
    })
}

/// Whether the source has no other way to its input than the file that it names.
fn has_one_way_in(source: &Source) -> bool {
    let fragments = source.fragments();
    let mut uncommented = fragments.iter().filter(|(fragment, _)| *fragment != Fragment::Comment);
    !uncommented.any(|(_, text)| SWITCHES.iter().any(|switch| text.contains(switch)))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_source_names_files_outside_its_comments_only() {
        let text = r#"// freopen("old.txt", "r", stdin);
            std::ifstream in("board"); puts("-1"); auto path = "C:\\boj\\Input.TXT"; open("/dev/stdin");"#;
        assert_eq!(names_in(&Source::of_text("a.cpp", text)), ["board", r"C:\boj\Input.TXT"]);
    }

    #[test]
    fn runtimes_name_the_file_that_is_missing() {
        let cases = [
            "FileNotFoundError: [Errno 2] No such file or directory: 'a.txt'",
            "Exception in thread \"main\" java.io.FileNotFoundException: a.txt (그런 파일이 없습니다)",
            "Error: ENOENT: no such file or directory, open 'a.txt'",
            "panic: open a.txt: no such file or directory",
        ];
        cases.iter().for_each(|errors| assert_eq!(missing_file(errors, &[]).unwrap(), "a.txt"));
        assert_eq!(missing_file("log.txt is open\nIndexError", &[]), None);
    }
}
