"""./dev bench."""
