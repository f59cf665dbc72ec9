import { fileURLToPath } from "node:url";

/** The package's folder. This file sits two levels below it, and the bundles in `dist/` one. */
export const ROOT: string = fileURLToPath(new URL(import.meta.url.endsWith(".ts") ? "../.." : "..", import.meta.url));
