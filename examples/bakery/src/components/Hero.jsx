import { Button } from "./Button";

const eyebrow = { margin: 0, color: "#9a3f12", fontSize: 13, letterSpacing: "0.12em", textTransform: "uppercase" };
const show = (id) => () => document.getElementById(id).scrollIntoView({ behavior: "smooth" });

export function Hero() {
  return (
    <section className="hero">
      <p style={eyebrow}>Since 2009</p>
      <h1 className="hero-title">Slow bread for fast mornings</h1>
      <p className="hero-lead">
        Flour, water, salt and <em>a great deal of patience</em>.
      </p>
      <div style={{ display: "flex", gap: 12, justifyContent: "center" }}>
        <Button onClick={show("order")}>Order a loaf</Button>
        <Button kind="quiet" onClick={show("menu")}>See the bread</Button>
      </div>
    </section>
  );
}
