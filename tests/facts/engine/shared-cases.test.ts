import fs from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { agrees } from "../../../src/facts/subject.ts";
import { sharedFile } from "../../support/optional.ts";
import { examineBosatsu, examineTypeScript, standingOf } from "./cases.ts";

const sitesAbout = (packages, kind, subject) =>
  packages
    .find(({ name }) => name === subject.package)
    .sites.filter((site) => site.kind === kind && agrees(site.subject, subject));

const pricing = sharedFile("facts/pricing");
if (pricing) {
  test("the pricing example has its static cards, and surely lacks the absent ones", () => {
    const read = (file) => fs.readFileSync(join(pricing, file), "utf8");
    const packages = examineBosatsu({
      "pricing.bosatsu": read("pricing.bosatsu"),
      "report.bosatsu": read("report.bosatsu"),
    });
    const { cards, absent } = JSON.parse(read("expected.json"));
    const standing = ({ kind, subject }) => standingOf(sitesAbout(packages, kind, subject));
    const region = {
      kind: "unused-param",
      subject: { package: "Demo/Pricing", binding: "shipping_fee", param: "region" },
    };
    expect(
      [...cards, region].filter((card) => !card.kind.startsWith("observed") && standing(card) !== "holds"),
    ).toEqual([]);
    expect(absent.filter((card) => standing(card) !== (card.kind === "package-reach" ? "none" : "fails"))).toEqual([]);
  });
}

const claimCases = sharedFile("facts/claim-cases.json");
if (claimCases) {
  test("every claim case is decided, and rightly", async () => {
    const cases = JSON.parse(fs.readFileSync(claimCases, "utf8"));
    const files = cases.flatMap(({ name, files }) =>
      Object.entries(files).map(([path, text]) => [`${name}/${path}`, text]),
    );
    const packages = await examineTypeScript(Object.fromEntries(files));
    const wrong = cases.flatMap(({ name, claim, truth }) => {
      const sites = sitesAbout(packages, claim.kind, { ...claim, package: `${name}/${claim.package}` });
      return standingOf(sites) === (truth ? "holds" : "fails") ? [] : `${name}: ${sites.map(({ summary }) => summary)}`;
    });
    expect(wrong).toEqual([]);
  }, 120_000);
}
