//! Shapes, times, templates and case patterns of raw logs.

use std::collections::BTreeSet;

use pdfa_core::seeded_rng;
use pdfa_io::log::{CasePattern, Line, Parser, Templates, looks_like_log, suggest_case_patterns};
use rand::Rng;
use rand::seq::IndexedRandom;

/// 2024-05-01T10:00:00Z and 2000-05-01T10:00:00Z.
const MAY_2024: f64 = 1_714_557_600.0;
const MAY_2000: f64 = 957_175_200.0;

/// The shape and time of each event.
fn events<'a>(lines: impl IntoIterator<Item = &'a str>) -> Vec<(String, Option<f64>)> {
    let mut parser = Parser::new(None);
    let event = |line| match parser.parse(line) {
        Line::Event(event) => Some((event.shape.to_owned(), event.time)),
        _ => None,
    };
    lines.into_iter().filter_map(event).collect()
}

/// The templates of messages that each occur `times` times.
fn templates(messages: impl IntoIterator<Item = String>, times: u64) -> BTreeSet<String> {
    let messages: Vec<_> = messages.into_iter().collect();
    let shapes: BTreeSet<_> =
        events(messages.iter().map(String::as_str)).into_iter().map(|event| event.0).collect();
    let mined = Templates::mine(shapes.iter().map(|shape| (shape.as_str(), times)));
    let stored = Templates::from_patterns(mined.patterns().to_vec());
    shapes.iter().map(|shape| stored.name(shape).to_owned()).collect()
}

#[test]
fn every_usual_header_gives_the_same_shape_and_its_time() {
    let cases = [
        ("2024-05-01T10:00:00Z", MAY_2024),
        ("2024-05-01T12:00:00.250+02:00", MAY_2024 + 0.25),
        ("2024-05-01 10:00:00,500", MAY_2024 + 0.5),
        ("[2024/05/01 10:00:00]", MAY_2024),
        ("20240501-10:0:0:5|", MAY_2024 + 0.005),
        ("240501 100000", MAY_2024),
        ("01.05.2024 10:00:00", MAY_2024),
        ("[Wed May 01 10:00:00 2024]", MAY_2024),
        ("10.0.0.1 - - [01/May/2024:03:00:00 -0700]", MAY_2024),
        ("May 01, 2024 10:00:00 PM", MAY_2024 + 43_200.0),
        ("1714557600.75", MAY_2024 + 0.75),
        ("1714557600000", MAY_2024),
        ("May  1 10:00:00", MAY_2000),
        ("05-01 10:00:00.000  1702  2395", MAY_2000),
        ("I0501 10:00:00.000000    12", MAY_2000),
        ("\x1b[2m2024-05-01T10:00:00Z\x1b[0m", MAY_2024),
        ("2024-05-01\u{a0}10:00:00", MAY_2024),
    ];
    for (header, time) in cases {
        let line = format!("{header} INFO sent 12 bytes to 10.0.0.7:80");
        assert_eq!(
            events([line.as_str()]),
            [("INFO sent <*> to <*>".to_owned(), Some(time))],
            "{header}"
        );
    }
    let others = [
        ("May  1 10:00:00 alpha sshd[7]: closed", "sshd[<*>]: closed", Some(MAY_2000)),
        (
            r#"{"ts":1714557600,"level":"warn","msg":"lost 3\n\tat a.b"}"#,
            "warn lost <*>",
            Some(MAY_2024),
        ),
        (
            r#"{"log":"GET /a/b?c=d ok\n","time":"2024-05-01T10:00:00Z"}"#,
            "GET <*> ok",
            Some(MAY_2024),
        ),
        ("the job was due at 2024-05-01 10:00:00", "the job was due at <*>", None),
        ("2024-02-30 10:00:00 no such day", "no such day", None),
        ("got 2.5 KB (2560 bytes) [Order(id=x, items=[a, b])]", "got <*> [Order(<*>)]", None),
        (
            "o.a.C.[.[.[/].[servlet] : threw an error",
            "o.a.C.[.[.[/].[servlet] : threw an error",
            None,
        ),
        ("user=ada read notes.txt on db.example.com", "user=<*> read <*> on <*>", None),
    ];
    for (line, shape, time) in others {
        assert_eq!(events([line]), [(shape.to_owned(), time)]);
    }
}

#[test]
fn what_a_time_leaves_out_follows_from_the_one_before() {
    let pairs = [
        ["Dec 31 23:59:59 a", "Jan  1 00:00:01 b"],
        ["23:59:59 a", "00:00:01 b"],
        ["01/02/2024 23:59:59 a", "01/03/2024 00:00:01 b"],
        ["01/02/2024 23:59:59 a", "02/02/2024 00:00:01 b"],
        ["17/06/30 23:59:59 a", "17/07/01 00:00:01 b"],
    ];
    for pair in pairs {
        let read = events(pair);
        assert_eq!(read[1].1.unwrap() - read[0].1.unwrap(), 2.0, "{pair:?}");
    }
}

