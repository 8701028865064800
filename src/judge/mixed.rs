//! Mixed sets: boards of every size and profile, with every answer and the edges of the limits.
//! `gen --profile mixed`, `judge --stress` and the suites all draw from them.
//!
//! A seed keeps its boards in every release. So a draw never asks the catalogue of mistakes or the
//! suites' files, which grow.

use crate::game::{Game, Problem, Recipe};
use crate::system::failure::{Failure, Outcome};
use crate::text::checksum;
use crate::{Random, SearchError};
use std::collections::HashSet;
use std::ops::RangeInclusive;
use tiltbench_engine::search::{Pool, Resources};

/// The word for `--profile`.
pub const PROFILE: &str = "mixed";
/// A set ends after this many draws in a row that it has already.
const PATIENCE: u64 = 1000;
/// About the most that the boards of one round take.
const ROUND_BYTES: usize = 1 << 20;

pub trait Mixed: Game {
    /// Up to `most` of the numbers in a range that can be answers, lowest first.
    fn answers(range: RangeInclusive<i64>, most: usize) -> Vec<i64>;

    /// Draw number `index`. It has the recipe's settings and answer, and its size if `keeps_size`.
    /// It is `None` only if no board with that answer is found.
    fn mixed(
        recipe: &Recipe,
        keeps_size: bool,
        index: u64,
        random: &mut Random,
        resources: &Resources,
    ) -> Result<Option<Self>, SearchError>;
}

/// One draw for a problem, with no settings.
pub fn draw<B: Mixed>(
    problem: Problem,
    seed: u64,
    index: u64,
    resources: &Resources,
) -> Result<String, SearchError> {
    resources.check()?;
    let recipe = Recipe::new(problem, B::LARGEST, problem.depth);
    let board = B::mixed(&recipe, false, index, &mut Random::new(seed, index), resources)?;
    Ok(board.expect("no answer was asked for").to_string())
}

/// The first `count` draws that differ, or all that there seem to be. Each takes up to `bytes`.
pub fn distinct<B: ToString + Send>(
    count: usize,
    bytes: usize,
    pool: &Pool,
    resources: &Resources,
    draw: impl Fn(u64) -> Outcome<B> + Sync,
) -> Outcome<Vec<B>> {
    let mut lease = resources.lease();
    let mut boards = Vec::new();
    let mut seen = HashSet::new();
    let (mut next, mut repeats) = (0, 0);
    while boards.len() < count {
        let round = (count - boards.len()).min(ROUND_BYTES.div_ceil(bytes)) as u64;
        for board in pool.map(&Vec::from_iter(next..next + round), |&index| draw(index)) {
            let board = board?;
            if seen.insert(checksum([board.to_string()])) {
                let room = lease.grow(bytes + size_of::<B>() + 2 * size_of::<String>());
                room.map_err(|budget| Failure::stopped(budget, "in making the mixed set"))?;
                boards.push(board);
                repeats = 0;
            } else {
                repeats += 1;
            }
            if repeats == PATIENCE {
                return Ok(boards);
            }
        }
        next += round;
    }
    Ok(boards)
}

/// For each mistake, the share of its typical forms that a set of 100 boards catches, on average.
#[cfg(any(test, feature = "xtask"))]
pub fn shares_caught(
    judge: &dyn super::Judge,
    seeds: std::ops::Range<u64>,
) -> Outcome<Vec<(&'static str, f64)>> {
    use super::mistakes::{by_flaw, catchers, typical};
    let (pool, resources) = (Pool::on_all_cores(), Resources::unlimited());
    let catalogue = typical(judge);
    let flaws = by_flaw(&catalogue);
    let mut shares: Vec<_> = flaws.iter().map(|forms| (forms[0].description, 0.0)).collect();
    for seed in seeds.clone() {
        let draw = |index| Ok(judge.fresh(seed, index, &resources)?);
        let mut cases = super::suite::solved(judge, &distinct(100, 1, &pool, &resources, draw)?)?;
        cases.sort_by_key(super::case::Case::bulk);
        let found =
            catchers(&catalogue, &cases, 1, &pool, |case, form| form.is_caught_by(judge, case));
        for (form, tests) in catalogue.iter().zip(found) {
            let tries = flaws[form.flaw].len() * seeds.clone().count();
            shares[form.flaw].1 += tests.len() as f64 / tries as f64;
        }
    }
    Ok(shares)
}
