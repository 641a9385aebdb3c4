//! Firmware on a real board.

use anyhow::Result;
use frisk_device::{Board, Core, Error, Image, Port};

use super::device::{Runs, with_fix};
use super::{Bench, Measurement, Prepared};
use crate::cache::{Key, Kind};
use crate::experiment::Settings;
use crate::note;

/// A board, and how often it runs each case that has an answer.
pub struct Sampling {
    pub board: Board,
    pub samples: usize,
}

impl Sampling {
    pub(super) fn key(&self, elf: &[u8]) -> Key {
        Key::default().bytes(elf).value(&self.samples).bytes(format!("{:?}", self.board.port))
    }
}

/// Adds what a user can do about a board that can't be reached.
pub fn with_board_fix(error: Error, board: &Board) -> anyhow::Error {
    match error {
        Error::Flash(_) => anyhow::anyhow!(
            "{error}. Plug it in with BOOTSEL held, or choose another flasher with --flash"
        ),
        Error::Silent { .. } | Error::Line(_) if board.port == Port::Only => {
            anyhow::anyhow!("{error}; check the cable, or name the port with --device board:PORT")
        }
        Error::Silent { .. } | Error::Line(_) => {
            anyhow::anyhow!("{error}; check the cable and the port, or raise --deadline")
        }
        _ => with_fix(error),
    }
}

impl Bench {
    pub(super) fn on_board(
        &self,
        settings: &Settings,
        (core, sampling): (Core, &Sampling),
        inputs: &Prepared,
        label: &str,
    ) -> Result<Measurement> {
        let firmware = self.firmware(settings, core, inputs, label)?;
        let Sampling { board, samples } = sampling;
        let (chip, clock_hz, runs): (u64, _, Runs) =
            self.cache.value(Kind::Board, &sampling.key(&firmware.elf), || {
                let mut runs: Runs = vec![Vec::new(); inputs.answers.len()];
                let mut first_chip = None;
                let progress = |news: &str| note!("{label}: {news}");
                let outcome = board.run(&Image::from_elf(&firmware.elf)?, progress, |session| {
                    // After a disconnect it goes on where it was, unless another board has come back.
                    if first_chip.replace(session.chip()).is_some_and(|chip| chip != session.chip())
                    {
                        runs.iter_mut().for_each(Vec::clear);
                    }
                    for round in 0..*samples {
                        for (case, (runs, answer)) in
                            (0..).zip(runs.iter_mut().zip(&inputs.answers))
                        {
                            if runs.len() == round && (round == 0 || answer.is_some()) {
                                runs.push(session.measure(case)?);
                            }
                        }
                    }
                    Ok((session.chip(), session.clock_hz()))
                });
                let (chip, clock_hz) = outcome.map_err(|error| with_board_fix(error, board))?;
                Ok((chip, clock_hz, runs))
            })?;

        let answered: Vec<_> =
            runs.iter().zip(&inputs.answers).filter(|(_, own)| own.is_some()).collect();
        let mean = |pick: fn(u64, u64) -> u64| {
            let cases = answered
                .iter()
                .filter_map(|(runs, _)| runs.iter().map(|run| run.cost.cycles).reduce(pick));
            Some((cases.sum::<u64>() as f64 / answered.len() as f64).round() as u64)
        };
        Ok(Measurement {
            repeats: Some(*samples as u64),
            cycles_min: mean(u64::min),
            cycles_max: mean(u64::max),
            machine: format!("chip {chip:016X}"),
            ..self.summarize(settings, inputs, firmware, (clock_hz, runs))?
        })
    }
}
