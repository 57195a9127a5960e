/** The files that the user named, as a front end receives them. */
export interface Sources {
  /** An absolute path. Locations, and the names of TypeScript packages, start here. */
  root: string;
  /** From `root`, with `/`, sorted. */
  bosatsu: string[];
  typescript: string[];
}
