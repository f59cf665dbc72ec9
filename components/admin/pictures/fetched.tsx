"use client";

import { type ReactNode, useState } from "react";
import type { FetchStatus } from "@/lib/admin/pictures/status";
import { formatNumber } from "@/lib/platform/i18n/format";
import { ErrorNotice, Scripted, useAction, useAdminPoll } from "../action";
import { callAdmin } from "../call";
import { Button } from "../controls";
import { type Column, Table } from "../table";

interface Props {
  initial: FetchStatus;
  heading?: "h1" | "h2";
}

export function FetchedPictures({ initial, heading: Heading = "h1" }: Props): ReactNode {
  const [{ waiting, failed, failures }, setStatus] = useState(initial);
  const { run, busy, error } = useAction();
  const pollError = useAdminPoll("/api/admin/pictures", waiting > 0 ? 2000 : null, setStatus);
  const retry = (id?: number): Promise<void> =>
    run(async () => setStatus(await callAdmin("/api/admin/pictures/retry", { body: { id } })));
  const columns: Column<FetchStatus["failures"][number]>[] = [
    ["Product", ({ productId, name }) => productId && <a href={`/admin/products/${productId}`}>{name}</a>, "free-text"],
    ["URL", ({ url }) => url, "free-text"],
    ["What went wrong", ({ error }) => error, "free-text"],
    ["Next try", ({ willRetry }) => (willRetry ? "Automatic" : "None")],
    ["Action", ({ id }) => <Button onClick={() => retry(id)}>Retry</Button>],
  ];

  return (
    <Scripted busy={busy}>
      <div className="row spread">
        <Heading>Fetched pictures</Heading>
        {failures.length > 0 && <Button onClick={() => retry()}>Retry all</Button>}
      </div>
      <p role="status">
        {waiting + failed === 0
          ? "No picture is waiting to be fetched."
          : `Waiting: ${formatNumber(waiting, "en")}. Failed: ${formatNumber(failed, "en")}.`}
      </p>
      <p className="muted">
        Pictures that an import names by URL are fetched in the background. Their products are on sale meanwhile.
      </p>
      <ErrorNotice error={error ?? pollError} />
      {failures.length > 0 && (
        <Table label="Failures" className="panel" rows={failures} columns={columns} total={failed} />
      )}
    </Scripted>
  );
}
