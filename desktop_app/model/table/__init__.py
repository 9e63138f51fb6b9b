"""A batch with columns: what each row is asked, and how its answer becomes cells, each of them a claim."""
