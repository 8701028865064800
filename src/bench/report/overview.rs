//! The tables that set workloads, or programs, side by side.

use super::details::{
    CEILING, INTERVAL, disturbed_note, notes, past_ceiling, time_cells, time_or_reason,
    with_intervals,
};
use super::table::{change, change_with_interval};
use crate::bench::drift::Drift;
use crate::bench::figures::Figures;
use crate::bench::losses::Cause;
use crate::bench::record::{Record, Role, Workload};
use crate::bench::report::table::{Table, or_dash, percent, ratio, times};
use crate::text::units;

/// The most workloads that fit one table's columns.
const MOST_COLUMNS: usize = 4;
const WHY: &str = "why below it";

/// The rankings of `--against`.
pub fn programs(record: &Record) -> Vec<Table> {
    let rankings = record.workloads.iter().flat_map(|it| [ranking(it), curves(it)]);
    let growth = record.workloads.chunks(MOST_COLUMNS).enumerate().map(|(chunk, workloads)| {
        growth(workloads, (chunk * MOST_COLUMNS).checked_sub(1).map(|at| &record.workloads[at]))
    });
    rankings.chain(growth.filter(|_| record.workloads.len() > 1)).collect()
}

/// Each standard workload on one thread and on the most.
pub fn standard(record: &Record) -> Table {
    let Some(first) = record.workloads.first() else { return Table::default() };
    let mut counts = Vec::from_iter(first.rows_in(&[Role::Engine]).map(|row| row.variant.threads));
    counts.sort_unstable();
    counts.dedup();
    counts.drain(1..counts.len().max(2) - 1);
    let mut table = Table::new("", &["workload"]);
    table.headings.extend(counts.iter().map(|&threads| units::counted(threads as u64, "thread")));
    table.headings.push("nodes/s".into());
    let has_speed_up = counts.len() == 2 && counts[0] == 1;
    if has_speed_up {
        table.headings.extend([with_intervals(first, "speed-up"), "ceiling".into(), WHY.into()]);
    }
    let mut causes = Vec::new();
    for workload in &record.workloads {
        let rows =
            Vec::from_iter(counts.iter().map(|&threads| workload.row(Role::Engine, Some(threads))));
        let mut cells = Vec::from_iter(rows.iter().map(|&row| or_dash(row, time_or_reason)));
        if let Some(figures) = rows.last().and_then(|&row| workload.figures(row?)) {
            let cause = cause_of_gap(&figures);
            causes.extend(cause);
            cells.extend([
                or_dash(figures.nodes_per_second, units::quantity),
                or_dash(figures.speed_up, ratio),
                or_dash(figures.ceiling, |it| times(it.median)),
                or_dash(cause, |cause| cause.name().into()),
            ]);
            table.notes.extend(past_ceiling(&workload.label(), &figures));
        }
        table.add(workload.label(), cells);
        let stopped = notes(workload, workload.rows_in(&[Role::Engine]));
        table.notes.extend(stopped.iter().map(|note| format!("{}, {note}", workload.label())));
    }
    table.notes.extend(disturbed_note(record.shown_rows()));
    if has_speed_up {
        table.notes.push(format!(
            "A node is one move tried, and nodes/s is that of {}. The speed-up is the time on one \
             thread divided by the time on all. Brackets hold 95% confidence intervals.",
            table.headings[2]
        ));
        table.notes.push(CEILING.into());
    }
    let named = Cause::ALL.into_iter().filter(|cause| causes.contains(cause));
    table.notes.extend(named.map(|cause| format!("\"{}\": {}.", cause.name(), cause.meaning())));
    table.without_empty(&[WHY])
}

/// Why the speed-up is below the ceiling, if it surely is and one cause stands out from the noise.
fn cause_of_gap(figures: &Figures) -> Option<Cause> {
    let (speed_up, ceiling) = figures.speed_up.zip(figures.ceiling)?;
    figures.losses?.main_cause.filter(|_| speed_up.high < ceiling.median)
}

/// Each workload's speed at the end of a burn-in against that at its start.
pub fn drift(record: &Record) -> Table {
    let headings =
        ["workload", "passes", "at the start", "at the end", "slowest", "change in speed (95%)"];
    let mut table = Table::new("Burn-in: the time of a pass", &headings);
    for workload in &record.workloads {
        for row in &workload.rows {
            let drift = Drift::of(&row.times());
            let drift = drift.as_ref();
            let speed = |it: &Drift| {
                if it.speed.has_interval() {
                    change_with_interval(it.speed)
                } else {
                    change(it.speed.median)
                }
            };
            let cells = [
                units::exact(row.passes()),
                drift.map_or_else(|| time_or_reason(row), |it| units::seconds(it.first_seconds)),
                or_dash(drift, |it| units::seconds(it.last_seconds)),
                or_dash(row.times().into_iter().reduce(f64::max), units::seconds),
                or_dash(drift, speed),
            ];
            table.add(workload.label(), cells);
        }
    }
    table
}

