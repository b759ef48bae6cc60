"""The shipped models, their cards, and feature templates."""
