//! The report's tables. Each says of every Semaphore point whether its proofs reveal the witness.

use frisk_security::Model;
use itertools::Itertools;

use super::figures::Figures;
use crate::experiment::Target;
use crate::results::{Assessed, Provenance, Results};
use crate::table::{Column, Table, figure, heading};

pub struct Captioned {
    pub name: String,
    pub caption: String,
    pub table: Table,
}

/// `columns`, after the name and the witness mark of each row's point.
pub fn with_points<'a>(
    points: impl IntoIterator<Item = &'a Assessed> + Clone,
    columns: Vec<Column>,
) -> Table {
    let mut all =
        vec![Column::text("point", "Point", points.clone().into_iter().map(|point| &point.point))];
    if points.clone().into_iter().any(|point| point.hides_witness().is_some()) {
        all.push(Column::text("witness", "Witness", points.into_iter().map(Assessed::witness)));
    }
    all.extend(columns);
    Table(all)
}

/// The reason beside each impossible point, if there is one.
pub fn status(points: &[Assessed]) -> Option<Column> {
    let statuses = points.iter().map(|point| &point.status);
    statuses
        .clone()
        .any(|status| status != "ok")
        .then(|| Column::text("status", "Status", statuses))
}

/// The parameters that differ between points, and the rest as text.
pub fn parameters(points: &[&Assessed]) -> (Table, String) {
    let (mut columns, mut shared) = (Vec::new(), Vec::new());
    // A workload decides which keys a point has.
    let kinds = points.iter().unique_by(|point| point.params.workload());
    for key in
        &kinds.flat_map(|point| point.params.columns()).map(|(key, _)| key).unique().collect_vec()
    {
        let values = points.iter().map(|point| point.params.get(key)).collect_vec();
        let values = values.iter().map(Option::as_ref);
        match values.clone().flatten().all_equal_value() {
            Ok(value) => shared.push(format!("{key}\u{a0}=\u{a0}{value}")),
            // The witness column says as much.
            _ if key == "zero_knowledge" => {}
            _ => {
                let (group, title) = key.split_once('.').unwrap_or(("", key));
                let numeric = values.clone().flatten().all(|value| value.parse::<f64>().is_ok());
                let column = Column::numbers(key, &heading(title), values);
                columns.push(Column { numeric, ..column.under(&heading(group)) });
            }
        }
    }
    let shape = |key, title, of: fn(&frisk_security::Air) -> u64| {
        Column::numbers(key, title, points.iter().map(|point| point.air.as_ref().map(of)))
            .under("Trace")
    };
    columns.extend([
        shape("rows", "Rows", |air| air.rows.get()),
        shape("columns", "Columns", |air| air.columns as u64),
        shape("constraints", "Constraints", |air| air.constraints as u64),
    ]);
    (with_points(points.iter().copied(), columns).without_empty_columns(), shared.join(", "))
}

/// Bits under each of `models`, and the term that binds the conjectured ones.
pub fn security(points: &[Assessed], models: &[Model]) -> Table {
    let points: Vec<_> = points.iter().filter(|point| point.hides_witness().is_some()).collect();
    let bounds = |model| {
        points.iter().map(move |point| point.security.as_ref().map(|report| report.bound(model)))
    };
    let mut columns = Vec::new();
    for &model in models {
        let title = match model {
            Model::UniqueDecoding => "Unique (Plonky3)".to_owned(),
            Model::Johnson => "Johnson (Plonky3)".to_owned(),
            Model::SoundcalcUdr => "Unique (soundcalc)".to_owned(),
            Model::SoundcalcJbr => "Johnson (soundcalc)".to_owned(),
            Model::Quantum => "Quantum (estimate)".to_owned(),
            _ => heading(model.name()),
        };
        let bits = bounds(model).map(|bound| bound.map(|bound| bound.bits));
        columns.push(Column::numbers(model.name(), &title, bits).under("Bits of security"));
    }
    let binding =
        bounds(Model::Conjectured).map(|bound| bound.map_or("", |bound| bound.binding.name()));
    columns.push(Column::text("bound_by", "Bound by (conjectured)", binding));
    with_points(points.iter().copied(), columns)
}

