//! Tests as files, in the layouts that other tools read.

use crate::Solution;
use crate::game::Problem;
use crate::system::failure::{Failure, Outcome, refuse, require_time};
use crate::system::{files, platform};
use clap::ValueEnum;
use std::collections::BTreeSet;
use std::fs;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::time::Duration;
use tiltbench_engine::search::Resources;

/// The most tests that one run writes.
pub const MAX_TESTS: u64 = 100_000;
/// How many of the tests that other shards wrote are made again, to see that they are of this run.
/// Each of those shards checked the folder likewise.
const SAMPLED: usize = 32;

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
pub enum FileLayout {
    /// NAME.in and NAME.out, for online-judge-tools
    Oj,
    /// data/secret/NAME.in and NAME.ans
    Kattis,
    /// 01 and 01.a
    Polygon,
}

impl FileLayout {
    fn folder(self, root: &Path) -> PathBuf {
        match self {
            Self::Kattis => root.join("data").join("secret"),
            Self::Oj | Self::Polygon => root.to_owned(),
        }
    }

    /// `judge --tests` reads every layout, so tests in another one would be mixed with these too.
    fn require_no_other(self, root: &Path) -> Outcome {
        // A program may well be called `2048`, and its log `run.out`.
        let is_telling =
            |file: &PathBuf| file.extension().is_some_and(|end| end == "in" || end == "a");
        let others = Self::value_variants().iter().copied().filter(|&other| other != self);
        for other in others.filter(|other| other.folder(root).is_dir()) {
            if let Some(file) = other.tests_below(&other.folder(root))?.into_iter().find(is_telling)
            {
                return refuse_foreign(&file);
            }
        }
        Ok(())
    }

    /// Whether the layout's tools would take a file for part of a test.
    fn is_test(self, name: &str) -> bool {
        match self {
            Self::Oj => name.ends_with(".in") || name.ends_with(".out") && name != "a.out",
            Self::Kattis => name.ends_with(".in") || name.ends_with(".ans"),
            Self::Polygon => name.trim_end_matches(".a").parse::<u64>().is_ok(),
        }
    }

    /// The files that those tools would find, in order. Only Kattis's look in folders, as groups.
    pub fn tests_below(self, folder: &Path) -> Outcome<BTreeSet<PathBuf>> {
        let failed = |error| Failure::file("read", folder, error);
        let mut tests = BTreeSet::new();
        for entry in fs::read_dir(folder).map_err(failed)? {
            let entry = entry.map_err(failed)?;
            if self.is_test(&entry.file_name().to_string_lossy()) {
                tests.insert(entry.path());
            } else if self == Self::Kattis && entry.file_type().map_err(failed)?.is_dir() {
                tests.extend(self.tests_below(&entry.path())?);
            }
        }
        Ok(tests)
    }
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

    /// The input goes first and comes last, so that it never stands beside another board's answer.
    pub fn save(&self, [input, answer]: &[PathBuf; 2]) -> Outcome {
        if input.is_file() {
            fs::remove_file(input).map_err(|error| Failure::file("replace", input, error))?;
        }
        files::save(answer, &self.answer)?;
        files::save(input, &self.input)
    }
}

/// A test's number, counted from 1, such that the order of the names is that of the tests.
pub fn padded_number(index: u64, count: u64) -> String {
    format!("{:0width$}", index + 1, width = count.to_string().len().max(2))
}

pub fn refuse_foreign(test: &Path) -> Outcome {
    refuse(format_args!(
        "{} is a test that this run would not write, so nothing was written\n  help: name another folder, or remove the earlier tests",
        test.display()
    ))
}

pub fn refuse_existing(file: &Path) -> Outcome {
    refuse(format_args!(
        "{} exists, so nothing was written\n  help: name another folder, or add --force",
        file.display()
    ))
}

