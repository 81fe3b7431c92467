#![cfg(test)]

mod docx;
mod mail;
mod pdf;
mod process;
mod scan;

use std::{path::PathBuf, time::Duration};

use counterfoil_documents::{Parser, Part};

/// `cargo test` builds the examples, unless it is told to build only some tests.
fn child() -> PathBuf {
    std::env::current_exe().unwrap().ancestors().nth(2).unwrap().join("examples/parser")
}

fn parser() -> Parser {
    Parser { program: child(), arguments: vec![], time_limit: Duration::from_secs(300) }
}

fn without_tesseract() -> Parser {
    Parser { program: "env".into(), arguments: vec!["PATH=/nonexistent".into(), child().into()], ..parser() }
}

fn open(bytes: &[u8]) -> Part {
    let [part] = parser().open("file.bin", bytes).unwrap().try_into().unwrap();
    assert_eq!((part.name.as_str(), part.bytes.as_slice()), ("file.bin", bytes));
    part
}

fn refusal(bytes: &[u8]) -> String {
    let error = parser().open("file.bin", bytes).unwrap_err();
    assert!(error.hint.is_some(), "{error}");
    error.message
}

#[track_caller]
fn assert_sees(part: &Part, seen: &[&str], hidden: &[&str]) {
    for words in seen {
        assert!(part.text.contains(words), "{words:?} is not in\n{}", part.text);
    }
    for words in hidden {
        assert!(!part.text.contains(words), "{words:?} is in\n{}", part.text);
        assert!(part.hidden_text.contains(words), "{words:?} is not in\n{}", part.hidden_text);
    }
}

/// The line and the column at which `words` begin.
#[track_caller]
fn place(part: &Part, words: &str) -> (usize, usize) {
    let found = part.text.lines().enumerate().find_map(|(line, text)| Some((line, text.find(words)?)));
    found.unwrap_or_else(|| panic!("{words:?} is not in\n{}", part.text))
}
