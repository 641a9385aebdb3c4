//! UF2, the bootloader's file format, and the image definition of the RP2350 datasheet's 5.9.

use frisk_protocol::Core;

use crate::Image;
use crate::image::FLASH;

const BLOCK: usize = 512;
const PAGE: usize = 256;
const END: u32 = 0x0ab1_6f30;

/// The header of a block.
fn header(core: Core, index: u32, count: u32) -> Vec<u8> {
    const HAS_FAMILY: u32 = 0x2000;
    let family = match core {
        Core::M33 => 0xe48b_ff59,
        Core::Hazard3 => 0xe48b_ff5a,
    };
    let address = FLASH.start + index * PAGE as u32;
    let words = [0x0a32_4655, 0x9e5d_5157, HAS_FAMILY, address, PAGE as u32, index, count, family];
    words.into_iter().flat_map(u32::to_le_bytes).collect()
}

pub(crate) fn write(image: &Image) -> Vec<u8> {
    let pages = image.flash.chunks(PAGE);
    let count = pages.len() as u32;
    let mut uf2 = Vec::new();
    for (index, page) in (0..).zip(pages) {
        let block = uf2.len();
        uf2.extend(header(image.core, index, count));
        uf2.extend(page);
        uf2.resize(block + BLOCK - 4, 0);
        uf2.extend(END.to_le_bytes());
    }
    uf2
}

pub(crate) fn read(uf2: &[u8]) -> Result<Image, &'static str> {
    let (blocks, []) = uf2.as_chunks::<BLOCK>() else { return Err("a UF2 block is cut short") };
    let flash: Vec<u8> = blocks.iter().flat_map(|block| &block[32..][..PAGE]).copied().collect();
    let words: Vec<_> =
        flash.as_chunks().0.iter().take(1024).copied().map(u32::from_le_bytes).collect();
    // One item, the type of a secure executable for the RP2350, in a block that links to itself.
    let core = words.windows(5).find_map(|block| match block {
        [0xffff_ded3, 0x1021_0142, 0x0000_01ff, 0, 0xab12_3579] => Some(Core::M33),
        // The datasheet leaves out "secure", which means nothing on RISC-V, and the HAL has it.
        [0xffff_ded3, 0x1101_0142 | 0x1121_0142, 0x0000_01ff, 0, 0xab12_3579] => {
            Some(Core::Hazard3)
        }
        _ => None,
    });
    let mut image = Image::in_flash(core.ok_or("the first 4 KB hold no image definition")?, flash);
    if write(&image) != uf2 {
        return Err("the UF2 blocks are out of order, or of another family than the image");
    }
    // Without an entry point in the definition, both architectures start from the image's start.
    if image.core == Core::M33 {
        (image.vectors, image.entry) = ((FLASH.start, words[0]), words[1] & !1);
    }
    Ok(image)
}
