//! What the guessing goes by: what comes again, what stands out, and what varies within a case.

use pdfa_io::{Data, ReadOptions, Reader};

use crate::misreading::check_advice;
use crate::{Folder, check, options, random_model, read, show};

/// Twelve different sequences over `names`, as lines and as they are read.
fn lines(names: [&str; 3], write: impl Fn(usize, &[&str]) -> String) -> (String, Vec<String>) {
    let sequence = |line: usize| [line % 3, line / 3 % 3, line / 9, 2].map(|name| names[name]);
    let text = (0..12).map(|line| write(line, &sequence(line)) + "\n").collect();
    (text, (0..12).map(|line| sequence(line).join("|")).collect())
}

fn numbered(sequences: &[String], show: impl Fn(usize, &str) -> String) -> String {
    Vec::from_iter(sequences.iter().enumerate().map(|(line, own)| show(line, own))).join(" ")
}

#[test]
fn any_mark_between_symbols_is_found_and_none_within_them() {
    let plain =
        |sequences: &[String]| numbered(sequences, |line, own| format!("{}={own}", line + 1));
    for names in [["in", "up", "out"], ["Make order", "Pay order", "Make bill"]] {
        for mark in [" + ", " - ", "/", "::", ", ", " => ", "; "] {
            let (text, sequences) = lines(names, |_, own| own.join(mark));
            check_advice(&[("x", &text, &plain(&sequences))]);
        }
    }
    let (text, sequences) = lines(["a", "b", "c"], |_, own| format!("({})", own.join(")-(")));
    check_advice(&[("x", &text, &plain(&sequences))]);
    for names in
        [["/a", "/b", "/c"], ["x_a", "x_b", "y_a"], ["f(a)", "f(a,b)", "g(a)"], ["id", "+", "*"]]
    {
        for space in [" ", "\t"] {
            let (text, sequences) = lines(names, |_, own| own.join(space));
            check(&ReadOptions::default(), &[("x", &text, &plain(&sequences))]);
        }
    }
    check(&ReadOptions::default(), &[("x", "\"a b\" \"c\"\n\"c\"\n", "1=a b|c 2=c")]);
}

