import type { ReactNode } from "react";
import { ErrorNotice } from "@/components/admin/action";
import { callAdmin } from "@/components/admin/call";
import { Button } from "@/components/admin/controls";
import { Field } from "@/components/admin/form/fields";
import { Form } from "@/components/admin/form/form";
import { useForm } from "@/components/admin/form/use-form";
import { TRAFFIC } from "../limits";
import type { Traffic } from "../traffic";

interface Props {
  traffic: Traffic | null;
  /** Page views a second, as last measured. */
  delivered: number | null;
  onChange(): Promise<unknown>;
}

const API = "/api/admin/traffic";

export function TrafficControl({ traffic, delivered, onChange }: Props): ReactNode {
  const form = useForm({ rate: TRAFFIC.rate, seconds: TRAFFIC.seconds });
  const running = Boolean(traffic?.secondsLeft);

  async function start(): Promise<void> {
    await callAdmin(API, { body: { rate: Number(form.values.rate), seconds: Number(form.values.seconds) } });
    form.reset(form.values);
    await onChange();
  }
  const stop = (): Promise<void> => form.run(() => callAdmin(API, { method: "DELETE" }).then(onChange));

  return (
    <Form form={form} className="panel" aria-label="Shopper traffic" onSubmit={start}>
      <div className="row dashboard-traffic">
        <Field name="rate" label="Page views a second" type="number" min={1} max={TRAFFIC.maxRate} required />
        <Field name="seconds" label="For how many seconds" type="number" min={1} max={TRAFFIC.maxSeconds} required />
        <button type="submit" className="button primary" disabled={running}>
          Send in shoppers
        </button>
        <Button kind="" disabled={!running} onClick={stop}>
          Stop the shoppers
        </Button>
        <p className="small muted">{describe(traffic, delivered)}</p>
      </div>
      <ErrorNotice error={form.error} />
    </Form>
  );
}

function describe(traffic: Traffic | null, delivered: number | null): string {
  if (!traffic) return "They read real pages and prices through the edge, and buy nothing.";
  const { rate, secondsLeft, views, failures } = traffic;
  const counts = `${views.toLocaleString("en")} page views sent, ${failures.toLocaleString("en")} failed.`;
  if (secondsLeft === 0) return `Last run: ${counts}`;
  const pace = delivered ? `${Math.round(delivered)} delivered` : "none seen delivered";
  return `${rate} a second asked for, ${pace}. ${secondsLeft} s to go: ${counts}`;
}
