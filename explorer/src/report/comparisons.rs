//! Tables that set figures against each other: across workloads and sources, against silicon, and
//! against the emulator's error.

use itertools::Itertools;

use super::figures::Figures;
use super::tables::with_points;
use crate::calibration::{ErrorBar, Pair};
use crate::results::{Results, Row, Source};
use crate::table::{Column, Table, figure};

/// `columns`, after the point of each row.
fn table(results: &Results, rows: &[&Row], columns: Vec<Column>) -> Table {
    with_points(results.points_of(rows.iter().copied()), columns).without_empty_columns()
}

fn scaled(rows: &[&Row], column: &str, unit: f64) -> Vec<Option<f64>> {
    rows.iter().map(|row| Some(row.number(column)? / unit)).collect()
}

fn core(target: &str) -> &str {
    match target {
        "m33" => "M33",
        "hazard3" => "Hazard3",
        _ => target,
    }
}

/// A row per point and core, with the published figures for that point below them. Empty unless
/// there is another workload or another source to compare with.
pub fn overview(results: &Results) -> Table {
    let all = &results.rows;
    let is_worthwhile = all.iter().any(|row| row.source == Source::Published)
        || results.points.iter().any(|point| point.hides_witness().is_none());
    let rows: Vec<_> =
        all.iter().filter(|row| is_worthwhile && row.source != Source::Host).collect();
    let source = |row: &&Row| match row.publication.as_str() {
        "" => row.source.name().to_owned(),
        // A source's runs on one target differ by their last word: the implementation.
        name => match row.run.rsplit_once(' ') {
            Some((_, implementation)) => format!("{name}, {implementation}"),
            None => name.to_owned(),
        },
    };
    let chip = |row: &&Row| match row.target.as_str() {
        target @ ("m33" | "hazard3") => format!("{} {}", row.chip, core(target)),
        _ => row.chip.clone(),
    };
    let columns = vec![
        Column::text("source", "Source", rows.iter().map(source)),
        Column::text("chip", "Chip", rows.iter().map(chip)),
        figure("mcycles", "Cycles (M)", scaled(&rows, "cycles", 1e6), 2),
        figure("ms", "Time (ms)", scaled(&rows, "ms", 1.0), 1),
        figure("ram_kb", "RAM (KB)", scaled(&rows, "ram_bytes", 1e3), 1),
        figure("flash_kb", "Flash (KB)", scaled(&rows, "flash_bytes", 1e3), 1),
        figure("proof_kb", "Proof (KB)", scaled(&rows, "proof_bytes", 1e3), 2),
        figure(
            "energy_estimate_mj",
            "Energy (mJ, est.)",
            scaled(&rows, "energy_estimate_mj", 1.0),
            2,
        ),
    ];
    table(results, &rows, columns)
}

