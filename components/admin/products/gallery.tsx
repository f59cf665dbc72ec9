import type { ReactNode } from "react";
import { PICTURE_RULES } from "@/lib/admin/pictures/limits";
import { Button, MoveButtons, moved } from "../controls";
import { FieldProblem, Input } from "../form/fields";
import { UploadButton } from "../pictures/upload";
import type { ProductState } from "./use-product-form";

export function Gallery({ form }: { form: ProductState }): ReactNode {
  const { gallery } = form.values;
  const set = (pictures: typeof gallery): void => form.set("gallery", pictures);
  const theirs = form.saved.gallery.map(({ url }) => form.thumbnail(url));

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
      {gallery.map(({ url }, index) => {
        const what = `picture ${index + 1}`;
        const repeats = gallery.slice(0, index).filter((other) => other.url === url).length;
        return (
          <div className="admin-gallery-item" key={`${url} ${repeats}`}>
            {form.thumbnail(url, 88)}
            <Input
              name={`gallery.${index}.alt`}
              aria-label={`Alt text of ${what}`}
              placeholder="Alt text: what it shows"
              maxLength={512}
            />
            <div className="admin-buttons">
              <MoveButtons
                what={what}
                index={index}
                count={gallery.length}
                onMove={(to) => set(moved(gallery, index, to))}
              />
              <Button aria-label={`Remove ${what}`} onClick={() => set(gallery.toSpliced(index, 1))}>
                Remove
              </Button>
            </div>
          </div>
        );
      })}
      <FieldProblem name="gallery" theirs={theirs.length > 0 && theirs} />
      <p>
        <UploadButton label="Add pictures" multiple onPick={(files) => form.run(() => add(files))}>
          Add pictures
        </UploadButton>
      </p>
      <small className="muted">{`${PICTURE_RULES}. A picture of any shape is shown whole.`}</small>
    </section>
  );
}
