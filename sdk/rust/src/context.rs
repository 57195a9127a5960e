use std::collections::HashMap;

use crate::protocol::{Request, Requirement, Terminal};
use crate::replay::Replay;
use crate::values::{decode, encode};
use crate::{sha256, Command, CommandResult, Error};
use serde::{de::DeserializeOwned, Serialize};
use serde_json::{json, Value};

/// A skill's only way to the world.
pub struct Context {
    replay: Replay,
    versions: HashMap<String, u32>,
}

impl Context {
    pub(crate) fn open() -> Self {
        Self { replay: Replay::open(), versions: HashMap::new() }
    }

    /// Asks the person a question. `options` are (value, label) pairs, and a label may be empty.
    /// If there are any, the answer is one of their values.
    pub fn ask_user(&mut self, id: &str, question: &str, options: &[(&str, &str)]) -> String {
        let mut payload = json!({ "question": question });
        let mut value = json!({ "type": "string" });
        if !options.is_empty() {
            value["enum"] = options.iter().map(|(value, _)| *value).collect();
            payload["options"] = options
                .iter()
                .map(|option| match option {
                    (value, "") => json!({ "value": value }),
                    (value, label) => json!({ "value": value, "label": label }),
                })
                .collect();
        }
        let schema = json!({
            "type": "object",
            "required": ["value"],
            "additionalProperties": false,
            "properties": { "value": value },
        });
        let answer: Value = self.perform("ask_user", id, payload, Some(schema));
        decode(id, &answer["value"])
    }

    /// Hands work to the coding agent, and returns its answer, which fits `schema`.
    pub fn agent_task(&mut self, id: &str, instruction: &str, context: Option<Value>, schema: Option<Value>) -> Value {
        self.agent_task_as(id, instruction, context, schema)
    }

    /// [`Self::agent_task`] with the answer decoded into `T`.
    pub fn agent_task_as<T: DeserializeOwned>(
        &mut self,
        id: &str,
        instruction: &str,
        context: Option<Value>,
        schema: Option<Value>,
    ) -> T {
        let mut payload = json!({ "instruction": instruction });
        if let Some(context) = context {
            payload["context"] = context;
        }
        self.perform("agent_task", id, payload, schema)
    }

    /// Has the supervisor run a command. A timeout of 0 is the supervisor's default.
    pub fn run_command(&mut self, id: &str, command: &str, timeout_seconds: u64) -> CommandResult {
        self.run(id, &Command::new(command).timeout_seconds(timeout_seconds))
    }

    /// [`Self::run_command`] for a [`Command`], which can be declared repeatable.
    pub fn run(&mut self, id: &str, command: &Command) -> CommandResult {
        self.perform("run_command", id, encode(id, command), None)
    }

    /// Runs a command, and while it fails runs it up to `retries` more times, as `id#2`, `id#3`…
    pub fn run_with_retries(&mut self, id: &str, command: &Command, retries: u32) -> CommandResult {
        let mut result = self.run(id, command);
        for retry in 1..=u64::from(retries) {
            if result.success() {
                break;
            }
            result = self.run(&format!("{id}#{}", retry + 1), command);
        }
        result
    }

    /// Runs commands in parallel, at most `limit` at a time, and returns their results in the order given.
    pub fn run_commands(&mut self, id: &str, commands: &[Command], limit: Option<usize>) -> Vec<CommandResult> {
        let mut payload = json!({ "commands": commands });
        if let Some(limit) = limit {
            payload["limit"] = limit.into();
        }
        self.perform("run_commands", id, payload, None)
    }

    /// The run's `--input`, checked against `schema`. No input is null, which an `Option` takes.
    pub fn input<T: DeserializeOwned>(&mut self, schema: Option<Value>) -> T {
        self.perform("observe", "input", json!({ "what": "input" }), schema)
    }

    /// The time at which the run first reached this call, in RFC 3339 and UTC.
    pub fn now(&mut self) -> String {
        self.perform("observe", "now", json!({ "what": "time" }), None)
    }

    /// A recorded random number in [0, 1).
    pub fn random(&mut self) -> f64 {
        self.perform("observe", "random", json!({ "what": "random" }), None)
    }

    /// Marks an edit to the skill. A run that passed this point before the marker existed gets 0.
    /// Any other gets the value that `latest` had when the run first came here.
    pub fn version(&mut self, id: &str, latest: u32) -> u32 {
        // Asked again further on, a marker must not switch an old run to the new code halfway.
        if let Some(&known) = self.versions.get(id) {
            return known;
        }
        let version = if self.replay.next_logged().is_some_and(|next| !next.is_marker(id)) {
            0
        } else {
            self.perform("observe", id, json!({ "what": "version", "latest": latest }), None)
        };
        self.versions.insert(id.into(), version);
        version
    }

    /// Records a claim, and ends the run unless `ok`. The evidence is logged as a digest.
    pub fn require(&mut self, ok: bool, claim: &str, evidence: Option<&Value>) {
        let evidence_digest = evidence.map(|evidence| sha256::digest(&encode(claim, evidence).to_string()));
        self.replay.record(Requirement { claim: claim.into(), passed: ok, evidence_digest });
        if !ok {
            self.replay.finish(&Terminal::RequirementFailed { reason: claim });
        }
    }

    /// Ends the run because it cannot go on. It never returns; its type is there so that
    /// `return Err(ctx.blocked(reason))` compiles.
    pub fn blocked(&self, reason: impl AsRef<str>) -> Error {
        self.replay.finish(&Terminal::Blocked { reason: reason.as_ref() })
    }

    /// Ends the run because it must not go on. Like [`Self::blocked`], it never returns.
    pub fn refused(&self, reason: impl AsRef<str>) -> Error {
        self.replay.finish(&Terminal::Refused { reason: reason.as_ref() })
    }

    pub(crate) fn complete(&self, result: impl Serialize) -> ! {
        self.replay.finish(&Terminal::Completed { result: encode("the result", result) })
    }

    pub(crate) fn perform<T: DeserializeOwned>(
        &mut self,
        kind: &str,
        id: &str,
        payload: Value,
        schema: Option<Value>,
    ) -> T {
        let request = Request { id: id.into(), kind: kind.into(), payload, output_schema: schema };
        decode(id, &self.replay.result_of(&request))
    }
}
