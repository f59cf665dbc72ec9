// Repeats recorded answers, and does nothing else. Its arguments are their file and a port.
import { readFileSync } from "node:fs";
import { createServer } from "node:http";
import type { Answer } from "./limit";

const [file = "", port] = process.argv.slice(2);
const answers: Answer[] = JSON.parse(readFileSync(file, "utf8"));

createServer({ keepAliveTimeout: 75_000 }, ({ url = "", headers }, response) => {
  const answer = url === "/healthz" ? undefined : answers.find(({ prefix }) => url.startsWith(prefix));
  if (!answer) response.end();
  else if (headers["if-none-match"]) response.writeHead(304, answer.headers).end();
  else response.writeHead(answer.status, answer.headers).end(answer.body, "latin1");
}).listen(Number(port), "127.0.0.1");
