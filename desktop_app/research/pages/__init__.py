"""Getting copies of cited pages, with the user's consent, and keeping them."""
