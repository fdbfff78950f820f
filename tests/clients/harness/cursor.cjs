// @ts-check
// Sends one prompt through Cursor's SDK, as it is published.
const { createRequire } = require("node:module");
const { pathToFileURL } = require("node:url");

async function main() {
  // Node is in DIR/cursor/node/bin, so the search upwards finds DIR/cursor/node_modules.
  const entry = createRequire(process.execPath).resolve("@cursor/sdk");
  const { Agent } = await import(new URL("../esm/index.js", pathToFileURL(entry)).href);
  const agent = await Agent.create({
    apiKey: "mock",
    model: { id: "mock" },
    local: { cwd: process.cwd(), settingSources: ["plugins", "project", "user"] },
  });
  const result = await (await agent.send("Do the task.")).wait();
  if (result.status !== "finished") console.error("The turn ended with", JSON.stringify(result));
  process.exit(0);
}

main();
