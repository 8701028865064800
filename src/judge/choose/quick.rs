//! The quick tests: few boards that catch every mistake, and tell the mistakes apart.

use crate::game::Size;
use crate::judge::Judge;
use crate::judge::case::Case;
use crate::judge::diagnosis::is_same_answer;
use crate::judge::mistakes::{CATCHES, Mistake, catchers, typical};
use crate::judge::suite::{self, HEAVY_TESTS, QUICK_TESTS};
use crate::system::failure::Outcome;
use std::cmp::Reverse;
use std::collections::{BinaryHeap, HashSet};
use tiltbench_engine::search::{Pool, Resources};

/// What it is worth to tell two solvers apart once more, against the time before.
const DIMINISHING: f32 = 0.6;
/// Catching a mistake counts as much as telling it from this many others.
const CATCH_WORTH: f32 = 40.0;
/// For the mistakes that no catalogue has, each of the lowest answers gets its smallest board,
const LOWEST_ANSWERS: usize = 11;
/// and each of the smallest sizes gets a board.
const SMALLEST_SIZES: usize = 2;
/// The group of the solvers that give the right answer.
const RIGHT: u16 = 0;

/// Chooses among the suite's tests. `work` says how long a plain solution takes on a board, and
/// the boards that `is_light`, given that, are tried on every mistake.
pub fn quick(
    judge: &dyn Judge,
    work: impl Fn(&Case) -> u64 + Sync,
    is_light: impl Fn(&Case, u64) -> bool,
) -> Outcome<Vec<String>> {
    let pool = Pool::on_all_cores();
    let cases = suite::tests(judge, &pool, &Resources::unlimited())?;
    let mut weighed = pool.map(&cases, |case| (case, work(case)));
    let heavy = heaviest(weighed.clone());
    weighed.retain(|(case, _)| heavy.iter().all(|heavy| heavy.board() != case.board()));
    let (light, costly): (Vec<_>, Vec<_>) =
        weighed.into_iter().partition(|&(case, work)| is_light(case, work));
    let light: Vec<_> = light.into_iter().map(|(case, _)| case).collect();
    let catalogue = typical(judge);
    let groups = pool.map(&light, |case| groups_on(judge, &catalogue, case));
    let (catalogue, groups) = without_twins(catalogue, &groups);

    let mut small = one_for_each(&light, |case| case.size.cells(), SMALLEST_SIZES);
    small.extend(one_for_each(&light, |case| case.solution.answer, LOWEST_ANSWERS));
    // Some mistakes show only on large boards. The suite has been chosen to have such boards.
    let chosen: HashSet<_> =
        suite::chosen(judge).iter().flat_map(|board| suite::orientations(judge, board)).collect();
    for (number, mistake) in catalogue.iter().enumerate() {
        let caught = groups.iter().filter(|groups| groups[number] != RIGHT).count();
        let large = costly.iter().rev().map(|&(case, _)| case);
        let catching =
            large.filter(|it| chosen.contains(it.board()) && mistake.is_caught_by(judge, it));
        small.extend(catching.take(CATCHES.saturating_sub(caught)));
    }
    let count = QUICK_TESTS - HEAVY_TESTS;
    let is_wrong = |board: &Vec<u16>| board.iter().map(|&group| group != RIGHT).collect();
    small.extend(covering(&Vec::from_iter(groups.iter().map(is_wrong)), &light));
    small.extend(for_the_rest(judge, &small, &light, &pool));
    let given = light
        .iter()
        .enumerate()
        .filter(|(_, case)| small.iter().any(|it| it.board() == case.board()));
    let given: Vec<_> = given.map(|(at, _)| at).collect();
    eprintln!("{}: {} of the quick tests catch every mistake", judge.problem(), small.len());
    small.extend(most_telling(&groups, &catalogue, given, count).into_iter().map(|at| light[at]));
    let mut seen = HashSet::new();
    let kept: HashSet<_> = small
        .into_iter()
        .map(Case::board)
        .filter(|&board| seen.insert(board))
        .take(count)
        .collect();
    let in_order = cases.iter().filter(|case| kept.contains(case.board()));
    Ok(in_order.chain(heavy).map(|case| case.board().to_owned()).collect())
}

/// Leaves out each form that answers on every board as an earlier one of its flaw does.
fn without_twins(catalogue: Vec<Mistake>, groups: &[Vec<u16>]) -> (Vec<Mistake>, Vec<Vec<u16>>) {
    let mut seen = HashSet::new();
    let answers = |number: usize| Vec::from_iter(groups.iter().map(|board| board[number]));
    let forms = catalogue.into_iter().enumerate();
    let (numbers, kept): (Vec<_>, Vec<_>) =
        forms.filter(|(number, form)| seen.insert((form.flaw, answers(*number)))).unzip();
    (kept, groups.iter().map(|board| numbers.iter().map(|&at| board[at]).collect()).collect())
}

/// Greedily takes the case that catches the most forms which none has caught yet. `caught` has
/// a row for each case.
fn covering<'a>(caught: &[Vec<bool>], cases: &[&'a Case]) -> Vec<&'a Case> {
    let mut open: Vec<_> = (0..caught[0].len()).collect();
    let mut chosen = Vec::new();
    loop {
        let gain = |at: usize| open.iter().filter(|&&form| caught[at][form]).count();
        // Of equals, the smaller board wins.
        let best = (0..cases.len()).rev().max_by_key(|&at| gain(at));
        let Some(best) = best.filter(|&at| gain(at) > 0) else { return chosen };
        open.retain(|&form| !caught[best][form]);
        chosen.push(cases[best]);
    }
}

