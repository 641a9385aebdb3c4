//! The three files, as stored and as people write them.

use std::path::{Path, PathBuf};

use frisk_members::{Error, Fault, Hashing, Identity, Members, spend};
use frisk_security::Field;
use tempfile::NamedTempFile;

fn fixture(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures").join(name)
}

fn list() -> String {
    std::fs::read_to_string(fixture("v1.members")).unwrap()
}

fn pq128() -> Hashing {
    Hashing::new(Field::BabyBear, 9, 10).unwrap()
}

fn root(list: impl AsRef<[u8]>) -> Result<Vec<u8>, Error> {
    Members::read(pq128(), file_of(list).path()).map(|members| members.root())
}

fn file_of(contents: impl AsRef<[u8]>) -> NamedTempFile {
    let file = NamedTempFile::new().unwrap();
    std::fs::write(&file, contents).unwrap();
    file
}

/// A text as editors and shells save it.
fn as_saved(text: &str) -> [Vec<u8>; 4] {
    let marked = format!("\u{feff}{}", text.replace('\n', "\r\n"));
    let utf16 = |unit: fn(u16) -> [u8; 2]| marked.encode_utf16().flat_map(unit).collect();
    [utf16(u16::to_le_bytes), utf16(u16::to_be_bytes), text.to_uppercase().into(), marked.into()]
}

#[test]
fn an_identity_of_format_1_keeps_its_commitment() {
    let identity = Identity::read(&fixture("v1.identity")).unwrap();
    assert_eq!(hex::encode(pq128().commitment(&identity)), list().lines().nth(1).unwrap());
}

#[test]
fn a_newer_or_damaged_identity_is_refused_by_name() {
    let (file, text) =
        (NamedTempFile::new().unwrap(), std::fs::read_to_string(fixture("v1.identity")).unwrap());
    let read = |text: &str| {
        std::fs::write(&file, text).map(|()| Identity::read(file.path()).err()).unwrap()
    };
    assert!(read(&format!("\u{feff}{}", text.replace('\n', "\r\n"))).is_none());
    assert!(matches!(read(&text.replace("identity 1", "identity 2")), Some(Error::Newer(2))));
    assert!(matches!(read(&text[..text.len() - 3]), Some(Error::DamagedIdentity)));
    assert!(matches!(read(&text.repeat(2)), Some(Error::DamagedIdentity)));
}

#[test]
fn however_a_list_is_written_its_root_is_the_same_and_only_its_order_counts() {
    let (list, expected) = (list(), root(list()).unwrap());
    let each = |line: fn(&str) -> String| list.lines().map(line).collect::<String>().into_bytes();
    for variant in [
        each(|line| format!("{line}\r\n")),
        each(|line| format!("\u{feff}{line}\n")),
        each(|line| format!("\n \t{line} \n\n")),
        each(|line| format!("0x{line}\n")),
        each(|line| format!("0X{}\n", line.to_uppercase())),
        list.trim().into(),
        format!("\u{feff}{list}").encode_utf16().flat_map(u16::to_le_bytes).collect(),
    ] {
        assert_eq!(root(&variant).unwrap(), expected, "{variant:?}");
    }
    assert_ne!(root(list.lines().rev().collect::<Vec<_>>().join("\n")).unwrap(), expected);
}

#[test]
fn an_empty_leaf_or_a_number_outside_the_field_is_no_member() {
    for (digit, expected) in [("0", Fault::Zero), ("f", Fault::OutOfField)] {
        let error = root(list() + "\n" + &digit.repeat(72)).unwrap_err();
        assert!(matches!(&error, Error::Line { line: 5, fault } if *fault == expected), "{error}");
    }
    assert!(matches!(root("\n"), Err(Error::Empty)));
}

#[test]
fn a_spent_list_of_format_1_refuses_what_it_holds_whatever_a_crash_left_of_the_rest() {
    let (file, stored) =
        (NamedTempFile::new().unwrap(), std::fs::read_to_string(fixture("v1.spent")).unwrap());
    let held = hex::decode(stored.lines().nth(1).unwrap()).unwrap();
    for len in 0..=stored.len() {
        std::fs::write(&file, &stored[..len]).unwrap();
        let is_whole = len >= stored.trim().len();
        let spends =
            [&held[..], &held, &[1; 36], &[1; 36]].map(|own| spend(file.path(), own).unwrap());
        assert_eq!(spends, [!is_whole, false, true, false], "{len}");
    }
}

#[test]
fn another_file_is_never_taken_for_a_spent_list() {
    let file = NamedTempFile::new().unwrap();
    for (text, message) in
        [(&*list(), "not a list of spent"), ("frisk spent nullifiers 2\n", "format 2")]
    {
        std::fs::write(&file, text).unwrap();
        assert!(spend(file.path(), &[1]).unwrap_err().to_string().contains(message));
        assert_eq!(std::fs::read_to_string(&file).unwrap(), text);
    }
}

#[test]
fn of_many_who_spend_one_nullifier_at_once_only_one_does() {
    let folder = tempfile::tempdir().unwrap();
    let spend_all =
        || (0..50).filter(|&own| spend(&folder.path().join("spent"), &[own]).unwrap()).count();
    let spent = std::thread::scope(|scope| {
        [(); 8].map(|()| scope.spawn(spend_all)).map(|own| own.join().unwrap())
    });
    assert_eq!(spent.iter().sum::<usize>(), 50);
}

#[test]
fn however_an_identity_is_saved_it_has_the_same_seed_and_is_no_member_list() {
    let expected = Identity::read(&fixture("v1.identity")).unwrap();
    for saved in as_saved(&std::fs::read_to_string(fixture("v1.identity")).unwrap()) {
        assert_eq!(Identity::read(file_of(&saved).path()).unwrap().seed(), expected.seed());
        assert!(matches!(root(saved), Err(Error::Secret)));
    }
}

#[test]
fn however_a_spent_list_is_saved_it_refuses_what_it_holds_and_takes_more() {
    let stored = std::fs::read_to_string(fixture("v1.spent")).unwrap();
    let held = hex::decode(stored.lines().nth(1).unwrap()).unwrap();
    for text in [&stored, stored.trim(), "\n", ""] {
        for file in as_saved(text).map(file_of) {
            let spends =
                [&held[..], &held, &[1; 36], &[1; 36]].map(|own| spend(file.path(), own).unwrap());
            assert_eq!(spends, [text.trim().is_empty(), false, true, false], "{text:?}");
        }
    }
}

/// What is said of a file as an identity, as a member list and as a spent list.
fn refusals(path: &Path) -> [String; 3] {
    [Identity::read(path).err(), Members::read(pq128(), path).err(), spend(path, &[1]).err()]
        .map(|error| error.unwrap().to_string())
}

#[test]
fn a_huge_file_is_refused_with_the_limit() {
    let file = file_of("");
    file.as_file().set_len((256 << 20) + 1).unwrap();
    for (message, limit) in refusals(file.path()).iter().zip(["4 KiB", "256 MiB", "256 MiB"]) {
        assert!(message.starts_with(&format!("it is larger than {limit}; ")), "{message}");
    }
}

#[test]
#[cfg(unix)]
fn an_endless_file_is_refused() {
    let causes = ["4 KiB", "256 MiB", "not a list of spent"];
    for (message, cause) in refusals(Path::new("/dev/zero")).iter().zip(causes) {
        assert!(message.contains(cause), "{message}");
    }
}
