//! The pages as a reader uses them. A launch is slow, so one browser plays every scene.

use pdfa_core::{Sampler, Scorer, StateId, seeded_rng};
use pdfa_report::{Change, Finding, PageOptions, Place, drift_page, groups_page, model_page};

use crate::browser::Browser;
use crate::samples::{automaton, comparison, long_process, markup, orders, page, random};

const SCENES: &[fn(&mut Browser)] = &[
    names_stay_text_and_probabilities_are_those_worked_by_hand,
    a_surprising_step_is_marked_and_in_view,
    a_step_deep_in_a_very_long_sequence_is_shown_too,
    a_path_stops_where_it_departs_and_not_while_it_is_being_typed,
    both_pictures_of_a_difference_read_from_a_to_b,
    a_difference_is_drawn_and_in_view_with_the_figures_of_the_side_bar,
    the_keyboard_reaches_everything_and_keeps_its_focus,
    pan_and_zoom_are_kept,
    a_large_model_has_more_detail_and_a_probability_for_every_sequence,
    many_equal_choices_can_be_opened_and_are_no_surprise,
    boxes_can_be_coloured_by_waiting_time,
    findings_are_on_the_chart_and_on_a_timeline,
];

#[test]
#[ignore = "needs Chromium"]
fn a_reader_uses_the_pages() {
    let browser = &mut Browser::launch();
    for (index, scene) in SCENES.iter().enumerate() {
        scene(browser);
        assert_eq!(browser.complaints(), [""; 0], "scene {index}");
    }
    errors_and_requests_do_not_go_unnoticed(browser);
}

fn trace(browser: &mut Browser, text: &str) -> String {
    browser.click("#clear");
    browser.click("#sequence");
    browser.type_text(text);
    browser.text("#trace")
}

/// The chart's scale, and where its start is from the middle of its frame.
fn view(browser: &mut Browser) -> [f64; 3] {
    let scale = browser.evaluate("document.querySelector('#chart').style.transform");
    let scale = scale.as_str().unwrap().split_once("scale(").unwrap().1.trim_end_matches(')');
    let (start, middle) = (browser.locate(".start"), browser.locate("#viewport"));
    [scale.parse().unwrap(), (start[0] - middle[0]).round(), (start[1] - middle[1]).round()]
}

#[track_caller]
fn assert_contains(text: &str, part: &str) {
    assert!(text.contains(part), "{part:?} is not in {text:?}");
}

#[track_caller]
fn assert_in_view(browser: &mut Browser, selectors: &[&str]) {
    for selector in selectors {
        assert!(browser.is_in_view(selector), "{selector} is not in view");
    }
}

fn names_stay_text_and_probabilities_are_those_worked_by_hand(browser: &mut Browser) {
    let data = [
        ("usual", &["log in", "<img src=x>"][..], 7),
        ("<b>new</b>", &["log in", "/* data */", "log in"], 2),
    ];
    browser.open(&page(&markup(0.8), &data));
    let boxes = browser.texts("#chart .cell text");
    for name in ["</script>", "<img src=x>", "a, b &amp;"] {
        assert!(boxes.iter().any(|text| text == name), "{name} is not among {boxes:?}");
    }
    assert_contains(&browser.text("#panels"), "Sequence <b>new</b>");
    assert_eq!(browser.texts("#panels .marked"), ["/* data */"], "a usual step is no surprise");

    browser.click("#chart [data-state='1']");
    assert_eq!(browser.texts("#state .odds"), ["<img src=x>55%", "log in40%", "</script>5%"]);
    assert_eq!(browser.texts("#state .entry"), ["60%log in", "40%log inlog in"]);

    // 0.8 × (0.5 × 0.1) × 0.9, the middle step by back-off.
    assert_contains(&trace(browser, "log in </script>"), "Probability 3.6%");
    let mut lit = browser.texts("#chart .cell.traced:not(.junction) text");
    lit.sort();
    assert_eq!(lit, ["</script>", "end", "log in", "start"]);
    for (text, expected) in [
        ("</script>, a, b &amp;", "Probability 0.1%"),
        ("[]", "Probability 10%"),
        ("log in, <!--<script>", "Impossible at step 2: <!--<script> cannot come here"),
        ("log in, log out", "Impossible at step 2: log out is not a symbol"),
        ("log in", "Probability 80% so far. It cannot end here"),
    ] {
        assert_contains(&trace(browser, text), expected);
    }
    browser.click("#panels section:last-child .entry");
    assert_contains(&browser.text("#trace"), "Probability 40%");
    assert_eq!(browser.texts("img, script").len(), 2);
}

