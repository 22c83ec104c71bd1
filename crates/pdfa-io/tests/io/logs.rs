//! Tables and XES.

use pdfa_io::{DateOrder, ReadOptions, Reader};

use crate::{Folder, check, options, random_model, read, show};

fn naming(case: &[&str], symbol: &[&str], time: &[&str]) -> ReadOptions {
    let [case, symbol, time] =
        [case, symbol, time].map(|names| names.iter().map(|name| name.to_string()).collect());
    options(|options| {
        let columns = &mut options.splitting.columns;
        (columns.case, columns.symbol, columns.time) = (case, symbol, time);
    })
}

#[test]
fn an_event_a_row() {
    check(
        &ReadOptions::default(),
        &[
            ("x", "case,activity,time\nA,c,3\nB,x,1\nA,a,1\nA,b,1\n", "A=a|b|c B=x"),
            (
                "x",
                "\u{feff}Tickets, March;;\r\n;;\r\n CASE ID ;Activity\r\nA;a\r\n;;\r\nA ; b;\r\n",
                "A=a|b",
            ),
            ("x", "sep=|\ncase:concept:name|concept:name\n007|a\n7|a\nNA|NA\n", "007=a 7=a NA=NA"),
            (
                "x",
                "case,event\nA, \"x \"\"y\"\", z\" \nA,\"two\r\nlines\"\n",
                "A=x \"y\", z|two\nlines",
            ),
            (
                "x",
                "case\tevent\nA\t\"final\" offer\nA\t5\" disk\nA\t\"q\"\n",
                "A=\"final\" offer|5\" disk|q",
            ),
            ("x", "id:flow,symb:proto,symb:size,attr/f:ms\nA,tcp,big,1\n", "A=tcp__big"),
            ("x", "case,event\nA,a\ncase,event\nA,b\n", "A=a|b"),
            ("x", "case,event,Date,Time\nA,b,2024-03-02,08:00\nA,a,2024-03-01,9:00 PM\n", "A=a|b"),
            ("x", "case,event,Zeit\nA,b,2024-03-02 08:00\nA,a,2024-03-01 09:00\n", "A=a|b"),
            ("x", "id,event\n1,a\n1,b\n", "1=a|b"),
            ("x", "case,event\n", ""),
            ("x", "| case | event |\n|:---|---|\n| A | a |\n| A | -- |\n", "A=a|--"),
            ("x", " case | event\n------+------\n A    | a\n", "A=a"),
            ("x", "case,event,cost\nA,a,2\nTotal,,2\n", "A=a"),
            ("x", "id,user,event\n1,u,a\n2,u,b\n", "!numbers events"),
            ("x", "case,event,from,to\nA,a,2024-03-02,2024-03-03\n", "!--time none"),
            ("x", "case,event,event\nA,a,a\nA,a,b\n", "!line 3: the two columns"),
            (
                "x",
                "alpha,beta,gamma\n1,x,u\n",
                "!\"alpha\", \"beta\", \"gamma\"; name them with --case",
            ),
            ("x.csv", "time,event\n1,a\n", "!--window"),
            ("x", "case,activity\r\nA,\"a\r\nb\"\r\nA,\r\n", "!line 4: the row has no activity"),
            ("x", "case,event\nA,\"open\nB,b\n", "!line 2: a quoted field"),
            ("x", "case,event\nA,\"open\nB,\"b\"\n", "!line 2: a quoted field"),
            ("x", "case,event\nA,send, then wait\n", "!line 2: the row has 3 fields"),
        ],
    );
    let skipping = options(|options| options.skip_incomplete = true);
    check(&skipping, &[("x", "case,event,time\nA,,1\n,b,1\nA,c,NA\nA,d,1\n", "A=d")]);
    check(
        &naming(&["site,No"], &["step", "team"], &["day,seq"]),
        &[
            (
                "x",
                "site,no,step,team,day,seq\nx,1,b,,1,10\nx,1,a,t,1,9\ny,1,c,t,1,1\n",
                "x__1=a__t|b__ y__1=c__t",
            ),
            (
                "x",
                "site,no,step,team,day,seq\na__b,c,s,t,1,1\na,b__c,s,t,1,1\n",
                "a__b__c=s__t a__b__c=s__t",
            ),
            ("x", "site,no,step,day,seq\n", "!no column \"team\""),
        ],
    );
    check(&naming(&[], &[], &["none"]), &[("x", "case,event,time\nA,b,2\nA,a,1\n", "A=b|a")]);
}

