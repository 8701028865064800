//! The results that `merge` joins: of sweeps, hunts and the shards of a search.

use crate::cli::output::{self, OutputFormat};
use crate::explore::Hunt;
use crate::explore::hunt::HuntResult;
use crate::explore::sweep::StoppedBy;
use crate::explore::sweep::{SweepPlan, SweepResult};
use crate::puzzles::tiles::shards::SolveResult;
use crate::system::failure::Outcome;
use crate::text::{json_line, printable, units};

pub fn sweep<B: Hunt>(result: &SweepResult, format: OutputFormat) -> Outcome {
    if format == OutputFormat::Json {
        return output::print(json_line(result));
    }
    const BAR: f64 = 50.0;
    let SweepPlan { recipe, seed, .. } = &result.plan;
    let boards = units::counted(result.totals.boards, "board");
    let mut text = format!(
        "{boards} of {}, {}, depth {}, seed {seed}\n\n",
        recipe.puzzle,
        recipe.size,
        recipe.depth()
    );
    if let Some(StoppedBy(stop)) = result.unfinished {
        text.insert_str(0, &format!("Unfinished ({stop}): the first "));
    }
    text += &format!("{:>8} {:>14} {:>8}\n", "answer", "boards", "share");
    let most = result.totals.answers.values().max().map_or(1.0, |&most| most as f64);
    for (answer, &boards) in &result.totals.answers {
        let share = 100.0 * boards as f64 / result.totals.boards as f64;
        let bar = "█".repeat((BAR * boards as f64 / most).ceil() as usize);
        text += &format!("{answer:>8} {:>14} {share:>7.2}%  {bar}\n", units::exact(boards));
    }
    for hard in &result.totals.hardest {
        let score = units::counted(hard.score, B::HARDNESS);
        text += &format!(
            "\nHard: index {}, answer {}, {score}\n{}",
            hard.index, hard.answer, hard.board
        );
    }
    output::print(text)
}

/// As text, only the boards go to standard output, so that they can be piped on.
pub fn hunt(result: &HuntResult, format: OutputFormat) -> Outcome {
    if result.shard.count == 1 {
        note_if_fewer(result.best.len(), result.plan.top);
    }
    if format == OutputFormat::Json {
        return output::print(json_line(result));
    }
    for (found, rank) in result.best.iter().zip(1..) {
        let objective = printable(&result.plan.objective);
        output::say(format_args!("{rank}: {} {objective}", units::exact(found.score)));
        output::print(&found.board)?;
    }
    if result.plan.exhaustive && result.complete && result.shard.count == 1 {
        output::note(format_args!("proved: no {} board scores higher", result.plan.recipe.size));
    }
    Ok(())
}

pub fn note_if_fewer(found: usize, top: usize) {
    if (1..top).contains(&found) {
        output::note(format_args!(
            "found only {found} of {top} boards that differ in a tenth of their inner cells"
        ));
    }
}

/// As text, a merged result is what `solve` prints on one machine.
pub fn solve(result: &SolveResult, format: OutputFormat) -> Outcome {
    let SolveResult { shard, tile, way, .. } = result;
    output::print(match (format, result.answer, &result.moves) {
        (OutputFormat::Json, ..) => json_line(result),
        (OutputFormat::Text, Some(answer), Some(moves)) => format!("{answer}\n{moves}\n"),
        (OutputFormat::Text, Some(answer), None) => format!("{answer}\n"),
        (OutputFormat::Text, None, _) => format!("Shard {shard}: at least {tile}\n{way}\n"),
    })
}