fn a_surprising_step_is_marked_and_in_view(browser: &mut Browser) {
    let steps = Vec::from_iter((1..=39).map(|step| format!("step {step}")));
    let case = Vec::from_iter(steps.iter().map(String::as_str).chain(["detour", "give up"]));
    browser.open(&page(&long_process(1e-5), &[("case 7", &case, 1)]));
    assert!(!browser.text("#chart").contains("detour"));
    for size in [[1440, 900], [420, 800], [1280, 800]] {
        browser.resize(size);
        assert!(12.0 * view(browser)[0] >= 11.0, "the smallest text has 11 pixels");
        assert_in_view(browser, &[".start"]);
    }
    for size in [[420, 800], [1280, 800]] {
        browser.resize(size);
        browser.click("#zoom-fit");
        browser.click("#panels .entry");
        assert_eq!(browser.text(".caption"), "Sequence case 7, step 40 of 41");
        assert_eq!(browser.text(".cell.odd text"), "detour");
        assert_eq!(browser.text(".steps [aria-current]"), "40detour0.001%");
        assert_in_view(browser, &[".caption", ".cell.odd", ".callout", ".steps .marked"]);
        assert!(12.0 * view(browser)[0] >= 11.0);
    }
    trace(browser, &[&case[..11], &["step 30"], &case[12..]].concat().join(", "));
    assert_eq!(browser.text(".callout"), "Step 12 step 30 impossible");
    assert_eq!(browser.texts(".cell.traced:not(.junction)").len(), 1 + 11);
    assert_in_view(browser, &[".callout", ".steps .marked"]);
}

fn a_step_deep_in_a_very_long_sequence_is_shown_too(browser: &mut Browser) {
    let model = automaton(&[
        (0.0, &[("boot", 1, 1.0)]),
        (0.002, &[("tick", 1, 0.99799), ("fault", 1, 0.00001)]),
    ]);
    let case = [&["boot"][..], &["tick"; 5000], &["fault"], &["tick"; 5000]].concat();
    browser.open(&page(&model, &[("long", &case, 1)]));
    browser.click("#panels .entry");
    assert_eq!(browser.text(".callout"), "Step 5,002 fault 0.001%");
    assert_in_view(browser, &[".cell.odd", ".callout", ".steps .marked"]);

    // The lengths go past a thousand.
    let gaps = browser.evaluate(
        "[...document.querySelectorAll('.axis span')].filter(e => e.textContent)
            .map(e => { const r = new Range(); r.selectNodeContents(e); return r.getBoundingClientRect() })
            .flatMap((r, i, all) => i ? [r.left - all[i - 1].right] : [])",
    );
    let gaps: Vec<f64> = serde_json::from_value(gaps).unwrap();
    assert_contains(&browser.text(".axis"), "2,000");
    assert!(gaps.len() > 2 && gaps.iter().all(|&gap| gap > 4.0), "{gaps:?}");
}

