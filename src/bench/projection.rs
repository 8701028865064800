//! The most speed-up that a number of cores could give, from the work and the span of a pass.

use super::record::{Projected, Workload};
use std::collections::BTreeMap;
use tiltbench_engine::search::trace::Trace;

impl Projected {
    pub fn of(trace: &Trace, threads: usize, nodes: u64) -> Self {
        Self {
            threads,
            work_seconds: trace.totals.work.as_secs_f64().max(1e-9),
            span_seconds: trace.span.as_secs_f64().max(1e-9),
            serial_seconds: trace.totals.serial_work.as_secs_f64(),
            nodes,
        }
    }

    pub fn parallelism(&self) -> f64 {
        self.work_seconds / self.span_seconds
    }

    /// No schedule is shorter than the span, nor than the serial work and an even share of the rest.
    /// Nodes beyond those of one thread earn no speed-up.
    fn most_speed_up(&self, nodes_alone: Option<u64>) -> f64 {
        let shared = self.work_seconds - self.serial_seconds;
        let least_time = self.span_seconds.max(self.serial_seconds + shared / self.threads as f64);
        let useful = nodes_alone.filter(|&alone| alone < self.nodes);
        let useful_share = useful.map_or(1.0, |alone| alone as f64 / self.nodes as f64);
        useful_share * self.work_seconds / least_time
    }
}

impl Workload {
    /// Work over span, in the pass where that was greatest.
    pub fn parallelism(&self) -> Option<f64> {
        self.projected.iter().map(Projected::parallelism).reduce(f64::max)
    }

    /// The most speed-up for each number of threads. These are bounds, not measurements.
    pub fn projection(&self) -> BTreeMap<usize, f64> {
        let bound = |pass: &Projected| {
            let alone = self.signature.nodes.map(|nodes| nodes * self.scale(pass.threads));
            (pass.threads, pass.most_speed_up(alone))
        };
        self.projected.iter().map(bound).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_bound_is_the_tightest_of_cores_serial_work_span_and_nodes() {
        let pass = |threads, span_seconds, serial_seconds| Projected {
            threads,
            work_seconds: 100.0,
            span_seconds,
            serial_seconds,
            nodes: 1000,
        };
        assert_eq!(pass(16, 1.0, 0.0).most_speed_up(None), 16.0);
        assert_eq!(pass(16, 25.0, 0.0).most_speed_up(None), 4.0);
        assert_eq!(pass(9, 11.0, 10.0).most_speed_up(None), 5.0);
        assert_eq!(pass(16, 1.0, 0.0).most_speed_up(Some(750)), 12.0);
        assert_eq!(pass(16, 1.0, 0.0).most_speed_up(Some(2000)), 16.0);
    }
}
