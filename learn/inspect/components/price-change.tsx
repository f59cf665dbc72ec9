"use client";

import { type ReactNode, useEffect, useEffectEvent, useState } from "react";
import { ErrorNotice, useAction } from "@/components/admin/action";
import { ApiError, callAdmin } from "@/components/admin/call";
import { Button } from "@/components/admin/controls";
import { pause, usePoll } from "@/components/use-poll";
import { shellQuote } from "@/lib/platform/shell-quote";
import { formatMoney } from "@/lib/pricing/money";
import type { Price } from "@/lib/pricing/prices";
import type { Controls } from "../tour";

interface Props {
  controls: Controls;
  /** Runs a change of the price, with whatever the page does before and after one. */
  around(change: () => Promise<void>): Promise<unknown>;
  /** Hears each second's reading of the price, except during a change that is made here. */
  onPrice?(price: Price): Promise<void>;
  /** Goes under the buttons. */
  children?: ReactNode;
}

interface Job {
  id: number;
  status: string;
}

const JOBS_API = "/api/admin/price-jobs";

/** Starts a job, and resolves once the shop reports it done: from then on no request sees the old price. */
async function runJob(path: string, body: object): Promise<Job> {
  let job = await callAdmin<Job>(path, { body });
  while (job.status === "scheduled" || job.status === "running") {
    await pause(100);
    job = await callAdmin<Job>(`${JOBS_API}/${job.id}`);
  }
  if (job.status !== "done") throw new Error(`The price job ended as ${job.status}.`);
  return job;
}

/** A product's live price, and for the admin a real change to it that can be undone. */
export function PriceChange({ controls, around, onPrice, children }: Props): ReactNode {
  const { productId, isAdmin } = controls;
  const [live, setLive] = useState<Price | null>(null);
  const [cut, setCut] = useState(controls.cut);
  const { run, busy, error } = useAction();
  const job = { select: { ids: [productId] }, change: { percent: -10 } };

  async function readPrice(): Promise<Price> {
    const price = await callAdmin<Price>(`/api/prices/${productId}`);
    setLive(price);
    return price;
  }
  const refresh = (): Promise<unknown> => readPrice().then(onPrice, () => setLive(null));
  const first = useEffectEvent(refresh);
  useEffect(() => void first(), []);
  usePoll(busy ? null : 1000, refresh);

  async function cutPrice(): Promise<void> {
    const { listPrice: from } = await readPrice();
    const { id: jobId } = await runJob(JOBS_API, job);
    if ((await readPrice()).listPrice === from) throw new Error("The price is too low for 10% to change it.");
    setCut({ jobId, from });
  }

  async function putBack(): Promise<void> {
    if (!cut) return;
    // The shop refuses an undo that has nothing to restore, or skips the product. Either way the price shows it.
    await runJob(`${JOBS_API}/${cut.jobId}/undo`, {}).catch((thrown) => {
      if (!(thrown instanceof ApiError && thrown.problem.status === 409)) throw thrown;
    });
    const { listPrice } = await readPrice();
    setCut(null);
    if (listPrice === cut.from) return;
    const [before, now] = [cut.from, listPrice].map((amount) => formatMoney(amount, "en"));
    throw new Error(`The price was not put back to ${before}: it has been changed since the cut, and stays at ${now}.`);
  }

  return (
    <>
      <p>
        Live price <output className="inspect-price number">{live ? formatMoney(live.price, "en") : "…"}</output>
        {live?.saleEndsAt && <span className="muted"> on sale, list price {formatMoney(live.listPrice, "en")}</span>}
      </p>
      {isAdmin && (
        // Two buttons that keep their places, so that the second tap of a double tap lands on a disabled one.
        <div className="row">
          <Button kind="primary" disabled={busy || !live || cut !== null} onClick={() => run(() => around(cutPrice))}>
            Cut the price by 10%
          </Button>
          <Button kind="" disabled={busy || !live || !cut} onClick={() => run(() => around(putBack))}>
            Put the price back
          </Button>
        </div>
      )}
      <ErrorNotice error={error} />
      {children}
      <AdminCurl controls={controls} path={JOBS_API} body={job} />
    </>
  );
}

/** The same call of the admin API from a terminal. */
export function AdminCurl({ controls, path, body }: { controls: Controls; path: string; body: object }): ReactNode {
  const { terminal, publicUrl } = controls;
  const data = `-H 'Content-Type: application/json' -d ${shellQuote(JSON.stringify(body))} ${shellQuote(publicUrl + path)}`;
  return terminal && <pre>{`curl -H "Authorization: Bearer ${terminal.token}" ${data}`}</pre>;
}

export function SignInHint({ next, children }: { next: string; children: ReactNode }): ReactNode {
  return (
    <p className="notice info">
      <a href={`/admin/sign-in?${new URLSearchParams({ next })}`}>Sign in as the admin</a> {children}
    </p>
  );
}
