export { type Limits, Loader } from "../read/loader.ts";
export { loop, type Worker } from "./loop.ts";
