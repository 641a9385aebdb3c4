//! Experiment files: what they expand to, and how mistakes in them are reported.

use serde_json::json;

use super::*;

fn points(folder: &Folder) -> Vec<Value> {
    folder.frisk("security e.toml --format json").exits(0).json()
}

#[test]
fn keys_that_are_left_out_get_their_documented_defaults() {
    let expected = json!({
        "field": "babybear", "extension_degree": 4, "queries": 20, "blowup": 4, "folding_arity": 2,
        "final_poly_len": 1, "grinding": { "query": 0, "commit": 0, "batch": 0, "ood": 0 },
        "legs": ["blake3"], "zero_knowledge": true, "digest_width": 9, "tree_depth": 10,
        "workload": "semaphore", "time_parsing": true, "layout": "wide", "verifier": "tuned",
        "rejection": "early", "corrupt": "last-part",
        "build": {
            "opt_level": "3", "allocator": "none", "code": "sram", "bitmanip": true, "cores": 1,
            "constant_hoisting": false, "stack_kib": 48, "shuffle": 0, "accelerator": true,
        },
    });
    let point = &points(&Folder::with(BASE))[0];
    assert_eq!((&point["point"], &point["params"]), (&json!("e"), &expected));
    let goldilocks = BASE.replace("babybear", "goldilocks").replace("degree = 4", "degree = 2");
    assert_eq!(points(&Folder::with(&goldilocks))[0]["params"]["digest_width"], 5);
}

#[test]
fn a_stored_experiment_of_format_1_expands_to_variants_times_the_sweep() {
    let points = points(&Folder::with(include_str!("../fixtures/v1.toml")));
    assert_eq!(points.len(), 2 * 4 * 2 * 2);
    assert_eq!(points[0]["point"], "small/queries=16/grinding.query=16/legs=blake3");
    let last = &points[31];
    assert_eq!(last["point"], "goldilocks/queries=28/grinding.query=20/legs=poseidon2+blake3");
    assert_eq!(
        last["params"]["grinding"],
        json!({ "query": 20, "commit": 4, "batch": 0, "ood": 0 })
    );
    assert_eq!(
        (&last["params"]["field"], &last["params"]["blowup"]),
        (&json!("goldilocks"), &json!(2))
    );
}

#[test]
fn extends_is_relative_to_the_file_and_merges_tables_key_by_key() {
    let folder = Folder::with("[base]\nextends = \"sub/a.toml\"\ngrinding.query = 3\n");
    folder.write("sub/a.toml", "[base]\nextends = \"b.toml\"\nqueries = 7\n");
    folder.write("sub/b.toml", "[base]\nextends = \"zkmcu-f\"\n");
    let params = &points(&folder)[0]["params"];
    assert_eq!(
        [&params["queries"], &params["grinding"]["query"], &params["grinding"]["commit"]],
        [7, 3, 16]
    );

    folder.write("sub/b.toml", "[base]\nextends = \"../e.toml\"\n");
    folder.frisk("check e.toml").exits(2).says("cycle");
    folder.write("sub/b.toml", "[base]\n\nblowup = 3\n");
    folder.frisk("check e.toml").exits(2).says("b.toml:3:");
}

#[test]
fn other_spellings_and_encodings_give_the_same_points() {
    let typed = "[Base]\r\nField = \"Baby-Bear\"\r\nextension-degree = \"4\"\r\nQUERIES = 0x14\r\nblowup = 4.0\r\nlegs = \"BLAKE3\"\r\n";
    let utf16 = |bytes: fn(u16) -> [u8; 2]| {
        format!("\u{feff}{typed}").encode_utf16().flat_map(bytes).collect::<Vec<_>>()
    };
    let (folder, clean) = (Folder::new(), points(&Folder::with(BASE)));
    let marked = format!("\u{feff}{typed}");
    for bytes in [typed.into(), marked.into(), utf16(u16::to_le_bytes), utf16(u16::to_be_bytes)] {
        folder.write("e.toml", bytes);
        assert_eq!(points(&folder), clean);
    }
    folder.write("e.toml", &utf16(u16::to_le_bytes)[2..]);
    folder.frisk("check e.toml").exits(2).says("save it as UTF-8");
}

