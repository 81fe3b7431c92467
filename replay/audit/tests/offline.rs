#![cfg(test)]

use std::{fs, path::Path, process::Command};

use counterfoil_ledger::Seal;
use serde_json::Value;

fn listing(folder: &Path) -> Vec<String> {
    let describe = |path: &Path| format!("{path:?} {:?}", fs::metadata(path).unwrap().modified().unwrap());
    let items = fs::read_dir(folder).into_iter().flatten().flat_map(|item| listing(&item.unwrap().path()));
    items.chain([describe(folder)]).collect()
}

#[test]
fn the_golden_book_replays_in_any_zone_and_locale_and_is_not_written_to() {
    let golden = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../golden/suppliers");
    let (before, seal) =
        (listing(&golden), Seal::parse(&fs::read_to_string(golden.join("seal.txt")).unwrap()).unwrap());
    for (zone, locale) in [("Pacific/Kiritimati", "tr_TR.UTF-8"), ("America/St_Johns", "C")] {
        let run = |line: &str| {
            let mut command = Command::new(env!("CARGO_BIN_EXE_counterfoil-audit"));
            command.args(line.split(' ')).current_dir(&golden).env_clear().env("TZ", zone).env("LC_ALL", locale);
            let output = command.output().unwrap();
            assert!(output.status.success(), "{output:?}");
            serde_json::from_slice::<Value>(&output.stdout).unwrap()
        };
        assert_eq!(run("replay --json --seal seal.txt --key key.txt")["digest"], seal.digest().to_string());
        assert_eq!(run("why --json 101 --as-of 2027-03-05")["holds"][0]["since"], "2027-03-01");
    }
    assert_eq!(listing(&golden), before);
}

#[test]
fn nothing_in_the_dependency_tree_can_reach_a_network_or_write_a_cache() {
    let arguments = ["tree", "--offline", "-p", "counterfoil-audit", "-e", "normal", "--prefix", "none", "-f", "{p}"];
    let tree = String::from_utf8(Command::new(env!("CARGO")).args(arguments).output().unwrap().stdout).unwrap();
    let crates: Vec<_> = tree.lines().filter_map(|line| line.split(' ').next()).collect();
    assert!(crates.contains(&"counterfoil-replay"), "{tree}");
    let barred = "async-std curl genai hyper lettre mio native-tls openssl postgres reqwest rustls sled socket2 tokio ureq \
                  counterfoil-connectors counterfoil-runtime";
    let found: Vec<_> =
        crates.iter().filter(|name| barred.split_whitespace().any(|barred| name.starts_with(barred))).collect();
    assert!(found.is_empty(), "{found:?}");
}