fn a_path_stops_where_it_departs_and_not_while_it_is_being_typed(browser: &mut Browser) {
    browser.open(&page(&orders(), &[("normal", &["Receive order", "Cancel order"], 1)]));
    assert_eq!(browser.texts(".marked"), [""; 0]);
    for (text, lit) in [
        ("Receive order, Cancel order, Foo", &["start", "Receive order", "Cancel order"][..]),
        ("Receive order, Cancel order", &["start", "Receive order", "Cancel order", "end"]),
    ] {
        trace(browser, text);
        assert_eq!(browser.texts(".cell:is(.traced, .odd) text"), lit);
    }
    for text in ["Receive order, c", "Receive order Charge c", r#"["Receive order", "Ch"#] {
        let traced = trace(browser, text);
        assert!(
            traced.starts_with("Finish it as Charge card") && !traced.contains("Impossible"),
            "{traced}"
        );
    }
    browser.press("Enter");
    assert_contains(&browser.text("#trace"), "Probability 54%");
    assert_eq!(browser.evaluate("document.activeElement.value"), "Receive order, Charge card, ");
    assert_contains(&trace(browser, "Receive order, Ch, Cancel order"), "Impossible at step 2");
}

fn both_pictures_of_a_difference_read_from_a_to_b(browser: &mut Browser) {
    browser.open(&comparison(&markup(0.8), &markup(0.5)));
    assert_eq!(browser.evaluate("document.title"), "jan/model.json and feb/model.json");
    browser.click(".start");
    for side in ["#sides :first-child", "#sides :last-child"] {
        browser.click(side);
        assert_contains(&browser.text("#chart .label"), "80% → 50%");
        assert_eq!(
            browser.texts("#state .odds"),
            ["AB", "log in80%50%", "</script>10%40%", "end10%10%"]
        );
    }
    assert_contains(&browser.text("#panels .entry"), "</script>10%40%");
    let traced = trace(browser, "</script>");
    assert_contains(&traced, "A: Probability 9%");
    assert_contains(&traced, "B: Probability 36%");
}

fn a_difference_is_drawn_and_in_view_with_the_figures_of_the_side_bar(browser: &mut Browser) {
    browser.open(&comparison(&long_process(1e-5), &long_process(0.25)));
    assert!(!browser.text("#chart").contains("detour"));
    browser.click("#panels .entry");
    assert_contains(&browser.text("#panels .entry"), "detour0.001%25%");
    for side in ["#sides :first-child", "#sides :last-child"] {
        browser.click(side);
        assert_eq!(
            [browser.text(".cell.up text"), browser.text(".cell.down text")],
            ["detour", "step 40"]
        );
        assert_eq!(
            browser.texts(".callout .change"),
            ["detour0.001% → 25%", "step 40>99.9% → 75%"]
        );
        assert_in_view(browser, &[".cell.up", ".cell.down", ".callout"]);
    }
    browser.click("#clear");
    browser.drag("#detail", [200.0, 0.0]);
    let arrows = browser.texts(".arrow").len();
    browser.click("#sides :first-child");
    assert!(browser.texts(".arrow").len().abs_diff(arrows) < arrows / 10, "the detail is kept");
}

fn the_keyboard_reaches_everything_and_keeps_its_focus(browser: &mut Browser) {
    browser.open(&page(&orders(), &[]));
    let is_reached = (0..20).any(|_| {
        browser.press("Tab");
        browser.has_focus(".cell[data-state='1']")
    });
    assert!(is_reached);
    for key in ["Enter", "Tab", "Tab"] {
        browser.press(key);
    }
    assert_eq!(browser.text("#state :focus"), "Charge card54%");
    browser.press("Enter");
    assert_contains(&browser.text("#state h2"), "State 2");
    assert!(browser.has_focus("#state, #state *"));
    browser.press("Escape");
    assert!(browser.has_focus(".cell[data-state='1']") && browser.text("#state").is_empty());

    browser.click("#clear");
    for key in ["Tab", "Enter", "Enter"] {
        browser.press(key);
        assert!(browser.has_focus("#trace, #trace *"));
    }
    assert_contains(&browser.text("#trace"), "Probability 54%");
    browser.click(".steps button");
    browser.press("ArrowDown");
    assert_eq!(browser.text(".steps :focus"), "2Charge card54%");
    assert_eq!(browser.text(".cell.picked text"), "Charge card");
}

