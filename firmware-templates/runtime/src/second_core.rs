//! The second core, which waits for work from the first. It runs only if the linker script gives
//! it a stack, and it must not allocate.

#![allow(unsafe_code)]

use core::sync::atomic::AtomicPtr;
use core::sync::atomic::Ordering::{Acquire, Release};

use rp235x_hal::pac;

use crate::{arch, memory};

type Job<'a> = &'a mut (dyn FnMut() + Send);

/// The job in hand, or null.
static JOB: AtomicPtr<Job<'static>> = AtomicPtr::new(core::ptr::null_mut());

fn is_used() -> bool {
    // The compiler takes two symbols to have two addresses.
    !core::hint::black_box(memory::second_stack()).is_empty()
}

/// Runs `own` on this core and `other` on the second, and returns when both are done. Without a
/// second core it runs one after the other. Neither may call it again.
pub fn join(own: &mut dyn FnMut(), mut other: Job<'_>) {
    if !is_used() {
        own();
        return other();
    }
    JOB.store((&raw mut other).cast(), Release);
    own();
    while !JOB.load(Acquire).is_null() {}
}

pub(crate) extern "C" fn serve_jobs() -> ! {
    loop {
        // SAFETY: `join` keeps the job alive, and leaves it alone, until this core clears it.
        if let Some(job) = unsafe { JOB.load(Acquire).as_mut() } {
            job();
            JOB.store(core::ptr::null_mut(), Release);
        }
    }
}

/// Has the boot ROM start the core, by the handshake in section 5.3 of the datasheet.
pub(crate) fn start() {
    if !is_used() {
        return;
    }
    // SAFETY: nothing else uses the queues between the cores, or turns one off.
    let (sio, power) = unsafe { (pac::SIO::steal(), pac::PSM::steal()) };
    // A debug probe may have reset only this core.
    power.frce_off().modify(|_, register| register.proc1().set_bit());
    while power.frce_off().read().proc1().bit_is_clear() {}
    power.frce_off().modify(|_, register| register.proc1().clear_bit());
    let (vectors, entry) = arch::second_core_start();
    let words = [0, 0, 1, vectors, memory::second_stack().end as u32, entry];
    let is_echoed = |&word: &u32| {
        while word == 0 && sio.fifo_st().read().vld().bit_is_set() {
            sio.fifo_rd().read();
        }
        while sio.fifo_st().read().rdy().bit_is_clear() {
            rp235x_hal::arch::sev();
        }
        // SAFETY: the queue takes any word.
        sio.fifo_wr().write(|register| unsafe { register.bits(word) });
        rp235x_hal::arch::sev();
        while sio.fifo_st().read().vld().bit_is_clear() {}
        sio.fifo_rd().read().bits() == word
    };
    while !words.iter().all(is_echoed) {}
}

pub(crate) fn paint_stack() {
    if is_used() {
        join(&mut || (), &mut || memory::paint_stack(memory::second_stack()));
    }
}

pub(crate) fn stack_peak() -> Result<u32, u32> {
    if is_used() { memory::stack_peak(memory::second_stack()) } else { Ok(0) }
}
