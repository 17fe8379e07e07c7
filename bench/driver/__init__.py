"""Runs the benchmark programs and turns their rows into Markdown tables."""
