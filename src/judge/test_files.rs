//! Keeping single tests in a folder, and finding the tests of a folder again.

use crate::system::failure::{Failure, Outcome, refuse};
use crate::system::files;
use std::io::{BufReader, Read};
use std::path::{Path, PathBuf};

/// Deep enough for `data/secret/GROUP`, and an end to links that go round.
const MAX_DEPTH: usize = 4;

/// Saves a test under the first number that is free, and returns the input's file.
pub fn save(folder: &Path, stem: &str, input: &str, answer: &str) -> Outcome<PathBuf> {
    let names =
        |number: u64| ["in", "out"].map(|ending| folder.join(format!("{stem}-{number}.{ending}")));
    let is_free = |names: &[PathBuf; 2]| !names.iter().any(|name| name.symlink_metadata().is_ok());
    let [input_file, answer_file] = (1..).map(names).find(is_free).expect("numbers never run out");
    files::save(&input_file, input)?;
    files::save(&answer_file, answer)?;
    Ok(input_file)
}

/// A file itself, or the inputs in a folder of any layout, in the order of their names.
pub fn inputs_at(path: &Path) -> Outcome<Vec<PathBuf>> {
    if !path.is_dir() {
        return Ok(vec![path.to_owned()]);
    }
    let mut inputs = Vec::new();
    collect(path, MAX_DEPTH, &mut inputs)?;
    if inputs.is_empty() {
        return refuse(format_args!(
            "{} has no tests\n  help: name a folder of files such as 1.in or input1.txt, or a file of boards",
            files::name_of(path)
        ));
    }
    // A shorter name first, so that 2 comes before 10.
    inputs.sort_by_key(|file| {
        (file.parent().map(Path::to_owned), file.as_os_str().len(), file.clone())
    });
    Ok(inputs)
}

fn collect(folder: &Path, depth: usize, inputs: &mut Vec<PathBuf>) -> Outcome {
    let unreadable = |error| Failure::file("read", folder, error);
    for entry in std::fs::read_dir(folder).map_err(unreadable)? {
        let path = entry.map_err(unreadable)?.path();
        let name = path.file_name().unwrap_or_default().to_string_lossy();

        // Hidden files are not the user's, and a package's validators hold invalid inputs.
        // The Competitive Programming Helper does hide its tests, as `.NAME_HASH.prob`.
        let is_hidden = name.starts_with('.') && !is_helper_file(&path);
        if is_hidden || name.starts_with("invalid_") {
            continue;
        } else if path.is_dir() && depth > 0 {
            collect(&path, depth - 1, inputs)?;
        } else if path.is_file() && is_input(&path) {
            inputs.push(path);
        }
    }
    Ok(())
}

/// `1.in` and `01`, or a text file that it or its folder calls an input: `input1.txt`, `1_in.txt`
/// and `input/1.txt`.
fn is_input(file: &Path) -> bool {
    let name_of =
        |path: &Path| path.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
    let has_word = |name: &str, words: &[&str]| {
        name.split(|letter: char| !letter.is_alphabetic()).any(|word| words.contains(&word))
    };
    let name = name_of(file);
    let is_called_input = has_word(&name, &["in", "input"])
        || matches!(file.parent().map(name_of).as_deref(), Some("in" | "input" | "inputs"));
    let is_called_output = has_word(&name, &["out", "output", "ans", "answer", "expected"]);
    name.ends_with(".in")
        || is_helper_file(file)
        || name.bytes().all(|byte| byte.is_ascii_digit())
        || name.ends_with(".txt") && is_called_input && !is_called_output
}

/// Whether it is a file of the Competitive Programming Helper, an extension for editors.
pub fn is_helper_file(file: &Path) -> bool {
    file.extension().is_some_and(|extension| extension == "prob")
}

/// The inputs in such a file. The extension starts each new test empty, so those are left out.
pub fn helper_inputs(file: &Path, most_bytes: usize) -> Outcome<Vec<(usize, String)>> {
    #[derive(serde::Deserialize)]
    struct Problem {
        tests: Vec<Test>,
    }
    #[derive(serde::Deserialize)]
    struct Test {
        input: String,
    }
    let opened = std::fs::File::open(file).map_err(|error| Failure::file("read", file, error))?;
    let text = tiltbench_engine::input::decoded(BufReader::new(opened.take(most_bytes as u64)));
    let problem: Problem = serde_json::from_reader(BufReader::new(text))
        .map_err(|error| Failure::file("read", file, error))?;
    let numbered = (1..).zip(problem.tests.into_iter().map(|test| test.input));
    Ok(numbered.filter(|(_, input)| !input.trim().is_empty()).collect())
}

/// The problem that a file was [saved](save) for, if it has such a name.
pub fn saved_for(file: &Path) -> Option<&str> {
    Some(file.file_name()?.to_str()?.strip_suffix(".in")?.split_once('-')?.0)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn inputs_are_told_from_answers_and_notes_by_their_names() {
        for name in ["a.in", "07", "input1.txt", "Input_2.TXT", "1.in.txt", "input/1.txt"] {
            assert!(is_input(Path::new(name)), "{name}");
        }
        for name in ["a.out", "07.a", "output1.txt", "main.txt", "input.cpp", "in/out1.txt"] {
            assert!(!is_input(Path::new(name)), "{name}");
        }
    }
}
