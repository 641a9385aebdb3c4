//! Counts a sweep's rows as they are measured, and estimates the time left.

use std::sync::{Mutex, PoisonError};
use std::time::{Duration, Instant};

use crate::progress;

/// Of one phase, whose steps take about as long as each other.
pub(super) struct Progress {
    phase: &'static str,
    steps: usize,
    /// When it began, then when each step ended.
    times: Mutex<Vec<Instant>>,
}

impl Progress {
    pub fn new(phase: &'static str, steps: usize) -> Self {
        Self { phase, steps, times: Mutex::new(vec![Instant::now()]) }
    }

    pub fn step(&self) {
        let mut times = self.times.lock().unwrap_or_else(PoisonError::into_inner);
        times.push(Instant::now());
        let done = times.len() - 1;
        // The first steps also compile the dependencies, so the later half sets the pace.
        let from = done / 2;
        let left = (times[done] - times[from])
            .mul_f64(self.steps.saturating_sub(done) as f64 / (done - from) as f64);
        let estimate =
            if left.is_zero() { String::new() } else { format!(", about {} left", roughly(left)) };
        progress!("{}: {done} of {} done{estimate}", self.phase, self.steps);
    }
}

fn roughly(time: Duration) -> String {
    match time.as_secs() {
        seconds @ ..90 => format!("{} s", seconds.max(1)),
        seconds @ ..5400 => format!("{} min", (seconds + 30) / 60),
        seconds => format!("{:.1} h", seconds as f64 / 3600.0),
    }
}
