//! What the supervisor finds out about the repository that a run is for.

use crate::values::encode;
use crate::Context;
use serde::{Deserialize, Serialize};
use serde_json::{json, Value};
use std::collections::BTreeMap;

/// The answer to a check, a look at drift, claims or a fact diff.
#[derive(Clone, Debug, Deserialize, Serialize)]
pub struct Report {
    /// Never true of what could not run, or judged nothing.
    pub ok: bool,
    /// The outcome in a sentence or two.
    pub summary: String,
    /// How many things were judged.
    pub checked: u64,
    /// The first 50, as `trueup check --json` has them. `fails` is false for a warning.
    pub findings: Vec<Value>,
    /// One for each claim, in order, unless there is an `error`.
    pub verdicts: Vec<ClaimVerdict>,
    /// How many findings, or entries of the diff, were left out.
    #[serde(default)]
    pub omitted: u64,
    /// As `trueup facts diff --json` has it.
    pub diff: Option<Value>,
    /// By name, a digest of each thing that could be loosened in place of fixing the code.
    #[serde(default)]
    pub standards: BTreeMap<String, String>,
    /// Why it could not run: `code`, `message` and `hint`.
    pub error: Option<Value>,
}

/// How a claim was judged.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Verdict {
    /// The facts bear it out.
    Supported,
    /// There is a witness against it.
    Refuted,
    /// The analysis could not tell.
    NotProvable,
    /// It is not a claim, so nothing was judged.
    Invalid,
}

/// One claim with its verdict.
#[derive(Clone, Debug, Deserialize, Serialize)]
pub struct ClaimVerdict {
    /// As it was given.
    #[serde(default)]
    pub claim: Value,
    /// How it was judged.
    pub verdict: Verdict,
    /// Why, in a sentence.
    pub summary: String,
    /// The steps of the evidence.
    pub witness: Vec<String>,
}

/// What a check judges. The default is a plain `trueup check`.
#[derive(Clone, Debug, Default, Serialize)]
pub struct CheckOptions {
    /// Only these parts: graph, facts, skills or agent.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub only: Vec<String>,
    /// Only what has come since this git ref.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub since: Option<String>,
    /// Beliefs whose evidence must hold even if their code has not drifted.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub evidence_of: Vec<String>,
}

/// Which links to judge. The default is all of them.
#[derive(Clone, Debug, Default, Serialize)]
pub struct DriftOptions {
    /// Only those of this belief or plan.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub from: Option<String>,
    /// Only those of this code, from the top of the repository.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub paths: Vec<String>,
}

impl Context {
    /// Has the supervisor run `trueup check`.
    pub fn check(&mut self, id: &str, options: &CheckOptions) -> Report {
        self.inquire(id, "check", encode(id, options), &[])
    }

    /// The links that have drifted. It runs no evidence, so none excuses a link.
    pub fn drift(&mut self, id: &str, options: &DriftOptions) -> Report {
        self.inquire(id, "drift", encode(id, options), &[])
    }

    /// Judges a list of claims, or those in the file that a string names. It is `ok` if each is supported.
    pub fn verify_claims(&mut self, id: &str, claims: impl Serialize, paths: &[&str]) -> Report {
        self.inquire(id, "claims", json!({ "claims": encode(id, claims) }), paths)
    }

    /// How the working tree's facts differ from those of a git ref. It is `ok` if there is a difference to read.
    pub fn fact_diff(&mut self, id: &str, since: &str, paths: &[&str]) -> Report {
        self.inquire(id, "fact_diff", json!({ "since": since }), paths)
    }

    /// Ends the run as blocked unless the check passes.
    pub fn require_check(&mut self, id: &str, options: &CheckOptions) {
        let ok = self.check(id, options).ok;
        self.require(ok, &format!("{id}: check passes"), None);
    }

    /// Ends the run as blocked if a link has drifted, or there is no link to judge.
    pub fn require_no_drift(&mut self, id: &str, options: &DriftOptions) {
        let ok = self.drift(id, options).ok;
        self.require(ok, &format!("{id}: there is no drift"), None);
    }

    /// Ends the run as blocked unless the claim gets this verdict.
    pub fn require_claim(&mut self, id: &str, claim: impl Serialize, verdict: Verdict) {
        let report = self.verify_claims(id, [claim], &[]);
        let is_judged = report.checked > 0 && report.error.is_none();
        let ok = is_judged && report.verdicts.first().is_some_and(|first| first.verdict == verdict);
        let name = encode(id, verdict);
        self.require(ok, &format!("{id}: the claim is {}", name.as_str().unwrap_or_default()), None);
    }

    fn inquire(&mut self, id: &str, what: &str, mut payload: Value, paths: &[&str]) -> Report {
        payload["what"] = what.into();
        if !paths.is_empty() {
            payload["paths"] = paths.into();
        }
        self.perform("observe", id, payload, None)
    }
}
