import { forwardRef, type ComponentProps } from "react";
import { cn } from "@/lib/utils";

export const Input = forwardRef<HTMLInputElement, ComponentProps<"input">>(({ className, ...props }, ref) => (
  <input ref={ref} className={cn("w-full rounded-lg border border-line bg-white px-3 py-2 text-sm", className)} {...props} />
));
Input.displayName = "Input";
