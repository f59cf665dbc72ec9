import type { FieldError } from "@/lib/platform/http/problem";

interface ProblemDetails {
  status: number;
  detail: string;
  /** Refused fields, or else a file's faulty rows. */
  errors?: object[];
  /** The fields that somebody else has changed. */
  changed?: string[];
  [more: string]: unknown;
}

/** An error answer of the admin API. */
export class ApiError extends Error {
  constructor(readonly problem: ProblemDetails) {
    super(problem.status === 401 ? "Your admin session has ended." : problem.detail);
  }

  get fieldErrors(): FieldError[] {
    return this.problem.errors?.filter((error): error is FieldError => "field" in error) ?? [];
  }
}

/** For what the page itself finds wrong with a field, so that it shows as the API's refusals do. */
export function refusal(field: string, message: string): ApiError {
  return new ApiError({ status: 400, detail: message, errors: [{ field, message }] });
}

interface CallOptions extends Omit<RequestInit, "body"> {
  /** A file is sent as it is, anything else as JSON. With a body, the method is POST unless given. */
  body?: unknown;
}

/** Calls the admin API from the browser, and returns its JSON. Whatever it throws has a message fit to show. */
export async function callAdmin<Answer>(path: string, { body, ...init }: CallOptions = {}): Promise<Answer> {
  const headers = new Headers(init.headers);
  const json = body !== undefined && !(body instanceof Blob);
  if (json) headers.set("Content-Type", "application/json");
  const response = await fetch(path, {
    method: body === undefined ? "GET" : "POST",
    ...init,
    headers,
    body: json ? JSON.stringify(body) : (body as Blob | undefined),
  }).catch((cause) => {
    throw new Error("The shop cannot be reached. Check the connection and try again.", { cause });
  });
  const answer = await response.json().catch(() => undefined);
  if (response.ok) return answer;
  throw new ApiError({ status: response.status, detail: `The shop answered ${response.status}.`, ...answer });
}
