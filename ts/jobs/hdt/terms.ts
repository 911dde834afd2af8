// RDF/JS terms to and from the form in which HDT stores them.
import type * as RDF from "@rdfjs/types";

const XSD_STRING = "http://www.w3.org/2001/XMLSchema#string";
/** No stored term is empty, so this matches none. */
const NOT_STORED = "";

/** A missing term or a variable gives `null`, which matches any. */
export function toStored(term: RDF.Term | null | undefined): string | null {
  switch (term?.termType) {
    case undefined:
    case "Variable":
      return null;
    case "NamedNode":
      return /^(?:"|_:)/.test(term.value) ? NOT_STORED : term.value;
    case "BlankNode":
      return `_:${term.value}`;
    case "Literal":
      if (term.direction) return NOT_STORED;
      if (term.language) return `"${term.value}"@${term.language}`;
      return term.datatype.value === XSD_STRING
        ? `"${term.value}"`
        : `"${term.value}"^^<${term.datatype.value}>`;
    case "DefaultGraph":
    case "Quad":
      return NOT_STORED;
  }
}

export function fromStored(
  factory: RDF.DataFactory,
  stored: string,
): RDF.NamedNode | RDF.BlankNode | RDF.Literal {
  if (stored.startsWith("_:")) return factory.blankNode(stored.slice(2));
  if (!stored.startsWith('"')) return factory.namedNode(stored);
  const end = stored.lastIndexOf('"');
  const text = stored.slice(1, end);
  if (end === stored.length - 1) return factory.literal(text);
  if (stored[end + 1] === "@") return factory.literal(text, stored.slice(end + 2));
  return factory.literal(text, factory.namedNode(stored.slice(end + 3).replace(/^<|>$/g, "")));
}
