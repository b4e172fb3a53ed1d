// A small board with Design Space's slot structure, which is what refs count through:
// child 0 of an artboard is its header and child 1 its card; a raw page has no chrome.
import { Children, createContext, useContext, useRef, useSyncExternalStore } from "react";
import { usePanZoom } from "./pan-zoom.js";
import "./design-canvas.css";

const OpenPage = createContext(null);

function onHashChange(listener) {
  window.addEventListener("hashchange", listener);
  return () => window.removeEventListener("hashchange", listener);
}

export function DesignCanvas({ children, style }) {
  const pages = Children.toArray(children)
    .filter((child) => child.type === DCPage)
    .map((child) => child.props);
  const wanted = useSyncExternalStore(onHashChange, () => location.hash.slice(1));
  const open = pages.find((page) => page.id === wanted) ?? pages[0];
  const board = useRef(null);
  const { view, zoom, reset } = usePanZoom(board, !open?.raw);
  const transform = open?.raw ? "none" : `translate(${view.x}px, ${view.y}px) scale(${view.scale})`;

  return (
    <OpenPage.Provider value={open?.id}>
      <main ref={board} className={open?.raw ? "dc-raw" : "design-canvas"} style={style} tabIndex={0}>
        <div className="dc-world" style={{ transform }}>
          {children}
        </div>
      </main>
      <nav className="dc-bar" aria-label="Board" data-noncommentable="">
        {pages.map((page) => (
          <a key={page.id} href={`#${page.id}`} aria-current={page === open ? "page" : undefined}>
            {page.title}
          </a>
        ))}
        {!open?.raw && (
          <>
            <button aria-label="Zoom out" onClick={() => zoom(0.8)}>
              −
            </button>
            <button title="Reset the view" onClick={reset}>
              {Math.round(view.scale * 100)}%
            </button>
            <button aria-label="Zoom in" onClick={() => zoom(1.25)}>
              +
            </button>
          </>
        )}
      </nav>
    </OpenPage.Provider>
  );
}

export function DCPage({ id, raw = false, children }) {
  if (useContext(OpenPage) !== id) return null;
  if (!raw) return children;
  return (
    <div data-dc-slot={id} data-dc-page-raw="">
      {children}
    </div>
  );
}

export function DCSection({ id, title, subtitle, children }) {
  return (
    <section className="dc-section" data-dc-section={id}>
      <header data-noncommentable="">
        <h1 className="dc-title">{title}</h1>
        <p className="dc-subtitle">{subtitle}</p>
      </header>
      <div className="dc-row">{children}</div>
    </section>
  );
}

export function DCArtboard({ id, label, width, height, children }) {
  return (
    <div data-dc-slot={id}>
      <div className="dc-header" data-noncommentable="">
        {label}
      </div>
      <div className="dc-card" style={{ width, height }}>
        {children}
      </div>
    </div>
  );
}
