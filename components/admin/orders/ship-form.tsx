"use client";

import type { ReactNode } from "react";
import { callAdmin } from "../call";
import { Input } from "../form/fields";
import { Form, Submit } from "../form/form";
import { useForm } from "../form/use-form";

const LABEL = "Tracking number or link";

export function ShipForm({ id, tracking, isShipped }: { id: number; tracking: string; isShipped: boolean }): ReactNode {
  const form = useForm({ tracking }, { storedIn: (problem) => problem.order as { tracking: string } | undefined });

  async function ship(): Promise<void> {
    const isCleared = isShipped && !form.values.tracking.trim();
    await (isCleared
      ? callAdmin(`/api/admin/orders/${id}`, { method: "PATCH", body: { ...form.edits, was: form.was } })
      : callAdmin(`/api/admin/orders/${id}/ship`, { body: { tracking: form.values.tracking } }));
    await form.leave(`/admin/orders/${id}`);
  }

  return (
    <Form form={form} onSubmit={ship}>
      <div className="row">
        <Input name="tracking" aria-label={LABEL} placeholder={LABEL} />
        <Submit kind={isShipped ? "" : "primary"} label={isShipped ? "Update tracking" : "Mark as shipped"} />
      </div>
    </Form>
  );
}
