import { ConfigProvider } from "antd";
import { createRoot } from "react-dom/client";
import App from "./App";

createRoot(document.getElementById("root")).render(
  <ConfigProvider theme={{ token: { colorPrimary: "#531dab" } }}>
    <App />
  </ConfigProvider>,
);