#[test]
fn a_date_and_a_time_of_day_are_one_time() {
    let log = |names: &str, [first, second]: [&str; 2]| {
        format!("case,event,{names}\nA,c,{second},08:30\nA,a,{first},09:00\nA,b,{second},08:00\n")
    };
    let days = ["2024-01-01", "2024-01-02"];
    let midnights = ["2024-01-01 00:00:00", "2024-01-02 00:00:00"];
    let cases = [
        ("date,start_time", days, "A=a|b|c"),
        ("order_date,time", days, "A=a|b|c"),
        ("Datum,Time", days, "A=a|b|c"),
        ("date,hour", days, "A=a|b|c"),
        ("Tag,Uhrzeit", days, "A=a|b|c"),
        ("Tag,time", midnights, "A=a|b|c"),
        ("date,Uhrzeit", midnights, "A=a|b|c"),
        ("day,time", ["9", "10"], "A=a|b|c"),
        ("order_date,time", ["20240101", "20240102"], "A=a|b|c"),
        ("date,duration", days, "A=a|c|b"),
        ("day,time", ["Mon", "Tue"], "!not a complete date"),
        ("Tag,time", ["", "2024-01-02"], "!line 3: the row has no Tag"),
        ("made,sent,time", ["2024-01-01,2024-01-01", "2024-01-02,2024-01-02"], "A=a|b|c"),
        ("made,event_date,time", ["2024-02-02,2024-01-01", "2024-02-01,2024-01-02"], "A=a|b|c"),
        ("made,due,time", ["2024-01-01,2024-02-02", "2024-01-02,2024-02-01"], "A=a|b|c"),
        ("due,date,start_time", ["2024-02-02,2024-01-01", "2024-02-01,2024-01-02"], "A=a|b|c"),
        (
            "made,sent,time",
            ["2024-01-01,2024-02-02", "2024-01-02,2024-02-01"],
            "!pass --time sent,time",
        ),
    ];
    for (names, dates, expected) in cases {
        check(&ReadOptions::default(), &[("x", &log(names, dates), expected)]);
    }
    for (time, expected) in
        [(&["at"][..], "A=a|b|c"), (&["at", "none"], "A=b|c|a"), (&["on"], "A=a|c|b")]
    {
        check(&naming(&[], &[], time), &[("x", &log("on,at", days), expected)]);
    }
}

#[test]
fn only_the_time_of_an_event_changes_the_order() {
    let cases = [
        ("created_at", "A=b|a"),
        ("Start Date", "A=b|a"),
        ("eventDateUTC", "A=b|a"),
        ("due_date", "A=a|b"),
        ("PaymentDueDate", "A=a|b"),
        ("Date of birth", "A=a|b"),
        ("Geburtsdatum", "A=a|b"),
        ("expiry", "A=a|b"),
        ("ship_by", "!line 3: how this event follows the one on line 2 is in doubt: the times"),
        ("дата оплаты", "!--time none"),
    ];
    for (name, expected) in cases {
        let log =
            |[a, b]: [u8; 2]| format!("case,event,{name}\nA,a,2024-03-0{a}\nA,b,2024-03-0{b}");
        let (against, along) = (log([2, 1]), log([1, 2]));
        check(&ReadOptions::default(), &[("x", &against, expected), ("x", &along, "A=a|b")]);
        check(&naming(&[], &[], &[name]), &[("x", &against, "A=b|a")]);
    }
    check(
        &ReadOptions::default(),
        &[
            (
                "x",
                "case,event,due,Zeit\nA,b,2024-03-01,2024-01-02\nA,a,2024-03-02,2024-01-01",
                "A=a|b",
            ),
            ("x", "case,event,born,time\nA,b,1970-01-01,10:00\nA,a,1980-01-01,09:00", "A=a|b"),
            ("x", "case,event,date,due_time\nA,a,2024-01-01,10:00\nA,b,2024-01-01,09:00", "A=a|b"),
        ],
    );
}

