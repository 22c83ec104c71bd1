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
    --disable-background-networking --disable-component-update --window-size=1400,900 \
    --remote-debugging-pipe "$@" 3<&0 4>&1 </dev/null >/dev/null
"#;

pub(crate) struct Browser {
    process: Child,
    messages: Receiver<Value>,
    session: Option<Value>,
    calls: u64,
    events: Vec<Value>,
    _profile: tempfile::TempDir,
}

impl Browser {
    /// Loads `page`, and records from before its first byte what it logs and requests.
    pub(crate) fn open(page: &str) -> Self {
        let profile = tempfile::tempdir().unwrap();
        let path = profile.path().join("page.html");
        std::fs::write(&path, page).unwrap();
        let mut process = Command::new("sh")
            .args(["-c", LAUNCH, "sh", &format!("--user-data-dir={}", profile.path().display())])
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
            Self { process, messages, session: None, calls: 0, events: vec![], _profile: profile };
        let target =
            &browser.call("Target.createTarget", json!({"url": "about:blank"}))["targetId"];
        let attached =
            browser.call("Target.attachToTarget", json!({"targetId": target, "flatten": true}));
        browser.session = Some(attached["sessionId"].clone());
        for domain in ["Page", "Runtime", "Log", "Network"] {
            browser.call(&format!("{domain}.enable"), json!({}));
        }
        browser.call("Page.setLifecycleEventsEnabled", json!({"enabled": true}));
        let url = format!("file://{}", path.display());
        let loader = &browser.call("Page.navigate", json!({"url": url}))["loaderId"];
        let is_load =
            |e: &Value| e["params"]["name"] == "load" && e["params"]["loaderId"] == *loader;
        while !browser.events.iter().any(is_load) {
            let event = browser.receive();
            browser.events.push(event);
        }
        browser.events.retain(|event| event["params"]["type"] != "Document");
        browser.evaluate("new Promise(done => requestAnimationFrame(() => setTimeout(done)))");
        browser
    }

    /// Whatever the page has logged, thrown or requested.
    pub(crate) fn complaints(&mut self) -> Vec<String> {
        self.evaluate("new Promise(done => setTimeout(done, 100))");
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