#[test]
fn a_stack_trace_is_part_of_its_event() {
    let java = "java.io.IOException: full\n\tat A.b(A.java:1)\nCaused by: x\n\t... 3 more";
    let python =
        "Traceback (most recent call last):\n  File \"a.py\", line 1\n    f()\nKeyError: 'k'";
    for trace in [java, python] {
        let log = format!("10:00:00 ERROR failed\n{trace}\n\n10:00:01 INFO next\n");
        let shapes: Vec<_> = events(log.lines()).into_iter().map(|event| event.0).collect();
        assert_eq!(shapes, ["ERROR failed", "INFO next"]);
    }
    assert_eq!(events(["failed", "\tat A.b(A.java:1)", "next", " indented"]).len(), 3);
}

#[test]
fn values_are_joined_and_events_are_not() {
    let names = ["ada", "grace", "alan", "edsger", "tony"];
    let fill = |form: &str, words: [&str; 5]| words.map(|word| form.replace('?', word));
    let joined = [
        ("Accepted key for ? from 10.0.0.1", "Accepted key for <*> from <*>"),
        ("User ? logged in", "User <*> logged in"),
        ("trip booked start=? end=?x", "trip booked start=<*> end=<*>"),
    ];
    for (form, template) in joined {
        assert_eq!(templates(fill(form, names), 100), [template.to_owned()].into());
    }
    let actions = ["login", "search", "checkout", "refund", "logout"];
    let outcomes = ["accepted", "declined", "expired", "refunded", "pending"];
    let kept = [
        ("INFO shop sid=17 ?", actions),
        ("INFO shop: user ? id=17", actions),
        ("INFO shop sid=17 action=? took 3 ms", actions),
        ("INFO shop: ? request handled in 3 ms", actions),
        ("INFO shop: card payment ?", outcomes),
    ];
    for (form, words) in kept {
        assert_eq!(templates(fill(form, words), 100).len(), 5, "{form}");
    }
    assert_eq!(templates(fill("INFO shop sid=17 ?", actions), 1).len(), 5);
    assert_eq!(templates(fill("no such mailbox ? here", names), 1).len(), 1);
}

#[test]
fn a_case_is_the_first_group_and_never_part_of_the_shape() {
    for (pattern, case) in
        [(r"\[(\w+)\]", "xyzzy"), (r"xy\w+", "xyzzy"), (r"id=(\d+)|\[(\w+)", "xyzzy")]
    {
        let mut parser = Parser::new(Some(CasePattern::new(pattern).unwrap()));
        let Line::Event(event) = parser.parse("job [xyzzy] began") else { panic!() };
        assert_eq!((event.case, event.shape), (Some(case), "job [<*>] began"));
    }
    assert!(CasePattern::new("(").unwrap_err().to_string().contains("unclosed group"));
}

#[test]
fn the_id_of_a_session_is_proposed_before_those_of_threads_and_spans() {
    let line = |index: usize| {
        let (session, step) =
            (index / 12 * 3 + index % 3, ["begin", "read", "write", "end"][index / 3 % 4]);
        format!(
            "2024-05-01 10:00:00 [pool-{}] at={} trace=t{session}x span=s{index}y {step}\n",
            index % 5,
            1_714_557_600 + index / 12
        )
    };
    let log: String = (0..600).map(line).collect();
    assert!(looks_like_log(&log) && !looks_like_log("open read close\n10:00:00 b\nopen close\n"));
    let best = &suggest_case_patterns(&log)[0];
    assert_eq!((best.example.as_str(), best.cases, best.coverage), ("t0x", 150, 1.0));
}

#[test]
fn any_line_has_a_template_that_is_one_printable_line() {
    let pieces = [
        "2024-05-01",
        "10:00:00",
        "99999999999999999999999",
        "May",
        "1",
        "T",
        "Z",
        "+02",
        ":",
        ".",
        ",",
        "-",
        " ",
        " ",
        "é",
        "日",
        "<*>",
        "<_>",
        "[",
        "]",
        "(",
        ")",
        "\"",
        "=",
        "/a?b",
        "\x1b[",
        "m",
        "\t",
        "\0",
        "user",
        "for",
        "{\"msg\":\"",
        "\"}",
        " PM",
        "word",
    ];
    let mut rng = seeded_rng(1);
    let mut line = || {
        (0..rng.random_range(0..14)).map(|_| *pieces.choose(&mut rng).unwrap()).collect::<String>()
    };
    for _ in 0..200 {
        let lines: Vec<String> = (0..100).map(|_| line()).collect();
        suggest_case_patterns(&lines[..3].join("\n"));
        let alone = lines.iter().flat_map(|line| templates([line.clone()], 1));
        for name in alone.chain(templates(lines.clone(), 1)) {
            assert!(!name.is_empty() && !name.contains(char::is_control), "{name:?}");
        }
    }
}

#[test]
fn a_log_with_no_years_has_a_leap_day_only_if_it_shows_one() {
    for days in [&["Feb 28", "Mar  1"][..], &["Feb 28", "Feb 29", "Mar  1"], &["Dec 31", "Jan  1"]]
    {
        let lines: Vec<String> = days.iter().map(|day| format!("{day} 10:00:00 up")).collect();
        let found = events(lines.iter().map(String::as_str));
        assert!(found.windows(2).all(|pair| pair[1].1 == pair[0].1.map(|time| time + 86_400.0)));
    }
}

#[test]
fn a_status_code_is_part_of_the_template() {
    let line = |code| format!("served status={code} size={code}");
    let codes = [200, 302, 404, 500, 503];
    let expected = codes.map(|code| format!("served status={code} size=<*>"));
    assert_eq!(templates(codes.map(line), 1), expected.into());
}
