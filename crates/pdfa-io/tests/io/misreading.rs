//! Kinds of ordinary files that could be misread. Each is read rightly, or refused with advice that works.

use std::io::Cursor;

use pdfa_io::{Data, ReadOptions, Reader};

use crate::{Folder, check, options, read, show};

/// Checks rows of a file's name, its contents, and its reading under the first advice given.
#[track_caller]
pub(crate) fn check_advice(cases: &[(&str, &str, &str)]) {
    let is_wrong = |&(name, contents, expected): &(&str, &str, &str)| {
        let folder = Folder::new();
        let (path, plain) = (folder.write(name, contents), ReadOptions::default());
        let piped = Data::stream(name, Cursor::new(contents.to_owned()));
        let [from_file, from_pipe] = [Data::files(&[path]), piped].map(|data| {
            let outcome = Reader::new(data, &plain, None).unwrap().into_sample();
            outcome.err().map(|error| error.remedies().to_vec()).unwrap_or_default()
        });
        assert_eq!(from_file, from_pipe, "{contents}");
        let readings: Vec<String> = (from_file.iter())
            .map(|remedy| {
                let mut advised = plain.clone();
                remedy
                    .settings
                    .iter()
                    .for_each(|(name, value)| advised.apply(name, value).unwrap());
                assert!(remedy.first_sequence.is_some());
                read(name, contents, &advised).unwrap()
            })
            .collect();
        (readings.first().map(String::as_str) != Some(expected)).then(|| {
            format!("{contents:?}: expected {expected:?}, found {readings:?} from {from_file:?}")
        })
    };
    let wrong: Vec<String> = cases.iter().filter_map(is_wrong).collect();
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}

#[test]
fn whatever_orders_the_events_is_used() {
    let log = |names: &str, [a, b, c]: [&str; 3]| {
        format!("case,event,{names}\nA,b,{b}\nA,c,{c}\nA,a,{a}\n")
    };
    let clear = [
        ("created_at", ["1700000001", "1700000002", "1700000003"]),
        ("ts_ms", ["1700000001000", "1700000001001", "1700000003000"]),
        ("logged_at", ["1", "20", "300"]),
        ("step", ["1", "2", "3"]),
        ("EventIndex", ["0.0", "1.0", "2.0"]),
        ("date,seq", ["2024-01-01,10", "2024-01-01,20", "2024-01-02,30"]),
        ("Month,Day,Time", ["Mar,30,10:00:00", "Mar,31,09:00:00", "Apr,1,08:00:00"]),
        ("year,month", ["2023,11", "2024,2", "2024,10"]),
        ("year,month,day", ["2023,12,31", "2024,1,2", "2024,10,1"]),
        ("year,month,day,hour,minute", ["2024,1,1,9,5", "2024,1,1,9,30", "2024,1,1,10,0"]),
        ("date,hour", ["2024-01-01,9", "2024-01-01,10", "2024-01-02,8"]),
        (
            "date,time,millis",
            ["2024-01-01,10:00:00,7", "2024-01-01,10:00:00,60", "2024-01-01,10:00:01,5"],
        ),
        ("date,time,half", ["2024-01-01,11:00,AM", "2024-01-01,1:00,PM", "2024-01-01,2:00,PM"]),
        ("time", ["20200105-08:00:01:9", "20200105-08:00:01:80", "20200105-08:00:01:100"]),
        ("date", ["2024-01-07", "2024-W02-1", "2024W022T10:00"]),
    ];
    for (names, values) in clear {
        check(&ReadOptions::default(), &[("x", &log(names, values), "A=a|b|c")]);
    }
    let doubtful = [
        ("Nr. im Fall", ["1", "2", "3"]),
        ("position", ["10", "20", "30"]),
        ("seen", ["1700000001", "1700000002", "1700000003"]),
        ("time_ms", ["5", "70", "900"]),
        ("time", ["Mar 1 10:00:00", "Mar 2 09:00:00", "Apr 1 08:00:00"]),
        ("date", ["01/02/2024", "02/02/2024", "03/02/2024"]),
    ];
    for (names, values) in doubtful {
        check_advice(&[("x", &log(names, values), "A=a|b|c")]);
    }
    check(
        &ReadOptions::default(),
        &[
            ("x", &log("cost", ["1", "2", "3"]), "A=b|c|a"),
            ("x", &log("shelf", ["1", "5", "9"]), "A=b|c|a"),
            ("x", &log("time,step", ["1,3", "2,2", "3,1"]), "A=a|b|c"),
            ("x", &log("created_at", ["1. März 2024"; 3]), "!--time-format"),
            ("x", &log("Month,Day", ["Jan,1", "Dec,30", "Dec,31"]), "!a new year"),
            ("x", &log("time", ["1700000001", "1700000002000", "1700000003"]), "!different units"),
        ],
    );
}

