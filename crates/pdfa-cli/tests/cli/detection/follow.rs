use std::fs::{self, File};
use std::io::{BufRead, BufReader, Write};
use std::process::{Child, Stdio};
use std::sync::mpsc::{Receiver, channel};
use std::time::Duration;

use serde_json::Value;

use super::{NORMAL, TODAY, alarms, rows, service};
use crate::common::{Folder, command};

/// A running `pdfa`, whose rows can be waited for.
struct Watch(Child, Receiver<Value>);

impl Watch {
    fn start(folder: &Folder, line: &str) -> Self {
        let mut command = command(&folder.path(""), &Vec::from_iter(line.split(' ')));
        let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let (out, (sender, receiver)) = (BufReader::new(child.stdout.take().unwrap()), channel());
        std::thread::spawn(move || {
            out.lines()
                .try_for_each(|line| sender.send(serde_json::from_str(&line.ok()?).ok()?).ok())
        });
        Self(child, receiver)
    }

    fn next(&self) -> Value {
        self.1.recv_timeout(Duration::from_secs(60)).expect("a row comes")
    }
}

impl Drop for Watch {
    fn drop(&mut self) {
        let _ = self.0.kill().and_then(|()| self.0.wait());
    }
}

fn line(id: &str, message: &str) -> String {
    format!("2025-01-07 09:00:00 INFO sid={id} {message}\n")
}

#[test]
fn a_followed_log_has_the_alarms_of_the_whole_and_an_unfinished_session_has_none() {
    let folder = service();
    let ids = |line: &str| {
        let mut ids: Vec<_> = alarms(&folder.pipe(line, TODAY, 0).0)
            .iter()
            .map(|row| row["id"].to_string())
            .collect();
        ids.sort();
        ids
    };
    assert_eq!(ids("detect m.json - --follow --idle 10s --json"), ids("detect m.json - --json"));

    let start: String = NORMAL.split_inclusive('\n').take(8).collect();
    let (printed, notes) = folder.pipe("detect m.json - --follow --idle 1h --json", start, 0);
    assert!(
        alarms(&printed).is_empty() && !rows(&printed).is_empty() && notes.contains("unfinished")
    );
}

#[test]
fn alarms_come_while_the_pipe_is_open_and_silent() {
    let folder = service();
    let mut watch = Watch::start(&folder, "detect m.json - --follow --idle 1s --json");
    let lines = line("a1", "connection from 10.0.0.1") + &line("b2", "DELETE DATABASE");
    watch.0.stdin.as_mut().unwrap().write_all(lines.as_bytes()).unwrap();
    let (first, second) = (watch.next(), watch.next());
    assert_eq!((first["id"].as_str(), first["line"].as_u64()), (Some("b2"), Some(2)));
    assert!(second["cause"].as_str().unwrap().starts_with("early end"), "{second}");
}

#[test]
fn a_file_is_followed_through_both_kinds_of_rotation() {
    let folder = service();
    folder.write("live.log", line("a1", "connection from 10.0.0.1") + &line("b2", "first fault"));
    let watch = Watch::start(&folder, "detect m.json live.log --follow --json");
    assert_eq!(watch.next()["id"], "b2");

    let mut old = File::options().append(true).open(folder.path("live.log")).unwrap();
    fs::rename(folder.path("live.log"), folder.path("live.log.1")).unwrap();
    old.write_all(line("a1", "accepted key for ada").as_bytes()).unwrap();
    folder.write("live.log", line("a1", "opened /srv/ada/1") + &line("a1", "second fault"));
    let row = watch.next();
    assert_eq!((row["position"].as_u64(), row["line"].as_u64()), (Some(4), Some(2)));

    folder.write("live.log", line("c3", "third"));
    assert_eq!(watch.next()["id"], "c3");
}

#[test]
fn a_pattern_that_has_stopped_matching_is_reported() {
    let notes = service().pipe("detect m.json - --follow", NORMAL.replace("sid=", "session="), 0).1;
    assert_eq!(notes.matches("do not match the case pattern").count(), 1, "{notes}");
}

#[test]
fn a_bad_line_is_reported_and_the_watch_goes_on() {
    let folder = Folder::new();
    let cases: String = (0..1000)
        .map(|case| format!("{case},open,2025-01-01T10:00:00\n{case},close,2025-01-01T10:00:01\n"))
        .collect();
    folder.write("normal.csv", format!("case,activity,time\n{cases}"));
    folder.text("learn normal.csv --goal detect -o m.json");
    let bad: [&[u8]; 5] =
        [b"x,open,never", b"x,\"open,2025", b"x,a,b,c,d", b"x,\xff,2025-01-01T10:00:00", b"x"];
    for bad in bad {
        let input = [
            b"case,activity,time\na,open,2025-01-01T10:00:00\n",
            bad,
            b"\na,erase,2025-01-01T10:00:01\n",
        ]
        .concat();
        let (printed, notes) = folder.pipe("detect m.json - --follow --json", input, 0);
        assert_eq!(alarms(&printed)[0]["line"], 4, "{notes}");
        assert!(notes.contains("skipped") && notes.contains("line 3"), "{notes}");
    }
}
