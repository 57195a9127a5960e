//! Migrates a SQLite database: dry run, approve, back up, apply, verify.
//!
//! The program never opens the database. Every step is a command that the supervisor runs and
//! logs, so a resumed run repeats none of them.

mod plan;
mod sqlite;

use plan::{Check, Plan};
use trueup_skill::{define_skill, json, Command, CommandResult, Context, SkillResult};

/// The migration travels inside a command, and Linux takes 128 KiB in one argument.
const MAX_MIGRATION_BYTES: usize = 100_000;

fn main() {
    define_skill(migrate)
}

fn migrate(ctx: &mut Context) -> SkillResult {
    let plan: Plan = ctx.input(Some(Plan::schema()));
    let database = &plan.database;

    // The text in the log is what gets approved and applied, whatever happens to the file later.
    let text = step(ctx, "read", &sqlite::read_file(&plan.migration), "the migration can be read").stdout;
    let migration = text.trim_start_matches('\u{feff}').trim();
    ctx.require(!migration.contains(['\0', '\u{fffd}']), "the migration is UTF-8 text", None);
    ctx.require(sqlite::quote(migration).len() <= MAX_MIGRATION_BYTES, "the migration is at most 100 kB", None);

    let current = last_number(&step(ctx, "inspect", &sqlite::read_version(database), "the database opens"))?;
    if current >= plan.version {
        return Err(ctx.refused(format!("{database} is already at version {current}")));
    }

    let rehearsal = sqlite::dry_run(database, &sqlite::transaction(&plan, migration, current, None));
    let dry_run = step(ctx, "dry-run", &rehearsal, "the dry run passes");
    let Ok(rows) = last_number(&dry_run) else {
        return Err(ctx.blocked("the dry run stopped early; look for an unclosed comment in the migration"));
    };

    let question = format!(
        "Migrate {database} from version {current} to {}? On a copy this changed {rows} rows and passed every check.\n\n{migration}",
        plan.version
    );
    if ctx.ask_user("approve", &question, &[("yes", "Back up and apply"), ("no", "Leave it as it is")]) != "yes" {
        return Err(ctx.refused("the migration was declined"));
    }

    let backup = format!("{database}.{}.bak", ctx.now().replace(':', ""));
    step(ctx, "backup", &sqlite::back_up(database, &backup), "the database is backed up");

    let script = sqlite::transaction(&plan, migration, current, Some(rows));
    step(ctx, "apply", &sqlite::apply(database, &script), "the migration is committed");

    let checks = [plan.checks.clone(), vec![Check::version_is(plan.version), Check::integrity()]].concat();
    let claim = format!("the migrated database passes its checks (its backup is {backup})");
    step(ctx, "verify", &sqlite::verify(database, &checks), &claim);

    Ok(json!({ "from": current, "to": plan.version, "rows_changed": rows, "backup": backup }))
}

/// Runs a command whose success proves `claim`. If it fails, the run ends with SQLite's own words.
fn step(ctx: &mut Context, id: &str, command: &Command, claim: &str) -> CommandResult {
    let result = ctx.run(id, command);
    let claim = match result.stderr.trim() {
        _ if result.success() => claim.to_owned(),
        "" => format!("{claim}: exit code {}", result.exit_code),
        error => format!("{claim}: {error}"),
    };
    ctx.require(result.success(), &claim, Some(&json!(result)));
    result
}

fn last_number(result: &CommandResult) -> SkillResult<i64> {
    let number = result.stdout.lines().last().and_then(|line| line.strip_prefix(sqlite::NUMBER_PREFIX));
    Ok(number.ok_or("sqlite3 printed no number")?.parse()?)
}
