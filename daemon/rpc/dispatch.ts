import {
  JSONRPCErrorCode as Code,
  createJSONRPCErrorResponse,
  JSONRPCErrorException,
  type JSONRPCID,
  type JSONRPCResponse,
  JSONRPCServer,
} from "json-rpc-2.0";
import * as z from "zod";
import { messageOf, REFUSED, Refusal, type RefusalData } from "../../shared/errors.ts";
import { describeIssues } from "../../shared/issues.ts";
import { limits } from "../../shared/limits.ts";
import { type MethodName, methods, type Params } from "../../shared/methods.ts";
import { storageFault } from "../runner/disk.ts";
import { excessOf } from "./excess.ts";
import type { Caller, Daemon, Handler } from "./handler.ts";
import { handlers } from "./methods.ts";

const Request = z.object({
  jsonrpc: z.literal("2.0"),
  method: z.string(),
  params: z.union([z.array(z.unknown()), z.record(z.string(), z.unknown())]).optional(),
  id: z.union([z.string(), z.number(), z.null()]).optional(),
});

const SEE_METHODS = "Call rpc.discover for the methods and their params.";
const SEE_FORMAT = 'Send one JSON-RPC 2.0 message a line, such as {"jsonrpc":"2.0","id":1,"method":"daemon.status"}';

function errorResponse(id: JSONRPCID, code: number, message: string, data: RefusalData) {
  return createJSONRPCErrorResponse(id, code, message, data);
}

export const overLimit = (message: string, next: string) =>
  errorResponse(null, REFUSED, message, { code: "limit", next });

/** Turns a line into its answer, or into null for notifications. */
export class Dispatcher {
  readonly #server = new JSONRPCServer<Caller>({ errorListener: () => {} });
  readonly #lastInLine = new Map<unknown, Promise<unknown>>();
  readonly #daemon: Daemon;

  constructor(daemon: Daemon) {
    this.#daemon = daemon;
    for (const name of Object.keys(methods) as MethodName[]) {
      this.#server.addMethod(name, (params, caller) => this.#call(name, params, caller));
    }
    this.#server.mapErrorToJSONRPCErrorResponse = (id, error) => this.#explain(id, error);
  }

  /** The library's own batches differ from the specification: it unwraps one of a single answer. */
  async answer(line: string, caller: Caller): Promise<JSONRPCResponse | JSONRPCResponse[] | null> {
    const excess = excessOf(line);
    if (excess) return overLimit(excess, "Send less in one message.");
    let message: unknown;
    try {
      message = JSON.parse(line);
    } catch {
      return errorResponse(null, Code.ParseError, "Parse error", { code: "invalid", next: SEE_FORMAT });
    }
    if (!Array.isArray(message) || message.length === 0) return this.#answerOne(message, caller);
    if (message.length > limits.batch) return overLimit(`A batch may hold ${limits.batch} requests.`, "Split it.");
    const answers = await Promise.all(message.map((one) => this.#answerOne(one, caller)));
    const given = answers.filter((answer) => answer !== null);
    return given.length > 0 ? given : null;
  }

  async #answerOne(message: unknown, caller: Caller): Promise<JSONRPCResponse | null> {
    const request = Request.safeParse(message).data;
    if (!request) {
      const id = Request.pick({ id: true }).safeParse(message).data?.id ?? null;
      return errorResponse(id, Code.InvalidRequest, "Invalid Request", { code: "invalid", next: SEE_FORMAT });
    }
    if (Object.hasOwn(methods, request.method)) return this.#server.receive(request, caller);
    const data = { code: "not-found", next: SEE_METHODS } as const;
    return request.id === undefined ? null : errorResponse(request.id, Code.MethodNotFound, "Method not found", data);
  }

  async #call<Name extends MethodName>(name: Name, given: unknown, caller: Caller): Promise<unknown> {
    const { access, params: schema } = methods[name];
    if (access === "write" && caller.readOnly) {
      throw new Refusal("read-only", `${name} is not served on the read-only socket.`, "Send it to xone.sock.");
    }
    const none = given === undefined || (Array.isArray(given) && given.length === 0);
    const parsed = schema.safeParse(none ? {} : given, { reportInput: true });
    if (!parsed.success) {
      const message = `Invalid params: ${describeIssues(parsed.error.issues, "param")}.`;
      throw new JSONRPCErrorException(message, Code.InvalidParams, { code: "invalid", next: SEE_METHODS });
    }
    const handler: Handler<Name> = handlers[name];
    const run = () => {
      this.#daemon.config.refresh();
      return handler(parsed.data as Params<Name>, this.#daemon, caller);
    };
    if (access === "read") return run();
    // Commands on one task take effect in the order in which they came, and so do one caller's other commands.
    return this.#inLine("id" in parsed.data ? parsed.data.id : caller.socket, run);
  }

  #inLine(key: unknown, run: () => unknown): Promise<unknown> {
    const before = this.#lastInLine.get(key);
    const result = before ? before.then(run) : Promise.try(run);
    const leave = () => this.#lastInLine.get(key) === settled && this.#lastInLine.delete(key);
    const settled: Promise<unknown> = result.then(leave, leave);
    this.#lastInLine.set(key, settled);
    return result;
  }

  #explain(id: JSONRPCID, error: unknown) {
    if (error instanceof JSONRPCErrorException) return errorResponse(id, error.code, error.message, error.data);
    if (error instanceof Refusal) {
      return errorResponse(id, REFUSED, error.message, { code: error.code, next: error.next });
    }
    if (this.#daemon.runner.disk.explains(error)) {
      const data = { code: "disk", next: "Make room, or free the store, and send the command again." } as const;
      return errorResponse(id, REFUSED, `${storageFault(error)}, so the command was not carried out.`, data);
    }
    this.#daemon.log.error({ err: error }, "a command failed");
    const data = { code: "internal", next: "The daemon's log has the details." } as const;
    return errorResponse(id, Code.InternalError, `The command failed: ${messageOf(error)}.`, data);
  }
}
