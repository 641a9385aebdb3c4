//! A run's serial log. Only whole lines that agree with themselves become samples.

use crate::measure::Sample;

pub enum Line<'a> {
    /// Of the benchmark with this name.
    Sample(&'a str, Sample),
    /// It has figures, but is no run of a benchmark.
    Other,
    Torn,
}

/// `None` for a line that never had cycles in it.
pub fn read(line: &str, clock_hz: f64) -> Option<Line<'_>> {
    let line = line.trim();
    // What a tear joins has a second `[`, unless that was lost too.
    let is_joined = line.matches('[').count() > 1 || line.starts_with('[') && !line.contains(']');
    if !line.starts_with('[') && !line.contains("cycles=") || line.starts_with('#') {
        return None;
    } else if is_joined || line.contains('<') {
        return Some(Line::Torn);
    } else if !line.contains("cycl") && !line.contains("us=") {
        return None;
    } else if line.starts_with("[boot]") || !line.contains("cycl") && line.contains("total_us=") {
        return Some(Line::Other);
    }
    Some(sample(line, clock_hz).unwrap_or(Line::Torn))
}

/// `[3] name: cycles=… us=… ms=…` or `[name 3] cycles=… us=… ms=…`, and perhaps more fields.
fn sample(line: &str, clock_hz: f64) -> Option<Line<'_>> {
    let (tag, rest) = line.strip_prefix('[')?.split_once("] ")?;
    let (name, iteration, fields) = match tag.split_once(' ') {
        Some((name, iteration)) => (name, iteration, rest),
        None => rest.split_once(": ").map(|(name, fields)| (name, tag, fields))?,
    };
    let fields: Vec<_> =
        fields.split(' ').map(|field| field.split_once('=')).collect::<Option<_>>()?;
    let [("cycles", cycles), ("us", us), ("ms", ms), rest @ ..] = &fields[..] else { return None };
    let [cycles, us, ms] = [cycles, us, ms].map(|own| own.parse::<u64>());
    let (cycles, us, ms) = (cycles.ok()?, us.ok()?, ms.ok()?);
    let field = |key: &str| rest.iter().find(|own| own.0 == key).map(|own| own.1);
    let is_consistent = us / 1000 == ms
        && (cycles as f64 / clock_hz * 1e6 - us as f64).abs() <= 2.0 + us as f64 / 1e3;
    let operation = match field("ok") {
        None | Some("true") => "run",
        Some("true_rejected") => "reject",
        Some(_) => return None,
    };
    // A number at the end of a line may have lost digits.
    let heap =
        field("heap_peak").filter(|_| field("ok").is_some()).and_then(|own| own.parse().ok());
    let sample = Sample {
        operation: operation.to_owned(),
        iterations: 1,
        ms: us as f64 / 1e3,
        cycles: Some(cycles),
        live_heap_bytes: heap.filter(|&bytes| bytes > 0),
        ..Sample::default()
    };
    (is_consistent && iteration.parse::<u32>().is_ok()).then_some(Line::Sample(name, sample))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_line_cut_anywhere_or_joined_to_the_next_gives_its_own_cycles_or_none() {
        let line = "[12] verify: cycles=300150000 us=2001000 ms=2001 heap_peak=4096 ok=true";
        let cycles = |line: &str| match read(line, 150e6) {
            Some(Line::Sample("verify", sample)) => {
                Some((sample.cycles.unwrap(), sample.live_heap_bytes))
            }
            _ => None,
        };
        assert_eq!(cycles(line), Some((300_150_000, Some(4096))));
        for cut in 1..line.len() {
            assert!(matches!(cycles(&line[..cut]), None | Some((300_150_000, None))), "{cut}");
            assert!(
                matches!(read(&format!("{}{line}", &line[..cut]), 150e6), Some(Line::Torn)),
                "{cut}"
            );
        }
        assert_eq!(cycles(&line.replace("cycles=300", "cycles=30")), None);
    }
}
