//! Drives Chromium through `chromedriver`, which must be on the `PATH`.

use std::io::{BufRead, BufReader};
use std::process::{Child, Command, Stdio};
use std::thread;
use std::time::{Duration, Instant};

use serde_json::{Value, json};

const PATIENCE: Duration = Duration::from_secs(30);

pub struct Browser {
    driver: Child,
    session: String,
}

impl Browser {
    pub fn open(address: &str) -> Self {
        let mut driver = Command::new("chromedriver")
            .arg("--port=0")
            .stdout(Stdio::piped())
            .spawn()
            .expect("chromedriver is installed");
        let mut lines =
            BufReader::new(driver.stdout.as_mut().unwrap()).lines().map_while(Result::ok);
        let port = lines
            .find_map(|line| Some(line.split_once("successfully on port ")?.1.replace('.', "")));
        let mut browser =
            Self { driver, session: format!("http://127.0.0.1:{}/session", port.unwrap()) };

        let mut flags = vec![
            "--headless",
            "--disable-gpu",
            "--disable-quic",
            "--window-size=1440,900",
            "--disable-background-networking",
            "--disable-component-update",
        ];
        // Chromium does not start as root with its sandbox.
        if Command::new("id").arg("-u").output().is_ok_and(|id| id.stdout == b"0\n") {
            flags.push("--no-sandbox");
        }
        let options = json!({ "capabilities": { "alwaysMatch": { "goog:chromeOptions": { "args": flags } } } });
        let session = browser.post("", options).unwrap();
        browser.session += &format!("/{}", session["sessionId"].as_str().unwrap());
        browser.post("/url", json!({ "url": address })).unwrap();
        browser
    }

    /// Waits until the elements that a selector finds have these texts.
    #[track_caller]
    pub fn expect(&self, selector: &str, texts: &[&str]) {
        self.expect_value(
            &format!(
                "[...document.querySelectorAll({selector:?})].map(found => found.textContent)"
            ),
            json!(texts),
        );
    }

    /// Waits until a JavaScript expression has this value.
    #[track_caller]
    pub fn expect_value(&self, expression: &str, expected: Value) {
        let _ = retry(|| self.evaluate(expression).ok().filter(|value| *value == expected));
        assert_eq!(self.evaluate(expression).unwrap(), expected, "{expression}");
    }

    /// Clicks the first element that a selector finds and that holds this text, with the mouse.
    #[track_caller]
    pub fn click(&self, selector: &str, text: &str) {
        let clicked = retry(|| {
            let element = self.find(selector, text)?;
            let id = element.as_object()?.values().next()?.as_str()?;
            self.post(&format!("/element/{id}/click"), json!({})).ok()
        });
        assert!(clicked.is_some(), "cannot click {selector} with {text:?}");
    }

    /// Drags from the middle of an element, so many pixels to the right.
    pub fn drag(&self, selector: &str, pixels: i32) {
        let actions = json!([
            { "type": "pointerMove", "origin": self.find(selector, "").unwrap(), "x": 0, "y": 0 },
            { "type": "pointerDown", "button": 0 },
            { "type": "pointerMove", "origin": "pointer", "x": pixels, "y": 0 },
            { "type": "pointerUp", "button": 0 },
        ]);
        self.post(
            "/actions",
            json!({ "actions": [{ "type": "pointer", "id": "mouse", "actions": actions }] }),
        )
        .unwrap();
    }

    pub fn evaluate(&self, expression: &str) -> anyhow::Result<Value> {
        self.post("/execute/sync", json!({ "script": format!("return {expression}"), "args": [] }))
    }

    fn find(&self, selector: &str, text: &str) -> Option<Value> {
        let search = format!(
            "[...document.querySelectorAll({selector:?})].find(found => found.textContent.includes({text:?}))"
        );
        self.evaluate(&search).ok().filter(Value::is_object)
    }

    fn post(&self, path: &str, body: Value) -> anyhow::Result<Value> {
        let response = ureq::post(format!("{}{path}", self.session)).send(body.to_string())?;
        Ok(serde_json::from_reader::<_, Value>(response.into_body().into_reader())?["value"].take())
    }
}

impl Drop for Browser {
    fn drop(&mut self) {
        let _ = ureq::delete(&self.session).call();
        let _ = self.driver.kill().and(self.driver.wait());
    }
}

fn retry<T>(mut attempt: impl FnMut() -> Option<T>) -> Option<T> {
    let start = Instant::now();
    loop {
        match attempt() {
            None if start.elapsed() < PATIENCE => thread::sleep(Duration::from_millis(50)),
            result => return result,
        }
    }
}
