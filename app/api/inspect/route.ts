import { z } from "zod";
import { api } from "@/app/_handlers/api";
import { requireInspector } from "@/app/_handlers/inspector";
import { askShop, surveyShop } from "@/learn/inspect/in-shop";
import { parseInput } from "@/lib/platform/http/parse";

const query = z.object({
  path: z.string("is missing"),
  side: z.enum(["edge", "origin"]).optional(),
  etag: z
    .string()
    .regex(/^(W\/)?"[!#-~]{0,200}"$/, "must be an entity tag, with its quotes")
    .optional(),
});

/** The whole survey of a path, or with `side` one request to the edge or the origin. */
export const GET = api(async (request, { settings }) => {
  await requireInspector();
  const { path, side, etag } = parseInput(query, Object.fromEntries(new URL(request.url).searchParams));
  return Response.json(await (side ? askShop(settings, side, path, etag) : surveyShop(settings, path)));
});
