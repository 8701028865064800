//! The boards that the suite has in every orientation.

use crate::game::{Problem, Size};
use crate::judge::case::Case;
use crate::judge::judgeable::Judgeable;
use crate::judge::mistakes::{self, Mistake};
use crate::judge::{strict, suite};
use std::collections::HashSet;
use std::path::Path;
use tiltbench_engine::search::Pool;

/// Different boards, not counting rotations, that must catch each form of each mistake.
const CATCHES: usize = 3;
/// Candidates drawn at a time.
const ROUND: u64 = 300;

pub fn catches<B: Judgeable>(case: &Case<B>, mistake: &Mistake<B::Flaw>) -> bool {
    case.check(&case.board.output_with(case.problem, mistake)).is_err()
}

fn orientations<B: Judgeable>(problem: Problem, board: &B) -> Vec<Case<B>> {
    (0..8).map(|orientation| Case::new(problem, board.oriented(orientation)).unwrap()).collect()
}

/// The catalogue has each mistake in every direction and order, and the suite has each chosen board
/// in every orientation, so this covers every mistake in every orientation.
fn assert_caught_for<B: Judgeable>(problem: Problem) {
    let cases = suite::tests::<B>(problem).unwrap();
    let inputs: HashSet<_> = cases.iter().map(|case| &case.board).collect();
    let mut chosen = suite::read::<B>(B::chosen(problem).1);
    assert!(
        chosen
            .iter()
            .all(|board| (0..8).all(|orientation| inputs.contains(&board.oriented(orientation))))
    );
    assert!(cases.iter().all(|case| strict::is_valid(&case.board)));
    assert!(cases.is_sorted_by_key(|case| Size::of(&case.board).cells()));

    chosen.sort_by_key(|board| board.dimensions());
    let turned: Vec<_> = chosen.iter().map(|board| orientations(problem, board)).collect();
    Pool::on_all_cores().map(&mistakes::catalogue::<B>(problem), |(mistake, _)| {
        let caught = turned
            .iter()
            .filter(|cases| cases.iter().any(|case| catches(case, mistake)))
            .take(CATCHES)
            .count();
        assert_eq!(caught, CATCHES, "{problem}: {mistake:?}");
    });
}

pub fn assert_all_caught<B: Judgeable>() {
    B::PROBLEMS
        .iter()
        .copied()
        .filter(|problem| problem.is_judged())
        .for_each(assert_caught_for::<B>);
}

/// A faulty solver that were wrong everywhere would be caught by any suite.
pub fn assert_often_right<B: Judgeable>(problem: Problem) {
    let boards = (64..264).filter_map(|index| suite::fresh::<B>(problem, 1, index));
    let cases: Vec<_> = boards.map(|board| Case::new(problem, board).unwrap()).collect();
    for (mistake, _) in mistakes::catalogue::<B>(problem) {
        assert!(
            cases.iter().filter(|case| !catches(case, &mistake)).take(20).count() == 20,
            "{problem}: {mistake:?}"
        );
    }
}

/// Keeps the extreme boards, which no random draw gives. Then it goes through candidates, small
/// ones first within each round, and keeps a board if it catches a
/// mistake that still lacks catches. A flaw's forms are wanted twice as often as the test demands,
/// since real programs have variants of them.
pub fn choose<B: Judgeable>(problem: Problem, folder: &str) {
    let catalogue = mistakes::catalogue::<B>(problem);
    let mut wanted = vec![2 * CATCHES; catalogue.len()];
    let mut kept: Vec<B> = Vec::new();
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join(folder);
    let written = std::fs::read_to_string(folder.join("extremes.txt"));
    let extremes = suite::read::<B>(&written.unwrap());
    // On large boards the faulty solvers are slow, so those come when few mistakes are left.
    let (early, late): (Vec<_>, Vec<_>) =
        extremes.into_iter().partition(|board| board.suits_faulty_solvers(problem));
    for round in 0..200 {
        let pool = Pool::on_all_cores();
        let indices: Vec<_> = (0..ROUND).map(|at| 64 + round * ROUND + at).collect();
        let mut boards: Vec<B> = pool
            .map(&indices, |&index| suite::fresh(problem, 7, index))
            .into_iter()
            .flatten()
            .collect();
        boards.retain(|board| board.suits_faulty_solvers(problem));
        boards.sort_by_key(|board| Size::of(board).cells());
        let extremes = [&early[..], &[], &late].get(round as usize).copied().unwrap_or_default();
        for (at, board) in extremes.iter().chain(&boards).enumerate() {
            let cases = orientations(problem, board);
            let open: Vec<_> = (0..catalogue.len()).filter(|&number| wanted[number] > 0).collect();
            let is_caught =
                |number: &usize| cases.iter().any(|case| catches(case, &catalogue[*number].0));
            // A board that misses a flaw's first form is not tried on the rest.
            let flaws: Vec<_> =
                open.chunk_by(|&a, &b| catalogue[a].0.flaw == catalogue[b].0.flaw).collect();
            let caught_forms = |forms: &&[usize]| -> Vec<_> {
                if is_caught(&forms[0]) {
                    forms.iter().copied().filter(is_caught).collect()
                } else {
                    Vec::new()
                }
            };
            let caught = pool.map(&flaws, caught_forms).concat();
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
        folder.join(B::chosen(problem).0),
        kept.iter().map(B::to_string).collect::<String>(),
    )
    .unwrap();
}
