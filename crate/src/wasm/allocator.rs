//! Grows memory in large steps. The standard allocator asks for 64 KiB at a time, and each request makes the
//! JavaScript engine replace the memory's buffer and often collect garbage.

#![allow(unsafe_code, reason = "an allocator cannot be written without it")]

use std::alloc::{GlobalAlloc, Layout, System};
use std::arch::wasm32::memory_size;

const PAGE_BYTES: usize = 64 << 10;
/// Memory that is never touched costs nothing, so only the limit of 4 GiB bounds the step.
const LARGEST_STEP: usize = 64 << 20;

struct GrowingAhead;

#[global_allocator]
static ALLOCATOR: GrowingAhead = GrowingAhead;

/// If `allocate` had to grow the memory, grows it further by allocating and freeing a large block.
#[inline(always)]
fn growing_ahead(allocate: impl FnOnce() -> *mut u8) -> *mut u8 {
    let (pages, block) = (memory_size(0), allocate());
    if memory_size(0) > pages {
        let step = pages.min(LARGEST_STEP / PAGE_BYTES) * PAGE_BYTES;
        let Ok(layout) = Layout::array::<u8>(step.max(PAGE_BYTES)) else { return block };
        // SAFETY: the layout is not empty, and the block is freed with the layout that it was allocated with.
        unsafe {
            let spare = std::hint::black_box(System.alloc(layout));
            if !spare.is_null() {
                System.dealloc(spare, layout);
            }
        }
    }
    block
}

// SAFETY: every call is passed on unchanged to the standard allocator.
unsafe impl GlobalAlloc for GrowingAhead {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        growing_ahead(|| unsafe { System.alloc(layout) })
    }

    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        growing_ahead(|| unsafe { System.alloc_zeroed(layout) })
    }

    unsafe fn realloc(&self, block: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        growing_ahead(|| unsafe { System.realloc(block, layout, size) })
    }

    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        unsafe { System.dealloc(block, layout) }
    }
}
