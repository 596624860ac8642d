import { createOpenAICompatible } from "@ai-sdk/openai-compatible";
import { generateText, type ModelMessage, streamText, wrapLanguageModel } from "ai";
import { memoryMiddleware } from "wamp-py";

async function ask(baseURL: string, conversation: string, messages: ModelMessage[], how: string) {
  const model = wrapLanguageModel({
    model: createOpenAICompatible({ name: "scripted", baseURL })("small"),
    middleware: memoryMiddleware({ conversation, accept: true }),
  });
  const request = { model, system: "You are a cook.", messages };
  return how === "stream" ? streamText(request).text : (await generateText(request)).text;
}

Object.assign(window, { ask });
