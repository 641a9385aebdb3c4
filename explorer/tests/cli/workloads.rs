//! Workloads other than Semaphore: how experiments name them, and what comes of running them.

use super::*;

const MIXED: &str = "[[variant]]\nname = \"ours\"\nextends = \"pq128\"\n\
                     [[variant]]\nname = \"kem\"\nworkload = \"ML_KEM_768_decaps\"\n";

/// Runs `e.toml`, and gives its rows once all are `ok`.
fn measured(folder: &Folder) -> Vec<HashMap<String, String>> {
    folder.frisk("run e.toml --out out").exits(0);
    rows(&folder.read("out/results.csv"))
}

#[test]
fn another_workload_needs_and_shows_none_of_semaphore_s_keys() {
    let folder = Folder::with(MIXED);
    let points = rows(&folder.frisk("check e.toml --format csv").exits(0).stdout);
    assert_eq!([&points[1]["workload"], &points[1]["witness"]], ["ml-kem-768-decaps", ""]);
    let secure = folder.frisk("security e.toml --format json").exits(0).says("left out: 1 of 2");
    assert_eq!(secure.json().len(), 1);

    let claim = "[[claim]]\nmodel = \"conjectured\"\nat_least = 128\n";
    Folder::with(&format!("{MIXED}{claim}")).frisk("check e.toml").exits(1).says("fails for kem");
    let narrowed = format!("{MIXED}{claim}where = {{ workload = \"semaphore\" }}\n");
    Folder::with(&narrowed).frisk("check e.toml").exits(0);
}

#[test]
fn a_mistake_about_a_workload_names_its_line_and_its_fix() {
    for (text, command, message) in [
        ("workload = \"ml-kem-786-decaps\"", "check", "did you mean `ml-kem-768-decaps`?"),
        (
            "workload = { path = \"nowhere\" }",
            "check",
            "e.toml:2: there is no file nowhere/Cargo.toml",
        ),
        ("workload = { path = \".\", name = \"semaphore\" }", "check", "either `name`"),
        ("workload = { path = \".\", item = \"a; b\" }", "check", "the name of a constant"),
        ("workload = { name = \"groth16-bn254\", files.vk = \"k\" }", "check", "unknown key `vk`"),
        ("workload = { name = \"groth16-bn254\", files.key = \"k\" }", "check", "set `files.key`"),
        ("workload = { name = \"ml-dsa-44-sign\", files.key = \"k\" }", "check", "remove `files`"),
        (
            "workload = \"ml-dsa-44-sign\"\nqueries = 3",
            "check",
            "e.toml:3: `queries` sets up the Semaphore",
        ),
        ("workload = \"ml-dsa-44-sign\"", "security", "only for the Semaphore workload"),
        ("extends = \"pq128\"\ntime_parsing = false", "check", "parses as it checks"),
        ("extends = \"zkmcu-0\"\nbuild.cores = 2", "check", "add a second leg"),
        (
            "extends = \"pq128\"\nverifier = \"stock\"\nrejection = \"run-to-completion\"",
            "check",
            "always rejects early",
        ),
        ("extends = \"pq128\"\n[measure]\npublished = \"pqm5\"", "check", "pqm4, zkmcu"),
        ("extends = \"pq128\"\n[measure]\nboard = \"e.toml\"", "check", "unknown key `base`"),
    ] {
        let folder = Folder::with(&format!("[base]\n{text}\n"));
        folder.frisk(&format!("{command} e.toml")).exits(2).says(message);
    }
}

