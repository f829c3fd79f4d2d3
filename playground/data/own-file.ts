/** The user's file as the page keeps it. */
import { LIMITS } from "../../src/io/limits.js";

/** File systems allow 255 bytes, and a browser needs some for its own suffixes. */
const LONGEST_NAME = 60;

/**
 * Gives the file under a name that a download keeps, so that the code finds it. A browser's `File` only points at the
 * disk, and cannot be read once that changes, so its bytes are copied. One too large for the readers is not.
 */
export function holdFile(file: File): () => File {
  const name = savableName(file.name);
  let held = new File([file], name);
  const keep = (bytes: ArrayBuffer) => {
    held = new File([bytes], name);
  };
  // If it cannot be read, the worker says so.
  if (file.size <= LIMITS.fileBytes) file.arrayBuffer().then(keep, () => {});
  return () => held;
}

/** Browsers each replace other characters, trim the ends, and rename Windows' devices and shortcuts. */
function savableName(name: string): string {
  const plain = name.normalize().replace(/[^\p{L}\p{N}\p{M} .'()+,=-]/gu, "_");
  const trimmed = [...plain]
    .slice(-LONGEST_NAME)
    .join("")
    .replace(/ +/g, " ")
    .replace(/^[ .]+|[ .]+$/g, "");
  return (
    trimmed.replace(/^(con|prn|aux|nul|com\d|lpt\d)(?=\.|$)|(?<=\.)(lnk|local|scf|url|desktop)$/gi, "$&_") || "data"
  );
}
