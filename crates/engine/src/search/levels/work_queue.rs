//! The nodes of one level: how threads write them, and how they divide them to read.

use crate::search::sync::AtomicUsize;
use crate::search::{Budget, Lease};
use std::ops::Range;
use std::sync::atomic::Ordering::Relaxed;

/// The fewest words that a thread claims at a time, and that a band grows by.
pub const SMALLEST_CLAIM: usize = 512;
/// Claims are multiples of this many nodes where they can be, which fills the vector lanes.
const LANES: usize = 32;

/// The nodes that one thread added to a level, in bands.
#[repr(align(128))]
pub struct ThreadNodes {
    bands: Vec<Vec<u64>>,
    lease: Lease,
}

impl ThreadNodes {
    pub fn new(lease: Lease) -> Self {
        Self { bands: Vec::new(), lease }
    }

    /// Becomes so many empty bands, in the same buffers if it can.
    pub fn reset(&mut self, bands: usize) -> Result<(), Budget> {
        if self.bands.len() != bands {
            *self = Self::new(self.lease.another());
            self.lease.reserve(&mut self.bands, bands)?;
            self.bands.resize(bands, Vec::new());
        }
        self.bands.iter_mut().for_each(Vec::clear);
        Ok(())
    }

    /// Files new nodes under their bands; all under the first, if there is only one.
    pub fn file(&mut self, nodes: &[u64], band_of: impl Fn(u64) -> usize) -> Result<(), Budget> {
        if let [only] = &mut self.bands[..] {
            return self.lease.reserve(only, nodes.len()).map(|()| only.extend_from_slice(nodes));
        }
        for &node in nodes {
            let band = &mut self.bands[band_of(node)];
            if band.len() == band.capacity() {
                self.lease.reserve(band, SMALLEST_CLAIM / 8)?;
            }
            band.push(node);
        }
        Ok(())
    }

    pub fn bands_mut(&mut self) -> &mut [Vec<u64>] {
        &mut self.bands
    }

    pub fn bytes(&self) -> usize {
        self.lease.bytes()
    }

    /// Gives back the room that it did not use.
    pub fn trim(&mut self) {
        for band in &mut self.bands {
            let before = band.capacity();
            band.shrink_to_fit();
            self.lease.shrink((before - band.capacity()) * size_of::<u64>());
        }
    }
}

#[derive(Default)]
pub struct LevelNodes(pub Vec<ThreadNodes>);

impl LevelNodes {
    pub fn words(&self) -> usize {
        self.0.iter().flat_map(|share| &share.bands).map(Vec::len).sum()
    }
}

#[repr(align(128))]
struct Segment {
    next: AtomicUsize,
    end: usize,
    /// How many threads have asked to have it as their own.
    takers: AtomicUsize,
    /// The first band that lies mostly in this segment or a later one.
    first_band: usize,
}

/// Deals out the nodes of a level, band by band. Each thread has a segment of its own, and turns to
/// the others' only afterwards.
pub struct WorkQueue<'a> {
    width: usize,
    /// The buffers of the level, each with the number of its first word.
    runs: Vec<(usize, &'a [u64])>,
    segments: Vec<Segment>,
    largest_claim: usize,
}

impl<'a> WorkQueue<'a> {
    pub fn new(level: &'a LevelNodes, width: usize, threads: usize, largest_claim: usize) -> Self {
        let bands = level.0.iter().map(|share| share.bands.len()).max().unwrap_or(0);
        let mut runs = Vec::new();
        let mut middles = Vec::new();
        let mut words = 0;
        for band in 0..bands {
            let start = words;
            let of_band = level.0.iter().filter_map(|share| share.bands.get(band));
            for run in of_band.filter(|run| !run.is_empty()) {
                runs.push((words, &run[..]));
                words += run.len();
            }
            middles.push(start.midpoint(words));
        }
        let edge = |thread: usize| words.min((words / width).div_ceil(threads) * thread * width);
        let segment = |thread| Segment {
            next: edge(thread).into(),
            end: edge(thread + 1),
            takers: 0.into(),
            first_band: middles.partition_point(|&middle| middle < edge(thread)),
        };
        Self { width, runs, segments: (0..threads).map(segment).collect(), largest_claim }
    }

    /// The number of a segment that nobody else gets. A thread tries the same one in every level,
    /// since its cache has what those nodes touch.
    pub fn take_segment(&self) -> usize {
        let count = self.segments.len();
        let usual = rayon::current_thread_index().unwrap_or(0);
        let is_free = |&own: &usize| self.segments[own].takers.fetch_add(1, Relaxed) == 0;
        (usual..usual + count).map(|own| own % count).find(is_free).expect("one for each thread")
    }

    /// A segment's part of so many bands. Each band is in the part of just one.
    pub fn bands_of(&self, own: usize, bands: usize) -> Range<usize> {
        let end = self.segments.get(own + 1).map_or(bands, |next| next.first_band);
        self.segments[own].first_band..end
    }

    /// Slices of whole nodes for the thread that took a segment, until none are left.
    pub fn slices(&self, own: usize) -> impl Iterator<Item = &'a [u64]> {
        let in_turn = self.segments[own..].iter().chain(&self.segments[..own]);
        in_turn
            .flat_map(|segment| std::iter::from_fn(|| self.claim(segment)))
            .flat_map(|words| self.within(words))
    }

    /// Leaves nothing more to claim.
    pub fn stop(&self) {
        self.segments.iter().for_each(|segment| segment.next.store(segment.end, Relaxed));
    }

    /// Claims shrink towards the end of a segment, so that the threads finish together.
    fn claim(&self, segment: &Segment) -> Option<Range<usize>> {
        let left = segment.end.checked_sub(segment.next.load(Relaxed)).filter(|&left| left > 0)?;
        let nodes = (left / 4).clamp(SMALLEST_CLAIM, self.largest_claim).div_ceil(self.width);
        let nodes = if nodes < LANES / 2 { nodes } else { nodes.next_multiple_of(LANES) };
        let start = segment.next.fetch_add(nodes * self.width, Relaxed);
        (start < segment.end).then(|| start..segment.end.min(start + nodes * self.width))
    }

    fn within(&self, words: Range<usize>) -> impl Iterator<Item = &'a [u64]> {
        let first = self.runs.partition_point(|&(start, _)| start <= words.start) - 1;
        let runs = self.runs[first..].iter().take_while(move |&&(start, _)| start < words.end);
        runs.map(move |&(start, run)| {
            &run[words.start.saturating_sub(start)..run.len().min(words.end - start)]
        })
    }
}
