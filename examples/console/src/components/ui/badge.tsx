import type { ReactNode } from "react";
import { cn } from "@/lib/utils";

const tones = {
  ready: "bg-emerald-100 text-emerald-800",
  building: "bg-amber-100 text-amber-800",
  failed: "bg-rose-100 text-rose-800",
};

export function Badge({ tone, children }: { tone: keyof typeof tones; children: ReactNode }) {
  return <span className={cn("rounded-full px-2 py-0.5 text-xs font-medium capitalize", tones[tone])}>{children}</span>;
}
