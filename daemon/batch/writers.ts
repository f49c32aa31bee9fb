import { constants, readdirSync, readFileSync, readlinkSync } from "node:fs";
import { breather } from "../files/breather.ts";

/** Whether one of this user's processes has the file open for writing. Only Linux tells; elsewhere it is false. */
export async function isOpenForWriting(path: string): Promise<boolean> {
  const breathe = breather();
  for (const pid of ifAllowed(() => readdirSync("/proc"))?.filter((name) => /^\d+$/.test(name)) ?? []) {
    for (const fd of ifAllowed(() => readdirSync(`/proc/${pid}/fd`)) ?? []) {
      if (ifAllowed(() => readlinkSync(`/proc/${pid}/fd/${fd}`)) !== path) continue;
      const flags = /^flags:\s*(\d+)/m.exec(ifAllowed(() => readFileSync(`/proc/${pid}/fdinfo/${fd}`, "utf8")) ?? "");
      if (Number.parseInt(flags?.[1] ?? "0", 8) & (constants.O_WRONLY | constants.O_RDWR)) return true;
    }
    await breathe();
  }
  return false;
}

/** A process may be another user's, or gone by now. */
function ifAllowed<Value>(read: () => Value): Value | undefined {
  try {
    return read();
  } catch {
    return undefined;
  }
}
