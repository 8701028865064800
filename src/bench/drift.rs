//! How the speed changed during a burn-in.

use super::record::Measurement;
use super::statistics::Estimate;

pub struct Drift {
    /// The time of a pass near the start, and near the end.
    pub first_seconds: f64,
    pub last_seconds: f64,
    /// The speed at the end over that at the start.
    pub speed: Estimate,
}

impl Drift {
    /// Sets the last tenth of the samples against the first, or the six at each end if those are more.
    pub fn of(times: &[f64]) -> Option<Self> {
        let window = (times.len() / 10).max(6).min(times.len() / 2);
        let first = Estimate::fast_end(&times[..window])?;
        let last = Estimate::fast_end(&times[times.len() - window..])?;
        Some(Self {
            speed: first.over(last),
            first_seconds: first.median,
            last_seconds: last.median,
        })
    }

    pub fn is_beyond_noise(&self) -> bool {
        self.speed.has_interval() && !self.speed.holds(1.0)
    }
}

impl Measurement {
    pub fn passes(&self) -> u64 {
        self.samples.iter().map(|sample| u64::from(sample.passes)).sum()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_machine_that_throttles_is_told_from_one_that_is_noisy() {
        let noise = |sample: u32| 1.0 + f64::from(sample % 5) / 50.0;
        let throttled = |sample| noise(sample) * if sample < 40 { 1.0 } else { 1.25 };
        let drift = Drift::of(&Vec::from_iter((0..100).map(throttled))).unwrap();
        assert!(drift.is_beyond_noise() && (drift.speed.median - 0.8).abs() < 1e-9);
        assert!(!Drift::of(&Vec::from_iter((0..100).map(noise))).unwrap().is_beyond_noise());
        assert!(!Drift::of(&[1.0, 2.0]).unwrap().is_beyond_noise() && Drift::of(&[1.0]).is_none());
    }
}
