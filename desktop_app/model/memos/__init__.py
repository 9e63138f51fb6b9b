"""A memo, the request that drafts one, and the audit that reads a report into one."""
