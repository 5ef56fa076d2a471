"""Dates the paragraphs of a page from one version alone: features, models and evaluation."""
