//! Reads lists, and knows each by its content.

mod ftm;
mod ofac;
mod plain;
mod un;

use std::path::Path;

use counterfoil_readers::{Error, Result, text};
use serde::{Deserialize, Serialize};

use crate::{Listed, listed::WHOLE_SHARE};

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct List {
    /// The same for every version: "ofac-sdn", "ofac-consolidated", "un", or the file's stem.
    pub source: String,
    pub entries: Vec<Listed>,
    /// Lines that were not used, and why.
    pub skipped: Vec<(u64, String)>,
}

/// The lists in these files, each given by its name and its bytes, in the order of their sources.
pub fn read_lists(files: &[(&str, &[u8])]) -> Result<Vec<List>> {
    let (mut lists, mut ofac_files) = (vec![], vec![]);
    for &(file, bytes) in files {
        let stem = Path::new(file).file_stem().and_then(|stem| stem.to_str()).unwrap_or(file);
        let text = if bytes.starts_with(b"PK\x03\x04") { None } else { Some(text::decode(bytes)) };
        let list = match text.as_deref().map(|text| (text, text.trim_start())) {
            Some((_, "" | "\x1a")) => Err(cut_short("it is empty")),
            Some((_, start)) if start.starts_with('<') => un::read(start),
            Some((text, start)) if start.starts_with('{') => ftm::read(stem, text),
            Some((text, _)) if ofac::recognises(text) => {
                ofac_files.push(ofac::File::read(file, text).map_err(|error| in_file(file, error))?);
                continue;
            }
            text => plain::read(stem, bytes, text.map(|(text, _)| text)),
        };
        let with_entries =
            |list: List| if list.entries.is_empty() { Err(cut_short("it lists nobody")) } else { Ok(list) };
        lists.push(list.and_then(with_entries).map_err(|error| in_file(file, error))?);
    }
    lists.extend(ofac::assemble(ofac_files)?);
    lists.sort_by(|first, second| first.source.cmp(&second.source));
    if let Some(twins) = lists.windows(2).find(|pair| pair[0].source == pair[1].source) {
        let error = Error::new(format!("two files hold the list {:?}", twins[0].source));
        return Err(error.hint("give one version of each list"));
    }
    for list in &mut lists {
        list.entries = list.entries.drain(..).map(Listed::tidied).collect();
    }
    Ok(lists)
}

fn in_file(file: &str, error: Error) -> Error {
    Error { message: format!("{file}: {}", error.message), ..error }
}

fn cut_short(message: impl Into<String>) -> Error {
    Error::new(message).hint("get the whole file again: part of a list would clear parties who are on it")
}

fn is_name(text: &str) -> bool {
    text.chars().any(char::is_alphanumeric)
}

/// A percentage in basis points, rounded down. A range, such as "50-75%", counts as its lower end.
fn share(text: &str) -> Option<u32> {
    let number =
        counterfoil_readers::pattern!(r"^[>≥= ]*([0-9]{1,3})(?:[.,]([0-9]+))? *%? *(?:\+|[-–] *[0-9.]+ *%?)?$");
    let parts = number.captures(text.trim())?;
    let hundredths = format!("{:0<2.2}", parts.get(2).map_or("", |digits| digits.as_str()));
    format!("{}{hundredths}", &parts[1]).parse().ok().filter(|&share| share <= WHOLE_SHARE)
}
