// Hear of the errors that an error boundary catches. No `error` event tells of them: they are only logged.

// React's own words, and React Router's for an app whose root has replaced React's log.
const CAUGHT = /The above error occurred in|caught the following error during render/;

/** The listener gets the error's message. */
export function onCaughtError(listener) {
  const log = console.error;
  console.error = function (...parts) {
    const error = parts.find((part) => part instanceof Error);
    if (error && parts.some((part) => typeof part === "string" && CAUGHT.test(part))) queueMicrotask(() => listener(String(error)));
    return log.apply(this, parts);
  };
}
