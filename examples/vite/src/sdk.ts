// Vite serves public/ as it is and objects to imports from there. So the types come from the
// folder, and the code from its URL.
import type * as Sdk from "../public/agent-memory/sdk.js";

const url = new URL(`${import.meta.env.BASE_URL}agent-memory/sdk.js`, location.href);

export const sdk: typeof Sdk = await import(/* @vite-ignore */ url.href);
