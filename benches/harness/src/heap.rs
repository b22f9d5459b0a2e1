//! Counts what a piece of code allocates.

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;
use std::hint::black_box;

/// What a piece of code did to the heap.
#[derive(Clone, Copy, Debug)]
pub struct HeapUse {
    /// Bytes allocated and not freed.
    pub bytes: isize,
    /// The most that `bytes` was at any moment.
    pub peak: isize,
    /// Calls that allocated or resized.
    pub allocations: usize,
}

const UNUSED: HeapUse = HeapUse { bytes: 0, peak: 0, allocations: 0 };

thread_local! {
    // Not atomics, which would slow the contenders that allocate most.
    static USED: Cell<HeapUse> = const { Cell::new(UNUSED) };
}

/// The system's allocator, with counters for [`heap_use`].
struct CountingAllocator;

#[global_allocator]
static ALLOCATOR: CountingAllocator = CountingAllocator;

fn count(bytes: isize, allocations: usize) {
    let used = USED.get();
    USED.set(HeapUse {
        bytes: used.bytes + bytes,
        peak: used.peak.max(used.bytes + bytes),
        allocations: used.allocations + allocations,
    });
}

// SAFETY: every call goes to `System` unchanged.
unsafe impl GlobalAlloc for CountingAllocator {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        count(layout.size() as isize, 1);
        unsafe { System.alloc(layout) }
    }

    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        count(layout.size() as isize, 1);
        unsafe { System.alloc_zeroed(layout) }
    }

    unsafe fn realloc(&self, block: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        count(size as isize - layout.size() as isize, 1);
        unsafe { System.realloc(block, layout, size) }
    }

    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        count(-(layout.size() as isize), 0);
        unsafe { System.dealloc(block, layout) }
    }
}

/// Runs `build`, and returns its value with what it did to the heap on this thread.
///
/// Calls do not nest. Memory that C libraries take from `malloc` is not seen.
pub fn heap_use<T>(build: impl FnOnce() -> T) -> (T, HeapUse) {
    USED.set(UNUSED);
    let value = black_box(build());
    (value, USED.get())
}
