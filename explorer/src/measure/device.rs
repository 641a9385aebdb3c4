//! Firmware, its runs on the emulator, and what any device's runs come to.

use anyhow::{Result, anyhow, bail};
use frisk_device::{Core, Emulator, Error, Image, Session};
use itertools::izip;

use super::host::Prepared;
use super::{Artifacts, Bench, Measurement, Sample, operation, sha256};
use crate::build::{Crate, Inputs};
use crate::cache::{Key, Kind};
use crate::experiment::Settings;
use crate::statistics::{Spread, median};
use crate::{files, progress};

/// A built firmware crate.
pub struct Firmware {
    pub source: Crate,
    /// The `Cargo.lock` that it was built with.
    pub lock: Vec<u8>,
    pub elf: Vec<u8>,
}

/// Per case, its runs.
pub(super) type Runs = Vec<Vec<frisk_device::Sample>>;

pub(super) fn emulation_key(elf: &[u8]) -> Key {
    Key::default().sources(&["Cargo.lock", "device/"]).bytes(elf)
}

impl Bench {
    pub(super) fn firmware_crate(
        &self,
        settings: &Settings,
        core: Core,
        inputs: &Prepared,
    ) -> Result<Crate> {
        Crate::firmware(settings, core, Inputs::Cases(&inputs.packed()?), &self.toolchain)
    }

    pub fn firmware(
        &self,
        settings: &Settings,
        core: Core,
        inputs: &Prepared,
        label: &str,
    ) -> Result<Firmware> {
        let source = self.firmware_crate(settings, core, inputs)?;
        let built = source.build(&self.cache, &self.toolchain, label)?;
        let lock = files::read(&built.with_file_name("Cargo.lock"))?;
        Ok(Firmware { source, lock, elf: files::read(&built)? })
    }

    pub(super) fn emulate(
        &self,
        settings: &Settings,
        core: Core,
        inputs: &Prepared,
        label: &str,
    ) -> Result<Measurement> {
        let firmware = self.firmware(settings, core, inputs, label)?;
        let image = Image::from_elf(&firmware.elf)?;
        let runs = self.cache.value(Kind::Emulation, &emulation_key(&firmware.elf), || {
            let count = inputs.answers.len();
            progress!(
                "{label}: emulating{}",
                if count > 2 { format!(" {count} cases") } else { String::new() }
            );
            let mut session = Session::open(Emulator::new(&image), &image)?;
            let runs =
                (0..count as u16).map(|case| Ok(vec![session.measure(case).map_err(with_fix)?]));
            let runs: Runs = runs.collect::<Result<_>>()?;
            Ok((session.clock_hz(), runs))
        })?;
        self.summarize(settings, inputs, firmware, runs)
    }

    /// Checks every run. A case counts with its median, and the cases with their mean.
    pub(super) fn summarize(
        &self,
        settings: &Settings,
        inputs: &Prepared,
        Firmware { source, elf, .. }: Firmware,
        (clock_hz, runs): (u32, Runs),
    ) -> Result<Measurement> {
        let image = Image::from_elf(&elf)?;
        let ms = |cycles: f64| cycles * 1e3 / f64::from(clock_hz);
        let mut samples = Vec::new();
        for (case, (runs, answer, fault)) in
            izip!(&runs, &inputs.answers, &inputs.faults).enumerate()
        {
            for frisk_device::Sample { cost, outcome, .. } in runs {
                check(case, outcome, *answer, fault.as_ref())?;
                samples.push(Sample {
                    operation: if outcome.is_ok() { operation(settings) } else { "reject" }
                        .to_owned(),
                    case: Some(case as u32),
                    fault: fault.clone().map(|(name, _)| name),
                    iterations: 1,
                    ms: ms(cost.cycles as f64),
                    cycles: Some(cost.cycles),
                    stack_bytes: Some(cost.stack_bytes),
                    heap_bytes: Some(cost.heap_bytes),
                    live_heap_bytes: Some(cost.live_heap_bytes),
                    rejection: outcome.clone().err(),
                });
            }
        }
        let answered = runs.iter().filter(|runs| runs.iter().all(|run| run.outcome.is_ok()));
        let typical = |runs: &Vec<frisk_device::Sample>| {
            median(runs.iter().map(|run| run.cost.cycles as f64))
                .map(|cycles| cycles.round() as u64)
        };
        let spread = Spread::of(answered.clone().filter_map(typical).collect());
        let peak = |of: fn(frisk_device::Cost) -> u32| {
            answered.clone().flatten().map(|run| of(run.cost)).max().map(u64::from)
        };
        let sections = |names: &[&str]| {
            names.iter().map(|name| u64::from(image.section_bytes(name))).sum::<u64>()
        };
        Ok(Measurement {
            cycles: Some(spread.mean.round() as u64),
            ms: Some(ms(spread.mean)),
            cycles_cv: spread.variation,
            cycles_p99: spread.variation.map(|_| spread.p99),
            stack_bytes: peak(|cost| cost.stack_bytes),
            heap_bytes: peak(|cost| cost.heap_bytes),
            ram_bytes: peak(|cost| cost.stack_bytes + cost.heap_bytes)
                .map(|dynamic| dynamic + sections(&[".data", ".bss", ".uninit"])),
            sram_code_bytes: Some(sections(&[".sram_code"])),
            flash_bytes: Some(u64::from(image.flash_bytes()) - sections(&[".line", ".inputs"])),
            proof_bytes: inputs.proof_bytes,
            samples,
            artifacts: Artifacts {
                flags: source.flags,
                proof_sha256: inputs.first_sha256()?,
                elf_sha256: Some(sha256(&elf)),
                built_by: self.provenance.builder(),
            },
            ..Measurement::default()
        })
    }
}

/// Adds the key that would help.
pub(super) fn with_fix(error: Error) -> anyhow::Error {
    match error {
        Error::StackOverflow(_) => anyhow!("{error}; raise `build.stack_kib`"),
        _ => error.into(),
    }
}

/// A cycle count is only worth having from firmware that gets every case right.
fn check(
    case: usize,
    outcome: &Result<u32, String>,
    answer: Option<u32>,
    fault: Option<&(String, String)>,
) -> Result<()> {
    match (outcome, answer, fault) {
        (Ok(given), Some(answer), _) if *given == answer => Ok(()),
        (Err(reason), None, Some((name, expected))) if !reason.starts_with(expected) => {
            bail!("the firmware rejected the case `{name}` with `{reason}`, not `{expected}`")
        }
        (Err(_), None, _) => Ok(()),
        (Ok(_), Some(_), _) => bail!("the firmware gave a wrong answer to case {case}"),
        (Ok(_), None, _) => bail!("the firmware accepted case {case}, which must be rejected"),
        (Err(reason), Some(_), _) => bail!("the firmware rejected case {case}: {reason}"),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn firmware_must_give_each_answer_and_reject_the_rest() {
        let outcomes = [Ok(7), Ok(8), Err("no".to_owned())];
        let passes =
            |answer| outcomes.each_ref().map(|outcome| check(0, outcome, answer, None).is_ok());
        assert_eq!([passes(Some(7)), passes(None)], [[true, false, false], [false, false, true]]);
        let for_reason =
            |reason: &str| check(0, &outcomes[2], None, Some(&("x".into(), reason.into())));
        assert!(for_reason("n").is_ok() && for_reason("yes").is_err());
    }
}
