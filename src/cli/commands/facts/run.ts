import type { Command } from "commander";

export function addRunCommands(_parent: Command): void {}
