// Reads Markdown on standard input, and prints a line for each formula that strict KaTeX refuses.
const katex = require("katex");

const markdown = require("fs").readFileSync(0, "utf8");
const formulas = [...markdown.matchAll(/^```math\n([^]*?)\n```$|\$`(.*?)`\$/gm)];
if (!formulas.length) console.log("there is no formula");
for (const [, display, inline] of formulas) {
  try {
    katex.renderToString(display ?? inline, { displayMode: display !== undefined, strict: "error" });
  } catch (error) {
    console.log(error.message.replaceAll("\n", " "));
  }
}
