// Errors, and the progress of long work.

import { element } from "./dom.js";

const error = element("error", HTMLDivElement);
const job = element("job", HTMLDivElement);
const jobText = element("job-text", HTMLParagraphElement);

/** @type {AbortController | undefined} */
let running;

element("dismiss", HTMLButtonElement).onclick = clearError;
element("cancel", HTMLButtonElement).onclick = cancelJob;

/**
 * @param {unknown} cause
 * @returns {boolean}
 */
export function isCancellation(cause) {
  return cause instanceof DOMException && cause.name === "AbortError";
}

/** @param {unknown} cause */
export function showError(cause) {
  if (isCancellation(cause)) return;
  const text = cause instanceof Error ? cause.message : String(cause);
  error.hidden = false;
  element("error-text", HTMLParagraphElement).textContent = text;
}

export function clearError() {
  error.hidden = true;
}

export function cancelJob() {
  running?.abort();
}

/**
 * Shows the progress of long work, and any error that ends it. It cancels the job before.
 *
 * @param {string} title
 * @param {(signal: AbortSignal, report: (text: string) => void) => Promise<void>} work
 * @returns {Promise<unknown>} That error, if there is one.
 */
export async function runJob(title, work) {
  cancelJob();
  clearError();
  const own = new AbortController();
  const report = (/** @type {string} */ text) => void (jobText.textContent = text);
  [running, job.hidden] = [own, false];
  report(title);
  try {
    return await work(own.signal, report);
  } catch (cause) {
    showError(cause);
    return cause;
  } finally {
    if (running === own) [running, job.hidden] = [undefined, true];
  }
}
