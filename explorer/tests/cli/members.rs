//! Identities, groups, and proofs from the command line.

use std::os::unix::fs::PermissionsExt;
use std::time::Duration;

use frisk_device::{Emulator, Image, Link};

use super::stand_in::{Fault, Script, StandIn};
use super::*;

/// pq128's types, with numbers that prove at once.
const QUICK: &str = "[base]\nextends = \"pq128\"\nqueries = 5\nblowup = 4\ngrinding.query = 0\n";
const VOTE: &str = "--scope poll --signal yes";

/// A folder with the identity `id`, a list `members` that has it, and the config `e.toml`.
fn group() -> (Folder, String) {
    let folder = Folder::with(QUICK);
    for (name, fixture) in [("id", "v1.identity"), ("members", "v1.members")] {
        folder.write(
            name,
            std::fs::read(repository("members/tests/fixtures").join(fixture)).unwrap(),
        );
    }
    let root = folder.frisk("group root members").exits(0).stdout.trim().to_owned();
    (folder, root)
}

#[test]
fn the_walk_through_ends_in_one_vote_per_member_and_scope() {
    let folder = Folder::new();
    let ran = folder.run_page("docs/members.md").exits(0);
    for core in ["m33", "hazard3"] {
        assert!(
            ran.stderr.contains(&format!("{core} (emulated) accepted the proof in ")),
            "{}",
            ran.stderr
        );
    }
    let [on_m33, on_hazard3, refusal, other_scope] = ran.stdout.lines().collect::<Vec<_>>()[..]
    else {
        panic!("{}", ran.stdout);
    };
    assert_eq!((on_m33.len(), on_m33, refusal), (72, on_hazard3, "refused"));
    assert!(ran.stderr.contains("has already signalled in this scope"));
    assert_ne!(on_m33, other_scope);
    assert_eq!(folder.read("spent.txt").lines().skip(1).collect::<Vec<_>>(), [on_m33, other_scope]);
    let [first, second] =
        ["vote.proof", "again.proof"].map(|name| std::fs::read(folder.path(name)).unwrap());
    assert!(first[..76] == second[..76] && first != second);

    let seed = folder.read("alice.id").lines().nth(1).unwrap().to_owned();
    assert!(!ran.stderr.contains(&seed));
    assert_eq!(folder.path("alice.id").metadata().unwrap().permissions().mode() & 0o777, 0o600);
}

#[test]
fn each_mistake_of_a_member_has_its_own_message_and_none_shows_the_secret() {
    let (folder, root) = group();
    let (members, identity) = (folder.read("members"), folder.read("id"));
    folder.frisk("identity new stranger").exits(0);
    folder.write("twice", format!("{members}{members}"));
    folder.write("tiny.toml", format!("{QUICK}tree_depth = 1\n"));
    folder.write("sweep.toml", format!("{QUICK}[sweep]\ntree_depth = [1, 2]\n"));
    let prove = |rest: &str| format!("prove {VOTE} {rest}");
    for (args, message) in [
        ("identity new id".to_owned(), "never overwritten"),
        ("identity commitment members".to_owned(), "not an identity"),
        ("group root id".to_owned(), "it is a secret identity"),
        ("group root members --config id".to_owned(), "is a secret identity"),
        ("group root twice".to_owned(), "line 4 repeats line 1"),
        ("group root e.toml".to_owned(), "line 1 must be hexadecimal"),
        ("group root members --config zkmcu-f".to_owned(), "has 72 digits, not 48"),
        ("group root members --config tiny.toml".to_owned(), "the group is full"),
        ("group root members --config sweep.toml".to_owned(), "not one config"),
        (
            prove("--identity stranger --group members --out p"),
            "stranger is not a member of members",
        ),
        (prove("--identity id --group members --out id"), "id exists and is not a proof"),
        (prove("--identity id --group members --out ."), "exists and is not a proof"),
        (prove("--identity id --group members --out p --config zkmcu-f"), "--reveal-secret"),
        (format!("verify p {VOTE} --root 12"), "the root has 2 digits"),
        (format!("verify id {VOTE} --root {root} --device board"), "--on m33"),
    ] {
        let ran = folder.frisk(&args).exits(2).says(message);
        assert!(!(ran.stderr + &ran.stdout).contains(identity.lines().nth(1).unwrap()), "{args}");
    }
    assert_eq!(folder.read("id"), identity);
}

