// Carries files to and from a browser that does not share hag's disk.
import { refOf } from "../locate/refs";

interface Sent {
  name: string;
  type: string;
  base64: string;
}

/** Does to `input` what choosing these files would. */
export function receiveFiles(input: HTMLInputElement, files: Sent[]): void {
  const chosen = new DataTransfer();
  for (const { name, type, base64 } of files) {
    const text = atob(base64);
    const bytes = new Uint8Array(text.length);
    for (let index = 0; index < text.length; index++) bytes[index] = text.charCodeAt(index);
    chosen.items.add(new File([bytes], name, { type }));
  }
  input.files = chosen.files;
  input.dispatchEvent(new Event("input", { bubbles: true, composed: true }));
  input.dispatchEvent(new Event("change", { bubbles: true }));
}

let holder: HTMLInputElement | undefined;

/** A file input, for the runtime to give a download to. */
export function makeFileHolder(): string {
  holder = Object.assign(document.createElement("input"), { type: "file" });
  document.documentElement.append(holder);
  return refOf(holder);
}

/** Those bytes of the holder's file in base64, or null if it cannot be read. */
export function readHeldFile({ start, size }: { start: number; size: number }): Promise<string | null> {
  const file = holder?.files?.[0];
  return new Promise((resolve) => {
    const reader = new FileReader();
    reader.onloadend = () => {
      resolve(typeof reader.result === "string" ? reader.result.replace(/^data:([^,]*,)?/, "") : null);
    };
    // Only the whole of a file that seems empty shows whether it is there.
    if (file) reader.readAsDataURL(file.size === 0 ? file : file.slice(start, start + size));
    else resolve(null);
  });
}