#[test]
fn ties_follow_the_direction_of_the_rows() {
    check(
        &ReadOptions::default(),
        &[
            (
                "x",
                "case,event,time\nB,y,9\nB,x,8\nA,c,2\nA,b,1\nA,a,1\nC,q,0\nC,p,0",
                "B=x|y A=a|b|c C=p|q",
            ),
            ("x", "case,event,time\nA,b,2\nA,c,2\nA,a,1\n", "A=a|b|c"),
            ("x", "case,event,time\nA,d,4\nA,c,3\nA,a,1\nA,b,1\nA,e,5\n", "A=a|b|c|d|e"),
        ],
    );
}

#[test]
fn different_cases_are_never_merged() {
    check_advice(&[
        ("x", "user,session,event\nann,1,a\nann,2,b\nbob,1,c\n", "ann__1=a ann__2=b bob__1=c"),
        ("x", "CustomerID,case,event\n7,s0,a\n8,s0,b\n", "7__s0=a 8__s0=b"),
    ]);
    check(
        &ReadOptions::default(),
        &[
            ("x", "case,user,event\n1,ann,a\n1,bob,b\n", "1=a|b"),
            ("x", "session,user,event\n1,,a\n1,ann,b\n2,bob,c\n", "1=a|b 2=c"),
            ("x", "case,event\nA,a\n4.5E+17,b\n", "!line 3: the case id \"4.5E+17\""),
            ("x", "case;event\n1,23457E+15;a\n", "!rounded"),
            ("x", "case,event\n1234567890123450000,a\n", "!only zeros after 15 digits"),
            ("x", "case,event\n1234567890123456789,a\n12e45,b\n", "1234567890123456789=a 12e45=b"),
        ],
    );
}

#[test]
fn a_list_in_a_cell_gives_its_items() {
    let lists = [
        "['10', '2']",
        "[10  2]",
        "['10' '2']",
        "[10, 2]",
        "{10,2}",
        "(10, 2)",
        "'10','2'",
        "c(\"\"10\"\", \"\"2\"\")",
        "WrappedArray(10, 2)",
        "array(['10', '2'], dtype=object)",
        "[np.int64(10), np.int64(2)]",
        "[\\\"10\\\",\\\"2\\\"]",
        "<10, 2>",
        "⟨10,2⟩",
        "(10 2)",
        "[10; 2]",
        "[10 -> 2]",
        "tensor([10, 2])",
        "[b'10', b'2']",
        "10-->2",
        "10 => 2",
        "10>2",
    ];
    for list in lists {
        check(&ReadOptions::default(), &[("x", &format!("id,sequence\nk,\"{list}\"\n"), "k=10|2")]);
    }
    check(
        &ReadOptions::default(),
        &[
            ("x", "case,activity\n1,\"['a b', 'c']\"\n2,[]\n", "1=a b|c 2="),
            ("x", "case,activity\n1,[start]\n1,[end]\n", "1=[start]|[end]"),
            ("x", "['a b', 'c']\n['c']\n", "1=a b|c 2=c"),
            ("x", "k1\t['a', 'b']\nk2\t['b']\nk3\t['a']\n", "k1=a|b k2=b k3=a"),
            ("x", "[ 5 22]\n[5]\n", "1=5|22 2=5"),
            ("x", "7 -1 2 3 -1 -2\n7 -1 -2\n", "1=7|2__3 2=7"),
            ("x", "7 -1 2 -1\n7 -1\n", "1=7|2 2=7"),
            ("x", "7 2 -1\n7 -1\n", "1=7|2|-1 2=7|-1"),
            ("x", "7 -1 2 -2\n7 -2\n", "1=7|2 2=7"),
            ("x", "[ a ]\n[ [ a ] ]\n", "1=[|a|] 2=[|[|a|]|]"),
            ("x", "a+a*a\na*a\n", "1=a|+|a|*|a 2=a|*|a"),
            ("x.csv", "sequence\n0110\n10\n", "1=0|1|1|0 2=1|0"),
            ("x", "id,sequence\nk,[1 2 ... 9]\n", "!not a whole, flat list"),
            ("x", "id,sequence\nk,\"[[1, 2], [3]]\"\n", "!not a whole, flat list"),
            ("x", "k1,a,2024-03-01 10:00\nk1,b,2024-03-01 11:00\n", "!with no header"),
            ("x", "k1\ta\t2024-03-01\nk1\tb\t2024-03-02\n", "!with no header"),
        ],
    );
    check_advice(&[
        ("x", "id,sequence\n1,in-in-out\n2,in-out\n", "1=in|in|out 2=in|out"),
        ("x", "in/up/out\nin/out\n", "1=in|up|out 2=in|out"),
        ("x", "a ==> b ==> c\na ==> c\n", "1=a|b|c 2=a|c"),
        ("x", "u1;in;up;out\nu2;in;out\n", "u1=in|up|out u2=in|out"),
        ("x", "u1,in->up->out\nu2,in->out\n", "u1=in|up|out u2=in|out"),
        ("x", "Key,Steps\nk,\"['a', 'b']\"\nl,['b']\n", "k=a|b l=b"),
        ("x", "id,t1,t2,t3\n1,a,b,NA\n2,b,b,a\n", "1=a|b 2=b|b|a"),
        ("x", "case,activity\n1,\"a,b\"\n2,\"b,a,a\"\n", "1=a|b 2=b|a|a"),
        ("x", "ticket_no,sequence,state\n7,2,b\n7,1,a\n8,1,a\n", "7=a|b 8=a"),
        ("x.csv", "path,cost\na > b > c,5\nb > c,2\n", "1=a|b|c 2=b|c"),
        ("x", "trace,path\n1,a b\n2,b a\n", "1=a|b 2=b|a"),
        ("x", "trace,state\nt1,a\nt1,b\nt2,a\n", "t1=a|b t2=a"),
    ]);
}

