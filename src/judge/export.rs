//! Tests as files, in the layouts that other tools read.

use crate::Solution;
use crate::problem::{Choice, Named, Problem};
use crate::system::budgets::Budgets;
use crate::system::failure::{Failure, Outcome, refuse};
use crate::system::{files, platform};
use std::collections::BTreeSet;
use std::fs;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::time::Duration;

/// The most tests that one run writes.
pub const MAX_TESTS: u64 = 100_000;
/// How many of the tests that other shards wrote are made again, to see that they are of this run.
/// Each of those shards checked the folder likewise.
const SAMPLED: usize = 32;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum FileLayout {
    Oj,
    Kattis,
    Polygon,
}

impl Named for FileLayout {
    const CHOICES: &[Choice<Self>] = &[
        Choice::new(Self::Oj, "oj", "NAME.in and NAME.out, for online-judge-tools"),
        Choice::new(Self::Kattis, "kattis", "data/secret/NAME.in and NAME.ans"),
        Choice::new(Self::Polygon, "polygon", "01 and 01.a"),
    ];
}

#[derive(Clone)]
pub struct Test {
    pub input: String,
    pub answer: String,
}

impl Test {
    pub fn new(name: Problem, input: String, solution: &Solution) -> Self {
        let mut answer = String::new();
        name.write(solution, &mut answer);
        Self { input, answer }
    }
}

/// A place for the tests of one run, which are numbered from 0.
pub struct Folder {
    /// Where the files go.
    pub path: PathBuf,
    layout: FileLayout,
    /// The tests of all shards together.
    count: u64,
    _lock: fs::File,
}

impl Folder {
    /// Creates it, and waits until no other run is writing there.
    pub fn open(root: &Path, layout: FileLayout, count: u64, budgets: &Budgets) -> Outcome<Self> {
        let path = match layout {
            FileLayout::Kattis => root.join("data").join("secret"),
            FileLayout::Oj | FileLayout::Polygon => root.to_owned(),
        };
        let failed = |error| Failure::file("create", &path, error);
        fs::create_dir_all(&path).map_err(failed)?;
        loop {
            if let Some(_lock) = platform::try_lock_folder(&path).map_err(failed)? {
                return Ok(Self { path, layout, count, _lock });
            }
            budgets.require_time(format_args!(
                "while another run was writing to {}",
                path.display()
            ))?;
            std::thread::sleep(Duration::from_millis(20));
        }
    }

    /// The names of a test's input and answer, which count from 1.
    fn names(&self, index: u64) -> [String; 2] {
        let number = index + 1;
        // Tools run the tests in the order of their names, except Polygon's, which count.
        let padded = format!("{number:0width$}", width = self.count.to_string().len().max(2));
        match self.layout {
            FileLayout::Oj => [format!("{padded}.in"), format!("{padded}.out")],
            FileLayout::Kattis => [format!("{padded}.in"), format!("{padded}.ans")],
            FileLayout::Polygon => [format!("{number:02}"), format!("{number:02}.a")],
        }
    }

    /// Whether the layout's tools would take a file for part of a test.
    fn is_test(&self, name: &str) -> bool {
        match self.layout {
            FileLayout::Oj => name.ends_with(".in") || name.ends_with(".out") && name != "a.out",
            FileLayout::Kattis => name.ends_with(".in") || name.ends_with(".ans"),
            FileLayout::Polygon => name.trim_end_matches(".a").parse::<u64>().is_ok(),
        }
    }

    /// Refuses a folder that, with the tests `own` written, would hold tests of two runs. Only
    /// `force` lets those be replaced. `make` gives any test of the whole run.
    pub fn check(
        &self,
        own: Range<u64>,
        force: bool,
        make: impl Fn(u64) -> Outcome<Test>,
    ) -> Outcome {
        let foreign = |name: &str| {
            refuse(format_args!(
                "{} is a test that this run would not write, so nothing was written\n  help: name another folder, or remove the earlier tests",
                self.path.join(name).display()
            ))
        };
        let names = fs::read_dir(&self.path).and_then(|entries| {
            entries.map(|entry| Ok(entry?.file_name().to_string_lossy().into_owned())).collect()
        });
        let names: BTreeSet<String> =
            names.map_err(|error| Failure::file("read", &self.path, error))?;
        let mut present = BTreeSet::new();
        for name in names.iter().filter(|name| self.is_test(name)) {
            let number = name.split('.').next().and_then(|stem| stem.parse::<u64>().ok());
            let index = number.and_then(|number| number.checked_sub(1));
            match index.filter(|&index| index < self.count && self.names(index).contains(name)) {
                Some(index) => present.insert(index),
                None => return foreign(name),
            };
        }
        let (replaced, others): (Vec<u64>, Vec<u64>) =
            present.iter().partition(|index| own.contains(index));
        for &index in others.iter().step_by(others.len().div_ceil(SAMPLED).max(1)) {
            let test = make(index)?;
            for (name, text) in self.names(index).iter().zip([&test.input, &test.answer]) {
                if fs::read(self.path.join(name)).is_ok_and(|saved| saved != text.as_bytes()) {
                    return foreign(name);
                }
            }
        }
        let mut taken = replaced.iter().flat_map(|&index| self.names(index));
        match taken.find(|name| !force && names.contains(name)) {
            Some(name) => refuse(format_args!(
                "{} exists, so nothing was written\n  help: name another folder, or add --force",
                self.path.join(name).display()
            )),
            None => Ok(()),
        }
    }

    /// The input goes first and comes last, so that it never stands beside another board's answer.
    pub fn write(&self, index: u64, test: &Test) -> Outcome {
        let [input, answer] = self.names(index).map(|name| self.path.join(name));
        if input.is_file() {
            fs::remove_file(&input).map_err(|error| Failure::file("replace", &input, error))?;
        }
        files::save(&answer, &test.answer)?;
        files::save(&input, &test.input)
    }
}
