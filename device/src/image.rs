//! A firmware image: what an ELF file puts in flash, how large its parts are, and its UF2 form.

use std::ops::Range;

use frisk_protocol::Core;

use crate::Error;

/// The flash of a Pico 2.
pub(crate) const FLASH: Range<u32> = 0x1000_0000..0x1040_0000;
pub(crate) const SRAM: Range<u32> = 0x2000_0000..0x2008_2000;

/// Bytes, and the address of the first.
pub(crate) type Segment = (u32, Vec<u8>);

/// Firmware for one of the RP2350's architectures.
#[derive(Clone, Debug)]
pub struct Image {
    pub(crate) core: Core,
    /// The first instruction.
    pub(crate) entry: u32,
    /// The M33's vector table, and its first stack pointer.
    pub(crate) vectors: (u32, u32),
    pub(crate) flash: Vec<u8>,
    /// What is in SRAM before the first instruction, in an image that runs from there.
    pub(crate) loaded_to_sram: Vec<Segment>,
    /// What the firmware's start-up code copies there.
    pub(crate) copied_to_sram: Vec<Segment>,
    /// What Hazard3's start-up code puts in gp.
    pub(crate) global_pointer: u32,
    pub(crate) sections: Vec<(String, u32)>,
    /// Where the stack may be. Only frisk's own firmware says.
    pub(crate) stack: Option<Range<u32>>,
}

impl Image {
    /// Reads an ELF file that loads into flash or SRAM.
    pub fn from_elf(bytes: &[u8]) -> Result<Self, Error> {
        crate::elf::read(bytes).map_err(Error::Elf)
    }

    /// Code that starts at the start of flash.
    pub(crate) fn in_flash(core: Core, flash: Vec<u8>) -> Self {
        Self {
            core,
            entry: FLASH.start,
            vectors: (FLASH.start, SRAM.end),
            flash,
            loaded_to_sram: Vec::new(),
            copied_to_sram: Vec::new(),
            global_pointer: 0,
            sections: Vec::new(),
            stack: None,
        }
    }

    /// The architecture it is for.
    pub fn core(&self) -> Core {
        self.core
    }

    /// Bytes of flash that it takes.
    pub fn flash_bytes(&self) -> u32 {
        self.flash.len() as u32
    }

    /// The size of the section with this name, or 0 if there is none.
    pub fn section_bytes(&self, name: &str) -> u32 {
        self.sections.iter().filter(|(own, _)| own == name).map(|(_, size)| size).sum()
    }

    /// Reads a UF2 file of [`Self::to_uf2`] as the bootloader and the boot ROM would: the family and
    /// the image's definition must agree on the architecture. Its length is rounded up to pages.
    ///
    /// Only for frisk's own tests, which stand in for a board. Any release may change it.
    #[doc(hidden)]
    pub fn from_uf2(uf2: &[u8]) -> Result<Self, Error> {
        crate::uf2::read(uf2).map_err(|cause| Error::Flash(cause.to_owned()))
    }

    /// Its flash, as the file to copy to a board in BOOTSEL mode.
    pub fn to_uf2(&self) -> Vec<u8> {
        crate::uf2::write(self)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_uf2_file_carries_every_page_to_its_address() {
        let flash: Vec<u8> = (0..300_u32).map(|byte| (byte % 251) as u8).collect();
        let image = Image::in_flash(Core::Hazard3, flash.clone());
        let uf2 = image.to_uf2();
        let word = |at: usize| u32::from_le_bytes(uf2[at..at + 4].try_into().unwrap());
        assert_eq!(uf2.len(), 1024);
        assert_eq!(&uf2[512..516], b"UF2\n");
        assert_eq!(
            [12, 16, 20, 24, 28].map(|at| word(512 + at)),
            [0x1000_0100, 256, 1, 2, 0xe48b_ff5a]
        );
        assert_eq!([&uf2[32..288], &uf2[544..588]].concat(), flash);
    }

    #[test]
    fn other_files_are_refused() {
        assert!(matches!(Image::from_elf(b"\x7fELF and no more"), Err(Error::Elf(_))));
    }
}