/// The reading of two events in a case, of which the second row has the `early` time.
fn ordered(early: &str, late: &str, options: &ReadOptions) -> Result<String, String> {
    read("x.csv", format!("case;event;time\nA;b;{late}\nA;a;{early}\n"), options)
}

#[test]
fn times_are_put_in_order() {
    let pairs = [
        ("2024-03-01T10:00:00.003Z", "2024-03-01T10:00:00.02Z"),
        ("2024-03-01 10:00:00,000000001", "2024-03-01 10:00:00,000000002"),
        ("2024-10-27T02:40:00+02:00", "2024-10-27T02:10:00+0100"),
        ("2024-10-27 02:40 CEST", "2024-10-27 02:10 CET"),
        ("2024-03-01T23:00+05:30[Asia/Kolkata]", "2024-03-01 13:00:00-05"),
        ("2024/3/9", "2024/03/10 00:00:01.000"),
        ("20240301T090000Z", "20240301T100000Z"),
        ("28.02.2024 09:30", "01.03.2024 7:15"),
        ("2/28/24 1:00 PM", "3/1/24 1:00 AM"),
        ("1/2/2024 12:30 AM", "1/2/2024 1:00 a.m."),
        ("1/2/2024 11:30 AM", "1/2/2024 12:00\u{202f}PM"),
        ("31-Jan-24", "1 February 2024"),
        ("Friday, March 1st, 2024 at 9 pm", "Sat Mar  2 08:00:00 2024"),
        ("30/Apr/2024:10:00:00 +0000", "01/Aug/2024:09:00:00 +0000"),
        ("9:59:59", "10:00"),
        ("999999999", "1709287200"),
        ("1709287200000000001", "1709287200000000002"),
        ("45352,25", "45352,5"),
        ("-1.5", "-1.25"),
        ("9e2", "1.0e3"),
        ("1,500", "1,709,287"),
    ];
    for (early, late) in pairs {
        assert_eq!(
            ordered(early, late, &ReadOptions::default()).as_deref(),
            Ok("A=a|b"),
            "{early}"
        );
    }
}

#[test]
fn doubtful_times_are_refused_by_name() {
    let refusals = [
        ("01/02/2024", "02/01/2024", "--date-order"),
        ("24-03-25", "23-03-26", "--date-order"),
        ("13/02/2024", "02/13/2024", "different orders"),
        ("2024-03-01 10:00", "2024-03-01 11:00Z", "UTC offset"),
        ("00:10:00", "23:50:00", "midnight"),
        ("999", "1.000", "over a thousand"),
        ("1709287200", "2024-03-01", "same kind"),
        ("2024-02-30", "2024-03-01", "not a complete"),
        ("05:00.0", "06:00.0", "not a complete"),
        ("1.70929E+12", "1.70929E+12", "not a complete"),
        ("Mar 1 10:00:00", "Mar 2 10:00:00", "not a complete"),
    ];
    for (early, late, part) in refusals {
        let error = ordered(early, late, &ReadOptions::default()).unwrap_err();
        assert!(error.contains(part), "{error}");
    }
    for (order, expected) in [(DateOrder::DayFirst, "A=b|a"), (DateOrder::MonthFirst, "A=a|b")] {
        let options = options(|options| options.date_order = Some(order));
        assert_eq!(ordered("01/02/2024", "02/01/2024", &options).unwrap(), expected);
    }
    // A date in another case, further down, settles it.
    let log = "case,event,time\nA,b,02/01/2024\nA,a,01/02/2024\nB,c,01/13/2024\n";
    check(&ReadOptions::default(), &[("x", log, "A=a|b B=c")]);
}

