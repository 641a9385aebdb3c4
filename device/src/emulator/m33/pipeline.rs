//! The Cortex-M33's cycles per instruction, by section 3.7.4.9 of the RP2350 datasheet.

use super::decode::{Decoded, Flags, Kind};

/// An instruction that has just run.
pub(super) struct Executed {
    pub decoded: Decoded,
    pub pc: u32,
    pub is_wide: bool,
    /// For a narrow instruction, whether the one after it is narrow too.
    pub precedes_narrow: bool,
    pub in_it_block: bool,
    pub condition_held: bool,
    /// Its transfers on the data bus, or its cycles if it is a divide.
    pub work: u32,
    pub jumped: bool,
}

/// What an instruction leaves behind for the next.
#[derive(Default)]
pub(super) struct Pipeline {
    delayed: u16,
    /// Whether a branch or a NOP can issue together with it.
    has_free_slot: bool,
    /// Whether it was an IT or a NOP that issues together with the next.
    joins_next: bool,
    set_flags: bool,
    used_stack: bool,
    jumped: bool,
    /// Whether a wide instruction across two words would cost a cycle now.
    refills: bool,
}

impl Pipeline {
    #[inline]
    pub fn cycles(&mut self, now: &Executed) -> u32 {
        // The same rules. Given these constants, the compiler drops most of them.
        if now.decoded.kind == Kind::Other && !now.in_it_block && !now.jumped {
            let decoded = Decoded { kind: Kind::Other, ..now.decoded };
            let (in_it_block, condition_held, jumped) = (false, true, false);
            return self.advance(&Executed {
                decoded,
                in_it_block,
                condition_held,
                jumped,
                ..*now
            });
        }
        self.advance(now)
    }

    #[inline(always)]
    fn advance(&mut self, now: &Executed) -> u32 {
        let Decoded { reads, delays, flags, kind } =
            if now.condition_held { now.decoded } else { Decoded::default() };
        let is_aligned = now.pc & 2 == 0;
        let waits = u32::from(reads & self.delayed != 0)
            + u32::from(self.refills && now.is_wide && !is_aligned);

        let folds = self.has_free_slot && matches!(kind, Kind::Branch { .. } | Kind::Nop);
        let joins_next = !folds
            && !self.joins_next
            && now.precedes_narrow
            && matches!(kind, Kind::It | Kind::Nop);
        let own = match kind {
            Kind::Branch { conditional } if now.jumped => {
                let is_foreseen = !(self.set_flags && (conditional || now.in_it_block));
                2 - u32::from(folds && is_foreseen)
            }
            Kind::Jump => 1 + u32::from(now.jumped),
            Kind::LoadedJump { .. } => now.work + 3,
            Kind::TwoCycles => 2,
            _ if folds || joins_next => 0,
            _ => now.work.max(1),
        };

        *self = Self {
            delayed: if own + waits == 0 { self.delayed } else { delays },
            has_free_slot: (is_aligned || !self.jumped)
                && !(now.is_wide || now.jumped || folds || joins_next || self.joins_next),
            joins_next,
            set_flags: flags == Flags::Always || flags == Flags::OutsideIt && !now.in_it_block,
            used_stack: matches!(kind, Kind::Stack | Kind::LoadedJump { is_pop: true }),
            jumped: now.jumped,
            refills: now.jumped && !self.used_stack,
        };
        own + waits
    }
}

/// Operands are magnitudes.
pub(super) fn divide_cycles(dividend: u32, divisor: u32) -> u32 {
    divisor.leading_zeros().checked_sub(dividend.leading_zeros()).map_or(2, |bits| 4 + bits / 4)
}

/// The bus transfers of one access: an unaligned one is split into aligned ones.
#[inline]
pub(super) fn transfers(address: u32, len: u32) -> u32 {
    match address & (len - 1) {
        0 => 1,
        1 | 3 if len == 4 => 3,
        _ => 2,
    }
}
