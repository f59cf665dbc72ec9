import { execFile } from "node:child_process";
import { writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import { promisify } from "node:util";
import { afterAll, beforeEach, expect, test } from "vitest";
import { track } from "../../src/index.ts";
import { removeDir, tempDir } from "../servers.ts";
import { BLOG, BLOG_ROWS, useTracking } from "./rig.ts";

const SCHEMA = `
generator client {
  provider = "prisma-client-js"
  output   = "./client"
}
datasource db {
  provider = "postgresql"
}
model users {
  id    Int     @id
  name  String?
  posts posts[]
}
model posts {
  id        Int        @id
  slug      String     @unique
  title     String?
  author_id Int
  author    users      @relation(fields: [author_id], references: [id])
  comments  comments[]
}
model comments {
  id      Int     @id
  body    String?
  post_id Int
  post    posts   @relation(fields: [post_id], references: [id])
}`;

const dir = tempDir();
afterAll(() => removeDir(dir));
writeFileSync(join(dir, "package.json"), "{}");
writeFileSync(join(dir, "schema.prisma"), SCHEMA);
// Generating a client does not use the schema engine, so any file will do in place of its download.
const env = { ...process.env, PRISMA_SCHEMA_ENGINE_BINARY: process.execPath, CHECKPOINT_DISABLE: "1" };
const run = (command, ...args) => promisify(execFile)(command, args, { cwd: dir, env });
const packages = ["prisma@7", "@prisma/client@7", "@prisma/adapter-pg@7", "pg@8"];
await run("npm", "install", "--ignore-scripts", "--no-audit", "--prefer-offline", ...packages);
await run("npx", "prisma", "generate");

const { database, cache, write, cached } = await useTracking(BLOG);
const require = createRequire(join(dir, "app.js"));
const [{ PrismaClient }, { PrismaPg }, { Pool }] = ["./client", "@prisma/adapter-pg", "pg"].map(require);
const pool = track(new Pool({ connectionString: database.url }));
const prisma = new PrismaClient({ adapter: new PrismaPg(pool) });
afterAll(() => prisma.$disconnect().then(() => pool.end()));
beforeEach(() => write(BLOG_ROWS));

const change = (table, column, id) => `UPDATE ${table} SET ${column} = ${column} || '!' WHERE id = ${id}`;
const changes = (id) => [change("posts", "title", id), change("users", "name", id), change("comments", "body", id)];

test("a query with relations follows its own rows alone, and a transaction's write is visible at once", async () => {
  const post = cached(() =>
    prisma.posts.findUnique({ where: { slug: "one" }, include: { author: true, comments: true } }),
  );
  await post.follows(...changes(1));
  await post.ignores(...changes(2), "UPDATE posts SET views = 1");
  await prisma.$transaction((tx) => tx.posts.update({ where: { id: 1 }, data: { title: "Saved" } }));
  expect((await post.get()).title).toBe("Saved");
});

test("lookups that Prisma batches into one query count for every value", async () => {
  const waiting = [];
  /** Both lookups begin in one tick, which is when Prisma batches them. */
  const together = () => new Promise((resolve) => waiting.push(resolve) === 2 && waiting.splice(0).map((go) => go()));
  const posts = [1, 2].map((id) => cached(() => together().then(() => prisma.posts.findUnique({ where: { id } }))));
  const all = () => Promise.all(posts.map((post) => post.read()));
  await all();
  const [{ count }] =
    await database.sql`SELECT count(*)::int FROM cho_pho_cache.queries WHERE text ~ '"posts"."id" IN'`;
  expect(count).toBe(1);
  expect((await all()).map(({ source }) => source)).toEqual(["hit", "hit"]);
  await cache.write(() => database.run("UPDATE posts SET title = 'New'"));
  expect((await all()).map(({ values }) => values[0].title)).toEqual(["New", "New"]);
});
