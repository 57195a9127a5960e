/** Some of an agent's standard input. An empty piece is its end. */
export interface InputPiece {
  bytes: Uint8Array;
  /** How many of the agent's calls had been answered when it came. */
  afterCalls: number;
  /** How long after the last answer, or the last piece. */
  pauseMs: number;
}
