//! `frisk solve`

use super::*;

fn number(row: &HashMap<String, String>, key: &str) -> f64 {
    row[key].parse().unwrap()
}

#[test]
fn the_pq128_configs_are_what_their_comments_say_solve_finds() {
    for config in ["pq128", "pq128-proven"] {
        let text = std::fs::read_to_string(repository(&format!("configs/{config}.toml"))).unwrap();
        let command = text.lines().find_map(|line| line.strip_prefix("#   frisk ")).unwrap();
        let folder = Folder::new();
        folder.frisk(&format!("{command} --out found.toml")).exits(0);
        folder.frisk("check found.toml").exits(0).prints("all claims hold");
        let [found, shipped] = ["found.toml", config]
            .map(|name| folder.frisk(&format!("security {name} --format json")).json());
        assert_eq!(found[0]["params"], shipped[0]["params"]);
    }
}

#[test]
fn the_front_meets_the_level_and_the_limits_and_no_row_beats_another() {
    let args = "solve zkmcu-b --bits 100 --max-proof-bytes 60000 --max-ram-bytes 130000 --max-prover-calls 500000 --format csv";
    let front = rows(&Folder::new().frisk(args).exits(0).stdout);
    let costs: Vec<_> = front
        .iter()
        .map(|row| ["poseidon2_calls", "proof_bytes", "prover_calls"].map(|key| number(row, key)))
        .collect();
    assert!(front.len() > 3 && costs.is_sorted_by_key(|own| own[0]));
    for (row, own) in front.iter().zip(&costs) {
        assert!(
            number(row, "bits") >= 100.0
                && number(row, "ram_bytes") <= 130e3
                && own[1] <= 60e3
                && own[2] <= 500e3
        );
        assert_eq!(
            costs.iter().filter(|other| (0..3).all(|cost| other[cost] <= own[cost])).count(),
            1
        );
    }
}

#[test]
fn the_best_solution_has_nothing_to_spare() {
    let folder = Folder::new();
    for model in ["legacy", "conjectured", "johnson", "soundcalc_jbr", "quantum"] {
        folder.frisk(&format!("solve zkmcu-b --bits 60 --model {model} --out best.toml")).exits(0);
        let point = folder.frisk("security best.toml --format json").json().remove(0);
        assert!(point["bits"][model].as_f64().unwrap() >= 60.0);
        let fewer = point["params"]["queries"].as_u64().unwrap() - 1;
        let claim = format!("[[claim]]\nmodel = \"{model}\"\nat_least = 60\n");
        folder.write(
            "less.toml",
            format!("[base]\nextends = \"best.toml\"\nqueries = {fewer}\n{claim}"),
        );
        folder.frisk("check less.toml").exits(1);
    }
}

#[test]
fn an_unreachable_level_names_the_ceiling_and_what_lifts_it() {
    let folder = Folder::with("[base]\nextends = \"zkmcu-f\"\n[sweep]\nextension_degree = [4]\n");
    for args in ["zkmcu-f --hold extension_degree", "e.toml"] {
        let ran = folder.frisk(&format!("solve {args} --bits 128 --out none.toml")).exits(1);
        ran.says("the ceiling is 114.03 bits, with BabyBear^4, where the ali term binds")
            .says("letting extension_degree vary");
    }
    assert!(!folder.path("none.toml").exists());
    folder.frisk("solve zkmcu-b --bits 128").exits(1).says("123.62").says("adding a blake3 leg");
    folder.frisk("solve pq128 --bits 129").exits(1).says("Nothing on offer");
    folder.frisk("solve e.toml --bits 90 --out e.toml").exits(2).says("name another file");

    // The limit that it asks for is enough.
    let ran = folder
        .frisk("solve pq128 --bits 128 --max-proof-bytes 50000")
        .exits(1)
        .says("their ceiling is");
    let lift =
        ran.stderr.rsplit("What lifts it: ").next().unwrap().split([',', '.']).next().unwrap();
    folder.frisk(&format!("solve pq128 --bits 128 {lift}")).exits(0);
}

