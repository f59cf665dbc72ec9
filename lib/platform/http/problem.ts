import { STATUS_CODES } from "node:http";

export const PROBLEM_TYPE = "application/problem+json";

/** An error that is meant for the caller: a status, its cause in plain words, and any fields a program can use. */
export class Problem extends Error {
  override readonly name = "Problem";

  constructor(
    readonly status: number,
    detail: string,
    readonly fields: Record<string, unknown> = {},
  ) {
    super(detail);
  }

  /** The origin and Next.js each load their own copy of this class, so `instanceof` goes by name. */
  static override [Symbol.hasInstance](value: unknown): boolean {
    return value instanceof Error && value.name === "Problem";
  }

  get headers(): Record<string, string> {
    return { "Content-Type": PROBLEM_TYPE, ...(this.status === 503 && { "Retry-After": "1" }) };
  }

  /** RFC 9457. */
  toJSON(): Record<string, unknown> {
    const { status, message, fields } = this;
    return { type: "about:blank", title: STATUS_CODES[status], status, detail: message, ...fields };
  }
}

export interface FieldError {
  /** Its path in the request, such as `variants.0.stock`. It is empty for the request as a whole. */
  field: string;
  message: string;
}

/** Names each bad field: in `errors` for a program, and in `detail` for a person. */
export function badFields(status: number, errors: FieldError[], more?: object): Problem {
  const detail = errors.map(({ field, message }) => (field ? `${field}: ${message}` : message)).join("; ");
  return new Problem(status, detail, { errors, ...more });
}

export function badField(status: number, field: string, message: string, more?: object): Problem {
  return badFields(status, [{ field, message }], more);
}

export function noSuchPage(): Problem {
  return new Problem(404, "There is no page at this address.");
}
