"use client";

import type { ReactNode } from "react";
import { callAdmin } from "../call";
import { Input } from "../form/fields";
import { Form, Submit } from "../form/form";
import { useForm } from "../form/use-form";

const LABEL = "Tracking number or link";

export function ShipForm({ id, tracking, isShipped }: { id: number; tracking: string; isShipped: boolean }): ReactNode {
  const form = useForm({ tracking });

  async function ship(): Promise<void> {
    await callAdmin(`/api/admin/orders/${id}/ship`, { body: form.values });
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
