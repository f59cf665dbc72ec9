import type { Edge } from "../purge/edges.ts";
import type { OpenPages } from "./live/open-pages.ts";
import type { Outage } from "./outage.ts";
import type { Runtime } from "./runtime.ts";
import type { Values } from "./values.ts";

/** What `handlers.ts` makes once in each process, for the rest of this folder. */
export interface Parts extends Runtime {
  values: Values;
  outage: Outage;
  /** Absent unless the build has `<Live />`. */
  openPages: OpenPages | undefined;
  edges: Edge[];
  allPagesTag: string;
  namespace: string;
  buildId: string;
  distDir: string;
  memoryBytes?: number;
}
