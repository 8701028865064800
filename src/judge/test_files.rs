//! Keeping single tests in a folder, and finding the tests of a folder again.

use crate::system::failure::{Failure, Outcome, refuse};
use crate::system::files;
use std::path::{Path, PathBuf};

/// Deep enough for `data/secret/GROUP`, and an end to links that go round.
const MAX_DEPTH: usize = 4;

/// Saves a test under the first number that is free, and returns the input's file.
pub fn save(folder: &Path, stem: &str, input: &str, answer: &str) -> Outcome<PathBuf> {
    let names =
        |number: u64| ["in", "out"].map(|ending| folder.join(format!("{stem}-{number}.{ending}")));
    let is_free = |names: &[PathBuf; 2]| !names.iter().any(|name| name.exists());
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
            "{} has no tests\n  help: name a folder of .in files, or a file of boards",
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
        let is_input = name.ends_with(".in") || name.bytes().all(|byte| byte.is_ascii_digit());
        // Hidden files are not the user's, and a package's validators hold invalid inputs.
        if name.starts_with('.') || name.starts_with("invalid_") {
            continue;
        } else if path.is_dir() && depth > 0 {
            collect(&path, depth - 1, inputs)?;
        } else if path.is_file() && is_input {
            inputs.push(path);
        }
    }
    Ok(())
}
