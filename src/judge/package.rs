//! A whole problem in the Kattis package format, in the `legacy` version that most judges import.
//! Its programs are C++, so the judging machine needs nothing of ours.

use super::Judge;
use super::case::Case;
use super::export::{self, FileLayout, Folder, Test};
use super::runner::MEMORY_LIMIT;
use super::selection::Selection;
use super::suite;
use crate::game::Problem;
use crate::system::failure::require_time;
use crate::system::failure::{Failure, Outcome, refuse};
use crate::system::files;
use crate::text::checksum;
use std::collections::HashSet;
use std::fs;
use std::path::{Path, PathBuf};
use tiltbench_engine::search::Resources;

const SETTINGS_FILE: &str = "problem.yaml";
/// The group that runs first.
const CATCHERS_GROUP: &str = "known-mistakes";

/// All of a package but its secret tests.
pub struct Contents {
    pub title: String,
    /// What the secret tests are for, in the order in which they run.
    pub groups: &'static [&'static str],
    pub statement: String,
    pub samples: &'static str,
    pub input_validator: &'static str,
    /// `None` where a board has just one right output.
    pub output_validator: Option<&'static str>,
    pub solution: String,
    pub wrong_solutions: Vec<WrongSolution>,
}

/// The accepted solution with one catalogued mistake put in.
pub struct WrongSolution {
    pub name: &'static str,
    pub fault: &'static str,
    /// The text to replace, and what replaces it.
    pub right: &'static str,
    pub wrong: &'static str,
}

/// Paths are from the package's root.
pub struct Package {
    problem: Problem,
    files: Vec<(PathBuf, String)>,
    /// Each with its path, less the extension.
    tests: Vec<(PathBuf, Test)>,
}

impl Package {
    pub fn new(judge: &dyn Judge, selection: &Selection) -> Outcome<Self> {
        let problem = judge.problem();
        let Selection { catchers, others, shortfall } = selection;
        if let Some(shortfall) = shortfall {
            return refuse(format_args!(
                "so few tests could let the package's wrong solutions pass\n  help: give --count {} or more",
                shortfall.needed
            ));
        }
        let contents = judge.package();
        let samples = suite::solved(judge, &judge.read(contents.samples))?;
        let mut groups = vec![(CATCHERS_GROUP, Vec::from_iter(catchers))];
        groups.extend(contents.groups.iter().map(|&name| (name, Vec::new())));
        for case in others {
            let name = judge.group(case)?;
            let group = groups.iter_mut().find(|(listed, _)| *listed == name);
            group.expect("every group is listed").1.push(case);
        }
        // Judges run the samples too, and warn of a test that comes twice.
        let is_new = |case: &&Case| samples.iter().all(|sample| sample.board() != case.board());
        groups.iter_mut().for_each(|(_, cases)| cases.retain(is_new));
        groups.retain(|(_, cases)| !cases.is_empty());

        let mut tests = numbered("data/sample", &samples.iter().collect::<Vec<_>>());
        for ((name, cases), number) in groups.iter().zip(1..) {
            tests.extend(numbered(&format!("data/secret/{number}-{name}"), cases));
        }
        Ok(Self { problem, files: files_of(problem, contents), tests })
    }

    pub fn test_count(&self) -> u64 {
        self.tests.len() as u64
    }

    /// Only `force` lets it replace files, and then only those of a package of the same problem.
    /// `trace` is the run's other output.
    pub fn write(
        &self,
        root: &Path,
        force: bool,
        trace: Option<&Path>,
        resources: &Resources,
    ) -> Outcome {
        let _locked = Folder::open(root, FileLayout::Kattis, 0, resources)?;
        self.check_folder(root, force, trace)?;
        for (path, text) in &self.files {
            files::save(&with_its_folder(root.join(path))?, text)?;
        }
        for ((stem, test), written) in self.tests.iter().zip(0..) {
            require_time(resources, format_args!("after {written} of {} tests", self.tests.len()))?;
            test.save(&test_files(&with_its_folder(root.join(stem))?))?;
        }
        Ok(())
    }

