"""Lets pirjax be imported as `paddle`, and through Paddle's internal module paths."""
