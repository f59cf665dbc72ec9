import { desc, eq, sql } from "drizzle-orm";
import { integer, pgTable, text } from "drizzle-orm/pg-core";
import type { Workload } from "./workload";

const [USERS, AUTHORS, POSTS] = [500, 40, 400];

const users = pgTable("users", { id: integer(), name: text(), visits: integer() });
const posts = pgTable("posts", {
  id: integer(),
  slug: text(),
  author: integer(),
  title: text(),
  body: text(),
  views: integer(),
});
const comments = pgTable("comments", { id: integer(), post: integer(), writer: integer(), body: text() });

const each = (prefix: string, rows: Record<string, unknown>[], column: string): string[] =>
  rows.map((row) => `${prefix}:${row[column]}`);

export const BLOG: Workload = {
  name: "blog",
  schema: `
    CREATE TABLE users (id integer PRIMARY KEY, name text, visits integer DEFAULT 0);
    CREATE TABLE posts (
      id integer PRIMARY KEY, slug text UNIQUE, author integer REFERENCES users, title text, body text, views integer DEFAULT 0
    );
    CREATE TABLE comments (id integer PRIMARY KEY, post integer REFERENCES posts, writer integer REFERENCES users, body text);
    CREATE INDEX ON posts (author);
    CREATE INDEX ON comments (post);
    INSERT INTO users SELECT n, 'User ' || n FROM generate_series(1, ${USERS}) n;
    INSERT INTO posts SELECT n, 'post-' || n, 1 + n % ${AUTHORS}, 'Post ' || n, repeat('Text. ', 300) FROM generate_series(1, ${POSTS}) n;
    INSERT INTO comments SELECT n, 1 + n % ${POSTS}, 1 + n * 7 % ${USERS}, 'Comment' FROM generate_series(1, ${POSTS * 5}) n;`,
  rules: {
    users: [{ tags: ["user:{id}"], columns: ["name"] }],
    posts: [
      { tags: ["post:{slug}"], ignore: ["views"] },
      { tags: ["title:{id}", "titles-by:{author}"], columns: ["title"] },
      { tags: ["post-list"], on: ["insert", "delete"] },
    ],
    comments: [{ tags: ["comments:{post}"] }],
  },
  reads: [
    {
      weight: 40,
      ids: POSTS,
      query: (db, id) =>
        db
          .select({ title: posts.title, body: posts.body, author: users.id, name: users.name })
          .from(posts)
          .innerJoin(users, eq(users.id, posts.author))
          .where(eq(posts.slug, `post-${id}`)),
      tables: ["posts", "users"],
      tags: (id, rows) => [`post:post-${id}`, ...each("user", rows, "author")],
    },
    {
      weight: 30,
      ids: POSTS,
      query: (db, id) =>
        db
          .select({ body: comments.body, writer: users.id, name: users.name })
          .from(comments)
          .innerJoin(users, eq(users.id, comments.writer))
          .where(eq(comments.post, id))
          .orderBy(comments.id),
      tables: ["comments", "users"],
      tags: (id, rows) => [`comments:${id}`, ...each("user", rows, "writer")],
    },
    {
      weight: 20,
      ids: 5,
      query: (db, page) =>
        db
          .select({ id: posts.id, title: posts.title, author: users.id, name: users.name })
          .from(posts)
          .innerJoin(users, eq(users.id, posts.author))
          .orderBy(desc(posts.id))
          .limit(10)
          .offset(10 * (page - 1)),
      tables: ["posts", "users"],
      tags: (_, rows) => ["post-list", ...each("title", rows, "id"), ...each("user", rows, "author")],
    },
    {
      weight: 10,
      ids: AUTHORS,
      query: (db, id) => db.select({ title: posts.title }).from(posts).where(eq(posts.author, id)).orderBy(posts.id),
      tables: ["posts"],
      tags: (id) => [`titles-by:${id}`],
    },
  ],
  writes: [
    {
      weight: 50,
      run: (db, pick) =>
        db
          .update(posts)
          .set({ views: sql`views + 1` })
          .where(eq(posts.id, pick(POSTS))),
    },
    {
      weight: 15,
      run: (db, pick) =>
        db
          .update(users)
          .set({ visits: sql`visits + 1` })
          .where(eq(users.id, pick(USERS))),
    },
    {
      weight: 20,
      run: (db, pick, id) => db.insert(comments).values({ id, post: pick(POSTS), writer: pick(USERS), body: "New" }),
    },
    { weight: 4, run: (db, _, id) => db.insert(users).values({ id, name: "New" }) },
    {
      weight: 2,
      run: (db, pick, n) =>
        db
          .update(users)
          .set({ name: `Name ${n}` })
          .where(eq(users.id, pick(USERS))),
    },
    {
      weight: 4,
      run: (db, pick, n) =>
        db
          .update(posts)
          .set({ body: `Text ${n}` })
          .where(eq(posts.id, pick(POSTS))),
    },
    {
      weight: 2,
      run: (db, pick, id) => db.insert(posts).values({ id, slug: `post-${id}`, author: pick(AUTHORS), title: "New" }),
    },
    {
      weight: 3,
      isForeign: true,
      run: (db, pick, n) =>
        db
          .update(posts)
          .set({ title: `Title ${n}` })
          .where(eq(posts.id, pick(POSTS))),
    },
  ],
};
