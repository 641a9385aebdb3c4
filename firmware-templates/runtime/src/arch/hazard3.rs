//! Hazard3: the cycle counter, the copy of hot code to SRAM, and the fault handler.

#![allow(unsafe_code)]

use core::arch::{asm, global_asm};

use frisk_protocol::{Core, Reply};
use riscv::register::{mcause, mcycle, mepc, mtvec};

pub(crate) const CORE: Core = Core::Hazard3;

// Runs before any Rust code, since any of it may be among what is copied. The last word is
// `fence.i`, which the assembler only knows with an extension that the target doesn't name.
global_asm!(
    ".section .text.boot, \"ax\"",
    ".global __pre_init",
    "__pre_init:",
    "   la t0, __frisk_sram_start",
    "   la t1, __frisk_sram_end",
    "   la t2, __frisk_sram_load",
    "0: beq t0, t1, 1f",
    "   lw t3, 0(t2)",
    "   sw t3, 0(t0)",
    "   addi t0, t0, 4",
    "   addi t2, t2, 4",
    "   j 0b",
    "1: .word 0x0000100f",
    "   ret",
);

// Code may address data relative to `gp`, which the boot ROM does not set.
global_asm!(
    ".section .text.second_core_entry, \"ax\"",
    ".global second_core_entry",
    "second_core_entry:",
    ".option push",
    ".option norelax",
    "   la gp, __global_pointer$",
    ".option pop",
    "   tail {serve}",
    serve = sym crate::second_core::serve_jobs,
);

/// The second core's trap vector and entry point.
pub(crate) fn second_core_start() -> (u32, u32) {
    unsafe extern "C" {
        fn second_core_entry() -> !;
    }
    (mtvec::read().bits() as u32, second_core_entry as *const () as u32)
}

/// The counter is stopped at reset.
pub(crate) fn start_cycle_counter() {
    // SAFETY: clearing bit 0 of `mcountinhibit` changes nothing but the counter.
    unsafe { asm!("csrci 0x320, 1", options(nomem, nostack)) };
}

#[inline(always)]
pub(crate) fn cycles() -> u32 {
    mcycle::read() as u32
}

#[inline(always)]
pub(crate) fn stack_pointer() -> usize {
    let pointer;
    // SAFETY: it only reads a register.
    unsafe { asm!("mv {}, sp", out(reg) pointer, options(nomem, nostack)) };
    pointer
}

#[unsafe(export_name = "ExceptionHandler")]
extern "C" fn exception() -> ! {
    let (cause, at) = (mcause::read().code(), mepc::read());
    crate::stop(&Reply::Failed(&crate::line::text(format_args!("exception {cause} at {at:#010x}"))))
}