#[test]
fn the_worked_example_runs_everywhere_with_a_board_and_figures_of_one_s_own() {
    let folder = Folder::with(&format!(
        "[base]\nworkload.path = {}\n[measure]\nboard = \"mine.toml\"\npublished = \"paper.toml\"\n",
        quoted(&repository("examples/own-air"))
    ));
    folder.write("mine.toml", "power_mw = 100\npower_source = \"a meter\"\n");
    folder.write(
        "paper.toml",
        "citation = \"A paper\"\nchip = \"STM32\"\nclock_mhz = 100\n\
         figures = { where = {}, run = \"table 2\", target = \"m7\", cycles = 5_000_000 }\n",
    );
    let rows = measured(&folder);
    let sources: Vec<_> = rows.iter().map(|row| &row["source"]).collect();
    assert_eq!(sources, ["host", "emulated", "emulated", "published"]);
    let number = |row: usize, column: &str| rows[row][column].parse::<f64>().unwrap();
    assert!((number(1, "energy_estimate_mj") - number(1, "ms") / 10.0).abs() < 1e-5);
    assert_eq!((number(3, "ms"), &rows[3]["chip"][..]), (50.0, "STM32"));
    assert_eq!([&rows[0]["energy_estimate_mj"], &rows[1]["conjectured_bits"]], ["", ""]);
    assert!(number(0, "prove_ms") > 0.0 && number(1, "proof_bytes") > 1000.0);
}

/// Firmware that gives any answer other than the host's makes its row fail.
#[test]
fn every_kernel_gives_the_host_s_results_on_both_cores() {
    let folder = Folder::with(&format!(
        "[base]\nworkload.path = {}\nbuild.code = \"flash\"\n[measure]\ntargets = [\"m33\", \"hazard3\"]\n",
        quoted(&repository("explorer/tests/fixtures/kernels"))
    ));
    assert_eq!(measured(&folder).len(), 2);
    let spread = rows(&folder.read("out/tables/distribution.csv"));
    assert!(spread.iter().all(|row| row["cases"].parse::<usize>().unwrap() >= 256));
}

#[test]
fn a_user_s_crate_is_rebuilt_when_it_changes_and_its_faults_are_named() {
    let folder = Folder::with(
        "[base]\nworkload = { path = \"mine\", item = \"ECHO\", files.text = \"text.txt\" }\n\
         [measure]\ntargets = \"m33\"\n",
    );
    folder.write("text.txt", "hello");
    let manifest = "[package]\nname = \"mine\"\nedition = \"2024\"\n[dependencies]\n";
    let fails = |body: &str, message: &str| {
        folder.write(
            "mine/src/lib.rs",
            include_str!("../fixtures/echo/src/lib.rs").replace("Ok(input)", body),
        );
        folder.frisk("run e.toml --out out").exits(1).says(message);
        assert!(rows(&folder.read("out/results.csv"))[0]["status"].contains(message));
    };
    folder.write("mine/Cargo.toml", manifest);
    fails("Ok(input)", "does not depend on frisk-workload");
    folder.write("mine/Cargo.toml", format!("{manifest}frisk-workload = \"0.1\"\n"));
    fails("Ok(typo)", "does not compile: cannot find value `typo` in this scope, at ");
    fails("Ok(&input[1..])", "on the host, case 0 gave a wrong answer");
    fails("Ok(&input[cfg!(target_arch = \"arm\") as usize..])", "the firmware gave a wrong answer");

    folder.write("mine/src/lib.rs", include_str!("../fixtures/echo/src/lib.rs"));
    assert_eq!(measured(&folder)[0]["workload"], "mine::ECHO(text.txt)");
    assert!(!folder.frisk("run e.toml --out out").stderr.contains("compiling"));
}

#[test]
#[ignore = "compiles the comparison workloads"]
fn the_post_quantum_standards_run_on_the_host_and_both_cores() {
    let folder = Folder::with(
        "[sweep]\nworkload = [\"ml-kem-768-decaps\", \"ml-dsa-87-verify\", \"slh-dsa-sha2-128s-verify\"]\n",
    );
    assert_eq!(measured(&folder).len(), 9);
}

#[test]
#[ignore = "needs FRISK_SHARED"]
fn a_real_semaphore_proof_in_snarkjs_json_verifies_on_the_host_and_both_cores() {
    let vectors = shared("vectors/groth16-bn254/semaphore-npm");
    let folder = Folder::with(&blocks("docs/workloads.md", "toml")[0]);
    let read = |name| std::fs::read_to_string(vectors.join(name)).unwrap();
    folder.write("vk.json", read("vk-depth-10.json"));
    folder.write("proof.json", read("proof-fresh.json"));
    assert_eq!(measured(&folder).len(), 3);
    folder.write("proof.json", &read("proof-fresh.json")[..500]);
    folder.frisk("run e.toml --out out").exits(1).says("`proof`");
}
