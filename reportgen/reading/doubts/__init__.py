"""What was read without fault, but may not mean what it seems to. It is pointed out, and never acted on."""
