//! Word documents: headers, the body with its tables and text boxes, notes and footers.

use std::{
    collections::BTreeMap,
    io::{Cursor, Read},
};

use counterfoil_readers::{Error, Result, text};
use roxmltree::{Document, Node};
use zip::ZipArchive;

use crate::{Method, Part, ink, kind, layout, scan};

const MAX_UNPACKED_MEGABYTES: u64 = 100;
const MAX_DEPTH: usize = 200;
/// With less text than this, what the document says is probably in its pictures.
const FEW_CHARACTERS: usize = 200;

struct Package<'a> {
    archive: ZipArchive<Cursor<&'a [u8]>>,
    bytes_left: u64,
}

fn broken(cause: impl std::fmt::Display) -> Error {
    kind::broken("docx file", cause)
}

impl Package<'_> {
    fn names(&self, prefix: &str) -> Vec<String> {
        let names = (0..self.archive.len()).filter_map(|index| self.archive.name_for_index(index)).flatten();
        let mut names: Vec<_> =
            names.filter(|name| name.starts_with(prefix) && !name.ends_with('/')).map(String::from).collect();
        names.sort();
        names
    }

    fn unpack(&mut self, name: &str) -> Result<Vec<u8>> {
        let mut bytes = vec![];
        self.archive
            .by_name(name)
            .map_err(broken)?
            .take(self.bytes_left + 1)
            .read_to_end(&mut bytes)
            .map_err(broken)?;
        self.bytes_left = self.bytes_left.checked_sub(bytes.len() as u64).ok_or_else(|| {
            Error::new(format!("it unpacks to more than {MAX_UNPACKED_MEGABYTES} MB")).hint("save it as PDF")
        })?;
        Ok(bytes)
    }

    fn xml(&mut self, prefix: &str) -> Result<Vec<String>> {
        let names = self.names(prefix).into_iter().filter(|name| name.ends_with(".xml"));
        names.map(|name| Ok(text::decode(&self.unpack(&name)?).into_owned())).collect()
    }
}

pub fn read(bytes: &[u8]) -> Result<Part> {
    let archive = ZipArchive::new(Cursor::new(bytes)).map_err(broken)?;
    let mut package = Package { archive, bytes_left: MAX_UNPACKED_MEGABYTES << 20 };
    if package.names("word/document").is_empty() {
        return Err(kind::unknown());
    }
    let styles = package.xml("word/styles.")?;
    let styles = styles.first().map(|xml| Document::parse(xml)).transpose().map_err(broken)?;
    let styles =
        styles.iter().flat_map(Document::descendants).filter_map(|style| Some((attribute(style, "styleId")?, style)));
    let mut walker = Walker { styles: styles.collect(), part: Part::empty(Method::Docx) };
    for prefix in ["word/header", "word/document", "word/footnotes", "word/endnotes", "word/footer"] {
        for xml in package.xml(prefix)? {
            let mut text = String::new();
            walker.walk(Document::parse(&xml).map_err(broken)?.root(), 0, &mut text)?;
            if !text.trim().is_empty() {
                walker.part.text.push_str(&format!("{}\n\n", text.trim_end()));
            }
        }
    }
    let mut part = walker.part;
    for xml in [package.xml("word/comments")?, package.xml("docProps/")?].concat() {
        let notes = Document::parse(&xml).map_err(broken)?;
        let words = notes.descendants().map(|node| {
            if node.is_text() {
                node.text().unwrap_or_default()
            } else if is(node, "r") || is(node, "t") {
                ""
            } else {
                " "
            }
        });
        part.hide(&text::tidy(&words.collect::<String>()));
    }
    if part.text.len() < FEW_CHARACTERS {
        for name in package.names("word/media/") {
            match scan::read(&package.unpack(&name)?) {
                Ok(Part { text, unread: None, .. }) => (part.text, part.method) = (part.text + &text, Method::Ocr),
                _ => part.unread = Some("it is mostly a picture, which could not be read".into()),
            }
        }
    }
    Ok(part)
}

fn is(node: Node, name: &str) -> bool {
    node.tag_name().name() == name
}

