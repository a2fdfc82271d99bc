"""Private loopback copies of Slipway and the servers around it, for the demo, tests and bench."""
