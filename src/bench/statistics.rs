//! A time from many short samples, and its 95% interval.
//!
//! Whatever disturbs a sample only adds time, and much of it cannot be seen: another guest of the
//! host may share a core's caches or its second hardware thread. So a time is the median of the
//! fastest tenth of the samples. It stays put while nine samples in ten are slowed, and unlike the
//! minimum it does not fall as samples are added.
//!
//! An interval reaches equally far either way, as a factor. Its *margin* is that factor's logarithm.

use serde::Serialize;

/// Fewer samples give no interval.
pub const LEAST_SAMPLES: usize = 4;
/// The share of the samples that lie below the estimate.
const QUANTILE: f64 = 0.05;
/// The margin for what differs between runs and not within one, such as the layout of memory and
/// the processor's clock. `scripts/repeatability.py` shows whether it suffices.
pub const BETWEEN_RUNS: f64 = 0.03;

/// A figure with its 95% interval. Both ends are the figure itself if it has none.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Estimate {
    pub median: f64,
    pub low: f64,
    pub high: f64,
}

impl Estimate {
    pub fn exactly(value: f64) -> Self {
        Self::around(value, 0.0)
    }

    fn around(median: f64, margin: f64) -> Self {
        Self { median, low: median / margin.exp(), high: median * margin.exp() }
    }

    /// The number of samples below the true quantile is binomial, which gives the rank of the
    /// interval's upper end. Its lower end would be the fastest sample or lie before it.
    pub fn fast_end(times: &[f64]) -> Option<Self> {
        let mut times = times.to_vec();
        times.sort_by(f64::total_cmp);
        let last = times.len().checked_sub(1)?;
        let at = |rank: f64| {
            let [below, above] = [rank.floor(), rank.ceil()].map(|it| times[it as usize]);
            below + (above - below) * rank.fract()
        };
        let rank = QUANTILE * last as f64;
        let median = at(rank);
        if times.len() < LEAST_SAMPLES {
            return Some(Self::exactly(median));
        }
        let ranks = 1.96 * (times.len() as f64 * QUANTILE * (1.0 - QUANTILE)).sqrt() + 0.5;
        let within_run = (at(rank + ranks) / median).max(median / at((rank - ranks).max(0.0))).ln();
        Some(Self::around(median, within_run.hypot(BETWEEN_RUNS)))
    }

    /// The parts share a run, so their errors may all lean one way, and none is taken to cancel.
    pub fn geometric_mean(parts: &[Self]) -> Self {
        let mean = |of: fn(&Self) -> f64| parts.iter().map(of).sum::<f64>() / parts.len() as f64;
        let has_interval = parts.iter().all(|part| part.has_interval());
        let margin = if has_interval { mean(|part| part.margin()) } else { 0.0 };
        Self::around(mean(|part| part.median.ln()).exp(), margin)
    }

    pub fn over(self, below: Self) -> Self {
        let has_interval = self.has_interval() && below.has_interval();
        let margin = if has_interval { self.margin().hypot(below.margin()) } else { 0.0 };
        Self::around(self.median / below.median, margin)
    }

    /// With a further, independent margin, if it has an interval.
    pub fn widened(self, margin: f64) -> Self {
        if self.has_interval() {
            Self::around(self.median, self.margin().hypot(margin))
        } else {
            self
        }
    }

    pub fn inverse(self) -> Self {
        Self::around(1.0 / self.median, self.margin())
    }

    pub fn scaled(self, factor: f64) -> Self {
        Self { median: self.median * factor, low: self.low * factor, high: self.high * factor }
    }

    pub fn margin(self) -> f64 {
        (self.high / self.median).ln()
    }

    pub fn has_interval(self) -> bool {
        self.low < self.high
    }

    pub fn holds(self, value: f64) -> bool {
        (self.low..=self.high).contains(&value)
    }
}

#[cfg(test)]
pub mod tests {
    use super::*;
    use crate::Random;

    /// A run of a pass that takes 1 s. The run as a whole is off by up to 2%, and each sample by up
    /// to 2% more. Spells of about five samples, `slowed` of all, take 10% to 110% longer.
    pub fn simulated_run(random: &mut Random, samples: usize, slowed: f64) -> Vec<f64> {
        let mut uniform = || random.below(10_001) as f64 / 1e4;
        let level = 1.0 + 0.02 * (uniform() - uniform());
        let mut is_slowed = uniform() < slowed;
        let sample = |_| {
            is_slowed = if uniform() < 0.2 { uniform() < slowed } else { is_slowed };
            level * (1.0 + 0.02 * uniform()) * if is_slowed { 1.1 + uniform() } else { 1.0 }
        };
        (0..samples).map(sample).collect()
    }

    fn estimates(samples: usize, slowed: f64) -> Vec<Estimate> {
        let random = &mut Random::new(1, 0);
        let run = |_| Estimate::fast_end(&simulated_run(random, samples, slowed)).unwrap();
        (0..1000).map(run).collect()
    }

    #[test]
    fn the_estimate_stays_at_the_true_time_while_half_the_samples_are_slowed() {
        for slowed in [0.0, 0.25, 0.5] {
            let is_near = |time: &&Estimate| (time.median - 1.0).abs() < 0.03;
            let near = estimates(50, slowed).iter().filter(is_near).count();
            assert!(near >= 980, "{slowed}: {near}");
        }
    }

    #[test]
    fn intervals_hold_the_true_time_and_are_not_much_wider_than_that_needs() {
        for (samples, slowed) in [(4, 0.0), (20, 0.25), (50, 0.5), (200, 0.75)] {
            let all = estimates(samples, slowed);
            let holding = all.iter().filter(|time| time.holds(1.0)).count();
            let narrow = all.iter().filter(|time| time.margin() < 0.04).count();
            assert!(holding >= 950 && narrow >= 850, "{samples}, {slowed}: {holding}, {narrow}");
        }
    }

    #[test]
    fn a_fast_end_that_few_samples_reach_gets_a_wide_interval() {
        let time = Estimate::fast_end(&[[1.0; 2].as_slice(), &[1.5; 38]].concat()).unwrap();
        assert!(time.holds(1.0) && time.holds(1.5), "{time:?}");
    }

    #[test]
    fn three_samples_give_no_interval_nor_does_anything_made_of_them() {
        let [few, many] = [3, 4].map(|count| Estimate::fast_end(&vec![2.0; count]).unwrap());
        assert!(many.has_interval() && many.over(many).margin() > many.margin());
        assert_eq!(many.over(few), Estimate::exactly(1.0));
        assert!(!Estimate::geometric_mean(&[few, many]).has_interval());
        assert_eq!(Estimate::fast_end(&[]), None);
    }
}
