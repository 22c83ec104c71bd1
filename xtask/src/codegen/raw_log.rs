//! The file service's sessions as the raw log that it might write.

use std::fmt::Write;

use anyhow::Result;
use jiff::{SignedDuration, civil};
use pdfa_core::seeded_rng;
use rand::Rng;

const USERS: [&str; 6] = ["ada", "alan", "edsger", "grace", "niklaus", "tony"];

/// The lines of `sessions` in order of time, so that they interleave. The log begins on `day`.
pub(super) fn raw_log(sessions: &[Vec<&str>], day: i8) -> Result<String> {
    let mut rng = seeded_rng(day.unsigned_abs().into());
    let mut lines = Vec::new();
    for (start, events) in (0..).step_by(2).zip(sessions) {
        let (id, user) =
            (rng.random_range(0x10_0000..=0xff_ffff), USERS[rng.random_range(0..USERS.len())]);
        let mut second = start;
        for event in events {
            second += rng.random_range(0..2);
            let number: u32 = rng.random_range(1..250);
            let (level, message) = match *event {
                "connect" => ("INFO", format!("connection from 10.0.0.{number}")),
                "auth_ok" => ("INFO", format!("accepted key for {user}")),
                "auth_fail" => ("WARN", format!("wrong key for {user}")),
                "open" => ("INFO", format!("opened /srv/{user}/{number}")),
                "read" => ("INFO", format!("read {number} KB")),
                "write" => ("INFO", format!("wrote {number} KB")),
                "lock" => ("INFO", "lock requested".to_owned()),
                "wait" => ("WARN", "lock is busy".to_owned()),
                "ack" => ("INFO", format!("replica {} confirmed", number % 9)),
                "commit" => ("INFO", format!("committed in {number} ms")),
                "unlock" => ("INFO", "lock released".to_owned()),
                "close" => ("INFO", "file closed".to_owned()),
                "disk_full" => ("ERROR", "write failed\njava.io.IOException: No space left\n\tat Store.write(Store.java:88)".to_owned()),
                other => ("INFO", other.to_owned()),
            };
            lines.push((second, format!("{level} sid={id:x} {message}")));
        }
    }
    lines.sort_by_key(|line| line.0);
    let mut log = String::new();
    for (second, line) in lines {
        let time = civil::date(2025, 1, day).at(9, 0, 0, 0) + SignedDuration::from_secs(second);
        writeln!(log, "{} {} {line}", time.date(), time.time())?;
    }
    Ok(log)
}
