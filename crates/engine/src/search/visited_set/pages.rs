//! The memory of a search's visited sets, in pages of 4 KiB.
//!
//! All parts take their pages from one pool, and a part that grows gives its old ones back. So the
//! system clears each byte only once, and nothing is lost to fragmentation. The pool takes aligned
//! huge pages from the system, however many parts there are and however small they are.

use crate::search::{Budget, Lease};
use memmap2::{MmapMut, MmapRaw};
use std::cell::Cell;
use std::marker::PhantomData;
use std::ptr::NonNull;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

pub const PAGE_BUCKETS: usize = 64;
pub const PAGE_BYTES: usize = size_of::<Page>();
pub const HUGE_PAGE_BYTES: usize = 2 << 20;

/// A cache line.
#[derive(Clone, Copy)]
#[repr(C, align(64))]
pub struct Bucket(pub [u64; 8]);

type Page = [Bucket; PAGE_BUCKETS];

/// The only pointer to a page of some chunk. The chunk lives as long as the pool.
struct PagePointer(NonNull<Page>);

// SAFETY: it stands for sole ownership of plain integers.
#[allow(unsafe_code)]
unsafe impl Send for PagePointer {}
// SAFETY: a page is reached only through `Pages::view`, which borrows its owner mutably.
#[allow(unsafe_code)]
unsafe impl Sync for PagePointer {}

struct Stock {
    free: Vec<PagePointer>,
    /// The chunks, which are kept only to be freed.
    on_heap: Vec<Vec<Page>>,
    mapped: Vec<MmapRaw>,
    /// The bytes that it holds before it asks for huge pages.
    on_small_pages: usize,
    lease: Lease,
}

#[derive(Clone)]
pub struct PagePool(Arc<Mutex<Stock>>);

impl PagePool {
    /// The system clears a huge page at one go, while the other threads wait for the round to end.
    /// That pays only once each of the `threads` works on more memory than such a page.
    pub fn new(lease: Lease, threads: usize) -> Self {
        let (free, on_heap, mapped) = Default::default();
        let on_small_pages = (threads - 1) * HUGE_PAGE_BYTES;
        let stock = Stock { free, on_heap, mapped, on_small_pages, lease };
        Self(Arc::new(Mutex::new(stock)))
    }

    fn stock(&self) -> MutexGuard<'_, Stock> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// An empty lease on the same budget.
    pub(super) fn lease(&self) -> Lease {
        self.stock().lease.another()
    }

    pub(super) fn no_pages(&self) -> Pages {
        Pages { pointers: Vec::new(), pool: self.clone() }
    }

    /// So many pages of zeros.
    pub fn take(&self, count: usize) -> Result<Pages, Budget> {
        let mut stock = self.stock();
        if let Some(lacking @ 1..) = count.checked_sub(stock.free.len()) {
            stock.add_chunk(lacking)?;
        }
        let kept = stock.free.len() - count;
        let pointers = stock.free.split_off(kept);
        drop(stock);
        for page in &pointers {
            // SAFETY: the page lies in a live chunk, is aligned, and has no other owner.
            #[allow(unsafe_code)]
            unsafe {
                page.0.write_bytes(0, 1);
            }
        }
        Ok(Pages { pointers, pool: self.clone() })
    }
}

impl Stock {
    /// The first chunks double, so a small search neither maps memory nor clears a huge page.
    fn add_chunk(&mut self, pages: usize) -> Result<(), Budget> {
        let least = pages.checked_mul(PAGE_BYTES).ok_or(Budget::Memory)?;
        let doubled = least.max(self.lease.bytes());
        let huge = least.next_multiple_of(HUGE_PAGE_BYTES);
        let wanted = if doubled < HUGE_PAGE_BYTES / 4 { doubled } else { huge };
        let bytes = [wanted, least].into_iter().find(|&bytes| self.lease.grow(bytes).is_ok());
        let bytes = bytes.ok_or(Budget::Memory)?;
        let is_huge = bytes == huge && self.lease.bytes() > self.on_small_pages + bytes;
        let start = if is_huge { self.map(bytes) } else { self.allocate(bytes) };
        let Some(start) = start else {
            self.lease.shrink(bytes);
            return Err(Budget::Memory);
        };
        let page = |at| NonNull::new(start.as_ptr().wrapping_add(at)).map(PagePointer);
        self.free.extend((0..bytes / PAGE_BYTES).rev().filter_map(page));
        Ok(())
    }

