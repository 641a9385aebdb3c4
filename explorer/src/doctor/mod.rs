//! What this machine has of the things that frisk needs, and how to get the rest. It installs nothing.

mod board;
mod building;

pub use self::board::board;
pub use self::building::building;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum State {
    Fine,
    /// Worth knowing, but in no command's way.
    Note,
    Problem,
}

impl State {
    pub fn name(self) -> &'static str {
        match self {
            Self::Fine => "ok",
            Self::Note => "note",
            Self::Problem => "problem",
        }
    }
}

pub struct Finding {
    pub subject: &'static str,
    pub state: State,
    pub found: String,
    /// Empty if there is nothing to do.
    pub fix: String,
}

impl Finding {
    fn new(subject: &'static str, state: State, found: &str, fix: &str) -> Self {
        let found = found.lines().next().unwrap_or_default().to_owned();
        Self { subject, state, found, fix: fix.to_owned() }
    }

    fn fine(subject: &'static str, found: &str) -> Self {
        Self::new(subject, State::Fine, found, "")
    }

    /// What a probe found, or else its error with the fix.
    fn of(subject: &'static str, probe: anyhow::Result<String>, fix: &str) -> Self {
        match probe {
            Ok(found) => Self::fine(subject, &found),
            Err(error) => Self::new(subject, State::Problem, &format!("{error:#}"), fix),
        }
    }
}
