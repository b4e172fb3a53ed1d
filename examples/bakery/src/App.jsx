import { useState } from "react";
import { Hero } from "./components/Hero";
import { Menu } from "./components/Menu";
import { OrderForm } from "./components/OrderForm";
import { Receipt } from "./components/Receipt";
import { Section } from "./components/Section";
import { hours } from "./data";

export default function App() {
  const [order, setOrder] = useState(null);
  return (
    <>
      <header className="masthead">
        <a className="wordmark" href="#top">Rye & Rise</a>
        <nav className="nav">
          <a className="link" href="#menu">Bread</a>
          <a className="link" href="#order">Order</a>
          <a className="link" href="#visit">Visit</a>
        </nav>
      </header>
      <main id="top">
        <Hero />
        <Section id="menu" title="Out of the oven today">
          <Menu />
        </Section>
        <Section id="order" title="Save a loaf" note="Order by noon and we keep it behind the counter.">
          <OrderForm onOrder={setOrder} />
        </Section>
        <Section id="visit" title="Opening hours">
          <dl className="hours">
            {hours.map(({ days, time }) => (
              <div key={days}>
                <dt>{days}</dt>
                <dd>{time}</dd>
              </div>
            ))}
          </dl>
        </Section>
      </main>
      <footer style={{ padding: "32px 0", textAlign: "center", fontSize: 14 }}>
        Baked at 12 Mill Lane. <a className="link" href="#top">Back to top</a>
      </footer>
      {order && <Receipt order={order} onClose={() => setOrder(null)} />}
    </>
  );
}
