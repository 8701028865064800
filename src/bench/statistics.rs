//! Medians and their confidence intervals, from order statistics. They assume no distribution, only
//! that the rounds are independent, and they need no random numbers.

use serde::Serialize;

/// With fewer samples, not even their whole range is a 95% interval.
pub const LEAST_SAMPLES: usize = 6;
const TAIL: f64 = 0.025;

/// A median with its 95% interval.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Estimate {
    pub median: f64,
    pub low: f64,
    pub high: f64,
}

fn sorted(values: &[f64]) -> Vec<f64> {
    let mut values = values.to_vec();
    values.sort_by(f64::total_cmp);
    values
}

/// With linear interpolation, of values that are sorted and not empty.
fn quantile(values: &[f64], share: f64) -> f64 {
    let place = share * (values.len() - 1) as f64;
    let (below, above) = (values[place.floor() as usize], values[place.ceil() as usize]);
    below + (above - below) * place.fract()
}

pub fn median(values: &[f64]) -> f64 {
    quantile(&sorted(values), 0.5)
}

impl Estimate {
    /// Each sample falls below the true median with probability one half, so the number that do is
    /// binomial. The interval drops as many from each end as its tails allow.
    pub fn of(values: &[f64]) -> Option<Self> {
        let values = sorted(values);
        let count = values.len();
        let mut log_term = -(count as f64) * std::f64::consts::LN_2;
        let mut tail = 0.0;
        let mut dropped = 0;
        for below in 0..count / 2 {
            tail += log_term.exp();
            if tail > TAIL {
                break;
            }
            dropped = below;
            log_term += ((count - below) as f64 / (below + 1) as f64).ln();
        }
        (count > 0).then(|| Self {
            median: quantile(&values, 0.5),
            low: values[dropped],
            high: values[count - 1 - dropped],
        })
    }

    /// The ratio of samples from the same rounds. Whatever slowed a whole round cancels.
    pub fn paired_ratio(above: &[f64], below: &[f64]) -> Option<Self> {
        Self::of(&above.iter().zip(below).map(|(above, below)| above / below).collect::<Vec<_>>())
    }

    /// The ratio of samples from different runs: the median of all pairs' ratios, with the interval
    /// of the Mann-Whitney test in its normal approximation (Hodges and Lehmann).
    pub fn unpaired_ratio(above: &[f64], below: &[f64]) -> Option<Self> {
        let ratios = sorted(
            &above
                .iter()
                .flat_map(|above| below.iter().map(move |below| above / below))
                .collect::<Vec<_>>(),
        );
        let pairs = ratios.len() as f64;
        let deviation = (pairs * (above.len() + below.len() + 1) as f64 / 12.0).sqrt();
        let dropped = (pairs / 2.0 - 1.96 * deviation - 0.5).max(0.0) as usize;
        (!ratios.is_empty()).then(|| Self {
            median: quantile(&ratios, 0.5),
            low: ratios[dropped],
            high: ratios[ratios.len() - 1 - dropped],
        })
    }

    pub fn scaled(self, factor: f64) -> Self {
        Self { median: self.median * factor, low: self.low * factor, high: self.high * factor }
    }

    /// The larger distance from the median to an end of the interval, as a share of the median.
    pub fn uncertainty(self) -> f64 {
        (self.high - self.median).max(self.median - self.low) / self.median
    }
}

/// Whether runs of so many samples give [`Estimate::unpaired_ratio`] a 95% interval. All the samples
/// of one run lie above all of the other's in one of the ways to interleave them, so there must be
/// 40 ways.
pub fn suffice_unpaired(above: usize, below: usize) -> bool {
    let ways: f64 = (1..=above).map(|taken| (below + taken) as f64 / taken as f64).product();
    ways.round() * TAIL >= 1.0
}

/// The values past Tukey's outer fences, three interquartile ranges from the quartiles, and at
/// least a tenth from the median.
pub fn outliers(values: &[f64]) -> usize {
    let values = sorted(values);
    let [first, middle, third] = [0.25, 0.5, 0.75].map(|share| quantile(&values, share));
    let fences = (first - 3.0 * (third - first)).min(0.9 * middle)
        ..=(third + 3.0 * (third - first)).max(1.1 * middle);
    values.iter().filter(|value| !fences.contains(value)).count()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Random;

    fn ranks(count: u32) -> Vec<f64> {
        (1..=count).rev().map(f64::from).collect()
    }

    /// The ranks are those of the sign test's tables.
    #[test]
    fn intervals_of_the_median_have_the_textbook_ranks() {
        for (count, low, high) in
            [(6, 1.0, 6.0), (9, 2.0, 8.0), (10, 2.0, 9.0), (20, 6.0, 15.0), (100, 40.0, 61.0)]
        {
            assert_eq!(
                Estimate::of(&ranks(count)),
                Some(Estimate { median: f64::from(count + 1) / 2.0, low, high })
            );
        }
        assert_eq!(Estimate::of(&[]), None);
    }

    #[test]
    fn intervals_cover_the_truth_on_skewed_samples() {
        let random = &mut Random::new(1, 0);
        let mut draw = |scale: f64| {
            (0..15)
                .map(|_| scale * (1.0 + (random.below(10_001) as f64 / 5000.0).powi(4)))
                .collect::<Vec<_>>()
        };
        let covers = |estimate: Option<Estimate>, truth| {
            estimate.is_some_and(|it| (it.low..=it.high).contains(&truth))
        };
        let medians = (0..2000).filter(|_| covers(Estimate::of(&draw(1.0)), 2.0)).count();
        let ratios = (0..2000)
            .filter(|_| covers(Estimate::unpaired_ratio(&draw(1.3), &draw(1.0)), 1.3))
            .count();
        assert!(
            (1880..1970).contains(&medians) && (1870..1950).contains(&ratios),
            "{medians} {ratios}"
        );
    }

    #[test]
    fn three_rounds_a_side_give_no_95_percent_interval() {
        let suffice = [(3, 3), (3, 4), (3, 5), (4, 4), (1, 38), (1, 39), (1000, 1000)]
            .map(|(above, below)| suffice_unpaired(above, below));
        assert_eq!(suffice, [false, false, true, true, false, true, true]);
    }

    #[test]
    fn pairing_cancels_a_drift_that_both_sides_share() {
        let (slow, fast): (Vec<_>, Vec<_>) =
            ranks(10).iter().map(|drift| (4.0 * drift, 2.0 * drift)).unzip();
        assert_eq!(
            Estimate::paired_ratio(&slow, &fast),
            Some(Estimate { median: 2.0, low: 2.0, high: 2.0 })
        );
    }

    #[test]
    fn only_far_values_are_outliers() {
        assert_eq!(outliers(&[10.0, 10.1, 10.0, 10.2, 10.1, 10.9, 10.1, 30.0]), 1);
        assert_eq!(outliers(&ranks(10)), 0);
    }
}