#[test]
fn counts_are_never_dropped() {
    check(
        &ReadOptions::default(),
        &[
            ("x", "variant,cnt\na b,9\n", "1=a|b*9"),
            ("x", "variant,Number of cases\na b,9\n", "1=a|b*9"),
            ("x", "{\"symbols\":[\"a\"],\"freq\":9}", "1=a*9"),
            ("x", "variant,n_events\na b,2\na b c,3\n", "1=a|b 2=a|b|c"),
            ("x", "id,sequence,label\nk,a b,2\nl,b a,1\n", "k=a|b l=b|a"),
        ],
    );
    check_advice(&[
        ("x", "variant,veces\na b,9\nb a,2\n", "1=a|b*9 2=b|a*2"),
        ("x", "id,sequence,wie oft\nk,a b,9\nl,b a,2\n", "k=a|b*9 l=b|a*2"),
        ("x", "{\"symbols\":[\"a\"],\"seen\":9}", "1=a*9"),
    ]);
    check(
        &ReadOptions::default(),
        &[("x", "variant,probability\na b,0.9\nb,0.1\n", "!whole numbers")],
    );
    let uncounted = options(|options| options.splitting.columns.count = Some("none".into()));
    check(
        &uncounted,
        &[
            ("x", "variant,count\na b,9\n", "1=a|b"),
            ("x", "{\"symbols\":[\"a\"],\"count\":9}", "1=a"),
        ],
    );
}

#[test]
fn advice_that_does_not_work_is_not_given() {
    let folder = Folder::new();
    let remedies = |contents: &[u8]| {
        let mut reader =
            Reader::open(&[folder.write("x", contents)], &ReadOptions::default()).unwrap();
        let error = reader.next_record().unwrap_err();
        error.remedies().iter().map(|remedy| remedy.settings.clone()).collect::<Vec<_>>()
    };
    assert_eq!(remedies(b"case,event\nA,\nA,a\n"), [[("skip_incomplete", "true".to_owned())]]);
    // The header is a row of data, which naming its columns would lose.
    assert!(remedies(b"Runs,\nk1,a b\nk2,b a\nk3,a\n").iter().all(|own| own[0].0 != "sequence"));
    // Skipping would leave nothing, or run into a broken row.
    assert!(remedies(b"case,event\nA,\n").is_empty());
    assert!(remedies(b"case,event\nA,\nA,a\nA,b,c\n").is_empty());
    // One problem hides another, and the advice solves both.
    let both = [("encoding", "windows-1252".to_owned()), ("date_order", "dmy".to_owned())];
    assert_eq!(remedies(b"case,event,date\nA,\xe9,01/02/2024\nA,b,02/01/2024\n"), [both]);

    let path = folder.write("x", "variant,veces\na b,9\n");
    let error = show(&mut Reader::open(&[path], &ReadOptions::default()).unwrap()).unwrap_err();
    assert!(error.contains("pass --count veces (first sequence: \"a\" \"b\", 9 times)"), "{error}");
}

