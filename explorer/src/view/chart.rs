//! `[[plot]]`, worked out into the data that `plot.typ` draws.

use itertools::Itertools;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::grid::{Grid, Series, in_order};
use super::{Quantity, View};
use crate::report::plots::{Drawing, Marks, thinned};
use crate::results::Results;

/// More would not be readable.
const MOST_SERIES: usize = 8;
const MOST_BARS: usize = 48;
const MOST_CELLS_ACROSS: usize = 32;
const MOST_PANELS: usize = 6;
const MOST_NAMED: usize = 12;

#[derive(Clone, PartialEq, Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "kebab-case")]
pub enum Shape {
    Line {
        x: Quantity,
        y: Quantity,
    },
    Bar {
        x: Vec<String>,
        y: Quantity,
    },
    HeatMap {
        x: Quantity,
        y: Quantity,
        value: Quantity,
    },
    /// More of `x` is better, and less of each `y`.
    Pareto {
        x: Quantity,
        y: Vec<Quantity>,
    },
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Chart {
    pub shape: Shape,
    /// The keys whose values each get a colour, or in a heat map a panel.
    pub series: Vec<String>,
    /// Whether x and y are logarithmic.
    pub log: [bool; 2],
}

/// The lines of a grid that have the same values of its later keys, under the name of those.
type Groups = Vec<(String, Vec<usize>)>;

fn at_most(count: usize, most: usize, what: &str) -> Result<(), String> {
    match count {
        0 => Err("no row has its figures".to_owned()),
        _ if count > most => {
            Err(format!("it would have {count} {what}; narrow its `where` to at most {most}"))
        }
        _ => Ok(()),
    }
}

/// The indices of the marks that no other beats in both ways, by rising x.
fn front(marks: &[[f64; 2]]) -> Vec<usize> {
    let best_first = |&a: &usize, &b: &usize| {
        marks[b][0].total_cmp(&marks[a][0]).then(marks[a][1].total_cmp(&marks[b][1]))
    };
    let mut front: Vec<usize> = Vec::new();
    for mark in (0..marks.len()).sorted_by(best_first) {
        if front
            .last()
            .is_none_or(|&last| marks[mark][1] < marks[last][1] || marks[mark] == marks[last])
        {
            front.push(mark);
        }
    }
    front.reverse();
    front
}

impl View<Chart> {
    /// The drawing, or why there is none.
    pub fn draw(&self, results: &Results) -> Result<Drawing, String> {
        let (mut keys, quantities) = match &self.body.shape {
            Shape::Line { x, y } => (vec![x.key.clone()], vec![y]),
            Shape::Bar { x, y } => (x.clone(), vec![y]),
            Shape::HeatMap { x, y, value } => (vec![x.key.clone(), y.key.clone()], vec![value]),
            Shape::Pareto { x, y } => {
                (vec!["point".to_owned()], [x].into_iter().chain(y).collect())
            }
        };
        keys.extend(self.body.series.iter().cloned());
        let grid = Grid::new(self, results, (keys, &[]), &quantities);
        let data = match &self.body.shape {
            Shape::Line { x, y } => self.lines(&grid, x, y),
            Shape::Bar { x, y } => self.bars(&grid, x.len(), y),
            Shape::HeatMap { x, y, value } => self.heat_map(&grid, [x, y, value]),
            Shape::Pareto { x, .. } => self.pareto(&grid, x),
        }?;
        Ok(Drawing { name: self.name.clone(), caption: grid.caption, data })
    }

    /// Joins values, each after its key where it would say nothing alone.
    fn label(&self, keys: &[String], values: &[String]) -> String {
        let part = |(key, value): (&String, &String)| match value.parse::<f64>().is_ok()
            || value.parse::<bool>().is_ok()
        {
            true => self.shown(&format!("{key}={value}")),
            false => self.shown(value),
        };
        self.shown(
            &keys
                .iter()
                .zip(values)
                .filter(|(_, value)| !value.is_empty())
                .map(part)
                .dedup()
                .join(", "),
        )
    }

