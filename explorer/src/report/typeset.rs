//! Typst as a library, over files in memory and its own fonts. It needs no network.

use anyhow::{Context, Result, anyhow};
use itertools::Itertools;
use rayon::prelude::*;
use typst::diag::{FileError, FileResult, SourceDiagnostic};
use typst::foundations::{Bytes, Datetime, Duration, Label, Selector, Str, Value};
use typst::introspection::{Introspector, MetadataElem};
use typst::syntax::{DiagSpan, FileId, RootedPath, Source, VirtualPath, VirtualRoot};
use typst::text::{Font, FontBook};
use typst::utils::{LazyHash, PicoStr};
use typst::{Library, LibraryExt, World, WorldExt};
use typst_layout::PagedDocument;
use typst_render::RenderOptions;

use crate::files::Tree;

pub struct Memory {
    library: LazyHash<Library>,
    book: LazyHash<FontBook>,
    fonts: Vec<Font>,
    files: Tree,
}

/// One document among the files.
struct Document<'a> {
    memory: &'a Memory,
    main: Source,
}

impl Document<'_> {
    fn bytes(&self, id: FileId) -> FileResult<&Vec<u8>> {
        let path = id.vpath().get_without_slash();
        self.memory.files.get(path).ok_or_else(|| FileError::NotFound(path.into()))
    }

    /// Each error, after the innermost place that is not in a generated file.
    fn failure(&self, name: &str, errors: &[SourceDiagnostic]) -> anyhow::Error {
        let place = |span: DiagSpan| {
            let source = self.source(span.id()?).ok()?;
            let (path, line) = (
                source.id().vpath().get_without_slash().to_owned(),
                source.lines().byte_to_line(self.range(span)?.start)?,
            );
            (!path.starts_with("generated/")).then(|| format!("{path}:{}: ", line + 1))
        };
        let describe = |error: &SourceDiagnostic| {
            let mut spans =
                [error.span].into_iter().chain(error.trace.iter().map(|call| call.span.into()));
            format!("{}{}", spans.find_map(place).unwrap_or_default(), error.message)
        };
        anyhow!("can't typeset {name}: {}", errors.iter().map(describe).join("; "))
    }
}

impl World for Document<'_> {
    fn library(&self) -> &LazyHash<Library> {
        &self.memory.library
    }

    fn book(&self) -> &LazyHash<FontBook> {
        &self.memory.book
    }

    fn main(&self) -> FileId {
        self.main.id()
    }

    fn source(&self, id: FileId) -> FileResult<Source> {
        if id == self.main() {
            return Ok(self.main.clone());
        }
        let text = String::from_utf8(self.bytes(id)?.clone())?;
        Ok(Source::new(id, text.trim_start_matches('\u{feff}').to_owned()))
    }

    fn file(&self, id: FileId) -> FileResult<Bytes> {
        Ok(Bytes::new(self.bytes(id)?.clone()))
    }

    fn font(&self, index: usize) -> Option<Font> {
        self.memory.fonts.get(index).cloned()
    }

    /// Without a date, the same results give the same PDF.
    fn today(&self, _: Option<Duration>) -> Option<Datetime> {
        None
    }
}

impl Memory {
    pub fn new(files: Tree) -> Self {
        let fonts: Vec<_> =
            typst_assets::fonts().flat_map(|data| Font::iter(Bytes::new(data))).collect();
        let book = LazyHash::new(FontBook::from_fonts(&fonts));
        Self { library: LazyHash::new(Library::default()), book, fonts, files }
    }

    /// Compiles a source that may use the files.
    pub fn compile(&self, name: &str, source: &str) -> Result<Pages> {
        let id = RootedPath::new(VirtualRoot::Project, VirtualPath::new("<main>")?).intern();
        let document = Document { memory: self, main: Source::new(id, source.to_owned()) };
        typst::compile(&document)
            .output
            .map(Pages)
            .map_err(|errors| document.failure(name, &errors))
    }
}

pub struct Pages(PagedDocument);

impl Pages {
    /// In the format that a file's name ends in. Pictures are of the first page.
    pub fn render(&self, path: &str) -> Result<Vec<u8>> {
        const DOTS_PER_POINT: f64 = 216.0 / 72.0;
        let first = || self.0.pages().first().context("there is no page");
        match path.rsplit('.').next() {
            Some("svg") => Ok(typst_svg::svg(first()?, &Default::default()).into()),
            Some("png") => {
                let options =
                    RenderOptions { pixel_per_pt: DOTS_PER_POINT.into(), ..Default::default() };
                Ok(typst_render::render(first()?, &options).encode_png()?)
            }
            _ => typst_pdf::pdf(&self.0, &Default::default()).map_err(|errors| {
                anyhow!(
                    "can't write {path}: {}",
                    errors.iter().map(|error| &error.message).join("; ")
                )
            }),
        }
    }

    /// The entries of text in each `#metadata((..)) <label>`.
    pub fn metadata(&self, label: &str) -> Vec<(String, String)> {
        let labelled = Label::new(PicoStr::intern(label))
            .map(|label| self.0.introspector().query(&Selector::Label(label)));
        let mut entries = Vec::new();
        for content in labelled.iter().flatten() {
            if let Some(Value::Dict(dictionary)) =
                content.to_packed::<MetadataElem>().map(|own| &own.value)
            {
                let text = |(key, value): (&Str, &Value)| {
                    Some((key.to_string(), value.clone().cast::<String>().ok()?))
                };
                entries.extend(dictionary.iter().filter_map(text));
            }
        }
        entries
    }
}

/// The files that a document becomes: a PDF, and for a plot an SVG and a PNG too.
pub fn outputs(document: &str) -> Vec<String> {
    let count = if document.starts_with("plots/") { 3 } else { 1 };
    ["pdf", "svg", "png"][..count]
        .iter()
        .map(|extension| format!("{document}.{extension}"))
        .collect()
}

/// Compiles each `(name, source)`. The sources may use `files`.
pub fn all(files: Tree, documents: &[(String, String)]) -> Result<Tree> {
    let memory = Memory::new(files);
    let render = |(name, source): &(String, String)| {
        let pages = memory.compile(name, source)?;
        outputs(name)
            .into_iter()
            .map(|path| Ok((path.clone(), pages.render(&path)?)))
            .collect::<Result<Tree>>()
    };
    let rendered =
        with_deep_stacks(|| documents.par_iter().map(render).collect::<Result<Vec<_>>>())??;
    Ok(rendered.into_iter().flatten().collect())
}

/// Typst is built unoptimised, and its frames outgrow a thread's usual stack.
pub fn with_deep_stacks<T: Send>(work: impl FnOnce() -> T + Send) -> Result<T> {
    Ok(rayon::ThreadPoolBuilder::new().stack_size(256 << 20).build()?.install(work))
}
