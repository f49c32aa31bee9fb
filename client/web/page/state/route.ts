import { computed, signal } from "@preact/signals";

export const TABS = ["evidence", "transcript", "diff", "timeline"] as const;
export type Tab = (typeof TABS)[number];

export type Route = { view: "board" | "morning" | "discarded" } | { view: "task"; id: number; tab: Tab | undefined };

const path = signal(location.pathname);

export const route = computed((): Route => {
  const [, first, id, tab] = path.value.split("/");
  if (first === "tasks") return { view: "task", id: Number(id), tab: TABS.find((name) => name === tab) };
  return { view: first === "morning" || first === "discarded" ? first : "board" };
});

/** The list that the person came to a task from. */
export const home = signal("/");

export const taskPath = (id: number, tab?: Tab) => `/tasks/${id}${tab ? `/${tab}` : ""}`;

function arrive(): void {
  if (route.peek().view !== "task") home.value = path.peek();
  path.value = location.pathname;
}

export function go(to: string, { replace = false } = {}): void {
  if (to !== location.pathname) history[replace ? "replaceState" : "pushState"](null, "", to);
  arrive();
}

/** Follows the page's own links, and the browser's back button, without a load. */
export function takeOverLinks(): void {
  addEventListener("popstate", arrive);
  addEventListener("click", (event) => {
    const link = event.target instanceof Element && event.target.closest("a[href^='/']");
    if (!link || event.metaKey || event.ctrlKey || event.shiftKey || event.altKey) return;
    event.preventDefault();
    go(link.getAttribute("href") ?? "/");
  });
}
