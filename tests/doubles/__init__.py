"""Stand-ins for hosted services, which cannot run here."""
