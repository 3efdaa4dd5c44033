import * as z from "zod";
import { map } from "./fields.js";

/** A value may be a list or a map too. It is checked where it lands, as the value of a `--set` is. */
export const variants = map(map(z.unknown())).describe("For sweep: by name, the keys that each variant sets.");
