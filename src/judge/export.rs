//! Tests as files, in the layouts that other tools read.

use crate::Solution;
use crate::problem::{Choice, Named, Problem};
use crate::system::failure::{Failure, Outcome, refuse};
use crate::system::files;
use std::path::{Path, PathBuf};

/// Tests are all made before the first is written.
pub const MAX_CELLS: u64 = 100_000_000;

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

#[derive(Clone, Copy)]
pub struct Folder<'a> {
    pub path: &'a Path,
    pub layout: FileLayout,
    pub force: bool,
}

impl Folder<'_> {
    /// Where the files go.
    pub fn inner(&self) -> PathBuf {
        if matches!(self.layout, FileLayout::Kattis) {
            self.path.join("data").join("secret")
        } else {
            self.path.to_owned()
        }
    }

    fn files(&self, number: usize, count: usize) -> [PathBuf; 2] {
        // Tools run the tests in the order of their names, except Polygon's, which count.
        let padded = format!("{number:0width$}", width = count.to_string().len().max(2));
        let names = match self.layout {
            FileLayout::Oj => [format!("{padded}.in"), format!("{padded}.out")],
            FileLayout::Kattis => [format!("{padded}.in"), format!("{padded}.ans")],
            FileLayout::Polygon => [format!("{number:02}"), format!("{number:02}.a")],
        };
        names.map(|name| self.inner().join(name))
    }

    pub fn write(&self, tests: &[impl AsRef<Test>]) -> Outcome {
        let mut all = (1..=tests.len()).flat_map(|number| self.files(number, tests.len()));
        if let Some(taken) = all.find(|file| !self.force && file.symlink_metadata().is_ok()) {
            return refuse(format_args!(
                "{} exists, so nothing was written\n  help: name another folder, or add --force",
                taken.display()
            ));
        }
        std::fs::create_dir_all(self.inner())
            .map_err(|error| Failure::file("create", &self.inner(), error))?;
        for (test, number) in tests.iter().map(AsRef::as_ref).zip(1..) {
            let [input, answer] = self.files(number, tests.len());
            files::save(&answer, &test.answer)?;
            files::save(&input, &test.input)?;
        }
        Ok(())
    }
}

impl AsRef<Self> for Test {
    fn as_ref(&self) -> &Self {
        self
    }
}
