"use client";

import type { ReactNode } from "react";
import type { Order } from "@/lib/checkout/orders/read";
import { callAdmin } from "../call";
import { Field } from "../form/fields";
import { Form, Submit } from "../form/form";
import { useForm } from "../form/use-form";

export function CorrectForm({ order }: { order: Order }): ReactNode {
  const form = useForm(order, { storedIn: (problem) => problem.order as Order | undefined });
  const isOpen = order.status === "placed";

  async function save(): Promise<void> {
    await callAdmin(`/api/admin/orders/${order.id}`, { method: "PATCH", body: { ...form.edits, was: form.was } });
    await form.leave(`/admin/orders/${order.id}`);
  }

  return (
    <details className="panel">
      <summary>{isOpen ? "Correct the address or e-mail" : "Correct the e-mail address"}</summary>
      <Form form={form} onSubmit={save}>
        {isOpen && (
          <>
            <div className="columns">
              <Field name="name" label="Name" required />
              <Field name="phone" label="Phone" type="tel" required />
            </div>
            <Field name="address" label="Address" rows={3} required />
            <Field name="postcode" label="Postcode" />
          </>
        )}
        <Field
          name="email"
          label="E-mail"
          type="email"
          hint="Mail that has not been delivered goes to the new address."
        />
        <Submit label="Save correction" />
      </Form>
    </details>
  );
}
