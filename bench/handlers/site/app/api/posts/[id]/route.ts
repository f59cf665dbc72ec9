import { connection } from "next/server";
import { getTitle } from "../../../posts";

export async function GET(_: Request, { params }: RouteContext<"/api/posts/[id]">): Promise<Response> {
  await connection();
  return new Response(await getTitle((await params).id));
}
