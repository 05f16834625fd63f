export default {
  root: "web",
  // The Go server embeds dist. Phaser alone is over Vite's usual limit for a warning.
  build: { outDir: "../dist", emptyOutDir: true, chunkSizeWarningLimit: 2000 },
  // For "npx vite", beside "go run .".
  server: { proxy: { "/ws": { target: "ws://localhost:8080", ws: true } } },
};
