-- Each digest that moved a reader's mark.
CREATE TABLE digests (number INTEGER NOT NULL, reader VARCHAR NOT NULL, made_at TIMESTAMP NOT NULL);

-- What a digest had to tell. The next one compares with this and not with a time, so that it misses
-- nothing that was accepted late, or was stored while the last was being written.
CREATE TABLE told (
    digest INTEGER NOT NULL,
    problem_id VARCHAR NOT NULL,
    status VARCHAR NOT NULL,
    proposed_status VARCHAR
);
