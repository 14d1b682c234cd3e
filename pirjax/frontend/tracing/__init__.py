"""Recording calls into a program: its ops, weights, writes and regions."""