/// More of the `candidates`, for the forms of the whole catalogue that the `given` miss.
fn for_the_rest<'a>(
    judge: &dyn Judge,
    given: &[&Case],
    candidates: &[&'a Case],
    pool: &Pool,
) -> Vec<&'a Case> {
    let catalogue = judge.mistakes();
    let found = catchers(&catalogue, given, 1, pool, |case, form| form.is_caught_by(judge, case));
    let missed = catalogue.iter().zip(found).filter(|(_, tests)| tests.is_empty());
    let missed: Vec<_> = missed.map(|(form, _)| form).collect();
    let row = |case: &&Case| missed.iter().map(|form| form.is_caught_by(judge, case)).collect();
    covering(&pool.map(candidates, row), candidates)
}

/// The first case with each of the `count` lowest keys.
fn one_for_each<'a, K: Ord>(
    cases: &[&'a Case],
    key: fn(&Case) -> K,
    count: usize,
) -> Vec<&'a Case> {
    let mut cases = cases.to_vec();
    cases.sort_by_key(|case| key(case));
    cases.dedup_by_key(|case| key(case));
    cases.truncate(count);
    cases
}

/// Half are of the largest size, for programs whose cost goes by the cells alone.
fn heaviest(mut weighed: Vec<(&Case, u64)>) -> Vec<&Case> {
    let largest_size: Option<Size> = weighed.last().map(|(case, _)| case.size);
    weighed.sort_by_key(|&(case, work)| Reverse((work, case.size.cells())));
    // The orientations of a board are equally heavy.
    weighed.dedup_by_key(|&mut (case, work)| (work, case.board().len()));
    let (largest, smaller): (Vec<_>, Vec<_>) =
        weighed.into_iter().map(|(case, _)| case).partition(|it| Some(it.size) == largest_size);
    [&largest[..HEAVY_TESTS / 2], &smaller[..HEAVY_TESTS / 2]].concat()
}

/// For each form of each mistake, a number that it shares with those that give the same answer.
fn groups_on(judge: &dyn Judge, catalogue: &[Mistake], case: &Case) -> Vec<u16> {
    let mut distinct = vec![case.test.answer.clone()];
    let group = |mistake: &Mistake| {
        let output = mistake.output(case);
        let known = distinct.iter().position(|other| is_same_answer(judge, case, other, &output));
        known.unwrap_or_else(|| {
            distinct.push(output);
            distinct.len() - 1
        }) as u16
    };
    catalogue.iter().map(group).collect()
}

/// Greedily takes the board that parts the pairs of solvers that have been parted the least. The
/// `given` boards are taken first.
fn most_telling(
    boards: &[Vec<u16>],
    catalogue: &[Mistake],
    given: Vec<usize>,
    count: usize,
) -> Vec<usize> {
    let is_alike =
        |one: usize, other: usize| catalogue[one].description == catalogue[other].description;
    let forms = 0..catalogue.len();
    let share = |one| 1.0 / forms.clone().filter(|&other| is_alike(one, other)).count() as f32;
    let shares: Vec<_> = forms.clone().map(share).collect();
    // Two solvers, and what parting them is worth. `None` is the right solver.
    type SolverPair = (usize, Option<usize>, f32);
    let mut pairs: Vec<SolverPair> = Vec::new();
    for one in forms {
        pairs.push((one, None, CATCH_WORTH * shares[one].sqrt()));
        let others = (0..one).filter(|&other| !is_alike(one, other));
        pairs.extend(others.map(|other| (one, Some(other), shares[one] * shares[other])));
    }
    let parts = |board: usize, &(one, other, _): &SolverPair| {
        boards[board][one] != other.map_or(RIGHT, |other| boards[board][other])
    };
    // A board's gain only ever falls. So one that still leads with its gain brought up to date is
    // the best, and the others need not be looked at. The bits of positive floats are in their
    // order. Of equals, the smaller board wins.
    let others = (0..boards.len()).filter(|at| !given.contains(at));
    let mut gains: BinaryHeap<_> = others.map(|at| (u32::MAX, Reverse(at))).collect();
    let take = |board: usize, pairs: &mut Vec<SolverPair>| {
        pairs.iter_mut().filter(|pair| parts(board, pair)).for_each(|pair| pair.2 *= DIMINISHING);
        // What is worth next to nothing only takes time.
        pairs.retain(|pair| pair.2 > 1e-9);
    };
    given.iter().for_each(|&board| take(board, &mut pairs));
    let mut chosen = given;
    while let Some((_, Reverse(board))) = gains.pop().filter(|_| chosen.len() < count) {
        let gain: f32 = pairs.iter().filter(|pair| parts(board, pair)).map(|pair| pair.2).sum();
        let current = (gain.abs().to_bits(), Reverse(board));
        if gains.peek().is_some_and(|&next| next > current) {
            gains.push(current);
            continue;
        }
        take(board, &mut pairs);
        chosen.push(board);
    }
    chosen
}
