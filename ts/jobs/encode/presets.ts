import type { ColumnConfig, EncodeConfig } from "./config.js";

const fid: ColumnConfig = { from: "fid", type: "int32" };
const pos: ColumnConfig = { type: "position" };
const beforeQuery = { at: "?", piece: 0 };

/** CIKM Cup 2016, track 1: cross-device entity linking. */
const cikm2016: EncodeConfig = {
  source: {
    train: { files: "train.csv", names: ["uid1", "uid2"] },
    urls: { files: "urls.csv", names: ["fid", "url"], rest: true },
    titles: { files: "titles.csv", names: ["fid", "title"], rest: true, trim: "end" },
    facts: { files: "facts.json" },
  },
  dictionary: {
    users: { order: "sorted", reserveZero: false, groups: { source: "train", pair: ["uid1", "uid2"] } },
    tokens: { order: "first-seen", reserveZero: true },
  },
  table: {
    groups: {
      dictionary: "users",
      columns: { gid: { from: "group", type: "int64" }, istrain: { from: "paired", type: "int64" } },
    },
    facts: {
      source: "facts",
      columns: {
        uid: { dictionary: "users" },
        fid: { from: "facts[].fid", type: "int32" },
        ts: { from: "facts[].ts", type: "timestamp", unit: ["ms", "us"] },
      },
    },
    queries: {
      source: "urls",
      columns: {
        index: fid,
        value: { from: "url", pick: [{ at: "?", piece: 1 }], dropMissing: true, dictionary: "tokens" },
      },
    },
    domains: {
      source: "urls",
      columns: {
        index: fid,
        value: { from: "url", pick: [beforeQuery, { at: "/", piece: 0 }], dictionary: "tokens" },
      },
    },
    paths: {
      source: "urls",
      columns: {
        fid,
        pos,
        wid: {
          from: "url",
          pick: [beforeQuery],
          split: "/",
          skipPieces: 1,
          keepEmpty: true,
          dictionary: "tokens",
        },
      },
    },
    titles: {
      source: "titles",
      columns: { fid, pos, wid: { from: "title", split: " ", keepEmpty: true, dictionary: "tokens" } },
    },
    userhashes: {
      file: "hashes",
      dictionary: "users",
      columns: { index: { from: "key" }, value: { from: "id", type: "int64" } },
    },
    touserhash: { file: "hashes", dictionary: "users", columns: { value: { from: "key" } } },
    hashes: {
      file: "hashes",
      dictionary: "tokens",
      columns: { index: { from: "key" }, value: { from: "id", type: "int64" } },
    },
    tohash: { file: "hashes", dictionary: "tokens", columns: { value: { from: "key" } } },
  },
};

export const PRESET_NAMES = ["cikm2016"] as const;

export const presets: Record<(typeof PRESET_NAMES)[number], EncodeConfig> = { cikm2016 };
