//! Lists of sizes, answers and profiles, and which of them each board gets.

use crate::cli::flags::values;
use crate::cli::{output, puzzles};
use crate::game::{Problem, Recipe, Size};
use crate::judge::mixed::{self, Mixed};
use crate::system::failure::{Outcome, refuse};
use crate::{Random, SearchError};
use clap::builder::{PossibleValue, PossibleValuesParser, TypedValueParser};
use std::sync::OnceLock;
use tiltbench_engine::search::Resources;

/// The most combinations of a size, an answer and a profile.
const MAX_RECIPES: usize = 10_000;

#[derive(clap::Args, Default, PartialEq)]
#[command(next_help_heading = "Boards")]
pub struct Lists {
    /// Sizes, such as 8, 8x10 or 4..8,10 [default: 20 for 2048, 10x10 for marble]
    #[arg(long, value_name = "N|RxC", value_delimiter = ',', value_parser = values::range::<Size>)]
    size: Vec<[Size; 2]>,
    /// Families of boards, or `mixed` for a varied set [default: uniform]
    #[arg(long, value_delimiter = ',', value_parser = profiles())]
    profile: Vec<String>,
    /// Only these answers, such as 8..11,-1 (marble: the fewest tilts, or -1)
    #[arg(long, value_name = "A", value_delimiter = ',', value_parser = values::range::<i64>)]
    #[arg(allow_hyphen_values = true)]
    answer: Vec<[i64; 2]>,
}

fn profiles() -> PossibleValuesParser {
    let mixed = PossibleValue::new(mixed::PROFILE)
        .help("Both: every size, profile and answer, the edges of the limits, and no board twice");
    let others = puzzles::profiles();
    PossibleValuesParser::new(others.possible_values().into_iter().flatten().chain([mixed]))
}

pub struct Spread {
    /// By answer, then profile, then size. `None` is a combination that breaks a rule.
    recipes: Vec<Option<Recipe>>,
    /// The numbers of answers, profiles and sizes.
    counts: [u64; 3],
    pub is_mixed: bool,
    is_sized: bool,
    /// The first recipe for which another had to stand in.
    replaced: OnceLock<usize>,
}

impl Spread {
    pub fn new<B: Mixed>(lists: &Lists, usual: &Recipe, problem: Problem) -> Outcome<Self> {
        let is_mixed = lists.profile.iter().any(|profile| profile == mixed::PROFILE);
        if is_mixed && lists.profile.len() > 1 {
            return refuse("the profile mixed has all the others in it, so it stands alone");
        }
        let check = |recipe: Recipe| recipe.check::<B>(problem).map(|()| recipe);
        let has_size = |size| check(Recipe { size, ..usual.clone() }).map(drop);
        let is_answer = |answer| check(Recipe { answer, ..usual.clone() }).map(drop);
        let profiles = if is_mixed { Vec::new() } else { lists.profile.clone() };
        let profiles = or_usual(profiles, &usual.profile);
        let sizes = or_usual(expand(&lists.size, sizes_in, has_size)?, &usual.size);
        let answers_in = |[first, last]: [i64; 2]| -> Vec<_> {
            let listed =
                if first == last { vec![first] } else { B::answers(first..=last, MAX_RECIPES + 1) };
            listed.into_iter().map(Some).collect()
        };
        let answers = or_usual(expand(&lists.answer, answers_in, is_answer)?, &None);
        let counts = [answers.len(), profiles.len(), sizes.len()];
        if counts.iter().product::<usize>() > MAX_RECIPES {
            return refuse(format_args!(
                "the sizes, answers and profiles make over {MAX_RECIPES} combinations"
            ));
        }
        let mut recipes = Vec::new();
        for &answer in &answers {
            for profile in &profiles {
                let recipe =
                    |&size| Recipe { size, answer, profile: profile.clone(), ..usual.clone() };
                recipes.extend(sizes.iter().map(recipe).map(check));
            }
        }
        // An answer may contradict a profile, as long as each goes with some other.
        let numbers = |at: usize| [at / counts[2] / counts[1], at / counts[2] % counts[1]];
        let usable: Vec<_> =
            (0..recipes.len()).filter(|&at| recipes[at].is_ok()).map(numbers).collect();
        let is_lost = |&at: &usize| {
            (0..2).any(|list| usable.iter().all(|other| other[list] != numbers(at)[list]))
        };
        if let Some(at) = (0..recipes.len()).filter(|&at| recipes[at].is_err()).find(is_lost) {
            recipes.swap_remove(at)?;
        }
        Ok(Self {
            recipes: recipes.into_iter().map(Result::ok).collect(),
            counts: counts.map(|count| count as u64),
            is_mixed,
            is_sized: !lists.size.is_empty(),
            replaced: OnceLock::new(),
        })
    }

