-- One row for each problem, with the exported columns and its position.
WITH live AS (
    SELECT r.*, s.* EXCLUDE (problem_id), p.work_id, p.source_id
    FROM states s
    JOIN revisions r ON r.problem_id = s.problem_id AND r.number = s.revision
    JOIN problems p ON p.id = s.problem_id
),
shared AS (
    SELECT problem_id, work_id, 'same_name' AS reason,
        regexp_replace(lower(strip_accents(unnest(names))), '[''’]s\b|[^a-z0-9]', '', 'g') AS key
    FROM live WHERE NOT superseded
    UNION ALL
    SELECT problem_id, work_id, 'same_origin', lower(strip_accents(unnest(origins)))
    FROM live WHERE NOT superseded
),
links AS (
    SELECT first AS problem_id, second AS id, 'near' AS reason, similarity FROM pairs
    UNION ALL
    SELECT second, first, 'near', similarity FROM pairs
    UNION ALL
    SELECT a.problem_id, b.problem_id, reason, NULL FROM shared a JOIN shared b USING (reason, key)
    -- An origin without a year is only a surname.
    WHERE a.problem_id <> b.problem_id AND (reason = 'same_name' OR regexp_matches(key, '\d{4}$'))
),
related AS (
    SELECT problem_id,
        list({'id': id, 'reasons': reasons, 'similarity': similarity}
            ORDER BY reasons = ['near'], similarity DESC NULLS LAST, id)[:20] AS related
    FROM (
        SELECT problem_id, id, list_sort(list(DISTINCT reason)) AS reasons, max(similarity) AS similarity
        FROM links
        WHERE id IN (SELECT problem_id FROM states WHERE state IN ('accepted', 'needs_review'))
        GROUP BY ALL
    )
    GROUP BY problem_id
),
details AS (
    SELECT i.problem_id, list(reason || ': ' || detail ORDER BY reason, detail) AS review_details
    FROM review_items i JOIN states s USING (problem_id)
    WHERE (i.revision = s.revision OR other_id NOTNULL) AND list_contains(reasons, reason)
    GROUP BY ALL
),
reviewed AS (SELECT problem_id, max(decided_at) AS reviewed_at FROM standing_decisions GROUP BY ALL)
SELECT
    work_id AS paper_id,
    link AS question_link,
    question AS original_question,
    statement AS self_contained_problem,
    area AS taxonomy_level_1,
    field AS taxonomy_level_2,
    tag AS taxonomy_level_3,
    status AS open_status,
    status_summary AS status_search_result,
    evidence AS status_evidence,
    evidence_urls AS status_evidence_urls,
    problem_id AS id,
    source_id,
    source,
    title,
    authors,
    license,
    published AS paper_date,
    version AS paper_version,
    attributed_to,
    published AS status_as_of,
    reviewed_at,
    label,
    page,
    context,
    state,
    reasons AS review_reasons,
    coalesce(review_details, []) AS review_details,
    duplicate_of,
    live.similarity,
    coalesce(related, []) AS related,
    engine,
    position
FROM live
JOIN works ON works.id = work_id
LEFT JOIN related USING (problem_id)
LEFT JOIN details USING (problem_id)
LEFT JOIN reviewed USING (problem_id)
