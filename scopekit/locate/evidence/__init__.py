"""Read what people and tools say of an element."""
