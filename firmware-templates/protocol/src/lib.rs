//! The serial protocol between frisk and its firmware.
//!
//! The host sends a [`Request`] and the firmware answers with one [`Reply`]. A frame is a number,
//! the message in postcard's encoding and their CRC-32, stuffed with COBS, between zero bytes.
//!
//! A reply has its request's number. A request with the number of the one before gets the same
//! reply again and is not carried out twice, so the host mends any loss by repeating itself.
//!
//! This crate exists only for the `frisk` program and its firmware, and any release may change its
//! interface. Other programs should use `frisk-device`, which re-exports [`Core`] and [`Cost`].

#![no_std]

mod cycles;
mod frame;
mod inputs;

pub use cycles::unwrap_cycles;
pub use frame::{Deframer, FrameError, MAX_FRAME, checksum, checksum_words, encode};
pub use inputs::{pack, unpack};
use serde::{Deserialize, Serialize};

/// The version of this protocol.
pub const VERSION: u8 = 3;
/// The speed of the serial line: UART0 on GPIO 0 and 1, 8N1.
pub const BAUD: u32 = 115_200;
/// The longest text in a [`Reply`], in bytes.
pub const MAX_TEXT: usize = 160;
/// The most bytes in a [`Request::Piece`].
pub const MAX_PIECE: usize = 232;
/// The USB vendor and product ids: those that pid.codes keeps for private testing.
pub const USB_ID: (u16, u16) = (0x1209, 0x0001);
/// The USB product name.
pub const USB_PRODUCT: &str = "frisk";

/// One of the RP2350's two architectures.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Core {
    /// Arm Cortex-M33.
    M33,
    /// RISC-V Hazard3.
    Hazard3,
}

/// What the host asks.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Request<'a> {
    /// Asks for [`Reply::Hello`]. It is always answered afresh, so a host can start at any number.
    Hello,
    /// Reboots into the bootloader, with no reply. Firmware that has stopped still does this.
    Bootloader,
    /// Runs the workload once on the built-in case with this index.
    Measure(u16),
    /// Starts an input of this many bytes, which the firmware asks for with [`Reply::More`].
    Stream(u32),
    /// The input's next bytes.
    Piece(&'a [u8]),
}

/// Who is listening.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Hello {
    /// The firmware's [`VERSION`].
    pub version: u8,
    /// The architecture it runs on.
    pub core: Core,
    /// Its system clock.
    pub clock_hz: u32,
    /// The [`checksum`] of its image, as it has read that from flash.
    pub image: u32,
    /// The chip's own number.
    pub chip: u64,
}

/// What the firmware answers.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Reply<'a> {
    /// Who is listening.
    Hello(Hello),
    /// Asks for the next [`Request::Piece`].
    More,
    /// A piece came, and no input is open: the chip has been reset since its start.
    NoStream,
    /// The verdict on a streamed input. It may come before the input's end.
    Streamed {
        /// Processor cycles, without those spent on the serial line.
        cycles: u64,
        /// The answer, or why the input is rejected.
        #[serde(borrow)]
        outcome: Result<&'a [u8], &'a str>,
    },
    /// One run of the workload.
    Measured {
        /// What it cost.
        cost: Cost,
        /// The [`checksum`] of its answer, or why it rejected its input.
        #[serde(borrow)]
        outcome: Result<u32, &'a str>,
    },
    /// An allocation failed. The firmware has stopped.
    OutOfMemory {
        /// Bytes asked for.
        requested: u32,
        /// Bytes of the whole heap.
        heap: u32,
    },
    /// The run used the whole stack, of this many bytes, and may have written past it.
    StackOverflow(u32),
    /// A panic, a processor fault or a request that makes no sense, described.
    Failed(&'a str),
}

/// The cost of one run, as the firmware measured it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Cost {
    /// Processor cycles.
    pub cycles: u64,
    /// The deepest the stack went, from its top.
    pub stack_bytes: u32,
    /// The highest the heap went, from its start, with the allocator's headers and gaps.
    pub heap_bytes: u32,
    /// The most bytes that were allocated at once.
    pub live_heap_bytes: u32,
}
