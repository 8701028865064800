mod args;
mod exports;
mod planning;

pub use args::Args;

use crate::Engine;
use crate::bench::record::{FORMAT_VERSION, KIND, Record, Signature, Workload};
use crate::bench::run::{self, Boards, Loaded, RunSettings, WARM_UP_SHARE};
use crate::bench::variants::Variants;
use crate::bench::{machine, score};
use crate::cli::progress::{self, Status};
use crate::cli::puzzles::{PUZZLES, for_puzzle};
use crate::cli::{inputs, output, reports};
use crate::game::workload::{BoardSource, WorkloadPlan};
use crate::game::{Game, Problem, Word};
use crate::system::capacity::cores;
use crate::system::failure::{Failure, Outcome};
use crate::system::{files, interrupt, platform};
use crate::text::units;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::{Duration, Instant, SystemTime};

pub fn run(args: &Args) -> Outcome {
    let started = Instant::now();
    let plans = args.plans()?;
    let settings = args.settings(plans.len())?;
    args.exports.check(plans.len(), &args.inputs())?;
    let (variants, most_threads) = args.variants()?;
    platform::limit_freed_memory(settings.memory / 8, variants.most_threads());
    let at_start = settings.meter.read();
    let (workloads, burn_in_seconds, interrupted) = match args.duration {
        Some(duration) => burn_in(&plans, &variants, &settings, duration)
            .map(|(all, seconds)| (all, Some(seconds), interrupt::requested()))?,
        None => measure_all(args, &plans, &variants, &settings, started)
            .map(|(all, interrupted)| (all, None, interrupted))?,
    };
    let class = args.class().filter(|_| args.earns_a_score() && workloads.len() == plans.len());
    // A burn-in is meant to be ended by Ctrl-C.
    let class = class.filter(|_| !interrupted || burn_in_seconds.is_some());
    let record = Record {
        other_work: settings.meter.read().other_work_since(at_start),
        score: class.and_then(|class| score::score(class, &workloads, most_threads.min(cores()))),
        burn_in_seconds,
        interrupted,
        ..record(args, workloads)
    };
    let status = status(args, &record, plans.len());

    let is_complete = matches!(status, Ok(()) | Err(Failure::Verdict(_)));
    let has_one_purpose = record.is_experiment() || burn_in_seconds.is_some();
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
            None if record.workloads.len() == planned => "interrupted before the last round".into(),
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

/// The standard workloads together, or else one at a time. Also returns whether Ctrl-C ended the run
/// early, with what had been measured by then.
fn measure_all(
    args: &Args,
    plans: &[WorkloadPlan],
    variants: &Variants,
    settings: &RunSettings,
    started: Instant,
) -> Outcome<(Vec<Workload>, bool)> {
    let groups = plans.chunks(if args.class().is_some() { plans.len() } else { 1 });
    let count = groups.len();
    let thousandths = AtomicU64::new(0);
    let status = || {
        let done = thousandths.load(Relaxed) as f64 / 1000.0;
        let number = count.min(done as usize + 1);
        let message = format!(
            "{}{}, {} s",
            if count > 1 { format!("workload {number} of {count}, ") } else { String::new() },
            if done + 1.0 < number as f64 + WARM_UP_SHARE { "warming up" } else { "measuring" },
            started.elapsed().as_secs()
        );
        Some(Status { done: Some(done / count as f64), message })
    };
    progress::during(status, || {
        let mut workloads = Vec::new();
        for (number, group) in groups.enumerate() {
            let advance = |share: f64| {
                thousandths.store(number as u64 * 1000 + (share * 1e3).ceil() as u64, Relaxed);
                // From here on there is something to keep.
                if share > WARM_UP_SHARE {
                    interrupt::wind_down_first();
                }
            };
            let earlier = plans.iter().zip(&workloads);
            let easier: Vec<_> =
                earlier.filter(|(it, _)| group[0].includes(it)).map(|(_, it)| it).collect();
            let rounds = args.rounds(variants, plans.len());
            let measured = load_all(group, settings)
                .and_then(|all| run::measure(&all, variants, settings, rounds, &easier, &advance));
            let (measured, is_interrupted) = match measured {
                Err(Failure::Interrupted(_)) if number > 0 => (Vec::new(), true),
                measured => measured?,
            };
            workloads.extend(measured);
            if is_interrupted {
                return Ok((workloads, true));
            }
        }
        Ok((workloads, false))
    })
}

fn burn_in(
    plans: &[WorkloadPlan],
    variants: &Variants,
    settings: &RunSettings,
    duration: Duration,
) -> Outcome<(Vec<Workload>, f64)> {
    let workloads = load_all(plans, settings)?;
    let started = Instant::now();
    let status = || {
        let message =
            format!("burn-in, {} of {} s", started.elapsed().as_secs(), duration.as_secs());
        Some(Status { done: Some(started.elapsed().div_duration_f64(duration).min(1.0)), message })
    };
    progress::during(status, || run::burn_in(&workloads, variants, settings, duration))
}

fn load_all<'a>(plans: &'a [WorkloadPlan], settings: &RunSettings) -> Outcome<Vec<Loaded<'a>>> {
    plans.iter().map(|plan| Ok((plan, for_puzzle!(plan.puzzle, load(plan, settings))?))).collect()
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

/// With no score, and no word of how the run went.
fn record(args: &Args, workloads: Vec<Workload>) -> Record {
    let fastest = args.engines().into_iter().min_by_key(|&engine| engine as u8);
    let techniques = args.techniques.chosen(fastest.unwrap_or(Engine::Fast));
    let level = |problems: &&[Problem]| (problems[0].name.into(), techniques.kernel_name().into());
    Record {
        kind: KIND.into(),
        format_version: FORMAT_VERSION,
        version: env!("CARGO_PKG_VERSION").into(),
        invocation: std::env::args_os().map(|word| word.to_string_lossy().into_owned()).collect(),
        label: args.label.clone(),
        date: Some(humantime::format_rfc3339_seconds(SystemTime::now()).to_string()),
        seed: args.seed,
        input: args.input.as_deref().map(files::name_of),
        other_work: None,
        machine: machine::describe(PUZZLES.iter().map(level).collect()),
        signature: Signature::of_all(&workloads),
        class: args.class().map(|class| class.word()),
        score: None,
        burn_in_seconds: None,
        interrupted: false,
        workloads,
    }
}
