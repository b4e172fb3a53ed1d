import { loaves } from "../data";
import "../styles/menu.scss";

function Loaf({ loaf }) {
  return (
    <li className="loaf">
      <div className="loaf__crust" style={{ backgroundColor: loaf.crust }} />
      <h3 className="loaf__name">{loaf.name}</h3>
      <p className="loaf__about">{loaf.about}</p>
      <strong className="loaf__price">{loaf.price}</strong>
      {loaf.tag && <span className={`tag tag--${loaf.tag}`}>{loaf.tag === "fresh" ? "Still warm" : "Last few"}</span>}
    </li>
  );
}

export function Menu() {
  return (
    <ul className="menu">
      {loaves.map((loaf) => (
        <Loaf key={loaf.name} loaf={loaf} />
      ))}
    </ul>
  );
}
