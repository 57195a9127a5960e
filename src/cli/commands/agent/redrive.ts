import type { Command } from "commander";

export function addRedriveCommands(_parent: Command): void {}
