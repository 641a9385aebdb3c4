//! Cycle counts that are longer than the counter.

/// The cycles that passed while a 32-bit counter advanced by `wrapped`.
///
/// The M33's counter wraps after 28.6 s. `estimate`, from the microsecond timer, says how often it
/// did; it only has to be right to within 2^31 cycles. No interrupt disturbs the timed window.
pub const fn unwrap_cycles(wrapped: u32, estimate: u64) -> u64 {
    let error = wrapped.wrapping_sub(estimate as u32) as i32;
    estimate.wrapping_add_signed(error as i64)
}

#[cfg(test)]
mod tests {
    use super::unwrap_cycles;

    #[test]
    fn a_rough_estimate_recovers_the_exact_count() {
        for cycles in [300, 1 << 31, (1 << 32) - 1, 1 << 32, (5 << 32) + 77_u64] {
            for error in [-300, 0, 300, 1 << 30] {
                assert_eq!(unwrap_cycles(cycles as u32, cycles.wrapping_add_signed(error)), cycles);
            }
        }
    }
}
