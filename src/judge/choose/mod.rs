//! Mutation testing: choosing the boards in `suites/`. `cargo xtask` runs this.

mod quick;

pub use quick::quick;

use super::Judge;
use super::case::Case;
use super::mistakes::{CATCHES, Mistake, catchers};
use super::{mixed, suite};
use crate::system::failure::{Outcome, refuse};
use crate::system::files;
use std::path::Path;
use tiltbench_engine::search::{Pool, Resources};

/// Candidates drawn at a time, and how often at most.
const ROUND: u64 = 300;
const MOST_ROUNDS: u64 = 12;
const SEED: u64 = 7;

/// Each part starts from the files that the one before it wrote.
#[derive(Clone, Copy, clap::ValueEnum)]
pub enum SuitePart {
    /// Marble: boards for each shape that a search can have near the limit
    Shapes,
    /// Boards that catch every catalogued mistake
    Mistakes,
    /// The tests of `judge --quick`
    Quick,
    /// No file: how much a mixed set of 100 boards catches
    Mixed,
}

/// A file in `src/puzzles/`.
pub fn load(file: &str) -> &'static str {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("src/puzzles").join(file);
    std::fs::read_to_string(path).expect("it is one of the sources").leak()
}

/// Writes a file, named from the root of the sources.
pub fn save(file: &str, boards: &[impl AsRef<str>]) -> Outcome {
    let text: String = boards.iter().map(AsRef::as_ref).collect();
    files::save(&Path::new(env!("CARGO_MANIFEST_DIR")).join(file), text)
}

/// Prints the share of the mistakes that is caught, and the mistakes that are often missed.
pub fn report_mixed(judge: &dyn Judge) -> Outcome {
    let shares = mixed::shares_caught(judge, 1..21)?;
    let mean = shares.iter().map(|(_, share)| share).sum::<f64>() / shares.len() as f64;
    println!("{}: {:.1}% of {} mistakes", judge.problem(), 100.0 * mean, shares.len());
    for (description, share) in shares.iter().filter(|(_, share)| *share < 0.95) {
        println!("  {:5.1}%  {description}", 100.0 * share);
    }
    Ok(())
}

/// The boards of the suite's first file, then the extreme boards that it lacks, and then each
/// candidate that catches a mistake which still lacks catches. Within a round, small candidates come
/// first. Each form is wanted twice as often as the test demands, so that some boards are left to
/// confirm a diagnosis.
pub fn catching(judge: &dyn Judge, extremes: &str) -> Outcome<Vec<String>> {
    const WANTED: usize = 2 * CATCHES;
    let pool = Pool::on_all_cores();
    let mut kept = judge.read(judge.suite().chosen[0]);
    let missing: Vec<_> =
        judge.read(extremes).into_iter().filter(|it| !kept.contains(it)).collect();
    kept.extend(missing);
    let mut known = [suite::chosen(judge), kept.clone()].concat();
    let catches =
        |cases: &Vec<Case>, form: &Mistake| cases.iter().any(|it| form.is_caught_by(judge, it));
    let catalogue = judge.mistakes();
    let found = catchers(&catalogue, &suite::turned(judge, &known)?, WANTED, &pool, catches);
    let mut open: Vec<_> = catalogue.iter().zip(found.iter().map(|it| WANTED - it.len())).collect();
    open.retain(|&(_, wanted)| wanted > 0);
    for round in 0..MOST_ROUNDS {
        if open.is_empty() || round >= 4 && open.iter().all(|&(_, wanted)| wanted <= CATCHES) {
            return Ok(kept);
        }
        let indices = round * ROUND..(round + 1) * ROUND;
        let boards = suite::fresh(judge, SEED, indices, &pool, &Resources::unlimited())?;
        for cases in suite::turned(judge, &boards)? {
            let is_known = cases.iter().any(|case| known.contains(&case.test.input));
            if is_known || !judge.suits_faulty_solvers(&cases[0]) {
                continue;
            }
            let caught = pool.map(&open, |(form, _)| catches(&cases, form));
            open.iter_mut().zip(&caught).for_each(|((_, wanted), &it)| *wanted -= usize::from(it));
            open.retain(|&(_, wanted)| wanted > 0);
            if caught.contains(&true) {
                kept.push(cases[0].test.input.clone());
                known.push(cases[0].test.input.clone());
            }
        }
    }
    let lacking = open.iter().filter(|&&(_, wanted)| wanted > CATCHES);
    let labels: Vec<_> =
        lacking.map(|(form, wanted)| format!("{} of {}", WANTED - wanted, form.label)).collect();
    refuse(format_args!("too few boards catch these:\n{}", labels.join("\n")))
}
