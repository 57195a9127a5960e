import { SDK_COPY, type Starter } from "../starter.ts";

const CRATE = "trueup-skill";
const DECLARATION = `[dependencies]\n${CRATE} = { path = "${SDK_COPY}" }\n`;

export const rust: Starter = {
  run: ["cargo", "run", "--quiet"],
  program: "src/main.rs",
  sdk: {
    files: /^(?:Cargo\.toml|rustfmt\.toml|README\.md|src\/.*\.rs)$/,
    declaredIn: "Cargo.toml",
    name: CRATE,
    declaration: DECLARATION,
  },
  support: (name) => ({
    // The prefix keeps the name legal: Cargo refuses `build`, and a leading digit.
    "Cargo.toml": `[package]
name = "skill-${name}"
version = "0.1.0"
edition = "2021"
publish = false

${DECLARATION}
# Keeps the skill out of any Cargo workspace around it.
[workspace]
`,
    ".gitignore": "/target/\n",
  }),
  source: (
    instruction,
  ) => `//! This runs again from the top whenever a run resumes, so reach the outside world only through ctx.

use trueup_skill::{define_skill, json, Context, SkillResult};

const TASK: &str = ${instruction};

fn main() {
    define_skill(program)
}

fn program(ctx: &mut Context) -> SkillResult {
    // Commands run in this folder. trueup runs them, so their results cannot be made up.
    let check = ctx.run_command("check", "echo ready", 60);
    ctx.require(check.success(), "the check passes", Some(&json!(check)));

    let schema = json!({
        "type": "object",
        "required": ["summary"],
        "properties": { "summary": { "type": "string", "minLength": 1 } }
    });
    let context = json!({ "check": check.stdout });
    let work = ctx.agent_task("work", TASK, Some(context), Some(schema));
    let summary = work["summary"].as_str().unwrap_or_default();

    let question = format!("Accept this? {summary}");
    if ctx.ask_user("approve", &question, &[("yes", ""), ("no", "")]) != "yes" {
        return Err(ctx.refused("declined"));
    }
    Ok(json!({ "summary": summary }))
}
`,
};
