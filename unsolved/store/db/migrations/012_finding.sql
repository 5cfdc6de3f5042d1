ALTER TABLE revisions ADD COLUMN background VARCHAR;  -- JSON: who posed it, and what is known

CREATE OR REPLACE VIEW latest AS
SELECT r.* FROM revisions r
ANTI JOIN revisions later ON later.problem_id = r.problem_id AND later.number = r.number + 1;

-- Of the search for later work at `checked_at`: the services that had the work, the citing papers
-- that they listed, and how many of those have been read.
ALTER TABLE works ADD COLUMN checked_with VARCHAR[];
ALTER TABLE works ADD COLUMN citing_listed INTEGER;
ALTER TABLE works ADD COLUMN citing_read INTEGER;

-- Derived: the index of words. It has each problem that has a state, at that state's revision.
CREATE TABLE indexed (
    number INTEGER NOT NULL,
    problem_id VARCHAR NOT NULL,
    revision INTEGER NOT NULL,
    length INTEGER NOT NULL  -- in words
);

-- Each word of each problem. They come in long runs that are sorted by stem, so a search skips most.
CREATE TABLE sorted_words (
    stem VARCHAR NOT NULL,
    number INTEGER NOT NULL,
    weight INTEGER NOT NULL,  -- of all its uses
    length INTEGER NOT NULL,  -- as in `indexed`, to spare a join
    positions INTEGER[] NOT NULL
);
CREATE TABLE new_words AS FROM sorted_words;  -- too few for a run yet
CREATE VIEW words AS FROM sorted_words UNION ALL FROM new_words;

-- Ids come in no order, so without this it takes a scan to fetch the few that a search finds.
CREATE INDEX revisions_by_problem ON revisions (problem_id);
