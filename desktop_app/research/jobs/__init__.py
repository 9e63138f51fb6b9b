"""Long work. Every kind is claimed, capped, cancelled and resumed in the same way."""
