"use client";

import { type ReactNode, useState } from "react";
import type { AdminCategory } from "@/lib/admin/categories/read";
import { formatNumber } from "@/lib/platform/i18n/format";
import { ErrorNotice, Scripted, useAction } from "../action";
import { callAdmin } from "../call";
import { Button, MoveButtons } from "../controls";
import { CATEGORIES_API, CategoryForm } from "./form";
import "./categories.css";

export function CategoryList({ initial }: { initial: AdminCategory[] }): ReactNode {
  const [categories, setCategories] = useState(initial);
  const [openId, setOpenId] = useState<number | "new" | null>(initial.length === 0 ? "new" : null);
  const { run, error } = useAction();

  async function reload(): Promise<void> {
    setCategories((await callAdmin<{ categories: AdminCategory[] }>(CATEGORIES_API)).categories);
  }
  const close = (): Promise<void> => reload().then(() => setOpenId(null));
  const move = (id: number, position: number): Promise<void> =>
    run(() => callAdmin(`${CATEGORIES_API}/${id}`, { method: "PATCH", body: { position } }).finally(reload));
  const toggle = (id: number | "new"): void => setOpenId(openId === id ? null : id);

  return (
    <Scripted busy={false}>
      <div className="row spread">
        <h1>Categories</h1>
        <Button kind="primary" aria-expanded={openId === "new"} onClick={() => toggle("new")}>
          New category
        </Button>
      </div>
      <p className="muted">Shoppers see them in this order.</p>
      <ErrorNotice error={error} />
      {openId === "new" && (
        <div className="panel">
          <CategoryForm all={categories} onDone={close} />
        </div>
      )}
      <ol className="panel plain admin-categories" hidden={categories.length === 0}>
        {categories.map((category, index) => (
          <li className="stack" key={category.id}>
            <div className="row">
              <img className="thumb" src={category.thumbnail} width={44} height={44} alt="" loading="lazy" />
              <p>
                <b>{category.name}</b>
                <a className="small" href={`/admin/products?category=${category.slug}`}>
                  {`${formatNumber(category.products, "en")} ${category.products === 1 ? "product" : "products"}`}
                </a>
              </p>
              <div className="admin-buttons">
                <MoveButtons
                  what={category.name}
                  index={index}
                  count={categories.length}
                  onMove={(to) => move(category.id, to)}
                />
                <Button
                  aria-label={`Edit ${category.name}`}
                  aria-expanded={openId === category.id}
                  onClick={() => toggle(category.id)}
                >
                  Edit
                </Button>
              </div>
            </div>
            {openId === category.id && <CategoryForm category={category} all={categories} onDone={close} />}
          </li>
        ))}
      </ol>
    </Scripted>
  );
}
