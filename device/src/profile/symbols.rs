//! An ELF file's functions: which one a name means, and which ones an address is in.

use std::ops::Range;

use addr2line::gimli::{self, EndianSlice};
use object::read::elf::ElfFile32;
use object::{LittleEndian, Object, ObjectSection, ObjectSymbol, SectionKind, SymbolKind};

use super::names;
use crate::Error;

type Dwarf<'a> = addr2line::Context<EndianSlice<'a, gimli::LittleEndian>>;

const CANDIDATES_SHOWN: usize = 10;

#[derive(Clone)]
struct Function<'a> {
    symbol: &'a str,
    name: String,
    /// Up to the end of its section, if it has no size.
    extent: Range<u32>,
    is_sized: bool,
    /// Assembly code's local labels are as likely to be loops as functions.
    is_label: bool,
}

pub(super) struct Symbols<'a> {
    /// The name of the function to measure.
    pub name: String,
    /// Where it starts. A generic function has a copy for each of its uses.
    pub entries: Vec<u32>,
    all: Vec<Function<'a>>,
    /// In order, without aliases and overlaps.
    by_address: Vec<Function<'a>>,
    dwarf: Option<Dwarf<'a>>,
}

impl<'a> Symbols<'a> {
    pub fn read(bytes: &'a [u8], wanted: &str) -> Result<Self, Error> {
        let elf = ElfFile32::<LittleEndian>::parse(bytes)
            .map_err(|error| Error::Elf(error.to_string()))?;
        let mut symbols = Self {
            name: wanted.to_owned(),
            entries: Vec::new(),
            all: functions(&elf),
            by_address: Vec::new(),
            dwarf: dwarf(&elf),
        };
        if let Some(address) = wanted.strip_prefix("0x") {
            let address = u32::from_str_radix(address, 16)
                .map_err(|_| Error::Function(format!("`{wanted}` is not a 32-bit address")))?;
            symbols.entries.push(address & !1);
        } else {
            let copies = symbols.find(wanted)?;
            (symbols.name, symbols.entries) =
                (copies[0].name.clone(), copies.iter().map(|copy| copy.extent.start).collect());
            symbols.entries.sort_unstable();
            symbols.entries.dedup();
        }
        symbols.by_address = lay_out(&symbols.all, &symbols.name);
        Ok(symbols)
    }

    /// At least one function, and all of one name.
    fn find(&self, wanted: &str) -> Result<Vec<&Function<'a>>, Error> {
        let path = names::short(wanted);
        let suffix = format!("::{path}");
        let rules: [&dyn Fn(&Function<'_>) -> bool; 4] = [
            &|function| function.symbol == wanted,
            &|function| names::demangled(function.symbol) == wanted,
            &|function| function.name == path,
            &|function| function.name.ends_with(&suffix),
        ];
        let matching = |rule: &dyn Fn(&Function<'_>) -> bool| -> Vec<_> {
            self.all.iter().filter(|function| rule(function)).collect()
        };
        match rules.into_iter().map(matching).find(|found| !found.is_empty()) {
            None => Err(Error::Function(self.why_missing(wanted, &path))),
            Some(found) if found.iter().all(|function| function.name == found[0].name) => Ok(found),
            Some(found) => Err(Error::Function(format!(
                "`{wanted}` could be several functions; give more of its path:{}",
                list(found.iter().map(|function| function.name.clone()))
            ))),
        }
    }

    fn why_missing(&self, wanted: &str, path: &str) -> String {
        if self.all.is_empty() {
            return "the file names no functions, as if stripped; use the file from before \
                    stripping, or give the function's address, such as 0x10000200"
                .to_owned();
        }
        let keep = "mark it `#[inline(never)]` or `__attribute__((noinline))`";
        let hosts = self.hosts_of_inlined(path);
        if !hosts.is_empty() {
            return format!(
                "`{wanted}` is inlined wherever it is used, so it is never called; {keep}, or \
                 measure a function that holds it:{}",
                list(hosts.into_iter())
            );
        }
        let last = |path: &str| path.rsplit("::").next().unwrap_or_default().to_lowercase();
        let word = last(path);
        let similar = self.all.iter().map(|function| function.name.clone()).filter(|name| {
            let own = last(name);
            let is_a_slip = strsim::osa_distance(&own, &word) <= (word.len() / 3).min(2);
            name != names::THUNK && (own.contains(&word) || is_a_slip)
        });
        let similar = list(similar);
        let heading = if similar.is_empty() { "" } else { ". Similar names:" };
        format!(
            "there is no function `{wanted}`; if the compiler inlined or dropped it, {keep} and \
             use it{heading}{similar}"
        )
    }

