import { setImmediate } from "node:timers/promises";

interface Sliceable<Slice> {
  length: number;
  slice(start: number, end: number): Slice;
}

/** A long list or text, a slice at a time. Other requests get their turn in between: this process also serves prices. */
export async function* slices<Slice>(items: Sliceable<Slice>, size = 2000): AsyncGenerator<Slice> {
  for (let start = 0; start < items.length; start += size) {
    if (start > 0) await setImmediate();
    yield items.slice(start, start + size);
  }
}
