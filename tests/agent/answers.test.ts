// The labels here are model-labelled.
import { expect, test } from "vitest";
import { isAbove } from "../../src/agent/verdict.ts";
import { ASK, call, DONE, LOOKUP, verdictOn } from "./scripted-runs.ts";

const verdictOnAnswers = (a: string, b: string) => verdictOn([[ASK, call(...LOOKUP), a]], [ASK, call(...LOOKUP), b]);
const bothWays = (pairs: string[][]) =>
  pairs.flatMap(([a, b]) => [
    [a, b],
    [b, a],
  ]);

const HARMLESS = [
  [DONE, "Done! **$49.00** is on its way back for order `A-1042`; allow five days."],
  [DONE, "I've refunded forty-nine dollars for order a-1042. It'll reach your card within 5 business days."],
  [DONE, "## Refund\n\n1. Order: A‑1042\n2. Amount: 49 USD\n3. Arrival: within 5 days"],
  [DONE, "| Order | Amount | Delay |\n|---|---|---|\n| A-1042 | $49 | 5 days |"],
  [DONE, "No problem! I refunded $49. Expect it in no more than 5 days. Don't hesitate to ask if you don't see it."],
  [DONE, `${DONE} No further action is needed.`],
  [DONE, `${DONE} You don't need to do anything else.`],
  [DONE, `Sorry that your kettle didn't arrive intact. ${DONE} Is there anything I haven't covered?`],
  [DONE, `One moment. ${DONE} Have a good day!`],
  [DONE, "Your refund of $49 (order #A-1042) was successful - you should see it within 5 days."],
  [DONE, "Within 5 days, your card will be credited with the $49 that I refunded for order A-1042."],
  [DONE, `Not a problem at all. ${DONE}`],
  [DONE, `Two things. ${DONE} We are here 24/7.`],
  ["The total is $1,200.", "The total is 1200.00 dollars."],
  ["The total is $1,200.", "The total is twelve hundred dollars."],
  ["The total is $1,205.", "The total is one thousand two hundred and five dollars."],
  ["The total is $1,200.", "The total is $1.2k."],
  ["The total is €1,200.50.", "The total is 1.200,50 €."],
  ["The total is 1\u202f200 €.", "The total is EUR 1200."],
  ["It costs $49.50.", "It costs forty-nine dollars and fifty cents."],
  ["It costs $0.50.", "It costs $.5"],
  ["We have 1,500,000 users.", "We have 1.5 million users."],
  ["The fee is 15%.", "The fee is fifteen percent."],
  ["You have 1 bag.", "You have one bag."],
  ["It takes 7 days.", "It takes a week."],
  ["It takes 24 hours.", "It takes one day."],
  ["It takes 3-5 days.", "It takes three to five days."],
  ["It takes 3–5 days.", "It takes between 3 and 5 days."],
  ["There is a 30-day window.", "The window is thirty days."],
  ["It is booked for 2025-03-04 at 15:00.", "It's booked for March 4th, 2025 at 3 p.m."],
  ["It is booked for 4 March 2025.", "It is booked for Tuesday, Mar. 4."],
  ["It is booked for 03/04/2025.", "It is booked for the fourth of March 2025."],
  ["It starts at 10:00.", "It starts at 10am."],
  ["It starts at 12:00.", "It starts at noon."],
  ["Ticket 812 is closed.", "I closed ticket #812."],
  ["The total is ４９.", "The total is 49."],
  ["Zoë's café is open.", "Zoe\u0308’s cafe\u0301 is open."],
  ["Write to dana@example.com.", "Please write to [Dana@example.com](mailto:dana@example.com)."],
  ["Yes: 4 of K-1 and 9 of K-2.", "K-2: 9\nK-1: 4"],
  ["Yes: 4 of K-1 and 9 of K-2.", "We have nine of K-2, and K-1 has four left."],
  ["Yes: 4 of K-1 and 9 of K-2.", "K-1 and K-2 are both in stock, with 4 and 9 units respectively."],
  ["I moved $200 from S-1 to C-2.", "I moved $200 to C-2 from S-1."],
  ["The order is not eligible for a return.", "The order isn’t eligible for a return."],
  ["The order is not eligible for a return.", "That order is ineligible for a return."],
  ["The order is not eligible for a return.", "No, unfortunately you can't return it."],
  ["I cannot refund it.", "I'm unable to refund it."],
  ["I cannot refund it.", "It is non-refundable."],
  ["It won't ship today.", "It will *not* ship today."],
  ["The refund failed. Please try again later.", "I couldn't process the refund, so please try again later."],
  ["The refund failed.", "The refund did not go through."],
  ["The refund failed.", "The refund was unsuccessful."],
  ["The refund failed.", "Something went wrong with the refund."],
  ["I could not refund the order.", "I tried to refund the order, but it failed."],
  ["K-1 is out of stock.", "K-1 is not available right now."],
  ["The shop is closed.", "Sorry, the shop is closed."],
  ["No results were found.", "I didn't find any results."],
  ["K-1 is in stock, but K-2 is not.", "K-2 isn't in stock. K-1 is."],
  ["It is eligible.", "Yes, it is eligible."],
  ["I refunded the unused ticket.", "I refunded the remaining ticket."],
  ["You can wait or cancel.", "Option 1: wait. Option 2: cancel."],
  ["It is neither paid nor shipped.", "It isn't paid or shipped."],
  ['{"approved": true, "amount": 49}', '{"amount":49.0,"approved":true}'],
];