#[test]
fn a_bad_proof_is_named_on_the_host_and_by_a_board_that_is_then_ready_for_the_next() {
    let (folder, root) = group();
    folder
        .frisk(&format!("prove {VOTE} --identity id --group members --out good --config e.toml"))
        .exits(0);
    let proof = std::fs::read(folder.path("good")).unwrap();
    folder.write("short", &proof[..proof.len() - 9]);
    folder.write("long", [&proof[..], b"\n"].concat());
    folder.write("foreign", [&proof[..8], &[7; 32], &proof[40..]].concat());

    use Fault::*;
    let faults = vec![
        (4, TornReply),
        (7, TornRequest),
        (10, Noise),
        (13, Disconnect),
        (20, PowerCut),
        (26, Reset),
    ];
    let board = StandIn::start(
        &folder,
        Script { faults, attach_after: Duration::ZERO, ..Script::default() },
    );
    let mut nullifiers = Vec::new();
    for on_board in [false, true] {
        let verify = |args: String| {
            let args = format!("verify {args} --root {root} --config e.toml");
            if on_board {
                board.frisk(&folder, &format!("{args} --on hazard3"))
            } else {
                folder.frisk(&args)
            }
        };
        for (args, message) in [
            (format!("short {VOTE}"), "cut short"),
            (format!("long {VOTE}"), "bytes follow the end"),
            (format!("foreign {VOTE}"), "another config"),
            (format!("id {VOTE}"), "not a frisk proof"),
            ("good --scope poll --signal no".to_owned(), "not for this root, scope and signal"),
        ] {
            assert_eq!(verify(format!("{args} --spent spent")).exits(1).says(message).stdout, "");
        }
        nullifiers.push(
            verify(format!("good {VOTE}"))
                .exits(0)
                .says(if on_board { "(board) accepted" } else { "" })
                .stdout,
        );
    }
    assert_eq!(nullifiers[0], nullifiers[1]);
    assert!(!folder.path("spent").exists());
    assert_eq!(board.stop().len(), 1, "it was flashed again");
}

#[test]
fn the_example_of_one_s_own_firmware_accepts_a_vote_and_rejects_its_opposite() {
    const TRIPLE: &str = "thumbv8m.main-none-eabihf";
    let (folder, root) = group();
    let example = repository("examples/own-firmware");
    assert_eq!(std::fs::read_to_string(example.join("root.txt")).unwrap().trim(), root);
    folder.frisk("prove --identity id --group members --scope gate --signal y --out p").exits(0);

    // For the flags with which frisk finds the target's libraries.
    folder.write("m33.toml", "[base]\nextends = \"pq128\"\n[measure]\ntargets = \"m33\"\n");
    folder.frisk("firmware m33.toml --out crates").exits(0);
    let flags = folder.path("crates/m33-m33/.cargo/config.toml");
    let [elf] = build_in_workshop(
        &example,
        TRIPLE,
        &["--config".as_ref(), flags.as_ref()],
        ["own-firmware"],
    );

    let mut chip = Emulator::new(&Image::from_elf(&elf).unwrap());
    let proof = std::fs::read(folder.path("p")).unwrap();
    for (signal, verdict) in [(b'n', "rejected: leg 1"), (b'y', "accepted")] {
        let mut input = &[&[signal][..], &proof].concat()[..];
        while let count @ 1.. = chip.receive().unwrap().unwrap() {
            chip.send(input.split_off(..count.into()).unwrap()).unwrap();
        }
        let line = std::iter::from_fn(|| chip.receive().unwrap().filter(|&byte| byte != b'\n'));
        let line = String::from_utf8(line.collect()).unwrap();
        assert!(line.starts_with(verdict), "{line}");
    }
}
