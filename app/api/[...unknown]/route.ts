import { api } from "@/app/_handlers/api";
import { Problem } from "@/lib/platform/http/problem";

const refuse = api<{ unknown: string[] }>(async () => {
  throw new Problem(404, "There is no such API.");
});

export { refuse as DELETE, refuse as GET, refuse as PATCH, refuse as POST, refuse as PUT };
