//! The code blocks of the docs. After its language, a block's fence may name a file.

use super::*;

pub struct Block {
    pub language: String,
    pub file: Option<String>,
    pub text: String,
}

pub fn all_blocks(page: &str) -> Vec<Block> {
    let text = std::fs::read_to_string(repository(page)).unwrap();
    let block = |fenced: &str| {
        let (fence, text) = fenced.split_once('\n').unwrap();
        let mut words = fence.split_whitespace().map(str::to_owned);
        Block { language: words.next().unwrap_or_default(), file: words.next(), text: text.into() }
    };
    text.split("```").skip(1).step_by(2).map(block).collect()
}

pub fn blocks(page: &str, language: &str) -> Vec<String> {
    all_blocks(page)
        .into_iter()
        .filter(|own| own.language == language)
        .map(|own| own.text)
        .collect()
}

impl Folder {
    /// Writes the files that a page shows.
    pub fn put_page(&self, page: &str) {
        for Block { file, text, .. } in all_blocks(page) {
            file.inspect(|file| self.write(file, &text));
        }
    }

    /// Puts a shell script on the path of [`Self::run_page`], in the place of a program.
    #[cfg(unix)]
    pub fn put_program(&self, name: &str, script: &str) {
        use std::os::unix::fs::PermissionsExt;
        let name = format!("bin/{name}");
        self.write(&name, format!("#!/bin/sh -e\n{script}\n"));
        std::fs::set_permissions(self.path(&name), PermissionsExt::from_mode(0o755)).unwrap();
    }

    /// Runs a page's `sh` blocks on its files, until a command fails. `.ci/run` runs cargo's.
    /// `$PORT` is where a stand-in for a board has its own.
    #[cfg(unix)]
    pub fn run_page(&self, page: &str) -> Ran {
        self.put_page(page);
        let frisk = Path::new(env!("CARGO_BIN_EXE_frisk")).parent().unwrap();
        let (own, usual) = (self.path("bin"), std::env::var("PATH").unwrap());
        let path = format!("{}:{}:{usual}", frisk.display(), own.display());
        let script = blocks(page, "sh").concat();
        let script: String =
            script.split_inclusive('\n').filter(|line| !line.starts_with("cargo ")).collect();
        let mut shell = Command::new("sh");
        shell.args(["-ec", &script]).current_dir(self.0.path());
        Ran::from(shell.env("PATH", path).env("PORT", "./tty").env("FRISK_CACHE", &self.1))
    }
}
