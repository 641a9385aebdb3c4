//! Brings a Pico 2 to 150 MHz with its timer, cycle counter and serial ports running.

use frisk_protocol::{Hello, VERSION, unwrap_cycles};
use rp235x_hal::fugit::RateExtU32;
use rp235x_hal::timer::CopyableTimer0;
use rp235x_hal::uart::{DataBits, StopBits, UartConfig, UartPeripheral};
use rp235x_hal::{self as hal, Clock};

use crate::{arch, line, memory};

const CRYSTAL_HZ: u32 = 12_000_000;

/// Tells the boot ROM which architecture this image is for.
#[allow(unsafe_code)]
#[unsafe(link_section = ".start_block")]
#[used]
static IMAGE_DEF: hal::block::ImageDef = hal::block::ImageDef::secure_exe();

pub(crate) struct Board {
    pub hello: Hello,
    timer: hal::Timer<CopyableTimer0>,
}

impl Board {
    #[inline(always)]
    pub fn count_cycles<T>(&self, work: impl FnOnce() -> T) -> (u64, T) {
        let microseconds = || self.timer.get_counter().ticks();
        let (started, start) = (microseconds(), arch::cycles());
        let result = work();
        // Keeps the work from moving past the counter, without copying its result.
        core::hint::black_box(&result);
        let wrapped = arch::cycles().wrapping_sub(start);
        let estimate = (microseconds() - started) * u64::from(self.hello.clock_hz / 1_000_000);
        (unwrap_cycles(wrapped, estimate), result)
    }
}

/// The first four rows of one-time programmable memory.
fn chip_number() -> u64 {
    let row = |row| u64::from(hal::otp::read_ecc_word(row).unwrap_or(0));
    (0..4).rev().fold(0, |number, at| number << 16 | row(at))
}

#[inline(never)]
pub(crate) fn start() -> Board {
    let mut pac = hal::pac::Peripherals::take().expect("one boot");
    let clocks = hal::clocks::init_clocks_and_plls(
        CRYSTAL_HZ,
        pac.XOSC,
        pac.CLOCKS,
        pac.PLL_SYS,
        pac.PLL_USB,
        &mut pac.RESETS,
        &mut hal::Watchdog::new(pac.WATCHDOG),
    )
    .unwrap_or_else(|_| panic!("the clocks did not start"));

    let sio = hal::Sio::new(pac.SIO);
    let pins = hal::gpio::Pins::new(pac.IO_BANK0, pac.PADS_BANK0, sio.gpio_bank0, &mut pac.RESETS);
    let format = UartConfig::new(frisk_protocol::BAUD.Hz(), DataBits::Eight, None, StopBits::One);
    // The port stays on when its handle goes; `line` drives it by its registers. With nothing
    // wired to it, the pull-up keeps its input idle.
    UartPeripheral::new(
        pac.UART0,
        (
            pins.gpio0.into_function(),
            pins.gpio1.into_pull_type::<hal::gpio::PullUp>().into_function(),
        ),
        &mut pac.RESETS,
    )
    .enable(format, clocks.peripheral_clock.freq())
    .unwrap_or_else(|_| panic!("the serial port did not start"));

    arch::start_cycle_counter();
    let timer = hal::Timer::new_timer0(pac.TIMER0, &mut pac.RESETS, &clocks);
    let hello = Hello {
        version: VERSION,
        core: arch::CORE,
        clock_hz: clocks.system_clock.freq().to_Hz(),
        image: frisk_protocol::checksum_words(memory::image()),
        chip: chip_number(),
    };
    line::usb::start((pac.USB, pac.USB_DPRAM), clocks.usb_clock, &mut pac.RESETS, hello.chip);
    Board { hello, timer }
}
