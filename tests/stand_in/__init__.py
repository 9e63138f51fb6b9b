"""A strict stand-in for the service, built on the demo's loopback server.

What it answers is scripted, faults included. What it refuses follows the service's documented rules.
"""
