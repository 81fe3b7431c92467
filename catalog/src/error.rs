use std::fmt;

/// Why a catalog does not load. `Display` quotes the line and points into it.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub struct Error {
    pub message: String,
    /// Counts from 1, as does `column`.
    pub line: usize,
    pub column: usize,
    source_line: String,
}

/// A mistake at a byte offset, before it is placed in its file.
pub(crate) struct Mistake {
    pub offset: usize,
    pub message: String,
}

impl Mistake {
    pub fn at(offset: usize, message: impl Into<String>) -> Self {
        Self { offset, message: message.into() }
    }

    /// `name` is not one of `known`: suggests the nearest, or lists them.
    pub fn unknown<'a>(offset: usize, what: &str, name: &str, known: impl IntoIterator<Item = &'a str>) -> Self {
        let known: Vec<_> = known.into_iter().collect();
        let nearest = known.iter().map(|known| (strsim::damerau_levenshtein(name, known), known)).min();
        let advice = match nearest {
            Some((distance, known)) if distance <= 1 + name.len() / 4 => format!("did you mean `{known}`?"),
            _ => format!("known here: {}", known.join(", ")),
        };
        Self::at(offset, format!("unknown {what} `{name}`; {advice}"))
    }

    pub fn within(self, text: &str) -> Error {
        let offset = (0..=self.offset.min(text.len())).rfind(|&at| text.is_char_boundary(at)).unwrap_or(0);
        let start = text[..offset].rfind('\n').map_or(0, |at| at + 1);
        Error {
            message: self.message,
            line: 1 + text[..start].matches('\n').count(),
            column: 1 + text[start..offset].chars().count(),
            source_line: text[start..].lines().next().unwrap_or_default().chars().take(400).collect(),
        }
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { message, line, column, source_line } = self;
        write!(f, "line {line}: {message}\n{line:>5} | {source_line}\n      | {:>1$}", "^", *column.min(&400))
    }
}
