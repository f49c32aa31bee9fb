import { openSync, readdirSync, readFileSync } from "node:fs";

const O_CLOEXEC = 0o2000000;

let inherited: { numbers: number[]; nothing: number } | undefined;

/**
 * `stdio` for `spawn`: that many pipes, and /dev/null in place of each descriptor that the daemon was itself started
 * with. Those would stay open in the sandbox, and reach what no path there does.
 */
export function descriptorsFor(pipes: number): ("pipe" | "ignore" | number)[] {
  inherited ??= { numbers: process.platform === "linux" ? findInherited() : [], nothing: openSync("/dev/null", "r") };
  const { numbers, nothing } = inherited;
  const length = Math.max(pipes, ...numbers.map((fd) => fd + 1));
  return Array.from({ length }, (_, fd) => (fd < pipes ? "pipe" : numbers.includes(fd) ? nothing : "ignore"));
}

function findInherited(): number[] {
  return readdirSync("/proc/self/fdinfo")
    .map(Number)
    .filter((fd) => {
      try {
        const [, flags = ""] = /^flags:\s*(\d+)/m.exec(readFileSync(`/proc/self/fdinfo/${fd}`, "utf8")) ?? [];
        return !(Number.parseInt(flags, 8) & O_CLOEXEC);
      } catch {
        // It was closed meanwhile, as the listing's own is.
        return false;
      }
    });
}
