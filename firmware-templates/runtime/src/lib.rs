//! What every generated firmware shares: it boots an RP2350, waits for requests on USB and
//! UART0, and measures one run of its workload for each. On the host this crate is empty.

#![no_std]
#![cfg(target_os = "none")]

#[cfg_attr(target_arch = "arm", path = "arch/m33.rs")]
#[cfg_attr(target_arch = "riscv32", path = "arch/hazard3.rs")]
mod arch;
mod boot;
mod heap;
mod line;
mod memory;
mod second_core;
mod stream;

use core::fmt::Display;
use core::hint::black_box;

use frisk_protocol::{Cost, Reply, Request, unpack};
pub use frisk_workload::Workload;
pub use heap::{Allocator, Bump, Heap, LinkedList, NoHeap, Tlsf};
pub use second_core::join;
pub use stream::{Stream, serve_streams};

/// Answers the host's requests for ever. `inputs` holds [packed](frisk_protocol::pack) records:
/// what the cases share, then each case.
pub fn serve<const TIME_PARSING: bool>(
    heap: &Heap<impl Allocator>,
    inputs: &[u8],
    workload: &impl Workload,
) -> ! {
    let board = start(heap);
    loop {
        let Request::Measure(case) = next_job(&board) else {
            line::send(&Reply::Failed("this firmware takes no streamed inputs"));
            continue;
        };
        // Opaque, so that no work is done at compile time.
        let mut records = unpack(black_box(inputs));
        match records.next().zip(records.nth(usize::from(case))) {
            Some(input) => measure::<TIME_PARSING>(&board, heap, workload, input),
            None => line::send(&Reply::Failed("there is no case with that index")),
        }
    }
}

fn start(heap: &Heap<impl Allocator>) -> boot::Board {
    let board = boot::start();
    heap.start();
    second_core::start();
    board
}

/// Waits for `Measure` or `Stream`, and answers the rest.
#[inline(never)]
fn next_job(board: &boot::Board) -> Request<'static> {
    loop {
        let mut job = None;
        line::receive(&mut |request| match request {
            Request::Measure(case) => job = Some(Request::Measure(case)),
            Request::Stream(len) => job = Some(Request::Stream(len)),
            Request::Hello => line::send(&Reply::Hello(board.hello)),
            _ => line::send(&Reply::NoStream),
        });
        if let Some(job) = job {
            return job;
        }
    }
}

#[inline(never)]
fn measure<const TIME_PARSING: bool>(
    board: &boot::Board,
    heap: &Heap<impl Allocator>,
    workload: &impl Workload,
    (shared, input): (&[u8], &[u8]),
) {
    heap.forget_peaks();
    second_core::paint_stack();
    memory::paint_stack(memory::stack());
    let (cycles, outcome) = if TIME_PARSING {
        board.count_cycles(|| timed(|| workload.answer(shared, input)))
    } else {
        let parsed = black_box(workload.parse(shared, input));
        board.count_cycles(|| timed(|| workload.run(parsed?)))
    };
    let stack_bytes = match (memory::stack_peak(memory::stack()), second_core::stack_peak()) {
        (Ok(first), Ok(second)) => first + second,
        (Err(size), _) | (_, Err(size)) => return line::send(&Reply::StackOverflow(size)),
    };
    let (heap_bytes, live_heap_bytes) = heap.peaks();
    report(Cost { cycles, stack_bytes, heap_bytes, live_heap_bytes }, &outcome);
}

/// The timed window. `frisk profile` finds it by this name.
#[inline(never)]
fn timed<T>(work: impl FnOnce() -> T) -> T {
    black_box(());
    work()
}

/// Apart from `measure`, so that its buffers don't count as the workload's stack.
#[inline(never)]
fn report(cost: Cost, outcome: &Result<impl AsRef<[u8]>, impl Display>) {
    let outcome = outcome.as_ref().map_err(line::text);
    let outcome = match &outcome {
        Ok(answer) => Ok(frisk_protocol::checksum(answer.as_ref())),
        Err(text) => Err(text.as_str()),
    };
    line::send(&Reply::Measured { cost, outcome });
}

/// Reports why the firmware can't go on, and says so again whenever the host asks anything.
fn stop(reply: &Reply<'_>) -> ! {
    loop {
        line::send(reply);
        line::receive(&mut |_| ());
    }
}

#[panic_handler]
fn panic(info: &core::panic::PanicInfo<'_>) -> ! {
    stop(&Reply::Failed(&line::text(format_args!("panic: {}", info.message()))))
}
