//! The tables of one workload.

use crate::Engine;
use crate::bench::figures::Figures;
use crate::bench::losses::Cause;
use crate::bench::record::{Measurement, Role, Stopped, Workload};
use crate::bench::report::table::{Table, or_dash, percent, ratio, times};
use crate::game::Word;
use crate::text::units;

/// Those that follow [`searches`].
pub fn of(workload: &Workload) -> [Table; 4] {
    [rates, scaling, losses, techniques].map(|table| table(workload))
}

/// A heading for figures with their intervals.
pub fn with_intervals(workload: &Workload, heading: &str) -> String {
    format!("{heading} ({})", if workload.has_intervals() { "95%" } else { "range" })
}

pub fn time_interval(workload: &Workload) -> &'static str {
    if workload.has_intervals() { "95% interval" } else { "range" }
}

/// Adds a row, which has only its name and a reason if the variant did not finish.
pub fn add_row(
    table: &mut Table,
    workload: &Workload,
    row: &Measurement,
    name: &str,
    cells: impl FnOnce(&Figures) -> Vec<String>,
) {
    let reason = row.unfinished.as_ref().map(|stopped| stopped.reason.words().into());
    let cells = workload.figures(row).map(|figures| cells(&figures)).unwrap_or_default();
    table.add(name, cells.into_iter().chain(reason));
}

/// Says how far the variants that were stopped had got.
pub fn notes<'a>(workload: &Workload, rows: impl Iterator<Item = &'a Measurement>) -> Vec<String> {
    let note = |row: &Measurement| {
        let stopped = row.unfinished.as_ref()?;
        let boards = workload.boards * workload.scale(row.variant.threads);
        Some(format!("{}: {}; {}", row.label(), stopped.reason.words(), progress(stopped, boards)))
    };
    rows.filter_map(note).collect()
}

fn progress(stopped: &Stopped, boards: u64) -> String {
    if !stopped.was_run() {
        return "that was known, so it was not run".into();
    }
    let mut text = format!(
        "stopped {} after {} of {} in {}",
        stopped.when(),
        units::exact(stopped.boards_done),
        units::counted(boards, "board"),
        units::seconds(stopped.seconds)
    );
    for (count, unit) in [(stopped.boards_done, "boards"), (stopped.nodes, "nodes")] {
        if count > 0 {
            text += &format!(", {} {unit}/s", units::quantity(count as f64 / stopped.seconds));
        }
    }
    text
}

pub fn time_cells(figures: &Figures) -> Vec<String> {
    let time = figures.time_seconds;
    vec![
        units::seconds(time.median),
        format!("{} – {}", units::seconds(time.low), units::seconds(time.high)),
        units::quantity(figures.boards_per_second),
    ]
}

/// The main table: a row for each combination of threads, split and memoization.
pub fn searches(workload: &Workload) -> Table {
    let speed_up =
        with_intervals(workload, if workload.weak { "scaled speed-up" } else { "speed-up" });
    let rows = || workload.rows_in(&[Role::Naive, Role::Engine]);
    let has_sizes = rows().any(|row| row.variant.techniques.table_size.is_some());
    let mut headings =
        vec!["threads", "split", "memo", "table", "time", "nodes", "repeats skipped", &speed_up];
    headings.retain(|&heading| has_sizes || heading != "table");
    let mut table = Table::new(&workload.name, &headings);
    for row in rows() {
        let techniques = row.variant.techniques;
        let mut threads = row.threads_used().to_string();
        if row.threads_used() < row.variant.threads {
            threads += &format!(" ({} unused)", row.variant.threads - row.threads_used());
        }
        threads.extend((techniques.engine == Engine::Naive).then_some(", naive engine"));
        let mut cells = vec![
            if row.variant.threads == 1 { "none".into() } else { row.variant.split.word() },
            if techniques.memo { "on" } else { "off" }.into(),
        ];
        cells.extend(has_sizes.then(|| or_dash(techniques.table_size, units::bytes)));
        cells.push(time_or_reason(row));
        if let Some(figures) = workload.figures(row) {
            let counts = [figures.nodes, figures.repeats_skipped];
            cells.extend(counts.map(|count| or_dash(count, |count| units::exact(count as u64))));
            cells.push(or_dash(figures.speed_up, ratio));
        }
        table.add(threads, cells);
    }
    table.notes = notes(workload, rows());
    if workload.compares_memo() {
        table.notes.push(
            "A node is one move tried. A speed-up is over one thread with the same memo.".into(),
        );
        table.notes.push(MEDIANS.into());
    }
    table
}

