//! The most speed-up that a number of cores could give, from the work and the span of a pass.

use super::record::{Projected, Variant};
use crate::game::Word;
use crate::{Engine, Split};
use tiltbench_engine::search::trace::Trace;

impl Projected {
    pub fn of(variant: &Variant, trace: &Trace, nodes: u64, nodes_alone: Option<u64>) -> Self {
        let techniques = Variant { split: Split::Auto, ..variant.clone() }.suffix(true);
        let engine = Some(variant.techniques.engine).filter(|&engine| engine != Engine::Fast);
        let engine = engine.map_or(String::new(), |engine| format!(", {}", engine.word()));
        Self {
            variant: variant.split.word() + &engine + &techniques,
            threads: variant.threads,
            nodes_alone,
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
    pub fn most_speed_up(&self) -> f64 {
        let shared = self.work_seconds - self.serial_seconds;
        let least_time = self.span_seconds.max(self.serial_seconds + shared / self.threads as f64);
        let useful = self.nodes_alone.filter(|&alone| alone < self.nodes);
        let useful_share = useful.map_or(1.0, |alone| alone as f64 / self.nodes as f64);
        useful_share * self.work_seconds / least_time
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_bound_is_the_tightest_of_cores_serial_work_span_and_nodes() {
        let bound = |threads, span_seconds, serial_seconds, nodes_alone| {
            Projected {
                variant: String::new(),
                threads,
                work_seconds: 100.0,
                span_seconds,
                serial_seconds,
                nodes: 1000,
                nodes_alone,
            }
            .most_speed_up()
        };
        assert_eq!(bound(16, 1.0, 0.0, None), 16.0);
        assert_eq!(bound(16, 25.0, 0.0, None), 4.0);
        assert_eq!(bound(9, 11.0, 10.0, None), 5.0);
        assert_eq!(bound(16, 1.0, 0.0, Some(750)), 12.0);
        assert_eq!(bound(16, 1.0, 0.0, Some(2000)), 16.0);
    }
}
