//! Times, filters and pauses, and the sources that are no single text file.

use std::io::Cursor;
use std::ops::ControlFlow;
use std::path::Path;

use pdfa_io::{
    Arrival, Data, ErrorKind, Event, EventLog, Model, ReadOptions, Reader, follow, parse_duration,
};

use crate::{Folder, check, gzip, options, random_model, read, show};

/// 2024-03-01 00:00 UTC.
const MARCH: f64 = 1_709_251_200.0;

/// The times of each sequence, from [`MARCH`].
fn times_of(reader: &mut Reader) -> Vec<Vec<f64>> {
    let mut all = Vec::new();
    while let Some(record) = reader.next_record().unwrap() {
        all.push(record.times.iter().map(|time| time - MARCH).collect());
    }
    all
}

fn times(contents: &str, options: &ReadOptions) -> Vec<Vec<f64>> {
    times_of(
        &mut Reader::new(Data::stream("x", Cursor::new(contents.to_owned())), options, None)
            .unwrap(),
    )
}

fn formatted(format: &str) -> ReadOptions {
    options(|options| options.splitting.time_format = Some(format.to_owned()))
}

#[test]
fn every_spelling_gives_the_same_times() {
    let spellings = [
        ("time", ["2024-03-01T01:00:00+01:00", "2024-03-14T00:00:01.5Z"], None),
        ("time", ["1.3.2024 0:00", "14.3.2024 0:00:01.5"], None),
        ("time", ["1709251200", "1710374401.5"], None),
        ("time", ["1709251200000", "1710374401500"], None),
        ("time", ["1709251200000000000", "1710374401500000000"], None),
        ("date;time", ["2024-03-01 00:00:00;00:00", "2024-03-14 00:00:00;00:00:01.5"], None),
        ("date;time", ["20240301;00:00", "20240314;00:00:01.5"], None),
        ("year;month;day;hour;min;sec;ms", ["2024;Mar;1;0;0;0;0", "2024;Mar;14;0;0;1;500"], None),
        ("wann", ["061/2024 00h00 0.0", "074/2024 00h00 1.5"], Some("%j/%Y %Hh%M %S%.f")),
        ("date;time", ["24 01 03;0-0-0.0", "24 14 03;0-0-1.5"], Some("%y %d %m %H-%M-%S%.f")),
        ("Datum", ["45352", "45365,00001736111"], None),
        ("date;time", ["45352;00:00", "45365;00:00:01.5"], None),
        ("time", ["45352", "45365.00001736111"], Some("excel")),
        ("date;ts", ["2024-03-01;1709251200", "2024-03-14;1710374401.5"], None),
        ("time", ["28487520", "28506240.025"], Some("minutes")),
    ];
    for (names, [early, late], format) in spellings {
        let log = format!("case;event;{names}\nA;b;{late}\nA;a;{early}\n");
        let found = times(&log, &format.map_or_else(ReadOptions::default, formatted));
        let expected = [0.0, 13.0 * 86_400.0 + 1.5];
        assert!(
            found[0].len() == 2 && found[0].iter().zip(expected).all(|(a, b)| (a - b).abs() < 1e-6),
            "{log} {found:?}"
        );
    }
    let plain = ReadOptions::default();
    let serial = |time: &str| times(&format!("case,event,time\nA,a,45352.5\nA,b,{time}\n"), &plain);
    assert_eq!(serial("45353.4166666667"), [[43_200.0, 122_400.0]]);
    assert_eq!(serial("45353.123456"), [[0.0; 0]]);
    for only_an_order in ["time\nA,a,1\nA,b,2", "time\nA,a,2024-03-01 10:00\nA,b,2024-03-05 10:00Z"]
    {
        assert_eq!(times(&format!("case,event,{only_an_order}"), &plain), [[0.0; 0]]);
    }
    assert_eq!(
        times(r#"{"symbols":["a","b"],"times":[1709251200,"2024-03-01T00:01Z"]}"#, &plain),
        [[0.0, 60.0]]
    );
    check(
        &plain,
        &[
            ("x", "case,event,date\nA,a,01/02/2024\nA,b,01/03/2024\n", "!--date-order mdy"),
            ("x", "case,event,time\nA,a,01/02/2024 9:00\nA,b,01/02/2024 9:30\n", "A=a|b"),
            ("x", r#"{"symbols":["a"],"times":[1709251200,1709251201]}"#, "!1 symbol and 2 times"),
        ],
    );
    check(&formatted("%d.%m.%Y"), &[("x", "case,event,date\nA,a,30.02.2024\n", "!does not fit")]);
}

const CLICKS: &str = "case,event,kind,time\nA,a,x,2024-03-01 00:00\nA,b,y,2024-03-01 00:30\n\
                      A,c,z,2024-03-01 01:01\nB,d,x,2024-03-01 00:00\n";

fn filtered(filters: &[&str]) -> ReadOptions {
    options(|options| {
        options.splitting.filters = filters.iter().map(|filter| filter.parse().unwrap()).collect()
    })
}

#[test]
fn filters_and_pauses() {
    let cases: [(&[&str], _); 6] = [
        (&["kind=x"], "A=a B=d"),
        (&["kind=x", "Kind=z"], "A=a|c B=d"),
        (&["kind=x", "case=B"], "B=d"),
        (&["kind!=x", "kind!=y"], "A=c"),
        (&["kind=X"], "!no event passes --where; in the first, \"kind\" is \"x\""),
        (&["sort=x"], "!no column \"sort\"; give --where"),
    ];
    for (filters, expected) in cases {
        check(&filtered(filters), &[("x", CLICKS, expected)]);
    }
    check(
        &filtered(&["n!=1.0", "ok=True"]),
        &[("x", "case,event,n,ok\nA,a,1,true\nA,b,2,true\n", "A=b")],
    );
    check(&filtered(&["kind=x"]), &[("x", "a b\n", "!--where does not apply")]);

    let paused = options(|options| options.splitting.gap = Some(parse_duration("30m").unwrap()));
    check(
        &paused,
        &[
            ("x", CLICKS, "A#1=a|b A#2=c B=d"),
            ("x", &CLICKS.replace("case", "who"), "1=a|d|b 2=c"),
            (
                "x",
                "case,event,time\nA,a,1\nA,b,9999\n",
                "!--time-format seconds (first sequence: \"a\")",
            ),
            ("x", "a b\n", "!--gap needs the time"),
        ],
    );
    assert_eq!(times(CLICKS, &paused), [vec![0.0, 1800.0], vec![3660.0], vec![0.0]]);
    assert_eq!(parse_duration("1 d 4 h").unwrap().as_secs(), 28 * 3600);
    assert!(["-1s", "1 month", "soon"].iter().all(|text| parse_duration(text).is_err()));
}

#[test]
fn a_model_remembers_filters_pauses_and_the_format_of_times() {
    let (folder, mut model) = (Folder::new(), random_model(&["a"], 0));
    model.splitting = filtered(&["kind!=y"]).splitting;
    model.splitting.gap = Some(parse_duration("1h").unwrap());
    model.splitting.time_format = Some("%Hh%M".into());
    let model = Model::from_bytes(model.to_bytes().unwrap()).unwrap();
    let files = [
        ("case,event,kind,time\nA,a,x,9h00\nA,b,y,9h40\nA,c,x,10h20\n", "A#1=a A#2=c"),
        (CLICKS, "A#1=a A#2=c B=d"),
        ("case,event\nA,a\nA,b\n", "A=a|b"),
        ("a b\n", "1=a|b"),
    ];
    for (contents, expected) in files {
        let paths = [folder.write("x", contents)];
        assert_eq!(
            show(&mut Reader::for_model(&paths, &ReadOptions::default(), &model).unwrap()).unwrap(),
            expected
        );
    }
}

#[test]
fn json_with_an_event_a_line() {
    let events = [
        r#"{"case":{"id":7},"event":{"name":"b"},"@timestamp":"2024-03-02","tags":["x"]}"#,
        r#"{"@timestamp":"2024-03-01","event":{"name":"a","by":{"team":1.10}},"case":{"id":"7"}}"#,
    ];
    check(
        &ReadOptions::default(),
        &[
            ("x", &events.join("\n\n"), "7=a|b"),
            ("x", &format!("[\n{}\n]", events.join(",\n")), "7=a|b"),
            (
                "x",
                "{\"case\":1,\"event\":\"a\"}\n{\"case\":1,\"event\":null}",
                "!line 2: the row has no event",
            ),
            ("x", "{\"case\":1,\"event\":\"a\"}\n{\"case\":1,", "!line 2: EOF"),
            ("x", "{\"id\":\"k\",\"sequence\":\"a b\"}", "k=a|b"),
        ],
    );
    let nested = options(|options| {
        options.splitting.columns.symbol = vec!["event.name,event.by.team".into()]
    });
    check(&nested, &[("x", &events.join("\n"), "7=a__1.10|b__")]);
}

#[test]
fn a_folder_of_parts_is_one_table() {
    let folder = Folder::new();
    let files = [
        ("_SUCCESS", ""),
        ("team=a%3Ab/.part-0.csv.crc", "crc"),
        ("team=a%3Ab/part-2.csv", "case,event\nA,\"say \\\"5\\\"\"\n"),
        ("team=a%3Ab/part-3.csv", ""),
        ("team=a%3Ab/part-4.csv", "case,event\n"),
        ("team=a%3Ab/part-10.csv", "case,event\nA,\"c:\\\\,\"\n"),
        ("team=c/part-0.csv", "case,event\nA,x\n"),
    ];
    for (name, contents) in files {
        std::fs::create_dir_all(folder.path(name).parent().unwrap()).unwrap();
        folder.write(name, contents);
    }
    let by_team = options(|options| options.splitting.columns.symbol = vec!["event,team".into()]);
    let mut reader = Reader::open(&[folder.path("")], &by_team).unwrap();
    let record = reader.next_record().unwrap().unwrap();
    assert!(
        record.names().eq(["say \"5\"__a:b", "c:\\,__a:b", "x__c"]),
        "{:?}",
        Vec::from_iter(record.names())
    );
    assert_eq!(record.event_path(1), folder.path(files[5].0));

    for (name, part) in [("notes.txt", "different kinds"), ("_delta_log", "old versions")] {
        folder.write(name, "x");
        let error = Reader::open(&[folder.path("")], &by_team).err().unwrap();
        assert!(error.to_string().contains(part), "{error}");
    }
}

#[test]
fn values_from_a_program() {
    let (plain, model) = (ReadOptions::default(), random_model(&["b", "a"], 0));
    let mut log = EventLog::new();
    for (symbol, time) in [("b", 5.25), ("a", -2.0)] {
        log.push(Event { case: "A", symbol, time: Some(MARCH + time), line: 9 }).unwrap();
    }
    for time in [None, Some(f64::NAN)] {
        assert!(log.push(Event { case: "A", symbol: "a", time, line: 1 }).is_err());
    }
    let mut reader = Reader::new(Data::events(log), &plain, Some(&model)).unwrap();
    let record = reader.next_record().unwrap().unwrap();
    assert_eq!((record.symbols[0].index(), record.path), (1, Path::new("events")));
    reader.rewind().unwrap();
    assert_eq!(times_of(&mut reader), [[-2.0, 5.25]]);

    let mut reader =
        Reader::new(Data::sequences([vec!["a", "z"], vec![]]), &plain, Some(&model)).unwrap();
    for _ in 0..2 {
        assert_eq!(show(&mut reader).unwrap(), "1=a|z 2=");
        reader.rewind().unwrap();
    }
    let counted = Data::counted([(Some("k".to_owned()), vec!["a".to_owned()], 3)].into_iter());
    let mut reader = Reader::new(counted, &plain, None).unwrap();
    assert_eq!(show(&mut reader).unwrap(), "k=a*3");
    assert!(reader.rewind().is_err());

    let mut seen = Vec::new();
    let take = |arrival: Arrival<'_>| {
        let Arrival::Event(event, _) = arrival else { return ControlFlow::Continue(()) };
        seen.push(format!(
            "{} {} {} {}",
            event.case,
            event.symbol,
            event.time.unwrap() - MARCH,
            event.line
        ));
        if seen.len() == 2 { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    };
    follow(Data::stream("x", CLICKS.as_bytes()), &filtered(&["kind!=y"]), None, take).unwrap();
    assert_eq!(seen, ["A a 0 2", "A c 3660 4"]);

    plain.cancel.cancel();
    let cancelled =
        Reader::new(Data::stream("x", CLICKS.as_bytes()), &plain, None).unwrap().into_sample();
    assert_eq!(cancelled.unwrap_err().kind(), ErrorKind::Cancelled);
}

#[test]
fn compression_as_its_specifications_allow() {
    let mut long = zstd::Encoder::new(Vec::new(), 1).unwrap();
    long.window_log(28).unwrap();
    std::io::Write::write_all(&mut long, b"a b\n").unwrap();
    let skipping =
        [b"\x5e\x2a\x4d\x18\x01\0\0\0x", &zstd::encode_all(&b"a b\n"[..], 0).unwrap()[..]].concat();
    let padded = [gzip("a "), vec![0; 9], gzip("b\n"), vec![0; 100_000]].concat();
    for bytes in [long.finish().unwrap(), skipping, padded] {
        assert_eq!(read("x", bytes, &ReadOptions::default()).unwrap(), "1=a|b");
    }
}

#[test]
fn xes_as_its_standard_has_it() {
    let event = |name: &str, lifecycle: &str, day: u8| {
        format!(
            r#"<event><string key="concept:name" value="{name}"/>{lifecycle}<string key="x,y" value="k"/>
            <date key="time:timestamp" value="2024-03-0{day}T00:00:00Z"/></event>"#
        )
    };
    let log = format!(
        r#"<log><global scope="event"><string key="the team" value="none"/></global>
        <classifier name="What, who" keys="concept:name the team"/><trace>{}{}</trace></log>"#,
        event("a\r\n\tb&#10;", r#"<string key="lifecycle:transition" value="start"/>"#, 2),
        event("c", r#"<string key="lifecycle:transition" value="complete"/>"#, 1),
    );
    let by =
        |symbol: &str| options(|options| options.splitting.columns.symbol = vec![symbol.into()]);
    check(&by("What, who"), &[("x", &log, "1=a  b\n__none|c__none")]);
    check(&by("x,y"), &[("x", &log, "1=k|k")]);
    check(&by("concept:name,typo"), &[("x", &log, "!no event has the attribute \"typo\"")]);
    check(&filtered(&["lifecycle=complete"]), &[("x", &log, "1=c")]);
    let mut reader =
        Reader::new(Data::stream("x", Cursor::new(log)), &ReadOptions::default(), None).unwrap();
    assert_eq!(times_of(&mut reader), [[86_400.0, 0.0]]);
    let summary = reader.summary().to_string();
    assert!(
        summary.contains("1 event with another lifecycle")
            && summary.contains("1 trace with times that go against"),
        "{summary}"
    );
}

#[test]
fn a_followed_table_keeps_its_columns_when_it_is_truncated_and_refilled() {
    let folder = Folder::new();
    let (path, mut seen) = (folder.write("x.csv", "case,event\nA,a\n"), Vec::new());
    let mut later = ["event,case\nc,C\n", "a long name,b\n,\n,\n"].into_iter().rev();
    let take = |arrival: Arrival<'_>| {
        let Arrival::Event(event, _) = arrival else { return ControlFlow::Continue(()) };
        seen.push(format!("{}={}", event.case, event.symbol));
        later.next().map_or(ControlFlow::Break(()), |text| {
            folder.write("x.csv", text);
            ControlFlow::Continue(())
        })
    };
    follow(Data::files(&[path]), &ReadOptions::default(), None, take).unwrap();
    assert_eq!(seen, ["A=a", "a long name=b", "C=c"]);
}
