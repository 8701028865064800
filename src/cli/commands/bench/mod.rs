mod args;
mod exports;
mod planning;

pub use args::Args;

use crate::bench::entrants::Entrants;
use crate::bench::record::{FORMAT_VERSION, KIND, Record, Role, Signature, Workload};
use crate::bench::run::{Settings, WARM_UP_SHARE};
use crate::bench::{self, machine, score};
use crate::cli::progress::{self, Status};
use crate::cli::puzzles::{PUZZLES, Supported, for_puzzle};
use crate::cli::{inputs, output, reports};
use crate::game::workload::{Source, WorkloadPlan};
use crate::game::{Problem, Word};
use crate::system::capacity::cores;
use crate::system::failure::{Failure, Outcome};
use crate::system::interrupt;
use crate::text::units;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::Instant;
use tiltbench_engine::search::Techniques;

pub fn run(args: &Args) -> Outcome {
    let plans = args.plans()?;
    let settings = args.settings(plans.len())?;
    args.exports.check(args.input.as_deref())?;
    let entrants = args.entrants()?;
    let workloads = measure_all(&plans, &entrants, &settings)?;
    let record = record(args, &plans, workloads);

    let saved = args.exports.save(&record);
    record.warnings().iter().for_each(|warning| output::say(reports::bench::warning(warning)));
    let report = reports::bench::report(&record, args.wants_details());
    let printed = if args.exports.takes_standard_output() {
        output::say(report.trim_end());
        Ok(())
    } else {
        output::print(report)
    };
    match saved.and(printed) {
        Ok(()) | Err(Failure::PipeClosed) => status(&record, plans.len()),
        failed => failed,
    }
}

fn status(record: &Record, planned: usize) -> Outcome {
    let mut engines = record.rows().filter(|row| row.contestant.role == Role::Engine);
    if record.interrupted {
        let whole = units::counted(planned as u64, "workload");
        Err(Failure::Interrupted(format!(
            "interrupted after {} of {whole}",
            record.workloads.len()
        )))
    } else if !record.mistakes().is_empty() {
        Err(Failure::Verdict(String::new()))
    } else if engines.all(|row| row.samples.is_empty()) {
        let help = "raise --time-limit or --memory, or lower --count or --depth";
        Err(Failure::Budget(format!("nothing was measured\n  help: {help}")))
    } else {
        Ok(())
    }
}

/// After an interrupt, those that had finished.
fn measure_all(
    plans: &[WorkloadPlan],
    entrants: &Entrants,
    settings: &Settings,
) -> Outcome<Vec<Workload>> {
    let thousandths = AtomicU64::new(0);
    let started = Instant::now();
    let status = || {
        let done = thousandths.load(Relaxed) as f64 / 1000.0;
        let message = format!(
            "workload {} of {}{}, {} s",
            plans.len().min(done as usize + 1),
            plans.len(),
            if done.fract() < WARM_UP_SHARE { ", warming up" } else { "" },
            started.elapsed().as_secs()
        );
        Some(Status { done: Some(done / plans.len() as f64), message })
    };
    progress::during(status, || {
        let mut workloads = Vec::new();
        for (plan, number) in plans.iter().zip(0..) {
            let advance = |share: f64| {
                thousandths.store(number * 1000 + (share * 1e3).ceil() as u64, Relaxed)
            };
            let earlier = plans.iter().zip(&workloads);
            let easier: Vec<_> =
                earlier.filter(|(it, _)| plan.includes(it)).map(|(_, it)| it).collect();
            match for_puzzle!(plan.puzzle, measure(plan, entrants, settings, &easier, &advance)) {
                Ok(workload) => workloads.push(workload),
                Err(Failure::Interrupted(_)) if number > 0 => break,
                Err(failure) => return Err(failure),
            }
            // From here on there is something to keep.
            interrupt::wind_down_first();
        }
        Ok(workloads)
    })
}

fn measure<B: Supported>(
    plan: &WorkloadPlan,
    entrants: &Entrants,
    settings: &Settings,
    easier: &[&Workload],
    progress: &dyn Fn(f64),
) -> Outcome<Workload> {
    let boards: Vec<B> = match &plan.source {
        Source::File(path) => inputs::read_all(path, settings.room_for_boards())?,
        Source::Generated { recipe, count } => bench::run::generate(recipe, *count, settings)?,
    };
    bench::run::measure(plan, &boards, entrants, settings, easier, progress)
}

fn vector_level<B: Supported>(techniques: Techniques) -> (String, String) {
    (B::PROBLEMS[0].name.into(), B::vector_level(techniques).into())
}

fn record(args: &Args, plans: &[WorkloadPlan], workloads: Vec<Workload>) -> Record {
    let interrupted = workloads.len() < plans.len();
    let pinned_times = plans.iter().filter_map(|plan| Some(plan.standard?.pinned.seconds));
    let scored: Vec<_> = workloads.iter().zip(pinned_times).collect();
    let class = args.class().filter(|_| args.earns_a_score() && !interrupted);
    let techniques = args.techniques.chosen();
    let level = |problems: &&[Problem]| for_puzzle!(problems[0], vector_level(techniques));
    Record {
        kind: KIND.into(),
        format_version: FORMAT_VERSION,
        version: env!("CARGO_PKG_VERSION").into(),
        invocation: std::env::args_os().map(|word| word.to_string_lossy().into_owned()).collect(),
        seed: args.seed,
        machine: machine::describe(PUZZLES.iter().map(level).collect()),
        signature: Signature::of_all(&workloads),
        class: args.class().map(|class| class.word().into()),
        score: class.and_then(|class| score::score(class, &scored, cores())),
        interrupted,
        workloads,
    }
}