#[test]
fn what_stands_out_from_the_symbols_is_an_id_or_a_count() {
    let names = ["in", "up", "out"];
    let (text, sequences) = lines(names, |line, own| format!("u{line}: {}", own.join("-")));
    check_advice(&[("x", &text, &numbered(&sequences, |line, own| format!("u{line}={own}")))]);
    let counted = numbered(&sequences, |line, own| format!("{}={own}*{}", line + 1, line % 4 + 2));
    let writers: [fn(usize, String) -> String; 3] = [
        |count, words| format!("{count:7} {words}"),
        |count, words| format!("{words}\t{count}"),
        |count, words| format!("{words},{count}"),
    ];
    for write in writers {
        check_advice(&[(
            "x",
            &lines(names, |line, own| write(line % 4 + 2, own.join(" "))).0,
            &counted,
        )]);
    }
    check_advice(&[
        ("x", "id,sequence,amount\nk,a b,2\nl,b a,9\n", "k=a|b*2 l=b|a*9"),
        ("x", "90\ta b\n35\tb a\n2\ta a\n", "1=a|b*90 2=b|a*35 3=a|a*2"),
        ("x", "sequence,len\na b,90\na c,10\n", "1=a|b*90 2=a|c*10"),
    ]);
    let titled = format!("# run 3\n{}", lines(names, |_, own| own.join(" ")).0);
    check(
        &ReadOptions::default(),
        &[
            ("x", "sequence,size\na b,2\na b c,3\n", "1=a|b 2=a|b|c"),
            ("x", &titled, "!seems to be a title"),
            ("x", ">s1\nACGT\nAC\n", "!FASTA"),
            ("x", r#"[["k","a","2024-03-01"],["k","b","2024-03-02"]]"#, "!as a row of a table"),
        ],
    );
}

#[test]
fn a_table_with_no_header_has_numbered_columns() {
    check_advice(&[
        ("x.csv", "k1,b,2024-03-02\nk1,a,2024-03-01\nk2,a,2024-03-01\n", "k1=a|b k2=a"),
        ("x", "u1\ta\nu1\tb\nu2\ta\nu3\ta\n", "u1=a|b u2=a u3=a"),
        ("x.csv", ",0,1,2\n0,5,7,\n1,7,5,5.0\n", "1=5|7 2=7|5|5"),
    ]);
    let named = options(|own| {
        let columns = &mut own.splitting.columns;
        (columns.case, columns.symbol) = (vec!["column1".into()], vec!["column2".into()]);
    });
    check(&named, &[("x", "1,a\n1,b\n", "1=a|b"), ("x", "nr,what\n1,a\n1,b\n", "!no column")]);
}

#[test]
fn what_is_the_same_throughout_a_case_does_not_order_it() {
    let log = |names: &str| {
        format!(
            "case,event,{names}\nA,b,2024-01-01,2024-03-02 10:00\nA,a,2024-01-01,2024-03-01 10:00\n"
        )
    };
    check_advice(&[
        ("x", &log("date,changed"), "A=a|b"),
        ("x", &log("created_at,updated_at"), "A=a|b"),
    ]);
    check_advice(&[("x", "case,event,step\nA,c,2.5\nA,b,1.5\nA,a,0.5\n", "A=a|b|c")]);
    check(
        &ReadOptions::default(),
        &[
            ("x", &log("created_at,logged_at"), "A=a|b"),
            ("x", "case,event,Date,Time\nA,b,081110,010000\nA,a,081109,203518\n", "A=a|b"),
            ("x", "case,event,timestamp,event_time\nA,b,1,2024-03-02\nA,a,2,2024-03-01\n", "A=a|b"),
            ("x", "case,event,year,day_of_year\nA,b,2024,3\nA,a,2023,300\n", "A=a|b"),
            (
                "x",
                "case,event,date,time\nA,b,2024-01-01,10.05.00\nA,a,2024-01-01,09.30.00\n",
                "A=a|b",
            ),
            ("x", "case,event,done\nA,b,2. März 2024 um 10:00:00\n", "!--time-format"),
            ("x", "case,event\n35,a\n35.0,b\n", "!one number"),
            ("x", "case,event\n1,a\n1.0,b\n1.1,c\n", "1=a 1.0=b 1.1=c"),
        ],
    );
}

#[test]
fn a_time_or_a_key_in_an_unusual_form_is_not_passed_over() {
    let log = |names: &str, time: fn(usize) -> String| {
        let row = |case: usize, step: usize| {
            format!("k{case},{},{}\n", ["a", "b", "c", "d"][step], time(step))
        };
        let rows = (0..12).flat_map(|case| (0..4).map(move |at| row(case, (at * 3 + case) % 4)));
        format!("case,event,{names}\n{}", String::from_iter(rows))
    };
    let ordered = Vec::from_iter((0..12).map(|case| format!("k{case}=a|b|c|d"))).join(" ");
    let json = r#"{"sessionId":"k","type":"a","@timestamp":"2024-03-01T10:00:00"}"#;
    check_advice(&[
        ("x", &log("raw", |step| format!("240301 10{step}000")), &ordered),
        ("x", &log("raw", |step| format!("2024年03月01日 10:{step}0")), &ordered),
        ("x", &log("date,s", |step| format!("2024-03-0{},{}", step / 2 + 1, step % 2)), &ordered),
        ("x", &log("ts,nsec", |step| format!("170000000{},{}", step / 2, step % 2)), &ordered),
        ("x", "case,event,k\nA,b,20\nA,a,10\nB,a,5\nB,b,30\n", "A=a|b B=a|b"),
        ("x", "case,event,UDATE,UTIME\nA,b,20240301,120000\nA,a,20240301,30000\n", "A=a|b"),
        ("x", "who,session,event\nann,1,a\nann,1,b\nbo,1,a\n", "ann__1=a|b bo__1=a"),
        (
            "x.jsonl",
            &format!("{json}\n{}\n", json.replace("\"a\"", "\"b\"")).repeat(2),
            "k=a|b|a|b",
        ),
    ]);
}

#[test]
fn times_keep_events_and_cases_in_their_true_order() {
    let summary = |contents: &'static str| {
        let reader =
            Reader::new(Data::stream("x", contents.as_bytes()), &ReadOptions::default(), None);
        let mut reader = reader.unwrap();
        show(&mut reader)
            .map(|read| format!("{read}; {}", reader.summary()))
            .unwrap_or_else(|error| error)
    };
    let cases = [
        (
            r#"{"symbols":["b","a"],"times":[1709251260,1709251200]}"#,
            ["1=a|b;", "1 list put in the order"],
        ),
        (
            "case,event,time\nA,a,2024-10-27 02:59\nA,b,2024-10-27 02:01\n",
            ["A=a|b;", "summer time"],
        ),
        ("case,event,time\nA,a,2024-10-20 02:59\nA,b,2024-10-20 02:01\n", ["A=b|a;", "2 symbols"]),
        (
            "case,event,time\nA,a,2024-03-01\nA,b,2024-03-02\nA,a,2024-03-01\n",
            ["A=a|a|b;", "1 event with the same"],
        ),
        (
            "case,event,time\nA,a,01/02/2024\nB,a,01/03/2024\nC,a,02/01/2024\n",
            ["A=a B", "taken as mdy"],
        ),
        (
            "case,event,time\nA,a,01/03/2024\nB,a,02/01/2024\n",
            ["--date-order dmy", "--date-order mdy"],
        ),
    ];
    for (contents, parts) in cases {
        let found = summary(contents);
        assert!(parts.iter().all(|part| found.contains(part)), "{found}");
    }
}