    fn allocate(&mut self, bytes: usize) -> Option<NonNull<Page>> {
        let mut chunk = Vec::new();
        chunk.try_reserve_exact(bytes / PAGE_BYTES).ok()?;
        self.on_heap.push(chunk);
        NonNull::new(self.on_heap.last_mut()?.as_mut_ptr())
    }

    /// Only aligned ranges get huge pages. Linux aligns such a mapping by itself since 6.7, and
    /// elsewhere a longer one has an aligned range inside.
    fn map(&mut self, bytes: usize) -> Option<NonNull<Page>> {
        let gap = |mapping: &MmapMut| mapping.as_ptr().addr().wrapping_neg() % HUGE_PAGE_BYTES;
        let exact = MmapMut::map_anon(bytes).ok().filter(|mapping| gap(mapping) == 0);
        let mapping = exact.or_else(|| MmapMut::map_anon(bytes + HUGE_PAGE_BYTES).ok())?;
        // With small pages, most of a random access goes on finding the page. A refusal costs only
        // that time.
        #[cfg(target_os = "linux")]
        let _ = mapping.advise(memmap2::Advice::HugePage);
        let skipped = gap(&mapping);
        self.mapped.push(mapping.into());
        NonNull::new(self.mapped.last()?.as_mut_ptr().wrapping_add(skipped).cast())
    }
}

/// Pages that go back to their pool when this is dropped.
pub struct Pages {
    pointers: Vec<PagePointer>,
    pub(super) pool: PagePool,
}

impl Pages {
    pub fn count(&self) -> usize {
        self.pointers.len()
    }

    #[inline(always)]
    pub fn view(&mut self) -> PageView<'_> {
        PageView(&self.pointers, PhantomData)
    }
}

impl Drop for Pages {
    fn drop(&mut self) {
        self.pool.stock().free.append(&mut self.pointers);
    }
}

/// Some pages as one row of buckets, for the one thread that has borrowed them. A look-up can keep
/// its bucket's cell from when it prefetches that until it writes it.
#[derive(Clone, Copy)]
pub struct PageView<'a>(&'a [PagePointer], PhantomData<&'a Cell<Bucket>>);

impl<'a> PageView<'a> {
    #[inline(always)]
    pub fn buckets(self) -> usize {
        self.0.len() * PAGE_BUCKETS
    }

    #[inline(always)]
    pub fn bucket(self, at: usize) -> &'a Cell<Bucket> {
        // SAFETY: a cell has the layout of its contents, which `take` has zeroed. The pages are
        // borrowed mutably for 'a, and a view cannot leave its thread.
        #[allow(unsafe_code)]
        let page: &[Cell<Bucket>; PAGE_BUCKETS] =
            unsafe { self.0[at / PAGE_BUCKETS].0.cast().as_ref() };
        &page[at % PAGE_BUCKETS]
    }
}

#[inline(always)]
pub fn words_of(bucket: &Cell<Bucket>) -> &[Cell<u64>; 8] {
    // SAFETY: a bucket is that array, and a cell has the layout of its contents.
    #[allow(unsafe_code)]
    unsafe {
        NonNull::from(bucket).cast().as_ref()
    }
}

/// Starts to load the cache line at an address, which need not be valid.
#[inline(always)]
#[allow(unsafe_code, unused_unsafe, unused_variables, reason = "each processor has its own way")]
pub fn prefetch<T>(address: *const T) {
    #[cfg(target_arch = "x86_64")]
    // SAFETY: every x86-64 processor has the instruction, and it faults at no address.
    unsafe {
        std::arch::x86_64::_mm_prefetch::<{ std::arch::x86_64::_MM_HINT_T0 }>(address.cast());
    }
    #[cfg(target_arch = "aarch64")]
    // SAFETY: the instruction is a hint. It changes nothing, and faults at no address.
    unsafe {
        std::arch::asm!("prfm pldl1keep, [{}]", in(reg) address, options(nostack, readonly, preserves_flags));
    }
}
