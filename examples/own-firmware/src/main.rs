//! A Pico 2 that checks one-byte signals of a group's members in the scope `gate`.
//!
//! On UART0, it asks for bytes by sending their count. It reads the signal and then the proof,
//! and ends with a zero byte and a line that gives its verdict.

#![no_std]
#![no_main]

mod config;

use core::alloc::{GlobalAlloc, Layout};
use core::fmt::Write;

use frisk_verifier::Source;
use frisk_verifier::statement::{Context, Digest};
use rp235x_hal::uart::{Enabled, UartConfig, UartPeripheral, ValidUartPinout};
use rp235x_hal::{self as hal, Clock, pac};

use crate::config::VERIFIER;

static KEY: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/key.bin"));
static ROOT: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/root.bin"));

#[unsafe(link_section = ".start_block")]
#[used]
static IMAGE_DEF: hal::block::ImageDef = hal::block::ImageDef::secure_exe();

struct Line<P: ValidUartPinout<pac::UART0>>(UartPeripheral<Enabled, pac::UART0, P>);

impl<P: ValidUartPinout<pac::UART0>> Source for Line<P> {
    /// The verifier pauses between reads, so it asks for no more than the port's queue holds.
    fn fill(&mut self, buffer: &mut [u8]) -> bool {
        buffer.chunks_mut(32).all(|piece| {
            self.0.write_full_blocking(&[piece.len() as u8]);
            self.0.read_full_blocking(piece).is_ok()
        })
    }
}

#[hal::entry]
fn main() -> ! {
    let mut pac = pac::Peripherals::take().unwrap();
    let Ok(clocks) = hal::clocks::init_clocks_and_plls(
        12_000_000,
        pac.XOSC,
        pac.CLOCKS,
        pac.PLL_SYS,
        pac.PLL_USB,
        &mut pac.RESETS,
        &mut hal::Watchdog::new(pac.WATCHDOG),
    ) else {
        panic!("the clocks did not start")
    };
    let bank = hal::Sio::new(pac.SIO).gpio_bank0;
    let pins = hal::gpio::Pins::new(pac.IO_BANK0, pac.PADS_BANK0, bank, &mut pac.RESETS);
    let pins = (pins.gpio0.into_function(), pins.gpio1.into_function());
    let uart = UartPeripheral::new(pac.UART0, pins, &mut pac.RESETS);
    let mut line =
        Line(uart.enable(UartConfig::default(), clocks.peripheral_clock.freq()).unwrap());

    let root = Digest::from_bytes(ROOT).unwrap();
    let mut scratch = [0; VERIFIER.scratch_words()];
    loop {
        let mut signal = [0];
        if !line.fill(&mut signal) {
            continue;
        }
        let context = Context::new(root, b"gate", &signal);
        let _ = match VERIFIER.verify_stream(KEY, &context, &mut line, &mut scratch) {
            // A real gate would store the nullifier, and refuse one that it has seen.
            Ok(nullifier) => writeln!(line.0, "\0accepted: {:?}", &*nullifier),
            Err(rejection) => writeln!(line.0, "\0rejected: {rejection}"),
        };
    }
}

/// The verifier allocates nothing, but Plonky3's field crates link `alloc`.
struct NoHeap;

// SAFETY: it hands out no memory.
unsafe impl GlobalAlloc for NoHeap {
    unsafe fn alloc(&self, _: Layout) -> *mut u8 {
        core::ptr::null_mut()
    }

    unsafe fn dealloc(&self, _: *mut u8, _: Layout) {}
}

#[global_allocator]
static HEAP: NoHeap = NoHeap;

#[panic_handler]
fn panic(_: &core::panic::PanicInfo<'_>) -> ! {
    loop {
        core::hint::spin_loop();
    }
}
