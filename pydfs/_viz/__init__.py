"""Pictures of how the parser works."""
