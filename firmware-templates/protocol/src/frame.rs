//! Messages to frames and back.

use serde::{Deserialize, Serialize};

static CRC: crc::Crc<u32> = crc::Crc::<u32>::new(&crc::CRC_32_ISO_HDLC);

/// The most bytes in a frame.
pub const MAX_FRAME: usize = 256;

/// A frame that can't be made or read.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum FrameError {
    /// The message does not fit [`MAX_FRAME`].
    #[error("a serial frame is too long")]
    TooLong,
    /// The stuffing, the checksum or the message is wrong.
    #[error("a serial frame is damaged")]
    Damaged,
}

/// The CRC-32 that frames carry, and that stands for an answer.
pub fn checksum(bytes: &[u8]) -> u32 {
    CRC.checksum(bytes)
}

/// The [`checksum`] of little-endian words.
pub fn checksum_words(words: impl Iterator<Item = u32>) -> u32 {
    let mut digest = CRC.digest();
    words.for_each(|word| digest.update(&word.to_le_bytes()));
    digest.finalize()
}

/// Writes a frame into `buffer`. Its leading zero ends whatever noise came before it.
pub fn encode<'a>(
    number: u32,
    message: &impl Serialize,
    buffer: &'a mut [u8; MAX_FRAME],
) -> Result<&'a [u8], FrameError> {
    let mut plain = [0; MAX_FRAME - 4];
    let plain = postcard::to_slice_crc32(&(number, message), &mut plain, CRC.digest())
        .map_err(|_| FrameError::TooLong)?;
    buffer.fill(0);
    let stuffed = cobs::try_encode(plain, &mut buffer[1..MAX_FRAME - 1]);
    Ok(&buffer[..stuffed.map_err(|_| FrameError::TooLong)? + 2])
}

/// Collects bytes from the line into frames.
pub struct Deframer {
    buffer: [u8; MAX_FRAME],
    len: usize,
}

impl Default for Deframer {
    fn default() -> Self {
        Self { buffer: [0; MAX_FRAME], len: 0 }
    }
}

impl Deframer {
    /// Takes one byte, and returns the number and the message if the byte ends a frame.
    pub fn push<'a, T: Deserialize<'a>>(
        &'a mut self,
        byte: u8,
    ) -> Option<Result<(u32, T), FrameError>> {
        if byte != 0 {
            if let Some(slot) = self.buffer.get_mut(self.len) {
                *slot = byte;
            }
            self.len = self.len.saturating_add(1);
            return None;
        }
        let len = core::mem::take(&mut self.len);
        (len > 0).then(|| {
            let frame = self.buffer.get_mut(..len).ok_or(FrameError::TooLong)?;
            let len = cobs::decode_in_place(frame).map_err(|_| FrameError::Damaged)?;
            postcard::from_bytes_crc32(&frame[..len], CRC.digest()).map_err(|_| FrameError::Damaged)
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Cost, MAX_PIECE, MAX_TEXT, Reply, Request};

    const COST: Cost =
        Cost { cycles: u64::MAX, stack_bytes: 0, heap_bytes: !0, live_heap_bytes: !0 };

    fn count(line: &[&[u8]], expected: Reply<'_>) -> usize {
        let mut deframer = Deframer::default();
        let mut received = 0;
        for &byte in line.iter().copied().flatten() {
            if let Some(Ok((u32::MAX, reply))) = deframer.push::<Reply<'_>>(byte) {
                assert_eq!(reply, expected);
                received += 1;
            }
        }
        received
    }

    #[test]
    fn the_longest_reply_arrives_after_noise() {
        let text = core::str::from_utf8(&[b'x'; MAX_TEXT]).unwrap();
        let reply = Reply::Measured { cost: COST, outcome: Err(text) };
        let mut buffer = [0; MAX_FRAME];
        assert_eq!(count(&[&[7; 1000], encode(u32::MAX, &reply, &mut buffer).unwrap()], reply), 1);
    }

    #[test]
    fn the_longest_piece_fits_a_frame() {
        assert!(encode(u32::MAX, &Request::Piece(&[1; MAX_PIECE]), &mut [0; MAX_FRAME]).is_ok());
    }

    #[test]
    fn a_flipped_bit_loses_only_its_own_frame() {
        let reply = Reply::Measured { cost: COST, outcome: Ok(7) };
        let mut buffer = [0; MAX_FRAME];
        let frame = encode(u32::MAX, &reply, &mut buffer).unwrap();
        for bit in 8..8 * (frame.len() - 1) {
            let mut damaged = [0; MAX_FRAME];
            damaged[..frame.len()].copy_from_slice(frame);
            damaged[bit / 8] ^= 1 << (bit % 8);
            assert_eq!(count(&[&damaged, frame], reply), 1, "bit {bit}");
        }
    }
}
