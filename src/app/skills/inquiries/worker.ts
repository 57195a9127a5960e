// Answers one inquiry about the repository that its argument names. It ends when its supervisor lets go, or dies.
import type { Inquiry } from "../../../skills/inquiry.ts";
import { answer } from "./answer.ts";

process.on("disconnect", () => process.kill(process.pid, "SIGTERM"));
process.once("message", async (inquiry) => {
  process.send?.(await answer(inquiry as Inquiry, { cwd: process.argv[2] as string }));
});
