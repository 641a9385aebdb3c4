//! Typst as a library, over files in memory and its own fonts. It needs no network.

use anyhow::{Result, anyhow};
use itertools::Itertools;
use typst::diag::{FileError, FileResult, SourceDiagnostic};
use typst::foundations::{Bytes, Datetime, Duration};
use typst::syntax::{FileId, RootedPath, Source, VirtualPath, VirtualRoot};
use typst::text::{Font, FontBook};
use typst::utils::LazyHash;
use typst::{Library, LibraryExt, World};
use typst_layout::PagedDocument;

use crate::files::Tree;

struct Memory {
    library: LazyHash<Library>,
    book: LazyHash<FontBook>,
    fonts: Vec<Font>,
    main: FileId,
    files: Tree,
}

impl Memory {
    fn bytes(&self, id: FileId) -> FileResult<&Vec<u8>> {
        let path = id.vpath().get_without_slash();
        self.files.get(path).ok_or_else(|| FileError::NotFound(path.into()))
    }
}

impl World for Memory {
    fn library(&self) -> &LazyHash<Library> {
        &self.library
    }

    fn book(&self) -> &LazyHash<FontBook> {
        &self.book
    }

    fn main(&self) -> FileId {
        self.main
    }

    fn source(&self, id: FileId) -> FileResult<Source> {
        Ok(Source::new(id, String::from_utf8(self.bytes(id)?.clone())?))
    }

    fn file(&self, id: FileId) -> FileResult<Bytes> {
        Ok(Bytes::new(self.bytes(id)?.clone()))
    }

    fn font(&self, index: usize) -> Option<Font> {
        self.fonts.get(index).cloned()
    }

    /// Without a date, the same results give the same PDF.
    fn today(&self, _: Option<Duration>) -> Option<Datetime> {
        None
    }
}

/// The files that a document becomes: a PDF, and for a plot an SVG too.
pub fn outputs(document: &str) -> impl Iterator<Item = String> {
    let svg = document.starts_with("plots/").then(|| format!("{document}.svg"));
    [format!("{document}.pdf")].into_iter().chain(svg)
}

/// Compiles each `(name, source)`. The sources may use `files`.
pub fn all(files: Tree, documents: &[(String, String)]) -> Result<Tree> {
    let fonts: Vec<_> =
        typst_assets::fonts().flat_map(|data| Font::iter(Bytes::new(data))).collect();
    let mut world = Memory {
        library: LazyHash::new(Library::default()),
        book: LazyHash::new(FontBook::from_fonts(&fonts)),
        fonts,
        main: RootedPath::new(VirtualRoot::Project, VirtualPath::new("main.typ")?).intern(),
        files,
    };
    let mut rendered = Tree::new();
    for (name, source) in documents {
        let failed = |errors: typst::ecow::EcoVec<SourceDiagnostic>| {
            anyhow!(
                "can't typeset {name}: {}",
                errors.iter().map(|error| &error.message).join("; ")
            )
        };
        world.files.insert("main.typ".into(), source.clone().into());
        let document: PagedDocument = typst::compile(&world).output.map_err(failed)?;
        for path in outputs(name) {
            let bytes = if path.ends_with(".svg") {
                typst_svg::svg(&document.pages()[0], &Default::default()).into()
            } else {
                typst_pdf::pdf(&document, &Default::default()).map_err(failed)?
            };
            rendered.insert(path, bytes);
        }
    }
    Ok(rendered)
}
