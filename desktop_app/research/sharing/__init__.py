"""Exports with their clippings, and bundles from other machines."""
