"""Files in and out: exports, bundles and tables."""
