//! Mutation testing: choosing the boards in `suites/`, and proving that they catch every mistake.

use super::mistakes::{self, Mistake};
use super::verdict::Case;
use super::{strict, suite};
use crate::game::{Game, for_puzzle};
use crate::problem::Name;
use rayon::prelude::*;
use std::collections::HashSet;
use std::path::Path;
use tiltbench::Reader;

/// Different boards, not counting rotations, that must catch each form of each mistake.
const CATCHES: usize = 3;
/// Candidates drawn at a time.
const ROUND: u64 = 300;
const PROBLEMS: [Name; 6] = [
    Name::TilesEasy,
    Name::TilesHard,
    Name::MarblePossible,
    Name::MarbleFewest,
    Name::MarbleMoves,
    Name::MarbleUnlimited,
];

fn catches<B: Game>(case: &Case<B>, mistake: &Mistake<B::Flaw>) -> bool {
    case.check(&case.board.botch(case.problem, mistake)).is_err()
}

fn orientations<B: Game>(problem: Name, board: &B) -> Vec<Case<B>> {
    (0..8).map(|orientation| Case::new(problem, board.oriented(orientation)).unwrap()).collect()
}

fn read<B: Game>(text: &str) -> Vec<B> {
    Reader::new(text.as_bytes()).map(Result::unwrap).collect()
}

/// The catalogue has each mistake in every direction and order, and the suite has each chosen board
/// in every orientation, so this covers every mistake in every orientation.
fn assert_all_caught<B: Game>(problem: Name) {
    let cases = suite::tests::<B>(problem).unwrap();
    let inputs: HashSet<_> = cases.iter().map(|case| &case.board).collect();
    let mut chosen = read::<B>(suite::chosen(problem).1);
    assert!(
        chosen
            .iter()
            .all(|board| (0..8).all(|orientation| inputs.contains(&board.oriented(orientation))))
    );
    assert!(cases.iter().all(|case| strict::is_valid(problem, &case.board)));
    assert!(cases.is_sorted_by_key(|case| case.board.dimensions().0 * case.board.dimensions().1));

    chosen.sort_by_key(|board| board.dimensions());
    let turned: Vec<_> = chosen.iter().map(|board| orientations(problem, board)).collect();
    mistakes::catalogue::<B>(problem).par_iter().for_each(|(mistake, _)| {
        let caught = turned
            .iter()
            .filter(|cases| cases.iter().any(|case| catches(case, mistake)))
            .take(CATCHES)
            .count();
        assert_eq!(caught, CATCHES, "{problem}: {mistake:?}");
    });
}

#[test]
fn every_suite_catches_every_mistake_on_several_boards() {
    for problem in PROBLEMS {
        for_puzzle!(problem, assert_all_caught(problem));
    }
}

/// A faulty solver that were wrong everywhere would be caught by any suite.
fn assert_sometimes_right<B: Game>(problem: Name) {
    let boards = (64..264).filter_map(|index| suite::fresh::<B>(problem, 1, index));
    let cases: Vec<_> = boards.map(|board| Case::new(problem, board).unwrap()).collect();
    for (mistake, _) in mistakes::catalogue::<B>(problem) {
        assert!(
            cases.iter().filter(|case| !catches(case, &mistake)).take(20).count() == 20,
            "{problem}: {mistake:?}"
        );
    }
}

#[test]
fn every_faulty_solver_is_often_right() {
    for problem in [Name::TilesEasy, Name::MarbleMoves] {
        for_puzzle!(problem, assert_sometimes_right(problem));
    }
}

/// Keeps the extreme boards, which no random draw gives. Then it goes through candidates, small
/// ones first within each round, and keeps a board if it catches a
/// mistake that still lacks catches. A flaw's forms are wanted twice as often as the test demands,
/// since real programs have variants of them.
fn choose<B: Game>(problem: Name, folder: &Path) {
    let catalogue = mistakes::catalogue::<B>(problem);
    let mut wanted = vec![2 * CATCHES; catalogue.len()];
    let mut kept: Vec<B> = Vec::new();
    let written = std::fs::read_to_string(folder.join(if problem.is_tiles() {
        "extremes-2048.txt"
    } else {
        "extremes-marble.txt"
    }));
    let extremes = read::<B>(&written.unwrap());
    // On large boards the faulty solvers are slow, so those come when few mistakes are left.
    let (early, late): (Vec<_>, Vec<_>) =
        extremes.into_iter().partition(|board| mistakes::is_quick(problem, board));
    for round in 0..200 {
        let indices = (0..ROUND).into_par_iter().map(|at| 64 + round * ROUND + at);
        let mut boards: Vec<B> =
            indices.filter_map(|index| suite::fresh(problem, 7, index)).collect();
        boards.retain(|board| mistakes::is_quick(problem, board));
        boards.sort_by_key(|board| board.dimensions().0 * board.dimensions().1);
        let extremes = [&early[..], &[], &late].get(round as usize).copied().unwrap_or_default();
        for (at, board) in extremes.iter().chain(&boards).enumerate() {
            let cases = orientations(problem, board);
            let open: Vec<_> = (0..catalogue.len()).filter(|&number| wanted[number] > 0).collect();
            let is_caught =
                |number: &usize| cases.iter().any(|case| catches(case, &catalogue[*number].0));
            // A board that misses a flaw's first form is not tried on the rest.
            let flaws = open.par_chunk_by(|&a, &b| catalogue[a].0.flaw == catalogue[b].0.flaw);
            let promising = flaws.filter(|forms| is_caught(&forms[0]));
            let caught: Vec<_> = promising.flatten().copied().filter(is_caught).collect();
            if at < extremes.len() || (!caught.is_empty() && !kept.contains(board)) {
                caught.iter().for_each(|&number| wanted[number] -= 1);
                kept.push(board.clone());
            }
        }
        let open: Vec<_> =
            catalogue.iter().zip(&wanted).filter(|(_, wanted)| **wanted > CATCHES).collect();
        eprintln!(
            "{problem}, round {round}: {} kept, {} open, first {:?}",
            kept.len(),
            open.len(),
            open.first().map(|((mistake, _), _)| mistake.flaw)
        );
        if open.is_empty() && round >= 4 {
            break;
        }
    }
    let lacking: Vec<_> = catalogue
        .iter()
        .zip(wanted)
        .filter(|&(_, wanted)| wanted > CATCHES)
        .map(|((mistake, _), _)| mistake)
        .collect();
    assert!(lacking.is_empty(), "{problem}: too few boards catch {lacking:?}");
    std::fs::write(
        folder.join(suite::chosen(problem).0),
        kept.iter().map(B::to_string).collect::<String>(),
    )
    .unwrap();
}

fn choose_for(problems: &[Name]) {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("src/bin/tiltbench/judge/suites");
    problems.iter().for_each(|&problem| for_puzzle!(problem, choose(problem, &folder)));
}

#[test]
#[ignore = "rewrites files in suites/; run it after changing the catalogue"]
fn choose_suites_12100() {
    choose_for(&[Name::TilesEasy]);
}

#[test]
#[ignore = "rewrites files in suites/; run it after changing the catalogue"]
fn choose_suites_12094() {
    choose_for(&[Name::TilesHard]);
}

#[test]
#[ignore = "rewrites files in suites/; run it after changing the catalogue"]
fn choose_suites_marble() {
    // 13460 shares the boards of 15644, whose catalogue includes its own.
    choose_for(&[Name::MarblePossible, Name::MarbleMoves, Name::MarbleUnlimited]);
}
