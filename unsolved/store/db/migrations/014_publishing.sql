-- While a person's declaration stands in `license`, what the paper or a service says waits beside it.
ALTER TABLE works ADD COLUMN is_license_declared BOOLEAN;
ALTER TABLE works ADD COLUMN found_license VARCHAR;

ALTER TABLE released ADD COLUMN split VARCHAR;
