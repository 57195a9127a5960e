import { createRequire } from "node:module";

export type SqlValue = string | number | null | Uint8Array;

/** The part of the `node:sqlite` API that trueup uses. */
interface Driver {
  exec(sql: string): void;
  prepare(sql: string): Statement;
  close(): void;
}

interface Statement {
  run(...values: SqlValue[]): { lastInsertRowid: number | bigint };
  get(...values: SqlValue[]): unknown;
  all(...values: SqlValue[]): unknown[];
}

const BUSY = 5;
const LOCKED = 6;
const READ_ONLY = 8;
const IO_ERROR = 10;
const FULL = 13;
const CANNOT_OPEN = 14;

/** An error that SQLite raised, under either driver. */
export class SqliteError extends Error {
  constructor(
    message: string,
    private readonly resultCode: number,
  ) {
    super(message);
  }

  get isBusy(): boolean {
    return this.resultCode === BUSY || this.resultCode === LOCKED || /database is locked/.test(this.message);
  }

  /** The fault is the disk's or the folder's, so rebuilding the file would not help. */
  get isStorage(): boolean {
    return [READ_ONLY, IO_ERROR, FULL, CANNOT_OPEN].includes(this.resultCode) || /unable to open/i.test(this.message);
  }
}

function translated<Result>(operation: () => Result): Result {
  try {
    return operation();
  } catch (error) {
    const { message, errcode, sqliteCode } = error as { message: string; errcode?: number; sqliteCode?: number };
    throw new SqliteError(message, (errcode ?? sqliteCode ?? 0) & 0xff);
  }
}

function loadDriver(): new (path: string) => Driver {
  // Node 22 has `node:sqlite` too, but prints a warning whenever it is loaded.
  const name = Number.parseInt(process.versions.node, 10) >= 24 ? "node:sqlite" : "@photostructure/sqlite";
  return createRequire(import.meta.url)(name).DatabaseSync;
}

export const IN_MEMORY = ":memory:";

export class Database {
  private readonly driver: Driver;
  /** Prepared once each: the driver frees a statement only when it is collected. */
  private readonly statements = new Map<string, Statement>();

  constructor(path: string) {
    const DatabaseSync = loadDriver();
    this.driver = translated(() => new DatabaseSync(path));
  }

  exec(sql: string): void {
    translated(() => this.driver.exec(sql));
  }

  /** Returns the id of the last inserted row. */
  run(sql: string, ...values: SqlValue[]): number {
    return translated(() => Number(this.prepared(sql).run(...values).lastInsertRowid));
  }

  get<Row>(sql: string, ...values: SqlValue[]): Row | undefined {
    return this.all<Row>(sql, ...values)[0];
  }

  all<Row>(sql: string, ...values: SqlValue[]): Row[] {
    return translated(() => this.prepared(sql).all(...values) as Row[]);
  }

  close(): void {
    translated(() => this.driver.close());
  }

  private prepared(sql: string): Statement {
    const statement = this.statements.get(sql) ?? this.driver.prepare(sql);
    this.statements.set(sql, statement);
    return statement;
  }
}
