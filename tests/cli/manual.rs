//! The manual's examples, so that they cannot go stale.
//!
//! Each `console` block runs through `sh`, in one folder for each page, and must print what the
//! page shows. A line of `…` stands for any lines, and `$ cat FILE` makes the file. After
//! `<!-- not run -->`, as in an `sh` block, only the flags are checked.

use crate::{program, run};
use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

fn pages() -> impl Iterator<Item = (PathBuf, String)> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    let docs = fs::read_dir(root.join("docs")).unwrap().map(|entry| entry.unwrap().path());
    let paths = docs.chain(["README.md", "CHANGELOG.md"].map(|name| root.join(name)));
    let pages = paths.filter(|path| path.extension().is_some_and(|it| it == "md"));
    pages.map(|path| (path.clone(), fs::read_to_string(path).unwrap()))
}

/// Each code block's language and lines, with the text before it.
fn blocks(page: &str) -> Vec<(&str, &str, &str)> {
    let parts: Vec<_> = page.split("```").collect();
    let pairs = parts.as_chunks().0.iter();
    pairs
        .filter_map(|[before, block]| {
            block.split_once('\n').map(|(language, lines)| (language, lines, *before))
        })
        .collect()
}

fn matches(shown: &[&str], printed: &[&str]) -> bool {
    match shown {
        [] => printed.is_empty(),
        ["…", rest @ ..] => (0..=printed.len()).any(|skip| matches(rest, &printed[skip..])),
        [line, rest @ ..] => printed.first() == Some(line) && matches(rest, &printed[1..]),
    }
}

fn trimmed_lines(text: &str) -> Vec<&str> {
    text.trim_end().lines().map(str::trim_end).collect()
}

#[test]
fn the_examples_print_what_the_manual_shows() {
    let programs = Path::new(&program()).parent().unwrap().display().to_string();
    let path = format!("{programs}:{}", std::env::var("PATH").unwrap());
    let mut stale = Vec::new();
    let mut commands = 0;
    for (page, text) in pages() {
        let folder = tempfile::tempdir().unwrap();
        for (language, lines, before) in blocks(&text) {
            if language != "console" || before.trim_end().ends_with("<!-- not run -->") {
                continue;
            }
            for example in format!("\n{lines}").split("\n$ ").skip(1) {
                let (command, shown) = example.split_once('\n').unwrap_or((example, ""));
                if let Some(file) =
                    command.strip_prefix("cat ").map(|name| folder.path().join(name))
                    && !file.exists()
                {
                    fs::write(file, format!("{}\n", shown.trim_end())).unwrap();
                    continue;
                }
                let mut shell = Command::new("sh");
                shell.args(["-c", &format!("exec 2>&1; {command}")]).stdin(Stdio::null());
                shell.current_dir(folder.path()).env("PATH", &path).env_remove("COLUMNS");
                let printed = String::from_utf8(shell.output().unwrap().stdout).unwrap();
                commands += 1;
                if !matches(&trimmed_lines(shown), &trimmed_lines(&printed)) {
                    stale.push(format!("{}\n$ {command}\n{printed}", page.display()));
                }
            }
        }
    }
    assert!(stale.is_empty() && commands > 5, "{}", stale.join("\n"));
}

#[test]
fn every_command_in_the_manual_has_flags_that_exist() {
    let mut commands = 0;
    for (page, text) in pages() {
        let shell =
            blocks(&text).into_iter().filter(|(language, ..)| ["sh", "console"].contains(language));
        for (language, lines, _) in shell {
            let lines = lines.replace("\\\n", " ");
            let typed = lines.lines().filter_map(|line| {
                if language == "sh" { Some(line) } else { line.strip_prefix("$ ") }
            });
            for words in typed.filter_map(shlex::split) {
                for command in words.split(|word| {
                    ["|", ">", ">>", "2>", "<", "--", "&&", "&", ";"].contains(&&word[..])
                }) {
                    let [name, arguments @ ..] = command else { continue };
                    if name == "tiltbench" && !arguments.iter().any(|word| word.contains('$')) {
                        // clap reads from the left, so it rejects a wrong flag before it sees this one.
                        let arguments = shlex::try_join(arguments.iter().map(String::as_str))
                            .unwrap()
                            + " --help";
                        let ran = run(&arguments, "");
                        assert_eq!(ran.status, 0, "{}: {arguments}: {}", page.display(), ran.err);
                        commands += 1;
                    }
                }
            }
        }
    }
    assert!(commands > 30);
}

#[test]
fn every_link_leads_to_a_file_and_a_heading() {
    let anchor = |heading: &str| -> String {
        let kept = heading.chars().filter(|&it| it.is_alphanumeric() || " -".contains(it));
        kept.collect::<String>().trim().to_lowercase().replace(' ', "-")
    };
    for (page, text) in pages() {
        let links = text.split("](").skip(1).filter_map(|rest| Some(rest.split_once(')')?.0));
        for link in links.filter(|link| !link.starts_with("http")) {
            let (file, heading) = link.split_once('#').unwrap_or((link, ""));
            let target = if file.is_empty() { page.clone() } else { page.with_file_name(file) };
            let is_there = |text: String| {
                heading.is_empty()
                    || text.lines().any(|line| line.starts_with('#') && anchor(line) == heading)
            };
            assert!(fs::read_to_string(target).is_ok_and(is_there), "{}: {link}", page.display());
        }
    }
}

#[test]
fn every_short_help_fits_a_screen() {
    for name in [
        "", "solve", "count", "gen", "bench", "compare", "sweep", "hunt", "merge", "judge",
        "check", "validate",
    ] {
        let help = run(&format!("{name} -h"), "").ok();
        assert!(help.lines().count() <= 36 && help.contains("Examples:"), "{help}");
    }
}
