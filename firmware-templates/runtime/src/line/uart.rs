//! UART0, by its registers. It holds no state, so the panic and fault handlers can use it too.

#![allow(unsafe_code)]

use rp235x_hal::pac;

fn uart() -> pac::UART0 {
    // SAFETY: only this module uses the port after boot, and the second core only to report a panic.
    unsafe { pac::UART0::steal() }
}

pub(super) fn read() -> Option<u8> {
    uart().uartfr().read().rxfe().bit_is_clear().then(|| uart().uartdr().read().data().bits())
}

pub(super) fn write(bytes: &[u8]) {
    for &byte in bytes {
        while uart().uartfr().read().txff().bit_is_set() {}
        // SAFETY: the data field takes any byte.
        uart().uartdr().write(|register| unsafe { register.data().bits(byte) });
    }
}
