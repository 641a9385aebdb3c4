//! `frisk report`, on a paper.

use super::*;

#[test]
fn the_paper_and_the_readme_match_the_committed_results() {
    Folder::new().frisk_with("report --check", |command| command.arg(repository("paper"))).exits(0);
}

/// The docs' example, on the stored fixture.
fn paper() -> Folder {
    let folder = Folder::new();
    folder.put_results("results/grid", "explorer/tests/fixtures/v3-results", |text| text);
    folder.put_page("docs/reports.md");
    folder
}

#[test]
fn a_changed_result_makes_stale_all_that_shows_it() {
    let folder = paper();
    let unfilled = folder.read("README.md");
    folder.frisk("report paper --check").exits(1).says("paper.pdf");
    assert_eq!(folder.read("README.md"), unfilled);
    folder.frisk("report paper").exits(0);
    folder.frisk("report paper --check").exits(0);

    let cycles = &folder.rows("results/grid/results.csv")[1]["cycles"];
    let shown = format!("-->{:.1}<!--", cycles.parse::<f64>().unwrap() / 1e6);
    assert!(folder.read("README.md").contains(&shown), "{shown}");
    let results = folder.read("results/grid/results.csv");
    folder.write("results/grid/results.csv", results.replace(cycles, "1234567890"));
    let ran = folder.frisk("report paper --check").exits(1);
    ran.says("tables/cycles.typ")
        .says("plots/front.svg")
        .says("paper.pdf")
        .says("`cycles` in")
        .says("`fastest` in");
    folder.frisk("report paper").exits(0);
    assert!(folder.read("README.md").contains("-->1,234.6<!--"));
}

#[test]
fn a_figure_that_is_not_one_value_stops_the_build_at_its_line() {
    let folder = paper();
    let source = folder.read("paper/paper.typ");
    for (condition, message) in [("", "several values"), ("target: \"m4\",", "no value")] {
        folder.write("paper/paper.typ", source.replace("target: \"m33\",", condition));
        folder.frisk("report paper").exits(2).says("paper.typ:2: ").says(message);
    }
}
