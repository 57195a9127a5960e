import { expect, test } from "vitest";
import { Repo } from "../support/repo.ts";
import { SHOP } from "./support.ts";

test("takes a topic as words or on stdin, and refuses a bad budget", async () => {
  const repo = await Repo.with(SHOP);
  expect(repo.json("context", "even", "cents")).toMatchObject({
    status: 0,
    items: [{ id: "sym:shop/money.py#round_price" }],
  });
  expect(repo.run(["context", "-"], { input: "\ufefflogout\r\n" })).toMatchObject({
    status: 0,
    stdout: expect.stringMatching(/^Code:\n {2}sym:shop\/login.py#logout L4 def logout\(user\):?\n$/),
  });
  expect(repo.json("context", "--force breaks logout", "--budget", "50")).toMatchObject({
    budget: 50,
    items: [{ line: 4 }],
  });
  expect(repo.json("context", "logout", "--budgte", "50")).toMatchObject({ status: 2, error: { code: "usage" } });
  for (const budget of ["0", "1.5", "lots"])
    expect(repo.json("context", "cart", "--budget", budget)).toMatchObject({
      status: 2,
      error: { code: "invalid-input" },
    });
});
