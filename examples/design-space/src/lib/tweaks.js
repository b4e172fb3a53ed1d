import { useSyncExternalStore } from "react";

function subscribe(onChange) {
  window.addEventListener("scopekit:tweaks", onChange);
  return () => window.removeEventListener("scopekit:tweaks", onChange);
}

/** The values of the Tweaks panel under `scopekit live`, and the defaults anywhere else. */
export function useTweaks(defaults) {
  return useSyncExternalStore(subscribe, () => window.scopekitTweaks ?? defaults);
}