#[test]
fn each_usual_way_to_write_a_value_means_the_same() {
    for (typed, clean) in [
        ("[base]; extends = 'PQ128_Fast'", "[base]; extends = 'pq128-fast'"),
        ("[sweep]; legs = 'Poseidon2 + SHA-256'", "[sweep]; legs = [['poseidon2', 'sha256']]"),
        ("[sweep]; queries = '1_000'", "[sweep]; queries = [1000]"),
        ("[sweep]; Queries = { From = '2', To = 4.0 }", "[sweep]; queries = [2, 3, 4]"),
        ("[sweep]; zero-knowledge = 'False'", "[sweep]; zero_knowledge = [false]"),
        ("[sweep]; build.Opt-Level = [3, 'S']", "[sweep]; build.opt_level = ['3', 's']"),
        ("[measure]; targets = ['Cortex-M33', 'RV32']", "[measure]; targets = ['m33', 'hazard3']"),
        ("[Measure]; targets = 'RISC-V'; board = 'Pico 2'", "[measure]; targets = ['hazard3']"),
    ] {
        let [typed, clean] = [typed, clean].map(|text| {
            let base = if text.starts_with("[base]") { "" } else { BASE };
            let folder = Folder::with(&format!("{base}{}\n", text.replace("; ", "\n")));
            let work = rows(&folder.frisk("run e.toml --dry-run --format CSV").exits(0).stdout);
            (points(&folder), work.iter().map(|row| row["target"].clone()).collect::<Vec<_>>())
        });
        assert_eq!(typed, clean);
    }
}

#[test]
fn what_is_beyond_a_limit_is_refused_and_what_is_at_it_is_not() {
    let folder = Folder::with(&format!("{BASE}#{}", " ".repeat((1 << 20) - BASE.len() - 1)));
    folder.frisk("check e.toml").exits(0);
    folder.write("e.toml", folder.read("e.toml") + " ");
    folder.frisk("check e.toml").exits(2).says("limit of 1 MiB");
    #[cfg(unix)]
    folder.frisk("check /dev/zero").exits(2).says("limit of 1 MiB");

    folder.write("0.toml", BASE);
    for depth in 1..=17 {
        folder.write(&format!("{depth}.toml"), format!("base.extends = '{}.toml'", depth - 1));
    }
    folder.frisk("check 16.toml").exits(0);
    folder.frisk("check 17.toml").exits(2).says("more than 16 files deep");

    let variants: String =
        (0..10_001).map(|name| format!("[[variant]]\nname = {name}\n")).collect();
    let claims = "[[claim]]\nzero_knowledge = true\n".repeat(1001);
    let nested = format!("tree_depth = {}", "[".repeat(100_000));
    for (extra, message) in [
        (&*variants, "10000 of `variant`"),
        (&claims, "1000 of `claim`"),
        (&nested, "not valid TOML"),
        ("[sweep]\nbuild.shuffle = { from = 1, to = 2_000_000_000 }", "2000000000 points"),
    ] {
        Folder::with(&format!("{BASE}{extra}\n")).frisk("check e.toml").exits(2).says(message);
    }
    folder.frisk("run pq128 --jobs 5000").exits(2).says("1024");
}

