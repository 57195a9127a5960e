import { book } from "./seats.ts";

export function post(form: { wanted: string }): string {
  return book(Number(form.wanted)) ? "Booked" : "Sold out";
}
