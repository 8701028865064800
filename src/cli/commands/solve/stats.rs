//! `--stats`: which search ran, and what it did.

use crate::cli::inputs::Answered;
use crate::text::units;
use crate::{Puzzle, Solution, Solver, Stats};
use std::time::Duration;

/// The search of the first board, and how many of the first boards it takes together.
pub fn searched_together<B: Puzzle>(solver: &Solver, boards: &[B]) -> (&'static str, usize) {
    let search = solver.solve_search(&boards[0]);
    let joins = |board: &&B| search.shares_lanes && solver.solve_search(*board) == search;
    (search.name, 1 + boards[1..].iter().take_while(joins).count())
}

/// Divides the time of one search among its boards, by their nodes. Each counts one more, for
/// what a board costs even if no move is tried.
pub fn time_shares(
    time: Duration,
    solutions: &[Solution],
) -> impl Fn(Stats) -> Duration + Copy + use<> {
    let nodes: u64 = solutions.iter().map(|solution| solution.stats.nodes + 1).sum();
    let nanos_a_node = time.as_nanos() as f64 / nodes as f64;
    move |stats| Duration::from_nanos(((nanos_a_node * (stats.nodes + 1) as f64) as u64).max(1))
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
        let mut object = Backwards { bytes: [b'0'; OBJECT_BYTES], start: OBJECT_BYTES };
        object.text(b"\"}");
        object.text(self.search.as_bytes());
        object.text(b"\",\"search\":\"");
        object.text(self.kernel.as_bytes());
        object.text(b",\"kernel\":\"");
        object.field(b".", self.time.subsec_nanos().into(), 9);
        object.field(b",\"time_seconds\":", self.time.as_secs(), 1);
        object.field(b",\"cuts\":", cuts, 1);
        object.field(b",\"table_hits\":", table_hits, 1);
        object.field(b",\"table_probes\":", table_probes, 1);
        object.field(b"{\"nodes\":", nodes, 1);
        out.push_str(str::from_utf8(&object.bytes[object.start..]).expect("only text was written"));
    }

    pub fn to_json(self) -> serde_json::Value {
        let mut text = String::new();
        self.write(&mut text);
        serde_json::from_str(&text).expect("it writes JSON")
    }
}

/// Room for the names, and for 20 digits in each number.
const OBJECT_BYTES: usize = 256;

/// Text that is written from its end, as digits come. Appending each part to a string would take as
/// long as a small board's search.
struct Backwards {
    /// Before `start` they are the digit 0.
    bytes: [u8; OBJECT_BYTES],
    start: usize,
}

impl Backwards {
    #[inline(always)]
    fn text(&mut self, text: &[u8]) {
        self.start -= text.len();
        self.bytes[self.start..][..text.len()].copy_from_slice(text);
    }

    #[inline(always)]
    fn field<const LENGTH: usize>(
        &mut self,
        name: &[u8; LENGTH],
        mut number: u64,
        least_digits: usize,
    ) {
        let first = self.start - least_digits;
        while number > 0 {
            self.start -= 1;
            self.bytes[self.start] = b'0' + (number % 10) as u8;
            number /= 10;
        }
        self.start = self.start.min(first) - LENGTH;
        *self.bytes[self.start..].first_chunk_mut().expect("it has just moved back") = *name;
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
