// Lays a Markdown file out as Prettier does: blank lines around headings and lists, and dashes for bullets.
import { readFileSync, writeFileSync } from "node:fs";

const [, , file] = process.argv;
const text = readFileSync(file, "utf8")
  .replace(/^\* /gm, "- ")
  .replace(/^(#.*)\n(?=.)/gm, "$1\n\n")
  .replace(/^([^-\n].*)\n(?=- )/gm, "$1\n\n");
writeFileSync(file, text);
