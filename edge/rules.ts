import { ROUTES, type Route } from "@/lib/routes";

// What the embedded edge and the Varnish configuration have in common.

/** Left out of a request for a cached route, so that no visitor can shape the answer that all the others get. */
export const PERSONAL_HEADERS: readonly string[] = [
  "authorization",
  "cache-control",
  "cookie",
  "next-router-prefetch",
  "next-router-segment-prefetch",
  "next-router-state-tree",
  "next-url",
  "pragma",
  "rsc",
];

/**
 * The answers worth compressing. An error is sent once, and compressing a flood of them would cost more than all the rest
 * of refusing it. A compressor would hold back the events of an event stream.
 */
export const COMPRESSED = { status: 200, types: "^text/(?!event-stream)|json|javascript|xml", minBytes: 1024 } as const;

export const PROBE = { everyMs: 500, timeoutMs: 1500 } as const;
/**
 * Seconds that an idle connection stays open. A load balancer usually keeps one for a minute, and the edge must not
 * close one that is about to be used.
 */
export const IDLE_TIMEOUT = 65;
/** Seconds that a healthy origin may take to begin its answer. A large price file comes closest. */
export const ANSWER_TIMEOUT = 60;
/** A catalogue is read and checked in full before its answer begins, which takes longer for the largest. */
export const SLOW_UPLOAD = { url: "^/api/admin/imports(?:[?]|$)", timeout: 300 } as const;
/** The part of an edge's memory that goes to `unbounded` routes. */
export const UNBOUNDED_SHARE = 1 / 16;

const SLASH = String.raw`(?:/|\\|%2f|%5c)`;

function anySpelling(path: string): string {
  const escaped = (letter: string): string => `%${letter.charCodeAt(0).toString(16)}`;
  return path.replace(/./g, (letter) =>
    letter === "/" ? `${SLASH}+` : `(?:[${letter}]|${escaped(letter)}|${escaped(letter.toUpperCase())})`,
  );
}

const INTERNAL = Object.values<Route>(ROUTES).flatMap(({ internal, en }) => (internal ? [anySpelling(en)] : []));

/** URLs never forwarded, in any letter case: internal routes, and `.` or `..` segments, which could lead to one. */
export const REFUSED_URL = `^(?:${INTERNAL.join("|")}|[^?]*${SLASH}(?:[.]|%2e){1,2})(?:${SLASH}|[?#;]|$)`;
