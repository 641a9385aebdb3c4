//! `[[table]]`, worked out.

use std::collections::HashSet;

use itertools::Itertools;
use serde::{Deserialize, Serialize};

use super::grid::Grid;
use super::{Quantity, View, is_figure};
use crate::files;
use crate::report::tables::Captioned;
use crate::results::Results;
use crate::table::{Column, Table, figure};

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Tabulation {
    pub columns: Vec<Quantity>,
    /// The keys whose values each get the figures' columns.
    pub pivot: Vec<String>,
}

impl View<Tabulation> {
    pub fn tabulate(&self, results: &Results) -> Captioned {
        let (figures, labels): (Vec<_>, Vec<_>) =
            self.body.columns.iter().partition(|own| is_figure(&own.key));
        let keys = labels.iter().map(|own| own.key.clone()).collect_vec();
        let keys = if keys.is_empty() { vec!["point".to_owned()] } else { keys };
        let mut grid = Grid::new(self, results, (keys, &self.body.pivot), &figures);

        let mut columns = Vec::new();
        for (at, key) in grid.keys.iter().enumerate() {
            let title = labels.get(at).map_or_else(|| Quantity::of(key).title(), |own| own.title());
            let column =
                Column::text(key, &title, grid.lines.iter().map(|line| self.shown(&line[at])));
            let numeric = column.cells.iter().all(|cell| cell.parse::<u32>().is_ok());
            columns.push(Column { numeric, ..column });
        }
        // A pivot's columns stand together under each of its values, where the first of them is.
        let groups = grid
            .series
            .iter()
            .map(|own| own.pivoted.clone())
            .filter(|own| !own.is_empty())
            .unique()
            .collect_vec();
        let first = grid.series.iter().position(|own| !own.pivoted.is_empty()).unwrap_or(0);
        grid.series[first..].sort_by_key(|own| {
            groups.iter().position(|group| *group == own.pivoted).unwrap_or(usize::MAX)
        });
        let mut taken = HashSet::<_>::from_iter(grid.keys);
        for series in grid.series {
            let title = series.quantity.title();
            let stem =
                files::slug(&format!("{} {title}", series.pivoted.join(" "))).replace('-', "_");
            let key = files::unused(&stem, '_', &mut taken);
            let group = series.pivoted.iter().map(|value| self.shown(value)).join(", ");
            columns.push(
                figure(&key, &title, series.values, series.quantity.decimals()).under(&group),
            );
        }
        Captioned { name: self.name.clone(), caption: grid.caption, table: Table(columns) }
    }
}
