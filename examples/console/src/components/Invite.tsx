import { Button, Dialog, DialogClose, DialogContent, DialogTrigger, Input } from "@/components/ui";

export function Invite() {
  return (
    <Dialog>
      <DialogTrigger asChild>
        <Button>Invite teammate</Button>
      </DialogTrigger>
      <DialogContent title="Invite a teammate" description="They can deploy every service in this workspace.">
        <form className="mt-4 grid gap-4" onSubmit={(event) => event.preventDefault()}>
          <label className="grid gap-1 text-sm">
            Email
            <Input type="email" name="email" placeholder="grace@example.com" />
          </label>
          <div className="flex justify-end gap-2">
            <DialogClose asChild>
              <Button variant="outline">Cancel</Button>
            </DialogClose>
            <DialogClose asChild>
              <Button>Send invite</Button>
            </DialogClose>
          </div>
        </form>
      </DialogContent>
    </Dialog>
  );
}
