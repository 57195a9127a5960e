//! The skill's input.

use serde::Deserialize;
use trueup_skill::{json, Value};

#[derive(Deserialize)]
pub struct Plan {
    pub database: String,
    /// The path of a file of SQL.
    pub migration: String,
    /// The database's `user_version` afterwards.
    pub version: i64,
    pub checks: Vec<Check>,
}

/// A claim about the database, and a query that gives 1 when it holds.
#[derive(Clone, Deserialize)]
pub struct Check {
    pub claim: String,
    pub sql: String,
}

impl Plan {
    pub fn schema() -> Value {
        let text = json!({ "type": "string", "minLength": 1 });
        json!({
            "type": "object",
            "required": ["database", "migration", "version", "checks"],
            "additionalProperties": false,
            "properties": {
                "database": text,
                "migration": text,
                "version": { "type": "integer", "minimum": 1, "maximum": i32::MAX },
                "checks": {
                    "type": "array",
                    "minItems": 1,
                    "items": { "type": "object", "required": ["claim", "sql"], "properties": { "claim": text, "sql": text } },
                },
            },
        })
    }
}

impl Check {
    pub fn version_is(version: i64) -> Self {
        Self {
            claim: format!("the database is at version {version}"),
            sql: format!("SELECT user_version = {version} FROM pragma_user_version"),
        }
    }

    pub fn integrity() -> Self {
        Self {
            claim: "the file and its foreign keys are intact".into(),
            sql: "SELECT integrity_check = 'ok' AND NOT EXISTS (SELECT 1 FROM pragma_foreign_key_check) \
                  FROM pragma_integrity_check LIMIT 1"
                .into(),
        }
    }
}
