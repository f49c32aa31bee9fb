import { once } from "node:events";
import { createConnection } from "node:net";
import { frame, lineSplitter } from "../../shared/framing.ts";

/** A bare connection. `call` rejects with an Error that has the answer's `code` and `data`. */
export async function connect(path) {
  const socket = createConnection(path);
  await once(socket, "connect");
  const pending = new Map();
  const notifications = [];
  let lastId = 0;
  socket.on("error", () => {});
  socket.on("close", () => {
    for (const { reject } of pending.values()) reject(new Error("The connection closed"));
  });
  socket.on(
    "data",
    lineSplitter((line) => {
      const { id, params, result, error } = JSON.parse(line);
      if (id === undefined) notifications.push(params);
      else if (error) pending.get(id)?.reject(Object.assign(new Error(error.message), error));
      else pending.get(id).resolve(result);
      pending.delete(id);
    }),
  );
  const call = (method, params = {}) =>
    new Promise((resolve, reject) => {
      pending.set(++lastId, { resolve, reject });
      socket.write(frame({ jsonrpc: "2.0", id: lastId, method, params }), (error) => error && reject(error));
    });
  return { socket, call, notifications };
}