    fn hosts_of_inlined(&self, path: &str) -> Vec<String> {
        let Some(dwarf) = &self.dwarf else { return Vec::new() };
        let suffix = format!("::{path}");
        // Most symbols are ruled out by this, without being demangled.
        let word = path.rsplit("::").next().unwrap_or_default();
        let is_wanted = |symbol: &String| {
            symbol.contains(word) && format!("::{}", names::short(symbol)).ends_with(&suffix)
        };
        let holds = |function: &&Function<'_>| {
            let Range { start, end } = function.extent;
            let lines = dwarf.find_location_range(start.into(), end.into()).into_iter().flatten();
            lines.flat_map(|(address, ..)| self.inlined_at(address as u32)).any(|s| is_wanted(&s))
        };
        let sized = self.all.iter().filter(|function| function.is_sized);
        sized.filter(holds).map(|function| function.name.clone()).collect()
    }

    /// Where the function starts, if it has only one copy.
    pub fn only_entry(&self) -> Result<u32, Error> {
        if let [entry] = self.entries[..] {
            return Ok(entry);
        }
        let copies = self.all.iter().filter(|function| function.name == self.name);
        Err(Error::Function(format!(
            "`{}` has several copies; to call one directly, give its symbol or address:{}",
            self.name,
            list(copies.map(|copy| format!("{:#010x} {}", copy.extent.start, copy.symbol)))
        )))
    }

    pub fn main(&self) -> Option<u32> {
        Some(self.all.iter().find(|function| function.symbol == "main")?.extent.start)
    }

    /// The function around an address, or else the gap between functions that it is in.
    fn around(&self, address: u32) -> Result<&Function<'a>, Range<u32>> {
        let after = self.by_address.partition_point(|function| function.extent.start <= address);
        let before = self.by_address[..after].last();
        before.filter(|function| function.extent.contains(&address)).ok_or_else(|| {
            let end = self.by_address.get(after).map_or(u32::MAX, |next| next.extent.start);
            before.map_or(0, |function| function.extent.end)..end
        })
    }

    pub fn extent(&self, address: u32) -> Range<u32> {
        self.around(address).map_or_else(|gap| gap, |function| function.extent.clone())
    }

    pub fn name_at(&self, address: u32) -> Option<&str> {
        Some(&self.around(address).ok()?.name)
    }

    /// The symbols of the functions inlined at an address, from the outermost in.
    pub fn inlined_at(&self, address: u32) -> Vec<String> {
        let lookup = |dwarf: &Dwarf<'a>| {
            let mut frames = dwarf.find_frames(address.into()).skip_all_loads().ok()?;
            let mut symbols = Vec::new();
            while let Some(frame) = frames.next().ok()? {
                symbols.push(frame.function?.raw_name().ok()?.into_owned());
            }
            Some(symbols.into_iter().rev().skip(1).collect())
        };
        self.dwarf.as_ref().and_then(lookup).unwrap_or_default()
    }

    /// Adds the function's name to an error that has an address.
    pub fn locate(&self, mut error: Error) -> Error {
        if let Error::Stopped { pc, cause } = &mut error
            && let Some(name) = self.name_at(*pc)
        {
            *cause += &format!(", in `{name}`");
        }
        error
    }
}

fn functions<'a>(elf: &ElfFile32<'a, LittleEndian>) -> Vec<Function<'a>> {
    let functions = elf.symbols().filter_map(|symbol| {
        let section = elf.section_by_index(symbol.section_index()?).ok()?;
        let name = symbol.name().ok().filter(|name| !name.is_empty())?;
        let is_typed = symbol.kind() == SymbolKind::Text;
        // `$t` and the like mark where code and data start, and `.L` is the compiler's own.
        let is_untyped_code = matches!(symbol.kind(), SymbolKind::Unknown | SymbolKind::Label)
            && section.kind() == SectionKind::Text
            && !name.starts_with(['$', '.']);
        let (start, is_sized) = (symbol.address() & !1, symbol.size() > 0);
        let end = if is_sized { start + symbol.size() } else { section.address() + section.size() };
        let extent = start as u32..u32::try_from(end).ok()?;
        ((is_typed || is_untyped_code) && !extent.is_empty()).then(|| Function {
            symbol: name,
            name: names::short(name),
            extent,
            is_sized,
            is_label: !is_typed && symbol.is_local(),
        })
    });
    functions.collect()
}

/// Gives each address to one function. Among aliases the wanted name wins, and then a plain one.
fn lay_out<'a>(all: &[Function<'a>], wanted: &str) -> Vec<Function<'a>> {
    let mut sorted: Vec<_> =
        all.iter().filter(|function| !function.is_label || function.name == wanted).collect();
    sorted.sort_by_key(|Function { name, extent, is_sized, .. }| {
        (extent.start, name != wanted, !is_sized, name.starts_with('_'), name)
    });
    let mut laid: Vec<Function<'a>> = Vec::new();
    for function in sorted {
        let start = function.extent.start;
        if let Some(last) = laid.last_mut().filter(|last| last.extent.contains(&start)) {
            let is_marker = last.is_sized && !function.is_sized && function.name != wanted;
            if last.extent.start == start || is_marker {
                continue;
            }
            last.extent.end = start;
        }
        laid.push(function.clone());
    }
    laid
}

/// Debug information that is damaged or compressed counts as none.
fn dwarf<'a>(elf: &ElfFile32<'a, LittleEndian>) -> Option<Dwarf<'a>> {
    let section = |id: gimli::SectionId| {
        let data = elf.section_by_name(id.name()).and_then(|section| section.data().ok());
        Ok::<_, gimli::Error>(EndianSlice::new(data.unwrap_or_default(), gimli::LittleEndian))
    };
    Dwarf::from_dwarf(gimli::Dwarf::load(section).ok()?).ok()
}

/// One a line, the shortest first.
fn list(names: impl Iterator<Item = String>) -> String {
    let mut names: Vec<_> = names.collect();
    names.sort_by(|a, b| (a.len(), a).cmp(&(b.len(), b)));
    names.dedup();
    if names.len() > CANDIDATES_SHOWN {
        let more = names.split_off(CANDIDATES_SHOWN).len();
        names.push(format!("... and {more} more"));
    }
    names.iter().map(|name| format!("\n  {name}")).collect()
}
