//! Everything around the processor: memory, the clock, and the peripherals that we model.
//!
//! UART0's data path, TIMER0, the PLLs' lock flags, the SHA-256 block, USB's flags and core 1's
//! start are ours.
//! Other peripherals go to `rp2350-emu`, except those that it gets wrong. Touching those, or an
//! address with nothing behind it, stops the run.

use std::collections::VecDeque;

use rp2350_emu::Bus;

use super::flash_cache::FlashCache;
use super::second_core::{self, Handshake};
use super::sha256::{self, Sha256};
use super::{boot_rom, usb};
use crate::image::{FLASH, SRAM};

/// Flash again, past the cache. Reads there cost nothing in the model.
const UNCACHED: std::ops::Range<u32> = 0x1400_0000..0x1440_0000;
const UART_DATA: u32 = 0x4007_0000;
const UART_FLAGS: u32 = 0x4007_0018;
const RESET_DONE: u32 = 0x4002_0008;
const PLL_SYS_STATUS: u32 = 0x4005_0000;
const PLL_USB_STATUS: u32 = 0x4005_8000;
const TIMER_RAW_HIGH: u32 = 0x400b_0024;
const TIMER_RAW_LOW: u32 = 0x400b_0028;

/// Only the timer changes by itself, so a loop that reads another register this often never ends.
const MOST_POLLS: u32 = 100_000;

/// How many bytes a core fetches ahead, also past a jump that it then takes.
const PREFETCH: u32 = 8;

pub(super) struct Chip {
    pub bus: Bus,
    /// The timing model's count since reset.
    pub cycles: u64,
    /// The part of `cycles` spent waiting for flash.
    pub flash_stalls: u64,
    pub from_host: VecDeque<u8>,
    pub to_host: Option<u8>,
    /// Why the run can't go on.
    pub stopped: Option<String>,
    pub handshake: Handshake,
    pub usb: usb::Flags,
    sha256: Sha256,
    cache: FlashCache,
    /// The last line of flash that was fetched, and the instruction that would carry on from there.
    fetched_line: u32,
    next_pc: u32,
    /// The other core's `cycles`, `flash_stalls`, `fetched_line` and `next_pc`.
    other_core: (u64, u64, u32, u32),
    /// The last peripheral register accessed, and how many times it was read since.
    polled: (u32, u32),
}

impl Chip {
    pub fn new(flash: &[u8]) -> Self {
        let mut bus = Bus::new();
        // Padded, so that a whole word can be fetched at the last instruction.
        bus.load_flash(&[flash, &[0xff; 4]].concat());
        Self {
            bus,
            cycles: 0,
            flash_stalls: 0,
            from_host: VecDeque::new(),
            to_host: None,
            stopped: None,
            handshake: Handshake::default(),
            usb: usb::Flags::default(),
            sha256: Sha256::new(),
            other_core: Default::default(),
            cache: FlashCache::new(),
            fetched_line: 0,
            next_pc: 0,
            polled: (0, 0),
        }
    }

    /// Charges what follows to the other core.
    #[inline]
    pub fn switch_core(&mut self) {
        let own = (self.cycles, self.flash_stalls, self.fetched_line, self.next_pc);
        (self.cycles, self.flash_stalls, self.fetched_line, self.next_pc) =
            std::mem::replace(&mut self.other_core, own);
    }

    #[cold]
    pub fn stop(&mut self, cause: String) {
        self.stopped.get_or_insert(cause);
    }

    /// The 32 bits at an address in SRAM or flash, at no cost.
    #[inline]
    pub fn memory(&self, address: u32) -> Option<u32> {
        if SRAM.contains(&address) {
            Some(self.bus.memory.sram_read32(address - SRAM.start))
        } else {
            FLASH.contains(&address).then(|| self.bus.memory.xip_read32(address - FLASH.start))
        }
    }

    /// The 32 bits at `pc`, of which an instruction may be only the low half.
    #[inline]
    pub fn instruction(&mut self, pc: u32) -> u32 {
        self.memory(pc).unwrap_or_else(|| {
            self.stop("it jumped outside flash and SRAM (there is no boot ROM)".to_owned());
            0
        })
    }

    #[inline]
    fn read_flash(&mut self, address: u32) {
        let stall = self.cache.stall(address, self.cycles);
        self.cycles += stall;
        self.flash_stalls += stall;
    }

    /// Charges the stalls of fetching `len` bytes of code.
    #[inline]
    pub fn fetch(&mut self, pc: u32, len: u32) {
        if pc < SRAM.start {
            let last = (pc + len - 1 + PREFETCH) >> 3;
            // After a jump, fetching starts again at its target.
            let first = if pc == self.next_pc { self.fetched_line + 1 } else { pc >> 3 };
            for line in first..=last {
                self.read_flash(line << 3);
            }
            (self.fetched_line, self.next_pc) = (last, pc + len);
        } else {
            self.next_pc = 0;
        }
    }

