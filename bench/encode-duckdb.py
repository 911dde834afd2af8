"""encode-duckdb.py INPUT_DIR OUTPUT_DIR: the ten tables of the cikm2016 preset, computed by DuckDB as Parquet."""

import sys
from pathlib import Path

import duckdb

source, output = map(Path, sys.argv[1:])
output.mkdir(exist_ok=True)
db = duckdb.connect(config={"temp_directory": str(output / "temporary")})


def csv(name, **columns):
    return (
        f"read_csv('{source / name}', header = false, auto_detect = false, quote = '', columns = {columns})"
    )


db.execute(f"""
CREATE TABLE pairs AS FROM {csv("train.csv", a="VARCHAR", b="VARCHAR")} WHERE b IS NOT NULL;
CREATE TABLE visits AS FROM read_ndjson('{source / "facts.json"}',
    columns = {{uid: 'VARCHAR', facts: 'STRUCT(fid INTEGER, ts BIGINT)[]'}});
CREATE TABLE urls AS
    SELECT fid, string_split(url, '?')[2] AS query, string_split(split_part(url, '?', 1), '/') AS parts
    FROM {csv("urls.csv", fid="INTEGER", url="VARCHAR")};
CREATE TABLE titles AS
    SELECT fid, string_split(coalesce(trim(title), ''), ' ') AS words
    FROM {csv("titles.csv", fid="INTEGER", title="VARCHAR")};

CREATE TABLE users AS
    WITH RECURSIVE edges AS (SELECT a, b FROM pairs UNION ALL SELECT b, a FROM pairs),
    reach(hash, root) AS (
        SELECT a, a FROM edges UNION SELECT b, root FROM reach JOIN edges ON a = hash WHERE root < b),
    roots AS (SELECT hash, min(root) AS root FROM reach GROUP BY hash),
    everyone AS (
        SELECT hash, root, count(*) OVER (PARTITION BY root) AS size FROM roots
        UNION ALL SELECT DISTINCT uid, uid, 0 FROM visits WHERE uid NOT IN (SELECT hash FROM roots))
    SELECT *, (row_number() OVER (ORDER BY size DESC, root, hash) - 1)::INTEGER AS id FROM everyone;

-- A place orders the tokens: by file, by line, and within the line.
CREATE TABLE pieces AS
    SELECT fid, rowid << 16 AS place, -2 AS pos, query AS token FROM urls WHERE query IS NOT NULL
    UNION ALL SELECT fid, (rowid << 16) + generate_subscripts(parts, 1), generate_subscripts(parts, 1) - 2, unnest(parts) FROM urls
    UNION ALL SELECT fid, (1::BIGINT << 60) + (rowid << 16) + generate_subscripts(words, 1), generate_subscripts(words, 1) - 1, unnest(words) FROM titles;
CREATE TABLE tokens AS
    SELECT '' AS token, 0 AS id UNION ALL
    SELECT token, (row_number() OVER (ORDER BY min(place)))::INTEGER FROM pieces WHERE token <> '' GROUP BY token;
CREATE TABLE numbered AS
    SELECT fid, pos::INTEGER AS pos, id, place >> 60 = 1 AS in_title FROM pieces JOIN tokens USING (token) ORDER BY place;
""")

TABLES = {
    "data.groups": "SELECT (min(id) OVER (PARTITION BY root))::BIGINT AS gid, (size > 0)::BIGINT AS istrain FROM users ORDER BY id",
    "data.facts": """SELECT id AS uid, fact.fid AS fid, CASE WHEN fact.ts > 10000000000000 THEN fact.ts // 1000 ELSE fact.ts END AS ts
        FROM (SELECT id, unnest(facts) AS fact FROM (SELECT id, facts FROM visits JOIN users ON uid = hash ORDER BY visits.rowid))""",
    "data.queries": "SELECT fid AS index, id AS value FROM numbered WHERE pos = -2",
    "data.domains": "SELECT fid AS index, id AS value FROM numbered WHERE pos = -1",
    "data.paths": "SELECT fid, pos, id AS wid FROM numbered WHERE pos >= 0 AND NOT in_title",
    "data.titles": "SELECT fid, pos, id AS wid FROM numbered WHERE in_title",
    "hashes.userhashes": "SELECT hash AS index, id::BIGINT AS value FROM users ORDER BY id",
    "hashes.touserhash": "SELECT hash AS value FROM users ORDER BY id",
    "hashes.hashes": "SELECT token AS index, id::BIGINT AS value FROM tokens ORDER BY id",
    "hashes.tohash": "SELECT token AS value FROM tokens ORDER BY id",
}
for name, query in TABLES.items():
    db.execute(f"COPY ({query}) TO '{output / name}.parquet'")
