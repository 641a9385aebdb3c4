//! Which tables a report has, and their captions.

use frisk_security::Model;

use super::comparisons;
use super::figures::Figures;
use super::tables::{self, Captioned, error_note};
use crate::calibration::{ErrorBar, Pair};
use crate::results::{Assessed, Results};
use crate::table::Table;
use crate::view;

/// The declared tables, then the usual ones that these results have anything for. A declared table
/// takes the place of a usual one of its name.
pub fn all(results: &Results, figures: &Figures<'_>) -> Vec<Captioned> {
    let declared = &results.declared.tables;
    let mut all: Vec<_> = declared.iter().map(|view| view.tabulate(results)).collect();
    let usual = usual(results, figures)
        .into_iter()
        .filter(|own| declared.iter().all(|view| view.name != own.0));
    all.extend(usual.map(|(name, table, caption)| Captioned {
        name: name.to_owned(),
        caption: caption.trim().to_owned(),
        table,
    }));
    let says_something = |table: &Table| {
        table.0.iter().any(|column| !["point", "witness"].contains(&column.key.as_str()))
    };
    all.retain(|own| own.table.height() > 0 && says_something(&own.table));
    for view in declared.iter().filter(|view| all.iter().all(|own| own.name != view.name)) {
        crate::note!("the table `{}` is left out: no row has its figures", view.name);
    }
    all
}

fn parameters(
    name: &'static str,
    points: &[&Assessed],
    title: &str,
) -> (&'static str, Table, String) {
    let (mut table, shared) = tables::parameters(points);
    // A few points that differ in much read better side by side.
    if table.0.len() > 10 && (2..=6).contains(&table.height()) {
        table = table.transposed("parameter", "Parameter");
    }
    let common = if shared.is_empty() {
        shared
    } else {
        format!("Common to all points that have them: {shared}.")
    };
    (name, table, format!("{title}. {common}"))
}

fn usual(results: &Results, figures: &Figures<'_>) -> Vec<(&'static str, Table, String)> {
    // Semaphore's many keys would be empty columns in every other workload's row.
    let has_semaphore = results.points.iter().any(|point| point.hides_witness().is_some());
    let (main, others): (Vec<_>, Vec<_>) =
        results.points.iter().partition(|point| point.hides_witness().is_some() == has_semaphore);
    let models: Vec<_> =
        Model::ALL.iter().copied().filter(|&model| model != Model::Proven).collect();
    let error = error_note(results, figures);
    let energy = results.provenance.board.as_ref().filter(|_| figures.cores().next().is_some());
    let energy = energy.map_or(String::new(), |board| {
        format!(
            "Energy is an estimate: time × {}\u{a0}mW ({}). ",
            board.power_mw, board.power_source
        )
    });
    let two_cores = match results.points.iter().any(|point| point.params.has_two_cores()) {
        true => {
            "Two cores share the flash in the model, but never contend for SRAM, and have no energy estimate. "
        }
        false => "",
    };
    let publications = results.provenance.publications.iter();
    let citations: String =
        publications.map(|(_, citation)| format!(" Published: {citation}.")).collect();
    let pairs = Pair::all(results);
    let held_out = ErrorBar::of(&pairs)
        .map_or(String::new(), |error| format!(" Over these held-out runs the error is {error}."));
    let caption = |name, table, caption: &str| (name, table, caption.to_owned());
    let calibration = format!(
        "Emulated cycles against published runs of the same build on silicon.{held_out}{citations}"
    );
    let comparison = format!(
        "Time, memory, size and energy. Proof is the proof, signature or ciphertext. {energy}{error} \
         Published rows are other builds, and may be of other code or leave out parsing.{citations}"
    );
    let cost = format!(
        "Cost of one run, from bytes to the answer unless time_parsing is off. Host times are \
         medians. Device times are at 150 MHz. 1 KB is 1000 bytes. {two_cores}{energy}{error}"
    );
    let distribution = format!(
        "Cycles that vary with the input. CV is the standard deviation over the mean. {error}"
    );
    let rejections = format!("The cost of rejecting an input with one part corrupted. {error}");
    let close_calls = format!(
        "Differences smaller than the emulator's worst error: silicon may rank these the other \
         way. {error}"
    );
    let predictions = format!("Predictions, and when each was sealed. {error}");
    vec![
        ("predictions", view::judged(results), predictions),
        caption(
            "board",
            comparisons::board(results),
            "Cycles on a board, and the emulator's for the same firmware. The error is emulated \
             over median, less one.",
        ),
        ("calibration", comparisons::calibration(results, &pairs), calibration),
        ("comparison", comparisons::overview(results), comparison),
        parameters("parameters", &main, "Parameters"),
        parameters("other-parameters", &others, "Parameters of the other workloads"),
        caption(
            "security",
            tables::security(&results.points, &models),
            "Security of the whole system, rounded down, with the commitment and statement hashes \
             counted. The unique-decoding and Johnson bounds are proven, and counted by two \
             tools; the legacy formula rests on refuted conjectures.",
        ),
        caption(
            "legs",
            tables::legs(&results.points),
            "Conjectured bits of each leg alone, and what is left if its hash falls. The tree and \
             the nullifier are Poseidon2 in every leg, so no other leg saves the system from \
             Poseidon2's fall.",
        ),
        ("cost", tables::cost(results, figures), cost),
        ("distribution", comparisons::distribution(results), distribution),
        ("rejections", comparisons::rejections(results, figures), rejections),
        (
            "close-calls",
            comparisons::close_calls(results, results.provenance.emulator_error),
            close_calls,
        ),
        caption(
            "memory",
            tables::memory(results, figures),
            "Memory. RAM is peak stack, heap and static data; hot code takes SRAM beside it. \
             Flash is the image without its inputs and its serial line.",
        ),
        caption("failures", tables::failures(results), "Rows without a measurement."),
    ]
}