#[test]
fn many_interleaved_cases_are_kept_apart() {
    let name = |case: usize| {
        if case.is_multiple_of(2) { case.to_string() } else { format!("a long name {case}") }
    };
    // Enough for several batches, and for the table of ids to grow.
    let (cases, rows) = (20_000, 60_000);
    let row = |row| format!("{},s{},{}\n", name(row % cases), row / cases, [3, 1, 2][row / cases]);
    let expected: Vec<String> = (0..cases).map(|case| format!("{}=s1|s2|s0", name(case))).collect();
    let log = format!("case,event,time\n{}", (0..rows).map(row).collect::<String>());
    assert!(read("x", log, &ReadOptions::default()).unwrap() == expected.join(" "));
}

#[test]
fn a_case_id_that_is_not_text_is_refused_at_its_line() {
    for id in [&b"\xe9"[..], b"a\0", b"123456\xe9", b"a long name \xe9"] {
        let log = [b"case,event\nA,a\n", id, b",a\n"].concat();
        let error = read("x", log, &ReadOptions::default()).unwrap_err();
        assert!(error.contains("line 3") && error.contains("--encoding"), "{error}");
    }
}

#[test]
fn a_case_goes_on_in_the_next_file_and_events_keep_their_lines() {
    let folder = Folder::new();
    let paths = [
        folder.write("1.csv", "case,event,time\nA,b,2\n"),
        folder.write("2.csv", "time;case;event\n\n1;A;a\n"),
        folder.write("3.txt", "x y\n"),
    ];
    let mut reader = Reader::open(&paths, &ReadOptions::default()).unwrap();
    let record = reader.next_record().unwrap().unwrap();
    assert_eq!((record.path, record.event_lines), (&*paths[1], &[3, 2][..]));
    reader.rewind().unwrap();
    assert_eq!(show(&mut reader).unwrap(), "A=a|b 2=x|y");
}

#[test]
fn a_sequence_a_row() {
    check(
        &ReadOptions::default(),
        &[
            ("x", "id,sequence,count\nk,a bc,\"1,200\"\nl,,2.0\nTotal,,1202\n", "k=a|bc*1200 l=*2"),
            ("x", "id,sequence,cost\nk,a b,2\nTotal,,2\n", "k=a|b"),
            ("x.csv", "sequence\nabba\n", "1=a|b|b|a"),
            (
                "x",
                "variant;frequency\nSend Fine,Pay;2\nSend Fine;1\n",
                "1=Send Fine|Pay*2 2=Send Fine",
            ),
            ("x", "trace,n\na -> b,1\n", "1=a|b"),
            (
                "x",
                "case,events\nk,\"[\"\"a,b\"\",\"\"c\"\"]\"\nl,\"[a b, c]\"\nm,[]\n",
                "k=a,b|c l=a b|c m=",
            ),
            ("x", "case\tevents\nk\t{a,\"b c\"}\nl\t('it\\'s',)\n", "k=a|b c l=it's"),
            ("x", "case,sequence,step\nA,1,x\nA,2,y\n", "!pass --symbol step"),
            ("x", "sequence;count\na b;1.200\n", "!line 2: the count"),
            ("x", "sequence,count\na b,9223372036854775807\n", "!the counts add up"),
        ],
    );
    let named = options(|options| {
        options.splitting.columns.sequence = Some("path".into());
        options.splitting.columns.count = Some("Times".into());
    });
    check(&named, &[("x", "times,path,event\n4,a b,z\n", "1=a|b*4")]);
}

const XES: &str = r#"<?xml version="1.0" encoding="UTF-8"?>
<log xmlns="http://www.xes-standard.org/">
<global scope="event"><string key="concept:name" value="UNKNOWN"/></global>
<classifier name="Who and what" keys="concept:name 'the team'"/>
<trace>
<event><string key="the team" value="t"><string key="concept:name" value="not this"/></string>
<string value="R&amp;D&#33;" key="concept:name"/><date key="time:timestamp" value="2024-03-02T00:00:00Z"/></event>
<event><string key="concept:name" value="b"/><string key="the team" value="u"/>
<date key="time:timestamp" value="2024-03-01T00:00:00Z"/></event>
<string key="concept:name" value="A"/></trace>
<trace/>
</log>"#;

