-- Full-text search without dogear: the pages that have all of some words, those that use them most first.
-- Run it in DuckDB, in the archive's folder, after:  SET VARIABLE words = ['kettl', '#brand=Oakline'];
-- A word is a lower-case stem, or #FIELD=VALUE for an attribute. Its rows are row numbers in the
-- pages file of the same name, once for each use.
WITH uses AS (
    SELECT parse_filename(filename) AS part, word, unnest("rows") AS file_row_number
    FROM read_parquet('words/*.parquet', filename = true)
    WHERE word IN (SELECT unnest(getvariable('words')))
), pages AS (
    SELECT parse_filename(filename) AS part, file_row_number, conversation_id, page, title
    FROM read_parquet('pages/*.parquet', filename = true, file_row_number = true)
)
SELECT conversation_id, page, title, count(*) AS uses
FROM uses JOIN pages USING (part, file_row_number)
GROUP BY ALL
HAVING count(DISTINCT word) = len(list_distinct(getvariable('words')))
ORDER BY count(*) DESC, conversation_id, page;
