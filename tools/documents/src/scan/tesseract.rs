//! Runs `tesseract`, and takes each word's place from its table.

use std::{
    io::Write,
    process::{Command, Stdio},
};

use image::GrayImage;

use crate::layout::Piece;

/// A word less sure than this, out of 100, is left as a mark that no reader takes for a value.
const LEAST_WORD_CONFIDENCE: f64 = 10.0;

pub fn is_installed() -> bool {
    std::env::split_paths(&std::env::var_os("PATH").unwrap_or_default())
        .any(|folder| folder.join("tesseract").is_file())
}

fn run(page: &GrayImage) -> std::io::Result<std::process::Output> {
    // Mode 11 looks for scattered text, and so does not drop the cells of a form.
    let mut child = Command::new("tesseract")
        .args([
            "stdin",
            "stdout",
            "--dpi",
            "300",
            "--psm",
            "11",
            "-c",
            "tessedit_create_tsv=1",
            "-c",
            "tessedit_do_invert=0",
        ])
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::null())
        .spawn()?;
    if let Some(mut stdin) = child.stdin.take() {
        write!(stdin, "P5\n{} {}\n255\n", page.width(), page.height())?;
        stdin.write_all(page)?;
    }
    child.wait_with_output()
}

/// The words, and how sure `tesseract` is of their characters on average.
pub fn words(page: &GrayImage) -> Result<(Vec<Piece>, f64), String> {
    let output = run(page).ok().filter(|output| output.status.success());
    let output = output.ok_or("it is a scan, and tesseract failed on it; is its English data installed?")?;
    let (mut words, mut line, mut sureness, mut characters) = (vec![], (0.0, 1.0), 0.0, 0.0);
    for row in String::from_utf8_lossy(&output.stdout).lines() {
        let Some((numbers, text)) = row.rsplit_once('\t') else { continue };
        let numbers: Vec<f64> = numbers.split('\t').filter_map(|number| number.parse().ok()).collect();
        match numbers[..] {
            [4.0, .., top, _, height, _] => line = (top + height / 2.0, height),
            [5.0, .., left, _, width, height, confidence] if !text.trim().is_empty() => {
                let count = text.chars().count() as f64;
                // Sideways lines are recognised too, but their places make no rows.
                sureness += if count > 3.0 && height > width { 0.0 } else { confidence * count };
                characters += count;
                let text = if confidence < LEAST_WORD_CONFIDENCE { "\u{fffd}" } else { text };
                let (middle, size) = (line.0, line.1 * 1.3);
                // Boxes are tight or even overlap, so the space between two words is made certain.
                words.push(Piece {
                    text: text.into(),
                    left,
                    right: left + (width - 0.2 * size).max(1.0),
                    middle,
                    size,
                });
                words.push(Piece { text: " ".into(), left, right: left, middle, size });
            }
            _ => {}
        }
    }
    Ok((words, sureness / f64::max(characters, 1.0)))
}
