import { rethrow } from "./errors.js";
import { type ParsedWikitext, type ParseOptions, parseWith } from "./jobs/parse-wikitext.js";
import { native } from "./native.js";

export type { Inputs } from "./engine/planner.js";
export { DumpmillError, type ErrorCode, type Fault } from "./errors.js";
export { build, type BuildOptions, type BuildReport } from "./jobs/build.js";
export { datapack, type DatapackOptions, type DatapackReport } from "./jobs/datapack/datapack.js";
export {
  type AnnotateOptions,
  type Candidate,
  type Datapack,
  type LinesOptions,
  type LinkOptions,
  type Mention,
  openDatapack,
} from "./jobs/datapack/open.js";
export { fetchDump, type FetchedDump, type FetchOptions } from "./jobs/fetch/fetch.js";
export type {
  ColumnConfig,
  DictionaryConfig,
  EncodeConfig,
  SourceConfig,
  TableConfig,
} from "./jobs/encode/config.js";
export { encode, encodeConfig, type EncodeOptions } from "./jobs/encode/encode.js";
export { type Encoded, type EncodedDictionary, type EncodedEntry, openEncoded } from "./jobs/encode/open.js";
export type { EncodeReport } from "./jobs/encode/summary.js";
export {
  buildHdt,
  type BuildHdtOptions,
  type BuildHdtReport,
  type HdtSummary,
  indexHdt,
  type IndexHdtOptions,
} from "./jobs/hdt/build.js";
export { type HdtFile, type HdtInfo, type HdtPage, openHdt, type OpenHdtOptions } from "./jobs/hdt/open.js";
export {
  dumpHdt,
  type DumpHdtOptions,
  searchHdt,
  type SearchHdtOptions,
  type SearchHdtReport,
  verifyHdt,
  type VerifyHdtOptions,
} from "./jobs/hdt/search.js";
export { type DumpInfo, info, type InfoOptions } from "./jobs/info.js";
export type { Link, ParsedWikitext, ParseOptions, Section } from "./jobs/parse-wikitext.js";
export { type JobPlan, plan } from "./jobs/planning.js";
export { task, type TaskOptions } from "./jobs/task.js";
export { terms, type TermsOptions, type TermsReport } from "./jobs/terms/terms.js";
export { lemmatize, stopWords } from "./jobs/terms/words.js";
export type { TextReport } from "./jobs/text/files.js";
export { type Page, readPages, type ReadPagesOptions } from "./jobs/text/read-pages.js";
export { repack, type RepackOptions } from "./jobs/text/repack.js";
export { text, type TextOptions } from "./jobs/text/text.js";
export { wikiforia, type WikiforiaOptions } from "./jobs/text/wikiforia.js";
export type { Progress } from "./options/common.js";
export { version } from "./package.js";
export type { RunReport } from "./report/report.js";

/** Parses one page's wikitext. Offsets count UTF-16 units, as JavaScript's strings do. */
export function parseWikitext(source: string, options?: ParseOptions): ParsedWikitext {
  try {
    return parseWith((...call) => native().parseWikitext(...call), source, options);
  } catch (error) {
    return rethrow(error);
  }
}
