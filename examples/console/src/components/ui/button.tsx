import { Slot } from "@radix-ui/react-slot";
import { cva, type VariantProps } from "class-variance-authority";
import type { ComponentProps } from "react";
import { cn } from "@/lib/utils";

const buttonVariants = cva("inline-flex items-center justify-center rounded-lg text-sm font-medium", {
  variants: {
    variant: {
      primary: "bg-brand text-white hover:bg-brand/90",
      outline: "border border-line bg-white hover:bg-slate-100",
      ghost: "text-brand hover:bg-brand-soft",
    },
    size: { regular: "px-4 py-2", small: "px-2 py-1" },
  },
  defaultVariants: { variant: "primary", size: "regular" },
});

type Props = ComponentProps<"button"> & VariantProps<typeof buttonVariants> & { asChild?: boolean };

export function Button({ className, variant, size, asChild = false, ...props }: Props) {
  const Tag = asChild ? Slot : "button";
  return <Tag data-slot="button" className={cn(buttonVariants({ variant, size }), className)} {...props} />;
}