pub fn calibration(results: &Results, pairs: &[Pair<'_>]) -> Table {
    let rows: Vec<_> = pairs.iter().map(|pair| pair.published).collect();
    let millions = |of: fn(&Pair<'_>) -> f64| pairs.iter().map(|own| Some(of(own) / 1e6)).collect();
    let errors = pairs.iter().map(|pair| Some(format!("{:.1}", pair.error_percent())));
    let columns = vec![
        Column::text("target", "Core", rows.iter().map(|row| core(&row.target))),
        Column::text("run", "Published run", rows.iter().map(|row| row.run.as_str())),
        Column::text("role", "Role", rows.iter().map(|row| row.calibration.as_str())),
        figure("published_mcycles", "Published", millions(|own| own.silicon), 2)
            .under("Cycles (M)"),
        figure("emulated_mcycles", "Emulated", millions(|own| own.emulated), 2).under("Cycles (M)"),
        Column::numbers("error_percent", "Error (%)", errors),
    ];
    table(results, &rows, columns)
}

/// The rows whose cycles vary from case to case.
pub fn distribution(results: &Results) -> Table {
    let all = &results.rows;
    let rows: Vec<_> = all.iter().filter(|row| row.case_cycles().is_some()).collect();
    let cases = rows.iter().map(|row| row.case_cycles().map(|cases| cases.len()));
    let group = "Emulated cycles";
    let columns = vec![
        Column::text("target", "Core", rows.iter().map(|row| core(&row.target))),
        Column::numbers("cases", "Cases", cases),
        figure("mean_mcycles", "Mean (M)", scaled(&rows, "cycles", 1e6), 2).under(group),
        figure("cv_percent", "CV (%)", scaled(&rows, "cycles_cv", 0.01), 1).under(group),
        figure("p99_mcycles", "99th percentile (M)", scaled(&rows, "cycles_p99", 1e6), 2)
            .under(group),
    ];
    table(results, &rows, columns)
}

/// The name, the message and the cycles of each rejection that the workload has a name for.
fn rejected(row: &Row) -> impl Iterator<Item = (&str, &str, f64)> {
    row.samples.iter().filter_map(|sample| {
        Some((sample.fault.as_deref()?, sample.rejection.as_deref()?, sample.cycles? as f64))
    })
}

/// Each row of a board beside the emulator's figure for the same firmware.
pub fn board(results: &Results) -> Table {
    let (rows, emulated) =
        (results.from(Source::Board).filter(|row| row.is_ok()).collect_vec(), results.emulated());
    let elf = |row: &Row| row.artifacts.as_ref()?.elf_sha256.clone();
    let twin = |row: &&Row| {
        emulated
            .get(&(&row.point, &row.target))
            .filter(|twin| elf(twin) == elf(row))?
            .number("cycles")
    };
    let error = |row: &&Row| Some((twin(row)? / row.number("cycles")? - 1.0) * 100.0);
    let group = "Board: cycles (M)";
    let columns = vec![
        Column::text("target", "Core", rows.iter().map(|row| core(&row.target))),
        Column::text("machine", "Board", rows.iter().map(|row| &row.machine)),
        figure("samples", "Samples", scaled(&rows, "samples", 1.0), 0),
        figure("board_mcycles", "Median", scaled(&rows, "cycles", 1e6), 3).under(group),
        figure("board_min_mcycles", "Least", scaled(&rows, "cycles_min", 1e6), 3).under(group),
        figure("board_max_mcycles", "Most", scaled(&rows, "cycles_max", 1e6), 3).under(group),
        figure(
            "emulated_mcycles",
            "Cycles (M)",
            rows.iter().map(|row| Some(twin(row)? / 1e6)).collect(),
            3,
        )
        .under("Emulated"),
        figure("error_percent", "Error (%)", rows.iter().map(error).collect(), 1).under("Emulated"),
    ];
    table(results, &rows, columns)
}

/// A row per corrupted part, then the worst of them and the honest input, with a column per core.
pub fn rejections(results: &Results, figures: &Figures<'_>) -> Table {
    let (emulated, mut lines) = (results.emulated(), Vec::new());
    let cores = figures.cores().map(|(core, _)| core.name().to_owned()).collect_vec();
    for point in &results.points {
        let rows =
            cores.iter().map(|core| emulated.get(&(&point.point, core)).copied()).collect_vec();
        let per_core = |cycles: &dyn Fn(&Row) -> Option<f64>| {
            rows.iter().map(|&row| cycles(row?)).collect_vec()
        };
        let faults = rows
            .iter()
            .flatten()
            .flat_map(|row| rejected(row))
            .unique_by(|own| own.0)
            .collect_vec();
        for &(fault, reason, _) in &faults {
            // Semaphore's messages start with the leg and the stage.
            let stage = reason.split(": ").next().unwrap_or_default();
            lines.push((
                point,
                fault,
                stage,
                per_core(&|row| Some(rejected(row).find(|own| own.0 == fault)?.2)),
            ));
        }
        if !faults.is_empty() {
            lines.extend([
                (
                    point,
                    "worst of these",
                    "",
                    per_core(&|row| rejected(row).map(|own| own.2).reduce(f64::max)),
                ),
                (point, "nothing", "", per_core(&|row| row.number("cycles"))),
            ]);
        }
    }
    let mut columns = vec![
        Column::text("corrupted", "Corrupted", lines.iter().map(|line| line.1)),
        Column::text("rejected_by", "Rejected by", lines.iter().map(|line| line.2)),
    ];
    for (at, (target, _)) in figures.cores().enumerate() {
        let values = lines.iter().map(|line| Some(line.3[at]? / 1e6)).collect();
        let key = format!("{}_emulated_mcycles", target.name());
        columns.push(figure(&key, core(target.name()), values, 3).under("Emulated cycles (M)"));
    }
    with_points(lines.iter().map(|line| line.0), columns)
}

/// Emulated cycles that differ by less than the worst error: the two cores on one point, and on
/// one core each point with the next slower one of its workload.
pub fn close_calls(results: &Results, error: Option<ErrorBar>) -> Table {
    let all = &results.rows;
    let emulated = all.iter().filter(|row| row.source == Source::Emulated).collect_vec();
    let mut timed: Vec<_> = (emulated.iter().zip(results.points_of(emulated.iter().copied())))
        .filter_map(|(&row, point)| Some((row, point.params.workload(), row.number("cycles")?)))
        .collect();
    let cores = timed.iter().tuple_windows().filter(|(a, b)| a.0.point == b.0.point);
    let mut pairs: Vec<_> =
        cores.map(|(&a, &b)| if a.2 <= b.2 { (a, b) } else { (b, a) }).collect();
    let class = |own: &(&Row, &str, f64)| (own.0.target.clone(), own.1.to_owned());
    timed.sort_by(|a, b| class(a).cmp(&class(b)).then(a.2.total_cmp(&b.2)));
    pairs.extend(timed.into_iter().tuple_windows().filter(|(a, b)| class(a) == class(b)));

    let percent = |(a, b): &((_, _, f64), (_, _, f64))| (b.2 / a.2 - 1.0) * 100.0;
    pairs.retain(|pair| error.is_some_and(|error| percent(pair) < error.worst_percent));
    let faster: Vec<_> = pairs.iter().map(|(a, _)| a.0).collect();
    let other = pairs.iter().map(|(a, b)| match a.0.point == b.0.point {
        true => format!("the same on {}", core(&b.0.target)),
        false => b.0.point.clone(),
    });
    let columns = vec![
        Column::text("target", "Core", faster.iter().map(|row| core(&row.target))),
        Column::text("close_to", "Too close to", other),
        figure(
            "slower_percent",
            "Which is slower by (%)",
            pairs.iter().map(|own| Some(percent(own))).collect(),
            1,
        ),
    ];
    table(results, &faster, columns)
}
