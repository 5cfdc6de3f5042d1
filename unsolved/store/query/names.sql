-- The names and origins by which problems are related.
shared AS (
    SELECT problem_id, 'same_name' AS reason,
        regexp_replace(lower(strip_accents(unnest(names))), '[''’]s\b|[^a-z0-9]', '', 'g') AS key
    FROM revisions SEMI JOIN live USING (problem_id, number) WHERE names <> []
    UNION ALL
    -- An origin without a year is only a surname.
    SELECT problem_id, 'same_origin', lower(strip_accents(unnest(
        list_filter(origins, lambda origin: regexp_matches(origin, '\d{4}$')))))
    FROM revisions SEMI JOIN live USING (problem_id, number) WHERE origins <> []
)
