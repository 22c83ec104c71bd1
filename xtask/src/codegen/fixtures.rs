//! Example data, drawn from seeded targets.

use std::fmt::Write;

use anyhow::Result;
use jiff::{SignedDuration, civil};
use pdfa_core::{Pdfa, Sampler, seeded_rng};
use pdfa_io::Model;
use rand::Rng;

use super::raw_log::raw_log;
use super::{Generated, targets};

type Sequence<'a> = Vec<&'a str>;

pub(super) fn generate() -> Result<Vec<Generated>> {
    let (orders, service) = (targets::orders(), targets::service());
    let mut open_orders = draw(&orders, 8, 3)?;
    let mut rng = seeded_rng(3);
    for order in &mut open_orders {
        order.truncate(rng.random_range(order.len() / 2..order.len()));
    }
    let mut today = draw(&service, 40, 9)?;
    for (place, faulty) in (3..).step_by(6).zip(with_faults(draw(&service, 14, 6)?)) {
        today.insert(place, faulty);
    }
    let files = [
        ("orders-target.json", json(&orders)?),
        ("service-target.json", json(&service)?),
        ("orders.csv", event_log(&draw(&orders, 600, 1)?, 1)?),
        ("orders-test.csv", event_log(&draw(&orders, 200, 2)?, 601)?),
        ("orders-open.csv", event_log(&open_orders, 801)?),
        ("service-normal.txt", lines(&draw(&service, 3000, 4)?)),
        ("service-test.txt", lines(&draw(&service, 500, 5)?)),
        ("service-faulty.txt", lines(&with_faults(draw(&service, 200, 6)?))),
        ("service.log", raw_log(&draw(&service, 1100, 8)?, 6)?),
        ("service-today.log", raw_log(&today, 7)?),
    ];
    Ok(files.map(|(name, text)| Generated::new(format!("fixtures/{name}"), text)).into())
}

fn json(target: &Pdfa) -> Result<String> {
    let folder = tempfile::tempdir()?;
    let path = folder.path().join("target.json");
    Model::new(target.clone()).save(&path)?;
    Ok(std::fs::read_to_string(path)?)
}

fn draw(target: &Pdfa, count: usize, seed: u64) -> Result<Vec<Sequence<'_>>> {
    let (sampler, mut rng) = (Sampler::new(target), seeded_rng(seed));
    let mut symbols = Vec::new();
    (0..count)
        .map(|_| {
            sampler.draw(&mut rng, &mut symbols)?;
            Ok(symbols.iter().map(|&symbol| target.alphabet().name(symbol)).collect())
        })
        .collect()
}

/// Gives each session that writes one fault, and drops the others.
fn with_faults<'a>(sessions: Vec<Sequence<'a>>) -> Vec<Sequence<'a>> {
    let mut rng = seeded_rng(7);
    let break_session = |mut session: Sequence<'a>| {
        let write = session.iter().position(|&event| event == "write")?;
        match rng.random_range(0..10) {
            // A replica does not answer.
            0..4 => drop(session.remove(write + 1)),
            // The service dies while it holds the lock.
            4..7 => session.truncate(write + 1),
            // Someone guesses passwords.
            7 => drop(session.splice(1..1, vec!["auth_fail"; rng.random_range(10..20)])),
            // Someone gets in without one.
            8 => session.retain(|event| !event.starts_with("auth")),
            _ => session.insert(write + 1, "disk_full"),
        }
        Some(session)
    };
    sessions.into_iter().filter_map(break_session).collect()
}

fn lines(sequences: &[Sequence<'_>]) -> String {
    sequences.iter().map(|sequence| sequence.join(" ") + "\n").collect()
}

/// An event a row, in order of time, so that cases interleave as they do in a real log.
fn event_log(cases: &[Sequence<'_>], first_case: i64) -> Result<String> {
    let mut rng = seeded_rng(first_case.unsigned_abs());
    let mut events = Vec::new();
    for (case, activities) in (first_case..).zip(cases) {
        let mut minute = case * 300;
        for activity in activities {
            minute += rng.random_range(5..900);
            events.push((minute, case, activity));
        }
    }
    events.sort_unstable();
    let mut csv = String::from("case,activity,timestamp\n");
    for (minute, case, activity) in events {
        let time = civil::date(2025, 1, 6).at(0, 0, 0, 0) + SignedDuration::from_mins(minute);
        writeln!(csv, "order-{case},{activity},{time}")?;
    }
    Ok(csv)
}
