const INK = "#14262b";
const MUTED = "#55686d";

const SAILINGS = [
  { time: "08:15", route: "Harbour to North Isle", price: "€9" },
  { time: "11:40", route: "Harbour to Seal Rock", price: "€14" },
  { time: "17:05", route: "Harbour to Lighthouse", price: "€12" },
];

function Screen({ children }) {
  return (
    <div style={{ display: "flex", flexDirection: "column", gap: 12, height: 492, padding: 24, color: INK }}>
      {children}
    </div>
  );
}

function Button({ tweaks, children, style }) {
  return (
    <button
      style={{
        height: 48,
        marginTop: "auto",
        border: "none",
        borderRadius: tweaks.radius,
        background: tweaks.accent,
        color: "#fff",
        fontSize: 16,
        fontWeight: 600,
        ...style,
      }}
    >
      {children}
    </button>
  );
}

export function Welcome({ tweaks }) {
  return (
    <Screen>
      <svg viewBox="0 0 272 190" role="img" aria-label="A ferry at sunrise" style={{ borderRadius: tweaks.radius }}>
        <rect width="272" height="190" fill="#dff1f2" />
        <circle cx="206" cy="62" r="28" fill="#f6b45a" />
        <path d="M92 92h70v24H92zM62 116h136l-18 28H78z" fill={INK} />
        <path d="M0 140q34-14 68 0t68 0 68 0 68 0v50H0z" fill={tweaks.accent} />
      </svg>
      <h2 style={{ margin: "8px 0 0", fontSize: 30, lineHeight: 1.1 }}>The islands are closer than you think</h2>
      <p style={{ margin: 0, color: MUTED, lineHeight: 1.4 }}>Book in a minute and walk straight on board.</p>
      <Button tweaks={tweaks}>Get started</Button>
    </Screen>
  );
}

export function Sailings({ tweaks }) {
  return (
    <Screen>
      <h2 style={{ margin: 0, fontSize: 24 }}>Sailings today</h2>
      <ul style={{ display: "grid", gap: 10, margin: 0, padding: 0, listStyle: "none" }}>
        {SAILINGS.map((sailing) => (
          <li key={sailing.time} style={{ padding: 14, border: "1px solid #d5e0e2", borderRadius: tweaks.radius }}>
            <strong style={{ fontSize: 20 }}>{sailing.time}</strong>
            <div style={{ color: MUTED }}>{sailing.route}</div>
            {tweaks.showPrices && <div style={{ color: tweaks.accent, fontWeight: 600 }}>{sailing.price}</div>}
          </li>
        ))}
      </ul>
      <Button tweaks={tweaks}>Choose a sailing</Button>
    </Screen>
  );
}

export function Ticket({ tweaks }) {
  return (
    <Screen>
      <h2 style={{ margin: 0, fontSize: 24 }}>You are booked</h2>
      <div style={{ padding: "28px 20px", borderRadius: tweaks.radius, background: "#f2f7f7", textAlign: "center" }}>
        <div style={{ fontSize: 44, fontWeight: 700 }}>11:40</div>
        <div style={{ color: MUTED }}>Pier 2, boarding from 11:25</div>
      </div>
      <span data-ds-anchor="refund" style={{ color: MUTED, fontSize: 14 }}>
        Free changes until departure
      </span>
      <Button tweaks={tweaks}>Add to wallet</Button>
    </Screen>
  );
}
