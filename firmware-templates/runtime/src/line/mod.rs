//! The firmware's side of the protocol. A reply goes to the port that its request came from.

mod uart;
pub(crate) mod usb;

use core::cell::Cell;
use core::fmt::{Display, Write};

use critical_section::Mutex;
use frisk_protocol::{Deframer, MAX_FRAME, MAX_TEXT, Reply, Request};
use rp235x_hal::reboot::{RebootArch, RebootKind, reboot};

/// The last request.
#[derive(Clone, Copy)]
struct Exchange {
    number: u32,
    is_over_usb: bool,
    /// The length of its reply's frame, which is 0 until there is one.
    len: usize,
    frame: [u8; MAX_FRAME],
}

impl Exchange {
    const fn new(number: u32, is_over_usb: bool) -> Self {
        Self { number, is_over_usb, len: 0, frame: [0; MAX_FRAME] }
    }

    fn last() -> Self {
        critical_section::with(|section| LAST.borrow(section).get())
    }

    fn store(self) {
        critical_section::with(|section| LAST.borrow(section).set(self));
    }

    fn transmit(&self) {
        let frame = self.frame.get(..self.len).unwrap_or_default();
        if self.is_over_usb { usb::write(frame) } else { uart::write(frame) }
    }
}

static LAST: Mutex<Cell<Exchange>> = Mutex::new(Cell::new(Exchange::new(0, false)));

/// Answers the last request.
#[inline(never)]
pub(crate) fn send(reply: &Reply<'_>) {
    let mut exchange = Exchange::last();
    // Text is cut to `MAX_TEXT`, with which every reply fits.
    exchange.len =
        frisk_protocol::encode(exchange.number, reply, &mut exchange.frame).map_or(0, <[u8]>::len);
    exchange.store();
    exchange.transmit();
}

/// Waits for a new request, however long the host takes to attach, and hands it to `take`. Damaged
/// frames are passed over.
#[inline(never)]
pub(crate) fn receive(take: &mut dyn FnMut(Request<'_>)) {
    let mut deframers = [Deframer::default(), Deframer::default()];
    loop {
        for (deframer, is_over_usb) in deframers.iter_mut().zip([false, true]) {
            let byte = if is_over_usb { usb::read() } else { uart::read() };
            let Some(Ok((number, request))) = byte.and_then(|byte| deframer.push(byte)) else {
                continue;
            };
            let last = Exchange::last();
            match request {
                Request::Bootloader => enter_bootloader(),
                _ if request != Request::Hello && number == last.number && last.len > 0 => {
                    Exchange { is_over_usb, ..last }.transmit();
                }
                _ => {
                    Exchange::new(number, is_over_usb).store();
                    return take(request);
                }
            }
        }
    }
}

/// On the Arm cores, where a debug probe can reach it. The boot ROM changes architecture by itself
/// when it finds an image for the other.
fn enter_bootloader() -> ! {
    reboot(RebootKind::BootSel { picoboot_disabled: false, msd_disabled: false }, RebootArch::Arm)
}

/// As much of `message` as a reply can carry.
pub(crate) fn text(message: impl Display) -> heapless::String<MAX_TEXT> {
    struct Cut(heapless::String<MAX_TEXT>);
    impl Write for Cut {
        fn write_str(&mut self, text: &str) -> core::fmt::Result {
            text.chars().try_for_each(|character| self.0.write_char(character))
        }
    }
    let mut text = Cut(heapless::String::new());
    // An error only means that the rest did not fit.
    let _ = write!(text, "{message}");
    text.0
}
