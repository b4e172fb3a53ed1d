// Show the diff that overrides or tweaks amount to, and write it. Invariant: what is written is the diff that was shown.

import { diffView } from "../diff.js";
import { button, fill, h } from "../dom.js";
import { dock, layer, toast } from "../shell.js";
import { callout, counted, iconButton, refill } from "./parts.js";
import { attempt, send } from "./state.js";

const OFFER_MILLISECONDS = 20_000;

const receipt = h("div", { class: "panel pill", role: "status" });
let receiptTimer = 0;

function offerUndo({ transaction, diff }) {
  const files = [...diff.matchAll(/^\+\+\+ (?:b\/)?(.+)$/gm)].map(([, name]) => name.trim().split("/").at(-1));
  const undo = async () => {
    if (!(await attempt("revert", { transaction }))) return;
    receipt.remove();
    toast("The source is as it was.");
  };
  fill(
    receipt,
    h("span", { class: "grow clip" }, `Wrote ${files.length === 1 ? files[0] : counted(files.length, "file")}`),
    button("Undo", undo),
  );
  dock.append(receipt);
  clearTimeout(receiptTimer);
  receiptTimer = setTimeout(() => receipt.remove(), OFFER_MILLISECONDS);
}

/** `plan()` resolves to a dry run, which `write(plan)` carries out. `explain(skip, replan)` shows one skipped entry. */
export function reviewPromotion({ title, plan, write, explain }) {
  const [body, footer] = [h("div", { class: "side-body" }), h("footer", { class: "row end" })];
  const close = () => dialog.close();
  const header = h("header", { class: "row" }, h("h2", { class: "grow" }, title), iconButton("Close", "close", close));
  const dialog = h(
    "dialog",
    { class: "panel modal", "aria-label": title, tabindex: -1, onclose: () => dialog.remove() },
    header,
    body,
    footer,
  );

  async function confirm(planned, control) {
    control.disabled = true;
    try {
      const done = await send(...write(planned));
      close();
      if (done.transaction) offerUndo(done);
    } catch (error) {
      await replan(error.message);
    }
  }

  async function replan(warning) {
    refill(body, h("p", { class: "muted", role: "status" }, "Working out the edits…"));
    refill(footer, button("Cancel", close));
    try {
      const planned = await plan();
      const notes = [...new Set(planned.promoted.flatMap((entry) => entry.notes))];
      const control = button("Write to source", () => confirm(planned, control), {
        kind: "primary",
        disabled: !planned.promoted.length,
      });
      refill(
        body,
        warning && callout("danger", warning),
        planned.diff ? diffView(planned.diff) : h("p", { class: "muted" }, "No source would change."),
        notes.map((note) => h("p", { class: "muted" }, note)),
        planned.skipped.length > 0 && [
          h("h3", {}, "Staying as overrides"),
          h(
            "ul",
            { class: "cards" },
            planned.skipped.map((skip) => explain(skip, replan)),
          ),
        ],
      );
      footer.append(control);
      control.focus();
    } catch (error) {
      refill(body, callout("danger", error.message));
    }
  }

  layer.append(dialog);
  dialog.showModal();
  replan();
}
