//! The quick tests: few boards that catch every mistake, and tell the mistakes apart.

use super::suite::catches;
use crate::game::{Game, Problem, Size};
use crate::judge::case::Case;
use crate::judge::diagnosis::{diagnose, is_same_answer};
use crate::judge::judgeable::Judgeable;
use crate::judge::mistakes::catalogue;
use crate::judge::suite::{self, HEAVY_TESTS, QUICK_TESTS, Quick};
use std::cmp::Reverse;
use std::collections::HashSet;
use std::path::Path;
use tiltbench_engine::search::Pool;

/// What it is worth to tell two solvers apart once more, against the time before.
const DIMINISHING: f32 = 0.6;
/// Catching a mistake counts as much as telling it from this many others.
const CATCH_WORTH: f32 = 40.0;
/// For the mistakes that no catalogue has, each of the lowest answers gets its smallest board.
const LOWEST_ANSWERS: usize = 11;

/// Every form of every mistake is caught, and a sample of the forms is named rightly or not at all.
pub fn assert_quick_tests_tell<B: Judgeable>(problem: Problem) {
    let Quick { telling, heavy } = Quick::<B>::of(problem).unwrap();
    assert!(telling.len() + heavy.len() <= 120);
    let catalogue = catalogue::<B>(problem);
    for (mistake, _) in &catalogue {
        assert!(telling.iter().any(|case| catches(case, mistake)), "{problem}: {mistake:?}");
    }

    let suited = || telling.iter().filter(|case| case.board.suits_faulty_solvers(problem));
    let flaws: Vec<_> = catalogue.chunk_by(|one, other| one.0.flaw == other.0.flaw).collect();
    let is_named = |forms: &&&[_]| {
        let (mistake, description): &(_, &str) = &forms[forms.len() / 2];
        let outputs: Vec<_> = suited().map(|it| it.board.output_with(problem, mistake)).collect();
        let answers: Vec<_> = suited().zip(outputs.iter().map(String::as_str)).collect();
        let Some(name) = diagnose(problem, &answers) else {
            eprintln!("{problem}: no name for {mistake:?}");
            return false;
        };
        let kind = description.split(':').next().unwrap();
        assert!(name.contains(kind), "{problem}: {mistake:?} is called \"{name}\"");
        true
    };
    let named = Pool::on_all_cores()
        .map(&flaws, |forms| is_named(&forms))
        .into_iter()
        .filter(|&named| named)
        .count();
    assert!(named * 10 >= flaws.len() * 8, "{problem}: {named} of {} are named", flaws.len());
}

/// Chooses among the suite's tests. Those that `is_candidate` accepts are tried on every mistake,
/// and `work` says how long a plain solution takes on a board.
pub fn choose_quick<B: Judgeable + Game>(
    problem: Problem,
    folder: &str,
    is_candidate: impl Fn(&Case<B>) -> bool,
    work: impl Fn(&Case<B>) -> u64,
) {
    let cases = suite::tests::<B>(problem).unwrap();
    let heavy = heaviest(&cases, work);
    let others = cases.iter().filter(|case| heavy.iter().all(|heavy| heavy.board != case.board));
    let (candidates, costly): (Vec<_>, Vec<_>) = others.partition(|case| is_candidate(case));
    let catalogue = catalogue::<B>(problem);
    let groups: Vec<_> = Pool::on_all_cores().map(&candidates, |case| groups_on(case));

    let mut telling = candidates.clone();
    telling.sort_by_key(|case| case.solution.answer);
    telling.dedup_by_key(|case| case.solution.answer);
    telling.truncate(LOWEST_ANSWERS);
    // Some mistakes show only on large boards. The suite has been chosen to have such boards.
    let written = suite::read::<B>(B::chosen(problem).1);
    let is_written =
        |case: &&&Case<B>| (0..8).any(|way| written.contains(&case.board.oriented(way)));
    for (number, (mistake, _)) in catalogue.iter().enumerate() {
        let caught = groups.iter().filter(|groups| groups[number] != RIGHT).count();
        let large = costly.iter().rev().filter(is_written).filter(|case| catches(case, mistake));
        telling.extend(large.take(3_usize.saturating_sub(caught)));
    }
    let descriptions: Vec<_> = catalogue.iter().map(|&(_, description)| description).collect();
    let count = QUICK_TESTS - HEAVY_TESTS;
    telling
        .extend(most_telling(&groups, &descriptions, count).into_iter().map(|at| candidates[at]));
    let mut seen = HashSet::new();
    for case in telling {
        if seen.len() < count {
            seen.insert(&case.board);
        }
    }

    let in_order = cases.iter().filter(|case| seen.contains(&case.board));
    let text: String = in_order.chain(heavy).map(|case| case.test.input.as_str()).collect();
    let file =
        Path::new(env!("CARGO_MANIFEST_DIR")).join(folder).join(format!("{problem}-quick.txt"));
    std::fs::write(file, text).unwrap();
}

