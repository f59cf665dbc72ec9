import type { ComponentProps, ReactNode } from "react";

/** The id of the one form on a page whose typed values are kept, and the address that keeps them. */
export const DRAFT_FORM = "draft-form";
export const DRAFT_ACTION = "/api/draft";

/** Keeps what was typed into the page's form, unchecked, and does not send it to its own action. */
export function DraftButton(props: ComponentProps<"button">): ReactNode {
  return <button type="submit" form={DRAFT_FORM} formAction={DRAFT_ACTION} formNoValidate {...props} />;
}

/** A link away from the form. Without scripts only a button can take typed values along, so CSS shows that instead. */
export function DraftLink({ children, ...link }: ComponentProps<"a"> & { href: string }): ReactNode {
  return (
    <>
      <a {...link} data-draft-link="">
        {children}
      </a>
      <DraftButton className={link.className} lang={link.lang} name="to" value={link.href} hidden>
        {children}
      </DraftButton>
    </>
  );
}

/** Enter presses a form's first button in the document. This goes before any `DraftLink` that precedes the form. */
export function DefaultButton(): ReactNode {
  return <button type="submit" form={DRAFT_FORM} hidden />;
}
