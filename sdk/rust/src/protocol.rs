//! The yield.v1 messages, with trueup's extensions.

use crate::{sha256, values::canonical};
use serde::{Deserialize, Serialize};
use serde_json::Value;
use std::collections::VecDeque;

#[derive(Serialize, Deserialize)]
pub struct Request {
    pub id: String,
    pub kind: String,
    pub payload: Value,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub output_schema: Option<Value>,
}

#[derive(Deserialize)]
pub struct Response {
    pub sequence: usize,
    pub request_id: String,
    pub status: String,
    #[serde(default)]
    pub result: Value,
}

#[derive(Deserialize)]
pub struct Entry {
    pub request: Request,
    pub response: Response,
}

#[derive(Deserialize)]
pub struct Journal {
    pub run_id: String,
    pub skill: Value,
    pub entries: VecDeque<Entry>,
    pub pending: Option<Request>,
}

#[derive(Serialize)]
pub struct Requirement {
    pub claim: String,
    pub passed: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub evidence_digest: Option<String>,
}

#[derive(Serialize)]
#[serde(tag = "status", rename_all = "snake_case")]
pub enum Terminal<'a> {
    Completed { result: Value },
    Blocked { reason: &'a str },
    Refused { reason: &'a str },
    RequirementFailed { reason: &'a str },
}

impl Request {
    pub fn digest(&self) -> String {
        let (payload, schema) = self.body();
        let schema = schema.map(|schema| schema.to_string()).unwrap_or_default();
        sha256::digest(&format!("{}\0{}\0{payload}\0{schema}", self.kind, self.id))
    }

    pub fn is_marker(&self, id: &str) -> bool {
        self.kind == "observe" && self.id == id && self.payload["what"] == "version"
    }

    /// Ignores a version marker's `latest`, which grows with each edit to the skill.
    pub fn matches(&self, other: &Self) -> bool {
        let is_same_marker = self.is_marker(&other.id) && other.is_marker(&self.id);
        is_same_marker || (self.kind == other.kind && self.id == other.id && self.body() == other.body())
    }

    fn body(&self) -> (Value, Option<Value>) {
        (canonical(&self.payload), self.output_schema.as_ref().filter(|schema| !schema.is_null()).map(canonical))
    }
}
