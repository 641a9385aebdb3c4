//! The order of a sweep's work: inputs, then firmware and emulation, all on every core. Then the
//! board, and last the host, a row at a time.

use std::collections::{HashMap, VecDeque};
use std::sync::{Mutex, OnceLock, PoisonError};

use anyhow::Result;
use frisk_device::{Emulator, Error};
use itertools::Itertools;
use rayon::prelude::*;

use super::device::emulation_key;
use super::progress::Progress;
use super::{Bench, Outcome, Prepared, Sampling, failure};
use crate::cache::{Key, Kind};
use crate::experiment::{Experiment, Point, Target};
use crate::files;
use crate::results::{Assessed, Results, Row, Source};
use crate::view::Known;

/// A further build folder compiles its dependencies again, which this many builds make up for.
const BUILDS_PER_WORKSHOP: usize = 12;

/// One row to measure.
pub struct Job {
    pub point: usize,
    pub target: Target,
    pub source: Source,
    /// The steps that the cache does not hold.
    pub missing: Vec<Kind>,
    /// The cache's entry for its last step, if the earlier ones tell.
    measured: Option<(Kind, Key)>,
    outcome: OnceLock<Outcome>,
}

pub struct Sweep<'a> {
    bench: &'a Bench,
    experiment: &'a Experiment,
    sampling: Option<&'a Sampling>,
    pub jobs: Vec<Job>,
}

impl<'a> Sweep<'a> {
    /// Finds what is left to do for the points with these indices. It changes nothing.
    pub fn plan(
        bench: &'a Bench,
        experiment: &'a Experiment,
        points: &[usize],
        sampling: Option<&'a Sampling>,
    ) -> Self {
        let rows = points
            .iter()
            .copied()
            .cartesian_product(places(experiment, sampling.is_some()))
            .collect_vec();
        let mut sweep = Self { bench, experiment, sampling, jobs: Vec::new() };
        let job = |(point, (target, source))| {
            let mut job = Job {
                point,
                target,
                source,
                missing: Vec::new(),
                measured: None,
                outcome: OnceLock::new(),
            };
            // What can't be looked up will fail again when it is measured, and then say why.
            if sweep.look_up(&mut job).is_err() {
                job.missing = vec![Kind::Inputs, last_step(source)];
            }
            job
        };
        sweep.jobs = rows.into_par_iter().map(job).collect();
        sweep
    }

