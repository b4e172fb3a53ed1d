import * as Primitive from "@radix-ui/react-dialog";
import type { ComponentProps } from "react";

export const Dialog = Primitive.Root;
export const DialogTrigger = Primitive.Trigger;
export const DialogClose = Primitive.Close;

type Props = ComponentProps<typeof Primitive.Content> & { title: string; description: string };

export function DialogContent({ title, description, children, ...props }: Props) {
  return (
    <Primitive.Portal>
      <Primitive.Overlay className="fixed inset-0 bg-slate-900/50" />
      <Primitive.Content className="fixed top-1/2 left-1/2 w-96 -translate-1/2 rounded-card bg-white p-6" {...props}>
        <Primitive.Title className="text-lg font-semibold">{title}</Primitive.Title>
        <Primitive.Description className="mt-1 text-sm text-slate-600">{description}</Primitive.Description>
        {children}
      </Primitive.Content>
    </Primitive.Portal>
  );
}