    /// About the most bytes that one board takes, with its text.
    pub fn board_bytes<B: Mixed>(&self) -> usize {
        self.recipes.iter().flatten().map(Recipe::board_bytes::<B>).max().unwrap_or(1)
    }

    /// The places of the recipes for a board: its own, and then the others with its answer.
    fn places(&self, index: u64) -> impl Iterator<Item = usize> {
        let [answer, profile, size] = turns(self.counts, index);
        let [answers, profiles, sizes] = self.counts;
        // A stand-in is another size from round to round, so that no size gets them all.
        let shift = 1 + index / answers;
        let other_size = move |step: u64| match step {
            0 => size,
            _ => (size + 1 + (shift + step) % (sizes - 1)) % sizes,
        };
        (0..profiles * sizes).map(move |step| {
            let profile = (profile + step / sizes) % profiles;
            ((answer * profiles + profile) * sizes + other_size(step % sizes)) as usize
        })
    }

    /// The first recipe that is tried for a board.
    pub fn recipe(&self, index: u64) -> &Recipe {
        self.places(index).find_map(|at| self.recipes[at].as_ref()).expect("each answer has one")
    }

    #[inline]
    pub fn board<B: Mixed>(
        &self,
        seed: u64,
        index: u64,
        resources: &Resources,
    ) -> Result<Option<B>, SearchError> {
        let make = |recipe: &Recipe| match self.is_mixed {
            true => {
                B::mixed(recipe, self.is_sized, index, &mut Random::new(seed, index), resources)
            }
            false => recipe.board(seed, index, resources),
        };
        if let [Some(only)] = &self.recipes[..] {
            return make(only);
        }
        for at in self.places(index) {
            let Some(recipe) = &self.recipes[at] else { continue };
            if let Some(board) = make(recipe)? {
                return Ok(Some(board));
            }
            self.replaced.get_or_init(|| at);
        }
        Ok(None)
    }

    pub fn note_stand_ins(&self) {
        if let Some(recipe) = self.replaced.get().and_then(|&at| self.recipes[at].as_ref()) {
            output::note(format_args!(
                "other sizes or profiles stand in where none was found, as for a {}",
                recipe.description()
            ));
        }
    }
}

fn or_usual<T: Clone>(values: Vec<T>, usual: &T) -> Vec<T> {
    if values.is_empty() { vec![usual.clone()] } else { values }
}

/// The values of some ranges. A range's last value must pass the check, and the others are left out
/// if they fail it, as 3x3 does for marble.
fn expand<E: Copy, T: Copy + PartialEq>(
    ranges: &[[E; 2]],
    values_in: impl Fn([E; 2]) -> Vec<T>,
    check: impl Fn(T) -> Outcome,
) -> Outcome<Vec<T>> {
    let mut all = Vec::new();
    for values in ranges.iter().copied().map(values_in) {
        let Some(&last) = values.last() else {
            return refuse("a range has nothing in it; give its smaller end first");
        };
        check(last)?;
        for value in values.into_iter().filter(|&value| check(value).is_ok()) {
            if !all.contains(&value) {
                all.push(value);
            }
        }
    }
    Ok(all)
}

/// Squares between two squares, and else every number of rows with every number of columns.
fn sizes_in([first, last]: [Size; 2]) -> Vec<Size> {
    let are_squares = first.rows == first.cols && last.rows == last.cols;
    let of_rows = |rows| {
        let cols = if are_squares { rows..=rows } else { first.cols..=last.cols };
        cols.map(move |cols| Size { rows, cols })
    };
    let rows = (first.rows..=last.rows).take(MAX_RECIPES + 1);
    rows.flat_map(of_rows).take(MAX_RECIPES + 1).collect()
}

/// The place in each list for a board. Each list goes round, so any first boards are spread evenly
/// over it. It skips a place whenever it would repeat its combinations with the lists before it.
fn turns(counts: [u64; 3], index: u64) -> [u64; 3] {
    let mut before = 1;
    counts.map(|count| {
        let period = (1..=count).map(|times| times * before).find(|it| it.is_multiple_of(count));
        before *= count;
        let index = index % before;
        (index + index / period.expect("the product is a multiple")) % count
    })
}

#[cfg(test)]
mod tests {
    use super::turns;
    use std::collections::HashSet;

    #[test]
    fn the_turns_are_even_and_reach_every_combination() {
        for counts in [[5, 1, 18], [4, 2, 4], [6, 4, 9], [1, 1, 1]] {
            let all: Vec<_> = (0..counts.iter().product()).map(|it| turns(counts, it)).collect();
            assert_eq!(all.iter().collect::<HashSet<_>>().len(), all.len());
            for (list, count) in counts.into_iter().enumerate() {
                for round in all.chunks(count as usize) {
                    assert_eq!(
                        round.iter().map(|it| it[list]).collect::<HashSet<_>>().len(),
                        round.len()
                    );
                }
            }
        }
    }
}
