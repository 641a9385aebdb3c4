//! The memory that the linker script lays out: the image, the heap and the stacks, with their paint.

#![allow(unsafe_code)]

use core::ops::Range;

unsafe extern "C" {
    static __frisk_image_end: u32;
    static mut __frisk_heap_start: u32;
    static mut __frisk_heap_end: u32;
    static mut __frisk_stack_limit: u32;
    static mut _stack_start: u32;
}

const PAINT: u32 = 0xc5a3_96e1;

/// The image in flash, read past the cache so that none of it is there for the first run.
pub(crate) fn image() -> impl Iterator<Item = u32> {
    const FLASH: usize = 0x1000_0000;
    const UNCACHED: usize = 0x1400_0000;
    let len = (&raw const __frisk_image_end) as usize - FLASH;
    // SAFETY: the whole flash can be read at this address too.
    (0..len / 4).map(|word| unsafe { (UNCACHED as *const u32).add(word).read_volatile() })
}

/// From the end of the static data to the bottom of the stacks.
pub(crate) fn heap() -> Range<usize> {
    (&raw mut __frisk_heap_start) as usize..(&raw mut __frisk_heap_end) as usize
}

#[inline(always)]
pub(crate) fn stack() -> Range<*mut u32> {
    &raw mut __frisk_stack_limit..&raw mut _stack_start
}

/// Between the heap and the first core's stack. It is empty if the firmware uses one core.
#[inline(always)]
pub(crate) fn second_stack() -> Range<*mut u32> {
    &raw mut __frisk_heap_end..&raw mut __frisk_stack_limit
}

/// Fills the unused part of `stack`, which must be the calling core's, with a pattern.
#[inline(always)]
pub(crate) fn paint_stack(stack: Range<*mut u32>) {
    let mut word = stack.start;
    while (word as usize) < crate::arch::stack_pointer() {
        // SAFETY: nothing lives below the stack pointer, and this loop calls no function.
        unsafe {
            word.write_volatile(PAINT);
            word = word.add(1);
        }
    }
}

/// The most stack in use since it was painted, or its size if it ran out.
///
/// A frame may leave words unwritten, so a run that comes within 2 KB of the end counts as an
/// overflow: it could have stepped over the last painted words.
#[inline(always)]
pub(crate) fn stack_peak(Range { start: limit, end: top }: Range<*mut u32>) -> Result<u32, u32> {
    let mut word = limit;
    // SAFETY: the loop stays within the stack, all of which is painted or in use.
    while word < top && unsafe { word.read_volatile() } == PAINT {
        word = word.wrapping_add(1);
    }
    if word as u32 - (limit as u32) < 2048 {
        Err(top as u32 - limit as u32)
    } else {
        Ok(top as u32 - word as u32)
    }
}
