export const TOUR_PATH = "/inspect/tour";

export function inspectorUrl(path: string): string {
  return `/inspect?path=${encodeURIComponent(path).replaceAll("%2F", "/")}`;
}
