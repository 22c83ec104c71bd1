//! Headless Chromium, driven through its DevTools protocol over a pair of pipes.

use std::io::{BufRead, BufReader, Write};
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{Receiver, channel};
use std::time::Duration;

use serde_json::{Value, json};

/// Only a hung browser takes this long.
const PATIENCE: Duration = Duration::from_secs(120);

/// Chromium reads commands from descriptor 3 and answers on 4. As root it cannot use its sandbox.
const LAUNCH: &str = r#"
[ "$(id -u)" = 0 ] && set -- --no-sandbox "$@"
exec chromium --headless --disable-gpu --disable-quic --no-first-run --disable-sync \
    --disable-background-networking --disable-component-update \
    --remote-debugging-pipe "$@" 3<&0 4>&1 </dev/null >/dev/null
"#;

pub(crate) struct Browser {
    process: Child,
    messages: Receiver<Value>,
    session: Option<Value>,
    calls: u64,
    events: Vec<Value>,
    folder: tempfile::TempDir,
}

impl Browser {
    pub(crate) fn launch() -> Self {
        let folder = tempfile::tempdir().unwrap();
        let mut process = Command::new("sh")
            .args(["-c", LAUNCH, "sh", &format!("--user-data-dir={}", folder.path().display())])
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::null())
            .spawn()
            .unwrap();
        let (answers, (sender, messages)) = (process.stdout.take().unwrap(), channel());
        std::thread::spawn(move || {
            let mut texts = BufReader::new(answers).split(0).map_while(Result::ok);
            texts.try_for_each(|text| sender.send(serde_json::from_slice(&text).unwrap()))
        });
        let mut browser =
            Self { process, messages, session: None, calls: 0, events: vec![], folder };
        let target =
            &browser.call("Target.createTarget", json!({"url": "about:blank"}))["targetId"];
        let attached =
            browser.call("Target.attachToTarget", json!({"targetId": target, "flatten": true}));
        browser.session = Some(attached["sessionId"].clone());
        for domain in ["Page", "Runtime", "Log", "Network"] {
            browser.call(&format!("{domain}.enable"), json!({}));
        }
        browser.call("Page.setLifecycleEventsEnabled", json!({"enabled": true}));
        browser
    }

    /// Loads `page` at 1280 by 800, and records from before its first byte what it logs and requests.
    pub(crate) fn open(&mut self, page: &str) {
        let path = self.folder.path().join("page.html");
        std::fs::write(&path, page).unwrap();
        self.resize([1280, 800]);
        self.events.clear();
        let url = format!("file://{}", path.display());
        let loader = &self.call("Page.navigate", json!({"url": url}))["loaderId"];
        let is_load =
            |e: &Value| e["params"]["name"] == "load" && e["params"]["loaderId"] == *loader;
        while !self.events.iter().any(is_load) {
            let event = self.receive();
            self.events.push(event);
        }
        self.events.retain(|event| event["params"]["type"] != "Document");
        let is_thrown = |event: &Value| event["method"] == "Runtime.exceptionThrown";
        while self.evaluate("document.body.ariaBusy") == "true" {
            assert_eq!(self.events.iter().find(|event| is_thrown(event)), None);
            self.settle();
        }
        self.settle();
    }

    pub(crate) fn resize(&mut self, [width, height]: [u32; 2]) {
        let size =
            json!({"width": width, "height": height, "deviceScaleFactor": 1, "mobile": false});
        self.call("Emulation.setDeviceMetricsOverride", size);
        self.settle();
    }

    /// Waits for the next frame.
    pub(crate) fn settle(&mut self) {
        self.evaluate("new Promise(done => requestAnimationFrame(() => setTimeout(done)))");
    }

    /// Whatever the page has logged, thrown or requested.
    pub(crate) fn complaints(&mut self) -> Vec<String> {
        self.settle();
        let is_complaint = |event: &&Value| match event["method"].as_str().unwrap_or_default() {
            "Network.requestWillBeSent" => event["params"]["request"]["url"] != "data:,",
            "Runtime.consoleAPICalled" | "Runtime.exceptionThrown" | "Log.entryAdded" => true,
            method => method == "Network.webSocketCreated",
        };
        self.events.iter().filter(is_complaint).map(Value::to_string).collect()
    }

    pub(crate) fn evaluate(&mut self, script: &str) -> Value {
        let request = json!({"expression": script, "returnByValue": true, "awaitPromise": true});
        let answer = self.call("Runtime.evaluate", request);
        assert!(answer["exceptionDetails"].is_null(), "{script}: {answer}");
        answer["result"]["value"].clone()
    }

    /// The text of each element that matches.
    pub(crate) fn texts(&mut self, selector: &str) -> Vec<String> {
        let all = format!("[...document.querySelectorAll({})]", json!(selector));
        serde_json::from_value(self.evaluate(&format!("{all}.map(e => e.textContent)"))).unwrap()
    }

    pub(crate) fn text(&mut self, selector: &str) -> String {
        self.texts(selector).join("\n")
    }

    /// The middle of the first match, in the window.
    pub(crate) fn locate(&mut self, selector: &str) -> [f64; 2] {
        let script = format!(
            "{{ const e = document.querySelector({});
                e.closest('aside') && e.scrollIntoView({{block: 'nearest'}});
                const r = e.getBoundingClientRect(); [r.x + r.width / 2, r.y + r.height / 2] }}",
            json!(selector)
        );
        serde_json::from_value(self.evaluate(&script)).unwrap()
    }

    /// Whether there is a match, and the window and whatever scrolls around each show all of it.
    pub(crate) fn is_in_view(&mut self, selector: &str) -> bool {
        let script = format!(
            "new Promise(done => {{
                const all = document.querySelectorAll({});
                const report = entries => done(entries.every(entry => entry.intersectionRatio > 0.98));
                const observer = new IntersectionObserver(report);
                all.length ? all.forEach(e => observer.observe(e)) : done(false) }})",
            json!(selector)
        );
        self.evaluate(&script) == true
    }

    /// Whether the element with the keyboard's focus matches.
    pub(crate) fn has_focus(&mut self, selector: &str) -> bool {
        self.evaluate(&format!("document.activeElement.matches({})", json!(selector))) == true
    }

    pub(crate) fn click(&mut self, selector: &str) {
        self.drag(selector, [0.0; 2]);
    }

    /// Presses the mouse on the first match, and lets go after moving it.
    pub(crate) fn drag(&mut self, selector: &str, [right, down]: [f64; 2]) {
        let [x, y] = self.locate(selector);
        for (kind, part) in [("mousePressed", 0.0), ("mouseMoved", 1.0), ("mouseReleased", 1.0)] {
            let event = json!({
                "type": kind, "x": x + part * right, "y": y + part * down,
                "button": "left", "buttons": u8::from(kind != "mouseReleased"), "clickCount": 1,
            });
            self.call("Input.dispatchMouseEvent", event);
        }
    }

    /// Moves two fingers on either side of a point from one distance apart to another.
    pub(crate) fn pinch(&mut self, [x, y]: [f64; 2], [from, to]: [f64; 2]) {
        let fingers = |gap: f64| json!([{"id": 0, "x": x - gap / 2.0, "y": y}, {"id": 1, "x": x + gap / 2.0, "y": y}]);
        for (kind, points) in
            [("touchStart", fingers(from)), ("touchMove", fingers(to)), ("touchEnd", json!([]))]
        {
            self.call("Input.dispatchTouchEvent", json!({"type": kind, "touchPoints": points}));
        }
        self.settle();
    }

    pub(crate) fn press(&mut self, key: &str) {
        let (code, text) = match key {
            "Tab" => (9, ""),
            "Enter" => (13, "\r"),
            "Escape" => (27, ""),
            "ArrowDown" => (40, ""),
            _ => panic!("{key} is not in this table"),
        };
        for (kind, text) in [("keyDown", text), ("keyUp", "")] {
            let event =
                json!({"type": kind, "key": key, "windowsVirtualKeyCode": code, "text": text});
            self.call("Input.dispatchKeyEvent", event);
        }
    }

    /// Types into whatever has the focus.
    pub(crate) fn type_text(&mut self, text: &str) {
        self.call("Input.insertText", json!({"text": text}));
    }

    fn call(&mut self, method: &str, params: Value) -> Value {
        self.calls += 1;
        let mut request = json!({"id": self.calls, "method": method, "params": params});
        if let Some(session) = &self.session {
            request["sessionId"] = session.clone();
        }
        write!(self.process.stdin.as_ref().unwrap(), "{request}\0").expect("chromium is on PATH");
        loop {
            let message = self.receive();
            if message["id"] == self.calls {
                assert!(message["error"].is_null(), "{method}: {message}");
                return message["result"].clone();
            }
            self.events.push(message);
        }
    }

    fn receive(&self) -> Value {
        self.messages.recv_timeout(PATIENCE).expect("chromium is on PATH and answers")
    }
}

impl Drop for Browser {
    fn drop(&mut self) {
        // Chromium quits when its pipe closes, and the last of its processes closes the other.
        drop(self.process.stdin.take());
        while self.messages.recv_timeout(PATIENCE).is_ok() {}
        let _ = self.process.kill();
        let _ = self.process.wait();
    }
}
