import type { Usage } from "../../../shared/task.ts";
import type { ReportedUsage } from "./wire.ts";

/** Agents differ on whether thinking is part of their output. Their total tells. */
export function usageOf(reported: ReportedUsage): Usage {
  const { inputTokens: input, outputTokens, cachedReadTokens: cacheRead, cachedWriteTokens: cacheWrite } = reported;
  const uncounted = Math.max(0, reported.totalTokens - input - outputTokens - cacheRead - cacheWrite);
  return { input, output: outputTokens + Math.min(reported.thoughtTokens, uncounted), cacheRead, cacheWrite };
}

/** What a session has cost since its running total was `before`. A total that fell has started again from nothing. */
export function costSince(before: number, total: number): number {
  return Number((total >= before ? total - before : total).toFixed(8));
}
