"""One question for each row of a table, asked now or through the service's queue."""
