//! What the tests of each puzzle prove of its suites.

use super::case::Case;
use super::diagnosis::{answered, diagnose};
use super::mistakes::{CATCHES, Mistake, by_flaw};
use super::suite::{self, QUICK_TESTS, Quick};
use super::{Judge, strict};
use std::collections::HashSet;
use tiltbench_engine::search::{Budgets, Pool};

/// The catalogue has each mistake in every direction and order, and the suite has each chosen board
/// in every orientation, so this covers every mistake in every orientation.
pub fn assert_all_caught(judge: &dyn Judge) {
    let pool = Pool::on_all_cores();
    let cases = suite::tests(judge, &pool, &Budgets::unlimited()).unwrap();
    assert!(cases.iter().all(|case| strict::is_valid(judge, case.board())));
    assert!(cases.is_sorted_by_key(|case| case.size.cells()));
    let in_suite = |board: &String| cases.iter().find(|case| case.board() == board).unwrap();
    let mut turned: Vec<Vec<_>> = suite::chosen(judge)
        .iter()
        .map(|board| suite::orientations(judge, board).iter().map(in_suite).collect())
        .collect();
    turned.sort_by_key(|cases| cases[0].size.cells());
    let mut shapes = HashSet::new();
    turned.retain(|cases| shapes.insert(cases.iter().map(|case| case.board()).min()));
    pool.map(&by_flaw(&judge.mistakes()), |forms| {
        // A board that catches one form of a flaw is likely to catch the next, so it moves to the front.
        let mut boards: Vec<_> = turned.iter().collect();
        for mistake in *forms {
            let mut caught = 0;
            for at in 0..boards.len() {
                if caught < CATCHES && boards[at].iter().any(|it| mistake.is_caught_by(judge, it)) {
                    boards[..=at].rotate_right(1);
                    caught += 1;
                }
            }
            assert_eq!(caught, CATCHES, "{}: {}", judge.problem(), mistake.label);
        }
    });
}

/// A faulty solver that were wrong everywhere would be caught by any suite.
pub fn assert_often_right(judge: &dyn Judge) {
    let boards = suite::fresh(judge, 1, 64..264, &Pool::on_all_cores(), &Budgets::unlimited());
    let mut cases = suite::solved(judge, &boards.unwrap()).unwrap();
    cases.sort_by_key(Case::bulk);
    for mistake in judge.mistakes() {
        let right = cases.iter().filter(|case| !mistake.is_caught_by(judge, case));
        assert_eq!(right.take(20).count(), 20, "{}: {}", judge.problem(), mistake.label);
    }
}

/// Every form of every mistake is caught, and a sample of the forms is named rightly or not at all.
/// None is named for a program that has it only on the boards from which it is guessed.
pub fn assert_quick_tests_tell(judge: &dyn Judge) {
    let problem = judge.problem();
    let Quick { small, heavy } = Quick::of(judge).unwrap();
    assert!(small.len() + heavy.len() <= QUICK_TESTS);
    let catalogue: Vec<_> = judge.mistakes().into_iter().map(Mistake::memoised).collect();
    for mistake in &catalogue {
        let is_caught = small.iter().any(|case| mistake.is_caught_by(judge, case));
        assert!(is_caught, "{problem}: {}", mistake.label);
    }
    let suited: Vec<_> =
        small.into_iter().filter(|case| judge.suits_faulty_solvers(case)).collect();
    let flaws = by_flaw(&catalogue);
    let is_named = |forms: &&[Mistake]| {
        let mistake = &forms[forms.len() / 2];
        let faulty = |cases: &[Case]| Ok(cases.iter().map(|it| Some(mistake.output(it))).collect());
        let right =
            |cases: &[Case]| Ok(cases.iter().map(|it| Some(it.test.answer.clone())).collect());
        let outputs: Vec<_> = faulty(&suited).unwrap();
        let answers = answered(&suited, &outputs);
        if mistake.flaw.is_multiple_of(8) {
            assert_eq!(diagnose(judge, &catalogue, &Pool::new(1), &answers, &right).unwrap(), None);
        }
        let Some(name) = diagnose(judge, &catalogue, &Pool::new(1), &answers, &faulty).unwrap()
        else {
            eprintln!("{problem}: no name for {}", mistake.label);
            return false;
        };
        assert!(name.contains(mistake.kind()), "{problem}: {} is called \"{name}\"", mistake.label);
        true
    };
    let named = Pool::on_all_cores().map(&flaws, is_named).into_iter().filter(|&it| it).count();
    assert!(named * 10 >= flaws.len() * 8, "{problem}: {named} of {} are named", flaws.len());
}
