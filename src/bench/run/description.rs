//! What a workload is called, and what else is recorded of it besides its rows.

use super::RunSettings;
use super::boards::{Answers, Boards};
use crate::bench::record::{Measurement, Role, Signature, Workload};
use crate::game::workload::{BoardSource, SEED, Task, WorkloadPlan};
use crate::game::{Recipe, Word};
use crate::text::{checksum, units};

pub fn workload(
    plan: &WorkloadPlan,
    boards: &dyn Boards,
    settings: &RunSettings,
    answers: &Answers,
    rows: Vec<Measurement>,
) -> Workload {
    let each = || 0..boards.count();
    let input_checksum = checksum(each().map(|at| boards.text(at)));
    let size = Some(boards.size(0)).filter(|&first| each().all(|at| boards.size(at) == first));
    let mut name = plan.standard.map_or(String::new(), |it| format!("{}: ", it.title));
    name += &format!(
        "{} {}, {} of {}, depth {}",
        plan.task.word(),
        plan.puzzle,
        units::counted(boards.count() as u64, "board"),
        size.map_or("mixed sizes".into(), |size| size.to_string()),
        plan.depth
    );
    name.extend(plan.finds_moves().then_some(", with moves"));
    name.extend((plan.repeats > 1).then(|| format!(", {} times", units::exact(plan.repeats))));
    name.extend(settings.weak.then_some(", for each thread"));

    let own_key = || {
        let task = if plan.task == Task::Count { "count-" } else { "" };
        let size = size.map_or("mixed".into(), |size| size.to_string());
        let depth = plan.depth.moves().map_or(String::new(), |depth| format!("-d{depth}"));
        format!("{task}{}-{size}{depth}-n{}", plan.puzzle, boards.count())
    };
    let mut key = plan.standard.map_or_else(own_key, |it| it.key.into());
    let is_usual = matches!(&plan.source, BoardSource::Generated { recipe, .. }
        if plan.standard.is_some() || *recipe == Recipe::new(plan.puzzle, recipe.size, plan.depth));
    // The checksum stands for whatever else decided the boards.
    key.extend((!is_usual || settings.seed != SEED).then(|| format!("-{}", &input_checksum[..8])));

    let sequential =
        rows.iter().filter(|row| row.variant.role == Role::Engine && row.variant.threads == 1);
    let fastest_engine = sequential.min_by_key(|row| row.variant.techniques.engine as u8);
    let nodes = fastest_engine.and_then(|row| row.samples.first()).map(|sample| sample.nodes);
    Workload {
        name,
        key,
        title: plan.standard.map(|it| it.title.into()),
        stresses: plan.standard.map(|it| it.stresses.into()),
        puzzle: plan.puzzle.name.into(),
        task: plan.task.word(),
        size,
        depth: plan.depth.moves(),
        moves: plan.finds_moves(),
        boards: boards.count() as u64 * plan.repeats,
        weak: settings.weak,
        compares_memo: false,
        depth_checks: None,
        input_checksum,
        signature: Signature::new(answers.checksum(), nodes),
        only_answer: answers.only(),
        rows,
        projected: Vec::new(),
    }
}
