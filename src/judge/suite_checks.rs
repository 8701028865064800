//! What the tests of each puzzle prove of its suites.

use super::case::Case;
use super::diagnosis::{answered, diagnose};
use super::mistakes::{CATCHES, Mistake, by_flaw, catchers, typical};
use super::suite::{self, QUICK_TESTS, Quick};
use super::{Judge, strict};
use std::collections::HashSet;
use tiltbench_engine::search::{Pool, Resources};

/// The catalogue has each mistake in every direction, order and style of search.
pub fn assert_all_caught(judge: &dyn Judge) {
    let pool = Pool::on_all_cores();
    let cases = suite::tests(judge, &pool, &Resources::unlimited()).unwrap();
    assert!(cases.iter().all(|case| strict::is_valid(judge, case.board())));
    assert!(cases.is_sorted_by_key(|case| case.size.cells()));
    let turned = suite::turned(judge, &suite::chosen(judge)).unwrap();
    let in_suite: HashSet<_> = cases.iter().map(Case::board).collect();
    assert!(turned.iter().flatten().all(|case| in_suite.contains(case.board())));
    let catalogue = judge.mistakes();
    let catches =
        |cases: &Vec<Case>, form: &Mistake| cases.iter().any(|it| form.is_caught_by(judge, it));
    for (form, boards) in
        catalogue.iter().zip(catchers(&catalogue, &turned, CATCHES, &pool, catches))
    {
        assert_eq!(boards.len(), CATCHES, "{}: {}", judge.problem(), form.label);
    }
}

/// A hundred boards, for a few seeds. `cargo xtask mixed` measures twenty.
pub fn assert_mixed_sets_catch_most(judge: &dyn Judge) {
    let shares = super::mixed::shares_caught(judge, 1..3).unwrap();
    let mean = shares.iter().map(|(_, share)| share).sum::<f64>() / shares.len() as f64;
    assert!(mean >= 0.93, "{}: {mean} of {shares:?}", judge.problem());
}

/// A faulty solver that were wrong everywhere would be caught by any suite.
pub fn assert_often_right(judge: &dyn Judge) {
    let boards = suite::fresh(judge, 1, 64..264, &Pool::on_all_cores(), &Resources::unlimited());
    let mut cases = suite::solved(judge, &boards.unwrap()).unwrap();
    cases.sort_by_key(Case::bulk);
    for mistake in typical(judge) {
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
    let all = judge.mistakes();
    let catches = |case: &Case, form: &Mistake| form.is_caught_by(judge, case);
    for (form, tests) in all.iter().zip(catchers(&all, &small, 1, &Pool::on_all_cores(), catches)) {
        assert_eq!(tests.len(), 1, "{problem}: {}", form.label);
    }
    let catalogue: Vec<_> = typical(judge).into_iter().map(Mistake::memoised).collect();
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
