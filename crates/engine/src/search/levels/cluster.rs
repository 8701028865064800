//! The processes that share a count. Each owns an equal share of the keys.
//!
//! Every process must call the methods here in the same order. So whatever can fail in just one of
//! them goes through [`Cluster::together`], and then fails in all.

use super::Stop;
use crate::Budget;
use crate::search::visited_set::Share;

/// How the processes talk. The program implements it with MPI.
pub trait Network: Sync {
    /// The number of this process, from 0.
    fn rank(&self) -> usize;

    fn ranks(&self) -> usize;

    /// Sends each process in turn its count of the words. Replaces `received` with what they all
    /// sent to this one, in their order, and returns their counts.
    fn exchange(&self, words: &[u64], counts: &[usize], received: &mut Vec<u64>) -> Vec<usize>;
}

const BUDGETS: [Budget; 3] = [Budget::Memory, Budget::Time, Budget::Interrupt];

/// With no network, this process is the only one.
#[derive(Clone, Copy, Default)]
pub struct Cluster<'a>(pub Option<&'a dyn Network>);

impl Cluster<'_> {
    pub fn share(self) -> Share {
        self.0.map_or(Share::ALL, |it| Share { index: it.rank() as u64, of: it.ranks() as u64 })
    }

    /// The words of every process, in their order.
    pub fn gather(self, words: &[u64]) -> Vec<Vec<u64>> {
        let Some(network) = self.0 else { return vec![words.to_vec()] };
        let (ranks, mut received) = (network.ranks(), Vec::new());
        let counts =
            network.exchange(&words.repeat(ranks), &vec![words.len(); ranks], &mut received);
        let mut received = received.into_iter();
        counts.into_iter().map(|count| received.by_ref().take(count).collect()).collect()
    }

    pub fn sum<const COUNT: usize>(self, numbers: [u64; COUNT]) -> [u64; COUNT] {
        if self.0.is_none() {
            return numbers;
        }
        let all = self.gather(&numbers);
        std::array::from_fn(|at| all.iter().map(|numbers| numbers[at]).sum())
    }

    /// The result, unless some process has failed. Then all get the first of the failures.
    pub fn together<T>(self, result: Result<T, impl Into<Stop>>) -> Result<T, Stop> {
        let result = result.map_err(Into::into);
        if self.0.is_none() {
            return result;
        }
        let code = |budget| BUDGETS.iter().position(|it| it == budget).expect("all are listed");
        let report = match &result {
            Ok(_) => Vec::new(),
            Err(Stop::Budget(budget)) => vec![code(budget) as u64],
            Err(Stop::Failed(why)) => {
                std::iter::once(u64::MAX).chain(why.bytes().map(u64::from)).collect()
            }
        };
        match self.gather(&report).iter().find_map(|report| report.split_first()) {
            None => result,
            Some((&u64::MAX, why)) => {
                let bytes = Vec::from_iter(why.iter().map(|&byte| byte as u8));
                Err(Stop::Failed(String::from_utf8_lossy(&bytes).into_owned()))
            }
            Some((&code, _)) => Err(Stop::Budget(BUDGETS[code as usize])),
        }
    }
}
