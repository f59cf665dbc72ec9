import type { ReactNode } from "react";
import type { Mail } from "@/db/schema/mail";

/** Shows the newest of an order's mails that have failed or are waiting after a failed try, the shopper's first. */
export function MailTrouble({ mails }: { mails: Mail[] }): ReactNode {
  const mail = mails.find(({ recipient }) => recipient) ?? mails[0];
  if (!mail) return null;
  const { recipient, status, error, orderId } = mail;
  return (
    <p className="notice warn">
      {`Mail to ${recipient ?? "the shop"} ${status === "failed" ? "was not delivered" : "is delayed"}: ${error}`}
      <br />
      {recipient && (
        <>
          <a href="#email">Correct the address</a>, or{" "}
        </>
      )}
      <a href={`/admin/mail?order=${orderId}`}>{recipient ? "see" : "See"} the mail</a>.
    </p>
  );
}
