//! What every generated firmware shares: it boots an RP2350, waits for requests on UART0, and
//! measures one run of its workload for each. On the host this crate is empty.

#![no_std]
#![cfg(target_os = "none")]

#[cfg_attr(target_arch = "arm", path = "arch/m33.rs")]
#[cfg_attr(target_arch = "riscv32", path = "arch/hazard3.rs")]
mod arch;
mod boot;
mod heap;
mod memory;
mod serial;

use core::fmt::Display;
use core::hint::black_box;

use frisk_protocol::{Cost, Reply, Request, VERSION, unwrap_cycles};
pub use heap::{Allocator, Bump, Heap, LinkedList, Tlsf};

/// Answers the host's requests for ever. The timed window is one call of `workload`.
pub fn serve<A: Allocator, E: Display>(
    heap: &Heap<A>,
    inputs: &[&[u8]],
    workload: fn(&[u8]) -> Result<(), E>,
) -> ! {
    let board = boot::start();
    heap.start();
    loop {
        match serial::receive() {
            Request::Hello => serial::send(&Reply::Hello {
                version: VERSION,
                core: arch::CORE,
                clock_hz: board.clock_hz,
            }),
            Request::Measure(index) => match inputs.get(usize::from(index)) {
                Some(input) => measure(&board, heap, input, workload),
                None => serial::send(&Reply::Failed("there is no input with that index")),
            },
        }
    }
}

#[inline(never)]
fn measure<A: Allocator, E: Display>(
    board: &boot::Board,
    heap: &Heap<A>,
    input: &[u8],
    workload: fn(&[u8]) -> Result<(), E>,
) {
    heap.forget_peaks();
    memory::paint_stack();
    let microseconds = board.microseconds();
    let start = arch::cycles();
    // Opaque, so that no work moves out of the window or is done at compile time.
    let verdict = black_box(black_box(workload)(black_box(input)));
    let wrapped = arch::cycles().wrapping_sub(start);
    let estimate = (board.microseconds() - microseconds) * u64::from(board.clock_hz / 1_000_000);

    let stack_bytes = match memory::stack_peak() {
        Ok(peak) => peak,
        Err(size) => return serial::send(&Reply::StackOverflow(size)),
    };
    let (heap_bytes, live_heap_bytes) = heap.peaks();
    let cycles = unwrap_cycles(wrapped, estimate);
    report(Cost { cycles, stack_bytes, heap_bytes, live_heap_bytes }, verdict.err());
}

/// Apart from `measure`, so that its buffers don't count as the workload's stack.
#[inline(never)]
fn report(cost: Cost, rejection: Option<impl Display>) {
    let text = rejection.map(serial::text);
    serial::send(&Reply::Measured { cost, rejection: text.as_deref() });
}

/// Reports why the firmware can't go on, and says so again whenever the host asks anything.
fn stop(reply: &Reply<'_>) -> ! {
    loop {
        serial::send(reply);
        serial::receive();
    }
}

#[panic_handler]
fn panic(info: &core::panic::PanicInfo<'_>) -> ! {
    stop(&Reply::Failed(&serial::text(format_args!("panic: {}", info.message()))))
}
