//! `--stats`: which search ran, and what it did.

use crate::cli::inputs::Answered;
use crate::text::units;
use crate::{Puzzle, Solution, Solver, Stats};
use std::time::Duration;

/// The searches in which boards share vector lanes. One alone would take several times as long.
const SHARED_SEARCHES: [&str; 2] = ["batched", "vector lanes"];

/// The search of the first board, and how many of the first boards it takes together.
pub fn searched_together<B: Puzzle>(solver: &Solver, boards: &[B]) -> (&'static str, usize) {
    let search = solver.solve_search(&boards[0]).name;
    let is_alike = |board: &&B| solver.solve_search(*board).name == search;
    let is_shared = SHARED_SEARCHES.contains(&search);
    (search, 1 + if is_shared { boards[1..].iter().take_while(is_alike).count() } else { 0 })
}

/// Divides the time of one search among its boards, by their nodes. Each counts one more, for
/// what a board costs even if no move is tried.
pub fn time_shares(
    time: Duration,
    solutions: &[Solution],
) -> impl Fn(Stats) -> Duration + Copy + use<> {
    let nodes: u64 = solutions.iter().map(|solution| solution.stats.nodes + 1).sum();
    let nanos_a_node = time.as_nanos() as f64 / nodes as f64;
    move |stats| Duration::from_nanos((nanos_a_node * (stats.nodes + 1) as f64).ceil() as u64)
}

#[derive(Clone, Copy)]
pub struct BoardStats {
    pub search: &'static str,
    pub kernel: &'static str,
    pub stats: Stats,
    pub time: Duration,
}

impl BoardStats {
    /// Appends it as a JSON object.
    pub fn write(&self, out: &mut String) {
        let Stats { nodes, table_probes, table_hits, cuts, .. } = self.stats;
        let mut digits = itoa::Buffer::new();
        for (before, number) in [
            ("{\"nodes\":", nodes),
            (",\"table_probes\":", table_probes),
            (",\"table_hits\":", table_hits),
            (",\"cuts\":", cuts),
            (",\"time_seconds\":", self.time.as_secs()),
        ] {
            out.push_str(before);
            out.push_str(digits.format(number));
        }
        // The leading 1 keeps the zeros.
        let decimals = &digits.format(1_000_000_000 + self.time.subsec_nanos())[1..];
        out.extend([
            ".",
            decimals,
            ",\"kernel\":\"",
            self.kernel,
            "\",\"search\":\"",
            self.search,
            "\"}",
        ]);
    }

    pub fn to_json(self) -> serde_json::Value {
        let mut text = String::new();
        self.write(&mut text);
        serde_json::from_str(&text).expect("it writes JSON")
    }
}

/// The work on all boards, for standard error.
pub fn totals(totals: &Answered, time: Duration, threads: usize, kernel: &str) -> String {
    let (total, seconds) = (totals.stats, time.as_secs_f64());
    format!(
        "boards      {}\nsearch      {}\nnodes       {} ({}/s)\ntable hits  {} of {}\n\
         cuts        {}\ntime        {}\nthreads     {threads}\nkernel      {kernel}",
        units::exact(totals.boards),
        if totals.searches.is_empty() { "none".into() } else { totals.searches.join(", ") },
        units::exact(total.nodes),
        units::quantity(total.nodes as f64 / seconds),
        units::exact(total.table_hits),
        units::exact(total.table_probes),
        units::exact(total.cuts),
        units::seconds(seconds),
    )
}
