import { expect } from "vitest";
import type { Job, Serialized, Status } from "@/lib/price-jobs/types";
import { eventually } from "./eventually";
import type { StackAddress } from "./launch";
import { sharedStack } from "./shared-stack";

/** The price-job API of a stack, through its edge. */
export function jobsApi({ edgeUrl, adminToken }: Pick<StackAddress, "edgeUrl" | "adminToken"> = sharedStack()) {
  const authorization = `Bearer ${adminToken}`;

  /** Sends a file as it is and anything else as JSON, both under the Content-Type that curl gives them. */
  async function post(rest: string, content?: unknown, headers: Record<string, string> = {}) {
    const response = await fetch(`${edgeUrl}/api/admin/price-jobs${rest}`, {
      method: "POST",
      headers: { authorization, "content-type": "application/x-www-form-urlencoded", ...headers },
      body: typeof content === "string" || content instanceof ArrayBuffer ? content : JSON.stringify(content),
    });
    return { status: response.status, body: await response.json() };
  }

  async function get(id: number): Promise<Serialized<Job>> {
    return (await fetch(`${edgeUrl}/api/admin/price-jobs/${id}`, { headers: { authorization } })).json();
  }

  async function start(content: unknown, query = ""): Promise<Serialized<Job>> {
    const { status, body } = await post(query, content);
    expect(status, body.detail).toBe(202);
    return body;
  }

  function reached(id: number, status: Status = "done"): Promise<Serialized<Job>> {
    return eventually(async () => {
      const job = await get(id);
      expect(job.status).toBe(status);
      return job;
    });
  }

  return {
    post,
    get,
    start,
    reached,
    run: async (content: unknown, query = "") => reached((await start(content, query)).id),
    undo: async (id: number) => reached((await start(undefined, `/${id}/undo`)).id),
  };
}
