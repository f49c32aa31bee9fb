import { computed, signal } from "@preact/signals";
import { Search } from "lucide-preact";
import { focusSoon, useKeys } from "../state/keys.ts";
import { tasks } from "../state/queue.ts";
import { homeRelative, projectName } from "../ui/standing.tsx";
import { byState } from "./columns.ts";

const search = signal("");
export const project = signal("");

export const isFiltered = computed(() => search.value.trim() !== "" || project.value !== "");

export const lists = computed(() =>
  byState(tasks.value?.values() ?? [], { search: search.value, project: project.value }),
);

export const projects = computed(() =>
  [...new Set(Array.from(tasks.value?.values() ?? [], (task) => task.project))].sort(),
);

/** Each by its folder's name, or by its whole path where two have the same. */
const options = computed(() =>
  [...Map.groupBy(projects.value, projectName)].flatMap(([name, folders]) =>
    folders.map((folder) => (
      <option value={folder} key={folder}>
        {folders.length > 1 ? homeRelative(folder) : name}
      </option>
    )),
  ),
);

export function Filters() {
  useKeys({ "/": () => focusSoon("#search") });
  function leave(event: KeyboardEvent & { currentTarget: HTMLInputElement }) {
    if (event.key === "Escape") event.currentTarget.blur();
    if (event.key === "Enter" || event.key === "ArrowDown") {
      event.preventDefault();
      [...document.querySelectorAll<HTMLElement>(".card")].find((card) => card.checkVisibility())?.focus();
    }
  }
  return (
    <search class="filters">
      <label class="search">
        <Search />
        <input
          id="search"
          type="search"
          placeholder="Search tasks"
          aria-label="Search tasks"
          autocomplete="off"
          value={search}
          onInput={(event) => (search.value = event.currentTarget.value)}
          onKeyDown={leave}
        />
        <kbd>/</kbd>
      </label>
      <select
        aria-label="Project"
        value={project.value}
        onChange={(event) => (project.value = event.currentTarget.value)}
      >
        <option value="">All projects</option>
        {options.value}
      </select>
    </search>
  );
}
