//! A USB serial port (CDC ACM). It has no interrupt and is polled only here, so it can't run in the
//! timed window. Meanwhile the controller tells the host to wait.

use core::cell::RefCell;

use critical_section::Mutex;
use frisk_protocol::{USB_ID, USB_PRODUCT};
use rp235x_hal::clocks::UsbClock;
use rp235x_hal::pac;
use rp235x_hal::usb::UsbBus;
use usb_device::bus::UsbBusAllocator;
use usb_device::prelude::{StringDescriptors, UsbDevice, UsbDeviceBuilder, UsbVidPid};
use usbd_serial::{SerialPort, USB_CLASS_CDC};

/// A host that takes no byte for this many polls, some tenths of a second, has gone.
const MOST_POLLS: u32 = 100_000;

struct Usb {
    device: UsbDevice<'static, UsbBus>,
    port: SerialPort<'static, UsbBus>,
}

static USB: Mutex<RefCell<Option<Usb>>> = Mutex::new(RefCell::new(None));

/// The serial number is the chip's number in 16 hexadecimal digits.
#[inline(never)]
pub(crate) fn start(
    (controller, memory): (pac::USB, pac::USB_DPRAM),
    clock: UsbClock,
    resets: &mut pac::RESETS,
    chip: u64,
) {
    static mut LENT: Option<(UsbBusAllocator<UsbBus>, [u8; 16])> = None;
    let digits =
        core::array::from_fn(|at| b"0123456789ABCDEF"[(chip >> (60 - 4 * at)) as usize & 15]);
    // A Pico 2 does not wire VBUS to the controller, which must assume that it is there.
    let bus = UsbBusAllocator::new(UsbBus::new(controller, memory, clock, true, resets));
    #[allow(unsafe_code, static_mut_refs)]
    // SAFETY: there is one `pac::USB`, which this function takes, so it runs once.
    let (bus, digits) = unsafe { &*LENT.insert((bus, digits)) };
    let port = SerialPort::new(bus);
    let names = StringDescriptors::default()
        .manufacturer(USB_PRODUCT)
        .product(USB_PRODUCT)
        .serial_number(str::from_utf8(digits).unwrap_or_default());
    let builder = UsbDeviceBuilder::new(bus, UsbVidPid(USB_ID.0, USB_ID.1)).strings(&[names]);
    let Ok(builder) = builder.and_then(|builder| builder.max_packet_size_0(64)) else { return };
    let device = builder.device_class(USB_CLASS_CDC).build();
    critical_section::with(|section| USB.replace(section, Some(Usb { device, port })));
}

/// `None` before the start, or after a fault inside the USB code.
fn polled<T>(work: impl FnOnce(&mut SerialPort<'static, UsbBus>) -> Option<T>) -> Option<T> {
    critical_section::with(|section| {
        let mut usb = USB.borrow(section).try_borrow_mut().ok()?;
        let Usb { device, port } = usb.as_mut()?;
        device.poll(&mut [port]);
        work(port)
    })
}

#[inline(never)]
pub(super) fn read() -> Option<u8> {
    let mut byte = [0];
    polled(|port| port.read(&mut byte).ok()).map(|_| byte[0])
}

/// What is still queued goes out while the next request is awaited.
#[inline(never)]
pub(super) fn write(mut bytes: &[u8]) {
    for _ in 0..MOST_POLLS {
        bytes = bytes.get(polled(|port| port.write(bytes).ok()).unwrap_or(0)..).unwrap_or_default();
        if bytes.is_empty() {
            return;
        }
    }
}
