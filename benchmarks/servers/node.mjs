// The Node peer: the AI SDK's `streamText` on Node's own server, with the page's state in the system prompt.
import { createServer } from "node:http";
import { json } from "node:stream/consumers";
import { openai } from "@ai-sdk/openai";
import { convertToModelMessages, dynamicTool, jsonSchema, streamText } from "ai";

createServer(async (request, response) => {
  const page = await json(request);
  const tools = {};
  for (const [name, tool] of Object.entries(page.tools)) {
    tools[name] = dynamicTool({
      description: tool.description,
      inputSchema: jsonSchema(tool.inputSchema),
    });
  }
  const result = streamText({
    model: openai.chat("synthetic"),
    system: `Be brief.\n\n${JSON.stringify(page.context)}`,
    messages: await convertToModelMessages(page.messages),
    tools,
  });
  result.pipeUIMessageStreamToResponse(response);
}).listen({ host: "127.0.0.1", port: Number(process.argv[2]), backlog: 2048 });
