import { anyText, map } from "./fields.js";

export const variants = map(map(anyText));