#[test]
fn formats_that_are_not_read_are_named() {
    let files: [(&[u8], &str); 4] = [
        (b"\xfd7zXZ\0\0\x04", "xz"),
        (b"BZh61AY&SY\x01", "bzip2"),
        (b"finite stochastic language\n# number of traces\n0\n", "Ebi"),
        (b"\xd0\xcf\x11\xe0\xa1\xb1", "Excel"),
    ];
    for (contents, name) in files {
        let error = read("x", contents, &ReadOptions::default()).unwrap_err();
        assert!(error.contains(name) && error.contains("not read"), "{error}");
    }
}

/// Twelve cases of `open check pay close`, each with its rows in another order.
fn scrambled(header: &str, rest: impl Fn(usize, usize) -> String) -> String {
    let row = |row: usize| {
        let (case, step) = (row / 4, ((row + row / 4) % 4) ^ (row / 16 % 2));
        format!("{case},{},{}\n", ["open", "check", "pay", "close"][step], rest(case, step))
    };
    format!("case,event,{header}\n{}", String::from_iter((0..48).map(row)))
}

#[test]
fn a_column_of_any_name_is_known_by_the_order_that_it_gives() {
    let right =
        Vec::from_iter((0..12).map(|case| format!("{case}=open|check|pay|close"))).join(" ");
    let offsets = scrambled("lsn", |case, step| (7_000_000_000 + 977 * step + case).to_string());
    check_advice(&[("x", &offsets, &right)]);
    let clear = [
        scrambled("date,ref", |case, step| {
            format!("2024-03-0{},{}", 1 + step / 2, 9 * step + case)
        }),
        scrambled("Date,Time", |_, step| format!("20240301,{:02}3000", 8 + step)),
        scrambled("Day,Hour", |_, step| format!("{},{}", 99 + step / 2, 9 + step % 2)),
    ];
    clear.iter().for_each(|log| check(&ReadOptions::default(), &[("x", log, &right)]));
    // Numbers that only differ leave the rows as they are.
    let row = |row: usize| {
        format!(
            "{},{},{}\n",
            row / 4,
            ["open", "check", "pay", "close"][row % 4],
            row * row * 37 % 1009
        )
    };
    let log = format!("case,event,ref\n{}", String::from_iter((0..48).map(row)));
    check(&ReadOptions::default(), &[("x", &log, &right)]);
}

#[test]
fn ids_and_counts_before_words_are_no_symbols() {
    let lines =
        |lead: fn(usize) -> String| String::from_iter((20..32).map(|line| lead(line) + " a b a\n"));
    check(
        &ReadOptions::default(),
        &[
            ("x", &lines(|line| format!("u{line}:")), "!begin with an id or a count"),
            ("x", &lines(|line| format!("{line:7}")), "!begin with an id or a count"),
            ("x", "u1\ta\nu1\tb\nu2\ta\nu3\ta\n", "!with no header"),
            ("x", "in a_b up\nin a_b up\nin a_b out\n", "1=in|a_b|up 2=in|a_b|up 3=in|a_b|out"),
            ("x", "case activity\n1 a\n1 b\n", "1=a|b"),
            ("x", "case,event\n1,\"\"\"q\"\"\"\n", "1=\"q\""),
            ("x", "case,event\n1,\"get(a, b)\"\n1,\"put(a, b)\"\n", "1=get(a, b)|put(a, b)"),
            (
                "x",
                "log-in view log-out\nlog-in log-out\n",
                "1=log-in|view|log-out 2=log-in|log-out",
            ),
        ],
    );
    check_advice(&[
        ("x", "u1\ta > b\nu2\tb > a\nu3\ta > a\n", "u1=a|b u2=b|a u3=a|a"),
        ("x", "user\tpage\nu1\ta\nu1\tb\nu2\ta\nu3\ta\n", "u1=a|b u2=a u3=a"),
        ("x.csv", "journey\na > b\nb > a\n", "1=a|b 2=b|a"),
        (
            "x",
            "Go in-Go out\nGo in-Go in\nGo out-Go in\n",
            "1=Go in|Go out 2=Go in|Go in 3=Go out|Go in",
        ),
        ("x", "Go in | Pay\nGo in | Go in\nPay | Go in\n", "1=Go in|Pay 2=Go in|Go in 3=Pay|Go in"),
        ("x", "email,session,event\nann,A,a\nbob,A,b\n", "ann__A=a bob__A=b"),
        ("x", "user,session,event\nann,7,a\nbob,7,b\n", "ann__7=a bob__7=b"),
        ("x", "id,sequence,visits\nk,a b,2\nl,b a,9\n", "k=a|b*2 l=b|a*9"),
    ]);
}
