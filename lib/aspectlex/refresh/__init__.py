"""The refresh: four stages over one draft run. Each can be a job of its own."""