fn child<'a>(node: Node<'a, 'a>, name: &str) -> Option<Node<'a, 'a>> {
    node.children().find(|child| is(*child, name))
}

fn attribute<'a>(node: Node<'a, 'a>, name: &str) -> Option<&'a str> {
    node.attributes().find(|attribute| attribute.name() == name).map(|attribute| attribute.value())
}

/// A setting of a run, paragraph or cell, whose settings are its first child.
fn setting<'a>(node: Node<'a, 'a>, name: &str) -> Option<Node<'a, 'a>> {
    child(node.first_element_child().filter(|first| first.tag_name().name().ends_with("Pr"))?, name)
}

struct Walker<'a> {
    styles: BTreeMap<&'a str, Node<'a, 'a>>,
    part: Part,
}

impl Walker<'_> {
    fn is_hidden(&self, run: Node) -> bool {
        let style = |name: Option<Node>| self.styles.get(attribute(name?, "val")?).copied();
        let paragraph = run.ancestors().find(|node| is(*node, "p"));
        let named = [setting(run, "rStyle"), paragraph.and_then(|paragraph| setting(paragraph, "pStyle"))];
        let lineage = |name| std::iter::successors(style(name), |based| style(child(*based, "basedOn"))).take(16);
        let styles: Vec<_> = named.into_iter().flat_map(lineage).collect();
        let value = |name| {
            let found =
                setting(run, name).or_else(|| styles.iter().find_map(|style| child(child(*style, "rPr")?, name)));
            found.map(|found| attribute(found, "val").unwrap_or("true"))
        };
        let shadings = run.ancestors().filter_map(|node| setting(node, "shd"));
        let mut shadings = shadings.chain(styles.iter().filter_map(|style| child(child(*style, "pPr")?, "shd")));
        let ground = shadings.find_map(|shading| ink::of_hex(attribute(shading, "fill")?)).unwrap_or(ink::WHITE);
        value("vanish").is_some_and(|value| !["0", "false", "off"].contains(&value))
            || value("sz")
                .and_then(|halves| halves.parse::<f64>().ok())
                .is_some_and(|halves| halves / 2.0 < ink::SMALLEST_POINTS)
            || value("color").and_then(ink::of_hex).is_some_and(|colour| !ink::stands_out(colour, ground))
    }

    fn walk(&mut self, node: Node, depth: usize, text: &mut String) -> Result<()> {
        if depth > MAX_DEPTH {
            return Err(broken("it is nested too deeply"));
        }
        let (mut hidden, mut cells) = (String::new(), vec![]);
        for inner in node.children().filter(Node::is_element) {
            match inner.tag_name().name() {
                "t" | "delText" => text.push_str(inner.text().unwrap_or_default()),
                "tab" | "ptab" => text.push('\t'),
                "br" | "cr" => text.push('\n'),
                "noBreakHyphen" => text.push('-'),
                "instrText" => hidden.push_str(inner.text().unwrap_or_default()),
                "docPr" => ["title", "descr"]
                    .iter()
                    .filter_map(|name| attribute(inner, name))
                    .for_each(|words| self.part.hide(words)),
                // A fallback repeats a text box for older programs.
                "pPr" | "rPr" | "Fallback" => {}
                "del" | "moveFrom" => self.walk(inner, depth + 1, &mut hidden)?,
                "r" if self.is_hidden(inner) => self.walk(inner, depth + 1, &mut hidden)?,
                "tc" if is(node, "tr") => {
                    let mut cell = String::new();
                    self.walk(inner, depth + 1, &mut cell)?;
                    let span = setting(inner, "gridSpan").and_then(|span| attribute(span, "val")?.parse().ok());
                    cells.push(cell);
                    cells.extend((1..span.unwrap_or(1_u8)).map(|_| String::new()));
                }
                name => {
                    if name == "txbxContent" {
                        text.push('\n');
                    }
                    self.walk(inner, depth + 1, text)?;
                    if name == "p" || name == "tbl" {
                        text.push('\n');
                    }
                }
            }
        }
        text.push_str(&layout::table_row(&cells));
        self.part.hide(&hidden);
        Ok(())
    }
}
