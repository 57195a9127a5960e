// Remakes docs/ui.png, after a build: npx tsx scripts/screenshot.ts
// Given a folder, it saves every view there instead, in light and dark.
import fs from "node:fs";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { launch, startUi } from "../tests/web/browser.ts";
import { showcase } from "../tests/web/showcase.ts";

const README_SHOT = fileURLToPath(new URL("../docs/ui.png", import.meta.url));
const VIEWS = [
  "overview",
  "report",
  "graph?id=int:shipping",
  "drift",
  "plans",
  "facts",
  "specs",
  "playground",
  "agents",
  "skills",
];

const [folder] = process.argv.slice(2);
const shots = folder
  ? VIEWS.flatMap((view) =>
      (["light", "dark"] as const).map((colorScheme) => ({
        view,
        colorScheme,
        path: join(folder, `${view.split("?")[0]}-${colorScheme}.png`),
      })),
    )
  : [{ view: "overview", colorScheme: "light" as const, path: README_SHOT }];

const repository = await showcase();
const ui = await startUi(repository);
const browser = await launch();
try {
  for (const { view, colorScheme, path } of shots) {
    const page = await browser.newPage({ colorScheme, viewport: { width: 1320, height: 840 } });
    await page.goto(`${ui.url}#/${view}`);
    await page.locator("main:has(.answer):not(:has([aria-busy=true]))").waitFor({ timeout: 120_000 });
    await page.screenshot({ path });
    await page.close();
  }
} finally {
  await browser.close();
  await ui.stop();
  fs.rmSync(dirname(repository), { recursive: true, force: true });
}
