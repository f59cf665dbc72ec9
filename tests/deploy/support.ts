import { expect } from "vitest";
import { connect } from "@/db/client";
import { eventually } from "../support/eventually";
import { type Env, type Launched, type LaunchOptions, launch } from "../support/launch";

export async function query(url: string, text: string): Promise<Record<string, unknown>[]> {
  const sql = connect(url, { max: 1, prepare: false });
  return [...(await sql.unsafe(text).finally(() => sql.end()))];
}

/** The list price, which the sample catalogue's sales leave alone. */
export async function priceOf(baseUrl: string, id: number): Promise<number> {
  return (await (await fetch(`${baseUrl}/api/prices/${id}`)).json()).listPrice;
}

export interface Server extends Launched {
  url: string;
  stop(): Promise<void>;
}

/** Runs `cho-pho serve` or `cho-pho edge` on `env.PORT`, and resolves once it is healthy. */
export async function startServer(command: "serve" | "edge", env: Env, options?: LaunchOptions): Promise<Server> {
  const launched = launch([command], env, options);
  const url = `http://127.0.0.1:${env.PORT}`;
  await eventually(async () => {
    const response = await fetch(`${url}/healthz`).catch(() => null);
    await response?.text();
    if (!response?.ok && launched.child.exitCode === null) throw new Error(`Not up yet:\n${launched.output()}`);
  }, 240_000);
  if (launched.child.exitCode !== null) throw new Error(`${command} ended:\n${launched.output()}`);
  async function stop(): Promise<void> {
    launched.child.kill();
    await launched.exited;
  }
  return { ...launched, url, stop };
}

/** Waits until the cache itself serves this list price, so that a miss cannot hide a lost invalidation. */
export function cachedPrice(baseUrl: string, id: number, listPrice: number): Promise<void> {
  return eventually(async () => {
    const response = await fetch(`${baseUrl}/api/prices/${id}`);
    expect(await response.json()).toMatchObject({ listPrice });
    expect(response.headers.get("cache-status")).toContain("redis; hit");
  });
}