fn pan_and_zoom_are_kept(browser: &mut Browser) {
    browser.open(&page(&orders(), &[]));
    let [scale, x, y] = view(browser);
    browser.drag(".start", [30.0, 40.0]);
    assert_eq!(view(browser), [scale, x + 30.0, y + 40.0]);
    assert_eq!(browser.text("#state"), "", "a drag is not a click");
    browser.click("#zoom-out");
    let moved = view(browser);
    assert!(moved[0] < scale);
    let is_near = |a: [f64; 3], b: [f64; 3]| a[0] == b[0] && (a[1] - b[1]).hypot(a[2] - b[2]) < 2.0;
    for size in [[1000, 700], [420, 800]] {
        browser.resize(size);
        assert!(is_near(view(browser), moved));
    }
    browser.click(".start");
    browser.settle();
    assert!(is_near(view(browser), moved));
    assert_in_view(browser, &[".start", "#state h2"]);

    browser.evaluate("addEventListener('keydown', e => window.scrolls = !e.defaultPrevented)");
    browser.press("ArrowDown");
    assert!(is_near(view(browser), [moved[0], moved[1], moved[2] - 60.0]));
    assert_eq!(browser.evaluate("scrolls"), false);

    let (start, before) = (browser.locate(".start"), view(browser));
    browser.pinch(start, [100.0, 200.0]);
    let after = view(browser);
    assert!((after[0] / before[0] - 2.0).abs() < 0.01, "{before:?} {after:?}");
    assert!(is_near([before[0], after[1], after[2]], before), "what is between the fingers stays");
}

fn a_large_model_has_more_detail_and_a_probability_for_every_sequence(browser: &mut Browser) {
    let model = random(20_000);
    browser.open(&page(&model, &[]));
    let opening = browser.texts(".arrow").len();
    assert_contains(&browser.text("#coverage"), "of 20,000 states");
    browser.drag("#detail", [200.0, 0.0]);
    assert!(browser.texts(".arrow").len() > 2 * opening);
    browser.drag("#detail", [-100.0, 0.0]);
    assert!(browser.texts(".arrow").len() < opening);

    let sample = Sampler::new(&model).sample(200, &mut seeded_rng(0)).unwrap();
    let long = sample.iter().map(|entry| entry.0).max_by_key(|symbols| symbols.len()).unwrap();
    let typed = String::from_iter(long.iter().map(|&symbol| model.alphabet().name(symbol)));
    let traced = trace(browser, &typed);
    let bits = traced.split_once("included: ").unwrap().1.split_once(' ').unwrap().0;
    let expected = -Scorer::new(&model).log_prob(long) / std::f64::consts::LN_2;
    assert!((bits.parse::<f64>().unwrap() / expected - 1.0).abs() < 0.005, "{bits} for {expected}");
}

fn many_equal_choices_can_be_opened_and_are_no_surprise(browser: &mut Browser) {
    let names = Vec::from_iter((0..250).map(|number| {
        format!("Look up the price of the product {number} in the spring catalogue")
    }));
    let edges = Vec::from_iter(names.iter().map(|name| (&**name, 1, 0.004)));
    browser.open(&page(&automaton(&[(0.0, &edges), (1.0, &[])]), &[("any", &[&names[7]], 1)]));
    browser.click(".start");
    browser.click("#state .more");
    browser.click("#state .more");
    let shown = std::collections::BTreeSet::from_iter(browser.texts("#state .odds .chip"));
    assert_eq!(shown.len(), names.len());
    assert_contains(&trace(browser, &names[7]), "Probability 0.4%");
    assert_eq!(browser.texts(".marked"), [""; 0]);
}

