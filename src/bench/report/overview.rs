//! The tables that set workloads, or programs, side by side.

use super::details::{add_row, notes, time_cells, time_interval, with_intervals};
use crate::bench::figures::Figures;
use crate::bench::losses::Losses;
use crate::bench::record::{Record, Role, Row, Workload};
use crate::bench::table::{Table, or_dash, ratio, times};
use crate::text::units;

/// The most workloads that fit one table's columns.
const MOST_COLUMNS: usize = 4;

/// The tables that a report opens with.
pub fn leading(record: &Record) -> Vec<Table> {
    let mut tables = if record.class.is_some() {
        vec![standard(record), speed_ups(record)]
    } else {
        programs(record)
    };
    tables.retain(|table| !table.rows.is_empty());
    tables
}

fn programs(record: &Record) -> Vec<Table> {
    let rankings = record.workloads.iter().map(ranking);
    let growth = record.workloads.chunks(MOST_COLUMNS).enumerate().map(|(chunk, workloads)| {
        growth(workloads, (chunk * MOST_COLUMNS).checked_sub(1).map(|at| &record.workloads[at]))
    });
    rankings.chain(growth.filter(|_| record.workloads.len() > 1)).collect()
}

/// Each standard workload on one thread and on the most.
fn standard(record: &Record) -> Table {
    let Some(first) = record.workloads.first() else { return Table::default() };
    let threads = first.rows.iter().map(|row| row.contestant.threads).max().unwrap_or(1);
    let speed_up = with_intervals(first, &format!("on {threads}"));
    let has_base = first.row(Role::Engine, Some(1)).is_some();
    let timed = if has_base { 1 } else { threads };
    let time = units::counted(timed as u64, "thread");
    let mut headings = vec!["workload", "stresses", &time];
    headings.extend([&speed_up, "ceiling", "most lost to"].into_iter().filter(|_| threads > timed));
    let mut table = Table::new("", &headings);
    for workload in &record.workloads {
        let time =
            or_dash(workload.row(Role::Engine, Some(timed)), |row| time_or_reason(workload, row));
        let widest = workload.widest().filter(|(row, _)| row.contestant.threads == threads);
        let scaling = widest.map(|(_, figures)| {
            [
                or_dash(figures.speed_up, ratio),
                or_dash(figures.ceiling, |ceiling| times(ceiling.median)),
                or_dash(figures.losses.and_then(Losses::largest), Into::into),
            ]
        });
        let cells = [workload.stresses.clone().unwrap_or_default(), time];
        table.add(workload.label(), cells.into_iter().chain(scaling.into_iter().flatten()));
        let stopped = notes(workload, workload.rows_in(&[Role::Engine]));
        table.notes.extend(stopped.iter().map(|note| format!("{}, {note}", workload.label())));
    }
    table
}

fn time_or_reason(workload: &Workload, row: &Row) -> String {
    match &row.unfinished {
        Some(stopped) => stopped.reason.brief().into(),
        None => {
            or_dash(workload.figures(row), |figures| units::seconds(figures.time_seconds.median))
        }
    }
}

/// The standard workloads on each number of threads, if there are several.
fn speed_ups(record: &Record) -> Table {
    let engines = record.rows().filter(|row| row.contestant.role == Role::Engine);
    let mut counts: Vec<_> = engines.map(|row| row.contestant.threads).collect();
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
    let rivals = workload.ranked_rivals();
    let rows = || rivals.iter().copied().chain(workload.rows_in(&[Role::OwnProcess]));
    for (place, row) in (1..).zip(rows()) {
        let name = &row.contestant.name;
        let is_placed = place <= rivals.len() && row.unfinished.is_none();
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
    for program in last.ranked_rivals().into_iter().chain(last.rows_in(&[Role::OwnProcess])) {
        let name = &program.contestant.name;
        let time_on = |workload: &Workload| {
            let row = workload.rows.iter().find(|row| row.contestant.name == *name)?;
            Some((
                time_or_reason(workload, row),
                workload.figures(row).map(|it| it.time_seconds.median),
            ))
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
    let headings = ["workload", "threads", "work", "span", "work/span", "speed-up at most"];
    let mut table = Table::new("Projection: upper bounds, not measurements", &headings);
    for workload in &record.workloads {
        let bounds = workload.projection();
        for pass in &workload.projected {
            let cells = [
                pass.threads.to_string(),
                units::seconds(pass.work_seconds),
                units::seconds(pass.span_seconds),
                units::significant(pass.parallelism()),
                times(bounds[&pass.threads]),
            ];
            table.add(workload.label(), cells);
        }
    }
    table.notes.push(
        "The bounds leave out the costs of scheduling, and of shared caches and memory.".into(),
    );
    table
}
