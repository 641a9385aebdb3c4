//! One run's `result.toml`. Its keys have changed over time, and 0 stands for "not measured".

use itertools::Itertools;
use toml::{Table, Value};

use crate::experiment::Target;
use crate::measure::Measurement;

pub struct Run {
    pub target: Target,
    pub clock_hz: Option<f64>,
    /// By name.
    pub benchmarks: Vec<(String, Measurement)>,
    /// What was passed over, and why.
    pub unread: Vec<(String, String)>,
}

/// The first of these dotted keys that has a number above 0.
fn number(table: &Table, keys: &[&str]) -> Option<f64> {
    keys.iter().find_map(|key| {
        let value = match key.split_once('.') {
            Some((section, key)) => table.get(section)?.get(key)?,
            None => table.get(*key)?,
        };
        value
            .as_float()
            .or(value.as_integer().map(|own| own as f64))
            .filter(|own| *own > 0.0 && own.is_finite())
    })
}

fn count(table: &Table, keys: &[&str]) -> Option<u64> {
    number(table, keys).map(|own| own.round() as u64)
}

fn target(root: &Table) -> Result<Target, String> {
    let name = root.get("meta").and_then(|meta| meta.get("target")).and_then(Value::as_str);
    let name = name.ok_or("it names no `meta.target`")?.to_lowercase();
    match (name.contains("m33"), ["hazard3", "rv32"].iter().any(|own| name.contains(own))) {
        (true, false) => Ok(Target::M33),
        (false, true) => Ok(Target::Hazard3),
        _ => Err(format!("its target, `{name:.60}`, is not one core of the RP2350")),
    }
}

/// Each table under `table`, at any depth, by its dotted name.
fn sections<'a>(prefix: &str, table: &'a Table, all: &mut Vec<(String, &'a Table)>) {
    for (name, inner) in table.iter().filter_map(|(name, value)| Some((name, value.as_table()?))) {
        all.push((format!("{prefix}{name}"), inner));
        sections(&format!("{prefix}{name}."), inner, all);
    }
}

fn benchmark(section: &Table, clock_hz: Option<f64>) -> Result<Measurement, String> {
    let cycles = count(section, &["cycles_median", "cycles", "cycles_mean"]);
    let ms = cycles.zip(clock_hz).map(|(cycles, hz)| cycles as f64 * 1e3 / hz);
    let ms = ms.or(number(section, &["us_median", "us"]).map(|us| us / 1e3));
    match section.get("result").and_then(Value::as_str) {
        Some(result) if !["ok", "rejected"].contains(&result) => {
            Err(format!("its result is `{result:.60}`"))
        }
        _ if cycles.is_some() || ms.is_some() => Ok(Measurement {
            cycles,
            ms,
            repeats: count(section, &["iterations"]),
            cycles_min: count(section, &["cycles_min"]),
            cycles_max: count(section, &["cycles_max"]),
            // `heap_bytes` is the size of the heap, not its use.
            heap_bytes: count(section, &["heap_peak", "heap_peak_bytes"]),
            stack_bytes: count(section, &["stack_peak_bytes", "stack_bytes"]),
            proof_bytes: count(section, &["proof_bytes"]),
            ..Measurement::default()
        }),
        _ if section.contains_key("cycles_typical") => {
            Err("it gives only a rough, typical figure".to_owned())
        }
        _ => Err("it holds no time of its own".to_owned()),
    }
}

impl Run {
    pub fn parse(text: &str) -> Result<Self, String> {
        let root: Table = text.parse().map_err(|error: toml::de::Error| {
            format!("it is not valid TOML: {}", error.message())
        })?;
        let (target, clock_hz) = (target(&root)?, number(&root, &["hardware.clock_hz"]));
        let mut all = Vec::new();
        sections(
            "",
            root.get("bench").and_then(Value::as_table).ok_or("it has no [bench] section")?,
            &mut all,
        );
        let (mut benchmarks, mut unread): (Vec<_>, Vec<_>) = (all.into_iter())
            .map(|(name, section)| match benchmark(section, clock_hz) {
                Ok(measurement) => Ok((name, measurement)),
                Err(reason) => Err((format!("bench.{name}"), reason)),
            })
            .partition_result();

        let heap = count(&root, &["footprint.heap_peak", "footprint.heap_peak_bytes"]);
        let stack = count(&root, &["footprint.stack_peak_bytes"]);
        let legs = count(&root, &["circuit.proof_p2_bytes"])
            .zip(count(&root, &["circuit.proof_b3_bytes"]));
        let proof = count(&root, &["circuit.proof_bytes", "vector.proof_size_bytes"])
            .or(legs.map(|(a, b)| a + b));
        // The run at boot repeats another benchmark.
        match &mut benchmarks
            .iter_mut()
            .filter(|(name, _)| !name.starts_with("boot_"))
            .collect_vec()[..]
        {
            [(_, only)] => {
                only.heap_bytes = only.heap_bytes.or(heap);
                only.stack_bytes = only.stack_bytes.or(stack);
                only.proof_bytes = only.proof_bytes.or(proof);
            }
            _ if heap.or(stack).or(proof).is_some() => unread.push((
                "footprint".to_owned(),
                "the run's peaks and proof size don't say which of its benchmarks they are of"
                    .to_owned(),
            )),
            _ => {}
        }
        for (_, own) in &mut benchmarks {
            own.flash_bytes = count(&root, &["footprint.text_bytes"]);
            own.ram_bytes = own.stack_bytes.zip(own.heap_bytes).map(|(stack, heap)| stack + heap);
        }
        Ok(Self { target, clock_hz, benchmarks, unread })
    }
}
