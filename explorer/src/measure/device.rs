//! Firmware on the emulator.

use anyhow::{Result, bail};
use frisk_device::{Core, Emulator, Image, Session};

use super::host::Proof;
use super::{Artifacts, Bench, Measurement, Sample, sha256};
use crate::build::Crate;
use crate::cache::Key;
use crate::experiment::Settings;
use crate::{files, note};

/// The firmware's inputs, in the order of its template.
const HONEST: u8 = 0;
const CORRUPTED: u8 = 1;

impl Bench {
    pub(super) fn emulate(
        &self,
        settings: &Settings,
        core: Core,
        proof: &Proof,
        label: &str,
    ) -> Result<Measurement> {
        let inputs = proof.inputs()?;
        let firmware = Crate::firmware(settings, core, &inputs, &self.toolchain)?;
        let elf = files::read(&firmware.build(&self.cache, &self.toolchain, label)?)?;
        let image = Image::from_elf(&elf)?;

        let key = Key::default().sources(&["Cargo.lock", "device/"]).bytes(&elf);
        let (clock_hz, honest, corrupted) = self.cache.value("emulation", &key, || {
            note!("{label}: emulating");
            let mut session = Session::open(Emulator::new(&image), core)?;
            Ok((session.clock_hz(), session.measure(HONEST)?, session.measure(CORRUPTED)?))
        })?;
        check_verdicts(&honest, &corrupted)?;

        let sample = |operation: &str, frisk_device::Sample { cost, rejection }| Sample {
            operation: operation.to_owned(),
            iterations: 1,
            ms: cost.cycles as f64 * 1e3 / f64::from(clock_hz),
            cost: Some(cost),
            rejection,
        };
        let cost = honest.cost;
        let samples = vec![sample("verify", honest), sample("reject", corrupted)];
        let static_bytes: u32 =
            [".data", ".bss", ".uninit"].map(|name| image.section_bytes(name)).iter().sum();
        let bytes = |count: u32| Some(u64::from(count));
        Ok(Measurement {
            cycles: Some(cost.cycles),
            ms: Some(samples[0].ms),
            stack_bytes: bytes(cost.stack_bytes),
            heap_bytes: bytes(cost.heap_bytes),
            ram_bytes: bytes(cost.stack_bytes + cost.heap_bytes + static_bytes),
            sram_code_bytes: bytes(image.section_bytes(".sram_code")),
            flash_bytes: bytes(image.flash_bytes() - image.section_bytes(".inputs")),
            proof_bytes: Some(inputs.proof.len() as u64),
            prove_ms: None,
            samples,
            artifacts: Artifacts {
                flags: firmware.flags,
                proof_sha256: sha256(&inputs.proof),
                elf_sha256: Some(sha256(&elf)),
            },
        })
    }
}

/// A cycle count is only worth having from firmware that tells the two proofs apart.
fn check_verdicts(honest: &frisk_device::Sample, corrupted: &frisk_device::Sample) -> Result<()> {
    match (&honest.rejection, &corrupted.rejection) {
        (Some(reason), _) => bail!("the firmware rejected the honest proof: {reason}"),
        (None, None) => bail!("the firmware accepted a corrupted proof"),
        (None, Some(_)) => Ok(()),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn firmware_must_accept_the_honest_proof_and_reject_the_other() {
        let cost =
            frisk_device::Cost { cycles: 1, stack_bytes: 1, heap_bytes: 1, live_heap_bytes: 1 };
        let [yes, no] =
            [None, Some("no".to_owned())].map(|rejection| frisk_device::Sample { cost, rejection });
        let passes = [(&yes, &no), (&yes, &yes), (&no, &no), (&no, &yes)]
            .map(|(a, b)| check_verdicts(a, b).is_ok());
        assert_eq!(passes, [true, false, false, false]);
    }
}