#[test]
fn xes() {
    let nameless = XES.replace(r#"<string key="concept:name" value="b"/>"#, "");
    let entity = r#"<!DOCTYPE log [<!ENTITY e "x">]><log><trace><event><string key="concept:name" value="&e;"/></event></trace></log>"#;
    check(
        &ReadOptions::default(),
        &[
            ("x", XES, "A=R&D!|b 2="),
            ("x", &nameless, "A=R&D!|UNKNOWN 2="),
            ("x", &XES.replace("</log>", ""), "!line 12: the log is cut short"),
            (
                "x",
                &nameless.replace("scope=\"event\"", "scope=\"trace\""),
                "!line 8: the event has no concept:name",
            ),
            ("x", &XES.replace("</trace>", "</case>"), "!damaged"),
            ("x.xes", "<html/>", "!root element"),
            ("x.xes", entity, "!damaged"),
        ],
    );
    for symbol in ["Who and what", "Activity,the team"] {
        check(&naming(&[], &[symbol], &[]), &[("x", XES, "A=R&D!__t|b__u 2=")]);
    }
    check(&naming(&[], &[], &["time:timestamp"]), &[("x", XES, "A=b|R&D! 2=")]);
    check(&naming(&["the team"], &[], &[]), &[("x", XES, "t=R&D! u=b")]);
    let in_latin = |text: String| -> Vec<u8> { text.chars().map(|own| own as u8).collect() };
    let accented = XES.replace("\"b\"", "\"é\"");
    let declared = in_latin(accented.replace("UTF-8", "ISO-8859-1"));
    assert_eq!(read("x", declared, &ReadOptions::default()).unwrap(), "A=R&D!|é 2=");
    let wide = format!("\u{feff}{}", accented.replace("UTF-8", "UTF-16"));
    let wide: Vec<u8> = wide.encode_utf16().flat_map(u16::to_le_bytes).collect();
    assert_eq!(read("x", wide, &ReadOptions::default()).unwrap(), "A=R&D!|é 2=");
    let latin = in_latin(accented);
    let error = read("x", &latin, &ReadOptions::default()).unwrap_err();
    assert!(error.contains("line 8") && error.contains("--encoding"), "{error}");
    let named = options(|options| options.encoding = Some("iso-8859-1".parse().unwrap()));
    assert_eq!(read("x", latin, &named).unwrap(), "A=R&D!|é 2=");
}

#[test]
fn a_models_columns_apply_until_overridden() {
    let mut model = random_model(&["a"], 0);
    model.splitting = naming(&["order"], &["activity", "the team"], &[]).splitting;
    let folder = Folder::new();
    let reading = |contents: &str, options: &ReadOptions| {
        show(&mut Reader::for_model(&[folder.write("x.csv", contents)], options, &model).unwrap())
    };
    let (log, plain) = ("case,order,activity,the team\n1,k,a,t\n", ReadOptions::default());
    assert_eq!(reading(log, &plain).unwrap(), "k=a__t");
    assert_eq!(reading(log, &naming(&["case"], &["activity"], &[])).unwrap(), "1=a");
    assert_eq!(reading(XES, &plain).unwrap(), "A=R&D!__t|b__u 2=");
    assert!(
        reading("order,activity\nk,a\n", &plain).unwrap_err().contains("no column \"the team\"")
    );
}

#[test]
fn events_with_no_header_are_not_taken_for_a_models_id_lines() {
    let folder = Folder::new();
    let paths = [folder.write("x", "A,open\nA,close\n")];
    let model = random_model(&["open", "close"], 0);
    let mut reader = Reader::for_model(&paths, &ReadOptions::default(), &model).unwrap();
    assert!(show(&mut reader).unwrap_err().contains("names the columns"));
}
