-- The exported columns of the problems in `chosen`. The caller defines that, `counts`, and the
-- names of those problems and of all revisions.
listed AS NOT MATERIALIZED (
    SELECT problem_id, revision AS number FROM states WHERE state IN ('accepted', 'needs_review')
),
shared AS (
    FROM all_names SEMI JOIN own_names USING (reason, key) SEMI JOIN listed USING (problem_id, number)
),
near AS (
    FROM (SELECT first AS problem_id, second AS id, similarity FROM pairs
        UNION ALL SELECT second, first, similarity FROM pairs) p
    SEMI JOIN chosen USING (problem_id) SEMI JOIN listed ON listed.problem_id = p.id
),
-- A record shows twenty, so of the thousands that may share a name only the first few can be shown.
first_named AS (
    SELECT reason, key, unnest(min(DISTINCT problem_id, 21)) AS id
    FROM shared GROUP BY reason, key
),
links AS (
    SELECT problem_id, id, 'near' AS reason, similarity FROM near
    UNION ALL
    SELECT problem_id, id, a.reason, NULL FROM near JOIN own_names a USING (problem_id)
    SEMI JOIN shared b ON b.problem_id = near.id AND b.reason = a.reason AND b.key = a.key
    UNION ALL
    SELECT problem_id, id, reason, NULL FROM own_names JOIN first_named USING (reason, key)
    WHERE problem_id <> id
),
related AS (
    SELECT problem_id,
        list({'id': id, 'reasons': reasons, 'similarity': similarity}
            ORDER BY reasons = ['near'], similarity DESC NULLS LAST, id)[:20] AS related
    FROM (
        SELECT problem_id, id, list_sort(list(DISTINCT reason)) AS reasons, max(similarity) AS similarity
        FROM links GROUP BY ALL
    )
    GROUP BY problem_id
),
later AS (
    SELECT problem_id,
        max(c.status) FILTER (pending) AS proposed_status,  -- "solved" is the greater
        list(json_object('title', title, 'url', url, 'snippet', quote, 'claim',
            replace(c.status, '_', ' ')) ORDER BY url, c.position, quote) AS later_evidence,
        list_sort(list(DISTINCT url)) AS later_urls
    FROM later_evidence c JOIN works w ON w.id = c.work_id
    GROUP BY ALL
),
items AS (
    SELECT problem_id, reason, detail FROM review_items i JOIN chosen s USING (problem_id)
    WHERE (i.revision = s.revision OR other_id NOTNULL) AND list_contains(reasons, reason)
    UNION ALL
    SELECT s.problem_id, reason, detail FROM review_items i JOIN chosen s USING (work_id)
    WHERE i.problem_id IS NULL AND list_contains(reasons, reason)
    UNION ALL
    SELECT problem_id, reason, detail FROM objections JOIN chosen USING (problem_id, statement, status)
    WHERE list_contains(reasons, reason)
    UNION ALL
    SELECT DISTINCT problem_id, 'status_change', replace(status, '_', ' ') || ', says ' || url
    FROM pending_changes
),
details AS (
    SELECT problem_id, list(reason || ': ' || detail ORDER BY reason, detail) AS review_details
    FROM items GROUP BY ALL
),
vouched AS (
    SELECT problem_id, max(detail ->> 'status_as_of')::DATE AS vouched_on FROM live_decisions GROUP BY ALL
),
kept_apart AS (
    SELECT pair[1] AS problem_id, list(pair[2] ORDER BY pair[2]) AS distinct_from
    FROM (SELECT unnest([[problem_id, other_id], [other_id, problem_id]]) AS pair
        FROM standing_decisions WHERE verdict = 'distinct')
    WHERE pair[2] IN (SELECT problem_id FROM states) GROUP BY ALL
),
reviewed AS (SELECT problem_id, max(decided_at) AS reviewed_at FROM reviews GROUP BY ALL)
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
    if(later_evidence IS NULL, evidence,
        to_json(coalesce(TRY_CAST(evidence AS JSON[]), []) || later_evidence)::VARCHAR) AS status_evidence,
    list_concat(evidence_urls, later_urls) AS status_evidence_urls,
    problem_id AS id,
    source_id,
    source,
    locator,
    title,
    title_origin,
    authors,
    license,
    doi,
    coalesce(categories, []) AS categories,
    coalesce(msc, []) AS msc,
    published AS paper_date,
    version AS paper_version,
    attributed_to,
    greatest(if(proposed_status IS NULL, checked_at::DATE, NULL), vouched_on, published) AS status_as_of,
    checked_at AS status_checked_at,
    proposed_status,
    reviewed_at,
    label,
    page,
    context,
    state,
    if(proposed_status IS NULL, reasons, list_append(reasons, 'status_change')) AS review_reasons,
    coalesce(review_details, []) AS review_details,
    duplicate_of,
    chosen.similarity,
    coalesce(related, []) AS related,
    names,
    origins,
    engine,
    prompt_hash,
    rated.* EXCLUDE (problem_id, statement),
    coalesce(supplied_definitions, []) AS supplied_definitions,
    confidence,
    problem_confidence,
    coalesce(distinct_from, []) AS distinct_from,
    coalesce(paper_count, 1) AS paper_count{more}
FROM chosen
LEFT JOIN counts USING (problem_id)
LEFT JOIN kept_apart USING (problem_id)
LEFT JOIN related USING (problem_id)
LEFT JOIN later USING (problem_id)
LEFT JOIN details USING (problem_id)
LEFT JOIN vouched USING (problem_id)
LEFT JOIN reviewed USING (problem_id)
LEFT JOIN ratings rated USING (problem_id, statement)