    fn point(&self, job: &Job) -> &'a Point {
        &self.experiment.points[job.point]
    }

    fn look_up(&self, job: &mut Job) -> Result<()> {
        let (Bench { cache, toolchain, .. }, point) = (self.bench, self.point(job));
        let settings = &point.settings;
        if point.conflict().is_some() {
            return Ok(());
        }
        let has_inputs = cache.has(Kind::Inputs, &self.bench.inputs_key(settings)?);
        let mut elf = None;
        if let Some(core) = job.target.core().filter(|_| has_inputs) {
            let source =
                self.bench.firmware_crate(settings, core, &self.bench.prepare(settings, "")?)?;
            elf = source.built(cache, toolchain).map(|path| files::read(&path)).transpose()?;
        }
        let key = match (job.source, self.sampling) {
            (Source::Host, _) => Some(self.bench.benchmark_key(settings)?),
            (Source::Board, Some(sampling)) => elf.as_deref().map(|elf| sampling.key(elf)),
            _ => elf.as_deref().map(emulation_key),
        };
        let last = last_step(job.source);
        job.measured = key.filter(|key| cache.has(last, key)).map(|key| (last, key));
        let steps = [
            (Kind::Inputs, !has_inputs),
            (Kind::Firmware, job.source == Source::Emulated && elf.is_none()),
            (last, job.measured.is_none()),
        ];
        job.missing =
            steps.into_iter().filter(|(_, is_missing)| *is_missing).map(|(kind, _)| kind).collect();
        Ok(())
    }

    /// A blank row for each that the experiment may ever get, and for those of this run how much
    /// the cache holds.
    pub fn outlook(&self, results: &Results) -> Vec<(Row, Option<Known>)> {
        let known = |job: &Job| match job.measured {
            Some(_) => Known::Result,
            None if job.missing.contains(&Kind::Inputs) || job.missing.is_empty() => Known::Nothing,
            None => Known::Inputs,
        };
        let jobs: HashMap<_, _> = self
            .jobs
            .iter()
            .map(|job| ((job.point, job.target.name(), job.source), known(job)))
            .collect();
        let row = |(point, (target, source)): (&Assessed, (Target, Source))| {
            let row = Row::new(point, (target.name(), source), Err(String::new()), None);
            (row, jobs.get(&(point.index, target.name(), source)).copied())
        };
        results.points.iter().cartesian_product(places(self.experiment, true)).map(row).collect()
    }

    /// Has the host and the board measure anew, as they vary from run to run.
    pub fn repeat(&mut self, is_dry: bool) -> Result<()> {
        for job in self.jobs.iter_mut().filter(|job| job.source != Source::Emulated) {
            if let Some((kind, key)) = job.measured.take() {
                job.missing.push(kind);
                if !is_dry {
                    self.bench.cache.forget(kind, &key)?;
                }
            }
        }
        Ok(())
    }

    /// Measures on so many threads, and adds the rows to `results`, which holds all points.
    pub fn measure(self, threads: usize, results: &mut Results) {
        let inputs = self.prepare(threads);
        let of = |source| self.jobs.iter().filter(move |job| job.source == source);
        let progress = |phase, source| {
            Progress::new(phase, of(source).filter(|job| !job.missing.is_empty()).count())
        };
        let finish = |job: &Job, progress: &Progress| {
            let inputs = inputs[job.point].get().expect("every job's point is prepared");
            job.outcome.get_or_init(|| self.outcome(job, inputs.as_ref().map_err(String::clone)?));
            if !job.missing.is_empty() {
                progress.step();
            }
        };

        let queues = of(Source::Emulated)
            .into_group_map_by(|job| job.target.name())
            .into_values()
            .collect_vec();
        let builds = self.jobs.iter().filter(|job| job.missing.contains(&Kind::Firmware)).count();
        let cores = queues.len().max(1);
        self.bench
            .toolchain
            .allow_workshops(threads.div_ceil(cores).min(builds / cores / BUILDS_PER_WORKSHOP));
        let emulation = progress("emulation", Source::Emulated);
        share(threads, queues, |job| self.busy(|| finish(job, &emulation)));

        for (phase, source) in [("board", Source::Board), ("host", Source::Host)] {
            let progress = progress(phase, source);
            of(source).for_each(|job| finish(job, &progress));
        }
        for Job { point, target, source, outcome, .. } in self.jobs {
            let outcome = outcome.into_inner().expect("every job is finished");
            let board = Some(&self.experiment.board);
            results.rows.push(Row::new(
                &results.points[point],
                (target.name(), source),
                outcome,
                board,
            ));
        }
    }

    /// Per point of the experiment, its inputs if it has a job.
    fn prepare(&self, threads: usize) -> Vec<OnceLock<Result<Prepared, String>>> {
        let inputs = self.experiment.points.iter().map(|_| OnceLock::new()).collect_vec();
        let is_new = |job: &Job| job.missing.contains(&Kind::Inputs);
        let points = self.jobs.iter().unique_by(|job| job.point).collect_vec();
        let progress = Progress::new("inputs", points.iter().filter(|job| is_new(job)).count());
        share(threads, vec![points], |job| {
            let point = self.point(job);
            self.busy(|| inputs[job.point].get_or_init(|| self.bench.inputs(point, &point.name)));
            if is_new(job) {
                progress.step();
            }
        });
        inputs
    }

    /// Does work that would disturb a benchmark, also one of another frisk on this machine.
    fn busy<T>(&self, work: impl FnOnce() -> T) -> T {
        // If the cache can't be written, the work fails and says so.
        let _busy = self.bench.cache.busy();
        work()
    }

    fn outcome(&self, job: &Job, inputs: &Prepared) -> Outcome {
        let Point { name, settings, .. } = self.point(job);
        let label = format!("{name} on {}", job.target.name());
        let outcome =
            match (job.target.core(), self.sampling.filter(|_| job.source == Source::Board)) {
                (Some(core), None) => self.bench.emulate(settings, core, inputs, &label),
                (Some(_), Some(_)) if self.never_ends(job) => Err(anyhow::anyhow!(
                    "not flashed: it does not end in the emulator, and would hang the board"
                )),
                (Some(core), Some(sampling)) => {
                    self.bench.on_board(settings, (core, sampling), inputs, &label)
                }
                (None, _) if job.missing.is_empty() => {
                    self.bench.benchmark(settings, inputs, &label)
                }
                (None, _) => (self.busy(|| self.bench.host_program(settings, &label)))
                    .and_then(|_| self.bench.benchmark(settings, inputs, &label)),
            };
        outcome.map_err(|error| failure(&label, &error))
    }

    /// Whether the emulator has given up on this job's firmware.
    fn never_ends(&self, job: &Job) -> bool {
        let given_up = Error::CycleLimit(Emulator::CYCLE_LIMIT).to_string();
        let mut twins =
            self.jobs.iter().filter(|own| (own.point, own.target) == (job.point, job.target));
        twins.any(|twin| matches!(twin.outcome.get(), Some(Err(reason)) if *reason == given_up))
    }
}

fn places(experiment: &Experiment, has_board: bool) -> Vec<(Target, Source)> {
    let places = experiment.targets.iter().flat_map(|&target| match target {
        Target::Host => [Some((target, Source::Host)), None],
        _ => [Some((target, Source::Emulated)), has_board.then_some((target, Source::Board))],
    });
    places.flatten().collect()
}

fn last_step(source: Source) -> Kind {
    match source {
        Source::Host => Kind::Benchmark,
        Source::Board => Kind::Board,
        _ => Kind::Emulation,
    }
}

/// Works through the queues. Each thread keeps to its own while that lasts, since the builds for
/// one core wait for each other.
fn share<T: Send>(threads: usize, queues: Vec<Vec<T>>, work: impl Fn(T) + Sync) {
    let queues = Mutex::new(queues.into_iter().map(VecDeque::from).collect_vec());
    let next = |own: usize| {
        let mut queues = queues.lock().unwrap_or_else(PoisonError::into_inner);
        let count = queues.len();
        (0..count).find_map(|turn| queues[(own + turn) % count].pop_front())
    };
    std::thread::scope(|scope| {
        for own in 0..threads {
            let (next, work) = (&next, &work);
            scope.spawn(move || std::iter::from_fn(|| next(own)).for_each(work));
        }
    });
}
