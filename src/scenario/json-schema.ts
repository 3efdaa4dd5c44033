import * as z from "zod";
import { FORMS } from "./fields.js";
import { scenarioSchema } from "./schema.js";

/** For editors. It knows the keys and their shapes; what a value may say is checked when the scenario is read. */
export function scenarioJsonSchema(): z.core.JSONSchema.BaseSchema {
  return {
    $schema: "http://json-schema.org/draft-07/schema#",
    title: "Tailmark scenario",
    ...describe(scenarioSchema),
  };
}

function describe(schema: z.ZodType): z.core.JSONSchema.BaseSchema {
  const { $schema: _, ...described } = z.toJSONSchema(schema, {
    target: "draft-07",
    io: "input",
    override({ zodSchema, jsonSchema }) {
      const forms = FORMS.get(zodSchema);
      if (forms) jsonSchema.anyOf = forms.map(describe);
      if (jsonSchema.type !== "object") return;
      jsonSchema.additionalProperties ??= false;
      // A key with every line below it commented out is an empty map.
      if (!jsonSchema.required?.length) Object.assign(jsonSchema, { type: ["object", "null"] });
    },
  });
  return described;
}
