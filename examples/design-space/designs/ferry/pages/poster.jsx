export function Poster({ tweaks }) {
  return (
    <article style={{ display: "grid", placeContent: "center", minHeight: "100vh", background: tweaks.accent }}>
      <h1 style={{ margin: "0 24px", color: "#fff", fontSize: 64, lineHeight: 1 }}>Leave the car.</h1>
      <p style={{ margin: "16px 24px", color: "#fff", fontSize: 22 }}>Three sailings a day, all year round.</p>
    </article>
  );
}
