import { loaves } from "../data";
import { Button } from "./Button";

function Field({ label, children }) {
  return (
    <label className="field">
      <span>{label}</span>
      {children}
    </label>
  );
}

export function OrderForm({ onOrder }) {
  function submit(event) {
    event.preventDefault();
    onOrder(Object.fromEntries(new FormData(event.currentTarget)));
  }
  return (
    <form className="order" onSubmit={submit}>
      <Field label="Your name">
        <input name="name" placeholder="Ada" />
      </Field>
      <Field label="Loaf">
        <select name="loaf">
          {loaves.map(({ name }) => (
            <option key={name}>{name}</option>
          ))}
        </select>
      </Field>
      <Button type="submit">Reserve</Button>
    </form>
  );
}
