"""The processes of a distributed run: joining them, their collectives, and noticing their end."""
