//! The tables of one workload.

use crate::bench::figures::{Figures, PastCeiling};
use crate::bench::losses::Cause;
use crate::bench::record::{Measurement, Role, Stopped, Variant, Workload};
use crate::bench::report::table::{Table, or_dash, percent, ratio, times};
use crate::bench::statistics::Estimate;
use crate::game::Word;
use crate::text::units;

/// Those that follow [`searches`].
pub fn of(workload: &Workload) -> [Table; 4] {
    [rates, scaling, losses, techniques].map(|table| table(workload))
}

/// A heading for figures with their intervals.
pub fn with_intervals(workload: &Workload, heading: &str) -> String {
    format!("{heading}{}", if workload.has_intervals() { " (95%)" } else { "" })
}

pub const INTERVAL: &str = "95% interval";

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

/// The cells of the time and its interval.
pub fn time_cells(row: &Measurement) -> [String; 2] {
    let interval =
        |time: Estimate| format!("{} – {}", units::seconds(time.low), units::seconds(time.high));
    [time_or_reason(row), or_dash(row.trusted_time().filter(|it| it.has_interval()), interval)]
}

/// The main table: a row for each combination of engine, threads, split and memoization.
pub fn searches(workload: &Workload) -> Table {
    let speed_up =
        with_intervals(workload, if workload.weak { "scaled speed-up" } else { "speed-up" });
    let rows = || workload.rows_in(&[Role::Naive, Role::Engine]);
    let headings =
        ["search", "threads", "split", "memo", "table", "time", "nodes", "nodes/s", &speed_up];
    let mut table = Table::new(&workload.name, &headings);
    for row in rows() {
        let Variant { threads, split, techniques, ignores_memo, .. } = row.variant;
        let unused = threads - row.threads_used().min(threads);
        let unused = if unused > 0 { format!(" ({unused} unused)") } else { String::new() };
        let memo = if techniques.memo { "on" } else { "off" };
        let mut cells = vec![
            format!("{}{unused}", row.threads_used()),
            if threads == 1 { "none".into() } else { split.word() },
            if ignores_memo { "unused" } else { memo }.into(),
            or_dash(techniques.table_size.filter(|_| !ignores_memo), units::bytes),
            time_or_reason(row),
        ];
        if let Some(figures) = workload.figures(row) {
            cells.push(or_dash(figures.nodes, |count| units::exact(count as u64)));
            cells.push(or_dash(figures.nodes_per_second, units::quantity));
            cells.push(or_dash(figures.speed_up, ratio));
        }
        table.add(search_name(row), cells);
    }
    table.notes = notes(workload, rows());
    if workload.is_experiment() {
        table.notes.push(
            "A node is one move tried. A speed-up is over one thread of the same engine and memo."
                .into(),
        );
    }
    if rows().any(|row| workload.other_search_alone(row).is_some()) {
        table.notes.push("Where a split changes the search, its speed-up comes from both.".into());
    }
    table.notes.extend(disturbed_note(rows()));
    table.without_empty(&["table"])
}

pub fn search_name(row: &Measurement) -> String {
    or_dash(row.variant.search.clone(), |name| name)
}

pub fn time_or_reason(row: &Measurement) -> String {
    match &row.unfinished {
        Some(stopped) => stopped.reason.words().into(),
        None if row.is_disturbed() => or_dash(row.seconds(), units::seconds) + "?",
        None => or_dash(row.seconds(), units::seconds),
    }
}

pub fn disturbed_note<'a>(mut rows: impl Iterator<Item = &'a Measurement>) -> Option<String> {
    let note = "? Other work disturbed most of its samples, so the time may be too long, and gives no ratio.";
    rows.any(Measurement::is_disturbed).then(|| note.into())
}

/// Why a speed-up is above its ceiling, or has none for that reason.
pub fn past_ceiling(name: &str, figures: &Figures) -> Option<String> {
    let reason = match figures.past_ceiling? {
        PastCeiling::FewerNodes(share) => format!("the threads try {} fewer nodes", percent(share)),
        PastCeiling::OtherSearch => "it runs another search than the copies".into(),
        PastCeiling::LessMemory(bytes) => {
            format!("each copy holds {}, and the threads share theirs", units::bytes(bytes))
        }
        PastCeiling::Unexplained => {
            return Some(format!(
                "{name}: no ceiling, because the copies ran slower than the shared search."
            ));
        }
    };
    Some(format!("{name}: above the ceiling; {reason}."))
}

