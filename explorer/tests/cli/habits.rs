//! What is expected of any command: a way to start, a doctor, completions, and manners in a pipe.

use std::collections::BTreeSet;

use super::*;

#[test]
fn init_writes_an_experiment_named_after_its_folder_and_never_replaces_one() {
    let folder = Folder::new();
    let init = || folder.frisk_with("init", |command| command.arg("mes \"idées\""));
    init().exits(0);
    let path = "mes \"idées\"/experiment.toml";
    let ran = folder.frisk_with("check", |command| command.arg(path));
    ran.exits(0).prints("mes-idées: 2 points, all claims hold");
    let schema = folder.read(&path.replace(".toml", ".schema.json"));
    assert_eq!(schema, folder.frisk("schema").exits(0).stdout);

    folder.write(path, "mine");
    init().exits(2).says("exists already");
    assert_eq!(folder.read(path), "mine");
}

/// `.ci/run` also has a validator hold the shipped files to the schema.
#[test]
fn the_schema_has_exactly_the_keys_that_the_parser_offers() {
    let schema: Value = serde_json::from_str(&Folder::new().frisk("schema").stdout).unwrap();
    for (pointer, text) in [
        ("", "#"),
        ("/definitions/base", "[base]; #"),
        ("/properties/measure", "[measure]; #"),
        ("/definitions/range", "[sweep.queries]; #"),
        ("/definitions/base/properties/workload/anyOf/1", "[base.workload]; #"),
        ("/definitions/claim", "[[claim]]; #"),
        ("/definitions/table", "[[table]]; #"),
        ("/definitions/plot", "[[plot]]; #"),
        ("/definitions/prediction", "[[prediction]]; #"),
        ("/definitions/column/anyOf/1", "[[table]]; [table.columns]; #"),
        ("/definitions/rows", "[[table]]; columns = 'ms'; name = 'a'; [table.where]; #"),
    ] {
        let base = if text.starts_with("[base") || text == "#" { "" } else { BASE };
        let text = base.to_owned() + &text.replace("; ", "\n").replace('#', "zzz = 1");
        let message = Folder::with(&text).frisk("check e.toml").exits(2).stderr;
        let offered = message.lines().next().unwrap().split_once("use one of").unwrap().1;
        let offered =
            offered.split('`').skip(1).step_by(2).map(|key| key.split('.').next().unwrap());
        let keys = schema.pointer(pointer).unwrap()["properties"].as_object().unwrap().keys();
        assert_eq!(BTreeSet::from_iter(offered), keys.map(String::as_str).collect(), "{pointer}");
    }
}

fn doctor(args: &str, code: i32, variables: &[(&str, &str)]) -> HashMap<String, [String; 3]> {
    let args = format!("doctor --format csv{args}");
    let ran = Folder::with("").frisk_with(&args, |own| own.envs(variables.iter().copied()));
    let finding = |row: &HashMap<String, String>| {
        (row["check"].clone(), ["status", "found", "fix"].map(|key| row[key].clone()))
    };
    rows(&ran.exits(code).stdout).iter().map(finding).collect()
}

#[test]
fn doctor_says_what_is_missing_and_what_to_do() {
    let well = doctor("", 0, &[("RUSTFLAGS", "-Copt-level=0")]);
    assert!(["cache", "cargo", "rustc", "linker"].iter().all(|&check| well[check][0] == "ok"));
    assert!(well["settings"][1].contains("RUSTFLAGS"));

    let bare = doctor("", 1, &[("PATH", ""), ("RUSTC", "rustc")]);
    assert!(bare["rustc"][0] == "problem" && bare["rustc"][2].contains("rustup.rs"));
    assert_eq!(bare["flasher"][0], "note");
    let for_board = doctor(" --device board:nowhere", 1, &[("PATH", "")]);
    assert!(for_board["flasher"][0] == "problem" && for_board["flasher"][2].contains("picotool"));
    assert!(for_board["serial"][2].contains("cable"));
    #[cfg(unix)]
    assert_eq!(doctor(" --device board:/dev/null --flash {uf2}", 0, &[])["serial"][0], "ok");
    assert!(doctor("", 1, &[("FRISK_CACHE", "e.toml/cache")])["cache"][2].contains("FRISK_CACHE"));
}

#[test]
fn each_shell_gets_completions_of_commands_and_flags() {
    for shell in ["bash", "zsh", "fish", "elvish", "PowerShell"] {
        Folder::new()
            .frisk(&format!("completions {shell}"))
            .exits(0)
            .prints("doctor")
            .prints("dry-run");
    }
}

#[test]
fn no_color_outranks_forced_colour_and_a_pipe_gets_none() {
    let has_colour = |variables: &[&str]| {
        let ran = Folder::new().frisk_with("--help", |command| {
            command.env_remove("NO_COLOR").env_remove("CLICOLOR_FORCE");
            command.envs(variables.iter().map(|name| (name, "1")))
        });
        ran.exits(0).stdout.contains('\x1b')
    };
    let cases: [&[_]; 3] = [&[], &["CLICOLOR_FORCE"], &["CLICOLOR_FORCE", "NO_COLOR"]];
    assert_eq!(cases.map(has_colour), [false, true, false]);
}

#[test]
fn closed_pipes_change_no_exit_status() {
    let folder = Folder::new();
    for (args, code) in [
        ("--help", 0),
        ("schema", 0),
        ("completions zsh", 0),
        ("cache", 0),
        ("init demo", 0),
        ("security pq128 --explain", 0),
        ("check pq128 --format json", 0),
        ("check nothing", 2),
        ("nonsense", 2),
    ] {
        let (_, closed) = std::io::pipe().unwrap();
        let mut command = folder.command(args);
        let status = command.stdout(closed.try_clone().unwrap()).stderr(closed).status().unwrap();
        assert_eq!(status.code(), Some(code), "{args}");
    }
}

#[test]
fn a_config_of_cargo_that_cannot_be_set_aside_is_named_and_put_on_record() {
    let mut folder = Folder::with(&format!(
        "{BASE}[sweep]\nextension_degree = [3, 4]\n[measure]\ntargets = 'host'"
    ));
    folder.1 = folder.path("cache");
    for (config, lasts) in [
        ("profile.release.lto = true", false),
        ("profile.release.package.'*'.opt-level = 1", true),
        ("profile.release.build-override.opt-level = 1", true),
        ("patch.crates-io.blake3.path = 'mine'", true),
    ] {
        folder.write(".cargo/config.toml", config);
        // This point is impossible, so nothing is compiled.
        let ran = folder.frisk("run e.toml --out out --only extension_degree=3").exits(1);
        let is_recorded = folder.read("out/provenance.json").contains("per-package profiles");
        assert_eq!([ran.stderr.contains("config.toml has patches"), is_recorded], [lasts; 2]);
    }
}
