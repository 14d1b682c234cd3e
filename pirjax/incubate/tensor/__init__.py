"""Experimental functions on tensors."""
