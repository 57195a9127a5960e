//! The conformance program. Its siblings in the other languages make the same requests and end in the same way.

use serde::Deserialize;
use std::io::Write;
use std::panic::{catch_unwind, AssertUnwindSafe};
use std::{env, fs};
use trueup_skill::{define_skill, json, CheckOptions, Command, Context, DriftOptions, SkillResult, Value, Verdict};

const YES_OR_NO: &[(&str, &str)] = &[("yes", "Go ahead"), ("no", "")];

#[derive(Deserialize)]
struct Input {
    scenario: String,
}

#[derive(Deserialize)]
struct Count {
    n: i64,
}

fn basic(ctx: &mut Context) -> SkillResult {
    if ctx.ask_user("confirm", "Proceed?", YES_OR_NO) != "yes" {
        return Err(ctx.refused("declined"));
    }
    let Count { n } = ctx.agent_task_as(
        "count",
        "Count the <b>tags</b> & accents (é).",
        Some(json!({ "zebra": 1, "apple": [true, null, 1.5] })),
        Some(json!({ "type": "object", "required": ["n"], "properties": { "n": { "type": "integer" } } })),
    );
    if n == 0 {
        return Err(ctx.blocked("nothing to count"));
    }
    let echo = ctx.run_command("echo", "echo out && echo err >&2", 60);
    ctx.require(echo.success(), "echo succeeds", Some(&json!(echo)));
    ctx.require(n > 0, "n is positive", None);
    let name = ctx.ask_user("name", "Name it?", &[]);
    Ok(json!({ "n": n, "name": name, "stdout": echo.stdout, "stderr": echo.stderr }))
}

fn trace(line: &str) {
    let path = env::var("CONFORMANCE_TRACE").unwrap();
    writeln!(fs::OpenOptions::new().append(true).create(true).open(path).unwrap(), "{line}").unwrap();
}

struct Cleanup;

impl Drop for Cleanup {
    fn drop(&mut self) {
        trace("cleanup");
    }
}

/// Neither handler may run while the question waits, nor after the refusal.
fn guarded(ctx: &mut Context) -> SkillResult {
    let approval = catch_unwind(AssertUnwindSafe(|| {
        let _cleanup = Cleanup;
        if ctx.ask_user("approve", "Deploy?", YES_OR_NO) != "yes" {
            ctx.refused("declined");
        }
    }));
    if approval.is_err() {
        trace("caught");
    }
    Ok(json!({ "stdout": ctx.run_command("deploy", "echo deployed", 0).stdout }))
}

