//! The part of a suite that catches the most, for a judge that takes only so many tests.

use super::Judge;
use super::case::Case;
use super::mistakes::{Mistake, by_flaw};
use super::suite::{self, Quick};
use crate::system::failure::{Failure, Outcome, require_time};
use std::cmp::Reverse;
use std::collections::BTreeSet;
use tiltbench_engine::search::{Pool, Resources};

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
    pub fn of(
        judge: &dyn Judge,
        count: usize,
        pool: &Pool,
        resources: &Resources,
    ) -> Outcome<Self> {
        let mut quick = Quick::of(judge)?;
        let mut shortfall = None;
        if let Some(room) = count.checked_sub(quick.small.len() + quick.heavy.len()) {
            let mut rest = whole_suite(judge, pool, resources)?;
            quick.remove_from(&mut rest);
            quick.heavy.extend(suite::spread(rest, room));
        } else {
            let cover = Cover::of(judge, &quick.small, pool, resources)?;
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

pub fn whole_suite(judge: &dyn Judge, pool: &Pool, resources: &Resources) -> Outcome<Vec<Case>> {
    suite::tests(judge, pool, resources)
        .map_err(|error| Failure::stopped(error.budget(), "in making the suite"))
}

/// A greedy order of the tests, and how much the first of them catch.
struct Cover {
    ranking: Vec<usize>,
    /// How many of the ranking it takes to catch everything.
    needed: usize,
    /// For each mistake, how many of the ranking catch all its forms.
    needed_by_flaw: Vec<usize>,
}

impl Cover {
    fn of(judge: &dyn Judge, cases: &[Case], pool: &Pool, resources: &Resources) -> Outcome<Self> {
        let catalogue = judge.mistakes();
        let try_forms = |forms: Vec<&Mistake>| -> Outcome<Vec<_>> {
            let try_form = |form: &&Mistake| {
                require_time(resources, "in choosing the tests")?;
                Ok((form.flaw, caught_by(judge, cases, form)))
            };
            pool.map(&forms, try_form).into_iter().collect()
        };
        let (typical, variants): (Vec<_>, Vec<_>) = catalogue.iter().partition(|it| it.is_typical);
        let typical = try_forms(typical)?;
        let mut cover = Self {
            ranking: (0..cases.len()).collect(),
            needed: 0,
            needed_by_flaw: vec![0; by_flaw(&catalogue).len()],
        };
        cover.extend(&typical);
        // The variants are many, and the tests so far catch nearly all of them.
        let mut hopeful = vec![BTreeSet::new(); cover.needed_by_flaw.len()];
        for (flaw, tests) in &typical {
            hopeful[*flaw].extend((0..cover.needed).filter(|&place| tests[cover.ranking[place]]));
        }
        let first_catch = |form: &&Mistake| {
            let catches = |&place: &usize| form.is_caught_by(judge, &cases[cover.ranking[place]]);
            resources.check().ok().and_then(|()| hopeful[form.flaw].iter().copied().find(catches))
        };
        let mut missed = Vec::new();
        for (form, place) in variants.iter().zip(pool.map(&variants, first_catch)) {
            match place {
                Some(place) => cover.note_catch(form.flaw, place),
                None => missed.push(*form),
            }
        }
        cover.extend(&try_forms(missed)?);
        let worth = worth(&typical);
        cover.ranking[cover.needed..]
            .sort_by_cached_key(|&test| (Reverse(gain(&worth, test)), test));
        Ok(cover)
    }

    fn note_catch(&mut self, flaw: usize, place: usize) {
        self.needed_by_flaw[flaw] = self.needed_by_flaw[flaw].max(place + 1);
    }

    /// Ranks more tests, until these forms are caught.
    fn extend(&mut self, forms: &[Tried]) {
        let mut open = worth(forms);
        open.retain(|(tests, _)| self.ranking[..self.needed].iter().all(|&test| !tests[test]));
        while !open.is_empty() && self.needed < self.ranking.len() {
            // Of equals, the smaller board wins.
            self.ranking[self.needed..]
                .sort_by_cached_key(|&test| (Reverse(gain(&open, test)), test));
            open.retain(|(tests, _)| !tests[self.ranking[self.needed]]);
            self.needed += 1;
        }
        for (flaw, tests) in forms {
            let place = self.ranking.iter().position(|&test| tests[test]);
            self.note_catch(*flaw, place.unwrap_or(self.ranking.len()));
        }
    }

    fn shortfall(&self, count: usize) -> Option<Shortfall> {
        let caught = self.needed_by_flaw.iter().filter(|&&needed| needed <= count).count();
        let catalogued = self.needed_by_flaw.len();
        (count < self.needed).then_some(Shortfall { caught, catalogued, needed: self.needed })
    }
}

/// A form's flaw, and whether each test catches the form.
type Tried = (usize, Vec<bool>);

/// Each mistake is worth the same, however many forms it has.
fn worth(forms: &[Tried]) -> Vec<(&[bool], usize)> {
    let flaws = forms.chunk_by(|one, other| one.0 == other.0);
    flaws.flat_map(|forms| forms.iter().map(|it| (&it.1[..], (1 << 20) / forms.len()))).collect()
}

fn gain(forms: &[(&[bool], usize)], test: usize) -> usize {
    forms.iter().filter(|(tests, _)| tests[test]).map(|(_, worth)| worth).sum()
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
