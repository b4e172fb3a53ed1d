import { createRoot } from "react-dom/client";
import active from "../designs/active.json";

const designs = import.meta.glob("../designs/*/Design.jsx");
const { default: Design } = await designs[`../designs/${active.name}/Design.jsx`]();

createRoot(document.getElementById("root")).render(<Design />);
