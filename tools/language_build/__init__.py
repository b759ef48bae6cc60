"""The steps and tables behind tools/build_language.py."""