pub fn time_or_reason(row: &Measurement) -> String {
    match &row.unfinished {
        Some(stopped) => stopped.reason.words().into(),
        None => or_dash(row.median_seconds(), units::seconds),
    }
}

fn finished<'a>(
    workload: &'a Workload,
    roles: &'a [Role],
) -> impl Iterator<Item = (&'a Measurement, Figures)> {
    workload.rows_in(roles).filter_map(|row| Some((row, workload.figures(row)?)))
}

fn rates(workload: &Workload) -> Table {
    let headings = [
        "speed",
        "time",
        time_interval(workload),
        "boards/s",
        "nodes/s",
        "table hits",
        "peak memory",
    ];
    let mut table = Table::new("", &headings);
    for (row, figures) in finished(workload, &[Role::Naive, Role::Engine]) {
        let rest = [
            or_dash(figures.nodes_per_second, units::quantity),
            or_dash(figures.table_hit_rate, percent),
            units::bytes(figures.peak_memory_bytes),
        ];
        table.add(row.label(), time_cells(&figures).into_iter().chain(rest));
    }
    table
}

fn scaling(workload: &Workload) -> Table {
    let ceiling = with_intervals(workload, "ceiling");
    let mut table = Table::new(
        "",
        &["scaling", "efficiency", &ceiling, "extra nodes", "balance", "Karp–Flatt"],
    );
    for (row, figures) in
        finished(workload, &[Role::Engine]).filter(|(row, _)| row.variant.threads > 1)
    {
        let cells = [
            or_dash(figures.efficiency, percent),
            or_dash(figures.ceiling, ratio),
            or_dash(figures.extra_nodes, |share| format!("{:+.1}%", 100.0 * share)),
            or_dash(figures.load_balance, percent),
            or_dash(figures.karp_flatt, |share| format!("{:.1}%", 100.0 * share)),
        ];
        table.add(row.label(), cells);
    }
    let has_base = |row: &&Measurement| {
        workload.sequential_of(&row.variant).is_some_and(|it| it.unfinished.is_none())
    };
    table.notes = notes(workload, workload.rows_in(&[Role::Ceiling]).filter(has_base));
    if workload.rows_in(&[Role::Ceiling]).any(|row| row.unfinished.is_none()) {
        table.notes.push(CEILING.into());
    }
    table
}

pub const MEDIANS: &str = "Each speed-up is the median of the rounds' own ratios, so it may differ from \
    the ratio of the times shown. (95%) marks a confidence interval.";

pub const CEILING: &str = "The ceiling is the speed-up of separate copies of the work, one on each \
    thread. They share nothing, so it is about the most that this machine gives.";

fn losses(workload: &Workload) -> Table {
    let headings = [&["lost speed-up", "in all"], &Cause::ALL.map(Cause::name)[..]].concat();
    let mut table = Table::new("", &headings);
    for (row, figures) in finished(workload, &[Role::Engine]) {
        let Some(losses) = figures.losses else { continue };
        let parts = losses.hundredths();
        table.add(row.label(), [parts.iter().sum()].into_iter().chain(parts).map(hundredths));
        table.notes.extend(losses.main_cause.map(|cause| {
            format!("{}: most was lost to {}; {}.", row.label(), cause.name(), cause.meaning())
        }));
    }
    table
}

pub fn hundredths(count: i64) -> String {
    format!("{:.2}", count as f64 / 100.0)
}

fn techniques(workload: &Workload) -> Table {
    let speed_up = with_intervals(workload, "step's speed-up");
    let mut table = Table::new("", &["technique", "time", "nodes", "fewer nodes", &speed_up]);
    let mut before = None;
    for (name, row) in workload.ablation_steps() {
        let earlier = before.replace(row);
        add_row(&mut table, workload, row, &name, |figures| {
            let earlier_nodes = earlier.and_then(|earlier| workload.figures(earlier)?.nodes);
            let fewer = earlier_nodes.zip(figures.nodes.filter(|&nodes| nodes > 0.0));
            vec![
                units::seconds(figures.time_seconds.median),
                or_dash(figures.nodes, |nodes| units::exact(nodes as u64)),
                or_dash(fewer, |(earlier, now)| times(earlier / now)),
                or_dash(workload.speed_up(row, earlier), ratio),
            ]
        });
    }
    Table { notes: notes(workload, workload.rows_in(&[Role::Ablation])), ..table }
}
