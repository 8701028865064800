//! The part of a suite that catches the most, for a judge that takes only so many tests.

use super::case::Case;
use super::judgeable::Judgeable;
use super::mistakes::{Mistake, catalogue};
use super::suite::{self, Quick};
use crate::game::{Problem, Size};
use crate::system::failure::Failure;
use crate::system::failure::Outcome;
use crate::system::failure::require_time;
use std::cmp::Reverse;
use std::collections::HashSet;
use tiltbench_engine::search::Budgets;
use tiltbench_engine::search::Pool;

pub struct Selection<B> {
    /// Chosen for the mistakes that they catch. Smallest first, as are the others.
    pub catchers: Vec<Case<B>>,
    pub others: Vec<Case<B>>,
    /// `None` if every catalogued mistake is caught.
    pub shortfall: Option<Shortfall>,
}

pub struct Shortfall {
    /// The mistakes that are caught in all their forms, and all that there are.
    pub caught: usize,
    pub catalogued: usize,
    /// The tests that would catch them all.
    pub needed: usize,
}

impl<B: Judgeable> Selection<B> {
    /// First come the fewest quick tests that catch every mistake, then the heavy ones, the rest of
    /// the quick ones, and an even spread of the suite's other tests.
    pub fn of(problem: Problem, count: usize, pool: &Pool, budgets: &Budgets) -> Outcome<Self> {
        let Quick { telling: mut catchers, heavy: mut others } = Quick::<B>::of(problem)?;
        let mut shortfall = None;
        if let Some(room) = count.checked_sub(catchers.len() + others.len()) {
            let quick: HashSet<_> =
                catchers.iter().chain(&others).map(|case| &case.board).collect();
            let mut rest = whole_suite::<B>(problem, pool, budgets)?;
            rest.retain(|case| !quick.contains(&case.board));
            others.extend(spread(rest, room));
        } else {
            let cover = Cover::of(problem, &catchers, pool, budgets)?;
            shortfall = cover.shortfall(count);
            others.truncate(count.saturating_sub(cover.needed));
            let kept = &cover.ranking[..count - others.len()];
            let mut places = 0..;
            catchers.retain(|_| places.next().is_some_and(|place| kept.contains(&place)));
        }
        others.sort_by_key(size);
        Ok(Self { catchers, others, shortfall })
    }

    pub fn smallest_first(self) -> Vec<Case<B>> {
        let mut cases = self.catchers;
        cases.extend(self.others);
        cases.sort_by_key(size);
        cases
    }
}

pub fn whole_suite<B: Judgeable>(
    problem: Problem,
    pool: &Pool,
    budgets: &Budgets,
) -> Outcome<Vec<Case<B>>> {
    suite::tests_within(problem, pool, budgets)
        .map_err(|error| Failure::stopped(error.budget(), "in making the suite"))
}

fn size<B: Judgeable>(case: &Case<B>) -> (usize, usize) {
    (Size::of(&case.board).cells(), case.test.input.len())
}

/// Up to `count` of the items, evenly spaced.
fn spread<T>(items: Vec<T>, count: usize) -> impl Iterator<Item = T> {
    let all = items.len();
    let count = count.min(all);
    let is_taken = move |place: usize| (place + 1) * count / all > place * count / all;
    items.into_iter().enumerate().filter(move |&(place, _)| is_taken(place)).map(|(_, item)| item)
}

/// Which tests catch which forms of which mistakes, and a greedy order of the tests.
struct Cover {
    /// For each mistake, for each of its forms, whether each test catches it.
    mistakes: Vec<Vec<Vec<bool>>>,
    ranking: Vec<usize>,
    /// How many of the ranking it takes to catch everything.
    needed: usize,
}

impl Cover {
    fn of<B: Judgeable>(
        problem: Problem,
        cases: &[Case<B>],
        pool: &Pool,
        budgets: &Budgets,
    ) -> Outcome<Self> {
        let catalogue = catalogue::<B>(problem);
        let by_flaw = catalogue.chunk_by(|one, other| one.0.flaw == other.0.flaw);
        let try_form = |(form, _): &(Mistake<B::Flaw>, &str)| {
            require_time(budgets, "in choosing the tests").map(|()| caught_by(cases, form))
        };
        let mut tried = pool.map(&catalogue, try_form).into_iter();
        let mistakes: Vec<Vec<_>> = by_flaw
            .map(|forms| tried.by_ref().take(forms.len()).collect())
            .collect::<Outcome<_>>()?;

        // Each mistake is worth the same, however many forms it has.
        let worth = |forms: &Vec<_>| (1 << 20) / forms.len();
        let forms = mistakes.iter().flat_map(|forms| forms.iter().map(|form| (form, worth(forms))));
        let mut open: Vec<_> = forms.clone().collect();
        let mut ranking: Vec<_> = (0..cases.len()).collect();
        let mut needed = 0;
        let gain = |forms: &[(&Vec<bool>, usize)], test: usize| -> usize {
            forms.iter().filter(|(form, _)| form[test]).map(|(_, worth)| worth).sum()
        };
        while !open.is_empty() && needed < cases.len() {
            // Of equals, the smaller board wins.
            ranking[needed..].sort_by_cached_key(|&test| (Reverse(gain(&open, test)), test));
            open.retain(|(form, _)| !form[ranking[needed]]);
            needed += 1;
        }
        let all: Vec<_> = forms.collect();
        ranking[needed..].sort_by_cached_key(|&test| (Reverse(gain(&all, test)), test));
        Ok(Self { mistakes, ranking, needed })
    }

    fn shortfall(&self, count: usize) -> Option<Shortfall> {
        let kept = &self.ranking[..count.min(self.needed)];
        let is_caught = |form: &Vec<bool>| kept.iter().any(|&test| form[test]);
        let caught = self.mistakes.iter().filter(|forms| forms.iter().all(is_caught)).count();
        let shortfall = Shortfall { caught, catalogued: self.mistakes.len(), needed: self.needed };
        (count < self.needed).then_some(shortfall)
    }
}

/// The boards on which the faulty solvers are slow are tried only for a form that no other catches.
fn caught_by<B: Judgeable>(cases: &[Case<B>], form: &Mistake<B::Flaw>) -> Vec<bool> {
    let catches = |case: &Case<B>| case.check(&case.board.output_with(case.problem, form)).is_err();
    let is_cheap = |case: &Case<B>| case.board.suits_faulty_solvers(case.problem);
    let cheaply: Vec<_> = cases.iter().map(|case| is_cheap(case) && catches(case)).collect();
    if cheaply.contains(&true) {
        return cheaply;
    }
    cases.iter().map(|case| !is_cheap(case) && catches(case)).collect()
}
