"""Being `paddle`: answering to that name, and to Paddle's internal module paths."""
