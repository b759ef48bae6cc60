"""The four learners of Qin Iris Wang's thesis (2008). docs/methods.md compares them."""
