import { useEffect, useState } from "react";

const HOME = { x: 0, y: 0, scale: 1 };
const ARROWS = { ArrowLeft: [60, 0], ArrowRight: [-60, 0], ArrowUp: [0, 60], ArrowDown: [0, -60] };

/** Scroll, drag the background or use the arrow keys to pan. Pinch, or scroll with Ctrl, to zoom. */
export function usePanZoom(board, enabled) {
  const [view, setView] = useState(HOME);

  const pan = (dx, dy) => setView((old) => ({ ...old, x: old.x + dx, y: old.y + dy }));
  const zoom = (factor, x = innerWidth / 2, y = innerHeight / 2) =>
    setView((old) => {
      const scale = Math.min(4, Math.max(0.2, old.scale * factor));
      const ratio = scale / old.scale;
      return { scale, x: x - (x - old.x) * ratio, y: y - (y - old.y) * ratio };
    });

  useEffect(() => {
    if (!enabled) return undefined;
    const element = board.current;
    const stop = new AbortController();
    const on = (type, listener) => element.addEventListener(type, listener, { signal: stop.signal, passive: false });
    let last = null;
    on("wheel", (event) => {
      event.preventDefault();
      if (event.ctrlKey || event.metaKey) zoom(Math.exp(-event.deltaY / 300), event.clientX, event.clientY);
      else pan(-event.deltaX, -event.deltaY);
    });
    on("pointerdown", (event) => {
      if (event.pointerType === "mouse" && event.target.closest("[data-dc-slot]")) return;
      element.setPointerCapture(event.pointerId);
      last = event;
    });
    on("pointermove", (event) => {
      if (!last) return;
      pan(event.clientX - last.clientX, event.clientY - last.clientY);
      last = event;
    });
    on("lostpointercapture", () => (last = null));
    on("keydown", (event) => event.target === element && ARROWS[event.key] && pan(...ARROWS[event.key]));
    return () => stop.abort();
  }, [board, enabled]);

  return { view, zoom, reset: () => setView(HOME) };
}
