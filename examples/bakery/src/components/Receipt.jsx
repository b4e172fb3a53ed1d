import { useEffect, useRef } from "react";
import { Button } from "./Button";

export function Receipt({ order, onClose }) {
  const dialog = useRef(null);
  useEffect(() => dialog.current.showModal(), []);
  return (
    <dialog ref={dialog} className="receipt" onClose={onClose}>
      <h2 style={{ marginTop: 0 }}>Thank you, {order.name || "friend"}</h2>
      <p>
        Your <b>{order.loaf}</b> will be waiting.
      </p>
      <Button kind="quiet" onClick={onClose}>Close</Button>
    </dialog>
  );
}
