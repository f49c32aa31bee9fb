import { setGlobalProxyFromEnv } from "node:http";
import { Refusal } from "../../../shared/errors.ts";

/** A proxy on another machine cannot reach these, and must not see what is sent to a local model. */
const THIS_MACHINE = "localhost,127.0.0.1,0.0.0.0,[::1]";

let inUse = false;

/** Sends `fetch` through the proxies that the daemon's environment names, as the other agents' programs do. */
export function useProxies(): void {
  if (inUse) return;
  const setting = (name: string) => process.env[name] || process.env[name.toUpperCase()] || "";
  // As for curl, an address without a scheme is an HTTP proxy's.
  const address = (name: string) => setting(name).replace(/^(?!\w+:\/\/|$)/, "http://");
  try {
    setGlobalProxyFromEnv({
      http_proxy: address("http_proxy"),
      https_proxy: address("https_proxy"),
      no_proxy: `${setting("no_proxy")},${THIS_MACHINE}`,
    });
  } catch {
    // Node's own message quotes the address, password and all.
    const cause = "HTTPS_PROXY or HTTP_PROXY in the daemon's environment is not the address of a proxy.";
    throw new Refusal("config", cause, "Correct it, and start the daemon again: xonectl shutdown");
  }
  inUse = true;
}
