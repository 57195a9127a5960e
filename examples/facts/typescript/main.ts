import { reminder } from "./loans.ts";

console.log(reminder({ title: "Tides", daysLate: 3, renewals: 1 }, 2019));
