import { connection } from "next/server";
import { getTitle } from "../../../posts";

export async function GET(_: Request, { params }: RouteContext<"/api/reads/[count]">): Promise<Response> {
  await connection();
  const length = Number((await params).count);
  return Response.json(await Promise.all(Array.from({ length }, (_, n) => getTitle(`read-${n}`))));
}
