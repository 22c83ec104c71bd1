//! The pages as a reader uses them.

use pdfa_core::{Sampler, seeded_rng};

use crate::browser::Browser;
use crate::samples::{comparison, markup, page, random};

fn trace(browser: &mut Browser, text: &str) -> String {
    browser.click("#clear");
    browser.click("#sequence");
    browser.type_text(text);
    browser.text("#trace")
}

#[track_caller]
fn assert_contains(text: &str, part: &str) {
    assert!(text.contains(part), "{part:?} is not in {text:?}");
}

#[test]
#[ignore = "needs Chromium"]
fn a_reader_clicks_a_state_and_traces_sequences_whose_names_stay_text() {
    let data = [
        ("usual", &["log in", "<img src=x>"][..], 7),
        ("<b>odd</b>", &["log in", "</script>"], 1),
        ("new", &["log in", "/* data */", "log in"], 2),
    ];
    let mut browser = Browser::open(&page(&markup(0.8), &data));
    let boxes = browser.texts("#chart .cell text");
    for name in ["</script>", "<img src=x>", "a, b &amp;"] {
        assert!(boxes.iter().any(|text| text == name), "{name} is not among {boxes:?}");
    }
    assert_contains(&browser.text("#panels"), "Sequence <b>odd</b>");
    assert_eq!(browser.texts("#panels .marked"), ["/* data */", "</script>", "<img src=x>"]);

    browser.click("#chart [data-state='1']");
    assert_eq!(browser.texts("#state .odds"), ["<img src=x>55%", "log in40%", "</script>5%"]);
    assert_eq!(browser.texts("#state .entry"), ["60%log in", "40%log inlog in"]);

    // 0.8 × (0.5 × 0.1) × 0.9, the middle step by back-off.
    assert_contains(&trace(&mut browser, "log in </script>"), "Probability 3.6%");
    let mut lit = browser.texts("#chart .cell.traced text");
    lit.retain(|text| !text.is_empty());
    lit.sort();
    assert_eq!(lit, ["</script>", "end", "log in"]);
    for (text, expected) in [
        ("</script>, a, b &amp;", "Probability 0.1%"),
        ("[]", "Probability 10%"),
        ("log in, <!--<script>", "Impossible at step 2: <!--<script> cannot come here"),
        ("log in, log out", "Impossible at step 2: log out is not a symbol"),
        ("log in", "Impossible at step 2: end cannot come here"),
    ] {
        assert_contains(&trace(&mut browser, text), expected);
    }
    browser.click("#panels button.entry");
    assert_contains(&browser.text("#trace"), "Probability 40%");
    assert_eq!(browser.texts("img, script").len(), 2);
    assert_eq!(browser.complaints(), [""; 0]);
}

#[test]
#[ignore = "needs Chromium"]
fn a_reader_moves_the_slider_pans_and_zooms_on_a_large_model() {
    let model = random(20_000);
    let mut browser = Browser::open(&page(&model, &[]));
    let opening = browser.texts(".arrow").len();
    assert_contains(&browser.text("#coverage"), "of 20,000 states");
    browser.drag("#detail", [200.0, 0.0]);
    assert!(browser.texts(".arrow").len() > 2 * opening);
    browser.drag("#detail", [-100.0, 0.0]);
    assert!(browser.texts(".arrow").len() < opening);

    let [x, y] = browser.locate(".start");
    browser.drag(".start", [30.0, 40.0]);
    let moved = browser.locate(".start");
    assert!((moved[0] - x - 30.0).abs() < 1.0 && (moved[1] - y - 40.0).abs() < 1.0);
    assert_eq!(browser.text("#state"), "", "a drag is not a click");
    browser.click("#zoom-in");
    assert!(browser.locate(".start")[1] < moved[1]);

    let sample = Sampler::new(&model).sample(200, &mut seeded_rng(0)).unwrap();
    let long = sample.iter().map(|entry| entry.0).max_by_key(|symbols| symbols.len()).unwrap();
    let long = &String::from_iter(long.iter().map(|&symbol| model.alphabet().name(symbol)));
    assert_contains(
        &trace(&mut browser, long),
        "leaves the part of the model that this page holds",
    );
    assert_eq!(browser.complaints(), [""; 0]);
}

#[test]
#[ignore = "needs Chromium"]
fn both_pictures_of_a_difference_read_from_a_to_b() {
    let mut browser = Browser::open(&comparison(&markup(0.8), &markup(0.5)));
    for side in ["#sides :first-child", "#sides :last-child"] {
        browser.click(side);
        assert_contains(&browser.text("#chart .label"), "80% → 50%");
    }
    assert_contains(&browser.text("#panels .entry"), "</script>10%40%");
    let traced = trace(&mut browser, "</script>");
    assert_contains(&traced, "A: Probability 9%");
    assert_contains(&traced, "B: Probability 36%");
    assert_eq!(browser.complaints(), [""; 0]);
}

#[test]
#[ignore = "needs Chromium"]
fn errors_and_requests_do_not_go_unnoticed() {
    // Its own policy blocks a page's requests, and that too must be noticed.
    let mut browser = Browser::open(&page(&markup(0.8), &[]));
    browser.evaluate("fetch('blocked.txt').catch(() => 0)");
    assert_contains(&browser.complaints().concat(), "blocked.txt");

    let page = "<img src=wanted.png><script>console.error('logged'); throw 'thrown'</script>";
    let complaints = Browser::open(page).complaints();
    for parts in
        [["requestWillBeSent", "wanted.png"], ["console", "logged"], ["exception", "thrown"]]
    {
        let is_it = |complaint: &String| parts.iter().all(|part| complaint.contains(part));
        assert!(complaints.iter().any(is_it), "{parts:?} is not among {complaints:?}");
    }
}
