//! Results from several runs as one. No two measurements are ever pooled into a row.

use std::collections::{HashMap, HashSet};

use super::{Assessed, Results, Row, Source};
use crate::experiment::Target;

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
        let place = |row: &Row| (row.point.clone(), row.target.clone(), row.source);
        let standing: HashSet<_> = kept.iter().filter(|row| stands(row)).map(place).collect();
        self.rows.retain(|row| row.is_ok() || !standing.contains(&place(row)));

        // A row that names no machine, or only its processor as format 2 did, may be of this one.
        let places: HashSet<_> = self.rows.iter().map(place).collect();
        let identities: HashSet<_> = self.rows.iter().map(Row::identity).collect();
        let is_replaced = |row: &Row| {
            let is_vague = row.machine.is_empty() || row.machine == stored.provenance.host_cpu;
            identities.contains(&row.identity()) || is_vague && places.contains(&place(row))
        };
        let kept: Vec<_> = kept.into_iter().filter(|row| !is_replaced(row)).collect();
        self.rows.extend(kept);
        dropped.len()
    }

    /// Puts points and rows in the experiment's order, and drops the points that have no rows.
    pub fn tidy(&mut self) {
        let measured: HashSet<_> = self.rows.iter().map(|row| &row.point).collect();
        self.points.retain(|point| measured.contains(&point.point));
        self.points.sort_by_key(|point| point.index);
        let order: HashMap<_, _> = self.points.iter().map(|point| &point.point).zip(0..).collect();
        self.rows.retain(|row| order.contains_key(&row.point));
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
