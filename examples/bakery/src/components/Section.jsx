export function Section({ id, title, note, children }) {
  return (
    <section id={id} className="section">
      <h2>{title}</h2>
      {note && <p className="section-note">{note}</p>}
      {children}
    </section>
  );
}
