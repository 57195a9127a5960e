use serde::{Deserialize, Serialize};
use std::ops::Not;

/// A shell command for the supervisor to run in the skill's folder.
#[derive(Clone, Debug, Serialize)]
#[must_use]
pub struct Command {
    command: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    timeout_seconds: Option<u64>,
    #[serde(skip_serializing_if = "Not::not")]
    repeatable: bool,
}

impl Command {
    /// A command with the supervisor's default timeout, which is not safe to repeat.
    pub fn new(command: impl Into<String>) -> Self {
        Self { command: command.into(), timeout_seconds: None, repeatable: false }
    }

    /// Stops the command after this long. 0 is the supervisor's default.
    pub fn timeout_seconds(self, seconds: u64) -> Self {
        Self { timeout_seconds: (seconds > 0).then_some(seconds), ..self }
    }

    /// Declares the command safe to run again after an interruption.
    pub fn repeatable(self) -> Self {
        Self { repeatable: true, ..self }
    }
}

/// What the supervisor saw a command do.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct CommandResult {
    /// -1 after a signal or a timeout.
    pub exit_code: i64,
    /// Its standard output.
    pub stdout: String,
    /// Its standard error.
    pub stderr: String,
    /// Whether the supervisor stopped it.
    #[serde(default, skip_serializing_if = "Not::not")]
    pub timed_out: bool,
    /// Whether only the head and tail of a long output are here.
    #[serde(default, skip_serializing_if = "Not::not")]
    pub truncated: bool,
}

impl CommandResult {
    /// Whether the command exited with 0.
    #[must_use]
    pub fn success(&self) -> bool {
        self.exit_code == 0
    }
}
