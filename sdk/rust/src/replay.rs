//! Answers requests from the journal, and then from the supervisor.

use crate::protocol::{Journal, Request, Requirement, Response, Terminal};
use crate::{fail, sha256, values::parse};
use serde_json::{json, Value};
use std::io::{self, Write};
use std::{env, fs, process};

pub struct Replay {
    /// Its entries are those not yet used.
    journal: Journal,
    /// That of the next request.
    sequence: usize,
    requirements: Vec<Requirement>,
    /// Marks our lines on stdout, when the supervisor streams.
    token: Option<String>,
}

impl Replay {
    pub fn open() -> Self {
        let Some(path) = env::var_os("YIELD_JOURNAL") else {
            fail("this program is a skill; start it with: trueup skill run <its folder>")
        };
        let text = fs::read_to_string(&path)
            .unwrap_or_else(|error| fail(format!("cannot read the journal {}: {error}", path.to_string_lossy())));
        let token = env::var("TRUEUP_STREAM").ok().filter(|token| !token.is_empty());
        Self { journal: parse("the journal", &text), sequence: 1, requirements: Vec::new(), token }
    }

    /// The request that the log has at this point, answered or not.
    pub fn next_logged(&self) -> Option<&Request> {
        self.journal.entries.front().map(|entry| &entry.request).or(self.journal.pending.as_ref())
    }

    pub fn result_of(&mut self, request: &Request) -> Value {
        let response = match self.journal.entries.pop_front() {
            Some(entry) if entry.request.matches(request) => entry.response,
            Some(entry) => {
                self.diverge(&entry.request, Some(request), "the program made another request than the one in the log")
            }
            None => self.wait_for(request),
        };
        if response.status != "completed" {
            fail(format!("the response to {:?} has the status {:?}, so it has no result", request.id, response.status));
        }
        self.sequence += 1;
        response.result
    }

    pub fn record(&mut self, requirement: Requirement) {
        self.requirements.push(requirement);
    }

    pub fn finish(&self, terminal: &Terminal) -> ! {
        if let Some(unused) = self.journal.entries.front() {
            self.diverge(&unused.request, None, "the program ended before a request that is in the log");
        }
        self.emit(json!({ "type": "terminal", "terminal": terminal }));
        process::exit(0)
    }

    fn wait_for(&mut self, request: &Request) -> Response {
        self.emit(json!({ "type": "request", "envelope": {
            "protocol": "yield.v1",
            "run_id": self.journal.run_id,
            "skill": self.journal.skill,
            "sequence": self.sequence,
            "request": request,
        } }));
        let mut line = String::new();
        if self.token.is_none() || io::stdin().read_line(&mut line).is_err() || !line.ends_with('\n') {
            process::exit(0);
        }
        let response: Response = parse("the supervisor's response", &line);
        if response.sequence != self.sequence || response.request_id != request.id {
            fail(format!(
                "got a response to {:?} ({}) while waiting for {:?} ({})",
                response.request_id, response.sequence, request.id, self.sequence
            ));
        }
        self.journal.pending = None;
        response
    }

    fn diverge(&self, expected: &Request, got: Option<&Request>, detail: &str) -> ! {
        let mut divergence = json!({
            "sequence": self.sequence,
            "expected_digest": expected.digest(),
            "got_digest": got.map_or_else(|| sha256::digest(""), Request::digest),
            "detail": detail,
        });
        // Yield's supervisor, which does not stream, refuses keys that it does not know.
        if self.token.is_some() {
            divergence["expected"] = json!(expected);
            if let Some(got) = got {
                divergence["got"] = json!(got);
            }
        }
        self.emit(json!({ "type": "diverged", "divergence": divergence }));
        process::exit(0)
    }

    fn emit(&self, mut output: Value) {
        if !self.requirements.is_empty() {
            output["requirements"] = json!(self.requirements);
        }
        let line = match &self.token {
            Some(token) => format!("\n{token}{output}\n"),
            None => format!("{output}\n"),
        };
        let mut stdout = io::stdout().lock();
        if let Err(error) = stdout.write_all(line.as_bytes()).and_then(|()| stdout.flush()) {
            fail(format!("cannot write to the supervisor: {error}"));
        }
    }
}
