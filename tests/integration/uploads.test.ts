import { once } from "node:events";
import { connect } from "node:net";
import { promisify } from "node:util";
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from "vitest";
import type { ScriptedOrigin } from "@/packages/cache/tests/support/scripted-origin";
import { EDGES, startEdge, type TestEdge } from "../support/edges";
import { adminHeaders, stack } from "../support/stack";

const BODY = Buffer.alloc(26 * 2 ** 20);
const PICTURE = "/api/admin/products/42/picture";
const ADMIN = `Authorization: ${adminHeaders.authorization}`;
const SIZED = `Content-Length: ${BODY.length}`;
const CHUNKED = "Transfer-Encoding: chunked";

/** Sends the whole upload before it reads a byte, as a browser does. It hangs if the other side stops reading. */
async function upload(url: string, line: string, headers: string[]): Promise<number> {
  const socket = connect(Number(new URL(url).port), "127.0.0.1");
  onTestFinished(() => void socket.destroy());
  const [before, after] = headers.includes(CHUNKED) ? [`${BODY.length.toString(16)}\r\n`, "\r\n0\r\n\r\n"] : ["", ""];
  const head = [`${line} HTTP/1.1`, "Host: shop.test", ...headers, "", before].join("\r\n");
  await promisify<Buffer>(socket.write.bind(socket))(Buffer.concat([Buffer.from(head), BODY, Buffer.from(after)]));
  return Number(String((await once(socket, "data"))[0]).split(" ")[1]);
}

describe.each(EDGES)("behind the %s edge", (kind) => {
  let edge: TestEdge;
  beforeAll(async () => {
    edge = await startEdge(kind, [{ url: stack.originUrls[0] } as ScriptedOrigin]);
  });
  afterAll(() => edge.stop());

  test.each([
    [`PUT ${PICTURE}`, 413, [ADMIN, SIZED]],
    [`PUT ${PICTURE}`, 413, [ADMIN, CHUNKED]],
    [`PUT ${PICTURE}`, 401, [SIZED]],
    [`PUT ${PICTURE}`, 403, [SIZED, "Origin: https://other.example"]],
    ["POST /api/cart", 413, [CHUNKED, "Accept: text/html"]],
    ["POST /products/42", 405, [SIZED]],
    ["POST /metrics", 404, [SIZED]],
  ])("a large upload to %s gets its early %i (case %#)", { timeout: 30_000 }, async (line, status, headers) => {
    expect(await upload(edge.url, line, headers)).toBe(status);
  });
});
