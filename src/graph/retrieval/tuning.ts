/** The ranking's constants, chosen on the tuning projects of bench/localisation.ts. */
export const TUNING = {
  // In the topic.
  /** How slowly the repeats of a word stop adding to its weight. */
  repeats: 1,
  /** Added to the weight of a word in the first line. */
  title: 2,
  titleName: 2,
  /** A name that may be just an English word, against one that is written as code. */
  plainName: 0.25,
  qualifiedName: 2,
  /** Two neighbouring words joined, as an identifier would have them. */
  joined: 2,
  /** A word that is only in stack frames, which tell the way to a failure more than its subject. */
  inFrames: 0.4,
  frameDecay: 0.5,

  // BM25F: saturation (k1), length normalisation (b), and how many occurrences a place is worth.
  fileSaturation: 2,
  fileLength: 0.6,
  passageSaturation: 1.2,
  passageLength: 0.75,
  /** A power of the inverse document frequency. Above 1, a rare word is not drowned by the many common ones of a report. */
  passageRarity: 1.5,
  inName: 3,
  inOwner: 1,

  // What each signal adds to a file's score, where the best match of the whole text adds 1.
  passage: 0.8,
  path: 0.4,
  name: 0.4,
  phrase: 0.3,
  mention: 0.6,
  frame: 0.4,
  /** Multiplies the two above for a topic without prose. */
  whenBare: 6,
  module: 0.4,
  size: 0.1,
  used: 0.1,

  /** Multiplies the score of tests, examples, and generated or vendored code. */
  sideRole: 0.5,
};
