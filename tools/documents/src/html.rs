//! HTML as a mail program would show it, as far as inline styles and simple style sheets say.

use std::collections::BTreeMap;

use counterfoil_readers::pattern;
use html5gum::{DefaultEmitter, StartTag, Token, Tokenizer};

use crate::{Method, Part, ink, layout};

const MAX_DEPTH: usize = 256;
const VOID: [&str; 10] = ["area", "base", "br", "col", "embed", "hr", "img", "input", "link", "meta"];
const UNSHOWN: [&str; 5] = ["script", "style", "title", "template", "noscript"];
const BLOCKS: [&str; 17] = [
    "p",
    "div",
    "br",
    "hr",
    "li",
    "dt",
    "dd",
    "h1",
    "h2",
    "h3",
    "h4",
    "h5",
    "h6",
    "table",
    "pre",
    "blockquote",
    "section",
];

#[derive(Clone, Copy)]
struct Look {
    is_removed: bool,
    is_tiny: bool,
    keeps_spaces: bool,
    ink: f64,
    ground: f64,
}

const PLAIN: Look = Look { is_removed: false, is_tiny: false, keeps_spaces: false, ink: 0.0, ground: ink::WHITE };

fn colour(value: &str) -> Option<f64> {
    let mut numbers = value.split(|c: char| !c.is_ascii_digit()).filter_map(|number| number.parse().ok());
    match value.split(' ').next()? {
        "white" | "snow" | "ivory" | "whitesmoke" => Some(ink::WHITE),
        "black" => Some(0.0),
        "navy" | "blue" | "red" | "green" | "gray" | "grey" | "maroon" | "purple" | "teal" => Some(0.3),
        rgb if rgb.starts_with("rgb") => Some(ink::lightness([numbers.next()?, numbers.next()?, numbers.next()?])),
        hex => ink::of_hex(hex.trim_start_matches('#')),
    }
}

impl Look {
    fn styled(mut self, declarations: &str) -> Self {
        let mut is_flat = false;
        for (property, value) in declarations.split(';').filter_map(|declaration| declaration.split_once(':')) {
            let value = value.trim().trim_end_matches("!important").trim();
            let digits = value.trim_end_matches(|c: char| c.is_alphabetic() || c == '%');
            let unit = match &value[digits.len()..] {
                "em" | "rem" => 12.0,
                "%" => 0.12,
                "px" => 0.75,
                _ => 1.0,
            };
            let is_below = |least: f64| digits.parse::<f64>().is_ok_and(|number| number * unit < least);
            match (property.trim(), value) {
                ("display", "none") | ("visibility", "hidden" | "collapse") | ("color", "transparent") => {
                    self.is_removed = true
                }
                ("opacity", _) => self.is_removed |= is_below(0.1),
                ("left" | "top" | "text-indent" | "margin-left" | "margin-top", _) => {
                    self.is_removed |= is_below(-300.0)
                }
                ("height" | "max-height" | "width" | "max-width", _) => is_flat |= is_below(1.0),
                ("font-size", _) => self.is_tiny = is_below(ink::SMALLEST_POINTS),
                ("color", _) => self.ink = colour(value).unwrap_or(self.ink),
                ("background" | "background-color", _) => self.ground = colour(value).unwrap_or(self.ground),
                _ => {}
            }
        }
        self.is_removed |= is_flat && declarations.contains("overflow");
        self
    }
}

struct Element {
    name: String,
    look: Look,
    /// Where its text begins.
    start: usize,
    cells: Vec<String>,
}

struct Page {
    part: Part,
    open: Vec<Element>,
    /// The declarations for each `tag`, `.class` and `#id`.
    sheet: BTreeMap<String, String>,
}

impl Page {
    fn look(&self) -> Look {
        self.open.last().map_or(PLAIN, |element| element.look)
    }

    fn break_line(&mut self, name: &str) {
        let text = &mut self.part.text;
        if name == "br" || ((BLOCKS.contains(&name) || name == "tr") && !text.is_empty() && !text.ends_with('\n')) {
            text.push('\n');
        }
        if !self.part.hidden_text.is_empty() && BLOCKS.contains(&name) && !self.part.hidden_text.ends_with('\n') {
            self.part.hidden_text.push('\n');
        }
    }