/// Half are of the largest size, for programs whose cost goes by the cells alone.
fn heaviest<B: Game>(cases: &[Case<B>], work: impl Fn(&Case<B>) -> u64) -> Vec<&Case<B>> {
    let mut ranked: Vec<_> = cases.iter().map(|case| (work(case), case)).collect();
    ranked.sort_by_key(|&(work, case)| Reverse((work, Size::of(&case.board).cells())));
    // The orientations of a board are equally heavy.
    ranked.dedup_by_key(|&mut (work, case)| (work, case.test.input.len()));
    let (largest, smaller): (Vec<_>, Vec<_>) =
        ranked.into_iter().map(|(_, case)| case).partition(|it| Size::of(&it.board) == B::LARGEST);
    [&largest[..HEAVY_TESTS / 2], &smaller[..HEAVY_TESTS / 2]].concat()
}

/// The group of those that give the right answer.
const RIGHT: u16 = 0;

/// For each form of each mistake, a number that it shares with those that give the same answer.
fn groups_on<B: Judgeable>(case: &Case<B>) -> Vec<u16> {
    let mut distinct = vec![case.test.answer.clone()];
    let group = |(mistake, _)| {
        let output = case.board.output_with(case.problem, &mistake);
        let known = distinct.iter().position(|other| is_same_answer(case, other, &output));
        known.unwrap_or_else(|| {
            distinct.push(output);
            distinct.len() - 1
        }) as u16
    };
    catalogue::<B>(case.problem).into_iter().map(group).collect()
}

/// Greedily takes the board that parts the pairs of solvers that have been parted the least.
fn most_telling(boards: &[Vec<u16>], descriptions: &[&str], count: usize) -> Vec<usize> {
    let forms = descriptions.len();
    let share = |form: usize| {
        1.0 / descriptions.iter().filter(|&&other| other == descriptions[form]).count() as f32
    };
    let shares: Vec<_> = (0..forms).map(share).collect();
    // `None` is the right solver.
    let mut pairs: Vec<(usize, Option<usize>, f32)> = Vec::new();
    for one in 0..forms {
        pairs.push((one, None, CATCH_WORTH * shares[one].sqrt()));
        let others = (0..one).filter(|&other| descriptions[other] != descriptions[one]);
        pairs.extend(others.map(|other| (one, Some(other), shares[one] * shares[other])));
    }
    let parts = |board: usize, one: usize, other: Option<usize>| {
        boards[board][one] != other.map_or(RIGHT, |other| boards[board][other])
    };
    let mut chosen = Vec::new();
    while chosen.len() < count {
        let gain = |board: usize| -> f32 {
            pairs.iter().filter(|pair| parts(board, pair.0, pair.1)).map(|pair| pair.2).sum()
        };
        let open: Vec<_> = (0..boards.len()).filter(|board| !chosen.contains(board)).collect();
        // The bits of positive floats are in their order. Of equals, the smaller board wins.
        let gains =
            Pool::on_all_cores().map(&open, |&board| (gain(board).to_bits(), Reverse(board)));
        let (_, Reverse(best)) = gains.into_iter().max().unwrap();
        let parted = pairs.iter_mut().filter(|pair| parts(best, pair.0, pair.1));
        parted.for_each(|pair| pair.2 *= DIMINISHING);
        // What is worth next to nothing only takes time.
        pairs.retain(|pair| pair.2 > 1e-9);
        chosen.push(best);
    }
    chosen
}