    fn groups(&self, grid: &Grid<'_>, from: usize) -> Groups {
        let groups =
            in_order(grid.lines.iter().enumerate().map(|(at, line)| (line[from..].to_vec(), at)));
        groups
            .into_iter()
            .map(|(values, lines)| (self.label(&grid.keys[from..], &values), lines))
            .collect()
    }

    /// A logarithmic axis has no place for 0 or less.
    fn placed(&self, mark: [Option<f64>; 2]) -> Option<[f64; 2]> {
        let fits = |axis: usize| mark[axis].filter(|&value| value > 0.0 || !self.body.log[axis]);
        Some([fits(0)?, fits(1)?])
    }

    fn lines(&self, grid: &Grid<'_>, x: &Quantity, y: &Quantity) -> Result<Value, String> {
        let groups = self.groups(grid, 1);
        at_most(groups.len(), MOST_SERIES, "lines")?;
        let mut series = Vec::new();
        for (name, lines) in groups {
            let mark = |&line: &usize| {
                self.placed([grid.lines[line][0].parse().ok(), grid.series[0].values[line]])
            };
            let marks =
                lines.iter().filter_map(mark).sorted_by(|a, b| a[0].total_cmp(&b[0])).collect_vec();
            if marks.is_empty() {
                return Err(format!("`{}` gives no numbers for its axis; use a bar plot", x.key));
            }
            series.push(Marks {
                name,
                marks: thinned(marks.clone()),
                line: marks,
                ..Marks::default()
            });
        }
        let panel = json!({ "x": x.title(), "y": y.title(), "series": series });
        Ok(json!({ "kind": "xy", "log": self.body.log, "panels": [panel], "key": [] }))
    }

    fn bars(&self, grid: &Grid<'_>, label_keys: usize, y: &Quantity) -> Result<Value, String> {
        let asked = label_keys + self.body.series.len();
        // What else tells lines apart goes into their labels.
        let outside = |all: &[String]| [&all[..label_keys], &all[asked..]].concat();
        let label = |line: &[String]| self.label(&outside(&grid.keys), &outside(line));
        let labels = grid.lines.iter().map(|line| label(line)).unique().collect_vec();
        let groups = in_order(
            grid.lines.iter().enumerate().map(|(at, line)| (line[label_keys..asked].to_vec(), at)),
        );
        at_most(groups.len(), MOST_SERIES, "series")?;
        at_most(labels.len() * groups.len(), MOST_BARS, "bars")?;
        let series = groups.iter().map(|(values, lines)| {
            let name = self.label(&self.body.series, values);
            let line = |own: &String| lines.iter().find(|&&line| label(&grid.lines[line]) == *own);
            let values = labels.iter().map(|own| grid.series[0].values[*line(own)?]);
            json!({ "name": name, "values": values.collect_vec() })
        });
        Ok(json!({
            "kind": "bars", "labels": labels, "series": series.collect_vec(),
            "axis": y.title(), "decimals": y.decimals(),
        }))
    }

    fn heat_map(&self, grid: &Grid<'_>, [x, y, value]: [&Quantity; 3]) -> Result<Value, String> {
        let groups = self.groups(grid, 2);
        at_most(groups.len(), MOST_PANELS, "panels")?;
        let [xs, ys] = [0, 1].map(|axis| {
            let values = grid.lines.iter().map(|line| &line[axis]).unique();
            values.sorted_by_key(|value| value.parse::<u64>().ok()).collect_vec()
        });
        at_most(xs.len().max(ys.len()), MOST_CELLS_ACROSS, "cells along one side")?;
        let panels = groups.iter().map(|(title, lines)| {
            let cell = |x: &String, y: &String| {
                grid.series[0].values[*lines
                    .iter()
                    .find(|&&line| (&grid.lines[line][0], &grid.lines[line][1]) == (x, y))?]
            };
            let cells =
                ys.iter().map(|y| xs.iter().map(|x| cell(x, y)).collect_vec()).collect_vec();
            json!({ "title": title, "cells": cells })
        });
        let [xs, ys] =
            [&xs, &ys].map(|values| values.iter().map(|value| self.shown(value)).collect_vec());
        Ok(json!({
            "kind": "heat-map", "x": x.title(), "y": y.title(), "xs": xs, "ys": ys,
            "axis": value.title(), "decimals": value.decimals(), "panels": panels.collect_vec(),
        }))
    }

