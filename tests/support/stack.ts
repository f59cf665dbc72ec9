import { afterAll } from "vitest";
import { connect, type Sql } from "@/db/client";
import type { StackAddress } from "./launch";
import { sharedStack } from "./shared-stack";

/** The shared stack: two origins and 2,000 products. Leave its processes running, and its other tests' rows alone. */
export const stack: StackAddress = sharedStack();

export const sql: Sql = connect(stack.databaseUrl, { max: 5 });
afterAll(() => sql.end());

/** Fetches a path through the edge. Redirects are not followed. */
export function viaEdge(path: string, init?: RequestInit): Promise<Response> {
  return fetch(stack.edgeUrl + path, { redirect: "manual", ...init });
}

/** Fetches a path straight from an origin. */
export function viaOrigin(path: string, init?: RequestInit, origin = 0): Promise<Response> {
  return fetch(stack.originUrls[origin] + path, { redirect: "manual", ...init });
}

export const adminHeaders = { authorization: `Bearer ${stack.adminToken}` };