#[test]
fn lone_names_are_split_as_the_rows_and_files_beside_them_are() {
    for (header, late) in [("", "home>cart"), ("", "home > cart"), ("sequence\n", "cart;home")] {
        let text = format!("{header}{}{late}\n", "home\n".repeat(1500));
        let error =
            read(if header.is_empty() { "x" } else { "x.csv" }, text, &ReadOptions::default());
        assert!(error.unwrap_err().contains("if it does, pass --split"), "{late}");
    }
    let (folder, plain) = (Folder::new(), ReadOptions::default());
    let lone = folder.write("lone.csv", "id,sequence\nk,Go home\n");
    let joined = folder.write("joined.csv", "id,sequence\nl,Go home > Pay\n");
    let reading = |paths: &[_], options| show(&mut Reader::open(paths, options).unwrap()).unwrap();
    assert_eq!(reading(&[&lone, &joined], &plain), "k=Go home l=Go home|Pay");
    assert_eq!(reading(&[&joined, &lone], &plain), "l=Go home|Pay k=Go home");
    let beside = options(|own| own.beside = vec![joined.clone()]);
    assert_eq!(reading(&[&lone], &beside), "k=Go home");

    let model = random_model(&["Go home", "Pay", "1"], 0);
    let files = [
        ("id,sequence\nk,Go home\n", "k=Go home"),
        ("Go home\n", "1=Go home"),
        ("Go home > Pay\n", "1=Go home|Pay"),
        ("case,event\nk,1.0\n", "k=1"),
    ];
    for (contents, expected) in files {
        let mut reader = Reader::for_model(&[folder.write("x", contents)], &plain, &model).unwrap();
        assert_eq!(show(&mut reader).unwrap(), expected);
    }
}

#[test]
fn a_date_is_the_same_however_a_program_writes_it() {
    let hours_apart = |contents: &str, options: &ReadOptions| {
        let folder = Folder::new();
        let mut model = random_model(&["a", "b"], 0);
        model.splitting.time_format = Some("minutes".into());
        let mut reader =
            Reader::for_model(&[folder.write("x", contents)], options, &model).unwrap();
        let times = reader.next_record().unwrap().unwrap().times;
        (times[times.len() - 1] - times[0]) / 3600.0
    };
    for rows in [
        "date,time\nA,a,1704067200,09:00:00\nA,b,1704067200,17:00:00",
        "date,time\nA,a,1704067200000,23:00:00\nA,b,1704153600000,07:00:00",
        "time\nA,a,1704067200\nA,b,1704096000",
        "time\nA,a,20\nA,b,500",
        "time\nA,a,2024031209\nA,b,2024031217",
    ] {
        assert_eq!(
            hours_apart(&format!("case,event,{rows}\n"), &ReadOptions::default()),
            8.0,
            "{rows}"
        );
    }
    let second = options(|own| own.splitting.filters = vec!["day!=2024-01-01".parse().unwrap()]);
    for midnight in ["", " 00:00:00", "T00:00:00.000"] {
        let log = format!("case,event,day\nA,a,2024-01-01{midnight}\nA,b,2024-01-02{midnight}\n");
        check(&second, &[("x", &log, "A=b")]);
    }
    let columns = r#"{"case":{"0":"A","1":"A"},"event":{"0":"a","1":"b"}}"#;
    check(&ReadOptions::default(), &[("x.json", columns, "!orient")]);
}
