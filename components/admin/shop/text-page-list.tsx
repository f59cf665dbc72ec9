"use client";

import { type ReactNode, useState } from "react";
import { EmptyState } from "@/components/empty-state";
import { ErrorNotice, Scripted, useAction } from "../action";
import { callAdmin } from "../call";
import { Button, MoveButtons, moved } from "../controls";

interface Entry {
  id: number;
  title: string;
  path: string;
}

export function TextPageList({ pages: first }: { pages: Entry[] }): ReactNode {
  const [pages, setPages] = useState(first);
  const { run, busy, error } = useAction();

  async function move(page: Entry, index: number): Promise<void> {
    await callAdmin(`/api/admin/pages/${page.id}`, { method: "PATCH", body: { position: index + 1 } });
    setPages(moved(pages, pages.indexOf(page), index));
  }

  async function remove(page: Entry): Promise<void> {
    if (!confirm(`Remove “${page.title}”? Its text cannot be brought back.`)) return;
    await callAdmin(`/api/admin/pages/${page.id}`, { method: "DELETE" });
    setPages(pages.filter((other) => other !== page));
  }

  return (
    <div className="stack">
      <div className="row spread">
        <h1>Pages</h1>
        <a className="button primary" href="/admin/pages/new">
          New page
        </a>
      </div>
      <ErrorNotice error={error} />
      {pages.length === 0 && (
        <EmptyState title="No pages yet">
          <p>Write pages such as About, Terms and Privacy. The shop's footer links to each.</p>
        </EmptyState>
      )}
      <Scripted busy={busy}>
        {pages.map((page, index) => (
          <div className="panel row spread" key={page.id}>
            <p>
              <a href={`/admin/pages/${page.id}`}>{page.title}</a> <code className="muted">{page.path}</code>
            </p>
            <div className="row">
              <MoveButtons
                what={page.title}
                index={index}
                count={pages.length}
                onMove={(to) => run(() => move(page, to))}
              />
              <Button kind="danger small" aria-label={`Remove ${page.title}`} onClick={() => run(() => remove(page))}>
                Remove
              </Button>
            </div>
          </div>
        ))}
      </Scripted>
    </div>
  );
}
