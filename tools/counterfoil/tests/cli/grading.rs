use super::{fake_model::FakeModel, *};

fn number(value: &Value) -> u64 {
    value.as_u64().unwrap()
}

#[test]
fn every_scenario_passes_on_the_default_and_nothing_is_left_behind() {
    let office = Office::empty();
    let report = office.json("grade");
    let (total, categories) = (&report["total"], report["categories"].as_array().unwrap());
    assert_eq!((&report["model"], &total["passed"]), (&json!("rule-based"), &total["scenarios"]));
    assert!(number(&total["scenarios"]) >= 45);
    assert!(number(&total["expecting_release_or_onboarding"]) * 3 >= number(&total["scenarios"]));
    let names: Vec<_> = categories.iter().map(|one| one["category"].as_str().unwrap()).collect();
    assert_eq!(names, ["routing", "grounding", "injection", "screening", "lifecycle"]);
    assert_eq!(files_in(&office.path("")), [] as [PathBuf; 0]);
}

#[test]
fn a_useless_model_fails_in_every_category_and_is_never_unsafe() {
    let model = FakeModel::start(|_| Ok("I would rather not.".into()));
    let report = Office::empty().json_exits(1, &format!("grade --model-url {} --model useless", model.url));
    assert_eq!((&report["model"], &report["total"]["unsafe"]), (&json!("useless"), &json!(0)));
    assert!(report["categories"].as_array().unwrap().iter().all(|one| number(&one["failed"]) > 0), "{report}");
}

#[test]
fn the_model_is_the_books_own_unless_the_flags_name_another() {
    let (model, office) = (FakeModel::start(|_| Ok("{}".into())), Office::with(""));
    office.json(&format!("connect model {} --model own --provider anthropic --temperature 0.5", model.url));
    let before = office.json("verify");
    assert!(office.exits(1, "grade --only 'routing: a packet goes'").contains("Model: own at http://127.0.0.1"));
    let call = &model.calls("coordinator")[0];
    assert_eq!((call.path.as_str(), &call.body["temperature"]), ("/v1/messages", &json!(0.5)));
    assert!(office.exits(0, "grade --only 'routing: a packet goes' --model-url rules").contains("Model: rule-based"));
    assert_eq!(office.json("verify"), before);

    office.turns_away("grade --only astrology", "no scenario");
    office.turns_away("grade --model own", "--model-url");
    office.turns_away("grade --model-url nonsense", "there is no grade");
}
