// The English that the rules on answers know. None of it belongs to a domain.

import type { Rewrite } from "./rewrites.ts";

const words = (text: string): Set<string> => new Set(text.split(/\s+/));

/** With the commonest negators of a few other languages. */
export const NEGATORS = words(
  "not no never none nothing nobody neither nor nope hardly unable false nicht kein keine keinen nein nie pas jamais aucun aucune não nunca non niet geen не нет",
);
export const UNSPACED_NEGATOR = /[不没沒未无無]|ない|ません|않|없/;

export const FUNCTION_WORDS =
  words(`a an the this that these those it its i we you your yours our my me us they them their he she
  his her there here is are was were be been being am do does did done has have had will would can could shall should may might
  must to of for in at by with from as into about yet still also just now currently already any longer able possible please
  really actually very quite then yes true ne successfully unfortunately sorry`);

/** A word that denies another: "ineligible" is "not eligible". */
export const DENIALS = new Map(
  `fail:succeed fails:succeed failed:succeed failure:succeed unsuccessful:succeed denied:approve deny:approve rejected:approve
  reject:approve declined:approve decline:approve refused:approve refuse:approve forbidden:allow prohibited:allow
  disallowed:allow impossible:possible ineligible:eligible invalid:valid incorrect:correct incomplete:complete inactive:active
  insufficient:sufficient incompatible:compatible inaccessible:accessible illegal:legal unavailable:available unsafe:safe
  unknown:known missing:found lacks:has excluded:included`
    .split(/\s+/)
    .map((pair) => pair.split(":") as [string, string]),
);
export const NEGATIVE_PREFIX =
  /^(?:un(?!der|it|i[fqov]|expected|limited)(?=\w{2,}(?:ed|able|ible)$|paid|sent)|non(?!stop|etheless)(?=\w{4}))/;

/** In "no fee applies", the thing that is absent ends before one of these. */
export const PREDICATES = words("applies apply applied required needed charged due owed whatsoever");

/** After one of these a word is said of the subject: "it is unpaid" denies, where "the unpaid bill" only names. */
export const COPULAS = words("is are was were be been being remains remain still currently now not it they");

export const SYNONYMS = new Map([
  ["successful", "succeed"],
  ["success", "succeed"],
  ["accepted", "approve"],
  ["granted", "approve"],
  ["permitted", "allow"],
]);

/** The second of each pair is the first reversed. Neither is a denial by itself. */
export const OPPOSITES = new Map(
  `before:after above:below over:under more:less most:least higher:lower earlier:later maximum:minimum increased:decreased
  open:closed enabled:disabled on:off added:removed credited:debited with:without if:unless`
    .split(/\s+/)
    .map((pair) => pair.split(":").reverse() as [string, string]),
);

/** Phrases that do not mean what their words do. */
export const IDIOMS: readonly Rewrite[] = [
  {
    pattern:
      /\b(?:no (?:problem|worries|doubt|matter)|not (?:a problem|to worry|only|to mention|at all(?=[.!,]))|never mind)\b(?! (?:was|were|with|found)\b)/gi,
    by: "",
    cues: "no not never",
  },
  {
    pattern:
      /\b(?:(?:do not|never|no need to) (?:hesitate|worry)|(?:do not|never) forget|can not wait|why not|or not|if not|not least)\b/gi,
    by: "",
    cues: "not never no",
  },
  {
    pattern:
      /\b(?:(?:should|will|does|would) )?not (?:take|be) (?:any )?(?:more|longer|later) than\b|\b(?:no|not) (?:more|later|longer) than\b/gi,
    by: "less than",
    cues: "than",
  },
  { pattern: /\b(?:no|not) (?:less|fewer|earlier|sooner) than\b/gi, by: "more than", cues: "than" },
  { pattern: /\b(?:out of stock|sold out)\b/gi, by: "not in stock", cues: "stock sold" },
  {
    pattern: /\b(?:free of charge|for free|at no (?:extra |additional )?(?:cost|charge))\b/gi,
    by: "free",
    cues: "free cost charge",
  },
  { pattern: /\b24\/7\b/g, by: "always" },
  { pattern: /\bnon-(?=\w)/gi, by: "non", cues: "non" },
  { pattern: /\b(?:has|have|is|are) yet to\b/gi, by: "has not", cues: "yet" },
  { pattern: /\b(?:failed|fails?) to\b/gi, by: "did not", cues: "failed fail fails" },
];

/** A clause that supposes, asks or regrets states nothing. */
export const ASIDE =
  /^(?:if|unless|whether|in case|should you|let me (?:check|see|know)|feel free)\b|\?$|\b(?:sorry|apolog\w+) (?:about|for|to hear|that (?:your|the|it)|your|the)\b/i;

/** Denials that rewording adds and drops freely. */
export const REASSURANCE =
  /\b(?:no|not|nothing)\b.{0,40}\b(?:need|needed|necessary|required|have to|action|else|further|more to do|worry)\b|\b(?:1th|initial|initially|temporarily|briefly)\b/i;

/** A way to say that something went wrong without denying anything. */
export const TROUBLE =
  /\b(?:unfortunately|regret|afraid|errors?|problems?|an issue|trouble|went wrong|timed out|timeout|(?:try|trying) again|retry|expired|too late)\b/i;
