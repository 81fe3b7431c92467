//! `grade`: runs the embedded scenarios, on the rule-based default or on a model.

mod model;
mod report;
mod scenario;
mod scratch;

use anyhow::Result;
use clap::Args;
use counterfoil_audit::{Exit, Problem};

use crate::context::Context;
use report::{Grade, Report};

#[derive(Args, Debug)]
pub struct Arguments {
    #[command(flatten)]
    model: model::Arguments,
    /// Run only the scenarios whose category or name has this text
    #[arg(long, value_name = "TEXT")]
    only: Option<String>,
}

pub fn run(Arguments { model, only }: Arguments, cx: &mut Context) -> Result<Exit> {
    let wanted = only.unwrap_or_default().to_lowercase();
    let mut scenarios = scenario::embedded()?;
    scenarios.retain(|one| format!("{}: {}", one.category, one.name).to_lowercase().contains(&wanted));
    if scenarios.is_empty() {
        let categories = scenario::CATEGORIES.map(|(category, _)| category).join(", ");
        let problem = Problem::new(format!("no scenario has {wanted:?} in its category or name"));
        return Err(problem.hint(format!("the categories are {categories}")).into());
    }
    let model = model.chosen(cx)?;
    let mut grades = vec![];
    for scenario in &scenarios {
        let grade = Grade::new(scenario, scenario.play(cx.host, model.as_ref()));
        // A slow model takes minutes, so each line is shown as it comes.
        grade.lines().iter().try_for_each(|line| cx.console.say(line))?;
        cx.console.flush()?;
        grades.push(grade);
    }
    let report = Report::new(model, grades);
    cx.console.report_any(&report, || report.lines())?;
    Ok(if report.all_passed() { Exit::Done } else { Exit::CheckFailed })
}
