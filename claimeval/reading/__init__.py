"""Reads documents: their structure, their claims, the passages on a claim, and their stance."""
