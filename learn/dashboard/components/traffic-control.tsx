import type { FormEvent, ReactNode } from "react";
import { ErrorNotice, useAction } from "@/components/admin/action";
import { callAdmin } from "@/components/admin/call";
import { Scripted } from "@/components/admin/scripted";
import { TRAFFIC } from "../limits";
import type { Traffic } from "../traffic";

interface Props {
  traffic: Traffic | null;
  onChange(): Promise<unknown>;
}

const API = "/api/admin/traffic";

export function TrafficControl({ traffic, onChange }: Props): ReactNode {
  const { run, error } = useAction();
  const running = Boolean(traffic?.secondsLeft);

  function submit(event: FormEvent<HTMLFormElement>): void {
    event.preventDefault();
    const form = new FormData(event.currentTarget);
    const body = { rate: Number(form.get("rate")), seconds: Number(form.get("seconds")) };
    run(() => callAdmin(API, { body }).then(onChange));
  }
  const stop = (): Promise<void> => run(() => callAdmin(API, { method: "DELETE" }).then(onChange));

  return (
    <form className="panel stack" aria-label="Shopper traffic" onSubmit={submit}>
      <Scripted busy={false}>
        <div className="row dashboard-traffic">
          <label className="field">
            <span>Page views a second</span>
            <input name="rate" type="number" min={1} max={TRAFFIC.maxRate} defaultValue={TRAFFIC.rate} required />
          </label>
          <label className="field">
            <span>For how many seconds</span>
            <input
              name="seconds"
              type="number"
              min={1}
              max={TRAFFIC.maxSeconds}
              defaultValue={TRAFFIC.seconds}
              required
            />
          </label>
          <button type="submit" className="button primary" disabled={running}>
            Send in shoppers
          </button>
          <button type="button" className="button" disabled={!running} onClick={stop}>
            Stop the shoppers
          </button>
          <p className="small muted">{describe(traffic)}</p>
        </div>
      </Scripted>
      <ErrorNotice error={error} />
    </form>
  );
}

function describe(traffic: Traffic | null): string {
  if (!traffic) return "They read real pages and prices through the edge, and buy nothing.";
  const { rate, secondsLeft, views, failures } = traffic;
  const counts = `${views.toLocaleString("en")} page views, ${failures.toLocaleString("en")} failed.`;
  return secondsLeft > 0 ? `Browsing at ${rate} a second, for ${secondsLeft} s more: ${counts}` : `Last run: ${counts}`;
}