#[test]
fn a_mistake_is_reported_with_its_line_and_a_fix() {
    for (extra, line, message) in [
        ("querys = 3", 7, "did you mean `queries`?"),
        ("grinding.qeury = 3", 7, "did you mean `grinding.query`?"),
        ("grinding = 16", 7, "as in `grinding.query = ...`"),
        ("log_blowup = 2", 7, "`log_blowup` and `blowup` both set"),
        ("log_folding_arity = 2", 7, "give the factor itself as `folding_arity`"),
        ("Queries = 21", 7, "`queries` is set twice"),
        ("grinding.ood = 1\n'grinding.ood' = 2", 8, "`grinding.ood` is set twice"),
        ("tree_depth = 1.000", 7, "a whole number"),
        ("tree_depth = 1.5", 7, "a whole number"),
        ("[sweep]\nblowup = [2, 3]", 8, "such as 2 or 4"),
        ("tree_depth = \"deep\"", 7, "a whole number from 1 to 32, not `deep`"),
        ("tree_depth = 33", 7, "from 1 to 32"),
        ("tree_depth = [1, 2]", 7, "under [sweep]"),
        ("folding_arity = 3", 7, "such as 2 or 4"),
        ("verifier = \"stok\"", 7, "did you mean `stock`?"),
        ("zero_knowledge = \"no\"", 7, "true or false"),
        ("digest_width = 13", 7, "at most 12"),
        ("final_poly_len = 128", 7, "at most 64"),
        ("grinding.ood = 27", 7, "at most 26"),
        ("extends = \"pq182\"", 7, "pq128"),
        ("queries = 21", 7, "not valid TOML"),
        ("tree_depth =\u{a0}3", 7, "tree_depth =<U+00A0>3"),
        ("[sweeps]", 7, "did you mean `sweep`?"),
        ("[sweep]", 7, "is empty"),
        ("[sweep]\nqueries = []", 8, "at least one value"),
        ("[sweep]\nqueries = [\n4,\n4]", 10, "twice"),
        ("[sweep]\nlegs = [[\"blake3\", \"Blake3\"]]", 8, "`Blake3` twice"),
        ("[sweep]\nqueries = { from = 1, to = 9, step = 0 }", 8, "`step` must be"),
        ("[sweep]\nqueries = { from = 9, to = 1 }", 8, "`to` must be"),
        (
            "[sweep]\nqueries = { from = 1, to = 4096 }\ntree_depth = { from = 1, to = 32 }",
            9,
            "131072 points",
        ),
        ("[[variant]]\nqueries = 3", 7, "needs a `name`"),
        ("[[variant]]\nname = \"a\"\nqueries = 3\n[sweep]\nqueries = [1, 2]", 9, "swept too"),
        ("[[variant]]\nname = \"a\"\nfield = \"goldilocks\"\ndigest_width = 4", 9, "use 2, 3 or 5"),
        ("[measure]\ntargets = [\"m32\"]", 8, "did you mean `m33`?"),
        ("[base.air]\nrows = 16", 1, "`air.columns` is not set"),
    ] {
        let folder = Folder::with(&format!("{BASE}{extra}\n"));
        for command in ["check", "run"] {
            let ran = folder
                .frisk(&format!("{command} e.toml"))
                .exits(2)
                .says(&format!("e.toml:{line}: "))
                .says(message);
            assert_eq!(ran.stdout, "");
        }
        assert!(!folder.path("results").exists());
    }
    Folder::with("queries = 3").frisk("check e.toml").exits(2).says("belongs under [base]");
    Folder::with("[base]\nqueries = 3").frisk("check e.toml").exits(2).says("`field` is not set");
    Folder::with("format = 2\nnew = 1").frisk("check e.toml").exits(2).says("of format 2");
    Folder::new().frisk("check nothing.toml").exits(2).says("zkmcu-f");
}

#[test]
fn an_impossible_point_in_a_sweep_becomes_a_row_with_its_reason() {
    let folder = Folder::with(&format!("{BASE}[sweep]\nextension_degree = [3, 5]\n"));
    folder.frisk("check e.toml").exits(1).prints("2 points").says("e.toml:8:");
    let rows = rows(&folder.frisk("security e.toml --format csv").exits(1).stdout);
    assert_eq!(
        rows[0]["status"],
        "impossible: BabyBear has no extension of degree 3; use 4, 5 or 8"
    );
    assert_eq!((rows[0]["conjectured"].as_str(), rows[1]["status"].as_str()), ("", "ok"));
}

#[test]
fn every_shipped_experiment_and_config_checks() {
    let mut checked = 0;
    for folder in ["experiments", "configs"] {
        for path in
            std::fs::read_dir(repository(folder)).unwrap().map(|entry| entry.unwrap().path())
        {
            if path.is_file() {
                Folder::new().frisk_with("check", |command| command.arg(&path)).exits(0);
                checked += 1;
            }
        }
    }
    assert!(checked >= 8);
}
