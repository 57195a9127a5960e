import type { Command } from "commander";

export function addSkillAuthoringCommands(_skill: Command): void {}
