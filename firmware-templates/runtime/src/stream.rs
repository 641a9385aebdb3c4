//! Inputs that come over the serial line a piece at a time, and are never held whole.

use core::fmt::Display;

use frisk_protocol::{MAX_PIECE, Reply, Request};

use crate::boot::Board;
use crate::{Allocator, Heap, line};

/// An input on its way in.
pub struct Stream<'a> {
    board: &'a Board,
    piece: heapless::Vec<u8, MAX_PIECE>,
    /// How much of the piece has been read.
    taken: usize,
    /// Bytes of the input that have not been read.
    left: usize,
    /// Cycles spent on the line.
    waited: u64,
    /// Whether the host has asked for something else.
    is_abandoned: bool,
}

impl Stream<'_> {
    /// Fills `buffer` with the next bytes. False if there aren't that many.
    pub fn fill(&mut self, mut buffer: &mut [u8]) -> bool {
        let Some(left) = self.left.checked_sub(buffer.len()) else { return false };
        self.left = left;
        while !buffer.is_empty() && !self.is_abandoned {
            let rest = self.piece.get(self.taken..).unwrap_or_default();
            let (now, later) = buffer.split_at_mut(rest.len().min(buffer.len()));
            now.copy_from_slice(&rest[..now.len()]);
            (self.taken, buffer) = (self.taken + now.len(), later);
            if !buffer.is_empty() {
                self.waited += self.board.count_cycles(|| self.next_piece()).0;
            }
        }
        buffer.is_empty()
    }

    /// Whether the whole input has been read.
    pub fn is_empty(&self) -> bool {
        self.left == 0
    }

    #[inline(never)]
    fn next_piece(&mut self) {
        line::send(&Reply::More);
        self.piece.clear();
        self.taken = 0;
        line::receive(&mut |request| match request {
            Request::Piece(bytes) if self.piece.extend_from_slice(bytes).is_ok() => {}
            _ => self.is_abandoned = true,
        });
    }
}

/// Gives each input that the host streams to `check`, and answers with its verdict, for ever.
pub fn serve_streams<A: AsRef<[u8]>, E: Display>(
    heap: &Heap<impl Allocator>,
    check: impl Fn(&mut Stream<'_>) -> Result<A, E>,
) -> ! {
    let board = crate::start(heap);
    loop {
        let Request::Stream(len) = crate::next_job(&board) else {
            line::send(&Reply::Failed("this firmware takes only streamed inputs"));
            continue;
        };
        let mut stream = Stream {
            board: &board,
            piece: heapless::Vec::new(),
            taken: 0,
            left: len as usize,
            waited: 0,
            is_abandoned: false,
        };
        let (cycles, outcome) = board.count_cycles(|| check(&mut stream));
        // The request that broke in has had no reply, so the host will repeat it.
        if !stream.is_abandoned {
            let outcome = outcome.map_err(line::text);
            line::send(&Reply::Streamed {
                cycles: cycles - stream.waited,
                outcome: outcome.as_ref().map(A::as_ref).map_err(|text| text.as_str()),
            });
        }
    }
}
