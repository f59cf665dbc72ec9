/** Thrown by a page's loader when what was asked for is at another address. */
export class Redirect extends Error {
  override readonly name = "Redirect";

  constructor(
    /** A path and query, already encoded. */
    readonly location: string,
    readonly status: 307 | 308 = 307,
  ) {
    super(`See ${location}`);
  }
}
