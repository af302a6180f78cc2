// Sends requests through a maker's SDK, set up from the environment, and prints what the SDK makes of the replies.
import { readFileSync } from "node:fs";

async function openai() {
  const { default: OpenAI } = await import("openai");
  const { toStrictJsonSchema } = await import("openai/lib/transform");
  const client = new OpenAI({ maxRetries: 1 });
  return async (body) => {
    // Throws on a schema that the service would refuse as strict.
    for (const { strict, parameters, schema } of [...(body.tools ?? []), body.text?.format ?? {}]) {
      if (strict) toStrictJsonSchema(parameters ?? schema);
    }
    const response = await client.responses.parse(body);
    const calls = response.output.filter((item) => item.type === "function_call");
    return {
      text: calls.length > 0 ? "" : response.output_text,
      calls: calls.map((call) => [call.name, call.parsed_arguments]),
      input: response.usage.input_tokens,
    };
  };
}

async function compatible() {
  const { default: OpenAI } = await import("openai");
  const client = new OpenAI({ maxRetries: 1 });
  return async (body) => {
    const { choices, usage } = await client.chat.completions.create(body);
    const { content, tool_calls: calls = [] } = choices[0].message;
    return {
      text: content ?? "",
      calls: calls.map((call) => [call.function.name, JSON.parse(call.function.arguments)]),
      input: usage.prompt_tokens,
    };
  };
}

async function anthropic() {
  const { default: Anthropic } = await import("@anthropic-ai/sdk");
  const client = new Anthropic({ maxRetries: 1 });
  return async (body) => {
    const { content, usage } = await client.messages.create(body);
    return {
      text: content.find((block) => block.type === "text")?.text ?? "",
      calls: content.filter((block) => block.type === "tool_use").map((block) => [block.name, block.input]),
      input: usage.input_tokens + usage.cache_creation_input_tokens + usage.cache_read_input_tokens,
    };
  };
}

// This SDK writes the body itself, and drops the fields that it does not know.
async function gemini() {
  const { GoogleGenAI } = await import("@google/genai");
  const client = new GoogleGenAI({ httpOptions: { retryOptions: { attempts: 2, initialDelay: 0.01 } } });
  return async ({ contents, generationConfig, ...rest }) => {
    const config = { ...generationConfig, ...rest };
    const response = await client.models.generateContent({ model: "stand-in", contents, config });
    const calls = response.functionCalls ?? [];
    return {
      text: calls.length > 0 ? "" : response.text,
      calls: calls.map((call) => [call.name, call.args]),
      input: response.usageMetadata.promptTokenCount,
    };
  };
}

const send = await { openai, compatible, anthropic, gemini }[process.argv[2]]();
const outcomes = [];
for (const body of JSON.parse(readFileSync(0, "utf8"))) {
  outcomes.push(await send(body).catch((error) => ({ status: error.status, message: error.message })));
}
console.log(JSON.stringify(outcomes));
