//! Screens the text files named on standard input, and prints each finding and the speed.
#![expect(clippy::print_stdout, reason = "the output is the measurement")]

use std::{fs, io, time::Instant};

use counterfoil_guard::{redact, screen};

fn main() -> io::Result<()> {
    let started = Instant::now();
    screen("", "");
    println!("start-up of screen: {:?}", started.elapsed());
    let started = Instant::now();
    redact("Phone: 555 0100", &[]);
    println!("start-up of redact: {:?}", started.elapsed());
    let (mut files, mut flagged, mut bytes, mut seconds) = (0, 0, 0, 0.0);
    for path in io::stdin().lines() {
        let path = path?;
        let text = String::from_utf8_lossy(&fs::read(&path)?).into_owned();
        let started = Instant::now();
        let findings = screen(&text, "");
        seconds += started.elapsed().as_secs_f64();
        (files, flagged, bytes) = (files + 1, flagged + usize::from(!findings.is_empty()), bytes + text.len());
        for finding in findings {
            println!("{path}: {}: {:?}", finding.sign, &text[finding.range]);
        }
    }
    let megabytes = bytes as f64 / 1e6;
    println!("{flagged} of {files} files flagged; {megabytes:.1} MB at {:.1} MB/s", megabytes / seconds);
    Ok(())
}
