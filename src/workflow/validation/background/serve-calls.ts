/** The other side of a `BackgroundThread`. */

import type { MessagePort } from "node:worker_threads";
import { type Configuration, configure } from "../../../compute/threads/settings.js";
import { recordError } from "../../../data/errors.js";
import { asLimitError } from "../../../data/exhaustion.js";
import { receiveParcel, sendParcel } from "./parcel.js";
import type { Notice } from "./thread.js";

/** Finer progress than this would only flood the caller's event loop. */
const PROGRESS_STEP = 0.002;

export function serveCalls<Request>(
  notices: MessagePort,
  parcels: MessagePort,
  answer: (request: Request, onProgress: (share: number) => void) => unknown,
): void {
  const notify = (notice: Notice) => notices.postMessage(notice);
  notices.on("message", async (settings: Configuration) => {
    configure(settings);
    const request = (await receiveParcel(parcels)) as Request;
    let reported = 0;
    const onProgress = (share: number) => {
      if (share <= reported || share < Math.min(reported + PROGRESS_STEP, 1)) return;
      reported = share;
      notify({ share });
    };
    let result: unknown;
    try {
      result = answer(request, onProgress);
    } catch (error) {
      return notify({ error: recordError(asLimitError(error)) });
    }
    onProgress(1);
    await sendParcel(parcels, result);
    notify({ done: true });
  });
}
