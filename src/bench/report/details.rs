//! The tables of one workload.

use crate::bench::figures::Figures;
use crate::bench::losses::Losses;
use crate::bench::record::{Role, Row, Unfinished, Workload};
use crate::bench::table::{Table, or_dash, percent, ratio, times};
use crate::text::units;

/// The first has the workload's name as its title.
pub fn of(workload: &Workload) -> [Table; 4] {
    [race, scaling, losses, techniques].map(|table| table(workload))
}

/// A heading for figures with their intervals.
pub fn with_intervals(workload: &Workload, heading: &str) -> String {
    format!("{heading} ({})", if workload.has_intervals() { "95%" } else { "range" })
}

pub fn time_interval(workload: &Workload) -> &'static str {
    if workload.has_intervals() { "95% interval" } else { "range" }
}

/// Adds a row, which has only its name and a reason if the contestant did not finish.
pub fn add_row(
    table: &mut Table,
    workload: &Workload,
    row: &Row,
    name: &str,
    cells: impl FnOnce(&Figures) -> Vec<String>,
) {
    let reason = row.unfinished.as_ref().map(|stopped| stopped.reason.brief().into());
    let cells = workload.figures(row).map(|figures| cells(&figures)).unwrap_or_default();
    table.add(name, cells.into_iter().chain(reason));
}

/// Says how far the contestants that were stopped had got.
pub fn notes<'a>(workload: &Workload, rows: impl Iterator<Item = &'a Row>) -> Vec<String> {
    let note = |row: &Row| {
        let stopped = row.unfinished.as_ref()?;
        let boards = workload.boards * workload.scale(row.contestant.threads);
        Some(format!(
            "{}: {}; {}",
            row.contestant.name,
            stopped.reason.in_full(),
            progress(stopped, boards)
        ))
    };
    rows.filter_map(note).collect()
}

fn progress(stopped: &Unfinished, boards: u64) -> String {
    if !stopped.was_run() {
        return "that was known, so it was not run".into();
    }
    let mut text = format!(
        "stopped after {} of {} in {}",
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

fn race(workload: &Workload) -> Table {
    let speed_up =
        with_intervals(workload, if workload.weak { "scaled speed-up" } else { "speed-up" });
    let headings =
        ["contestant", "time", time_interval(workload), "boards/s", "nodes/s", &speed_up];
    let mut table = Table::new(&workload.name, &headings);
    let rows = || workload.rows_in(&[Role::Naive, Role::Engine]);
    for row in rows() {
        add_row(&mut table, workload, row, &row.contestant.name, |figures| {
            let rest = [
                or_dash(figures.nodes_per_second, units::quantity),
                or_dash(figures.speed_up, ratio),
            ];
            time_cells(figures).into_iter().chain(rest).collect()
        });
    }
    Table { notes: notes(workload, rows()), ..table }
}

fn scaling(workload: &Workload) -> Table {
    let ceiling = with_intervals(workload, "ceiling");
    let headings =
        ["scaling", "efficiency", &ceiling, "extra nodes", "balance", "table hits", "peak memory"];
    let mut table = Table::new("", &headings);
    for row in workload.rows_in(&[Role::Engine]) {
        add_row(&mut table, workload, row, &row.contestant.sharing(), |figures| {
            vec![
                or_dash(figures.efficiency, percent),
                or_dash(figures.ceiling, ratio),
                or_dash(figures.extra_nodes, |share| format!("{:+.1}%", 100.0 * share)),
                or_dash(figures.load_balance, percent),
                or_dash(figures.table_hit_rate, percent),
                units::bytes(figures.peak_memory_bytes),
            ]
        });
    }
    let has_base = |row: &&Row| {
        workload
            .rows
            .iter()
            .any(|it| it.contestant.is_sequential_of(&row.contestant) && it.unfinished.is_none())
    };
    Table { notes: notes(workload, workload.rows_in(&[Role::Ceiling]).filter(has_base)), ..table }
}

fn losses(workload: &Workload) -> Table {
    let headings = [&["lost speed-up", "in all"], &Losses::NAMES[..], &["Karp–Flatt"]].concat();
    let mut table = Table::new("", &headings);
    for row in workload.rows_in(&[Role::Engine]) {
        let Some(Figures { losses: Some(losses), karp_flatt, .. }) = workload.figures(row) else {
            continue;
        };
        let hundredths = rounded_to_add_up(losses.parts());
        let figures = [hundredths.iter().sum()].into_iter().chain(hundredths);
        let cells = figures.map(|hundredths: i64| format!("{:.2}", hundredths as f64 / 100.0));
        let fraction = or_dash(karp_flatt, |share| format!("{:.1}%", 100.0 * share));
        table.add(row.contestant.sharing(), cells.chain([fraction]));
    }
    table
}

/// In hundredths. Rounding the running sums keeps the total.
fn rounded_to_add_up(parts: [f64; 4]) -> [i64; 4] {
    let sum_of_first = |count: usize| (100.0 * parts[..count].iter().sum::<f64>()).round() as i64;
    std::array::from_fn(|at| sum_of_first(at + 1) - sum_of_first(at))
}

fn techniques(workload: &Workload) -> Table {
    let speed_up = with_intervals(workload, "step's speed-up");
    let mut table = Table::new("", &["technique", "time", "nodes", "fewer nodes", &speed_up]);
    let mut before = None;
    for (name, row) in workload.ladder() {
        let earlier = before.replace(row);
        add_row(&mut table, workload, row, &name, |figures| {
            let earlier_nodes = earlier.and_then(|earlier| workload.figures(earlier)?.nodes);
            let fewer = earlier_nodes.zip(figures.nodes.filter(|&nodes| nodes > 0.0));
            vec![
                units::seconds(figures.time_seconds.median),
                or_dash(figures.nodes, |nodes| units::exact(nodes as u64)),
                or_dash(fewer, |(earlier, now)| times(earlier / now)),
                or_dash(workload.lead(row, earlier), ratio),
            ]
        });
    }
    Table { notes: notes(workload, workload.rows_in(&[Role::Ablation])), ..table }
}
