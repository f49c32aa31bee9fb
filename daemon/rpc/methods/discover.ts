import * as z from "zod";
import { methods } from "../../../shared/methods.ts";
import { version } from "../../../shared/version.ts";
import type { Handler } from "../handler.ts";

const schemaOf = (type: z.ZodType) => z.toJSONSchema(type, { target: "draft-7" });

export const discover: Handler<"rpc.discover"> = () => ({
  openrpc: "1.3.2",
  info: { title: "xone", version },
  methods: Object.entries(methods).map(([name, { access, summary, params, result }]) => ({
    name,
    summary,
    tags: [{ name: access }],
    paramStructure: "by-name",
    params: Object.entries<z.ZodType>(params.shape)
      .map(([name, type]) => ({ name, required: !type.safeParse(undefined).success, schema: schemaOf(type) }))
      // OpenRPC wants the required ones first.
      .sort((a, b) => Number(b.required) - Number(a.required)),
    result: { name: "result", schema: schemaOf(result) },
  })),
});
