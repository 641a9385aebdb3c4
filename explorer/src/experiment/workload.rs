//! The key `workload`: which code a point measures.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use itertools::Itertools;
use serde::{Serialize, Serializer};
use serde_json::json;

use super::node::{Node, Parsed, Value};
use super::readers::Reads;

/// A crate in `workloads/`. Each name, in upper case and with `_`, is a constant in it.
#[derive(Debug, PartialEq)]
pub struct Library {
    pub folder: &'static str,
    names: &'static [&'static str],
    /// The keys that it takes in `files`.
    files: &'static [&'static str],
    stack_kib: usize,
}

pub(super) const SEMAPHORE: &str = "semaphore";
const USUAL_STACK_KIB: usize = 48;

const LIBRARIES: &[Library] = &[
    Library {
        folder: "groth16",
        names: &["groth16-bn254", "groth16-bn254-semaphore", "groth16-bls12-381"],
        files: &["key", "proof", "public"],
        stack_kib: USUAL_STACK_KIB,
    },
    Library {
        folder: "winterfell",
        names: &["winterfell-fib-1024"],
        files: &[],
        stack_kib: USUAL_STACK_KIB,
    },
    Library {
        folder: "ml-kem",
        names: &[
            "ml-kem-512-keygen",
            "ml-kem-512-encaps",
            "ml-kem-512-decaps",
            "ml-kem-768-keygen",
            "ml-kem-768-encaps",
            "ml-kem-768-decaps",
            "ml-kem-1024-keygen",
            "ml-kem-1024-encaps",
            "ml-kem-1024-decaps",
        ],
        files: &[],
        stack_kib: 128,
    },
    Library {
        folder: "ml-dsa",
        names: &[
            "ml-dsa-44-sign",
            "ml-dsa-44-verify",
            "ml-dsa-65-sign",
            "ml-dsa-65-verify",
            "ml-dsa-87-sign",
            "ml-dsa-87-verify",
        ],
        files: &[],
        stack_kib: 256,
    },
    Library { folder: "slh-dsa", names: &["slh-dsa-sha2-128s-verify"], files: &[], stack_kib: 128 },
];

/// Where a workload's code is. `item` names the constant that implements it.
#[derive(Clone, Debug, PartialEq)]
pub enum Code {
    Semaphore,
    BuiltIn { library: &'static Library, item: String },
    Own { folder: PathBuf, item: String },
}

/// It is stored and shown as its label.
#[derive(Clone, Debug, PartialEq)]
pub struct Workload {
    /// Its name or path, and its files, as the experiment gives them.
    label: String,
    pub code: Code,
    pub files: BTreeMap<String, PathBuf>,
}

impl Default for Workload {
    fn default() -> Self {
        Self { label: SEMAPHORE.to_owned(), code: Code::Semaphore, files: BTreeMap::new() }
    }
}

impl Serialize for Workload {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(&self.label)
    }
}

fn is_identifier(text: &str) -> bool {
    text.chars().all(|c| c.is_ascii_alphanumeric() || c == '_')
        && text.starts_with(|c: char| c.is_ascii_alphabetic())
}

/// Reads a built-in name, or a table with `name` or `path`. It touches no file.
pub struct AnyWorkload;

impl Reads for AnyWorkload {
    type Output = Workload;

    fn read(self, node: &Node) -> Parsed<Workload> {
        if !matches!(node.value, Value::Table(_)) {
            return Workload::built_in(node);
        }
        let [name, path, item, files] = node.fields(["name", "path", "item", "files"])?;
        let mut workload = match (name, path, item) {
            (Some(name), None, None) => Workload::built_in(name)?,
            (None, Some(path), item) => Workload::own(path, item)?,
            _ => {
                return Err(node.origin.error(
                    "`workload` takes either `name`, for a built-in one, or `path` and perhaps `item`, for your own crate",
                ));
            }
        };
        let files = files.map_or(Ok(&[][..]), Node::entries)?;
        for file in files {
            workload.check_file_key(file)?;
            workload.files.insert(file.key.clone(), file.path()?);
        }
        if !files.is_empty() {
            let names = files.iter().map(Node::text).collect::<Parsed<Vec<_>>>()?;
            workload.label += &format!("({})", names.iter().join(", "));
        }
        Ok(workload)
    }

    fn schema(self) -> serde_json::Value {
        let names = LIBRARIES.iter().flat_map(|library| library.names);
        let names = [&SEMAPHORE].into_iter().chain(names).collect_vec();
        let name = json!({ "enum": names });
        let text = json!({ "type": "string" });
        let files = json!({ "type": "object", "additionalProperties": text });
        let keys = json!({ "name": name, "path": text, "item": text, "files": files });
        json!({ "anyOf": [name, super::schema::table(keys, &[])] })
    }
}

impl Workload {
    fn built_in(node: &Node) -> Parsed<Self> {
        let mut options = vec![((None, SEMAPHORE), &[SEMAPHORE][..])];
        for library in LIBRARIES {
            let option = |name: &'static &str| ((Some(library), *name), std::slice::from_ref(name));
            options.extend(library.names.iter().map(option));
        }
        let (library, name) = node.choice(&options).map_err(|mut error| {
            error.message += " (for your own crate, write `workload = { path = \"...\" }`)";
            error
        })?;
        let item = name.to_uppercase().replace('-', "_");
        let code = library.map_or(Code::Semaphore, |library| Code::BuiltIn { library, item });
        Ok(Self { label: name.to_owned(), code, files: BTreeMap::new() })
    }

    fn own(path: &Node, item: Option<&Node>) -> Parsed<Self> {
        let mut label = path.text()?;
        let item = match item {
            Some(node) if !is_identifier(&node.text()?) => {
                return Err(node.expected("the name of a constant at the root of the crate"));
            }
            Some(node) => node.text().inspect(|item| label += &format!("::{item}"))?,
            None => "WORKLOAD".to_owned(),
        };
        Ok(Self { label, code: Code::Own { folder: path.path()?, item }, files: BTreeMap::new() })
    }

    fn check_file_key(&self, file: &Node) -> Parsed<()> {
        match &self.code {
            Code::Own { .. } if is_identifier(&file.key) => Ok(()),
            Code::Own { .. } => {
                Err(file.origin.error("a key of `files` takes only letters, digits and `_`"))
            }
            Code::BuiltIn { library, .. } if library.files.contains(&file.key.as_str()) => Ok(()),
            Code::BuiltIn { library, .. } if !library.files.is_empty() => {
                Err(file.unknown(library.files.iter().copied()))
            }
            _ => Err(file
                .origin
                .error(format!("`{}` makes its own inputs; remove `files`", self.label))),
        }
    }

    /// Says which of its paths leads nowhere.
    pub fn find_paths(&self) -> Result<(), String> {
        let find = |path: &Path, fix: &str| match path.is_file() {
            true => Ok(()),
            false => {
                Err(format!("there is no file {}; {fix}, relative to this file", path.display()))
            }
        };
        if let Code::Own { folder, .. } = &self.code {
            find(&folder.join("Cargo.toml"), "set `path` to the crate's folder")?;
        }
        self.files
            .iter()
            .try_for_each(|(key, path)| find(path, &format!("set `files.{key}` to one")))
    }

    pub fn is_semaphore(&self) -> bool {
        self.code == Code::Semaphore
    }

    /// The default of `build.stack_kib`.
    pub fn stack_kib(&self) -> usize {
        match self.code {
            Code::BuiltIn { library, .. } => library.stack_kib,
            _ => USUAL_STACK_KIB,
        }
    }
}