#[test]
fn another_stark_is_solved_for_with_its_shape_kept() {
    let air = "[base.air]\nrows = 128\ncolumns = 400\nconstraints = 900\ndegree = 3\nopening_points = 2\n";
    let folder = Folder::with(&format!("{BASE}{air}"));
    folder.frisk("solve e.toml --bits 100 --model proven --out best.toml").exits(0);
    folder.frisk("check best.toml").exits(0).prints("all claims hold");
    let point = folder.frisk("security best.toml --format json").json().remove(0);
    assert_eq!([&point["params"]["air"]["rows"], &point["params"]["air"]["columns"]], [128, 400]);
}

#[test]
fn each_point_has_its_own_front_and_limits() {
    let folder =
        Folder::with("[base]\nextends = \"pq128\"\n[sweep]\nzero_knowledge = [true, false]\n");
    let front = rows(&folder.frisk("solve e.toml --bits 128 --format csv").exits(0).stdout);
    assert!(
        ["hidden", "revealed"].iter().all(|mark| front.iter().any(|row| row["witness"] == *mark))
    );
    folder.frisk("solve e.toml --bits 128 --out best.toml").exits(2).says("differ in hiding");
}

#[test]
fn sweeping_one_grinding_site_leaves_the_others_free() {
    let folder = Folder::with("[base]\nextends = \"zkmcu-f\"\n[sweep]\ngrinding.query = [5]\n");
    let front = rows(
        &folder
            .frisk("solve e.toml --bits 113 --hold extension_degree --format csv")
            .exits(0)
            .stdout,
    );
    assert!(front.iter().all(|row| row["grinding.query"] == "5" && row["grinding.batch"] != "0"));
}

#[test]
fn query_grinding_can_be_less_than_another_site_needs() {
    let folder = Folder::with(
        "[base]\nfield = \"koalabear\"\nextension_degree = 4\nqueries = 100\nblowup = 2\nlegs = \"poseidon2\"\n\
         zero_knowledge = false\n[base.air]\nrows = 1048576\ncolumns = 400\nconstraints = 900\ndegree = 3\nopening_points = 2\n",
    );
    let held = "--hold extension_degree,blowup,folding_arity,final_poly_len";
    folder.frisk(&format!("solve e.toml --bits 112 {held} --max-prover-calls 117000000")).exits(0);
}

#[test]
fn predicted_size_and_ram_match_the_committed_measurements() {
    let hold =
        "--hold queries,blowup,grinding,folding_arity,final_poly_len,extension_degree,digest_width";
    let mut compared = 0;
    for name in ["menu-2x2", "headline"] {
        let results =
            std::fs::read_to_string(repository(&format!("experiments/results/{name}/results.csv")))
                .unwrap();
        let is_ours = |row: &&HashMap<String, String>| {
            ["source", "target", "verifier"].map(|key| &row[key]) == ["emulated", "m33", "tuned"]
        };
        for measured in rows(&results).iter().filter(is_ours) {
            let keys = "field extension_degree queries blowup folding_arity final_poly_len zero_knowledge digest_width layout";
            let base: String =
                keys.split(' ').map(|key| format!("{key} = \"{}\"\n", measured[key])).collect();
            let legs: Vec<_> = measured["legs"].split('+').collect();
            let folder = Folder::with(&format!("[base]\n{base}legs = {legs:?}\n"));
            let args =
                format!("solve e.toml --bits 1 {hold} --max-prover-calls 99000000 --format csv");
            let predicted = rows(&folder.frisk(&args).exits(0).stdout).remove(0);
            // The predicted size is a mean, and one proof's depends on where its queries fall.
            for (key, tolerance) in [("proof_bytes", 0.06), ("ram_bytes", 0.08)] {
                let error = number(&predicted, key) / number(measured, key) - 1.0;
                assert!(
                    error.abs() < tolerance,
                    "{key} of {} is off by {error}",
                    measured["point"]
                );
            }
            compared += 1;
        }
    }
    assert!(compared >= 6);
}
