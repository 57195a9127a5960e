import type { Command } from "commander";

export function addRecordCommands(_parent: Command): void {}
