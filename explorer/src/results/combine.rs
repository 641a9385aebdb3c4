//! Results from several runs as one. No two measurements are ever pooled into a row.

use std::collections::{HashMap, HashSet};

use anyhow::{Result, ensure};
use itertools::Itertools;

use super::{Assessed, Results, Row, Source};
use crate::experiment::Target;
use crate::view::Seal;

impl Assessed {
    /// Results of format 2 and earlier have no hash.
    fn is_same(&self, other: &Self) -> bool {
        self.params == other.params
            && (self.hash.is_none() || other.hash.is_none() || self.hash == other.hash)
    }
}

impl Results {
    /// Takes over the `stored` rows that still belong to the experiment and that these don't
    /// replace. `self` must hold all of the experiment's points. Gives the number of rows dropped.
    pub fn keep(&mut self, stored: Self, targets: &[Target]) -> usize {
        let current: HashMap<_, _> =
            self.points.iter().map(|point| (&point.point, point)).collect();
        let is_current =
            |point: &&Assessed| current.get(&point.point).is_some_and(|own| own.is_same(point));
        let unchanged: HashSet<_> =
            stored.points.iter().filter(is_current).map(|point| &point.point).collect();
        let ours = stored.rows.into_iter().filter(|row| row.source != Source::Published);
        let (kept, dropped): (Vec<_>, Vec<_>) = ours.partition(|row| {
            unchanged.contains(&row.point)
                && targets.iter().any(|target| target.name() == row.target)
        });
        // A failure says nothing against what this very build measured: the disk may have been full.
        let builder = self.provenance.builder();
        let stands = |row: &Row| row.artifacts.as_ref().is_some_and(|own| own.built_by == builder);
        let standing: HashSet<_> = kept.iter().filter(|row| stands(row)).map(Row::place).collect();
        self.rows.retain(|row| row.is_ok() || !standing.contains(&row.place()));

        // A row that names no machine, or only its processor as format 2 did, may be of this one.
        let places: HashSet<_> = self.rows.iter().map(Row::place).collect();
        let identities: HashSet<_> = self.rows.iter().map(Row::identity).collect();
        let is_replaced = |row: &Row| {
            let is_vague = row.machine.is_empty() || row.machine == stored.provenance.host_cpu;
            identities.contains(&row.identity()) || is_vague && places.contains(&row.place())
        };
        let kept: Vec<_> = kept.into_iter().filter(|row| !is_replaced(row)).collect();
        self.rows.extend(kept);

        // Another shard may have sealed its points since this run began.
        let sealed: HashSet<_> =
            self.seals.iter().map(|own| (own.prediction.clone(), own.point.clone())).collect();
        let is_kept = |own: &Seal| {
            unchanged.contains(&own.point)
                && !sealed.contains(&(own.prediction.clone(), own.point.clone()))
        };
        if stored.declared.predictions == self.declared.predictions {
            self.seals.extend(stored.seals.into_iter().filter(is_kept));
        }
        dropped.len()
    }

    /// Adds the rows of another run of the same experiment. Of two rows for one place, a measured
    /// one stays, or else the first. Gives the number of measured rows that were left out.
    pub fn merge(&mut self, other: Self) -> Result<usize> {
        ensure!(
            self.name == other.name,
            "it is of the experiment `{}`, not `{}`",
            other.name,
            self.name
        );
        ensure!(
            self.declared.predictions == other.declared.predictions,
            "its predictions differ; run both from one experiment file, which measures nothing again"
        );
        let known: HashMap<_, _> = self.points.iter().map(|point| (&point.point, point)).collect();
        let (shared, new): (Vec<_>, Vec<_>) =
            other.points.into_iter().partition(|point| known.contains_key(&point.point));
        if let Some(point) = shared.iter().find(|point| !known[&point.point].is_same(point)) {
            anyhow::bail!(
                "its point `{}` has other settings; run both from one experiment file",
                point.point
            );
        }
        self.points.extend(new);

        let places: HashMap<_, _> = self.rows.iter().map(Row::identity).zip(0..).collect();
        let twins = other.rows.iter().map(|row| places.get(&row.identity()).copied()).collect_vec();
        let mut left_out = 0;
        for (row, twin) in other.rows.into_iter().zip(twins) {
            match twin.map(|at: usize| &mut self.rows[at]) {
                None => self.rows.push(row),
                Some(twin) if !twin.is_ok() => *twin = row,
                Some(twin) if row.is_ok() && twin.figures != row.figures => {
                    ensure!(
                        row.source != Source::Emulated,
                        "its `{}` on {} has other emulated figures; use one frisk and one toolchain for all",
                        row.point,
                        row.target
                    );
                    left_out += 1;
                }
                Some(_) => {}
            }
        }
        // A host or a board that failed left no name, so its row has no twin.
        let measured: HashSet<_> =
            self.rows.iter().filter(|row| row.is_ok()).map(Row::place).collect();
        self.rows.retain(|row| row.is_ok() || !measured.contains(&row.place()));

        // A prediction is as late as anybody has seen it to be.
        let seals = self
            .seals
            .drain(..)
            .chain(other.seals)
            .sorted_by_key(|own| std::cmp::Reverse(own.timing));
        self.seals = seals.unique_by(|own| (own.prediction.clone(), own.point.clone())).collect();
        let publications =
            self.provenance.publications.drain(..).chain(other.provenance.publications);
        self.provenance.publications = publications.unique().collect();
        Ok(left_out)
    }

    /// Puts points and rows in the experiment's order, and drops the points that have no rows.
    pub fn tidy(&mut self) {
        let measured: HashSet<_> = self.rows.iter().map(|row| &row.point).collect();
        self.points.retain(|point| measured.contains(&point.point));
        self.points.sort_by_key(|point| point.index);
        let order: HashMap<_, _> = self.points.iter().map(|point| &point.point).zip(0..).collect();
        self.seals.retain(|seal| order.contains_key(&seal.point));
        self.seals.sort_by_cached_key(|seal| (order[&seal.point], seal.prediction.clone()));
        self.rows.sort_by_cached_key(|row| {
            let target = Target::ALL.iter().position(|target| target.name() == row.target);
            (
                order[&row.point],
                row.source,
                target.filter(|_| row.source != Source::Published),
                row.machine.clone(),
            )
        });
    }
}
