//! The commands that drive the `sqlite3` shell, and the SQL that they feed it.

use crate::plan::{Check, Plan};
use trueup_skill::Command;

/// Tells our numbers from whatever a migration prints.
pub const NUMBER_PREFIX: &str = "number: ";

/// Stops at the first error, ignores ~/.sqliterc, and waits for another writer's lock.
const SQLITE: &str = "sqlite3 -batch -bail -init /dev/null -cmd '.timeout 10000'";

pub fn read_file(file: &str) -> Command {
    Command::new(format!("cat {}", quote(&path(file)))).repeatable()
}

pub fn read_version(database: &str) -> Command {
    query(database, &format!("SELECT '{NUMBER_PREFIX}' || user_version FROM pragma_user_version;"))
}

pub fn verify(database: &str, checks: &[Check]) -> Command {
    query(database, &checks.iter().map(assertion).collect::<String>())
}

pub fn back_up(database: &str, backup: &str) -> Command {
    let target = path(backup).replace('\\', r"\\").replace('"', "\\\"");
    Command::new(copy(database, &quote(&format!(".backup \"{target}\"")))).repeatable()
}

pub fn dry_run(database: &str, script: &str) -> Command {
    let copy = copy(database, r#"".backup '$scratch/copy.db'""#);
    let run = feed(script, r#""$scratch/copy.db""#);
    Command::new(format!("scratch=$(mktemp -d) && trap 'rm -rf \"$scratch\"' EXIT && {copy} && {run}")).repeatable()
}

/// Not repeatable: after a crash, someone should look at the database first.
pub fn apply(database: &str, script: &str) -> Command {
    Command::new(feed(script, &quote(&path(database))))
}

/// The migration as one transaction, which commits only if every check holds, and which prints
/// how many rows it changed. The database may change while the approval waits, so the version,
/// and the number of rows once one is approved, are checked inside it.
pub fn transaction(plan: &Plan, migration: &str, from_version: i64, approved_rows: Option<i64>) -> String {
    let mut checks = plan.checks.clone();
    checks.push(Check::integrity());
    checks.extend(approved_rows.map(|rows| Check {
        claim: format!("it changes {rows} rows, as approved"),
        sql: format!("SELECT row_count = {rows} FROM temp.migration_changes"),
    }));
    let before = assertion(&Check::version_is(from_version));
    let after: String = checks.iter().map(assertion).collect();
    let version = plan.version;
    // The savepoint is gone if the migration commits by itself, and then the dry run fails.
    // `- 1` is the row that `before` inserts.
    format!(
        "BEGIN IMMEDIATE;\n{before}SAVEPOINT migration_must_not_commit;\n\
         {migration}\n;\n\
         RELEASE migration_must_not_commit;\n\
         CREATE TEMP TABLE migration_changes AS SELECT total_changes() - 1 AS row_count;\n\
         {after}PRAGMA user_version = {version};\nCOMMIT;\n\
         SELECT '{NUMBER_PREFIX}' || row_count FROM temp.migration_changes;"
    )
}

/// SQL that fails, naming the claim, unless the check's query gives at least one row and only 1s.
fn assertion(check: &Check) -> String {
    let claim = check.claim.replace('"', "\"\"");
    let sql = check.sql.trim_end().trim_end_matches(';');
    format!(
        "CREATE TEMP TABLE migration_check (ok CONSTRAINT \"{claim}\" CHECK (ok IS 1));\n\
         WITH answers (answer) AS ({sql}\n) INSERT INTO temp.migration_check SELECT min(answer IS 1) FROM answers;\n\
         DROP TABLE temp.migration_check;\n"
    )
}

fn query(database: &str, script: &str) -> Command {
    Command::new(feed(script, &format!("-readonly {}", quote(&path(database))))).repeatable()
}

fn copy(database: &str, backup_command: &str) -> String {
    format!("{SQLITE} -readonly {} {backup_command}", quote(&path(database)))
}

/// `-safe` keeps the SQL from attaching other files, so a dry run touches only its copy.
fn feed(script: &str, arguments: &str) -> String {
    format!("printf '%s\\n' {} | {SQLITE} -safe {arguments}", quote(script))
}

/// A path that cannot be taken for an option or a URI.
fn path(file: &str) -> String {
    std::path::Path::new(".").join(file).display().to_string()
}

/// One word of a shell command.
pub fn quote(text: &str) -> String {
    format!("'{}'", text.replace('\'', r"'\''"))
}
