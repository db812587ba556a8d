import { createRoot } from "react-dom/client";

const root = document.getElementById("root");
if (root) createRoot(root).render(<a href="/api/v1/openapi.json">Headwater's REST API</a>);
