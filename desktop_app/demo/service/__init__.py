"""This package speaks the service's protocol on loopback. It answers, and enforces no rules.

It follows the service's documented behaviour and shares no code with our client, so that each checks
the other. The strict stand-in in `tests/stand_in` adds the service's rules and its faults.
"""
