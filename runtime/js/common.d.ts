/** What every function throws. */
export declare class Failure extends Error {
  constructor(code: string, message: string);
  /** Stable, such as FLANG_TYPE. The message is for people. */
  readonly code: string;
}

/** Bounds on one call. */
export interface Limits {
  /** How many calls ordinary recursive functions may make. */
  readonly steps?: number;
  /** How deeply calls may nest, up to 250,000. Tail calls do not nest. */
  readonly depth?: number;
}

/** A function value or a wildcard. Only this module makes one. */
export interface Opaque<Title extends string> {
  readonly opaque: Title;
}
