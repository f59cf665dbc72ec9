import type { ReactNode } from "react";
import { PICTURE_RULES } from "@/lib/admin/pictures/limits";
import { MoveButtons, moved } from "../move-buttons";
import { UploadButton } from "../pictures/upload";
import { type Form, TheirChange, Thumbnail } from "./controls";

export function Gallery({ form }: { form: Form }): ReactNode {
  const { gallery } = form.shared;
  const set = (pictures: typeof gallery): void => form.edit({ gallery: pictures });
  const theirs = (form.theirs.gallery ?? []) as typeof gallery;

  async function add(files: File[]): Promise<void> {
    let pictures = gallery;
    for (const file of files) {
      const url = await form.upload(file);
      if (!pictures.some((picture) => picture.url === url)) pictures = [...pictures, { url, alt: "" }];
      // Those that arrived are kept, even if the next is refused.
      set(pictures);
    }
  }

  return (
    <section className="panel stack">
      <h2>Gallery</h2>
      {gallery.map(({ url, alt }, index) => (
        <div
          className="admin-gallery-item"
          key={`${url} ${gallery.slice(0, index).filter((other) => other.url === url).length}`}
        >
          <Thumbnail preview={form.previews[url]} side={88} />
          <input
            aria-label={`Alt text of picture ${index + 1}`}
            placeholder="Alt text: what it shows"
            value={alt}
            maxLength={512}
            onChange={({ target }) => set(gallery.with(index, { url, alt: target.value }))}
          />
          <div className="admin-buttons">
            <MoveButtons
              what={`picture ${index + 1}`}
              index={index}
              count={gallery.length}
              onMove={(to) => set(moved(gallery, index, to))}
            />
            <button
              className="button small"
              type="button"
              aria-label={`Remove picture ${index + 1}`}
              onClick={() => set(gallery.toSpliced(index, 1))}
            >
              Remove
            </button>
          </div>
        </div>
      ))}
      <TheirChange
        form={form}
        path="gallery"
        shown={
          theirs.length > 0
            ? theirs.map(({ url }) => <Thumbnail key={url} preview={form.previews[url]} side={44} />)
            : undefined
        }
      />
      <p>
        <UploadButton label="Add pictures" multiple onPick={(files) => form.run(() => add(files))}>
          Add pictures
        </UploadButton>
      </p>
      <small className="muted">{`${PICTURE_RULES}. A picture of any shape is shown whole.`}</small>
    </section>
  );
}
