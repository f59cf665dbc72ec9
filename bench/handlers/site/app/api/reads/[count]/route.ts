import { connection } from "next/server";
import { getTitle } from "../../../posts";

export async function GET(request: Request, { params }: RouteContext<"/api/reads/[count]">): Promise<Response> {
  await connection();
  const length = Number((await params).count);
  const first = Number(new URL(request.url).searchParams.get("first"));
  return Response.json(await Promise.all(Array.from({ length }, (_, n) => getTitle(`read-${first + n}`))));
}