fn boxes_can_be_coloured_by_waiting_time(browser: &mut Browser) {
    let model = orders();
    let waits = |_, symbol| match model.alphabet().name(symbol) {
        "Charge card" => Some(90.0),
        "Check credit" => Some(273_600.0),
        _ => None,
    };
    let options = PageOptions { waits: Some(&waits), ..PageOptions::default() };
    browser.open(&model_page("a.json".as_ref(), &model, &options).unwrap());
    browser.click("#colour");
    // The scale takes room from the chart, which moves in the next frame.
    browser.settle();
    let mut colour = |selector: &str, property: &str| {
        browser
            .evaluate(&format!("getComputedStyle(document.querySelector({selector:?})).{property}"))
    };
    let [unknown, short, long] = ["1:1", "1:2", "1:3"]
        .map(|key| colour(&format!(".symbol[data-steps='{key}'] rect"), "fill"));
    assert_eq!(short, colour("#scale span", "backgroundColor"));
    assert_eq!(long, colour("#scale span:last-child", "backgroundColor"));
    assert!(unknown != short && unknown != long && short != long);
    browser.click(".cell[data-state='1']");
    assert_contains(&browser.text("#state"), "Check credit after 3 d 4 h");
}

fn findings_are_on_the_chart_and_on_a_timeline(browser: &mut Browser) {
    let model = long_process(1e-5);
    let finding = |state, name, waits: &[f64]| Finding {
        sides: vec!["<i>before</i>".into(), "after".into()],
        p_value: 1e-9,
        places: vec![Place {
            state: StateId::new(state),
            symbol: model.alphabet().id(name),
            text: format!("then {name}"),
            seen: vec![[1, 100], [30, 200]],
            waits: waits.to_vec(),
            p_value: 0.002,
            examples: vec!["case 7".into()],
        }],
    };
    let findings = [finding(39, "detour", &[]), finding(4, "step 5", &[273_600.0, 90.0])];
    let change = |index: usize, position, range| Change {
        position,
        range,
        label: format!("day {position}"),
        finding: findings[index].clone(),
    };
    let close = [change(0, 251, [251, 251]), change(1, 252, [252, 252])];
    browser.open(&drift_page("log.csv", &model, 1000, &close));
    browser.click(".track button:last-of-type");
    browser.click(".track button");
    assert_eq!(browser.text(".ends b"), "day 251");

    let changes = [change(0, 251, [251, 251]), change(1, 751, [700, 800])];
    browser.open(&drift_page("log.csv", &model, 1000, &changes));
    assert_eq!(browser.text(".cell.up text"), "detour");
    assert_in_view(browser, &[".cell.up", ".track button"]);
    browser.click("#panels .entry");
    assert_eq!(browser.text(".callout"), "detour1% → 15%");
    assert_contains(
        &browser.text("#trace"),
        "<i>before</i>: 1 of 1001%after: 30 of 20015%For example: case 7",
    );

    let [first, middle, second] =
        [".track button", ".track", ".track button:last-child"].map(|part| browser.locate(part)[0]);
    assert!(first < middle && (first + second - 2.0 * middle).abs() < 2.0);
    browser.click(".track button:last-child");
    assert_contains(&browser.text("#panels h2"), "Change 2, over cases 700 to 800");
    assert_eq!(browser.text(".cell:is(.up, .down) text"), "step 5");
    browser.click("#panels .entry");
    assert_eq!(browser.text(".callout"), "step 53 d 4 h → 1 min 30 s");
    assert_in_view(browser, &[".cell.down", ".callout"]);

    browser.open(&groups_page("log.csv", &orders(), &[]));
    assert_contains(&browser.text("#panels"), "No difference was found");
}

fn errors_and_requests_do_not_go_unnoticed(browser: &mut Browser) {
    // Its own policy blocks a page's requests, and that too must be noticed.
    browser.open(&page(&orders(), &[]));
    browser
        .evaluate("fetch('blocked.txt').catch(() => new Promise(done => setTimeout(done, 100)))");
    assert_contains(&browser.complaints().concat(), "blocked.txt");

    browser.open("<img src=wanted.png><script>console.error('logged'); throw 'thrown'</script>");
    let complaints = browser.complaints();
    for parts in
        [["requestWillBeSent", "wanted.png"], ["console", "logged"], ["exception", "thrown"]]
    {
        let is_it = |complaint: &String| parts.iter().all(|part| complaint.contains(part));
        assert!(complaints.iter().any(is_it), "{parts:?} is not among {complaints:?}");
    }
}
