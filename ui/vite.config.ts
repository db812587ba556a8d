import react from "@vitejs/plugin-react";
import { defineConfig } from "vite";

export default defineConfig({
  plugins: [react()],
  logLevel: "warn",
  build: {
    outDir: "target/classes/io/headwater/ui",
    // The content security policy allows fonts and workers from the server only, so nothing may become a data URL.
    assetsInlineLimit: 0,
    cssTarget: ["chrome123", "firefox120", "safari17.5"],
    chunkSizeWarningLimit: 700,
    license: { fileName: "third-party-licenses.md" },
    // Libraries carry directives for React's compiler and server components, neither of which is used here.
    rolldownOptions: { onLog: (level, log, report) => log.code === "MODULE_LEVEL_DIRECTIVE" || report(level, log) },
    reportCompressedSize: false,
  },
  server: { proxy: { "/api": process.env.HEADWATER_SERVER ?? "http://localhost:8080" } },
});
