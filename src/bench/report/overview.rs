//! The tables that set workloads, or programs, side by side.

use super::details::{
    CEILING, MEDIANS, add_row, notes, time_cells, time_interval, time_or_reason, with_intervals,
};
use super::table::{change, change_with_interval};
use crate::bench::drift::Drift;
use crate::bench::figures::Figures;
use crate::bench::losses::Cause;
use crate::bench::record::{Record, Role, Workload};
use crate::bench::report::table::{Table, or_dash, ratio, times};
use crate::text::units;

/// The most workloads that fit one table's columns.
const MOST_COLUMNS: usize = 4;

/// The rankings of `--against`.
pub fn programs(record: &Record) -> Vec<Table> {
    let rankings = record.workloads.iter().map(ranking);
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
    let has_speed_up = counts.len() == 2 && counts[0] == 1;
    if has_speed_up {
        table.headings.extend([
            with_intervals(first, "speed-up"),
            "ceiling".into(),
            "why below it".into(),
        ]);
    }
    let mut causes = Vec::new();
    for workload in &record.workloads {
        let rows =
            Vec::from_iter(counts.iter().map(|&threads| workload.row(Role::Engine, Some(threads))));
        let mut cells = Vec::from_iter(rows.iter().map(|&row| or_dash(row, time_or_reason)));
        if let Some(figures) =
            rows.last().and_then(|&row| workload.figures(row?)).filter(|_| has_speed_up)
        {
            let (gap, cause) = gap_to_ceiling(&figures, workload.has_intervals());
            causes.extend(cause);
            cells.extend([
                or_dash(figures.speed_up, ratio),
                or_dash(figures.ceiling, |it| times(it.median)),
                gap.into(),
            ]);
        }
        table.add(workload.label(), cells);
        let stopped = notes(workload, workload.rows_in(&[Role::Engine]));
        table.notes.extend(stopped.iter().map(|note| format!("{}, {note}", workload.label())));
    }
    if has_speed_up {
        table
            .notes
            .push("The speed-up is the time on one thread divided by the time on all.".into());
        table.notes.push(MEDIANS.into());
        table.notes.push(CEILING.into());
    }
    let named = Cause::ALL.into_iter().filter(|cause| causes.contains(cause));
    table.notes.extend(named.map(|cause| format!("\"{}\": {}.", cause.name(), cause.meaning())));
    table
}

/// Why the speed-up is below the ceiling, if it is and the cause stands out from the noise.
fn gap_to_ceiling(figures: &Figures, knows_noise: bool) -> (&'static str, Option<Cause>) {
    let cause = figures.losses.and_then(|losses| losses.main_cause);
    match (figures.speed_up.zip(figures.ceiling), cause) {
        (None, _) => ("-", None),
        (Some((speed_up, ceiling)), _) if speed_up.median >= ceiling.median => ("not below", None),
        _ if !knows_noise => ("too few rounds", None),
        (Some((speed_up, ceiling)), _)
            if speed_up.high >= ceiling.median || speed_up.median >= ceiling.low =>
        {
            ("within noise", None)
        }
        (_, cause) => (cause.map_or("no one cause", Cause::name), cause),
    }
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
                if it.has_interval {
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

/// The other programs, from the fastest, and then this one.
fn ranking(workload: &Workload) -> Table {
    let speed_up = with_intervals(workload, "speed-up");
    let headings =
        ["a process for each board", "time", time_interval(workload), "boards/s", &speed_up];
    let mut table = Table::new(&format!("Programs: {}", workload.name), &headings);
    let programs = workload.ranked_programs();
    let rows = || programs.iter().copied().chain(workload.rows_in(&[Role::OwnProcess]));
    for (place, row) in (1..).zip(rows()) {
        let name = &row.variant.name;
        let is_placed = place <= programs.len() && row.unfinished.is_none();
        let name = if is_placed { format!("{place}. {name}") } else { name.clone() };
        add_row(&mut table, workload, row, &name, |figures: &Figures| {
            time_cells(figures).into_iter().chain([or_dash(figures.speed_up, ratio)]).collect()
        });
    }
    Table { notes: notes(workload, rows()), ..table }
}

/// Each program's time on the workloads, with its multiple of that on the one before.
fn growth(workloads: &[Workload], before: Option<&Workload>) -> Table {
    let mut table = Table::new("How the time grows", &["program"]);
    table.headings.extend(workloads.iter().map(Workload::label));
    let last = &workloads[workloads.len() - 1];
    for program in last.ranked_programs().into_iter().chain(last.rows_in(&[Role::OwnProcess])) {
        let name = &program.variant.name;
        let time_on = |workload: &Workload| {
            let row = workload.rows.iter().find(|row| row.variant.name == *name)?;
            Some((time_or_reason(row), row.median_seconds()))
        };
        let mut earlier = before.and_then(time_on).and_then(|(_, seconds)| seconds);
        let cell = |workload| {
            let (text, seconds) = time_on(workload).unwrap_or(("-".into(), None));
            let step = seconds.zip(std::mem::replace(&mut earlier, seconds));
            text + &step
                .map_or(String::new(), |(now, earlier)| format!(" ({})", times(now / earlier)))
        };
        table.add(name, workloads.iter().map(cell));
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
