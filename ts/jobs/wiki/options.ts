import * as z from "zod/mini";
import { fileOption, flag, toggle } from "../../options/flag.js";
import type { Resolved } from "../../options/check.js";

/** How a dump is read. */
export const dumpOptions = {
  lang: flag(z.optional(z.string()), {
    help: "the wiki's language (default: the one in the dump)",
    value: "CODE",
  }),
};

/** How its wikitext is parsed. */
export const parserOptions = {
  ...dumpOptions,
  templates: fileOption("rules for templates, which extend or override the built-in ones"),
  expandTemplates: toggle("expand the simple templates that the dump defines; reads the input twice"),
};

export type ParserOptions = Resolved<typeof parserOptions>;
