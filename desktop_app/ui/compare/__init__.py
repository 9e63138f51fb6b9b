"""An answer beside the one that it was asked again for."""
