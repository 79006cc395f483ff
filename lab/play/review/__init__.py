"""A player's decisions, valued by the advisor, graded and added up."""
