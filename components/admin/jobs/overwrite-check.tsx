import type { ReactNode } from "react";

/** The consent that an edited export needs where the shop has changed too. */
export function OverwriteCheck({
  checked,
  onChange,
}: {
  checked: boolean;
  onChange(checked: boolean): void;
}): ReactNode {
  return (
    <label className="check">
      <input type="checkbox" checked={checked} onChange={(event) => onChange(event.target.checked)} />
      Overwrite the newer values with the file's
    </label>
  );
}
