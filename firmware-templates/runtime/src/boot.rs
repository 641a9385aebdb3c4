//! Brings a Pico 2 to 150 MHz with its timer, cycle counter and serial port running.

use rp235x_hal::fugit::RateExtU32;
use rp235x_hal::timer::CopyableTimer0;
use rp235x_hal::uart::{DataBits, StopBits, UartConfig, UartPeripheral};
use rp235x_hal::{self as hal, Clock};

const CRYSTAL_HZ: u32 = 12_000_000;

/// Tells the boot ROM which architecture this image is for.
#[allow(unsafe_code)]
#[unsafe(link_section = ".start_block")]
#[used]
static IMAGE_DEF: hal::block::ImageDef = hal::block::ImageDef::secure_exe();

pub(crate) struct Board {
    pub clock_hz: u32,
    timer: hal::Timer<CopyableTimer0>,
}

impl Board {
    pub fn microseconds(&self) -> u64 {
        self.timer.get_counter().ticks()
    }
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
    let line = UartConfig::new(frisk_protocol::BAUD.Hz(), DataBits::Eight, None, StopBits::One);
    // The port stays on when its handle goes; `serial` drives it by its registers.
    UartPeripheral::new(
        pac.UART0,
        (pins.gpio0.into_function(), pins.gpio1.into_function()),
        &mut pac.RESETS,
    )
    .enable(line, clocks.peripheral_clock.freq())
    .unwrap_or_else(|_| panic!("the serial port did not start"));

    crate::arch::start_cycle_counter();
    Board {
        clock_hz: clocks.system_clock.freq().to_Hz(),
        timer: hal::Timer::new_timer0(pac.TIMER0, &mut pac.RESETS, &clocks),
    }
}