/// The standard workloads on each number of threads, if there are several.
pub fn speed_ups(record: &Record) -> Table {
    let engines = record.rows().filter(|row| row.variant.role == Role::Engine);
    let mut counts: Vec<_> = engines.map(|row| row.variant.threads).collect();
    counts.sort_unstable();
    counts.dedup();
    let [1, counts @ ..] = &counts[..] else { return Table::default() };
    let mut table = Table::new("", &["speed-up on"]);
    table.headings.extend(counts.iter().map(ToString::to_string));
    for workload in record.workloads.iter().filter(|_| counts.len() > 1) {
        let on = |&threads: &usize| {
            workload.figures(workload.row(Role::Engine, Some(threads))?)?.speed_up
        };
        table.add(
            workload.label(),
            counts.iter().map(|threads| or_dash(on(threads), |it| times(it.median))),
        );
    }
    table
}

/// Each of the other programs at its quickest, from the fastest, and then this one.
fn ranking(workload: &Workload) -> Table {
    let over_ours = with_intervals(workload, "over tiltbench");
    let headings = ["a process for each board", "time", INTERVAL, "start-up", &over_ours];
    let mut table = Table::new(&format!("Programs: {}", workload.name), &headings);
    let programs = workload.ranked(Role::OtherProcess);
    let rows = [&programs[..], &workload.ranked(Role::OwnProcess)].concat();
    for (place, row) in (1..).zip(&rows) {
        let is_placed = place <= programs.len() && row.trusted_time().is_some();
        let name = if is_placed { format!("{place}. {}", row.label()) } else { row.label() };
        let rest = workload.figures(row).into_iter().flat_map(|figures| {
            let start_up = or_dash(figures.start_up_seconds, units::seconds);
            [start_up, or_dash(figures.speed_up_over_tiltbench, ratio)]
        });
        table.add(name, time_cells(row).into_iter().chain(rest));
    }
    let all = || workload.rows_in(&[Role::OtherProcess, Role::OwnProcess]);
    table.notes = notes(workload, all());
    table.notes.push(
        "Start-up is the part of the time that a program takes on the smallest boards too.".into(),
    );
    table.notes.extend(disturbed_note(all()));
    table.without_empty(&[INTERVAL])
}

/// The programs that ran on each number of threads.
fn curves(workload: &Workload) -> Table {
    let speed_up = with_intervals(workload, "speed-up");
    let headings =
        ["each over its own one thread", "time", &speed_up, "efficiency", "less start-up"];
    let mut table = Table::new("", &headings);
    for row in workload.program_curves() {
        let rest = workload.figures(row).into_iter().flat_map(|figures| {
            [
                or_dash(figures.speed_up, ratio),
                or_dash(figures.efficiency, percent),
                or_dash(figures.speed_up_without_start_up, times),
            ]
        });
        table.add(row.label(), [time_or_reason(row)].into_iter().chain(rest));
    }
    table.notes.push(
        "The last column is the speed-up with the start-up taken off both times, where enough is left."
            .into(),
    );
    table
}

/// Each program's time on the workloads, with its multiple of that on the one before.
fn growth(workloads: &[Workload], before: Option<&Workload>) -> Table {
    let mut table = Table::new("How the time grows", &["program"]);
    table.headings.extend(workloads.iter().map(Workload::label));
    let last = &workloads[workloads.len() - 1];
    for program in
        [Role::OtherProcess, Role::OwnProcess].into_iter().flat_map(|role| last.ranked(role))
    {
        let name = &program.variant.name;
        let time_on = |workload: &Workload| {
            let row = workload.rows.iter().find(|row| row.variant.name == *name)?;
            Some((time_or_reason(row), row.trusted_time().map(|time| time.median)))
        };
        let mut earlier = before.and_then(time_on).and_then(|(_, seconds)| seconds);
        let cell = |workload| {
            let (text, seconds) = time_on(workload).unwrap_or(("-".into(), None));
            let step = seconds.zip(std::mem::replace(&mut earlier, seconds));
            text + &step
                .map_or(String::new(), |(now, earlier)| format!(" ({})", times(now / earlier)))
        };
        table.add(program.label(), workloads.iter().map(cell));
    }
    table
}

pub fn projection(record: &Record) -> Table {
    let headings =
        ["workload", "split", "threads", "work", "span", "work/span", "speed-up at most"];
    let mut table = Table::new("Projection: upper bounds, not measurements", &headings);
    for workload in &record.workloads {
        for pass in &workload.projected {
            let cells = [
                pass.variant.clone(),
                pass.threads.to_string(),
                units::seconds(pass.work_seconds),
                units::seconds(pass.span_seconds),
                units::significant(pass.parallelism()),
                times(pass.most_speed_up()),
            ];
            table.add(workload.label(), cells);
        }
    }
    table.notes.push(
        "Work is the time of all tasks, and span that of the longest chain of them. The bounds \
         leave out the costs of scheduling, and of shared caches and memory."
            .into(),
    );
    table
}
