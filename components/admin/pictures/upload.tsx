import type { ReactNode } from "react";
import { callAdmin } from "../call";
import { Button } from "../controls";
import { FieldProblem } from "../form/fields";
import { useEnclosingForm } from "../form/form";
import { valueAt } from "../form/values";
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

interface PictureProps {
  name: string;
  /** Tells the buttons of several pictures apart. */
  which?: string;
  /** Stores a picture, and returns its URL. */
  upload(file: File): Promise<string>;
  thumbnail(url: string): ReactNode;
}

/** The control for a form's value that is a picture's URL, or null. */
export function PictureInput({ name, which = "", upload, thumbnail }: PictureProps): ReactNode {
  const { values, saved, set, run } = useEnclosingForm();
  const [url, theirs] = [values, saved].map((held) => valueAt(held, name) as string | null | undefined);
  return (
    <>
      <div className="admin-buttons">
        {url && thumbnail(url)}
        <UploadButton label={`New picture${which}`} onPick={([file]) => run(async () => set(name, await upload(file)))}>
          {url ? "Replace" : "Upload"}
        </UploadButton>
        {url && (
          <Button aria-label={`Remove the picture${which}`} onClick={() => set(name, null)}>
            ×
          </Button>
        )}
      </div>
      <FieldProblem name={name} theirs={theirs && thumbnail(theirs)} />
    </>
  );
}