    /// Charges and checks a data access. True if it is to a register that [`Self::read_register`]
    /// and [`Self::write_register`] serve.
    #[inline]
    pub fn access(&mut self, address: u32, len: u32, is_write: bool) -> bool {
        if SRAM.contains(&address) {
            return false;
        }
        if FLASH.contains(&address) && !is_write {
            self.read_flash(address);
            self.read_flash(address + len - 1);
            return false;
        }
        self.access_peripheral(address, len, is_write)
    }

    fn access_peripheral(&mut self, address: u32, len: u32, is_write: bool) -> bool {
        self.polled = (
            address,
            if address == self.polled.0 && !is_write { self.polled.1.saturating_add(1) } else { 0 },
        );
        if self.polled.1 > MOST_POLLS && !matches!(address, TIMER_RAW_HIGH | TIMER_RAW_LOW) {
            self.stop(format!("it waits for ever on the register at {address:#010x}"));
        }
        match address {
            0x4000_0000..0x6000_0000 if address & (len - 1) != 0 => {
                self.stop(format!(
                    "its access to {address:#010x} is not aligned, as a peripheral needs"
                ));
            }
            _ if !is_write && boot_rom::read(address).is_some() => return true,
            _ if !is_write && UNCACHED.contains(&address) && len == 4 => return true,
            usb::SIE_STATUS | usb::BUFF_STATUS | usb::INTS => return true,
            UART_DATA | UART_FLAGS | TIMER_RAW_HIGH | TIMER_RAW_LOW => return true,
            PLL_SYS_STATUS | PLL_USB_STATUS => return !is_write,
            second_core::STATUS | second_core::WRITE | second_core::READ => return true,
            0x400f_8000..0x4010_0000 if self.bus.read32(RESET_DONE, 0) & sha256::RESET_BIT == 0 => {
                self.stop("it used the SHA-256 block while that was held in reset".to_owned());
            }
            _ if sha256::REGISTERS.contains(&address) && len == 4 => {
                self.cycles += sha256::WAIT_STATES[usize::from(is_write)];
                return true;
            }
            0x400f_8000..0x4010_0000 => {
                self.stop(
                    "only plain 32-bit accesses to the SHA-256 block are emulated".to_owned(),
                );
            }
            0x4000_0000..0x6000_0000 | 0xd000_0000..0xe000_0000 => {}
            _ => self.stop(format!("it accessed {address:#010x}, where that is not possible")),
        }
        false
    }

    pub fn read_register(&mut self, address: u32) -> u32 {
        const TX_EMPTY: u32 = 1 << 7;
        const RX_EMPTY: u32 = 1 << 4;
        const POWERED_DOWN: u32 = 1 << 5 | 1;
        let microseconds = self.cycles / u64::from(self.bus.sys_clk_hz() / 1_000_000).max(1);
        match address {
            UART_DATA => self.from_host.pop_front().map_or(0, u32::from),
            UART_FLAGS if self.from_host.is_empty() => TX_EMPTY | RX_EMPTY,
            UART_FLAGS => TX_EMPTY,
            // The emulator's PLLs lock by its own clock, which stands still. Ours lock once powered.
            PLL_SYS_STATUS | PLL_USB_STATUS => {
                let is_powered = self.bus.read32(address + 4, 0) & POWERED_DOWN == 0;
                self.bus.read32(address, 0) | u32::from(is_powered) << 31
            }
            second_core::STATUS | second_core::WRITE | second_core::READ => {
                self.handshake.read(address)
            }
            _ if sha256::REGISTERS.contains(&address) => self.sha256.read(address, self.cycles),
            usb::SIE_STATUS | usb::BUFF_STATUS | usb::INTS => self.usb.read(address),
            ..boot_rom::END => boot_rom::read(address).unwrap_or(0),
            _ if UNCACHED.contains(&address) => {
                self.bus.memory.xip_read32(address - UNCACHED.start)
            }
            TIMER_RAW_HIGH => (microseconds >> 32) as u32,
            _ => microseconds as u32,
        }
    }

    pub fn write_register(&mut self, address: u32, value: u32) {
        match address {
            UART_DATA => self.to_host = Some(value as u8),
            usb::SIE_STATUS | usb::BUFF_STATUS => self.usb.clear(address, value),
            second_core::WRITE if !self.handshake.write(value) => {
                self.stop("the queues between running cores are not emulated".to_owned());
            }
            _ if sha256::REGISTERS.contains(&address) => {
                self.sha256.write(address, value, self.cycles)
            }
            _ => {}
        }
    }
}
