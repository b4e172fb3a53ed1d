import { cn } from "@/lib/utils";

const pages = ["Overview", "Deployments", "Domains", "Settings"];

export function Sidebar({ current }: { current: string }) {
  return (
    <aside className="hidden w-56 shrink-0 border-r border-line bg-white p-4 md:block">
      <p className="mb-6 px-3 text-lg font-bold text-brand">Harbor</p>
      <nav className="grid gap-1">
        {pages.map((page) => (
          <a
            key={page}
            href={`#${page}`}
            className={cn("rounded-lg px-3 py-2 text-sm text-slate-600", page === current && "bg-brand-soft text-brand")}
          >
            {page}
          </a>
        ))}
      </nav>
    </aside>
  );
}
