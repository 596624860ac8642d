// Lists the interface's words for a translator, by reading the calls that ui/words.js answers.

/// <reference types="node" />
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { PLAIN } from "./ui/words.js";

const TEXT = String.raw`("(?:[^"\\]|\\.)*")`;
const CALLS = [
  new RegExp(String.raw`\bt\(\s*${TEXT}`, "g"),
  new RegExp(String.raw`\bcount\([^"\`]*?,\s*${TEXT},\s*${TEXT}`, "g"),
];

/** Each English text under its own name, as `wampPy.setWords` takes them. @param {string} folder */
export function listWords(folder) {
  const texts = readdirSync(folder, { recursive: true, encoding: "utf8" })
    .filter((name) => name.endsWith(".js"))
    .sort()
    .map((name) => readFileSync(join(folder, name), "utf8"))
    .flatMap((source) => CALLS.flatMap((call) => [...source.matchAll(call)]))
    .flatMap(([, ...literals]) => literals.map((literal) => JSON.parse(literal)));
  const words = ["entry", "entries", ...texts].map((text) => [text, PLAIN.get(text) ?? text]);
  return { lang: "en", ...Object.fromEntries(words) };
}
