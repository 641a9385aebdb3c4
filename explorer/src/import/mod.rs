//! zkmcu's result folders as published rows. What can't be read is listed, and never guessed.

mod log;
mod run;

use std::path::Path;

use anyhow::{Context, Result};
use itertools::Itertools;

use self::log::Line;
use self::run::Run;
use crate::experiment::Params;
use crate::results::{Assessed, Provenance, Results, Row, Source};

const PUBLICATION: &str = "zkmcu";
const CITATION: &str = "zkmcu (Niek Kamer), github.com/Niek-Kamer/zkmcu";
const RESULT: &str = "result.toml";
const LOG: &str = "raw.log";

pub struct Import {
    pub results: Results,
    /// A run, a place in it or nothing for all of it, and the reason.
    pub unread: Vec<[String; 3]>,
    pub folders: usize,
}

fn text(path: &Path) -> std::io::Result<String> {
    Ok(encoding_rs::UTF_8.decode(&std::fs::read(path)?).0.into_owned())
}

impl Import {
    /// Reads one run's folder, or a folder of them.
    pub fn read(folder: &Path) -> Result<Self> {
        let list = || -> std::io::Result<Vec<_>> {
            if folder.join(RESULT).exists() {
                return Ok(vec![folder.canonicalize()?]);
            }
            let paths: Vec<_> =
                std::fs::read_dir(folder)?.map_ok(|entry| entry.path()).try_collect()?;
            Ok(paths.into_iter().filter(|path| path.is_dir()).sorted().collect())
        };
        let runs = list().with_context(|| format!("can't read the folder {}", folder.display()))?;
        let provenance = Provenance {
            frisk_version: env!("CARGO_PKG_VERSION").to_owned(),
            publications: vec![(PUBLICATION.to_owned(), CITATION.to_owned())],
            ..Provenance::default()
        };
        let results = Results { name: PUBLICATION.to_owned(), provenance, ..Results::default() };
        let mut import = Self { results, unread: Vec::new(), folders: runs.len() };
        for path in runs {
            let name = path
                .file_name()
                .unwrap_or_default()
                .to_string_lossy()
                .replace(char::is_control, " ");
            let run = text(&path.join(RESULT))
                .map_err(|error| format!("can't read its {RESULT}: {error}"));
            match run.and_then(|text| Run::parse(&text)) {
                Ok(run) => import.add(&name, run, &path),
                Err(reason) => import.unread.push([name, String::new(), reason]),
            }
        }
        Ok(import)
    }

    fn add(&mut self, name: &str, mut run: Run, folder: &Path) {
        match (text(&folder.join(LOG)), run.clock_hz) {
            (Ok(log), Some(clock_hz)) => take_samples(&mut run, &log, clock_hz),
            (Ok(_), None) => {
                run.unread.push((LOG.into(), "without a clock, its lines can't be checked".into()))
            }
            (Err(error), _) if error.kind() == std::io::ErrorKind::NotFound => {}
            (Err(error), _) => run.unread.push((LOG.into(), error.to_string())),
        }
        if run.benchmarks.is_empty() {
            run.unread.insert(0, (String::new(), "none of its benchmarks has a time".to_owned()));
        }
        self.unread
            .extend(run.unread.into_iter().map(|(place, reason)| [name.to_owned(), place, reason]));
        let Results { points, rows, .. } = &mut self.results;
        for (benchmark, measurement) in run.benchmarks {
            let point = Assessed {
                point: format!("{name}/{benchmark}"),
                index: points.len(),
                variant: None,
                hash: None,
                params: Params::of_workload(&benchmark),
                status: "ok".to_owned(),
                air: None,
                security: None,
            };
            let row =
                Row::new(&point, (run.target.name(), Source::Published), Ok(measurement), None);
            rows.push(row.published_by(PUBLICATION, "RP2350", name));
            points.push(point);
        }
    }
}

fn take_samples(run: &mut Run, log: &str, clock_hz: f64) {
    let (mut samples, mut others) = (Vec::new(), 0);
    for (number, line) in (1..).zip(log.lines()) {
        match log::read(line, clock_hz) {
            Some(Line::Sample(name, sample)) => samples.push((name, sample)),
            Some(Line::Other) => others += 1,
            Some(Line::Torn) => {
                run.unread.push((format!("{LOG}:{number}"), "the line is torn".to_owned()))
            }
            None => {}
        }
    }
    // A log may have a shorter name for a run's only benchmark.
    let is_single = run.benchmarks.len() == 1 && samples.iter().map(|own| own.0).all_equal();
    let mut strays = Vec::new();
    for (name, sample) in samples {
        match run
            .benchmarks
            .iter_mut()
            .find(|own| own.0 == name || is_single && own.0.starts_with(name))
        {
            Some((_, measurement)) => measurement.samples.push(sample),
            None => strays.push(name),
        }
    }
    for (count, name) in strays.into_iter().sorted().dedup_with_count() {
        run.unread.push((
            LOG.into(),
            format!("{count} samples of `{name:.60}` belong to no imported benchmark of that name"),
        ));
    }
    run.unread.extend(
        (others > 0).then(|| {
            (LOG.into(), format!("{others} lines are runs at boot or totals, not samples"))
        }),
    );
}
