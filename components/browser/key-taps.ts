/** Gives the buy form a key for each showing of its page, by which the cart tells a double tap from a second visit. */
export function keyTaps(): void {
  let key = "";
  addEventListener("pageshow", ({ persisted }) => {
    if (persisted) key = "";
  });
  addEventListener("formdata", (event) => {
    const { formData } = event as FormDataEvent;
    key ||= String(Math.random());
    if (formData.has("tapKey")) formData.set("tapKey", key);
  });
}
