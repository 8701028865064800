//! The part of a suite that catches the most, for a judge that takes only so many tests.

use super::Judge;
use super::case::Case;
use super::mistakes::{Mistake, by_flaw};
use super::suite::{self, Quick};
use crate::system::failure::{Failure, Outcome, require_time};
use std::cmp::Reverse;
use tiltbench_engine::search::{Budgets, Pool};

pub struct Selection {
    /// Chosen for the mistakes that they catch. Smallest first, as are the others.
    pub catchers: Vec<Case>,
    pub others: Vec<Case>,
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

impl Selection {
    /// First come the fewest quick tests that catch every mistake, then the heavy ones, the rest of
    /// the quick ones, and an even spread of the suite's other tests.
    pub fn of(judge: &dyn Judge, count: usize, pool: &Pool, budgets: &Budgets) -> Outcome<Self> {
        let mut quick = Quick::of(judge)?;
        let mut shortfall = None;
        if let Some(room) = count.checked_sub(quick.small.len() + quick.heavy.len()) {
            let mut rest = whole_suite(judge, pool, budgets)?;
            quick.remove_from(&mut rest);
            quick.heavy.extend(suite::spread(rest, room));
        } else {
            let cover = Cover::of(judge, &quick.small, pool, budgets)?;
            shortfall = cover.shortfall(count);
            quick.heavy.truncate(count.saturating_sub(cover.needed));
            let kept = &cover.ranking[..count - quick.heavy.len()];
            let mut places = 0..;
            quick.small.retain(|_| places.next().is_some_and(|place| kept.contains(&place)));
        }
        let Quick { small: catchers, heavy: mut others } = quick;
        others.sort_by_key(Case::bulk);
        Ok(Self { catchers, others, shortfall })
    }

    pub fn smallest_first(self) -> Vec<Case> {
        let mut cases = self.catchers;
        cases.extend(self.others);
        cases.sort_by_key(Case::bulk);
        cases
    }
}

pub fn whole_suite(judge: &dyn Judge, pool: &Pool, budgets: &Budgets) -> Outcome<Vec<Case>> {
    suite::tests(judge, pool, budgets)
        .map_err(|error| Failure::stopped(error.budget(), "in making the suite"))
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
    fn of(judge: &dyn Judge, cases: &[Case], pool: &Pool, budgets: &Budgets) -> Outcome<Self> {
        let catalogue = judge.mistakes();
        let try_form = |form: &Mistake| {
            require_time(budgets, "in choosing the tests").map(|()| caught_by(judge, cases, form))
        };
        let mut tried = pool.map(&catalogue, try_form).into_iter();
        let mistakes: Vec<Vec<_>> = by_flaw(&catalogue)
            .into_iter()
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
fn caught_by(judge: &dyn Judge, cases: &[Case], form: &Mistake) -> Vec<bool> {
    let catches = |case: &Case| form.is_caught_by(judge, case);
    let is_cheap = |case: &Case| judge.suits_faulty_solvers(case);
    let cheaply: Vec<_> = cases.iter().map(|case| is_cheap(case) && catches(case)).collect();
    if cheaply.contains(&true) {
        return cheaply;
    }
    cases.iter().map(|case| !is_cheap(case) && catches(case)).collect()
}
