"""What is new in the store, ranked by a reader's interests."""
