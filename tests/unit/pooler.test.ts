import { expect, test } from "vitest";
import { connect } from "@/db/client";
import { allowForPooler } from "@/db/pooler";

test.each([
  ["", 1],
  ["&max_pipeline=100", 100],
])("a URL with prepare=false%s has %i queries in flight on a connection", async (rest, most) => {
  const { options } = connect(await allowForPooler(`postgres://shop@db.example/shop?prepare=false${rest}`));
  expect(options).toMatchObject({ prepare: false, max_pipeline: most });
  expect(options.connection).not.toHaveProperty("max_pipeline");
});
