import { test } from "vitest";
import { STAGES } from "@/bench/drill/drill";
import { expectLoadsBorne, expectPromisesKept } from "./drill";

const LONG = { timeout: 480_000 };

test.for(Object.keys(STAGES))("the promises hold through every fault: %s", LONG, (name) => expectPromisesKept(name));

test("no shopper fails under any load, and no load is harmed", LONG, () => expectLoadsBorne());
