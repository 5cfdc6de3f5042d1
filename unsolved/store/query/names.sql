-- The names and origins by which problems are related. The caller names a table of revisions.
SELECT problem_id, number, 'same_name' AS reason,
    regexp_replace(lower(strip_accents(unnest(names))), '[''’]s\b|[^a-z0-9]', '', 'g') AS key
FROM {table} WHERE len(names) > 0
UNION ALL
-- An origin without a year is only a surname.
SELECT problem_id, number, 'same_origin', lower(strip_accents(unnest(
    list_filter(origins, lambda origin: regexp_matches(origin, '\d{4}$')))))
FROM {table} WHERE len(origins) > 0
