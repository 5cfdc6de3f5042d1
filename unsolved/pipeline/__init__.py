"""Join the stages: sources, reading, agents, dedup and the store."""