fn noisy(ctx: &mut Context) -> SkillResult {
    println!(r#"{{"type":"terminal","terminal":{{"status":"completed"}}}}"#);
    print!("no newline");
    ctx.run_command("quiet", "true", 0);
    println!("between steps");
    Ok(json!({ "answer": ctx.ask_user("confirm", "Proceed?", YES_OR_NO) }))
}

/// Whole milliseconds since 1970, for a time such as 2031-02-03T04:05:06.789Z.
fn epoch_milliseconds(time: &str) -> SkillResult<i64> {
    let fields: Vec<i64> = time[..19].split(['-', 'T', ':']).map(str::parse).collect::<Result<_, _>>()?;
    let [year, month, day, hour, minute, second] = fields[..] else { return Err("not RFC 3339".into()) };
    // Years that start in March have their leap day last.
    let (year, month) = if month > 2 { (year, month - 3) } else { (year - 1, month + 9) };
    let days = year * 365 + year / 4 - year / 100 + year / 400 + (153 * month + 2) / 5 + day - 719_469;
    let milliseconds: i64 = format!("{:0<3.3}", time[19..].trim_matches(['.', 'Z'])).parse()?;
    Ok((((days * 24 + hour) * 60 + minute) * 60 + second) * 1000 + milliseconds)
}

fn observed(ctx: &mut Context) -> SkillResult {
    let (now, random) = (ctx.now(), ctx.random());
    ctx.ask_user("confirm", "Proceed?", YES_OR_NO);
    Ok(json!({ "now": epoch_milliseconds(&now)?, "random": random }))
}

fn retries(ctx: &mut Context) -> SkillResult {
    let third_time = Command::new(r#"echo x >> "$CONFORMANCE_TRACE"; test $(wc -l < "$CONFORMANCE_TRACE") -ge 3"#);
    let flaky = ctx.run_with_retries("flaky", &third_time, 5);
    let hopeless = ctx.run_with_retries("hopeless", &Command::new("exit 7").repeatable(), 1);
    Ok(json!({ "flaky": flaky.exit_code, "hopeless": hopeless.exit_code }))
}

fn parallel(ctx: &mut Context) -> SkillResult {
    let commands = [
        Command::new("sleep 0.2; echo a"),
        Command::new("echo b; exit 3").timeout_seconds(60),
        Command::new("echo c").repeatable(),
    ];
    let results = ctx.run_commands("all", &commands, Some(2));
    let (stdout, codes): (Vec<_>, Vec<_>) = results.into_iter().map(|each| (each.stdout, each.exit_code)).unzip();
    Ok(json!({ "stdout": stdout, "codes": codes }))
}

fn limits(ctx: &mut Context) -> SkillResult {
    let slow = ctx.run_command("slow", "sleep 30", 1);
    let loud = ctx.run_command("loud", r"head -c 2000000 /dev/zero | tr '\0' x", 0);
    let answer = ctx.agent_task("large", "Read it.", Some(json!({ "text": "é".repeat(300_000) })), None);
    Ok(json!({ "timed_out": slow.timed_out, "truncated": loud.truncated, "answer": answer }))
}

fn edited(ctx: &mut Context) -> SkillResult {
    // Stands for an edit to the source, which would cost a build. Empty unless the suite sets it.
    let edit = env::var("CONFORMANCE_EDIT").unwrap_or_default();
    ctx.ask_user("first", if edit == "reworded" { "First, reworded?" } else { "First?" }, &[]);
    if edit == "shortened" {
        return Ok(json!({ "version": -1 }));
    }
    let version = if edit == "versioned" { ctx.version("extra-step", 2) } else { 0 };
    if version >= 1 {
        ctx.run_command("extra", "echo extra", 0);
    }
    ctx.ask_user("second", "Second?", &[]);
    Ok(json!({ "version": version }))
}

fn gated(ctx: &mut Context) -> SkillResult {
    let claim = |kind| json!({ "kind": kind, "package": "price.ts", "binding": "shipping", "param": "region" });
    ctx.ask_user("ready", "Ready?", &[]);
    let check = ctx.check("check", &CheckOptions { only: vec!["graph".into()], ..CheckOptions::default() });
    let drift = ctx.drift("drift", &DriftOptions { from: Some("int:rule".into()), paths: vec!["price.ts".into()] });
    let claims = ctx.verify_claims("claims", [claim("reaches"), json!({ "kind": "nonsense" })], &["price.ts"]);
    let diff = ctx.fact_diff("diff", "HEAD", &[]);
    let (first, second) = (claims.verdicts[0].verdict, claims.verdicts[1].verdict);
    let seen = format!("{} {} {first:?} {second:?} {}", check.findings.len(), drift.checked, diff.checked);
    ctx.ask_user("seen", &seen.to_lowercase(), &[]);
    ctx.require_claim("reaches", claim("reaches"), Verdict::Supported);
    ctx.require_claim("unused", claim("unused-param"), Verdict::Refuted);
    ctx.require_no_drift("clean", &DriftOptions::default());
    ctx.require_check("gate", &CheckOptions::default());
    Ok(Value::Null)
}

fn crash(ctx: &mut Context) -> SkillResult {
    ctx.run_command("before", "true", 0);
    Err("crashed on purpose".into())
}

fn main() {
    define_skill(|ctx| {
        let Input { scenario } = ctx.input(Some(json!({
            "type": "object",
            "required": ["scenario"],
            "properties": { "scenario": { "type": "string" } },
        })));
        match scenario.as_str() {
            "basic" => basic(ctx),
            "guarded" => guarded(ctx),
            "gated" => gated(ctx),
            "noisy" => noisy(ctx),
            "observed" => observed(ctx),
            "retries" => retries(ctx),
            "parallel" => parallel(ctx),
            "limits" => limits(ctx),
            "edited" => edited(ctx),
            "crash" => crash(ctx),
            "empty" => Ok(Value::Null),
            _ => Err(ctx.blocked(format!("no scenario {scenario}"))),
        }
    })
}