/// A row per leg of each point that has several.
pub(super) fn legs(points: &[Assessed]) -> Table {
    let mut rows = Vec::new();
    for point in points {
        for report in point.security.iter().filter(|report| report.legs.len() > 1) {
            rows.extend(
                report
                    .legs
                    .iter()
                    .map(|leg| (point, leg, report.without(leg.hash, Model::Conjectured))),
            );
        }
    }
    let falls = "If its hash falls";
    let columns = vec![
        Column::text("leg", "Leg", rows.iter().map(|(_, leg, _)| leg.hash)),
        Column::numbers(
            "alone",
            "Alone",
            rows.iter().map(|(_, leg, _)| Some(leg.bound(Model::Conjectured).bits)),
        ),
        Column::numbers("other_legs", "Other legs", rows.iter().map(|(.., left)| Some(left.proof)))
            .under(falls),
        Column::numbers("system", "System", rows.iter().map(|(.., left)| Some(left.system)))
            .under(falls),
    ];
    with_points(rows.iter().map(|(point, ..)| *point), columns).without_empty_columns()
}

pub(super) fn cost(results: &Results, figures: &Figures<'_>) -> Table {
    let bits = results
        .points
        .iter()
        .map(|point| point.security.as_ref().map(|report| report.bound(Model::Conjectured).bits));
    let shows_cores = results.points.iter().any(|own| own.params.has_two_cores());
    let mut columns = vec![
        Column::numbers("conjectured_bits", "Bits (conj.)", bits),
        Column::numbers(
            "cores",
            "Cores",
            results
                .points
                .iter()
                .map(|point| shows_cores.then(|| 1 + u8::from(point.params.has_two_cores()))),
        ),
        figure("proof_kb", "Proof (KB)", figures.proof_kb(), 1),
    ];
    let has_several = figures.hosts().count() > 1;
    for (number, machine) in (1..).zip(figures.hosts()) {
        let (key, group) = match has_several {
            true => (format!("host_{number}"), format!("Host {machine}")),
            false => ("host".to_owned(), "Host".to_owned()),
        };
        let times = |column| figures.on((Target::Host, machine), column, 1.0);
        columns.extend([
            figure(&format!("{key}_prove_ms"), "Prove (ms)", times("prove_ms"), 0).under(&group),
            figure(&format!("{key}_verify_ms"), "Time (ms)", times("ms"), 2).under(&group),
        ]);
    }
    for (core, group) in figures.cores() {
        for (column, key, title, unit) in [
            ("cycles", "mcycles", "Cycles (M)", 1e6),
            ("ms", "ms", "Time (ms)", 1.0),
            ("energy_estimate_mj", "energy_estimate_mj", "Energy (mJ, est.)", 1.0),
        ] {
            let key = format!("{}_emulated_{key}", core.name());
            columns.push(figure(&key, title, figures.get(core, column, unit), 1).under(group));
        }
    }
    with_points(&results.points, columns).without_empty_columns()
}

pub(super) fn memory(results: &Results, figures: &Figures<'_>) -> Table {
    let mut columns = Vec::new();
    for (core, group) in figures.cores() {
        for (column, title) in
            [("stack", "Stack"), ("ram", "RAM"), ("sram_code", "Hot code"), ("flash", "Flash")]
        {
            let values = figures.get(core, &format!("{column}_bytes"), 1e3);
            let key = format!("{}_emulated_{column}_kb", core.name());
            columns.push(figure(&key, &format!("{title} (KB)"), values, 1).under(group));
        }
    }
    with_points(&results.points, columns).without_empty_columns()
}

pub(super) fn failures(results: &Results) -> Table {
    let rows = &results.rows;
    let failed: Vec<_> = rows.iter().filter(|row| !row.is_ok()).collect();
    let columns = vec![
        Column::text("target", "Target", failed.iter().map(|row| row.target.as_str())),
        Column::text("source", "Source", failed.iter().map(|row| row.source.name())),
        Column::text("status", "Reason", failed.iter().map(|row| row.status.as_str())),
    ];
    with_points(results.points_of(failed.iter().copied()), columns).without_empty_columns()
}

pub fn error_sentence(provenance: &Provenance) -> String {
    match provenance.emulator_error {
        Some(error) => format!("Emulated cycles are off from silicon by {error}."),
        None => "Emulated cycles are from a timing model that was not calibrated.".to_owned(),
    }
}

/// What goes with every emulated cycle count. Empty if there is none.
pub fn error_note(results: &Results, figures: &Figures<'_>) -> String {
    figures.cores().next().map(|_| error_sentence(&results.provenance)).unwrap_or_default()
}
