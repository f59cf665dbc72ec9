/** For Varnish's health check. */
export function GET(): Response {
  return Response.json({ status: "ok" });
}
