import type { ReactNode } from "react";
import { callAdmin } from "../call";
import "./pictures.css";

export function uploadPicture(file: File): Promise<{ small: string; large: string }> {
  return callAdmin<{ small: string; large: string }>("/api/admin/pictures", { body: file }).catch((error: Error) => {
    throw Object.assign(error, { message: `${file.name}: ${error.message}` });
  });
}

interface Props {
  /** Its accessible name. */
  label: string;
  multiple?: boolean;
  onPick(files: [File, ...File[]]): Promise<void>;
  children: ReactNode;
}

/** A button that asks for picture files. */
export function UploadButton({ label, multiple, onPick, children }: Props): ReactNode {
  return (
    <label className="button small admin-upload">
      {children}
      <input
        type="file"
        aria-label={label}
        multiple={multiple}
        accept=".jpg,.jpeg,.png,.webp,.avif,.gif,.tif,.tiff"
        onChange={({ target }) => {
          const [first, ...others] = target.files ?? [];
          // Cleared, so that choosing the same file again counts as a change.
          if (first) onPick([first, ...others]).then(() => Object.assign(target, { value: "" }));
        }}
      />
    </label>
  );
}