    fn start(&mut self, tag: &StartTag<()>) {
        let name = String::from_utf8_lossy(&tag.name).into_owned();
        let attribute = |name: &str| tag.attributes.get(name.as_bytes()).map(|value| String::from_utf8_lossy(value));
        let lower = |name| attribute(name).unwrap_or_default().to_lowercase();
        ["alt", "title"].into_iter().filter_map(attribute).for_each(|words| self.part.hide(&words));
        // These end where the next begins.
        let ends = |open: &str| {
            matches!(
                (open, name.as_str()),
                ("td" | "th", "td" | "th" | "tr") | ("tr", "tr") | ("p", "p") | ("li", "li")
            )
        };
        while self.open.last().is_some_and(|element| ends(&element.name)) {
            self.close_last();
        }
        self.break_line(&name);
        if VOID.contains(&name.as_str()) {
            return;
        }
        let mut selectors = vec![name.clone()];
        selectors.extend(
            lower("class").split_whitespace().flat_map(|class| [format!(".{class}"), format!("{name}.{class}")]),
        );
        selectors.push(format!("#{}", lower("id")));
        let look = self.look().styled(&format!("color:{};background:{}", lower("color"), lower("bgcolor")));
        let look =
            selectors.iter().filter_map(|selector| self.sheet.get(selector)).fold(look, |look, rule| look.styled(rule));
        let mut look = look.styled(&lower("style"));
        look.is_removed |= UNSHOWN.contains(&name.as_str()) || attribute("hidden").is_some();
        look.keeps_spaces |= name == "pre";
        if self.open.len() >= MAX_DEPTH {
            self.part.unread = Some("its HTML is nested too deeply".into());
        }
        self.open.push(Element { name, look, start: self.part.text.len(), cells: vec![] });
    }

    fn close_last(&mut self) {
        let Some(element) = self.open.pop() else { return };
        if let ("td" | "th", Some(row)) = (element.name.as_str(), self.open.last_mut().filter(|row| row.name == "tr")) {
            row.cells.push(self.part.text.split_off(element.start));
        }
        self.part.text.push_str(&layout::table_row(&element.cells));
        self.break_line(&element.name);
    }

    fn write(&mut self, words: &str) {
        let look = self.look();
        let is_hidden = look.is_removed || look.is_tiny || !ink::stands_out(look.ink, look.ground);
        let text = if is_hidden { &mut self.part.hidden_text } else { &mut self.part.text };
        for c in words.chars() {
            if look.keeps_spaces || !c.is_whitespace() {
                text.push(c);
            } else if text.ends_with(|last: char| !last.is_whitespace()) {
                text.push(' ');
            }
        }
    }
}

fn style_sheet(html: &str) -> BTreeMap<String, String> {
    let mut sheet = BTreeMap::<String, String>::new();
    for style in html.to_ascii_lowercase().split("<style").skip(1) {
        let style = style.split("</style").next().and_then(|style| style.split_once('>')).unwrap_or_default().1;
        // Rules for other media, such as phones, do not apply.
        let style = pattern!(r"(?s)/\*.*?\*/|<!--|@media[^{]*\{([^{}]*\{[^{}]*\})*[^{}]*\}").replace_all(style, "");
        for (selectors, declarations) in style.split('}').filter_map(|rule| rule.split_once('{')) {
            for selector in selectors.split(',') {
                sheet.entry(selector.trim().into()).or_default().push_str(&format!("{declarations};"));
            }
        }
    }
    sheet
}

pub fn read(html: &str) -> Part {
    let mut page = Page { part: Part::empty(Method::Text), open: vec![], sheet: style_sheet(html) };
    let mut emitter = DefaultEmitter::default();
    emitter.naively_switch_states(true);
    for token in Tokenizer::new_with_emitter(html, emitter).flatten() {
        match token {
            _ if page.part.unread.is_some() => break,
            Token::StartTag(tag) => page.start(&tag),
            Token::EndTag(tag) => {
                let depth = page.open.iter().rposition(|element| element.name.as_bytes() == tag.name.as_slice());
                (depth.unwrap_or(usize::MAX)..page.open.len()).for_each(|_| page.close_last());
            }
            Token::String(words) => page.write(&String::from_utf8_lossy(&words)),
            Token::Comment(words) => page.part.hide(&String::from_utf8_lossy(&words)),
            Token::Doctype(_) | Token::Error(_) => {}
        }
    }
    (0..page.open.len()).for_each(|_| page.close_last());
    page.part
}
