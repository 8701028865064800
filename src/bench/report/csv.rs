use crate::bench::record::{Record, Role};
use crate::game::Word;
use serde::Serialize;
use std::borrow::Cow;

#[derive(Serialize)]
struct CsvLine<'a> {
    workload: Cow<'a, str>,
    #[serde(rename = "contestant")]
    variant: Cow<'a, str>,
    role: Role,
    threads: usize,
    status: &'a str,
    boards: u64,
    rounds: usize,
    median_seconds: Option<f64>,
    low_seconds: Option<f64>,
    high_seconds: Option<f64>,
    boards_per_second: Option<f64>,
    nodes: Option<f64>,
    nodes_per_second: Option<f64>,
    speed_up: Option<f64>,
    speed_up_low: Option<f64>,
    speed_up_high: Option<f64>,
    efficiency: Option<f64>,
    ceiling: Option<f64>,
    extra_nodes: Option<f64>,
    load_balance: Option<f64>,
    table_hit_rate: Option<f64>,
    peak_memory_bytes: Option<u64>,
    lost_to_serial_work: Option<f64>,
    lost_to_idle_threads: Option<f64>,
    lost_to_extra_nodes: Option<f64>,
    lost_to_slower_nodes: Option<f64>,
    karp_flatt: Option<f64>,
    lost_to_machine: Option<f64>,
    threads_used: usize,
    split: String,
    memo: bool,
    repeats_skipped: Option<f64>,
    search: Option<&'a str>,
    disturbed: bool,
    lost_to_machine_or_sharing: Option<f64>,
    start_up_seconds: Option<f64>,
}

/// A spreadsheet would run a cell that starts like a formula, unless an apostrophe comes first.
fn as_text(text: &str) -> Cow<'_, str> {
    let is_formula =
        text.trim_start().starts_with(['=', '+', '-', '@']) || text.starts_with(['\t', '\r']);
    if is_formula { format!("'{text}").into() } else { text.into() }
}

pub fn report(record: &Record) -> String {
    let mut writer = csv::Writer::from_writer(Vec::new());
    for (workload, row) in record
        .workloads
        .iter()
        .flat_map(|workload| workload.rows.iter().map(move |row| (workload, row)))
    {
        let figures = workload.figures(row);
        let figures = figures.as_ref();
        let time = figures.map(|it| it.time_seconds);
        let speed_up = figures.and_then(|it| it.speed_up);
        let losses = figures.and_then(|it| it.losses);
        let line = CsvLine {
            workload: as_text(&workload.name),
            variant: as_text(&row.variant.name),
            role: row.variant.role,
            threads: row.variant.threads,
            status: row.unfinished.as_ref().map_or("finished", |stopped| stopped.reason.words()),
            boards: workload.boards,
            rounds: row.samples.len(),
            median_seconds: time.map(|it| it.median),
            low_seconds: time.map(|it| it.low),
            high_seconds: time.map(|it| it.high),
            boards_per_second: figures.map(|it| it.boards_per_second),
            nodes: figures.and_then(|it| it.nodes),
            nodes_per_second: figures.and_then(|it| it.nodes_per_second),
            speed_up: speed_up.map(|it| it.median),
            speed_up_low: speed_up.map(|it| it.low),
            speed_up_high: speed_up.map(|it| it.high),
            efficiency: figures.and_then(|it| it.efficiency),
            ceiling: figures.and_then(|it| it.ceiling).map(|it| it.median),
            extra_nodes: figures.and_then(|it| it.extra_nodes),
            load_balance: figures.and_then(|it| it.load_balance),
            table_hit_rate: figures.and_then(|it| it.table_hit_rate),
            peak_memory_bytes: figures.map(|it| it.peak_memory_bytes),
            lost_to_serial_work: losses.map(|it| it.serial_work),
            lost_to_idle_threads: losses.map(|it| it.idle_threads),
            lost_to_extra_nodes: losses.map(|it| it.extra_search),
            lost_to_slower_nodes: losses.map(|it| it.sharing_costs),
            karp_flatt: figures.and_then(|it| it.karp_flatt),
            lost_to_machine: losses.map(|it| it.machine),
            threads_used: row.threads_used(),
            split: row.variant.split.word(),
            memo: row.variant.techniques.memo,
            repeats_skipped: figures.and_then(|it| it.repeats_skipped),
            search: row.variant.search.as_deref(),
            disturbed: row.is_disturbed(),
            lost_to_machine_or_sharing: losses.map(|it| it.machine_or_sharing),
            start_up_seconds: figures.and_then(|it| it.start_up_seconds),
        };
        writer.serialize(line).expect("a flat record goes into memory");
    }
    String::from_utf8_lossy(&writer.into_inner().expect("memory needs no flush")).into_owned()
}
