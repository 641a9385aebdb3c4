//! Cortex-M33: the cycle counter, the copy of hot code to SRAM, and the fault handler.

#![allow(unsafe_code)]

use core::arch::{asm, global_asm};

use cortex_m::peripheral::{DWT, SCB};
use frisk_protocol::{Core, Reply};

pub(crate) const CORE: Core = Core::M33;

// Runs before any Rust code, since any of it may be among what is copied.
global_asm!(
    ".section .text.boot, \"ax\"",
    ".global __pre_init",
    ".thumb_func",
    "__pre_init:",
    "   ldr r0, =__frisk_sram_start",
    "   ldr r1, =__frisk_sram_end",
    "   ldr r2, =__frisk_sram_load",
    "0: cmp r0, r1",
    "   beq 1f",
    "   ldm r2!, {{r3}}",
    "   stm r0!, {{r3}}",
    "   b 0b",
    "1: dsb",
    "   isb",
    "   bx lr",
);

/// The second core's vector table and entry point.
pub(crate) fn second_core_start() -> (u32, u32) {
    extern "C" fn entry() -> ! {
        // SAFETY: it gives this core its FPU, through whose registers the compiler moves data.
        unsafe { (*SCB::PTR).cpacr.modify(|access| access | 0xf << 20) };
        cortex_m::asm::dsb();
        cortex_m::asm::isb();
        core::hint::black_box(crate::second_core::serve_jobs as extern "C" fn() -> !)()
    }
    // SAFETY: it only reads a register.
    (unsafe { (*SCB::PTR).vtor.read() }, entry as *const () as u32)
}

pub(crate) fn start_cycle_counter() {
    let mut core = cortex_m::Peripherals::take().expect("one boot");
    core.DCB.enable_trace();
    core.DWT.enable_cycle_counter();
}

#[inline(always)]
pub(crate) fn cycles() -> u32 {
    DWT::cycle_count()
}

#[inline(always)]
pub(crate) fn stack_pointer() -> usize {
    let pointer;
    // SAFETY: it only reads a register.
    unsafe { asm!("mov {}, sp", out(reg) pointer, options(nomem, nostack, preserves_flags)) };
    pointer
}

#[cortex_m_rt::exception]
unsafe fn HardFault(frame: &cortex_m_rt::ExceptionFrame) -> ! {
    crate::stop(&Reply::Failed(&crate::line::text(format_args!(
        "hard fault at {:#010x}",
        frame.pc()
    ))))
}