fn finished<'a>(
    workload: &'a Workload,
    roles: &'a [Role],
) -> impl Iterator<Item = (&'a Measurement, Figures)> {
    workload.rows_in(roles).filter_map(|row| Some((row, workload.figures(row)?)))
}

fn rates(workload: &Workload) -> Table {
    let headings = ["speed", "time", INTERVAL, "boards/s", "repeats", "hits", "peak memory"];
    let mut table = Table::new("", &headings);
    for (row, figures) in finished(workload, &[Role::Naive, Role::Engine]) {
        let rest = [
            units::quantity(figures.boards_per_second),
            or_dash(figures.repeats_skipped, |count| units::exact(count as u64)),
            or_dash(figures.table_hit_rate, percent),
            units::bytes(figures.peak_memory_bytes),
        ];
        table.add(row.label(), time_cells(row).into_iter().chain(rest));
    }
    table.without_empty(&[INTERVAL])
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
        table.notes.extend(past_ceiling(&row.label(), &figures));
    }
    let has_base = |row: &&Measurement| {
        workload.sequential_of(&row.variant).is_some_and(|it| it.unfinished.is_none())
    };
    table.notes.extend(notes(workload, workload.rows_in(&[Role::Ceiling]).filter(has_base)));
    if workload.rows_in(&[Role::Ceiling]).any(|row| row.unfinished.is_none()) {
        table.notes.push(CEILING.into());
    }
    table
}

pub const CEILING: &str = "The ceiling is the speed-up of separate copies of the work, one on each \
    thread. They share nothing, so it is about the most that this machine gives.";

fn losses(workload: &Workload) -> Table {
    let causes = ["machine", "serial", "idle", "extra search", "sharing", "either"];
    let headings = [&["speed-up lost to", "all"], &causes[..]].concat();
    let mut table = Table::new("", &headings);
    for (row, figures) in finished(workload, &[Role::Engine]) {
        let Some(losses) = figures.losses else { continue };
        let parts = losses.hundredths();
        let cell = |(cause, part)| {
            let is_known = match cause {
                Cause::Machine | Cause::SharingCosts => figures.ceiling.is_some(),
                Cause::MachineOrSharing => figures.ceiling.is_none(),
                _ => true,
            };
            or_dash(is_known.then_some(part), hundredths)
        };
        let cells = Cause::ALL.into_iter().zip(parts).map(cell);
        table.add(row.label(), [hundredths(parts.iter().sum())].into_iter().chain(cells));
        table.notes.extend(losses.main_cause.map(|cause| {
            format!("{}: most was lost to {}; {}.", row.label(), cause.name(), cause.meaning())
        }));
    }
    let mut table = table.without_empty(&headings);
    let either = Cause::MachineOrSharing;
    if table.headings.last().is_some_and(|heading| heading == either.name()) {
        table.notes.push(format!("\"{}\": {}.", either.name(), either.meaning()));
    }
    table
}

pub fn hundredths(count: i64) -> String {
    format!("{:.2}", count as f64 / 100.0)
}

fn techniques(workload: &Workload) -> Table {
    let speed_up = with_intervals(workload, "step's speed-up");
    let mut table =
        Table::new("", &["technique", "search", "time", "nodes", "fewer nodes", &speed_up]);
    let mut before = None;
    for (name, row) in workload.ablation_steps() {
        let earlier = before.replace(row);
        add_row(&mut table, workload, row, &name, |figures| {
            let earlier_nodes = earlier.and_then(|earlier| workload.figures(earlier)?.nodes);
            let fewer = earlier_nodes.zip(figures.nodes.filter(|&nodes| nodes > 0.0));
            vec![
                search_name(row),
                time_or_reason(row),
                or_dash(figures.nodes, |nodes| units::exact(nodes as u64)),
                or_dash(fewer, |(earlier, now)| times(earlier / now)),
                or_dash(workload.speed_up(row, earlier), ratio),
            ]
        });
    }
    table.notes = notes(workload, workload.rows_in(&[Role::Ablation]));
    table.notes.push("Where a step changes the search, its speed-up comes from both.".into());
    table
}
