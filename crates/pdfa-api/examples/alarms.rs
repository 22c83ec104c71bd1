//! From an event log to a calibrated model, explained alarms and the page. Run it in the repository.

use pdfa_api::{Data, DetectOptions, Goal, Job, LearnOptions, detect, learn, report};

pub(crate) fn main() -> pdfa_api::Result<()> {
    let job = Job::new().on_note(|note| eprintln!("{}", note.message));
    let options = LearnOptions { goal: Goal::Detect, ..LearnOptions::default() };
    let learned = learn(Data::path("fixtures/orders.csv"), &options, &job)?;
    let model = learned.model.named("orders.json");
    model.save("orders.json")?;

    let new_cases = || Data::path("fixtures/orders-open.csv");
    let mut rows = Vec::new();
    detect(&model, new_cases(), &DetectOptions::default(), &job, &mut rows)?;
    for row in rows.into_iter().filter(|row| row.anomaly) {
        println!("{}: {}", row.id, row.cause.unwrap_or_default());
    }
    report(&model, Some(new_cases()), &job)?.save("orders.html")
}
