"""The DuckDB store: its schema, queries, import and export. All the SQL is here."""
