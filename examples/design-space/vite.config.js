import react from "@vitejs/plugin-react";
import { defineConfig } from "vite";

export default defineConfig({
  plugins: [react()],
  // A review writes these files all the time, and none of them is a module.
  server: { watch: { ignored: [/designs[\\/][^\\/]+[\\/](?!tweaks\.defaults\.json)[^\\/]+\.(json|jsonl|md|txt)$/] } },
});
