//! Really running a workload, and checking that everyone gives the same answers.

mod answers;
mod pass;
mod processes;
mod race;
mod rounds;
mod settings;

use super::entrants::Entrants;
use super::record::{Contestant, Reason, Role, Row, Signature, Workload};
use crate::Depth;
use crate::game::workload;
use crate::game::workload::Task;
use crate::game::workload::WorkloadPlan;
use crate::game::{Game, Recipe};
use crate::game::{Size, Word};
use crate::judge::case::Explain;
use crate::judge::toolchain::Program;
use crate::system::capacity;
use crate::system::failure::{Failure, Outcome, refuse};
use crate::text::{checksum, units};
use answers::Answers;
use pass::Course;
use race::{Race, Racer};
pub use rounds::{Effort, WARM_UP_SHARE};
pub use settings::Settings;
use tiltbench_engine::search::Pool;

const BOARDS_IN_A_TASK: usize = 16;

pub fn generate<B: Game>(recipe: &Recipe, count: u64, settings: &Settings) -> Outcome<Vec<B>> {
    let bytes = count.saturating_mul((recipe.cells() + size_of::<B>()) as u64);
    if bytes > settings.room_for_boards() as u64 {
        return refuse(format_args!(
            "{count} boards do not fit the memory budget\n  help: lower --count, or use `sweep`"
        ));
    }
    let budgets = capacity::budgets(settings.room_for_boards(), None);
    let board = |index| match recipe.board(settings.seed, index, &budgets) {
        Ok(board) => board.ok_or_else(|| recipe.found_none(index)),
        Err(error) => {
            Err(Failure::stopped(error.budget(), format_args!("in making board number {index}")))
        }
    };
    let starts: Vec<_> = (0..count).step_by(BOARDS_IN_A_TASK).collect();
    let make = |&start: &u64| {
        (start..count).take(BOARDS_IN_A_TASK).map(board).collect::<Outcome<Vec<_>>>()
    };
    let mut boards = Vec::with_capacity(count as usize);
    let pool = Pool::on_all_cores();
    // A few tasks at a time, so that the boards are never held twice.
    for starts in starts.chunks(4 * pool.threads()) {
        for made in pool.map(starts, make) {
            boards.extend(made?);
        }
    }
    Ok(boards)
}

/// Measures the entrants on a workload's boards. `easier` are finished workloads that this one includes.
pub fn measure<B: Explain + Game>(
    plan: &WorkloadPlan,
    boards: &[B],
    entrants: &Entrants,
    settings: &Settings,
    easier: &[&Workload],
    progress: &dyn Fn(f64),
) -> Outcome<Workload> {
    let own_program = Program::given(entrants.own_command(plan));
    let racer = |contestant: Contestant| {
        let rival = entrants.rivals.iter().find(|rival| rival.name == contestant.name);
        let program = match contestant.role {
            Role::OwnProcess => Some(&own_program),
            Role::OtherProcess => rival.map(|rival| &rival.program),
            _ => None,
        };
        let hopeless = is_hopeless(&contestant, plan, easier);
        Racer::new(contestant, program, hopeless)
    };
    let mut race = Race {
        course: Course { plan, boards, answers: Answers::unknown(boards.len()) },
        racers: entrants.contestants::<B>(plan).into_iter().map(racer).collect(),
        settings,
    };
    let measured = rounds::measure(&mut race, settings.effort, progress)?;
    let projected = settings.project.iter().map(|&threads| {
        let engine = Contestant::new("the projection", Role::Engine, entrants.techniques[0]);
        race.project(&Contestant { threads, split: entrants.splits[0], ..engine })
    });
    let projected = projected.filter_map(Result::transpose).collect::<Outcome<_>>()?;

    let row = |(racer, measured): (Racer, rounds::Measured)| Row {
        contestant: racer.contestant,
        unfinished: measured.clone().err(),
        samples: measured.unwrap_or_default(),
        timeline: racer.timeline,
    };
    let rows = race.racers.into_iter().zip(measured).map(row).collect();
    let workload = Workload { projected, ..described(&race.course, rows, settings.weak) };
    require_pinned_answers(plan, &workload, settings.seed).map(|()| workload)
}

/// The naive engine needs minutes for any standard workload. And whoever cuts little and was too
/// slow on an easier workload will be too slow again.
fn is_hopeless(contestant: &Contestant, plan: &WorkloadPlan, easier: &[&Workload]) -> bool {
    let was_too_slow = |row: &Row| {
        row.contestant.name == contestant.name
            && row.unfinished.as_ref().is_some_and(|stopped| stopped.reason == Reason::TooSlow)
    };
    // With no limit some searches end sooner, and the others are refused at once.
    let may_be_quicker = plan.depth == Depth::Unlimited && plan.task == Task::Solve;
    match contestant.role {
        Role::Naive if plan.standard.is_some() => true,
        Role::Naive | Role::Ablation | Role::OtherProcess if !may_be_quicker => {
            easier.iter().flat_map(|workload| &workload.rows).any(was_too_slow)
        }
        _ => false,
    }
}

fn described<B: Explain>(course: &Course<B>, rows: Vec<Row>, weak: bool) -> Workload {
    let Course { plan, boards, answers } = course;
    let first_size = Size::of(&boards[0]);
    let size = boards.iter().all(|board| Size::of(board) == first_size).then_some(first_size);
    let mut name = plan.standard.map_or(String::new(), |it| format!("{}: ", it.title));
    name += &format!(
        "{} {}, {} of {}, depth {}",
        plan.task.word(),
        plan.puzzle,
        units::counted(boards.len() as u64, "board"),
        size.map_or("mixed sizes".into(), |size| size.to_string()),
        plan.depth
    );
    name.extend((plan.repeats > 1).then(|| format!(", {} times", units::exact(plan.repeats))));
    name.extend(weak.then_some(", for each thread"));
    let sequential =
        rows.iter().find(|row| row.contestant.role == Role::Engine && row.contestant.threads == 1);
    let nodes = sequential.and_then(|row| row.samples.first()).map(|sample| sample.nodes);
    Workload {
        name,
        title: plan.standard.map(|it| it.title.into()),
        stresses: plan.standard.map(|it| it.stresses.into()),
        puzzle: plan.puzzle.name.into(),
        task: plan.task.word().into(),
        size,
        depth: if let Depth::Moves(moves) = plan.depth { Some(moves) } else { None },
        boards: boards.len() as u64 * plan.repeats,
        weak,
        input_checksum: checksum(boards.iter().map(B::to_string)),
        signature: Signature::new(answers.checksum(), nodes),
        only_answer: answers.only(),
        rows,
        projected: Vec::new(),
    }
}

fn require_pinned_answers(plan: &WorkloadPlan, workload: &Workload, seed: u64) -> Outcome {
    let found = &workload.signature.checksum;
    match plan.standard.filter(|_| seed == workload::SEED && workload.signature.is_complete()) {
        Some(standard) if standard.pinned.answers != found => Err(Failure::Verdict(format!(
            "The answers of {} have the checksum {found}, not the pinned {}.\n\
             This build or this machine computes wrongly.\n",
            standard.title, standard.pinned.answers
        ))),
        _ => Ok(()),
    }
}