/// Refuses to write files of which one, under any name, is the trace or standard output too.
pub fn require_apart(own: &[PathBuf], trace: Option<&Path>) -> Outcome {
    files::check_outputs(trace.as_slice(), &[])?;
    let own: Vec<_> = own.iter().map(PathBuf::as_path).collect();
    // As inputs, they are compared with the other outputs but not with one another.
    files::check_outputs(trace.as_slice(), &own).or_else(|_| {
        refuse(
            "the trace or standard output would go to a file that this run writes, so no test was \
             written\n  help: send it to a file outside the folder",
        )
    })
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
    pub fn open(
        root: &Path,
        layout: FileLayout,
        count: u64,
        resources: &Resources,
    ) -> Outcome<Self> {
        layout.require_no_other(root)?;
        let path = layout.folder(root);
        let failed = |error| Failure::file("create", &path, error);
        fs::create_dir_all(&path).map_err(failed)?;
        loop {
            if let Some(_lock) = platform::try_lock_folder(&path).map_err(failed)? {
                // The run that had the lock may have written some.
                layout.require_no_other(root)?;
                return Ok(Self { path, layout, count, _lock });
            }
            require_time(
                resources,
                format_args!("while another run was writing to {}", path.display()),
            )?;
            std::thread::sleep(Duration::from_millis(20));
        }
    }

    /// A test's input and answer.
    fn files(&self, index: u64) -> [PathBuf; 2] {
        let number = index + 1;
        // Tools run the tests in the order of their names, except Polygon's, which count.
        let padded = padded_number(index, self.count);
        let names = match self.layout {
            FileLayout::Oj => [format!("{padded}.in"), format!("{padded}.out")],
            FileLayout::Kattis => [format!("{padded}.in"), format!("{padded}.ans")],
            FileLayout::Polygon => [format!("{number:02}"), format!("{number:02}.a")],
        };
        names.map(|name| self.path.join(name))
    }

    /// As [`require_apart`], for the tests `own`.
    pub fn require_apart(&self, own: Range<u64>, trace: Option<&Path>) -> Outcome {
        require_apart(&Vec::from_iter(own.flat_map(|index| self.files(index))), trace)
    }

    /// Refuses a folder that, with the tests `own` written, would hold tests of two runs. Only
    /// `force` lets those be replaced. `make` gives any test of the whole run.
    pub fn check(
        &self,
        own: Range<u64>,
        force: bool,
        make: impl Fn(u64) -> Outcome<Test>,
    ) -> Outcome {
        let found = self.layout.tests_below(&self.path)?;
        let mut present = BTreeSet::new();
        for file in &found {
            let number = file.file_stem().and_then(|stem| stem.to_str()?.parse::<u64>().ok());
            let index = number.and_then(|number| number.checked_sub(1));
            match index.filter(|&index| index < self.count && self.files(index).contains(file)) {
                Some(index) => present.insert(index),
                None => return refuse_foreign(file),
            };
        }
        let (replaced, others): (Vec<u64>, Vec<u64>) =
            present.iter().partition(|index| own.contains(index));
        for &index in others.iter().step_by(others.len().div_ceil(SAMPLED).max(1)) {
            let test = make(index)?;
            for (file, text) in self.files(index).iter().zip([&test.input, &test.answer]) {
                if fs::read(file).is_ok_and(|saved| saved != text.as_bytes()) {
                    return refuse_foreign(file);
                }
            }
        }
        let mut taken = replaced.iter().flat_map(|&index| self.files(index));
        taken
            .find(|file| !force && found.contains(file))
            .map_or(Ok(()), |file| refuse_existing(&file))
    }

    /// Removes what an earlier run wrote under the names that this one has no tests for.
    pub fn remove_from(&self, first: u64) -> Outcome {
        let mut files =
            (first..self.count).flat_map(|index| self.files(index)).filter(|it| it.exists());
        files.try_for_each(|file| {
            fs::remove_file(&file).map_err(|error| Failure::file("replace", &file, error))
        })
    }

    pub fn write(&self, index: u64, test: &Test) -> Outcome {
        test.save(&self.files(index))
    }
}
