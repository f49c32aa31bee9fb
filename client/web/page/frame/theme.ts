import { stored } from "../state/stored.ts";

/** Empty while the page follows the system. */
const theme = stored<"light" | "dark" | "">("theme", "");

export function applyTheme(): void {
  theme.subscribe((chosen) => {
    document.documentElement.style.colorScheme = chosen;
  });
}

export function switchTheme(): void {
  const opposite = matchMedia("(prefers-color-scheme: dark)").matches ? "light" : "dark";
  theme.value = theme.value === opposite ? "" : opposite;
}
