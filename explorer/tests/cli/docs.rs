//! The docs, followed as a reader would. Pages with more to assert have a test beside their subject.

use itertools::Itertools;

use super::pages::{Block, all_blocks};
use super::*;

fn read(path: &str) -> String {
    std::fs::read_to_string(repository(path)).unwrap()
}

fn files_in(folder: &str) -> impl Iterator<Item = String> {
    let entries = repository(folder).read_dir().unwrap();
    entries.map(move |entry| format!("{folder}/{}", entry.unwrap().file_name().display()))
}

fn pages() -> impl Iterator<Item = String> {
    files_in("docs").chain(["README.md".to_owned()])
}

#[test]
fn every_block_of_commands_is_run_by_a_test_or_by_ci() {
    let tests = files_in("explorer/tests/cli").map(|path| read(&path)).join("");
    let scripts = read(".ci/run");
    for page in pages() {
        for Block { language, file, text } in all_blocks(&page) {
            assert!(language == "sh" || file.is_some(), "{page}: name the file of\n{text}");
            for line in text.lines().filter(|_| language == "sh") {
                let command = line.split(" #").next().unwrap().trim();
                let is_run = match command.starts_with("cargo ") {
                    true => scripts.lines().any(|own| own == command),
                    false => tests.contains(&format!("run_page({page:?})")),
                };
                assert!(is_run, "{page}: {line}");
            }
        }
    }
}

#[test]
fn every_experiment_in_the_docs_checks() {
    let mut checked = 0;
    for page in pages() {
        let folder = Folder::new();
        folder.put_page(&page);
        for name in ["vk.json", "proof.json"] {
            folder.write(name, "");
        }
        let files = all_blocks(&page).into_iter().filter(|own| own.language == "toml");
        // A crate and a paper are built by their own tests.
        for file in files.filter_map(|own| own.file).filter(|file| !file.contains('/')) {
            folder.frisk(&format!("check {file}")).exits(0);
            checked += 1;
        }
    }
    assert!(checked >= 5);
}

/// Prose names commands without their arguments, or the runs behind the figures, which take hours.
#[test]
fn every_command_in_prose_exists_with_its_flags_and_every_run_can_be_planned() {
    let folder = Folder::new();
    let prose = pages().map(|page| read(&page).split("```").step_by(2).join("")).join("");
    let commands = prose.split('`').filter_map(|code| code.strip_prefix("frisk ")).unique();
    // The first line of a stored file starts alike, and ends in its version.
    for command in commands.filter(|own| !own.ends_with(" 1")) {
        let words = command.split([' ', '[', ']']).collect_vec();
        let help = folder.frisk(&format!("help {}", words[0])).exits(0).stdout;
        for flag in words.iter().filter(|word| word.starts_with("--")) {
            assert!(help.contains(flag), "{command}");
        }
        if let ["run", path] = words[..]
            && path.starts_with("experiments/")
        {
            folder.frisk_with("run --dry-run", |own| own.arg(repository(path))).exits(0);
        }
    }
}

#[test]
fn every_link_leads_to_a_file_and_a_heading() {
    for page in pages() {
        let text = read(&page);
        let links = text.split("](").skip(1).filter_map(|rest| rest.split(')').next());
        for link in links.filter(|link| !link.starts_with("http")) {
            let (file, anchor) = link.split_once('#').unwrap_or((link, ""));
            let own = repository(&page);
            let path = if file.is_empty() { own } else { own.with_file_name(file) };
            assert!(path.exists(), "{page}: {link}");
            let is_anchor = |line: &str| {
                let title = line.trim_start_matches(['#', ' ']).to_lowercase().replace(' ', "-");
                line.starts_with('#')
                    && title.replace(|c: char| !c.is_alphanumeric() && c != '-', "") == anchor
            };
            let has_anchor = || std::fs::read_to_string(&path).unwrap().lines().any(is_anchor);
            assert!(anchor.is_empty() || has_anchor(), "{page}: {link}");
        }
    }
}

#[test]
fn the_readme_s_two_commands_end_in_a_report_and_say_little_when_piped() {
    let folder = Folder::new();
    let ran = folder.run_page("README.md").exits(0).says("6 of 6 rows are ok");
    assert!(!ran.stderr.contains("done") && !ran.stderr.contains("compiling"), "{}", ran.stderr);
    assert!(std::fs::read(folder.path("results/demo/report.pdf")).unwrap().starts_with(b"%PDF"));
}

#[test]
fn the_pages_of_commands_run_to_their_end() {
    let folder = Folder::new();
    folder.run_page("docs/commands.md").exits(0).prints("<- binds");
    assert!(folder.path("crates/pq128-m33/firmware.uf2").exists());
    Folder::new().run_page("docs/install.md").exits(0).prints("rustc");
    Folder::new().run_page("docs/profiling.md").exits(0).prints("frisk, at main");
}

#[test]
fn the_page_s_own_workload_is_measured_alike_whatever_the_user_tells_cargo() {
    let folder = Folder::new();
    folder.run_page("docs/own-workload.md").exits(0).says("2 of 2 rows are ok");
    let clean = folder.read("results/sum/results.csv");

    let folder = folder.with_own_cache(&["inputs"]);
    let settings = [
        ("RUSTFLAGS", "-Copt-level=0"),
        ("CARGO_PROFILE_RELEASE_LTO", "off"),
        ("CARGO_TARGET_DIR", "elsewhere"),
        ("CARGO_TARGET_THUMBV8M_MAIN_NONE_EABIHF_LINKER", "flip-link"),
    ];
    let ran = folder.frisk_with("run sum.toml --out again", |command| command.envs(settings));
    ran.exits(0).says("compiling for thumbv8m");
    assert_eq!(folder.read("again/results.csv"), clean);
    assert!(!folder.path("elsewhere").exists());
}