    fn check_folder(&self, root: &Path, force: bool, trace: Option<&Path>) -> Outcome {
        let settings = root.join(SETTINGS_FILE);
        let is_of_another =
            |text: Vec<u8>| !String::from_utf8_lossy(&text).contains(&uuid(self.problem));
        if fs::read(&settings).is_ok_and(is_of_another) {
            return refuse(format_args!(
                "{} is of another problem, so nothing was written\n  help: name another folder",
                settings.display()
            ));
        }
        let tests = self.tests.iter().flat_map(|(stem, _)| test_files(&root.join(stem)));
        let own: Vec<_> = self.files.iter().map(|(path, _)| root.join(path)).chain(tests).collect();
        export::require_apart(&own, trace)?;
        let known: HashSet<_> = own.iter().collect();
        let present = FileLayout::Kattis.tests_below(&root.join("data"))?;
        if let Some(path) = present.iter().find(|path| !known.contains(path)) {
            return export::refuse_foreign(path);
        }
        let taken = own.iter().find(|path| !force && path.symlink_metadata().is_ok());
        taken.map_or(Ok(()), |path| export::refuse_existing(path))
    }
}

/// Judges take the folder's name for the problem's, and allow only these characters in it.
pub fn is_short_name(name: &str) -> bool {
    name.bytes().all(|byte| byte.is_ascii_lowercase() || byte.is_ascii_digit())
}

fn numbered(folder: &str, cases: &[&Case]) -> Vec<(PathBuf, Test)> {
    let stem = |index| Path::new(folder).join(export::padded_number(index, cases.len() as u64));
    cases.iter().zip(0..).map(|(case, index)| (stem(index), case.test.clone())).collect()
}

fn test_files(stem: &Path) -> [PathBuf; 2] {
    ["in", "ans"].map(|extension| stem.with_extension(extension))
}

/// Creates the folder that a file is to be in.
fn with_its_folder(file: PathBuf) -> Outcome<PathBuf> {
    let folder = file.parent().expect("it is below the root");
    fs::create_dir_all(folder).map_err(|error| Failure::file("create", folder, error))?;
    Ok(file)
}

/// The settings come first, so that even a package cut short says which problem it is of.
fn files_of(problem: Problem, contents: Contents) -> Vec<(PathBuf, String)> {
    let time_limit = problem.time_limit.expect("only the judge's problems have a suite");
    let mut files = vec![
        (SETTINGS_FILE.into(), settings(problem, &contents)),
        (".timelimit".into(), format!("{}\n", time_limit.as_secs_f64())),
        ("problem_statement/problem.en.tex".into(), contents.statement),
        ("input_validators/validate.cpp".into(), contents.input_validator.into()),
        ("submissions/accepted/solution.cpp".into(), contents.solution.clone()),
    ];
    if let Some(source) = contents.output_validator {
        // Some judges look for an output validator only in a folder of its own.
        files.push(("output_validators/replay/replay.cpp".into(), source.into()));
    }
    for WrongSolution { name, fault, right, wrong } in contents.wrong_solutions {
        let source = contents.solution.replacen(right, wrong, 1);
        let path = format!("submissions/wrong_answer/{name}.cpp");
        files.push((path.into(), format!("// Wrong on purpose: {fault}.\n//\n{source}")));
    }
    files
}

fn settings(problem: Problem, contents: &Contents) -> String {
    let validation = if contents.output_validator.is_some() { "custom" } else { "default" };
    format!(
        "\
name: \"{}\"
uuid: {}
source: After problem {problem} of the Baekjoon Online Judge
validation: {validation}
limits:
  memory: {}
",
        contents.title,
        uuid(problem),
        MEMORY_LIMIT >> 20
    )
}

/// The same for every package of a problem. Version 8 is the one whose bits are the maker's own.
fn uuid(problem: Problem) -> String {
    let [high, low] = ["tiltbench", "package"].map(|salt| checksum([problem.name, salt]));
    format!("{}-{}-8{}-8{}-{}", &high[..8], &high[8..12], &high[13..], &low[1..4], &low[4..])
}
