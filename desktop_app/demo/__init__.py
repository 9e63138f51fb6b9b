"""A loopback stand-in for the service, with sample pages."""
