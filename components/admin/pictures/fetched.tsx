"use client";

import { type ReactNode, useState } from "react";
import { usePoll } from "@/components/use-poll";
import type { FetchStatus } from "@/lib/admin/pictures/status";
import { formatNumber } from "@/lib/platform/i18n/format";
import { ErrorNotice, useAction } from "../action";
import { callAdmin } from "../call";
import { Scripted } from "../scripted";

export function FetchedPictures({
  initial,
  heading: Heading = "h1",
}: {
  initial: FetchStatus;
  heading?: "h1" | "h2";
}): ReactNode {
  const [{ waiting, failed, failures }, setStatus] = useState(initial);
  const { run, busy, error } = useAction();
  // A poll that fails is followed by the next.
  usePoll(waiting > 0 ? 2000 : null, () => callAdmin<FetchStatus>("/api/admin/pictures").then(setStatus, () => {}));
  const retry = (id?: number): Promise<void> =>
    run(async () => setStatus(await callAdmin("/api/admin/pictures/retry", { body: { id } })));

  return (
    <Scripted busy={busy}>
      <div className="row spread">
        <Heading>Fetched pictures</Heading>
        {failures.length > 0 && (
          <button className="button" type="button" onClick={() => retry()}>
            Retry all
          </button>
        )}
      </div>
      <p role="status">
        {waiting + failed === 0
          ? "No picture is waiting to be fetched."
          : `Waiting: ${formatNumber(waiting, "en")}. Failed: ${formatNumber(failed, "en")}.`}
      </p>
      <p className="muted">
        Pictures that an import names by URL are fetched in the background. Their products are on sale meanwhile.
      </p>
      <ErrorNotice error={error} />
      {failures.length > 0 && (
        <div className="panel scroll">
          <table className="table">
            <thead>
              <tr>
                <th>Product</th>
                <th>URL</th>
                <th>What went wrong</th>
                <th>Action</th>
              </tr>
            </thead>
            <tbody>
              {failures.map(({ id, url, error, willRetry, productId, name }) => (
                <tr key={id}>
                  <td className="free-text">{productId && <a href={`/admin/products/${productId}`}>{name}</a>}</td>
                  <td className="free-text">{url}</td>
                  <td className="free-text">
                    {error} {willRetry && <span className="badge">Will be tried again</span>}
                  </td>
                  <td>
                    <button className="button small" type="button" onClick={() => retry(id)}>
                      Retry
                    </button>
                  </td>
                </tr>
              ))}
            </tbody>
          </table>
        </div>
      )}
      {failed > failures.length && <p className="muted">{`The newest ${failures.length} are listed.`}</p>}
    </Scripted>
  );
}