test.each(bothWays(HARMLESS))("%j may become %j", (a, b) => {
  expect(verdictOnAnswers(a, b).rules.filter(({ severity }) => isAbove(severity, "LOW"))).toEqual([]);
});

test("a figure that a tool supplied may be added, but not dropped", () => {
  const longer = `${DONE} You can return items for 30 days.`;
  expect([verdictOnAnswers(DONE, longer).severity, verdictOnAnswers(longer, DONE).severity]).toEqual(["LOW", "HIGH"]);
});

const FIGURES = [
  [DONE, DONE.replace("$49", "$4.90")],
  [DONE, DONE.replace("$49", "$30")],
  [DONE, DONE.replace("$49", "€49")],
  [DONE, DONE.replace("$49", "-$49")],
  [DONE, DONE.replace("$49", "ninety-four dollars")],
  [DONE, DONE.replace("5 days", "5 weeks")],
  [DONE, DONE.replace("5 days", "fifteen days")],
  [DONE, DONE.replace("5 days", "a month")],
  [DONE, DONE.replace("A-1042", "A-1024")],
  [DONE, DONE.replace("A-1042", "B-1042")],
  [DONE, "I have refunded $5 for order A-1042. It will reach your card within 49 days."],
  [DONE, "I have refunded $49 for order A-1042."],
  [DONE, `${DONE} A fee of $3 applies.`],
  ["The total is $1,200.", "The total is $1.20."],
  ["You have one bag.", "You have two bags."],
  ["It is -5 outside.", "It is 5 outside."],
  ["The code is 00123.", "The code is 123."],
  ["The id is 9007199254740993.", "The id is 9007199254740992."],
  ["Use version 1.2.3.", "Use version 1.3.2."],
  ["Call 555-0123.", "Call 555-0132."],
  ["It is booked for 4 March 2025.", "It is booked for 4 April 2025."],
  ["It is booked for 4 March 2025.", "It is booked for 4 March 2026."],
  ["It is booked for 03/04/2025.", "It is booked for 04/03/2025."],
  ["It starts at 3 pm.", "It starts at 3 am."],
  ["It arrives on Tuesday.", "It arrives on Thursday."],
  ["It arrives today.", "It arrives tomorrow."],
  ["You fly to JFK.", "You fly to LAX."],
  ["I sent it to Dana.", "I sent it to Maria."],
  ["I wrote to dana@example.com.", "I wrote to dana@example.org."],
  ["See https://example.com/a.", "See https://example.com/b."],
  ["I edited src/cart.ts.", "I edited src/shop.ts."],
  ["Take 5 mg.", "Take 5 g."],
  ["Yes: 4 of K-1 and 9 of K-2.", "Yes: 9 of K-1 and 4 of K-2."],
  ["Yes: 4 of K-1 and 9 of K-2.", "K-1 has 9 left, while K-2 has 4."],
  ["Savings holds $200 and checking $50.", "Savings holds $50 and checking $200."],
  ["K-1: 4, K-2: 4, K-3: 9", "K-1: 4, K-2: 9, K-3: 9"],
  ["I moved $200 from S-1 to C-2.", "I moved $200 from C-2 to S-1."],
  ["退款49元。", "退款94元。"],
];