    fn pareto(&self, grid: &Grid<'_>, x: &Quantity) -> Result<Value, String> {
        let Some((across, ups)) =
            grid.series.split_first().filter(|(first, _)| std::ptr::eq(first.quantity, x))
        else {
            return Err(format!("no row has `{}`", x.key));
        };
        let mark = |line: usize, up: &Series<'_>| {
            Some((line, self.placed([across.values[line], up.values[line]])?))
        };
        let mut groups = self.groups(grid, 1);
        let has_marks = |lines: &[usize], up| lines.iter().any(|&line| mark(line, up).is_some());
        let ups =
            ups.iter().filter(|up| groups.iter().any(|own| has_marks(&own.1, up))).collect_vec();
        // The host has bits and a proof, and would otherwise be a series with nothing else.
        let is_any_measured = ups.iter().any(|up| !up.quantity.is_of_the_point());
        let telling = ups.iter().filter(|up| up.quantity.is_of_the_point() != is_any_measured);
        groups.retain(|(_, lines)| telling.clone().any(|up| has_marks(lines, up)));
        at_most(groups.len(), MOST_SERIES, "series")?;

        let fronts = ups.iter().map(|up| {
            let of_group = |(_, lines): &(String, Vec<usize>)| {
                let (lines, marks): (Vec<_>, Vec<_>) =
                    lines.iter().filter_map(|&line| mark(line, up)).unzip();
                (front(&marks).into_iter().map(|at| (lines[at], marks[at])).collect_vec(), marks)
            };
            groups.iter().map(of_group).collect_vec()
        });
        let fronts = fronts.collect_vec();
        let on_a_front =
            fronts.iter().flatten().flat_map(|(front, _)| front).map(|own| own.0).sorted();
        let mut named = on_a_front.map(|line| &grid.lines[line][0]).unique().collect_vec();
        named.truncate(if named.len() > MOST_NAMED { 0 } else { MOST_NAMED });
        let note = |&(line, [x, y]): &(usize, [f64; 2])| {
            Some((x, y, named.iter().position(|own| **own == grid.lines[line][0])? + 1))
        };
        let panels = ups.iter().zip(&fronts).map(|(up, fronts)| {
            let series = groups.iter().zip(fronts).map(|((name, _), (front, all))| {
                let marks = thinned(front.iter().map(|own| own.1).collect());
                // Between two marks, the better one is needed.
                let steps = marks.iter().tuple_windows().flat_map(|(a, b)| [*a, [a[0], b[1]], *b]);
                let (line, notes) = (steps.collect(), front.iter().filter_map(note).collect());
                Marks { name: name.clone(), line, marks, faint: thinned(all.clone()), notes }
            });
            json!({ "x": x.title(), "y": up.quantity.title(), "series": series.collect_vec() })
        });
        let (panels, key) = (panels.collect_vec(), named.iter().map(|name| self.shown(name)));
        Ok(
            json!({ "kind": "xy", "log": self.body.log, "panels": panels, "key": key.collect_vec() }),
        )
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_front_is_what_nothing_beats() {
        // A small grid, so that many marks tie in one way or both.
        let marks = (0..60_u32)
            .map(|at| [at * 7 % 11, at * at % 13 + at * 7 % 11].map(f64::from))
            .collect_vec();
        let beats = |a: &[f64; 2], b: &[f64; 2]| a != b && a[0] >= b[0] && a[1] <= b[1];
        let unbeaten =
            (0..60).filter(|&at| !marks.iter().any(|other| beats(other, &marks[at]))).collect_vec();
        assert!(unbeaten.len() > 2);
        assert_eq!(front(&marks).into_iter().sorted().collect_vec(), unbeaten);
    }
}
