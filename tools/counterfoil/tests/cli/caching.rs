use super::*;

#[test]
fn a_deleted_damaged_or_stale_cache_changes_no_answer_and_sends_nothing_again() {
    let office = Office::with("Acme,a@acme.example,2027-01-10\nBolt,,2026-01-01");
    let cache = office.path("book/cache");
    let stale: Vec<_> = files_in(&cache).into_iter().map(|file| (fs::read(&file).unwrap(), file)).collect();
    office.json("advance --to 2027-01-11");
    let answers = || ["status", "why Acme", "outbox", "tick", "verify"].map(|line| office.json(line));
    let (expected, digests, journal) = (answers(), office.json("rebuild"), office.erp_journal());

    for round in 0..12 {
        let files = files_in(&cache);
        match round {
            0 => fs::remove_dir_all(&cache).unwrap(),
            1 => {
                files.iter().for_each(|file| fs::remove_file(file).unwrap());
                stale.iter().for_each(|(bytes, file)| fs::write(file, bytes).unwrap());
            }
            _ => {
                let (file, mut bytes) = (&files[round % files.len()], fs::read(&files[round % files.len()]).unwrap());
                let at = round * 7_919 % bytes.len();
                bytes[at] ^= 1 << (round % 8);
                fs::write(file, bytes).unwrap();
            }
        }
        assert_eq!(answers(), expected, "round {round}");
    }
    assert_eq!((office.json("rebuild"), office.erp_journal()), (digests, journal));
}
