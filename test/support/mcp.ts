import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { XONECTL } from "./xone.ts";

/** The official client, connected to the built `xonectl mcp`. `text` calls a tool, and rejects if that fails. */
export async function connectMcp(t, xone, cwd, { program = XONECTL, ...options } = {}) {
  const client = new Client({ name: "test", version: "0" }, options);
  await client.connect(
    new StdioClientTransport({ command: process.execPath, args: [program, "mcp"], env: xone.env, cwd }),
  );
  t.after(() => client.close());
  const text = async (name, input = {}) => {
    const { content, isError } = await client.callTool({ name, arguments: input });
    if (isError) throw new Error(content[0].text);
    return content[0].text;
  };
  return { client, text, json: async (name, input) => JSON.parse(await text(name, input)) };
}
