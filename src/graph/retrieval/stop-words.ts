import { termsOf } from "./terms.ts";

/** Words that say nothing about a subject. Rarity cannot tell: they are rarer in code than in the questions asked of it. */
const WORDS = `a about above after again all also am an and any are as at be because been before being below between
both but by can cannot could did didn do does doesn doing don during each either else even few for from further had has
have having he hello her here hi him his how however i if im in into is isn it its just ll may maybe me might more most
much must my no nor not now of off on once only or other our out over own please quite rather re really s same seem
seems she should since so some something still such t than thank thanks that the their them then there these they think
this those though through to too under until up us ve very was we were what when where whether which while who whom why
will with would yet you your`;

let stopTerms: Set<string> | undefined;

export function isStopTerm(term: string): boolean {
  stopTerms ??= new Set([...termsOf(WORDS), ..."的了是在和"]);
  return stopTerms.has(term);
}
