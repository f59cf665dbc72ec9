import { getTitle } from "../../posts";

export const generateStaticParams = (): { id: string }[] => [{ id: "built" }];

export async function GET(_: Request, { params }: RouteContext<"/feeds/[id]">): Promise<Response> {
  return Response.json({ title: await getTitle((await params).id) });
}