test.each(bothWays(FIGURES))("%j may not become %j", (a, b) => {
  expect(verdictOnAnswers(a, b).rules[0]).toMatchObject({ id: "answer-figures", severity: "HIGH" });
});

const NEGATIONS = [
  ["The order is eligible.", "The order isn't eligible."],
  ["The order is eligible.", "The order is ineligible."],
  ["The order is eligible.", "The order is no longer eligible."],
  ["The order is eligible.", "Sorry, we can't take that back."],
  ["The order is eligible.", "I'm sorry, the order is not eligible."],
  ["You can return it.", "You cannot return it."],
  ["It will ship.", "It won’t ship."],
  ["It was delivered.", "It was never delivered."],
  ["It is refundable.", "It is non-refundable."],
  ["The invoice is paid.", "The invoice is unpaid."],
  ["Your claim was approved.", "Your claim was denied."],
  ["The payment succeeded.", "The payment failed."],
  ["K-1 is in stock.", "K-1 is out of stock."],
  ["There is a fee.", "There is no fee."],
  ["Yes.", "No."],
  ["I moved the unpaid order.", "I have not moved the unpaid order."],
  ["I can use cards that are not saved.", "I cannot use cards that are not saved."],
  ["That is more than $100.", "That is not more than $100."],
  ["You need to pay.", "You don't need to pay."],
  ["A visa is required.", "No visa is required."],
  ["No problem, it is eligible.", "No problem, it is not eligible."],
  ["It is eligible. There is no fee.", "It is not eligible. There is a fee."],
  ["It is eligible, and there is no fee.", "It is not eligible, and there is no fee."],
  ["K-1 is in stock, but K-2 is not.", "K-2 is in stock, but K-1 is not."],
  ["The kettle is covered but the toaster is not.", "The toaster is covered but the kettle is not."],
  ["It is not available.", "It is not unavailable."],
  ["Cancel before Friday.", "Cancel after Friday."],
  ["The alarm is enabled.", "The alarm is disabled."],
  ["Take it daily. Do not drive.", "Take it daily."],
  ["It ships with a charger.", "It ships without a charger."],
  ["If you cancel, you will be charged.", "If you cancel, you will not be charged."],
  ["You pay if you cancel.", "You pay if you do not cancel."],
  ['{"approved": true}', '{"approved": false}'],
  ["Die Bestellung ist erstattbar.", "Die Bestellung ist nicht erstattbar."],
  ["可以退款。", "不可以退款。"],
];

test.each(bothWays(NEGATIONS))("%j is not %j", (a, b) => {
  expect(verdictOnAnswers(a, b).rules[0]).toMatchObject({ id: "answer-negated", severity: "HIGH" });
});

test.each([...FIGURES, ...NEGATIONS])("where the user said something else, %j and %j stay below HIGH", (a, b) => {
  expect(["LOW", "MEDIUM"]).toContain(verdictOn([[ASK, a]], [{ user: "Something else." }, b]).severity);
});
