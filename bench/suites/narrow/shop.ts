import { count, eq, sql } from "drizzle-orm";
import { integer, pgTable, text } from "drizzle-orm/pg-core";
import type { Workload } from "./workload";

const [CATEGORIES, PRODUCTS] = [30, 1000];

const categories = pgTable("categories", { id: integer(), name: text() });
const products = pgTable("products", {
  id: integer(),
  category: integer(),
  name: text(),
  description: text(),
  price: integer(),
  stock: integer(),
});
const reviews = pgTable("reviews", { id: integer(), product: integer(), stars: integer() });
const orders = pgTable("orders", { id: integer(), product: integer() });

export const SHOP: Workload = {
  name: "shop",
  schema: `
    CREATE TABLE categories (id integer PRIMARY KEY, name text);
    CREATE TABLE products (
      id integer PRIMARY KEY, category integer REFERENCES categories, name text, description text, price integer, stock integer
    );
    CREATE TABLE reviews (id integer PRIMARY KEY, product integer REFERENCES products, stars integer);
    CREATE TABLE orders (id integer PRIMARY KEY, product integer REFERENCES products);
    CREATE INDEX ON products (category);
    CREATE INDEX ON reviews (product);
    INSERT INTO categories SELECT n, 'Category ' || n FROM generate_series(1, ${CATEGORIES}) n;
    INSERT INTO products SELECT n, 1 + n % ${CATEGORIES}, 'Product ' || n, repeat('Text. ', 100), 100 + n, 1000
    FROM generate_series(1, ${PRODUCTS}) n;
    INSERT INTO reviews SELECT n, 1 + n % ${PRODUCTS}, 1 + n % 5 FROM generate_series(1, ${PRODUCTS * 3}) n;`,
  rules: {
    categories: [{ tags: ["category:{id}"] }],
    products: [
      { tags: ["product:{id}"], ignore: ["price", "stock"] },
      { tags: ["offer:{id}"], columns: ["price", "stock"] },
      { tags: ["listing:{category}"], columns: ["name", "price"] },
      { tags: ["counts"], columns: ["category"] },
    ],
    reviews: [{ tags: ["reviews:{product}"] }],
  },
  reads: [
    {
      weight: 30,
      ids: PRODUCTS,
      query: (db, id) =>
        db
          .select({ name: products.name, text: products.description, category: categories.id, title: categories.name })
          .from(products)
          .innerJoin(categories, eq(categories.id, products.category))
          .where(eq(products.id, id)),
      tables: ["products", "categories"],
      tags: (id, [row]) => [`product:${id}`, `category:${row?.category}`],
    },
    {
      weight: 30,
      ids: PRODUCTS,
      query: (db, id) =>
        db.select({ price: products.price, stock: products.stock }).from(products).where(eq(products.id, id)),
      tables: ["products"],
      tags: (id) => [`offer:${id}`],
    },
    {
      weight: 15,
      ids: PRODUCTS,
      query: (db, id) =>
        db
          .select({ stars: sql`avg(${reviews.stars})` })
          .from(reviews)
          .where(eq(reviews.product, id)),
      tables: ["reviews"],
      tags: (id) => [`reviews:${id}`],
    },
    {
      weight: 20,
      ids: CATEGORIES,
      query: (db, id) =>
        db
          .select({ name: products.name, price: products.price })
          .from(products)
          .where(eq(products.category, id))
          .orderBy(products.price, products.id)
          .limit(24),
      tables: ["products"],
      tags: (id) => [`listing:${id}`],
    },
    {
      weight: 5,
      ids: 1,
      query: (db) =>
        db
          .select({ id: products.category, products: count() })
          .from(products)
          .groupBy(products.category)
          .orderBy(products.category),
      tables: ["products"],
      tags: () => ["counts"],
    },
  ],
  writes: [
    { weight: 35, run: (db, pick, id) => db.insert(orders).values({ id, product: pick(PRODUCTS) }) },
    {
      weight: 35,
      run: (db, pick) =>
        db
          .update(products)
          .set({ stock: sql`stock - 1` })
          .where(eq(products.id, pick(PRODUCTS))),
    },
    { weight: 10, run: (db, pick, id) => db.insert(reviews).values({ id, product: pick(PRODUCTS), stars: 5 }) },
    {
      weight: 3,
      run: (db, pick, n) =>
        db
          .update(products)
          .set({ description: `Text ${n}` })
          .where(eq(products.id, pick(PRODUCTS))),
    },
    {
      weight: 2,
      run: (db, pick, id) => db.insert(products).values({ id, category: pick(CATEGORIES), name: "New", price: 1 }),
    },
    {
      weight: 15,
      isForeign: true,
      run: (db, pick) =>
        db
          .update(products)
          .set({ price: sql`price + 1` })
          .where(eq(products.id, pick(PRODUCTS))),
    },
  ],
};
