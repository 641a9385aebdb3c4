//! Runs RP2350 firmware and returns its samples. It knows nothing of what the firmware computes.
//!
//! An [`Image`] is read from an ELF file. A [`Link`] is the serial line to a device that runs it,
//! the [`Emulator`] or a [`Board`], and a [`Session`] speaks the protocol over that line. A [`Profile`]
//! says where the cycles of one emulated call go.

mod board;
mod elf;
mod emulator;
mod image;
mod profile;
mod session;
mod uf2;

pub use board::{Board, Flasher, Port, Serial};
pub use emulator::{Emulator, UsbCable};
pub use frisk_protocol::{Core, Cost};
pub use image::Image;
pub use profile::{Caller, Profile, Work};
pub use session::{Link, Sample, Session, Streamed};

/// Why an image can't be read or a run gave no sample. Each variant's message is its description.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs)]
pub enum Error {
    #[error("not an RP2350 ELF file: {0}")]
    Elf(String),
    #[error(
        "does not fit the chip: out of memory at {requested} more bytes, with a heap of {heap}"
    )]
    OutOfMemory { requested: u32, heap: u32 },
    #[error("does not fit the chip: the stack outgrew its {0} bytes")]
    StackOverflow(u32),
    #[error("the firmware failed: {0}")]
    Firmware(String),
    #[error(transparent)]
    Frame(#[from] frisk_protocol::FrameError),
    #[error("unexpected reply from the firmware: {0}")]
    Unexpected(String),
    #[error("the device runs the wrong firmware: {0}; check that the flasher writes to this board")]
    WrongFirmware(String),
    #[error("the board gave no reply within {:.0} s{}", deadline.as_secs_f64(), if *noise > 0 { ", only noise" } else { "" })]
    Silent { deadline: std::time::Duration, noise: usize },
    #[error("{0}")]
    Line(String),
    #[error("no permission to open {0}; join the group that owns it, usually `dialout`")]
    Forbidden(String),
    #[error("several boards are attached; choose one by its number: {0}")]
    SeveralBoards(String),
    #[error("can't flash the board: {0}")]
    Flash(String),
    #[error("the firmware rebooted into the bootloader")]
    Bootloader,
    #[error("the firmware did not answer within {0} cycles")]
    CycleLimit(u64),
    #[error("emulation stopped at {pc:#010x}: {cause}")]
    Stopped { pc: u32, cause: String },
    #[error("{0}")]
    Function(String),
    #[error("the firmware never called `{function}` ({end})")]
    NeverCalled { function: String, end: String },
    #[error("the firmware did not call `{function}` within the limit of {limit} cycles")]
    NotReached { function: String, limit: u64 },
    #[error("`{function}` did not return within the limit of {limit} cycles")]
    Unfinished { function: String, limit: u64 },
}
