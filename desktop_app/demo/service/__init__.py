"""A strict stand-in for the service, on loopback.

It follows the service's documented behaviour and shares no code with our client, so that each checks
the other. What it answers is scripted; what it refuses is not.
"""
