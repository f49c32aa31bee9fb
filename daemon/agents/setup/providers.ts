import type { ModelConfig } from "../../config/user.ts";

export type Provider = ModelConfig["provider"];

/** An OpenAI-compatible server can be anyone's, so nothing about it is usual. */
export const PROVIDERS: Record<Provider, { company: string; model: string } | null> = {
  anthropic: { company: "Anthropic", model: "claude-sonnet-5-5" },
  openai: { company: "OpenAI", model: "gpt-5.5" },
  google: { company: "Google", model: "gemini-pro-latest" },
  "openai-compatible": null,
};

export const PROVIDER_NAMES = Object.keys(PROVIDERS) as Provider[];
