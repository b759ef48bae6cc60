"""The spaCy component, and what runs on Spark's workers."""
