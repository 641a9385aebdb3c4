//! The user's settings for cargo, in the environment and in its config files. Those that would
//! change measured code are set aside. The rest, such as mirrors and proxies, stay in force.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use itertools::Itertools;
use toml::{Table, Value};

/// The starts of the names of the variables.
const VARIABLES: [&str; 9] = [
    "CARGO_BUILD_",
    "CARGO_ENCODED_RUSTFLAGS",
    "CARGO_INCREMENTAL",
    "CARGO_PROFILE_",
    "CARGO_TARGET_",
    "CARGO_UNSTABLE_",
    "RUSTC_BOOTSTRAP",
    "RUSTC_WORKSPACE_WRAPPER",
    "RUSTFLAGS",
];
/// How deep config files may include each other. Cargo itself refuses a cycle.
const MAX_INCLUDES: usize = 8;

/// The variables that are set and that cargo must not see.
pub fn variables() -> impl Iterator<Item = OsString> {
    std::env::vars_os().map(|(name, _)| name).filter(|name| {
        let name = name.to_string_lossy();
        // A host may be unable to link without its own linker, which changes no code.
        let is_harmless = name == "CARGO_BUILD_JOBS" || name.ends_with("_LINKER");
        VARIABLES.iter().any(|start| name.starts_with(start)) && !is_harmless
    })
}

/// The names of the variables and keys that the user has set, and that builds in `folder` go without.
pub fn set_aside(folder: &Path) -> Vec<String> {
    let keys = Configs::of(folder).antidotes(&Table::new()).into_iter();
    let keys = keys.filter_map(|own| Some(own.rsplit_once('=')?.0.to_owned()));
    variables().map(|name| name.display().to_string()).chain(keys).collect()
}

pub fn cargo_home() -> Option<PathBuf> {
    let chosen = std::env::var_os("CARGO_HOME").filter(|own| !own.is_empty()).map(PathBuf::from);
    chosen.or_else(|| Some(dirs::home_dir()?.join(".cargo")))
}

/// The config files that cargo reads when it runs in some folder.
pub struct Configs(Vec<(PathBuf, Table)>);

impl Configs {
    pub fn of(folder: &Path) -> Self {
        let folder = folder.canonicalize().unwrap_or(folder.to_owned());
        let folders = folder.ancestors().map(|own| own.join(".cargo")).chain(cargo_home());
        let mut configs = Self(Vec::new());
        for (folder, name) in folders.unique().cartesian_product(["config", "config.toml"]) {
            configs.read(folder.join(name), 0);
        }
        configs
    }

    /// What is wrong with a file is cargo's to say.
    fn read(&mut self, path: PathBuf, depth: usize) {
        let text = std::fs::read_to_string(&path).ok().filter(|_| depth <= MAX_INCLUDES);
        let Some(table) = text.and_then(|text| text.parse::<Table>().ok()) else { return };
        for included in table.get("include").and_then(Value::as_array).into_iter().flatten() {
            if let Some(name) = included.get("path").unwrap_or(included).as_str() {
                self.read(path.with_file_name(name), depth + 1);
            }
        }
        self.0.push((path, table));
    }

    /// For each key in them that would change the code, a `--config` argument that gives it the
    /// value that it has with `manifest` alone. A config file outranks a manifest.
    pub fn antidotes(&self, manifest: &Table) -> Vec<String> {
        let mut unchanged = toml::toml! {
            opt-level = 3
            debug = false
            strip = false
            debug-assertions = false
            overflow-checks = false
            lto = false
            panic = "unwind"
            incremental = false
            codegen-units = 16
            rpath = false
        };
        let ours = release(manifest).cloned().unwrap_or_default();
        unchanged.extend(ours.clone().into_iter().filter(|(key, _)| key != "package"));

        let mut antidotes = Vec::new();
        let mut restore = |place: &str, theirs: &Table, own: Option<&Value>| {
            for (key, usual) in unchanged.iter().filter(|(key, _)| theirs.contains_key(*key)) {
                let value = own.and_then(|own| own.get(key)).unwrap_or(usual);
                antidotes.push(format!("profile.release{place}.{key}={value}"));
            }
        };
        for theirs in self.0.iter().filter_map(|(_, config)| release(config)) {
            restore("", theirs, None);
            for (name, keys) in
                theirs.get("package").and_then(Value::as_table).into_iter().flatten()
            {
                let own = ours.get("package").and_then(|own| own.get(name));
                let place = format!(".package.{}", Value::from(name.as_str()));
                keys.as_table().into_iter().for_each(|keys| restore(&place, keys, own));
            }
        }
        let build = |key| {
            self.0.iter().any(|(_, own)| own.get("build").and_then(|own| own.get(key)).is_some())
        };
        let tools =
            [("incremental", "false"), ("rustc", "'rustc'"), ("rustc-workspace-wrapper", "''")];
        let tools = tools.into_iter().filter(|(key, _)| build(*key));
        antidotes.extend(tools.map(|(key, value)| format!("build.{key}={value}")));
        antidotes.into_iter().unique().collect()
    }

    /// The files whose effect no antidote undoes. A patch puts other code in a dependency's place.
    /// A profile for packages or build scripts gets into the names of symbols, and so their order.
    pub fn lasting(&self) -> impl Iterator<Item = &Path> {
        let has = |table: &Table, keys: [&str; 2]| keys.iter().any(|&key| table.contains_key(key));
        let lasts = move |own: &Table| {
            has(own, ["patch", "paths"])
                || release(own).is_some_and(|own| has(own, ["package", "build-override"]))
        };
        self.0.iter().filter(move |(_, own)| lasts(own)).map(|(path, _)| path.as_path())
    }
}

fn release(file: &Table) -> Option<&Table> {
    file.get("profile")?.get("release")?.as_table()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_key_of_a_user_s_profile_gets_our_value_or_cargo_s_default() {
        let folder = tempfile::tempdir().unwrap();
        let write = |name, text| std::fs::write(folder.path().join(name), text).unwrap();
        write(
            "a.toml",
            "include = ['b.toml']\nprofile.release = { lto = 'thin', panic = 'abort' }",
        );
        write("b.toml", "[profile.release.package]\nhal.opt-level = 0\n'*'.opt-level = 0");
        let mut configs = Configs(Vec::new());
        configs.read(folder.path().join("a.toml"), 0);

        let manifest = "[profile.release]\nopt-level = 2\nlto = 'fat'\npackage.hal.opt-level = 's'";
        assert_eq!(
            configs.antidotes(&manifest.parse().unwrap()),
            [
                r#"profile.release.package."hal".opt-level="s""#,
                r#"profile.release.package."*".opt-level=2"#,
                r#"profile.release.lto="fat""#,
                r#"profile.release.panic="unwind""#,
            ]
        );
        assert_eq!(configs.lasting().collect_vec(), [folder.path().join("b.toml")]);
    }
}
