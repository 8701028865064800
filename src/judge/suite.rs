//! The tests of each problem: boards chosen by mutation testing, in every orientation, and a mixed
//! set for the mistakes that no catalogue has.

use super::Judge;
use super::case::{self, Case};
use crate::SearchError;
use crate::system::failure::Outcome;
use std::collections::HashSet;
use tiltbench_engine::search::{Pool, Resources};

/// The seed of the mixed set.
const SEED: u64 = 0;
/// The most quick tests, and how many of them are there to be heavy.
pub const QUICK_TESTS: usize = 120;
pub const HEAVY_TESTS: usize = 4;

/// The text of a file in `src/puzzles/`. It is built in, except that `cargo xtask` must see what it
/// has just written.
macro_rules! suite_file {
    ($file:literal) => {{
        #[cfg(not(feature = "xtask"))]
        let text = include_str!(concat!("../", $file));
        #[cfg(feature = "xtask")]
        let text = $crate::judge::choose::load($file);
        text
    }};
}
pub(crate) use suite_file;

/// What a problem's tests are made from.
pub struct Suite {
    /// The texts of the files whose boards come in every orientation.
    pub chosen: Vec<&'static str>,
    /// The text of the quick tests: the small boards, smallest first, and then the heavy ones.
    pub quick: &'static str,
    /// The number of draws of the mixed set.
    pub breadth: u64,
    /// Whether it lacks, on purpose, the valid boards that take the usual solution the longest.
    pub lacks_slowest: bool,
}

/// The part of the suite that runs first.
pub struct Quick {
    /// They catch every catalogued mistake, and tell the mistakes apart. Smallest first.
    pub small: Vec<Case>,
    /// The most work for a plain solution.
    pub heavy: Vec<Case>,
}

impl Quick {
    pub fn of(judge: &dyn Judge) -> Outcome<Self> {
        let mut small = solved(judge, &judge.read(judge.suite().quick))?;
        let heavy = small.split_off(small.len() - HEAVY_TESTS);
        Ok(Self { small, heavy })
    }

    /// Takes the quick tests out of a whole suite.
    pub fn remove_from(&self, cases: &mut Vec<Case>) {
        let quick: HashSet<_> = self.small.iter().chain(&self.heavy).map(Case::board).collect();
        cases.retain(|case| !quick.contains(case.board()));
    }
}

pub fn solved(judge: &dyn Judge, boards: &[String]) -> Outcome<Vec<Case>> {
    boards.iter().map(|board| Case::new(judge, board)).collect()
}

/// The chosen boards, each in one orientation.
pub fn chosen(judge: &dyn Judge) -> Vec<String> {
    judge.suite().chosen.into_iter().flat_map(|text| judge.read(text)).collect()
}

pub fn orientations(judge: &dyn Judge, board: &str) -> Vec<String> {
    (0..8).map(|orientation| judge.oriented(board, orientation)).collect()
}

/// Each board in all its orientations, smallest first. Rotations and mirror images count as one.
#[cfg(any(test, feature = "xtask"))]
pub fn turned(judge: &dyn Judge, boards: &[String]) -> Outcome<Vec<Vec<Case>>> {
    let mut shapes = HashSet::new();
    let all = boards.iter().map(|board| orientations(judge, board));
    let distinct = all.filter(|boards| shapes.insert(boards.iter().min().cloned()));
    let mut turned: Vec<_> =
        distinct.map(|boards| solved(judge, &boards)).collect::<Outcome<_>>()?;
    turned.sort_by_key(|cases| cases[0].size.cells());
    Ok(turned)
}

/// A problem's tests, smallest first. A budget may stop this, but never changes a test.
pub fn tests(
    judge: &dyn Judge,
    pool: &Pool,
    resources: &Resources,
) -> Result<Vec<Case>, SearchError> {
    let mut boards = pool.map(&chosen(judge), |board| orientations(judge, board)).concat();
    boards.extend(fresh(judge, SEED, 0..judge.suite().breadth, pool, resources)?);
    boards.extend(judge.read(judge.suite().quick));
    let mut seen = HashSet::new();
    boards.retain(|board| seen.insert(board.clone()));
    let solve =
        |board: &String| judge.solve(board, &resources.solver(case::options(judge.problem())));
    let mut cases: Vec<_> = pool.map(&boards, solve).into_iter().collect::<Result<_, _>>()?;
    cases.sort_by_key(Case::bulk);
    Ok(cases)
}

/// The draws with these numbers of a seed's mixed set.
pub fn fresh(
    judge: &dyn Judge,
    seed: u64,
    indices: std::ops::Range<u64>,
    pool: &Pool,
    resources: &Resources,
) -> Result<Vec<String>, SearchError> {
    let drawn = pool.map(&Vec::from_iter(indices), |&index| judge.fresh(seed, index, resources));
    drawn.into_iter().collect()
}

/// Up to `count` of the items, evenly spaced.
pub fn spread<T>(items: Vec<T>, count: usize) -> impl Iterator<Item = T> {
    let all = items.len();
    let count = count.min(all);
    let is_taken = move |place: usize| (place + 1) * count / all > place * count / all;
    items.into_iter().enumerate().filter(move |&(place, _)| is_taken(place)).map(|(_, item)| item)
}
