//! What frisk says. Data goes to standard output; diagnoses and progress go to standard error.

use std::io::{ErrorKind, IsTerminal, Write};
use std::sync::atomic::{AtomicBool, Ordering};

use anyhow::{Context, Result};

static SHOWS_PROGRESS: AtomicBool = AtomicBool::new(false);

#[derive(Clone, Copy, clap::ValueEnum)]
pub enum When {
    Auto,
    Always,
    Never,
}

pub fn show_progress(when: When) {
    let shows = match when {
        When::Auto => std::io::stderr().is_terminal(),
        When::Always => true,
        When::Never => false,
    };
    SHOWS_PROGRESS.store(shows, Ordering::Relaxed);
}

pub fn shows_progress() -> bool {
    SHOWS_PROGRESS.load(Ordering::Relaxed)
}

/// A reader that has had enough, as `head` does, is no error.
pub fn print(text: &str) -> Result<()> {
    match std::io::stdout().write_all(text.as_bytes()) {
        Err(error) if error.kind() == ErrorKind::BrokenPipe => Ok(()),
        result => result.context("can't write to standard output"),
    }
}

/// Writes a line that the user should see. A closed stderr is no reason to stop.
macro_rules! note {
    ($($format:tt)*) => {{
        use std::io::Write;
        let _ = writeln!(std::io::stderr(), $($format)*);
    }};
}

/// Writes a line that matters only to somebody who waits.
macro_rules! progress {
    ($($format:tt)*) => {
        if $crate::console::shows_progress() {
            $crate::note!($($format)*)
        }
    };
}

pub(crate) use {note, progress};
