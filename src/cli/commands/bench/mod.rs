mod args;
mod exports;
mod planning;

pub use args::Args;

use crate::bench::record::{FORMAT_VERSION, KIND, Record, Signature, Workload};
use crate::bench::run::{self, Boards, RunSettings, WARM_UP_SHARE};
use crate::bench::variants::Variants;
use crate::bench::{machine, score};
use crate::cli::progress::{self, Status};
use crate::cli::puzzles::{PUZZLES, for_puzzle};
use crate::cli::{inputs, output, reports};
use crate::game::workload::{BoardSource, WorkloadPlan};
use crate::game::{Game, Problem, Word};
use crate::system::capacity::cores;
use crate::system::failure::{Failure, Outcome};
use crate::system::{interrupt, platform};
use crate::text::units;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::{Duration, Instant};

pub fn run(args: &Args) -> Outcome {
    let started = Instant::now();
    let plans = args.plans()?;
    let settings = args.settings()?;
    args.exports.check(plans.len(), &args.inputs())?;
    let (variants, most_threads) = args.variants()?;
    platform::limit_freed_memory(settings.memory / 8, variants.most_threads());
    let (workloads, burn_in_seconds) = match args.duration {
        Some(duration) => burn_in(&plans, &variants, &settings, duration)
            .map(|(all, seconds)| (all, Some(seconds)))?,
        None => (measure_all(args, &plans, &variants, &settings, started)?, None),
    };
    let record = record(args, &plans, workloads, burn_in_seconds, most_threads.min(cores()));
    let status = status(args, &record, plans.len());

    let is_complete = matches!(status, Ok(()) | Err(Failure::Verdict(_)));
    let has_one_purpose = record.compares_memo() || burn_in_seconds.is_some();
    let saved = args.exports.save(&record, args.details || !has_one_purpose, is_complete);
    record.warnings().iter().for_each(|warning| output::say(reports::bench::warning(warning)));
    let report =
        reports::bench::report(&record, args.details || (args.needs_details() && !has_one_purpose));
    let printed = if args.exports.takes_standard_output() {
        output::say(report.trim_end());
        Ok(())
    } else {
        output::print(report)
    };
    match saved.and(printed) {
        Ok(()) | Err(Failure::PipeClosed) => status,
        failed => failed,
    }
}

fn status(args: &Args, record: &Record, planned: usize) -> Outcome {
    let help = "help: raise --time-limit or --memory, or lower --count or --depth";
    let ended_early = record
        .burn_in_seconds
        .zip(args.duration)
        .is_some_and(|(ran, asked)| ran < asked.as_secs_f64());
    if record.interrupted {
        Err(Failure::Interrupted(match record.burn_in_seconds {
            Some(seconds) => format!("interrupted after {}", units::seconds(seconds)),
            None => format!(
                "interrupted after {} of {}",
                record.workloads.len(),
                units::counted(planned as u64, "workload")
            ),
        }))
    } else if record.measured_nothing() {
        Err(Failure::Budget(format!("nothing was measured\n  {help}")))
    } else if !record.wrong_answers().is_empty() {
        Err(Failure::Verdict(String::new()))
    } else if ended_early {
        Err(Failure::Budget(format!(
            "the burn-in ended early, because a pass ran out of time or memory\n  {help}"
        )))
    } else {
        Ok(())
    }
}

/// After an interrupt, those that had finished.
fn measure_all(
    args: &Args,
    plans: &[WorkloadPlan],
    variants: &Variants,
    settings: &RunSettings,
    started: Instant,
) -> Outcome<Vec<Workload>> {
    let thousandths = AtomicU64::new(0);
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
        for (number, plan) in plans.iter().enumerate() {
            let advance = |share: f64| {
                thousandths.store(number as u64 * 1000 + (share * 1e3).ceil() as u64, Relaxed)
            };
            let earlier = plans.iter().zip(&workloads);
            let easier: Vec<_> =
                earlier.filter(|(it, _)| plan.includes(it)).map(|(_, it)| it).collect();
            let measured = for_puzzle!(plan.puzzle, load(plan, settings)).and_then(|boards| {
                let rounds = args.rounds(variants, plans.len(), number, started.elapsed());
                run::measure(plan, &*boards, variants, settings, rounds, &easier, &advance)
            });
            match measured {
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

fn burn_in(
    plans: &[WorkloadPlan],
    variants: &Variants,
    settings: &RunSettings,
    duration: Duration,
) -> Outcome<(Vec<Workload>, f64)> {
    let mut workloads = Vec::new();
    for plan in plans {
        workloads.push((plan, for_puzzle!(plan.puzzle, load(plan, settings))?));
    }
    let started = Instant::now();
    let status = || {
        let message =
            format!("burn-in, {} of {} s", started.elapsed().as_secs(), duration.as_secs());
        Some(Status { done: Some(started.elapsed().div_duration_f64(duration).min(1.0)), message })
    };
    progress::during(status, || run::burn_in(&workloads, variants, settings, duration))
}

fn load<B: Game + 'static>(
    plan: &WorkloadPlan,
    settings: &RunSettings,
) -> Outcome<Box<dyn Boards>> {
    let boards: Vec<B> = match &plan.source {
        BoardSource::File(path) => inputs::read_all(path, settings.room_for_boards())?,
        BoardSource::Generated { recipe, count } => run::generate(recipe, *count, settings)?,
    };
    Ok(Box::new(boards))
}

/// `threads` is all that the machine has and the system gave.
fn record(
    args: &Args,
    plans: &[WorkloadPlan],
    workloads: Vec<Workload>,
    burn_in_seconds: Option<f64>,
    threads: usize,
) -> Record {
    let is_whole = workloads.len() == plans.len();
    let pinned_times = plans.iter().filter_map(|plan| Some(plan.standard?.pinned.seconds));
    let scored: Vec<_> = workloads.iter().zip(pinned_times).collect();
    let class = args.class().filter(|_| args.earns_a_score() && is_whole);
    let techniques = args.techniques.chosen();
    let level = |problems: &&[Problem]| (problems[0].name.into(), techniques.kernel_name().into());
    Record {
        kind: KIND.into(),
        format_version: FORMAT_VERSION,
        version: env!("CARGO_PKG_VERSION").into(),
        invocation: std::env::args_os().map(|word| word.to_string_lossy().into_owned()).collect(),
        seed: args.seed,
        machine: machine::describe(PUZZLES.iter().map(level).collect()),
        signature: Signature::of_all(&workloads),
        class: args.class().map(|class| class.word()),
        score: class.and_then(|class| score::score(class, &scored, threads)),
        burn_in_seconds,
        interrupted: if burn_in_seconds.is_some() { interrupt::requested() } else { !is_whole },
        workloads,
    }
}
