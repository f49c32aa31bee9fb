import { createAnthropic } from "@ai-sdk/anthropic";
import { createGoogle } from "@ai-sdk/google";
import { createOpenAI } from "@ai-sdk/openai";
import { createOpenAICompatible } from "@ai-sdk/openai-compatible";
import type { LanguageModel } from "ai";
import type { ModelConfig } from "../../config/user.ts";

// The library would print its warnings to the console, in the middle of the daemon's JSON log.
globalThis.AI_SDK_LOG_WARNINGS = false;

export interface Provider {
  config: ModelConfig;
  model: LanguageModel;
  /** In tokens. */
  contextWindow: number;
  /** Takes the key out of something that the provider said. */
  redact(text: string): string;
}

export function connect(config: ModelConfig, apiKey = ""): Provider {
  return {
    config,
    model: languageModel(config, apiKey),
    contextWindow: config.context_window ?? (config.provider === "openai-compatible" ? 128_000 : 200_000),
    // A local server's placeholder, such as "x", is no secret, and replacing it would garble the text.
    redact: (text) => (apiKey.length >= 8 ? text.replaceAll(apiKey, "[key]") : text),
  };
}

/** The key and the address are always given, since the libraries look in the environment for one that is not. */
function languageModel({ provider, model, base_url }: ModelConfig, apiKey: string): LanguageModel {
  switch (provider) {
    case "anthropic":
      return createAnthropic({ apiKey, baseURL: base_url ?? "https://api.anthropic.com/v1" })(model);
    case "openai":
      return createOpenAI({ apiKey, baseURL: base_url ?? "https://api.openai.com/v1" })(model);
    case "google":
      return createGoogle({
        apiKey,
        baseURL: base_url ?? "https://generativelanguage.googleapis.com/v1beta",
      })(model);
    case "openai-compatible":
      return createOpenAICompatible({ name: "compatible", apiKey, baseURL: base_url ?? "", includeUsage: true })(model);
  }
}
